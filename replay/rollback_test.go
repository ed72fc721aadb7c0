package replay_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/sim"
)

// behind is the test game with a system that knows how far the rollback has gone back.
func behind(t *testing.T, system func(g *testgame.Game, w *sim.World, ticks sim.Tick)) *sim.Game {
	var latest sim.Tick
	return with(t, func(g *testgame.Game, w *sim.World) {
		latest = max(latest, w.Tick())
		system(g, w, latest-w.Tick())
	})
}

func TestRollbackSeesADifferenceThatALaterTickErases(t *testing.T) {
	g := behind(t, func(g *testgame.Game, w *sim.World, ticks sim.Tick) { *g.Score.Get(w) = uint64(ticks) })

	d := divergence(t, g, idle(t, original(t), 20), 8)

	assert.True(t, d.Rollback)
	assert.Equal(t, sim.Tick(1), d.Tick)
}

func TestRollbackReportsAPanicOfTheSecondRun(t *testing.T) {
	g := behind(t, func(_ *testgame.Game, _ *sim.World, ticks sim.Tick) {
		if ticks > 0 {
			panic("again")
		}
	})

	_, err := verify(g, idle(t, original(t), 20), 8)

	_, panicked := errors.AsType[*sim.PanicError](err)
	assert.True(t, panicked, "got %v", err)
}

func TestRollbackComparesThePlaybackHashToo(t *testing.T) {
	var before *sim.World
	g := behind(t, func(_ *testgame.Game, w *sim.World, ticks sim.Tick) {
		if ticks > 0 {
			(*core.World)(w).SetLibrary((*core.World)(before).Library())
		}
	})
	before = testgame.World(t, g, 0)
	d := anim.Sheets(before)[0].Spec()
	d.Frames[0].Duration = anim.Millisecond
	retimed, err := anim.NewSheet(d)
	require.NoError(t, err)
	require.NoError(t, anim.Replace(g, retimed))

	found := divergence(t, g, idle(t, original(t), 20), 8)

	assert.True(t, found.Rollback)
	assert.ErrorContains(t, found, "frameOf")
}

func TestRollbackFindsStateThatCannotBeSaved(t *testing.T) {
	g := with(t, func(g *testgame.Game, w *sim.World) {
		for _, f := range g.Fighters.All(w) {
			if f.Move = 0; w.Tick() < 35 {
				f.Move = 12345
			}
		}
	})
	file := idle(t, g, 40)

	_, plain := verify(g, file, 0)
	_, rolledBack := verify(g, file, 8)

	assert.NoError(t, plain)
	assert.ErrorContains(t, rolledBack, "is not a Name of this game")
}
