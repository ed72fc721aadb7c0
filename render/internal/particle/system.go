// Package particle runs the effects of package asset. It draws nothing, so it needs no display.
package particle

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sameframe/sameframe/asset"
)

// Limits of a system. Past them, new particles and effects are left out.
const (
	// MaxQuads counts each particle and each copy in its trail.
	MaxQuads = 1 << 18
	// MaxEmitters counts those of child effects too.
	MaxEmitters = 1 << 14
)

// System is a set of emitters. The zero System is ready to use.
type System struct {
	Solids, Solids3D []Solid
	// Refused holds the effects that were started in the other dimension, for a renderer to warn of.
	Refused []*asset.Handle[*asset.Particles]

	roots []*Emitter
	// made seeds the emitters, so the same calls give the same particles.
	made            uint64
	quads, emitters int
}

// Start adds a 2D emitter, which is done at once if the system is full.
func (s *System) Start(effect *asset.Handle[*asset.Particles], x, y float64) *Emitter {
	e := s.newEmitter(effect, 0)
	e.MoveTo(x, y)
	e.Restart()
	return e
}

// Start3D is [System.Start] for a 3D effect.
func (s *System) Start3D(effect *asset.Handle[*asset.Particles], at asset.Vec3) *Emitter {
	e := s.Start(effect, 0, 0)
	e.threeD, e.at = true, vectorOf(at)
	return e
}

func (s *System) newEmitter(effect *asset.Handle[*asset.Particles], depth int) *Emitter {
	s.made++
	e := &Emitter{
		system: s, effect: effect, depth: depth, turn: unturned(), place: unturned(), scale: 1,
		tint: asset.Color{R: 1, G: 1, B: 1, A: 1}, overrides: overrides{1, 1, 1, 1},
	}
	e.random = rand.New(&e.source)
	e.reseed(s.made)
	return e
}

// mostRefused is enough to show the mistake.
const mostRefused = 16

func (s *System) refuse(effect *asset.Handle[*asset.Particles]) {
	if len(s.Refused) < mostRefused && !slices.Contains(s.Refused, effect) {
		s.Refused = append(s.Refused, effect)
	}
}

// Update lets time pass, and drops the emitters that are done.
func (s *System) Update(seconds float64) {
	if !(seconds > 0) || math.IsInf(seconds, 0) {
		return
	}
	for _, e := range s.roots {
		e.update(seconds)
	}
	s.roots = slices.DeleteFunc(s.roots, func(e *Emitter) bool {
		if e.Done() {
			e.release()
		}
		return !e.listed
	})
}

// Clear ends every emitter.
func (s *System) Clear() {
	for _, e := range s.roots {
		e.release()
	}
	clear(s.roots)
	s.roots, s.quads = s.roots[:0], 0
}

// Emitters lists those that were started and are not done, oldest first.
func (s *System) Emitters() []*Emitter { return s.roots }

// Len is the number of living particles.
func (s *System) Len() (count int) {
	for _, e := range s.roots {
		count += e.len()
	}
	return count
}
