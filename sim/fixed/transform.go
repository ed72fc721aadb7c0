package fixed

// Transform is a 3x4 matrix, by columns. It takes the unit axes to X, Y and Z,
// and the origin to At. The zero Transform is not the identity: see [Identity].
type Transform struct{ X, Y, Z, At Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Transform { return Transform{X: Vec3{X: One}, Y: Vec3{Y: One}, Z: Vec3{Z: One}} }

// NewTransform returns the transform that scales along each axis, then turns, then moves to at.
func NewTransform(at Vec3, rotation Quat, scale Vec3) Transform {
	q := rotation
	x2, y2, z2 := 2*q.X, 2*q.Y, 2*q.Z
	xx, yy, zz := product(q.X, x2), product(q.Y, y2), product(q.Z, z2)
	xy, xz, yz := product(q.X, y2), product(q.X, z2), product(q.Y, z2)
	wx, wy, wz := product(q.W, x2), product(q.W, y2), product(q.W, z2)
	t := Transform{
		X:  Vec3{One - yy.add(zz).round(), xy.add(wz).round(), xz.sub(wy).round()},
		Y:  Vec3{xy.sub(wz).round(), One - xx.add(zz).round(), yz.add(wx).round()},
		Z:  Vec3{xz.add(wy).round(), yz.sub(wx).round(), One - xx.add(yy).round()},
		At: at,
	}
	if scale != (Vec3{One, One, One}) {
		t.X, t.Y, t.Z = t.X.Scale(scale.X), t.Y.Scale(scale.Y), t.Z.Scale(scale.Z)
	}
	return t
}

// Apply returns where t takes a point.
func (t Transform) Apply(point Vec3) Vec3 { return t.direction(point).Add(t.At) }

// Mul returns the transform that applies u and then t, as a parent's does to its child's.
func (t Transform) Mul(u Transform) Transform {
	// At is added after rounding, so that a mirrored chain is exactly mirrored wherever it stands.
	return Transform{t.direction(u.X), t.direction(u.Y), t.direction(u.Z), t.direction(u.At).Add(t.At)}
}

func (t *Transform) direction(v Vec3) Vec3 {
	return Vec3{
		product(t.X.X, v.X).add(product(t.Y.X, v.Y)).add(product(t.Z.X, v.Z)).round(),
		product(t.X.Y, v.X).add(product(t.Y.Y, v.Y)).add(product(t.Z.Y, v.Z)).round(),
		product(t.X.Z, v.X).add(product(t.Y.Z, v.Y)).add(product(t.Z.Z, v.Z)).round(),
	}
}
