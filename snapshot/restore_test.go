package snapshot_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func TestASlotThatIsFreeTwiceIsDamage(t *testing.T) {
	w, _ := oneRow(t, int8(1))
	w.Despawn(w.Spawn())
	image, err := (*core.World)(w).Image()
	require.NoError(t, err)
	image.Free = []uint32{2, 2}
	saved, err := snapfile.Encode(image)
	require.NoError(t, err)

	assert.ErrorContains(t, snapshot.Unmarshal(saved, w), "slot 2 is wrongly listed as free")
}

func TestRestoringClearsAPanicAndItsEvents(t *testing.T) {
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	bang := sim.NewEvent[int8](g, "bang")
	g.System("fail", func(w *sim.World) {
		if bang.Emit(w, 1); w.Input(0) != 0 {
			panic("pressed")
		}
	})
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	saved := save(t, w)
	require.Panics(t, func() { w.Step(1) })

	require.NoError(t, snapshot.Unmarshal(saved, w))

	assert.Empty(t, slices.Collect(bang.All(w)))
	assert.NotPanics(t, func() { w.Step(0) })
}
