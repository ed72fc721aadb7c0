package framedata_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render/internal/framedata"
	"github.com/sameframe/sameframe/sim"
)

// closeIn returns a round in which the fighters stand chest to chest.
func closeIn(t *testing.T) (*duel.Duel, *sim.World) {
	t.Helper()
	d, err := duel.New()
	require.NoError(t, err)
	w, err := d.Game.NewWorld(sim.Match{})
	require.NoError(t, err)
	for range 3 * duel.Rate {
		w.Step(duel.Right, duel.Left)
	}
	return d, w
}

func TestOfCountsTheSheetsTicks(t *testing.T) {
	for _, tt := range []struct {
		name                      string
		button                    sim.Input
		startup, active, recovery int
	}{
		{"light", duel.Light, 3, 3, 3 + 4},
		{"heavy", duel.Heavy, 4 + 6, 4, 8 + 10},
		{"idle", 0, 0, 0, 0},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d, w := closeIn(t)
			w.Step(tt.button, 0)
			w.Step(0, 0)

			m := framedata.Of(w, d.Bout.Get(w).Fighters[0], "hit")

			assert.Equal(t, tt.name, m.Name)
			assert.Equal(t, 1, m.Now)
			assert.Equal(t, []int{tt.startup, tt.active, tt.recovery},
				[]int{m.Count(framedata.Startup), m.Count(framedata.Active), m.Count(framedata.Recovery)})
		})
	}
}

func TestOfFollowsTheSpeed(t *testing.T) {
	d, w := closeIn(t)
	w.Step(duel.Heavy, 0)
	fighter := d.Bout.Get(w).Fighters[0]
	anim.SetSpeed(w, fighter, anim.Times(1, 2))

	m := framedata.Of(w, fighter, "hit")

	assert.Equal(t, []int{20, 8, 36}, []int{m.Count(framedata.Startup), m.Count(framedata.Active), m.Count(framedata.Recovery)})
}
