package particle

import (
	"math"
	"math/rand/v2"

	"github.com/sameframe/sameframe/asset"
)

type particle struct {
	at, velocity      vector
	age, life         float64
	size, angle, spin float64
	// copies is how much of its trail is in use.
	copies int
}

// overrides multiply an effect's rate, and the size, speed and life of each new particle.
type overrides struct{ rate, size, speed, life float64 }

// Emitter runs one effect. A child's emitter has no clock: it emits only where its parent's particles tell it to.
type Emitter struct {
	system         *System
	effect         *asset.Handle[*asset.Particles]
	depth          int
	listed, threeD bool

	random *rand.Rand
	source rand.PCG
	seed   uint64
	// seeded is set if the game chose the seed.
	seeded bool

	// place maps a birthplace, and turn a heading. scale multiplies speed and size.
	at          vector
	place, turn axes
	scale       float64
	tint        asset.Color
	overrides   overrides

	emitting, begun bool
	// clock is the time into the cycle, and owed the births that are due, with their fraction.
	clock, owed float64

	particles []particle
	// trails holds each particle's past positions in turn, newest first.
	trails []vector
	// children matches the effect's, with nil for one that has not gone off yet.
	children []*Emitter
}

// Effect is what the emitter runs.
func (e *Emitter) Effect() *asset.Handle[*asset.Particles] { return e.effect }

// Children lists the emitters of child effects. Some may be nil.
func (e *Emitter) Children() []*Emitter { return e.children }

// ThreeD reports whether the emitter was started in 3D.
func (e *Emitter) ThreeD() bool { return e.threeD }

// MoveTo moves the emitter, and keeps its z.
func (e *Emitter) MoveTo(x, y float64) { e.at[0], e.at[1] = x, y }

// Aim mirrors, then turns about z, the birthplace and direction of new particles.
func (e *Emitter) Aim(angle float64, flipX bool) {
	sin, cos := math.Sincos(angle)
	e.turn, e.scale = axes{{cos, sin}, {-sin, cos}, {0, 0, 1}}, 1
	if flipX {
		e.turn[0] = e.turn[0].times(-1)
	}
	e.place = e.turn
}

// Place gives the emitter a whole transform, as three rows that each end in their
// translation. mirrored tells which of its axes have a negative scale, which turns no heading.
func (e *Emitter) Place(rows [3][4]float64, mirrored [3]bool) {
	e.at, e.turn, e.scale = vector{rows[0][3], rows[1][3], rows[2][3]}, unturned(), 0
	for i := range e.place {
		e.place[i] = vector{rows[0][i], rows[1][i], rows[2][i]}
		length := e.place[i].length()
		e.scale += length / 3
		if mirrored[i] {
			length = -length
		}
		if length != 0 {
			e.turn[i] = e.place[i].times(1 / length)
		}
	}
	if !e.threeD {
		e.scale = (e.place[0].length() + e.place[1].length()) / 2
	}
}

// Tint is for whoever draws, to multiply the colour of its particles and of its children's.
func (e *Emitter) Tint() asset.Color { return e.tint }

// SetTint changes [Emitter.Tint].
func (e *Emitter) SetTint(c asset.Color) { e.tint = c }

// Override multiplies the effect's numbers. A factor that is negative or no number counts as 0.
func (e *Emitter) Override(rate, size, speed, life float64) {
	usable := func(factor float64) float64 {
		if factor > 0 {
			return min(factor, math.MaxFloat32)
		}
		return 0
	}
	e.overrides = overrides{usable(rate), usable(size), usable(speed), usable(life)}
}

// Seed makes the random numbers from now on depend on seed alone, those of child effects included.
func (e *Emitter) Seed(seed uint64) {
	e.seeded = true
	e.reseed(seed)
	for i, child := range e.children {
		if child != nil {
			child.Seed(e.childSeed(i))
		}
	}
}

func (e *Emitter) reseed(seed uint64) {
	e.seed = seed
	e.source.Seed(seed*goldenRatio, seed)
}

// goldenRatio scatters seeds that are close together.
const goldenRatio = 0x9e3779b97f4a7c15

func (e *Emitter) childSeed(i int) uint64 { return (e.seed+1)*goldenRatio + uint64(i) }

// Restart has emission begin again, also of an emitter that was done. Living particles stay.
func (e *Emitter) Restart() {
	e.emitting, e.begun, e.clock = true, false, 0
	e.enlist()
}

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
	if effect.ThreeD != e.threeD {
		e.system.refuse(e.effect)
		e.emitting, e.owed = false, 0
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
	e.owed += bursts*float64(emission.Burst) + seconds*emission.Rate*e.overrides.rate
}

// origin is the point of the world that the particles' positions are measured from.
func (e *Emitter) origin(effect *asset.Particles) vector {
	if effect.WorldSpace {
		return vector{}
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
func (e *Emitter) emit(effect *asset.Particles, count int, centre vector) {
	origin, trail := e.origin(effect), trailLength(effect)
	for ; count > 0 && len(e.particles) < effect.Max && e.system.quads+1+trail <= MaxQuads; count-- {
		at, velocity := e.launch(effect)
		at = e.place.apply(at).plus(centre)
		e.particles = append(e.particles, particle{
			at:       at.plus(origin.times(-1)),
			velocity: e.turn.apply(velocity).times(e.scale * e.overrides.speed),
			life:     max(effect.Life.At(e.random.Float64())*e.overrides.life, math.SmallestNonzeroFloat64),
			size:     effect.Size.At(e.random.Float64()) * e.scale * e.overrides.size,
			spin:     effect.Spin.At(e.random.Float64()),
		})
		e.trails = append(e.trails, make([]vector, trail)...)
		e.system.quads += 1 + trail
		e.trigger(effect, asset.OnBirth, at)
	}
}

// trigger sets off the child effects that wait for a moment, at a point of the world.
func (e *Emitter) trigger(effect *asset.Particles, moment asset.Trigger, at vector) {
	if e.depth == asset.MaxEffectDepth {
		return
	}
	for i := range effect.Children {
		child := &effect.Children[i]
		childEffect, _ := child.Effect.Get()
		if child.On != moment || childEffect == nil || childEffect.ThreeD != e.threeD {
			continue
		}
		if i >= len(e.children) || e.children[i] == nil {
			if e.system.emitters >= MaxEmitters {
				return
			}
			e.system.emitters++
			e.children = append(e.children, make([]*Emitter, max(0, i+1-len(e.children)))...)
			e.children[i] = e.system.newEmitter(child.Effect, e.depth+1)
			e.children[i].threeD = e.threeD
			if e.seeded {
				e.children[i].Seed(e.childSeed(i))
			}
		}
		e.children[i].place, e.children[i].turn = e.turn, e.turn
		e.children[i].emit(childEffect, child.Count, at)
	}
}
