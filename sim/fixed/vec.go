package fixed

import "math/bits"

// Vec is a point or a direction. With +y down the screen, positive angles turn clockwise.
type Vec struct{ X, Y Num }

// Add returns v plus u.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y} }

// Sub returns v minus u.
func (v Vec) Sub(u Vec) Vec { return Vec{v.X - u.X, v.Y - u.Y} }

// Neg returns v pointing the other way.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Scale returns v times factor.
func (v Vec) Scale(factor Num) Vec { return Vec{v.X.Mul(factor), v.Y.Mul(factor)} }

// Dot returns the dot product of v and u.
func (v Vec) Dot(u Vec) Num { return product(v.X, u.X).add(product(v.Y, u.Y)).round() }

// Cross is positive when u lies at a positive angle from v, and 0 when they are parallel.
func (v Vec) Cross(u Vec) Num { return product(v.X, u.Y).sub(product(v.Y, u.X)).round() }

// Len returns the length of v. Unlike the root of v.Dot(v), it overflows only if the length does.
func (v Vec) Len() Num { return product(v.X, v.X).add(product(v.Y, v.Y)).sqrt() }

// Unit returns the vector of length 1 along v, or the zero vector if v is that.
func (v Vec) Unit() Vec {
	size := magnitude(v.X) | magnitude(v.Y)
	if size == 0 {
		return v
	}
	// At this size the length neither overflows nor loses digits to rounding.
	if shift := bits.LeadingZeros64(size) - 2; shift >= 0 {
		v = Vec{v.X << shift, v.Y << shift}
	} else {
		v = Vec{v.X / 4, v.Y / 4}
	}
	length := v.Len()
	return Vec{v.X.Div(length), v.Y.Div(length)}
}

// Angle returns the direction of v, as [Atan2] does.
func (v Vec) Angle() Num { return Atan2(v.Y, v.X) }

// Rotate returns v turned by an angle in radians.
func (v Vec) Rotate(angle Num) Vec {
	sin, cos := SinCos(angle)
	return Vec{
		product(v.X, cos).sub(product(v.Y, sin)).round(),
		product(v.X, sin).add(product(v.Y, cos)).round(),
	}
}

// Lerp returns v when t is 0, u when t is [One], and the line through them elsewhere.
func (v Vec) Lerp(u Vec, t Num) Vec { return Vec{Lerp(v.X, u.X, t), Lerp(v.Y, u.Y, t)} }

// String returns v as "(x, y)".
func (v Vec) String() string { return "(" + v.X.String() + ", " + v.Y.String() + ")" }
