package duel_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
)

// mash holds and releases random buttons, each for about 12 ticks.
func mash(random *rand.Rand, inputs []sim.Input) {
	for player := range inputs {
		for button := range 7 {
			if random.IntN(12) == 0 {
				inputs[player] ^= 1 << button
			}
		}
	}
}

func TestRandomBotsReachKnockouts(t *testing.T) {
	for players := 1; players <= sim.MaxPlayers; players++ {
		t.Run(fmt.Sprint(players, " players"), func(t *testing.T) {
			d, err := duel.New()
			require.NoError(t, err)
			w, err := d.Game.NewWorld(sim.Match{Players: players})
			require.NoError(t, err)
			random, inputs := rand.New(rand.NewPCG(1, uint64(players))), make([]sim.Input, players)
			cues := map[duel.CueKind]int{}

			for range 15_000 {
				mash(random, inputs)
				w.Step(inputs...)
				for cue := range d.Cues.All(w) {
					cues[cue.Kind]++
				}
			}

			t.Log(cues)
			assert.Greater(t, cues[duel.CueHit], 20)
			assert.Positive(t, cues[duel.CueKnockout])
		})
	}
}
