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

func TestOpponentBeatsRandomButtons(t *testing.T) {
	for side := range 2 {
		m := newMatch(t, 2, duel.Options{})
		random, inputs := rand.New(rand.NewPCG(2, 2)), make([]sim.Input, 2)
		var knockedOut [2]int
		for range 30_000 {
			mash(random, inputs)
			inputs[side] = m.opponents[side].Input(m.w)
			m.w.Step(inputs...)
			for cue := range m.Cues.All(m.w) {
				if cue.Kind == duel.CueKnockout {
					knockedOut[cue.Side]++
				}
			}
		}
		t.Log(knockedOut)
		assert.Greater(t, knockedOut[1-side], 2*knockedOut[side])
	}
}

func TestOpponentLeavesTheWorldAlone(t *testing.T) {
	m := fighting(t, "")
	for range 500 {
		before := m.w.Hash()
		in := m.opponents[0].Input(m.w)
		require.Equal(t, before, m.w.Hash())
		m.w.Step(in, 0)
	}
}

func TestSteppingAllocatesNothing(t *testing.T) {
	m := newMatch(t, 2, duel.Options{})
	random, inputs := rand.New(rand.NewPCG(3, 3)), make([]sim.Input, 2)
	play := func() {
		for range 10_000 {
			mash(random, inputs)
			m.w.Step(inputs...)
		}
	}
	play()
	assert.Zero(t, testing.AllocsPerRun(3, play))
}

func BenchmarkStep(b *testing.B) {
	m := newMatch(b, 2, duel.Options{})
	random, inputs := rand.New(rand.NewPCG(3, 3)), make([]sim.Input, 2)
	for b.Loop() {
		mash(random, inputs)
		m.w.Step(inputs...)
	}
}
