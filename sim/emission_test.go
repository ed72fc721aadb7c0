package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

func TestEmissionOutlastsItsTick(t *testing.T) {
	g := sim.NewGame(sim.Config{Name: "bells", Rate: 60, Players: 1})
	small, large := sim.NewEvent[int32](g, "small"), sim.NewEvent[[20]int64](g, "large")
	g.System("ring", func(w *sim.World) {
		small.Emit(w, int32(w.Tick()))
		large.Emit(w, [20]int64{19: int64(w.Tick())})
	})
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	w.Step(0)
	var kept []sim.Emission
	(*core.World)(w).EachEvent(func(kind int, data []byte) {
		kept = append(kept, sim.Emission(core.NewEmission((*core.Game)(g), kind, data)))
	})
	w.Step(0)

	number, isSmall := small.From(kept[0])
	array, isLarge := large.From(kept[1])
	_, wrongType := small.From(kept[1])
	_, zero := small.From(sim.Emission{})

	assert.Equal(t, []bool{true, true, false, false}, []bool{isSmall, isLarge, wrongType, zero})
	assert.Equal(t, int32(1), number)
	assert.Equal(t, [20]int64{19: 1}, array)
	assert.Equal(t, "large", kept[1].Name())
}
