package anim

import (
	"iter"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// column is the way to read rows without their counting as changed, which would
// have an online session copy and hash them again.
func column[T any](w *sim.World, t *sim.Table[T]) *core.Column[T] {
	return (*core.Table[T])(t).In((*core.World)(w))
}

func peek[T any](w *sim.World, t *sim.Table[T], e sim.Entity) *T {
	return column(w, t).Peek(core.Entity(e))
}

// read returns a cursor that must not be written through; see write.
func read(w *sim.World, e sim.Entity) (cursor, bool) {
	l := libraryOf(w)
	if l == nil {
		return cursor{}, false
	}
	row := peek(w, l.playbacks, e)
	if row == nil {
		return cursor{}, false
	}
	return l.cursor(row, w.Tick()), true
}

// ClipOf returns the clip that the entity plays, or last played.
func ClipOf(w *sim.World, e sim.Entity) Clip {
	if l := libraryOf(w); l != nil {
		if row := peek(w, l.playbacks, e); row != nil {
			return row.Clip
		}
	}
	return Clip{}
}

// FrameOf returns the sheet frame that the entity shows, counted from 1.
func FrameOf(w *sim.World, e sim.Entity) int {
	c, ok := read(w, e)
	if !ok {
		return 0
	}
	return c.frame()
}

func (c *cursor) frame() int {
	time, _ := c.at(c.now)
	return c.timeline.FrameAt(time)
}

// TimeOf returns how far the entity is into its clip: the whole cycle once it has finished.
func TimeOf(w *sim.World, e sim.Entity) Time {
	c, ok := read(w, e)
	if !ok {
		return 0
	}
	time, _ := c.at(c.now)
	return time
}

// PositionOf returns the entity's position in its clip's sequence, counted from 0.
func PositionOf(w *sim.World, e sim.Entity) int {
	c, ok := read(w, e)
	if !ok {
		return 0
	}
	time, _ := c.at(c.now)
	return c.timeline.PositionAt(time)
}

// SpeedOf returns the entity's speed.
func SpeedOf(w *sim.World, e sim.Entity) Speed {
	c, ok := read(w, e)
	if !ok {
		return Speed{}
	}
	return c.Speed
}

// Entered is true on the one tick that playback reaches or passes a frame, each
// time round. Hitstop does not repeat it. A clip enters its first frame on the
// tick that it is started.
func Entered(w *sim.World, e sim.Entity, frame int) bool {
	c, ok := read(w, e)
	if !ok {
		return false
	}
	time, _ := c.at(c.now)
	return c.timeline.reaches(frame, time, c.moved())
}

// Finished reports whether a clip that does not loop has reached its end.
func Finished(w *sim.World, e sim.Entity) bool {
	c, ok := read(w, e)
	if !ok {
		return false
	}
	_, done := c.at(c.now)
	return done
}

// Playing reports whether the entity has a clip that is neither paused nor finished.
func Playing(w *sim.World, e sim.Entity) bool {
	c, ok := read(w, e)
	if !ok || c.Paused {
		return false
	}
	_, done := c.at(c.now)
	return !done || c.advances(c.now) == 0
}

// Frozen is true from a call of [Freeze] through the last tick that it holds.
func Frozen(w *sim.World, e sim.Entity) bool {
	c, ok := read(w, e)
	return ok && c.Thaw > 0 && c.now <= c.Thaw
}

// FreezeOf returns how many more ticks a [Freeze] holds the entity, after this one.
func FreezeOf(w *sim.World, e sim.Entity) int {
	c, ok := read(w, e)
	if !ok {
		return 0
	}
	return int(max(0, c.Thaw-c.now))
}

// Shown is what an animated entity shows on this tick.
type Shown struct {
	Clip  Clip
	Frame int
	Time  Time
}

// All yields every animated entity, in the order in which they first played.
func All(w *sim.World) iter.Seq2[sim.Entity, Shown] {
	return func(yield func(sim.Entity, Shown) bool) {
		l := libraryOf(w)
		if l == nil {
			return
		}
		for e, row := range column(w, l.playbacks).PeekAll() {
			c := l.cursor(row, w.Tick())
			time, _ := c.at(c.now)
			if !yield(sim.Entity(e), Shown{row.Clip, c.timeline.FrameAt(time), time}) {
				return
			}
		}
	}
}
