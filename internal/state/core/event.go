package core

import (
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/state/layout"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// MaxEvents is the most events of one type in one tick.
const MaxEvents = 1 << 22

type eventDef struct {
	name   string
	create func() queue
	fields func() []schema.Field
}

// queue is a world's events of one type, whatever the type.
type queue interface {
	reset()
	copyFrom(source queue)
	canonical(scratch *[]byte) (data []byte, count int)
}

type typedQueue[T any] struct {
	values []T
	layout *layout.Layout[T]
}

func (q *typedQueue[T]) reset() { q.values = q.values[:0] }

func (q *typedQueue[T]) copyFrom(source queue) {
	q.values = append(q.values[:0], source.(*typedQueue[T]).values...)
}

func (q *typedQueue[T]) canonical(scratch *[]byte) ([]byte, int) {
	return q.layout.Bytes(q.values, scratch), len(q.values)
}

// Event is the handle of an event type.
type Event[T any] struct {
	game   *Game
	index  int
	name   string
	layout *layout.Layout[T]
}

// NewEvent adds an event type to the definition.
func NewEvent[T any](g *Game, name string, special layout.Special) *Event[T] {
	g.MustBeOpen(fmt.Sprintf("add event %q", name))
	g.checkName("event", name, slices.ContainsFunc(g.events, func(d eventDef) bool { return d.name == name }))
	l, err := layout.Compile[T](name, special)
	if err != nil {
		g.Fail(fmt.Errorf("event %w", err))
	}
	g.events = append(g.events, eventDef{name, func() queue { return &typedQueue[T]{layout: l} }, l.Fields})
	return &Event[T]{game: g, index: len(g.events) - 1, name: name, layout: l}
}

func (e *Event[T]) in(w *World) *typedQueue[T] {
	if w.game != e.game {
		panic(foreign(e.name))
	}
	return w.queues[e.index].(*typedQueue[T])
}

// Emit appends an event.
func (e *Event[T]) Emit(w *World, value T) {
	q := e.in(w)
	if len(q.values) == MaxEvents {
		panic(fmt.Sprintf("sim: event %q was emitted %d times in one tick, the limit", e.name, MaxEvents))
	}
	q.values = append(q.values, value)
	w.emitted = true
}

// Values returns this tick's events so far.
func (e *Event[T]) Values(w *World) []T { return e.in(w).values }

// Decode returns the event that [World.EachEvent] gave as kind and data, if it is of this type.
func (e *Event[T]) Decode(kind int, data []byte) (T, bool) {
	var value [1]T
	if kind != e.index {
		return value[0], false
	}
	e.layout.FromBytes(value[:], data)
	return value[0], true
}

// Emitted reports whether this tick has any event.
func (w *World) Emitted() bool { return w.emitted }

// EachEvent visits this tick's events as canonical bytes, type by type. data
// lasts only for the call.
func (w *World) EachEvent(visit func(kind int, data []byte)) {
	if !w.emitted {
		return
	}
	for kind, q := range w.queues {
		data, count := q.canonical(&w.scratch)
		for i := range count {
			size := len(data) / count
			visit(kind, data[i*size:(i+1)*size])
		}
	}
}

// EventName is the name of a kind from [World.EachEvent].
func (g *Game) EventName(kind int) string { return g.events[kind].name }

// TakeEventsOf gives w the events of source's tick, which a copy of the state leaves out.
func (w *World) TakeEventsOf(source *World) {
	for kind, q := range w.queues {
		q.copyFrom(source.queues[kind])
	}
	w.emitted = source.emitted
}

func (w *World) clearEvents() {
	if w.emitted {
		for _, q := range w.queues {
			q.reset()
		}
		w.emitted = false
	}
}
