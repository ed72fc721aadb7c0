package core

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// MaxDeclared is the most choices, and the most options, that a game may declare.
const MaxDeclared = 1024

// Named is a valid choice or a valid set of options.
type Named struct {
	Name  string `json:"name"`
	Bytes []byte `json:"bytes"`
}

// Invariant must hold after every tick.
type Invariant struct {
	Name  string
	Check func(*World) error
}

// BrokenInvariant is what a step panics with when an invariant does not hold.
type BrokenInvariant struct{ error }

func (b BrokenInvariant) Unwrap() error { return b.error }

// declared is what a game tells its tools. None of it reaches a hash.
type declared struct {
	choices, options []Named
	transitions      []Transition
	invariants       []Invariant
	ending           func(*World) bool
	checking         atomic.Bool
}

// AddChoice declares a valid entry of a match's choices.
func (g *Game) AddChoice(name string, data []byte) {
	g.declare(&g.choices, "choice", Named{name, slices.Clone(data)}, MaxChoiceBytes)
}

// AddOption declares valid options of a match.
func (g *Game) AddOption(name string, data []byte) {
	g.declare(&g.options, "option", Named{name, slices.Clone(data)}, MaxOptionBytes)
}

func (g *Game) declare(list *[]Named, what string, entry Named, maxBytes int) {
	g.MustBeOpen(fmt.Sprintf("add %s %q", what, entry.Name))
	g.checkName(what, entry.Name, slices.ContainsFunc(*list, func(n Named) bool { return n.Name == entry.Name }))
	if len(entry.Bytes) > maxBytes {
		g.Fail(fmt.Errorf("%s %q has %d bytes; the limit is %d", what, entry.Name, len(entry.Bytes), maxBytes))
	}
	if len(*list) == MaxDeclared {
		g.Fail(fmt.Errorf("%s %q is one more than the limit of %d", what, entry.Name, MaxDeclared))
	}
	*list = append(*list, entry)
}

// Choices lists the declared choices in the order given. They are shared.
func (g *Game) Choices() []Named { return g.choices }

// Options lists the declared options in the order given. They are shared.
func (g *Game) Options() []Named { return g.options }

// AddInvariant declares one.
func (g *Game) AddInvariant(i Invariant) {
	g.MustBeOpen(fmt.Sprintf("add invariant %q", i.Name))
	g.checkName("invariant", i.Name, slices.ContainsFunc(g.invariants, func(o Invariant) bool { return o.Name == i.Name }))
	g.invariants = append(g.invariants, i)
}

// CheckInvariants makes every step of this game's worlds end by checking them. A
// broken one is then a panic of that tick, which tools already record, shrink and report.
func (g *Game) CheckInvariants() { g.checking.Store(len(g.invariants) > 0) }

// IgnoreInvariants undoes [Game.CheckInvariants].
func (g *Game) IgnoreInvariants() { g.checking.Store(false) }

func (w *World) checkInvariants() {
	w.readOnly = true
	defer func() { w.readOnly = false }()
	for _, i := range w.game.invariants {
		w.running = i.Name
		if err := i.Check(w); err != nil {
			panic(BrokenInvariant{err})
		}
	}
}
