package timeline

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

const (
	// maxExact is the most entities in a world that is copied, and has all its playback hashed, on every tick.
	maxExact = 1000
	// maxCopies is how many ticks back a desync report reaches.
	maxCopies = 128
	// checkpointEvery is the ticks between two copies of a larger world. The last three reach as far back.
	checkpointEvery = 75
)

func large(w *sim.World) bool { return (*core.World)(w).EntityCount() > maxExact }

// history keeps past confirmed worlds. A faulty game need not repeat itself, so
// a desync is explained from the very states that differed, where that is cheap.
type history struct {
	// copies are the latest ticks on which the world was not large.
	copies shelf
	// checkpoints are some of the others, newest first. They take the same memory however far a peer lags.
	checkpoints [3]*sim.World
	// marks are the worlds on the last two ticks for which a replay stores one, or
	// else on the first tick. A desync's replay starts from the older.
	marks [2]*sim.World
}

func newHistory(w *sim.World) history { return history{marks: [2]*sim.World{w.Clone(), w.Clone()}} }

// keep reports whether it made one copy of w into memory that it had.
func (h *history) keep(w *sim.World) (copied bool) {
	c := &h.checkpoints
	switch {
	case !large(w):
		h.copies.add(w)
		return true
	case c[0] == nil:
		// All at once, so that no later update stalls on new memory.
		*c = [...]*sim.World{w.Clone(), w.Clone(), w.Clone()}
	case w.Tick()-c[0].Tick() >= checkpointEvery:
		c[0], c[1], c[2] = c[2], c[0], c[1]
		copyWorld(c[0], w)
		return true
	}
	return false
}

// keepHistory also learns what a copy costs.
func (t *Timeline) keepHistory() {
	h := &t.history
	if t.prediction.world == nil || t.Tick%timeEvery != 0 && !large(t.World) {
		h.keep(t.World)
	} else if start := t.costs.now(); h.keep(t.World) {
		t.costs.copy.add(t.costs.now() - start)
	}
	if t.Tick%replayfile.SnapshotEvery == 0 {
		h.marks[0], h.marks[1] = h.marks[1], h.marks[0]
		copyWorld(h.marks[1], t.World)
	}
}

// Forget frees the worlds before a tick.
func (t *Timeline) Forget(before sim.Tick) {
	t.history.copies.dropBefore(max(before, t.Tick-maxCopies+1))
}

// Source is where [Timeline.WorldAt] got a world from, or why it has none.
type Source uint8

// The first two come with a world.
const (
	// Kept is a copy of the very state.
	Kept Source = iota
	// Resimulated was run again from a checkpoint, and has the state hash that the tick had.
	Resimulated
	// Unrepeatable came out differently when it was run again.
	Unrepeatable
	// Forgotten is too long ago.
	Forgotten
)

// WorldAt returns the world as it was confirmed on a tick, or nil.
func (t *Timeline) WorldAt(tick sim.Tick) (*sim.World, Source) {
	if w := t.history.copies.at(tick); w != nil {
		return w, Kept
	}
	for _, from := range t.history.checkpoints {
		switch {
		case from == nil || tick < from.Tick() || tick >= from.Tick()+checkpointEvery || tick > t.Tick || !t.remembers(from.Tick()):
		case from.Tick() == tick:
			return from, Kept
		default:
			return t.resimulate(from.Clone(), tick)
		}
	}
	return nil, Forgotten
}

// remembers reports whether the inputs after a tick are still there.
func (t *Timeline) remembers(tick sim.Tick) bool { return slices.Max(t.Known[:])-tick < Span }

func (t *Timeline) resimulate(w *sim.World, to sim.Tick) (*sim.World, Source) {
	for w.Tick() < to {
		if step.Try(w, t.rowAt(w.Tick()+1)) != nil {
			return nil, Unrepeatable
		}
	}
	if w.Hash() != t.Check(to).State {
		return nil, Unrepeatable
	}
	return w, Resimulated
}

// ShortReplay records the one step that led to a world from [Timeline.WorldAt], or returns nil.
func (t *Timeline) ShortReplay(to *sim.World) []byte {
	before, _ := t.WorldAt(to.Tick() - 1)
	return t.replay(cmp.Or(before, to), to)
}

// LongReplay records up to 1,200 ticks that lead to one that [Timeline.WorldAt] has, or returns nil. It runs them all.
func (t *Timeline) LongReplay(tick sim.Tick) []byte {
	to, _ := t.WorldAt(tick)
	return t.replay(t.history.marks[0], to)
}

// replay writes the hashes and snapshots that were kept. The ticks between are
// run only to carry their inputs to the writer.
func (t *Timeline) replay(from, to *sim.World) []byte {
	if to == nil || from.Tick() > to.Tick() || !t.remembers(from.Tick()) {
		return nil
	}
	var file bytes.Buffer
	w := from.Clone()
	r, err := replayfile.NewWriter(&file, w)
	if err != nil {
		return nil
	}
	for tick := from.Tick() + 1; tick <= to.Tick() && err == nil; tick++ {
		switch mark := t.history.marks[1]; tick {
		case to.Tick():
			copyWorld(w, to)
		case mark.Tick():
			copyWorld(w, mark)
		default:
			if step.Try(w, t.rowAt(tick)) != nil {
				return nil
			}
		}
		err = r.RecordHashed(t.Check(tick).State, t.Check(tick).Playback(w))
	}
	if errors.Join(err, r.Close()) != nil {
		return nil
	}
	return file.Bytes()
}
