package particle

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

const (
	// mostBounces in one update is enough for a corner.
	mostBounces = 4
	// flush is how near two faces must be to count as one, as tiles are seldom placed exactly.
	flush = 1e-4
)

// Solid is a box that particles may collide with. It may be endless on any side.
type Solid struct{ Low, High [3]float64 }

// Rect returns the solid of a 2D area.
func Rect(x, y, w, h float64) Solid {
	return Solid{vector{x, y, math.Inf(-1)}, vector{x + w, y + h, math.Inf(1)}}
}

// margin is flush, but for a solid too thin for it. It is not positive for an empty one.
func (s *Solid) margin(axis int) float64 { return min(flush, (s.High[axis]-s.Low[axis])/4) }

// holds reports whether a point is in the solid or on it.
func (s *Solid) holds(at vector) bool {
	for axis := range at {
		if m := s.margin(axis); !(m > 0 && at[axis] >= s.Low[axis]-m && at[axis] <= s.High[axis]+m) {
			return false
		}
	}
	return true
}

// contact is a particle's arrival at the face of a solid that lies across axis, at edge.
type contact struct {
	axis        int
	after, edge float64
}

// travel sweeps the particle's centre along its path, so that no speed carries
// it through a thin solid. It reports false if the particle dies on one.
func (p *particle) travel(seconds float64, rule *asset.Collision, solids []Solid) bool {
	if rule == nil {
		solids = nil
	}
	for range mostBounces {
		first, found := p.firstContact(seconds, solids)
		p.at = p.at.plus(p.velocity.times(first.after))
		if !found {
			break
		}
		// Rounding must not leave it inside.
		p.at[first.axis] = first.edge
		if rule.Die {
			return false
		}
		across := p.velocity[first.axis]
		p.velocity = p.velocity.times(1 - rule.Friction)
		p.velocity[first.axis] = across * -rule.Bounce
		seconds -= first.after
	}
	return true
}

// firstContact finds none with a solid that the particle is inside already, which lets it out.
func (p *particle) firstContact(seconds float64, solids []Solid) (first contact, found bool) {
	first.after = seconds
	for i := range solids {
		solid := &solids[i]
		for axis, speed := range p.velocity {
			edge, gap := solid.Low[axis], solid.Low[axis]-p.at[axis]
			if speed < 0 {
				edge, gap = solid.High[axis], p.at[axis]-solid.High[axis]
			}
			if speed == 0 || gap < -flush || gap > math.Abs(speed)*first.after || gap < -solid.margin(axis) {
				continue
			}
			if c := (contact{axis, max(gap, 0) / math.Abs(speed), edge}); p.strikes(c, solid, solids) {
				first, found = c, true
			}
		}
	}
	return first, found
}

// strikes reports whether a contact with the plane of a face is one with the
// surface of all the solids together. The faces where two tiles meet are not.
func (p *particle) strikes(c contact, solid *Solid, solids []Solid) bool {
	at := p.at.plus(p.velocity.times(c.after))
	at[c.axis] = c.edge
	if !solid.holds(at) {
		return false
	}
	heldByAnother := func(point vector) bool {
		for i := range solids {
			if &solids[i] != solid && solids[i].holds(point) {
				return true
			}
		}
		return false
	}
	// Brushing a rim is a miss, unless another solid meets it there and leaves no way between.
	if p.brushes(at, c.axis, solid) && !heldByAnother(at) {
		return false
	}
	// The face is open if any of four points around the contact, just off the face and clear of its rim, is free.
	for _, sides := range [...][2]float64{{-1, -1}, {1, 1}, {-1, 1}, {1, -1}} {
		probe := at
		probe[c.axis] -= math.Copysign(2*flush, p.velocity[c.axis])
		for i, side := range sides {
			axis := (c.axis + 1 + i) % len(at)
			rim := 2 * solid.margin(axis)
			probe[axis] = min(max(at[axis]+3*flush*side, solid.Low[axis]+rim), solid.High[axis]-rim)
		}
		if !heldByAnother(probe) {
			return true
		}
	}
	return false
}

// brushes reports whether a point is on the rim of a solid's face, and the particle is not heading inward from there.
func (p *particle) brushes(at vector, faceAxis int, solid *Solid) bool {
	for axis, speed := range p.velocity {
		m := solid.margin(axis)
		if axis != faceAxis && (at[axis] <= solid.Low[axis]+m && speed <= 0 || at[axis] >= solid.High[axis]-m && speed >= 0) {
			return true
		}
	}
	return false
}
