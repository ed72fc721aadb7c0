package shrink_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/shrink"
	"github.com/sameframe/sameframe/sim"
)

func noise(ticks int) (runs script.Runs) {
	team := bot.NewTeam(1, 2, 4)
	for range ticks {
		runs = runs.Append(1, team.Next())
	}
	return runs
}

// failsWhen makes a test of a rule that sees each tick, from 1, and a counter of its own.
func failsWhen(rule func(tick int, inputs []sim.Input, count *int) bool) shrink.Test {
	return func(runs script.Runs) (int, bool, error) {
		tick, count := 0, 0
		for inputs := range runs.Each(2) {
			if tick++; rule(tick, inputs, &count) {
				return tick, true, nil
			}
		}
		return tick, false, nil
	}
}

func chord(_ int, in []sim.Input, _ *int) bool { return in[0]&3 == 3 && in[1]&8 != 0 }

func TestShrinkLeavesOnlyWhatTheFaultNeeds(t *testing.T) {
	tests := []struct {
		name string
		rule func(int, []sim.Input, *int) bool
		want script.Run
	}{
		{"a chord of both players", chord, script.Run{Ticks: 1, Inputs: []sim.Input{3, 8}}},
		{"time alone", func(tick int, _ []sim.Input, _ *int) bool { return tick == 50 }, script.Run{Ticks: 50, Inputs: []sim.Input{0, 0}}},
		{"a total gathered all through the match", func(_ int, in []sim.Input, count *int) bool {
			*count += int(in[1] >> 2 & 1)
			return *count == 200
		}, script.Run{Ticks: 200, Inputs: []sim.Input{0, 4}}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := shrink.Shrink(noise(5000), 2, failsWhen(tt.rule))

			require.NoError(t, err)
			assert.Equal(t, script.Runs{tt.want}, got)
		})
	}
}

func TestAnErrorEndsTheSearchWithInputsThatStillFail(t *testing.T) {
	stop, tries := errors.New("out of time"), 0

	got, err := shrink.Shrink(noise(5000), 2, func(runs script.Runs) (int, bool, error) {
		if tries++; tries == 2 {
			return 0, true, stop
		}
		return failsWhen(chord)(runs)
	})

	require.ErrorIs(t, err, stop)
	assert.Equal(t, 2, tries)
	assert.Less(t, got.Ticks(), 5000)
	_, fails, _ := failsWhen(chord)(got)
	assert.True(t, fails)
}
