package particle

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/sameframe/sameframe/asset"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

type particle struct {
	at, velocity      point
	age, life         float64
	size, angle, spin float64
	// copies is how much of its trail is in use.
	copies int
}

// Emitter runs one effect. A child's emitter has no clock: it emits only where its parent's particles tell it to.
type Emitter struct {
	system *System
	effect *asset.Handle[*asset.Particles]
	random *rand.Rand
	depth  int
	listed bool

	at    point
	angle float64
	flipX bool

	emitting, begun bool
	// clock is the time into the cycle, and owed the births that are due, with their fraction.
	clock, owed float64

	particles []particle
	// trails holds each particle's past positions in turn, newest first.
	trails []point
	// children matches the effect's, with nil for one that has not gone off yet.
	children []*Emitter
}

// Effect is what the emitter runs.
func (e *Emitter) Effect() *asset.Handle[*asset.Particles] { return e.effect }

// Children lists the emitters of child effects. Some may be nil.
func (e *Emitter) Children() []*Emitter { return e.children }

// MoveTo moves the emitter.
func (e *Emitter) MoveTo(x, y float64) { e.at = point{x, y} }

// Aim mirrors, then turns, the birthplace and direction of new particles.
func (e *Emitter) Aim(angle float64, flipX bool) { e.angle, e.flipX = angle, flipX }

// Burst asks for more births on the next update, also of an emitter that was done.
func (e *Emitter) Burst(count int) {
	e.owed += float64(max(0, count))
	e.enlist()
}

// Stop ends emission.
func (e *Emitter) Stop() { e.emitting = false }

// Done reports whether nothing is left and nothing will come.
func (e *Emitter) Done() bool {
	return e.effect == nil || e.effect.State() == asset.Failed || !e.emitting && e.owed < 1 && e.len() == 0
}

func (e *Emitter) len() int {
	count := len(e.particles)
	for _, child := range e.children {
		if child != nil {
			count += child.len()
		}
	}
	return count
}

func (e *Emitter) enlist() {
	switch s := e.system; {
	case e.listed:
	case s.emitters < MaxEmitters:
		e.listed, s.roots, s.emitters = true, append(s.roots, e), s.emitters+1
	default:
		e.emitting, e.owed = false, 0
	}
}

func (e *Emitter) release() {
	for _, child := range e.children {
		if child != nil {
			child.release()
		}
	}
	e.system.emitters--
	e.listed, e.emitting, e.owed, e.particles, e.trails, e.children = false, false, 0, nil, nil, nil
}

func (e *Emitter) update(seconds float64) {
	effect, _ := e.effect.Get()
	if effect == nil {
		return
	}
	// Children go first, so that what is born on this update is seen at its birthplace.
	for _, child := range e.children {
		if child != nil {
			child.update(seconds)
		}
	}
	e.move(effect, seconds)
	if e.emitting {
		e.runClock(&effect.Emission, seconds)
	}
	// The margin keeps sixty sixtieths from falling short of a birth.
	due := math.Floor(min(e.owed, asset.MaxParticles) + 1e-9)
	e.owed = min(e.owed, asset.MaxParticles) - due
	e.emit(effect, int(due), e.at)
}

// runClock adds the births that fall in the next seconds to owed.
func (e *Emitter) runClock(emission *asset.Emission, seconds float64) {
	bursts := 0.0
	if !e.begun {
		e.begun, bursts = true, 1
	}
	e.clock += seconds
	switch {
	case emission.Duration == 0:
		e.emitting = emission.Rate > 0
	case e.clock < emission.Duration:
	case emission.Loop:
		bursts += min(math.Floor(e.clock/emission.Duration), asset.MaxParticles)
		e.clock = math.Mod(e.clock, emission.Duration)
	default:
		e.emitting, seconds = false, seconds-(e.clock-emission.Duration)
	}
	e.owed += bursts*float64(emission.Burst) + seconds*emission.Rate
}

