package particle

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

// mostBounces in one update is enough for a corner.
const mostBounces = 4

// move ages and moves the particles, and closes up over those that die.
func (e *Emitter) move(effect *asset.Particles, seconds float64) {
	trail, kept := trailLength(effect), 0
	drag := max(0, 1-effect.Damping*seconds)
	for i, p := range e.particles {
		before := p.at
		p.age += seconds
		p.angle += p.spin * seconds
		p.velocity = point{(p.velocity.x + effect.Gravity.X*seconds) * drag, (p.velocity.y + effect.Gravity.Y*seconds) * drag}
		if survived := p.travel(seconds, effect.Collision, e.system.Solids); !survived || p.age >= p.life {
			e.system.quads -= 1 + trail
			e.trigger(effect, asset.OnDeath, p.at.plus(e.origin(effect)))
			continue
		}
		if trail > 0 {
			p.copies = min(p.copies+1, trail)
			copy(e.trails[kept*trail+1:][:p.copies-1], e.trails[i*trail:])
			e.trails[kept*trail] = before
		}
		e.particles[kept] = p
		kept++
	}
	e.particles, e.trails = e.particles[:kept], e.trails[:kept*trail]
}

// travel sweeps the particle's centre along its path, so that no speed carries
// it through a thin solid. It reports false if the particle dies on one.
func (p *particle) travel(seconds float64, rule *asset.Collision, solids []Rect) bool {
	if rule == nil {
		solids = nil
	}
	for range mostBounces {
		first := contact{after: seconds}
		for _, solid := range solids {
			if c := p.meets(solid); c.found && c.after <= first.after {
				first = c
			}
		}
		p.at = p.at.plus(point{p.velocity.x * first.after, p.velocity.y * first.after})
		if !first.found {
			break
		}
		across, along, position := &p.velocity.y, &p.velocity.x, &p.at.y
		if first.wall {
			across, along, position = along, across, &p.at.x
		}
		// Rounding must not leave it inside.
		*position = first.edge
		if rule.Die {
			return false
		}
		*across *= -rule.Bounce
		*along *= 1 - rule.Friction
		seconds -= first.after
	}
	return true
}

// contact is a particle's entry into a solid: through a wall at x = edge, or else at y = edge.
type contact struct {
	found, wall bool
	after, edge float64
}

// meets finds no contact for a particle that is inside already, which lets it out.
func (p *particle) meets(solid Rect) contact {
	enterX, leaveX, edgeX := crossing(p.at.x, p.velocity.x, solid.X, solid.X+solid.W)
	enterY, leaveY, edgeY := crossing(p.at.y, p.velocity.y, solid.Y, solid.Y+solid.H)
	c := contact{after: enterY, edge: edgeY}
	if enterX > enterY {
		c = contact{wall: true, after: enterX, edge: edgeX}
	}
	c.found = c.after >= 0 && c.after < min(leaveX, leaveY)
	return c
}

// crossing returns when a motion along one axis enters and leaves a span, and the edge that it enters by.
func crossing(at, speed, low, high float64) (enter, leave, edge float64) {
	switch {
	case speed > 0:
		return (low - at) / speed, (high - at) / speed, low
	case speed < 0:
		return (high - at) / speed, (low - at) / speed, high
	case low <= at && at < high:
		return math.Inf(-1), math.Inf(1), at
	}
	return math.Inf(1), math.Inf(-1), at
}
