package sim

import (
	"iter"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Event is a type of thing that happens during a tick, such as a hit.
//
// Events are output, not state: later systems and the caller can read them
// until the next step, and they are never copied, hashed or saved. T is plain
// data, as in a [Table].
type Event[T any] core.Event[T]

// NewEvent adds an event type to the game.
func NewEvent[T any](g *Game, name string) *Event[T] {
	return (*Event[T])(core.NewEvent[T](g.core(), name, specialKind))
}

func (e *Event[T]) core() *core.Event[T] { return (*core.Event[T])(e) }

// Emit reports that value happened on this tick.
func (e *Event[T]) Emit(w *World, value T) { e.core().Emit(w.core(), value) }

// All yields this tick's events in the order emitted. A loop skips those
// emitted while it runs.
func (e *Event[T]) All(w *World) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, value := range e.core().Values(w.core()) {
			if !yield(value) {
				return
			}
		}
	}
}
