package fixed

import "math/bits"

// Vec3 is a point or a direction in space, which is right-handed with +y up.
type Vec3 struct{ X, Y, Z Num }

// Add returns v plus u.
func (v Vec3) Add(u Vec3) Vec3 { return Vec3{v.X + u.X, v.Y + u.Y, v.Z + u.Z} }

// Sub returns v minus u.
func (v Vec3) Sub(u Vec3) Vec3 { return Vec3{v.X - u.X, v.Y - u.Y, v.Z - u.Z} }

// Neg returns v pointing the other way.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v times factor.
func (v Vec3) Scale(factor Num) Vec3 {
	switch {
	case factor == One:
		return v
	case v.narrowness()|uint64(factor+narrowLimit) < uint64(2*narrowLimit):
		return Vec3{narrowProduct(v.X, factor).round(), narrowProduct(v.Y, factor).round(), narrowProduct(v.Z, factor).round()}
	}
	return Vec3{v.X.Mul(factor), v.Y.Mul(factor), v.Z.Mul(factor)}
}

// Dot returns the dot product of v and u.
func (v Vec3) Dot(u Vec3) Num {
	return product(v.X, u.X).add(product(v.Y, u.Y)).add(product(v.Z, u.Z)).round()
}

// Cross returns the vector square to v and u by the right-hand rule: x cross y is z.
func (v Vec3) Cross(u Vec3) Vec3 {
	return Vec3{Vec{v.Y, v.Z}.Cross(Vec{u.Y, u.Z}), Vec{v.Z, v.X}.Cross(Vec{u.Z, u.X}), Vec{v.X, v.Y}.Cross(Vec{u.X, u.Y})}
}

// Len returns the length of v. Unlike the root of v.Dot(v), it overflows only if the length does.
func (v Vec3) Len() Num { return Quat{v.X, v.Y, v.Z, 0}.squares().sqrt() }

// Unit returns the vector of length 1 along v, or the zero vector if v is that.
func (v Vec3) Unit() Vec3 {
	q := unit(Quat{v.X, v.Y, v.Z, 0})
	return Vec3{q.X, q.Y, q.Z}
}

// Lerp returns v when t is 0, u when t is [One], and the line through them elsewhere.
func (v Vec3) Lerp(u Vec3, t Num) Vec3 {
	return Vec3{Lerp(v.X, u.X, t), Lerp(v.Y, u.Y, t), Lerp(v.Z, u.Z, t)}
}

// String returns v as "(x, y, z)".
func (v Vec3) String() string {
	return "(" + v.X.String() + ", " + v.Y.String() + ", " + v.Z.String() + ")"
}

// unit scales four numbers to length 1, and leaves four zeros alone.
func unit(q Quat) Quat {
	size := magnitude(q.X) | magnitude(q.Y) | magnitude(q.Z) | magnitude(q.W)
	if size == 0 {
		return q
	}
	// At this size the length neither overflows nor loses digits to rounding.
	if shift := bits.LeadingZeros64(size) - 3; shift >= 0 {
		q = Quat{q.X << shift, q.Y << shift, q.Z << shift, q.W << shift}
	} else {
		q = Quat{q.X / 8, q.Y / 8, q.Z / 8, q.W / 8}
	}
	length := q.squares().sqrt()
	return Quat{q.X.Div(length), q.Y.Div(length), q.Z.Div(length), q.W.Div(length)}
}
