package fixed

// Transform is a 3x4 matrix, by columns. It takes the unit axes to X, Y and Z,
// and the origin to At. The zero Transform is not the identity: see [Identity].
type Transform struct{ X, Y, Z, At Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{X: Vec3{X: One}, Y: Vec3{Y: One}, Z: Vec3{Z: One}} }

// NewTransform returns the transform that scales along each axis, then turns, then moves to at.
func NewTransform(at Vec3, rotation Quat, scale Vec3) Transform {
	x, y, z, w := rotation.X, rotation.Y, rotation.Z, rotation.W
	xx, yy, zz := narrowProduct(x, 2*x), narrowProduct(y, 2*y), narrowProduct(z, 2*z)
	xAxis, yAxis, zAxis := Vec3{X: One - yy.add(zz).round()}, Vec3{Y: One - xx.add(zz).round()}, Vec3{Z: One - xx.add(yy).round()}
	xy, wz := narrowProduct(x, 2*y), narrowProduct(w, 2*z)
	xAxis.Y, yAxis.X = xy.add(wz).round(), xy.sub(wz).round()
	xz, wy := narrowProduct(x, 2*z), narrowProduct(w, 2*y)
	zAxis.X, xAxis.Z = xz.add(wy).round(), xz.sub(wy).round()
	yz, wx := narrowProduct(y, 2*z), narrowProduct(w, 2*x)
	yAxis.Z, zAxis.Y = yz.add(wx).round(), yz.sub(wx).round()
	return Transform{xAxis.Scale(scale.X), yAxis.Scale(scale.Y), zAxis.Scale(scale.Z), at}
}

// Apply returns where t takes a point.
func (t Transform) Apply(point Vec3) Vec3 { return t.direction(point).Add(t.At) }

// Mul returns the transform that applies u and then t, as a parent's does to its child's.
func (t Transform) Mul(u Transform) Transform {
	u.SetMul(&t, &u)
	return u
}

// SetMul sets t to parent.Mul(child), without the copies. t may be child, but not parent.
func (t *Transform) SetMul(parent, child *Transform) {
	// At is added after rounding, so that a mirrored chain is exactly mirrored wherever it stands.
	axes := parent.X.narrowness() | parent.Y.narrowness() | parent.Z.narrowness()
	if axes|child.X.narrowness()|child.Y.narrowness()|child.Z.narrowness()|child.At.narrowness() >= uint64(2*narrowLimit) {
		*t = Transform{parent.direction(child.X), parent.direction(child.Y), parent.direction(child.Z), parent.Apply(child.At)}
		return
	}
	t.X = parent.narrowDirection(child.X)
	t.Y = parent.narrowDirection(child.Y)
	t.Z = parent.narrowDirection(child.Z)
	t.At = parent.narrowDirection(child.At).Add(parent.At)
}

func (t *Transform) direction(v Vec3) Vec3 {
	return Vec3{
		product(t.X.X, v.X).add(product(t.Y.X, v.Y)).add(product(t.Z.X, v.Z)).round(),
		product(t.X.Y, v.X).add(product(t.Y.Y, v.Y)).add(product(t.Z.Y, v.Z)).round(),
		product(t.X.Z, v.X).add(product(t.Y.Z, v.Y)).add(product(t.Z.Z, v.Z)).round(),
	}
}

func (t *Transform) narrowDirection(v Vec3) Vec3 {
	return Vec3{
		narrowProduct(t.X.X, v.X).add(narrowProduct(t.Y.X, v.Y)).add(narrowProduct(t.Z.X, v.Z)).round(),
		narrowProduct(t.X.Y, v.X).add(narrowProduct(t.Y.Y, v.Y)).add(narrowProduct(t.Z.Y, v.Z)).round(),
		narrowProduct(t.X.Z, v.X).add(narrowProduct(t.Y.Z, v.Y)).add(narrowProduct(t.Z.Z, v.Z)).round(),
	}
}
