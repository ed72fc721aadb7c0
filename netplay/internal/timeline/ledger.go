package timeline

import (
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Fate is what has become of a game's event.
type Fate uint8

// An event is announced at most once, and is then either confirmed or cancelled.
const (
	Announced Fate = iota
	Confirmed
	Cancelled
)

// Entry is one of the game's events.
type Entry struct {
	Tick     sim.Tick
	Emission sim.Emission
	ID       uint64
}

// Ledger tells of each of the game's events once, however often its tick is run.
// One ledger serves match after match, so that no ID comes twice.
type Ledger struct {
	Tell func(Fate, Entry)
	// Announcing must be set before the first prediction. Without it, events are only confirmed.
	Announcing bool

	lastID uint64
	// open holds the announced events that are not yet confirmed or cancelled, by their tick.
	open       [MaxAhead][]announcement
	searchFrom int
}

type announcement struct {
	Entry
	// emitted is set if the latest run of the tick has emitted it.
	emitted bool
}

// predict announces what is new among the events of a guessed tick.
func (l *Ledger) predict(w *sim.World) {
	l.eachEmission(w, func(emission sim.Emission) { l.announce(w.Tick(), emission) })
}

// confirm passes on the events of a confirmed tick. Only now is a guessed one
// cancelled: a later guess might have brought it back, and doubled its sound.
func (l *Ledger) confirm(w *sim.World) {
	if !l.Announcing && !(*core.World)(w).Emitted() {
		return
	}
	l.eachEmission(w, func(emission sim.Emission) {
		if l.Announcing {
			l.Tell(Confirmed, l.announce(w.Tick(), emission))
		} else {
			l.Tell(Confirmed, l.newEntry(w.Tick(), emission))
		}
	})
	l.close(w.Tick())
}

// cancelAfter cancels the announcements of every tick that will not be confirmed.
func (l *Ledger) cancelAfter(confirmed sim.Tick) {
	for ahead := range sim.Tick(MaxAhead) {
		l.beginRun(confirmed + 1 + ahead)
		l.close(confirmed + 1 + ahead)
	}
}

func (l *Ledger) beginRun(tick sim.Tick) {
	open := l.open[tick%MaxAhead]
	for i := range open {
		open[i].emitted = false
	}
	l.searchFrom = 0
}

func (l *Ledger) eachEmission(w *sim.World, visit func(sim.Emission)) {
	l.beginRun(w.Tick())
	world := (*core.World)(w)
	world.EachEvent(func(kind int, data []byte) { visit(sim.Emission(core.NewEmission(world.Game(), kind, data))) })
}

func (l *Ledger) newEntry(tick sim.Tick, emission sim.Emission) Entry {
	l.lastID++
	return Entry{tick, emission, l.lastID}
}

// announce tells of an event unless an earlier run of its tick did.
func (l *Ledger) announce(tick sim.Tick, emission sim.Emission) Entry {
	open := &l.open[tick%MaxAhead]
	// Runs of a tick mostly emit in the same order, so the search goes on from the last find.
	for n := range *open {
		i := (l.searchFrom + n) % len(*open)
		if a := &(*open)[i]; !a.emitted && a.Emission == emission {
			a.emitted, l.searchFrom = true, i+1
			return a.Entry
		}
	}
	entry := l.newEntry(tick, emission)
	*open = append(*open, announcement{entry, true})
	l.Tell(Announced, entry)
	return entry
}

// close cancels the announcements that a tick's last run did not emit.
func (l *Ledger) close(tick sim.Tick) {
	open := &l.open[tick%MaxAhead]
	for _, a := range *open {
		if !a.emitted {
			l.Tell(Cancelled, a.Entry)
		}
	}
	*open = (*open)[:0]
}
