package anim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Playback reads rows without marking them as changed, so every call that writes must mark its own.
func TestEveryCallsChangeIsTracked(t *testing.T) {
	sheet, random := sheetA(t, 100), rand.New(rand.NewPCG(1, 2))
	w, run := newStage(t, sheet).World, sheet.MustClip("run")
	tracked := (*core.World)(w)
	tracked.TrackChanges()
	entities := make([]sim.Entity, 4*core.BlockRows)
	for i := range entities {
		entities[i] = w.Spawn()
		anim.Play(w, entities[i], run)
		anim.Place(w, entities[i], anim.Placement{})
	}
	calls := []func(e sim.Entity){
		func(e sim.Entity) { anim.Play(w, e, run) },
		func(e sim.Entity) { anim.PlayOnce(w, e, run) },
		func(e sim.Entity) { anim.PlayNext(w, e) },
		func(e sim.Entity) { anim.Stop(w, e) },
		func(e sim.Entity) { anim.Restart(w, e) },
		func(e sim.Entity) { anim.Seek(w, e, 2) },
		func(e sim.Entity) { anim.SetTime(w, e, 7) },
		func(e sim.Entity) { anim.SetSpeed(w, e, anim.Times(3, 2)) },
		func(e sim.Entity) { anim.SetLoop(w, e, false) },
		func(e sim.Entity) { anim.Pause(w, e) },
		func(e sim.Entity) { anim.Resume(w, e) },
		func(e sim.Entity) { anim.Freeze(w, e, 3) },
		func(e sim.Entity) { anim.Watch(w, e, true) },
		func(e sim.Entity) { anim.Place(w, e, anim.Placement{At: fixed.Vec{X: fixed.One}}) },
		func(e sim.Entity) { anim.Entered(w, e, anim.FrameOf(w, e)) },
		func(sim.Entity) { require.NoError(t, anim.Replace(w.Game(), sheetA(t, 100), w)) },
	}
	for round := range 400 {
		w.Step(0)
		tracked.HashChanges()

		calls[round%len(calls)](entities[random.IntN(len(entities))])

		require.Equal(t, w.Hash(), tracked.HashChanges(), "call %d", round%len(calls))
	}
}

func TestEachRowIsInOnePartOfThePlaybackHash(t *testing.T) {
	const parts = 64
	sheet := sheetA(t, 100)
	w := newStage(t, sheet).World
	hasher := (*core.World)(w).Library().(interface {
		HashPart(w *sim.World, part, parts int) uint64
	})
	entities := make([]sim.Entity, 101)
	for i := range entities {
		entities[i] = w.Spawn()
		anim.Play(w, entities[i], sheet.MustClip("run"))
	}
	for _, e := range entities {
		before := w.Clone()

		anim.SetTime(w, e, 1)

		differing := 0
		for part := range parts {
			if hasher.HashPart(before, part, parts) != hasher.HashPart(w, part, parts) {
				differing++
			}
		}
		assert.Equal(t, 1, differing, "entity %v", e)
	}
}
