package anim

import "github.com/sameframe/sameframe/sim"

// Event says that a watched entity reached the end of a clip.
type Event struct {
	Entity sim.Entity
	Clip   Clip
}

// Completed is emitted when a clip that does not loop ends, before any of the
// game's systems run on that tick. Only entities given to [Watch] report it.
func Completed(g *sim.Game) *sim.Event[Event] { return install(g).completed }

// Looped is like [Completed], for a looping clip. It comes once in a tick,
// however many cycles passed.
func Looped(g *sim.Game) *sim.Event[Event] { return install(g).looped }

// Watch opts an entity in to [Completed] and [Looped], or out. The choice is
// state, outlasts [Play], and never changes what the entity shows.
func Watch(w *sim.World, e sim.Entity, watch bool) {
	if l := needLibrary(w); watch {
		l.watched.Set(w, e, struct{}{})
	} else {
		l.watched.Remove(w, e)
	}
}

func emitEvents(w *sim.World) {
	l := libraryOf(w)
	for e := range l.watched.All(w) {
		c, ok := read(w, e)
		switch {
		case !ok || !c.ended():
		case c.loops():
			l.looped.Emit(w, Event{e, c.Clip})
		default:
			l.completed.Emit(w, Event{e, c.Clip})
		}
	}
}
