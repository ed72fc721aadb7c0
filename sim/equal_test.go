package sim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// The rollback check compares worlds directly, which must tell apart just what the hash does.
func TestSameStateAgreesWithTheHash(t *testing.T) {
	type padded struct {
		A uint8
		_ uint8
		B int64
	}
	g := sim.NewGame(sim.Config{Name: "equal", Rate: 60, Players: 1})
	rows := sim.NewTable[padded](g, "row")
	start, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	var entities []sim.Entity
	for range 300 {
		entities = append(entities, start.Spawn())
		rows.Set(start, entities[len(entities)-1], padded{})
	}
	edits := []func(w *sim.World, e sim.Entity){
		func(*sim.World, sim.Entity) {},
		func(w *sim.World, e sim.Entity) { rows.Set(w, e, padded{0, 9, 0}) },
		func(w *sim.World, e sim.Entity) { rows.Get(w, e).B++ },
		func(w *sim.World, e sim.Entity) { rows.Remove(w, e) },
		func(w *sim.World, e sim.Entity) { w.Despawn(e) },
		func(w *sim.World, _ sim.Entity) { w.Spawn() },
		func(w *sim.World, _ sim.Entity) { w.Rand().IntN(9) },
		func(w *sim.World, e sim.Entity) { w.Step(sim.Input(core.Entity(e).Index())) },
	}
	random, same := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		a, b := start.Clone(), start.Clone()
		for _, w := range []*sim.World{a, b} {
			edits[random.IntN(len(edits))](w, entities[299*random.IntN(2)])
		}
		if a.Hash() == b.Hash() {
			same++
		}

		require.Equal(t, a.Hash() == b.Hash(), (*core.World)(a).SameState((*core.World)(b)))
	}
	assert.Greater(t, same, 50)
}
