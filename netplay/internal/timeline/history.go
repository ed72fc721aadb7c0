package timeline

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/sim"
)

const (
	// maxCopies bounds the confirmed worlds kept for a desync report.
	maxCopies = 128
	maxSpare  = 24
)

// history keeps past confirmed worlds. A faulty game need not repeat itself, so
// a desync is explained from the very states that differed.
type history struct {
	// copies are the latest worlds, oldest first; spare ones wait for reuse.
	copies, spare []*sim.World
	// marks are the worlds on the last two ticks for which a replay stores one, or
	// else on the first tick. A desync's replay starts from the older.
	marks [2]*sim.World
}

func newHistory(w *sim.World) history { return history{marks: [2]*sim.World{w.Clone(), w.Clone()}} }

func (h *history) keep(w *sim.World) {
	if n := len(h.spare); n > 0 {
		copyWorld(h.spare[n-1], w)
		h.copies, h.spare = append(h.copies, h.spare[n-1]), h.spare[:n-1]
	} else {
		h.copies = append(h.copies, w.Clone())
	}
	if w.Tick()%replayfile.SnapshotEvery == 0 {
		h.marks[0], h.marks[1] = h.marks[1], h.marks[0]
		copyWorld(h.marks[1], w)
	}
}

// WorldAt returns the world as it was confirmed on a tick, or nil if it is no longer kept.
func (t *Timeline) WorldAt(tick sim.Tick) *sim.World {
	copies := t.history.copies
	if back := int(t.Tick - tick); back >= 0 && back < len(copies) {
		return copies[len(copies)-1-back]
	}
	return nil
}

// Forget frees the worlds before a tick.
func (t *Timeline) Forget(before sim.Tick) {
	h := &t.history
	if old := len(h.copies) - min(int(t.Tick-before)+1, maxCopies); old > 0 {
		h.spare = append(h.spare, h.copies[:min(old, maxSpare-len(h.spare))]...)
		h.copies = slices.Delete(h.copies, 0, old)
	}
}

// ShortReplay records the one step that led to a kept tick, or returns nil.
func (t *Timeline) ShortReplay(tick sim.Tick) []byte {
	return t.replay(cmp.Or(t.WorldAt(tick-1), t.WorldAt(tick)), t.WorldAt(tick))
}

// LongReplay records up to 1,200 ticks that lead to a kept one, or returns nil. It runs them all.
func (t *Timeline) LongReplay(tick sim.Tick) []byte {
	return t.replay(t.history.marks[0], t.WorldAt(tick))
}

// replay writes the hashes and snapshots that were kept. The ticks between are
// run only to carry their inputs to the writer.
func (t *Timeline) replay(from, to *sim.World) []byte {
	if from == nil || to == nil || from.Tick() > to.Tick() || slices.Max(t.Known[:])-from.Tick() >= Span {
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
		err = r.RecordHashed(t.Check(tick).State, t.Check(tick).Playback)
	}
	if errors.Join(err, r.Close()) != nil {
		return nil
	}
	return file.Bytes()
}
