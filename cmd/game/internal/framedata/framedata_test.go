package framedata_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/framedata"
	"github.com/sameframe/sameframe/examples/duel"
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

func TestAdvantageIsStunLessWhatIsLeftOfTheAttack(t *testing.T) {
	const lightLeft = 3 + 7
	for _, tt := range []struct {
		name     string
		defender sim.Input
		stun     int
	}{{"on hit", 0, 12}, {"on block", duel.Right, 9}} {
		t.Run(tt.name, func(t *testing.T) {
			d, w := closeIn(t)
			var a framedata.Advantage
			for range duel.Rate {
				w.Step(duel.Light, tt.defender)
				for cue := range d.Cues.All(w) {
					if cue.Kind == duel.CueHit || cue.Kind == duel.CueBlock {
						a.Contact(int(cue.Side))
					}
				}
				a.Observe(d, w)
			}

			require.True(t, a.Known)
			assert.Equal(t, 0, a.Attacker)
			assert.Equal(t, tt.stun-lightLeft, a.Ticks)
		})
	}
}
