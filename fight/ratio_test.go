package fight_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
)

const mashedTicks = 20_000

// mashed has each of the seven buttons change on one tick in 12.
func mashed(seed uint64) []sim.Input {
	random, all := rand.New(rand.NewPCG(seed, 0)), make([]sim.Input, mashedTicks)
	var in sim.Input
	for tick := range all {
		for button := range buttons {
			if random.IntN(12) == 0 {
				in ^= 1 << button
			}
		}
		all[tick] = in
	}
	return all
}

// readAll feeds a pad, and tries 30 commands on every tick. It consumes none, so
// each press is tried for as long as it is buffered.
func readAll(t require.TestingT, played []sim.Input, matched *int) func() {
	texts := []string{"66", "44", "punch+kick"}
	for _, motion := range []string{"236236", "63214", "360", "623", "236", "214", "[4]6", "[2]8", "22"} {
		for _, button := range buttons[4:] {
			texts = append(texts, motion+" "+button)
		}
	}
	commands := compile(t, texts...)
	var p fight.Pad
	return inBatches(func(tick int) {
		p.Feed(controls, played[tick], fight.Stance{})
		for range commands.Matches(&p) {
			*matched++
		}
	})
}

// inBatches goes round the mashed ticks, 1,000 in each call.
func inBatches(play func(tick int)) func() {
	tick := 0
	return func() {
		for range 1000 {
			play(tick)
			tick = (tick + 1) % mashedTicks
		}
	}
}

func TestReadingAPadAllocatesNothing(t *testing.T) {
	matched := 0
	assert.Zero(t, testing.AllocsPerRun(5, readAll(t, mashed(1), &matched)))
	assert.Positive(t, matched)
}

func BenchmarkRatioCommands(b *testing.B) {
	g, err := duel.Game()
	require.NoError(b, err)
	start, err := g.NewWorld(sim.Match{})
	require.NoError(b, err)
	w, first, second := start.Clone(), mashed(1), mashed(2)
	matched := 0
	ratio.AtMost(b, 0.25, readAll(b, first, &matched), inBatches(func(tick int) {
		if tick == 0 {
			w.CopyFrom(start)
		}
		w.Step(first[tick], second[tick])
	}))
}
