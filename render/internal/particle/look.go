package particle

import (
	"iter"

	"github.com/sameframe/sameframe/asset"
)

// Look is how a particle, or a copy in its trail, is to be drawn.
type Look struct {
	X, Y, Z, Size, Angle float64
	// Age is the fraction of its life that has passed.
	Age   float64
	Color asset.Color
}

// Looks yields what to draw of the emitter's effect, from back to front, children apart.
func (e *Emitter) Looks(effect *asset.Particles) iter.Seq[Look] {
	return func(yield func(Look) bool) {
		for i := range e.particles {
			head := e.look(effect, i)
			for back := e.particles[i].copies; back > 0; back-- {
				if !yield(e.trailLook(effect, head, i, back)) {
					return
				}
			}
			if !yield(head) {
				return
			}
		}
	}
}

func (e *Emitter) look(effect *asset.Particles, i int) Look {
	p := &e.particles[i]
	at, age := p.at.plus(e.origin(effect)), p.age/p.life
	return Look{at[0], at[1], at[2], max(0, p.size*effect.ScaleAt(age)), p.angle, age, effect.ColorAt(age)}
}

// trailLook is the copy of particle i that is back updates behind it.
func (e *Emitter) trailLook(effect *asset.Particles, look Look, i, back int) Look {
	trail := effect.Trail
	at := e.trails[i*trail.Length+back-1].plus(e.origin(effect))
	look.X, look.Y, look.Z, look.Size = at[0], at[1], at[2], look.Size*trail.Width
	if trail.Fade {
		look.Color.A *= 1 - float64(back)/float64(trail.Length+1)
	}
	return look
}
