package replay_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
)

// The rollback check, wrong guesses included, against a plain verify.
func BenchmarkRatioRollbackCheckDuel(b *testing.B) {
	g, err := duel.Game()
	require.NoError(b, err)
	w, err := g.NewWorld(sim.Match{Seed: 1})
	require.NoError(b, err)
	recording, err := record.Play(w, record.Bots(w, 1, 3600))
	require.NoError(b, err)
	run := func(rollback int) func() {
		return func() {
			_, err := verify(g, recording.Replay, rollback)
			check(err)
		}
	}

	ratio.AtMost(b, 20, run(8), run(0))
}

func BenchmarkRatioVerifyDuel(b *testing.B) {
	const ticks = 12_000
	g, err := duel.Game()
	require.NoError(b, err)
	start, err := g.NewWorld(sim.Match{Seed: 1})
	require.NoError(b, err)
	w := start.Clone()
	recording, err := record.Play(w, record.Bots(w, 1, ticks))
	require.NoError(b, err)
	var inputs [][2]sim.Input
	for tick := range record.Bots(w, 1, ticks) {
		inputs = append(inputs, [2]sim.Input(tick))
	}

	ratio.AtMost(b, 2, func() {
		_, err := verify(g, recording.Replay, 0)
		check(err)
	}, func() {
		w.CopyFrom(start)
		for _, tick := range inputs {
			w.Step(tick[:]...)
			w.Hash()
			anim.Hash(w)
		}
	})
}
