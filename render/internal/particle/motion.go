package particle

import "github.com/sameframe/sameframe/asset"

// move ages and moves the particles, and closes up over those that die.
func (e *Emitter) move(effect *asset.Particles, seconds float64) {
	trail, kept := trailLength(effect), 0
	drag := max(0, 1-effect.Damping*seconds)
	pull, solids := vector{effect.Gravity.X, effect.Gravity.Y, effect.GravityZ}.times(seconds), e.system.Solids
	if e.threeD {
		solids = e.system.Solids3D
	}
	for i, p := range e.particles {
		before := p.at
		p.age += seconds
		p.angle += p.spin * seconds
		p.velocity = p.velocity.plus(pull).times(drag)
		if survived := p.travel(seconds, effect.Collision, solids); !survived || p.age >= p.life {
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