// origin is the point of the world that the particles' positions are measured from.
func (e *Emitter) origin(effect *asset.Particles) point {
	if effect.WorldSpace {
		return point{}
	}
	return e.at
}

func trailLength(effect *asset.Particles) int {
	if effect.Trail == nil {
		return 0
	}
	return effect.Trail.Length
}

// emit has particles born around a point of the world, as far as there is room.
func (e *Emitter) emit(effect *asset.Particles, count int, around point) {
	origin, trail := e.origin(effect), trailLength(effect)
	for ; count > 0 && len(e.particles) < effect.Max && e.system.quads+1+trail <= MaxQuads; count-- {
		sin, cos := math.Sincos(effect.Direction + (e.random.Float64()-0.5)*effect.Spread)
		speed := effect.Speed.At(e.random.Float64())
		at := e.aimed(e.birthplace(&effect.Shape)).plus(around)
		e.particles = append(e.particles, particle{
			at:       point{at.x - origin.x, at.y - origin.y},
			velocity: e.aimed(point{cos * speed, sin * speed}),
			life:     effect.Life.At(e.random.Float64()),
			size:     effect.Size.At(e.random.Float64()),
			spin:     effect.Spin.At(e.random.Float64()),
		})
		e.trails = append(e.trails, make([]point, trail)...)
		e.system.quads += 1 + trail
		e.trigger(effect, asset.OnBirth, at)
	}
}

func (e *Emitter) aimed(p point) point {
	if e.flipX {
		p.x = -p.x
	}
	sin, cos := math.Sincos(e.angle)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

func (e *Emitter) birthplace(shape *asset.Shape) point {
	var distance, angle float64
	switch shape.Kind {
	case asset.ShapeRect:
		return point{(e.random.Float64() - 0.5) * shape.Width, (e.random.Float64() - 0.5) * shape.Height}
	case asset.ShapeLine:
		distance, angle = (e.random.Float64()-0.5)*shape.Length, shape.Angle
	case asset.ShapeCircle:
		distance, angle = shape.Radius, e.random.Float64()*2*math.Pi
		if !shape.Edge {
			// The root spreads them evenly over the area.
			distance *= math.Sqrt(e.random.Float64())
		}
	}
	sin, cos := math.Sincos(angle)
	return point{cos * distance, sin * distance}
}

// trigger sets off the child effects that wait for a moment, at a point of the world.
func (e *Emitter) trigger(effect *asset.Particles, moment asset.Trigger, at point) {
	if e.depth == asset.MaxEffectDepth {
		return
	}
	for i := range effect.Children {
		child := &effect.Children[i]
		childEffect, _ := child.Effect.Get()
		if child.On != moment || childEffect == nil {
			continue
		}
		if i >= len(e.children) || e.children[i] == nil {
			if e.system.emitters >= MaxEmitters {
				return
			}
			e.system.emitters++
			e.children = append(e.children, make([]*Emitter, max(0, i+1-len(e.children)))...)
			e.children[i] = e.system.newEmitter(child.Effect, e.depth+1)
		}
		e.children[i].Aim(e.angle, e.flipX)
		e.children[i].emit(childEffect, child.Count, at)
	}
}

// Look is how a particle, or a copy in its trail, is to be drawn.
type Look struct {
	X, Y, Size, Angle float64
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
	return Look{at.x, at.y, max(0, p.size*effect.ScaleAt(age)), p.angle, age, effect.ColorAt(age)}
}

// trailLook is the copy of particle i that is back updates behind it.
func (e *Emitter) trailLook(effect *asset.Particles, look Look, i, back int) Look {
	trail := effect.Trail
	at := e.trails[i*trail.Length+back-1].plus(e.origin(effect))
	look.X, look.Y, look.Size = at.x, at.y, look.Size*trail.Width
	if trail.Fade {
		look.Color.A *= 1 - float64(back)/float64(trail.Length+1)
	}
	return look
}
