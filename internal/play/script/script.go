// Package script is inputs as text that a person can write:
//
//	30 ticks of right, then punch
//	10 down+right | left
//
// docs/replaycheck.md describes the language.
package script

import (
	"fmt"
	"io"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/sim"
)

// Limits of a script.
const (
	MaxTicks = 5_000_000
	MaxSize  = 32 << 20
	maxRuns  = 500_000
	maxLine  = 1 << 20
)

// Run is the same inputs for some ticks. Players beyond Inputs hold nothing.
type Run struct {
	Ticks  int         `json:"ticks"`
	Inputs []sim.Input `json:"inputs"`
}

// Runs is a match's inputs.
type Runs []Run

// Append adds ticks, joining them to the last run if their inputs are the same.
func (r Runs) Append(ticks int, inputs []sim.Input) Runs {
	if n := len(r); n > 0 && slices.Equal(r[n-1].Inputs, inputs) {
		r[n-1].Ticks += ticks
		return r
	}
	return append(r, Run{ticks, slices.Clone(inputs)})
}

// Ticks is the total length.
func (r Runs) Ticks() int {
	total := 0
	for _, run := range r {
		total += run.Ticks
	}
	return total
}

// Resize cuts the inputs to that many ticks, or pads them with nothing held.
func (r Runs) Resize(ticks int) Runs {
	var resized Runs
	for _, run := range append(slices.Clone(r), Run{Ticks: ticks}) {
		if run.Ticks = min(run.Ticks, ticks); run.Ticks > 0 {
			resized, ticks = append(resized, run), ticks-run.Ticks
		}
	}
	return resized
}

// Each yields every tick's inputs, one for each player.
func (r Runs) Each(players int) iter.Seq[[]sim.Input] {
	return func(yield func([]sim.Input) bool) {
		inputs := make([]sim.Input, players)
		for _, run := range r {
			clear(inputs)
			copy(inputs, run.Inputs)
			for range run.Ticks {
				if !yield(inputs) {
					return
				}
			}
		}
	}
}

// Script is a match and its inputs.
type Script struct {
	Match sim.Match
	// HasSeed is false if the text left the seed unsaid.
	HasSeed bool
	Runs    Runs
}

// Write prints the script so that [Parse] reads it back.
func (s Script) Write(out io.Writer, buttons []string) error {
	var b strings.Builder
	fmt.Fprintf(&b, "seed = %d\nplayers = %d\n", s.Match.Seed, s.Match.Players)
	if len(s.Match.Options) > 0 {
		fmt.Fprintf(&b, "options = %x\n", s.Match.Options)
	}
	for player, choice := range s.Match.Choices {
		if len(choice) > 0 {
			fmt.Fprintf(&b, "choice %d = %x\n", player, choice)
		}
	}
	for _, run := range s.Runs {
		players := make([]string, len(run.Inputs))
		for i, input := range run.Inputs {
			players[i] = Spell(input, buttons)
		}
		fmt.Fprintf(&b, "%d %s\n", run.Ticks, strings.Join(players, " | "))
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// Spell writes one player's input, as in "down+punch". Bits whose names would
// not read back are written in hexadecimal.
func Spell(input sim.Input, buttons []string) string {
	if input == 0 {
		return "-"
	}
	var names []string
	var unnamed sim.Input
	for rest := input; rest != 0; rest &= rest - 1 {
		switch bit := bits.TrailingZeros64(uint64(rest)); {
		case bit < len(buttons) && isWord(buttons[bit]):
			names = append(names, buttons[bit])
		case 1<<bit == sim.Disconnected && !slices.ContainsFunc(buttons, isDisconnected):
			names = append(names, disconnected)
		default:
			unnamed |= 1 << bit
		}
	}
	if unnamed != 0 {
		names = append(names, fmt.Sprintf("%#x", uint64(unnamed)))
	}
	return strings.Join(names, "+")
}

func isDisconnected(word string) bool { return strings.EqualFold(word, disconnected) }
