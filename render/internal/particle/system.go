// Package particle runs the 2D effects of package asset. It draws nothing, so it needs no display.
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

// Rect is an area that particles may collide with.
type Rect struct{ X, Y, W, H float64 }

// System is a set of emitters. The zero System is ready to use.
type System struct {
	Solids []Rect

	roots []*Emitter
	// made seeds the emitters, so the same calls give the same particles.
	made            uint64
	quads, emitters int
}

// Start adds an emitter, which is done at once if the system is full.
func (s *System) Start(effect *asset.Handle[*asset.Particles], x, y float64) *Emitter {
	e := s.newEmitter(effect, 0)
	e.at, e.emitting = point{x, y}, true
	e.enlist()
	return e
}

func (s *System) newEmitter(effect *asset.Handle[*asset.Particles], depth int) *Emitter {
	s.made++
	return &Emitter{system: s, effect: effect, depth: depth, random: rand.New(rand.NewPCG(s.made*0x9e3779b97f4a7c15, s.made))}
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
