package model

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Capsule is every point nearer than Radius to the line from A to B. With A and B alike it is a sphere.
type Capsule struct {
	A, B   fixed.Vec3
	Radius fixed.Num
}

// Flat returns the capsule with z dropped, for a fight on a plane.
func (c Capsule) Flat() Capsule {
	c.A.Z, c.B.Z = 0, 0
	return c
}

// Box returns the box round the capsule as seen along z, in pixels with +y down, to meet sprites.
func (c Capsule) Box(pixelsPerUnit fixed.Num) anim.Box {
	return anim.Box{
		Min: fixed.Vec{X: min(c.A.X, c.B.X) - c.Radius, Y: -max(c.A.Y, c.B.Y) - c.Radius}.Scale(pixelsPerUnit),
		Max: fixed.Vec{X: max(c.A.X, c.B.X) + c.Radius, Y: -min(c.A.Y, c.B.Y) + c.Radius}.Scale(pixelsPerUnit),
	}
}

// Overlaps reports whether two capsules share any space. Touching is not
// enough. Nothing is rounded, so the answer is the same either way round, and in a mirror.
func (c Capsule) Overlaps(other Capsule) bool {
	reach := c.Radius + other.Radius
	apart := func(a, b, c, d fixed.Num) bool { return min(a, b)-max(c, d) >= reach || min(c, d)-max(a, b) >= reach }
	if reach <= 0 || apart(c.A.X, c.B.X, other.A.X, other.B.X) || apart(c.A.Y, c.B.Y, other.A.Y, other.B.Y) || apart(c.A.Z, c.B.Z, other.A.Z, other.B.Z) {
		return false
	}
	// From a point s of the way along the other's line to one t of the way along c's is r + t u - s v.
	u, v, r := c.B.Sub(c.A), other.B.Sub(other.A), c.A.Sub(other.A)
	uu, uv, vv, ur, vr := exactDot(u, u), exactDot(u, v), exactDot(v, v), exactDot(u, r), exactDot(v, r)
	gap := exactDot(r, r).sub(exactProduct(reach, reach))

	// The nearest pair has an end of one line in it, or else lies inside both.
	if dipsBelowZero(uu, ur.neg(), gap) || dipsBelowZero(vv, vr, gap) ||
		dipsBelowZero(uu, uv.sub(ur), gap.add(vv).sub(vr).sub(vr)) ||
		dipsBelowZero(vv, uv.add(vr), gap.add(uu).add(ur).add(ur)) {
		return true
	}
	// Here t and s are times whole, which is 0 for parallel lines.
	whole := uu.mul(vv).sub(uv.mul(uv))
	t, s := uv.mul(vr).sub(vv.mul(ur)), uu.mul(vr).sub(uv.mul(ur))
	return t.between(whole) && s.between(whole) && gap.mul(whole).add(ur.mul(t)).sub(vr.mul(s)).negative()
}

// Contact is [Capsule.Overlaps], and also gives about where they meet: the place for a spark.
func (c Capsule) Contact(other Capsule) (fixed.Vec3, bool) {
	if !c.Overlaps(other) {
		return fixed.Vec3{}, false
	}
	// Going back and forth closes in on the nearest pair of points.
	ours, theirs := fixed.Vec3{}, other.A.Lerp(other.B, fixed.Half)
	for range 8 {
		ours = c.nearest(theirs)
		theirs = other.nearest(ours)
	}
	return ours.Lerp(theirs, c.Radius.Div(c.Radius+other.Radius)), true
}

// nearest returns the point of the capsule's line that is nearest to p.
func (c Capsule) nearest(p fixed.Vec3) fixed.Vec3 {
	line := c.B.Sub(c.A)
	along := line.Unit()
	return c.A.Add(along.Scale(fixed.Clamp(along.Dot(p.Sub(c.A)), 0, line.Len())))
}

// dipsBelowZero reports whether a t² - 2 b t + c is negative for some t from 0 to 1, given that a is not.
func dipsBelowZero(a, b, c exact) bool {
	return c.negative() || a.sub(b).sub(b).add(c).negative() || b.between(a) && a.mul(c).sub(b.mul(b)).negative()
}
