package sim

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Limits of a world.
const (
	MaxPlayers       = core.MaxPlayers
	MaxEntities      = core.MaxEntities
	MaxTick     Tick = core.MaxTick
)

// Tick counts steps. Set-up makes tick 0.
type Tick int32

// Input is what one player holds on one tick. Config.Buttons names its low bits.
type Input uint64

// Disconnected is the input of a player who has left. Leaving is an input, so
// it is recorded and replayed like any other.
const Disconnected Input = 1 << 63

// Entity is the handle of a thing in a world. State may hold one, and
// [World.Alive] tells when it has gone stale. The zero Entity is none.
type Entity core.Entity

// String gives the index and generation, as in "3.1", or "none".
func (e Entity) String() string { return core.Entity(e).String() }

// World is one match's state. Get one from [Game.NewWorld].
type World core.World

func (w *World) core() *core.World { return (*core.World)(w) }

// Game returns the world's definition.
func (w *World) Game() *Game { return (*Game)(w.core().Game()) }

// Tick is the tick that the systems are making, or last made.
func (w *World) Tick() Tick { return Tick(w.core().Tick()) }

// Players is the number of players in the match.
func (w *World) Players() int { return w.core().Players() }

// Match returns a copy of what the world was set up from.
func (w *World) Match() Match { return Match(w.core().Match()) }

// Input is what a player, counted from 0, holds on this tick.
func (w *World) Input(player int) Input {
	inputs := w.core().Inputs()
	if player < 0 || player >= len(inputs) {
		panic(noPlayer{player, len(inputs)})
	}
	return Input(inputs[player])
}

type noPlayer struct{ player, players int }

func (n noPlayer) Error() string {
	return fmt.Sprintf("sim: Input: there is no player %d; this match has players 0 to %d", n.player, n.players-1)
}

// Spawn creates an entity with no rows. It is safe during iteration.
func (w *World) Spawn() Entity { return Entity(w.core().Spawn()) }

// Despawn removes an entity and all its rows, and reports whether it was alive.
// It is safe during iteration.
func (w *World) Despawn(e Entity) bool { return w.core().Despawn(core.Entity(e)) }

// Alive reports whether e was spawned and not yet despawned.
func (w *World) Alive(e Entity) bool { return w.core().Alive(core.Entity(e)) }

// Step advances the tick, then runs the systems. It takes one input for each
// player and keeps no reference to the slice.
//
// If a system panics, Step panics with a [*PanicError], and the world refuses
// to step until it has been restored.
func (w *World) Step(inputs ...Input) {
	c := w.core()
	stored := c.BeginStep(len(inputs))
	for player, input := range inputs {
		stored[player] = uint64(input)
	}
	defer func() {
		if c.Running() != "" {
			if value := recover(); value != nil {
				panic(newPanicError(c, value))
			}
		}
	}()
	c.RunStep()
}

// CopyFrom makes w's state that of source, a world of the same *Game. It clears
// w's events, and allocates nothing once w has held as many rows. If a panic has
// stopped source, its copy refuses to step too.
func (w *World) CopyFrom(source *World) {
	w.core().Edit("CopyFrom")
	w.core().CopyFrom(source.core())
}

// Clone returns a new world with the same state, without running set-up.
func (w *World) Clone() *World { return (*World)(w.core().Clone()) }

// Hash covers all that decides the future: the tick, the match, the random
// state, the entity allocator, and every row in its order. It is the same on
// every machine.
func (w *World) Hash() uint64 { return w.core().Hash() }

// PanicError is a panic in a game's own code, with where it happened.
type PanicError struct {
	Tick Tick
	// System is the system's name, or "set-up", "EndWhen", or the name of an invariant.
	System string
	// Err is the value that was panicked with, wrapped if it was no error.
	Err   error
	Stack string
}

func newPanicError(w *core.World, value any) *PanicError {
	err, ok := value.(error)
	if !ok {
		err = fmt.Errorf("%v", value)
	}
	return &PanicError{Tick: Tick(w.Tick()), System: w.Break(), Err: err, Stack: string(debug.Stack())}
}

func (e *PanicError) Error() string {
	if _, broken := errors.AsType[core.BrokenInvariant](e.Err); broken {
		return fmt.Sprintf("invariant %q is broken on tick %d: %v", e.System, e.Tick, e.Err)
	}
	return fmt.Sprintf("system %q panicked on tick %d: %v", e.System, e.Tick, e.Err)
}

// Unwrap returns Err.
func (e *PanicError) Unwrap() error { return e.Err }
