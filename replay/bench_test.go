package replay_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/internal/work/serve"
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
	b.Run("worker", func(b *testing.B) {
		run := func(rollback int) func() {
			request := fmt.Appendf(nil, `{"op":"verify","rollback":%d,"replay_size":%d}`+"\n%s", rollback, len(recording.Replay), recording.Replay)
			return func() {
				var out bytes.Buffer
				check(serve.Serve(func() (*sim.Game, error) { return g, nil }, explore.Counters{}, bytes.NewReader(request), &out))
				require.Contains(b, out.String(), `{"reply":{"outcome":{"start":0,"end":3600,"renames"`)
			}
		}
		ratio.AtMost(b, 20, run(8), run(0))
	})
	b.Run("Verify", func(b *testing.B) {
		run := func(rollback int) func() {
			return func() {
				_, err := verify(g, recording.Replay, rollback)
				check(err)
			}
		}
		ratio.AtMost(b, 20, run(8), run(0))
	})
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
