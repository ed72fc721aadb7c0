package render

import (
	"maps"
	"slices"

	"github.com/sameframe/sameframe/sim"
)

// EventID tells an event from every other that a [Runner] shows, whatever the source. It is never zero.
type EventID uint64

// On has a runner call handle for each event of one type, as for [Runner.OnEvent].
func On[T any](r *Runner, event *sim.Event[T], handle func(T)) {
	OnWithID(r, event, func(_ EventID, value T) { handle(value) })
}

// OnWithID is [On] for a game that undoes what an event started: [Runner.OnCancel] gets the same ID.
func OnWithID[T any](r *Runner, event *sim.Event[T], handle func(EventID, T)) {
	r.events.handlers = append(r.events.handlers, func(id EventID, m sim.Emission) {
		if value, ok := event.From(m); ok {
			handle(id, value)
		}
	})
}

// eventLog numbers the events shown, and remembers those that may yet be taken back.
type eventLog struct {
	handlers []func(EventID, sim.Emission)
	last     EventID
	// guessed holds a session's unconfirmed events, by the session's own ID.
	guessed map[uint64]EventID
	// replayed holds a replay's events up to the tick shown, in order.
	replayed []replayedEvent
}

type replayedEvent struct {
	id   EventID
	tick sim.Tick
}

func (r *Runner) emit(m sim.Emission) EventID {
	r.events.last++
	id := r.events.last
	if r.OnEvent != nil {
		r.OnEvent(m)
	}
	for _, handle := range r.events.handlers {
		handle(id, m)
	}
	return id
}

func (r *Runner) cancel(id EventID) {
	if r.OnCancel != nil {
		r.OnCancel(id)
	}
}

// emitGuess shows an event that a session will later confirm or cancel.
func (r *Runner) emitGuess(guess uint64, m sim.Emission) {
	if r.events.guessed == nil {
		r.events.guessed = map[uint64]EventID{}
	}
	r.events.guessed[guess] = r.emit(m)
}

func (r *Runner) settleGuess(guess uint64, happened bool) {
	id, shown := r.events.guessed[guess]
	delete(r.events.guessed, guess)
	if shown && !happened {
		r.cancel(id)
	}
}

// rewind cancels a replay's events after a tick, latest first.
func (r *Runner) rewind(to sim.Tick) {
	log := &r.events
	for n := len(log.replayed); n > 0 && log.replayed[n-1].tick > to; n-- {
		id := log.replayed[n-1].id
		log.replayed = log.replayed[:n-1]
		r.cancel(id)
	}
}

// leaveSource cancels the guesses that will now never be confirmed.
func (r *Runner) leaveSource() {
	open := slices.Sorted(maps.Values(r.events.guessed))
	r.events.guessed, r.events.replayed = nil, nil
	for _, id := range open {
		r.cancel(id)
	}
}
