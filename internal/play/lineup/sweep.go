package lineup

import (
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Pins are the choices of the first players, and the options, as a user wrote them.
type Pins struct {
	Choices []string `json:"choices,omitempty"`
	Options *string  `json:"options,omitempty"`
}

// Sweep is an endless order of matches: first every choice and every option, then
// every pairing of two choices and of a choice with an option.
type Sweep struct {
	players int
	// choices and options are what is swept. Each has at least one entry.
	choices, options [][]byte
	pinned           [][]byte
	optionsPinned    bool
}

// Sweep leaves out what is pinned.
func (d Declared) Sweep(players int, pins Pins) (Sweep, error) {
	s := Sweep{players: players, choices: values(d.Choices), options: values(d.Options), optionsPinned: pins.Options != nil}
	if len(pins.Choices) > players {
		return s, fmt.Errorf("--choice is given %d times for %s; give it once for each", len(pins.Choices), say.Count(players, "player"))
	}
	for _, text := range pins.Choices {
		choice, err := d.Choice(text)
		if err != nil {
			return s, fmt.Errorf("--choice: %w", err)
		}
		s.pinned = append(s.pinned, choice)
	}
	if len(s.pinned) == players {
		s.choices = values(nil)
	}
	if s.optionsPinned {
		options, err := d.Option(*pins.Options)
		if err != nil {
			return s, fmt.Errorf("--options: %w", err)
		}
		s.options = [][]byte{options}
	}
	return s, core.Match(s.Match(1)).Check()
}

func values(declared []core.Named) [][]byte {
	all := make([][]byte, max(len(declared), 1))
	for i, entry := range declared {
		all[i] = entry.Bytes
	}
	return all
}

// Len is how many seeds in a row, from 1, it takes to play every pairing.
func (s Sweep) Len() int {
	if s.players-len(s.pinned) < 2 {
		return len(s.choices) * len(s.options)
	}
	return len(s.choices) * max(len(s.choices), len(s.options))
}

// Match returns the match of a seed. The order starts at seed 1.
func (s Sweep) Match(seed uint64) sim.Match {
	n, choices, options := seed-1, uint64(len(s.choices)), uint64(len(s.options))
	// Counting through both lists at once repeats early if their lengths share a factor, so each lap shifts the options by one.
	lap := choices / gcd(choices, options) * options
	m := sim.Match{Seed: seed, Players: s.players, Options: s.options[(n%options+n/lap%options)%options], Choices: slices.Clone(s.pinned)}
	gap := n/choices%choices + 1
	for free := range uint64(s.players - len(s.pinned)) {
		m.Choices = append(m.Choices, s.choices[(n%choices+free*gap)%choices])
	}
	return m
}

// Single is [Sweep.Match] with the first options, for a tool that plays only one match.
func (s Sweep) Single(seed uint64) sim.Match {
	m := s.Match(seed)
	m.Options = s.options[0]
	return m
}

// Pin returns m with the pinned choices and options in place of its own.
func (s Sweep) Pin(m sim.Match) sim.Match {
	m = sim.Match(core.Match(m).Clone())
	copy(m.Choices, s.pinned)
	if s.optionsPinned {
		m.Options = s.options[0]
	}
	return m
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
