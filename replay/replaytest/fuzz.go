package replaytest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	fuzzTicks    = 1800
	fuzzRollback = 2
	longestHold  = 32
)

// Fuzz lets Go's fuzzer choose a match's seed and inputs. It fails if a system
// panics, a second run or a rollback comes out differently, or one of the checks,
// which see the world after every tick, returns an error. A failure prints the
// inputs as a script for "replaycheck record --script" or [Script].
//
// Under plain "go test" it plays a few seeded matches.
func Fuzz(f *testing.F, game func() (*sim.Game, error), checks ...func(*sim.World) error) {
	f.Helper()
	config := define(f, game).Config()
	for seed := range uint64(3) {
		f.Add(seed, seedInputs(config, seed))
	}
	f.Fuzz(func(t *testing.T, seed uint64, data []byte) {
		s := script.Script{Match: sim.Match{Seed: seed, Players: config.Players}, Runs: decode(config, data)}
		if ticks, err := fuzzOnce(define(t, game), define(t, game), s, checks); err != nil {
			var text strings.Builder
			s.Runs = s.Runs.Resize(max(1, ticks))
			must(t, s.Write(&text, config.Buttons))
			t.Fatalf("%s\n\nthe match, as a script:\n%s", explain(err), text.String())
		}
	})
}

// fuzzOnce returns what went wrong, and how many ticks were played.
func fuzzOnce(first, second *sim.Game, s script.Script, checks []func(*sim.World) error) (int, error) {
	w, err := first.NewWorld(s.Match)
	if err != nil {
		return 0, err
	}
	var broken error
	recording, err := record.Play(w, func(yield func([]sim.Input) bool) {
		for inputs := range s.Runs.Each(w.Players()) {
			if !yield(inputs) {
				return
			}
			for _, check := range checks {
				if err := check(w); err != nil {
					broken = fmt.Errorf("tick %d: %w", w.Tick(), err)
					return
				}
			}
		}
	})
	switch {
	case broken != nil:
		err = broken
	case recording.Panic != nil:
		err = recording.Panic.Failure
	case err == nil:
		_, err = replay.Verify(second, bytes.NewReader(recording.Replay), replay.Options{Rollback: fuzzRollback})
	}
	return recording.Ticks, err
}

// buttonBits is the named buttons, or eight for a game that names none.
func buttonBits(config sim.Config) int {
	if len(config.Buttons) == 0 {
		return 8
	}
	return len(config.Buttons)
}

// decode reads runs: a byte for how long, then each player's buttons.
func decode(config sim.Config, data []byte) script.Runs {
	bits := buttonBits(config)
	width := (bits + 7) / 8
	var runs script.Runs
	inputs := make([]sim.Input, config.Players)
	for size, ticks := 1+width*len(inputs), 0; len(data) >= size && ticks < fuzzTicks; data = data[size:] {
		for player := range inputs {
			inputs[player] = 0
			for i, b := range data[1+player*width:][:width] {
				inputs[player] |= sim.Input(b) << (8 * i)
			}
			inputs[player] &= 1<<bits - 1
		}
		hold := 1 + int(data[0])%longestHold
		runs, ticks = runs.Append(hold, inputs), ticks+hold
	}
	return runs
}

func seedInputs(config sim.Config, seed uint64) (data []byte) {
	const hold = 6
	team := bot.NewTeam(seed, config.Players, len(config.Buttons))
	for range 60 {
		for range hold - 1 {
			team.Next()
		}
		data = append(data, hold-1)
		for _, input := range team.Next() {
			for shift := 0; shift < buttonBits(config); shift += 8 {
				data = append(data, byte(input>>shift))
			}
		}
	}
	return data
}
