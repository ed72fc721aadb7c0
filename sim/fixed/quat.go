package fixed

// Quat is a rotation in space, as a quaternion of length 1. Quat{W: One} does not turn.
type Quat struct{ X, Y, Z, W Num }

// AxisAngle returns the turn by an angle in radians about an axis of any length.
// Seen from the tip of the axis, a positive angle turns anticlockwise.
func AxisAngle(axis Vec3, angle Num) Quat {
	if axis == (Vec3{}) {
		return Quat{W: One}
	}
	sin, cos := SinCos(angle / 2)
	v := axis.Unit().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// Mul returns the rotation that turns by r and then by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		r.Dot(Quat{q.W, -q.Z, q.Y, q.X}),
		r.Dot(Quat{q.Z, q.W, -q.X, q.Y}),
		r.Dot(Quat{-q.Y, q.X, q.W, q.Z}),
		r.Dot(q.Inverse()),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns the dot product of q and r: the cosine of half the turn between them.
func (q Quat) Dot(r Quat) Num {
	return product(q.X, r.X).add(product(q.Y, r.Y)).add(product(q.Z, r.Z)).add(product(q.W, r.W)).round()
}

// Unit returns q scaled to length 1. The zero Quat gives the one that does not turn.
func (q Quat) Unit() Quat {
	if q == (Quat{}) {
		return Quat{W: One}
	}
	return unit(q)
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 { return NewTransform(Vec3{}, q, Vec3{One, One, One}).Apply(v) }

// Slerp returns q when t is 0 and the rotation r when t is [One]. Between
// them it turns at an even rate, the short way.
func (q Quat) Slerp(r Quat, t Num) Quat {
	cos := q.Dot(r)
	if cos < 0 {
		r, cos = Quat{-r.X, -r.Y, -r.Z, -r.W}, -cos
	}
	if t == One || q == r {
		return r
	}
	across := r.mix(One, q, -cos) // the part of r that is square to q
	sin, cos := SinCos(Atan2(across.squares().sqrt(), cos).Mul(t))
	return q.mix(cos, unit(across), sin)
}

// String returns q as "(x, y, z, w)".
func (q Quat) String() string {
	return "(" + q.X.String() + ", " + q.Y.String() + ", " + q.Z.String() + ", " + q.W.String() + ")"
}

// mix returns q times a plus r times b.
func (q Quat) mix(a Num, r Quat, b Num) Quat {
	by := Vec{a, b}
	return Quat{by.Dot(Vec{q.X, r.X}), by.Dot(Vec{q.Y, r.Y}), by.Dot(Vec{q.Z, r.Z}), by.Dot(Vec{q.W, r.W})}
}

func (q Quat) squares() wide {
	return product(q.X, q.X).add(product(q.Y, q.Y)).add(product(q.Z, q.Z)).add(product(q.W, q.W))
}
