package replaytest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	fuzzTicks     = 1800
	fuzzRollback  = 2
	longestHold   = 32
	seededMatches = 65
	// A run whose first byte is firstLeave or more has a player leave or come back.
	firstLeave = 256 - longestHold
)

// Fuzz lets Go's fuzzer choose a match's seed and inputs, and when players leave and
// return. The seed also picks among the declared choices and options. It fails if a
// system panics, an invariant breaks, a second run or a rollback comes out differently,
// or one of the checks, which see the world after every tick, returns an error. A failure
// prints the inputs as a script for "replaycheck record --script" or [Script].
//
// Under plain "go test" it plays a few seeded matches, and one for each pairing of what is declared, up to 64.
func Fuzz(f *testing.F, game func() (*sim.Game, error), checks ...func(*sim.World) error) {
	f.Helper()
	g := define(f, game)
	config := g.Config()
	sweep, err := lineup.Of(g).Sweep(config.Players, lineup.Pins{})
	must(f, err)
	for seed := range uint64(min(max(sweep.Len()+1, 3), seededMatches)) {
		f.Add(seed, seedInputs(config, seed))
	}
	f.Fuzz(func(t *testing.T, seed uint64, data []byte) {
		staying, leaving := decode(config, data)
		// Both are played, so that a saved input goes on testing the match that it was saved for.
		for _, runs := range slices.CompactFunc([]script.Runs{staying, leaving}, sameRuns) {
			s := script.Script{Match: sweep.Match(seed), Runs: runs}
			if played, err := playTwice(t, game, s, checks); err != nil {
				t.Fatal(failure(g, s, played, err))
			}
		}
	})
}

func sameRuns(a, b script.Runs) bool {
	return slices.EqualFunc(a, b, func(a, b script.Run) bool { return a.Ticks == b.Ticks && slices.Equal(a.Inputs, b.Inputs) })
}

// playTwice records a match and verifies it. It returns what went wrong, and how many ticks were played.
func playTwice(t testing.TB, game func() (*sim.Game, error), s script.Script, checks []func(*sim.World) error) (int, error) {
	w, err := define(t, game).NewWorld(s.Match)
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
		_, err = replay.VerifyAfresh(func() (*sim.Game, error) { return define(t, game), nil }, bytes.NewReader(recording.Replay), replay.Options{Rollback: fuzzRollback})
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

// decode reads runs: a byte for how long, then each player's buttons. leaving is the same with players coming and going.
func decode(config sim.Config, data []byte) (staying, leaving script.Runs) {
	bits := buttonBits(config)
	width := (bits + 7) / 8
	gone := make([]bool, config.Players)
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
		staying, ticks = staying.Append(hold, inputs), ticks+hold
		if data[0] >= firstLeave {
			gone[hold%len(gone)] = !gone[hold%len(gone)]
		}
		for player := range inputs {
			if gone[player] {
				inputs[player] = sim.Disconnected
			}
		}
		leaving = leaving.Append(hold, inputs)
	}
	return staying, leaving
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
	// Each player in turn leaves, and then each comes back.
	for turn := range 2 * config.Players {
		data = append(data, byte(firstLeave+hold+turn%config.Players))
		data = append(data, make([]byte, (buttonBits(config)+7)/8*config.Players)...)
	}
	return data
}
