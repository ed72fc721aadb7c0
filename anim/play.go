package anim

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Play starts a clip from its beginning, looping at normal speed, even if it
// was already playing. Its time is 0 at the end of this tick. A running
// [Freeze] goes on. It panics if the clip's sheet was not installed.
func Play(w *sim.World, e sim.Entity, clip Clip) { start(w, e, clip, true) }

// PlayOnce is [Play] for one cycle, after which the last frame stays up.
func PlayOnce(w *sim.World, e sim.Entity, clip Clip) { start(w, e, clip, false) }

func start(w *sim.World, e sim.Entity, clip Clip, loop bool) {
	l := needLibrary(w)
	if l.clips.find(clip) == nil {
		panic(fmt.Errorf("anim: cannot play: %w", l.noClip(clip, w.Game().Text)))
	}
	row := playback{Clip: clip, Moved: 1, Speed: Speed{1, 1}, Anchor: w.Tick(), Loop: loop}
	if old := l.playbacks.Get(w, e); old != nil {
		row.Thaw = old.Thaw
	}
	l.playbacks.Set(w, e, row)
}

// PlayNext plays the Next of the entity's tag, if its clip has finished and its
// sheet has such a tag, and reports whether it did.
func PlayNext(w *sim.World, e sim.Entity) bool {
	c, ok := read(w, e)
	if !ok || c.timeline.tag.Next == "" || !Finished(w, e) || !c.timeline.sheet.HasTag(c.timeline.tag.Next) {
		return false
	}
	Play(w, e, c.timeline.sheet.MustClip(c.timeline.tag.Next))
	return true
}

// Stop removes the entity's playback.
func Stop(w *sim.World, e sim.Entity) bool {
	l := libraryOf(w)
	return l != nil && l.playbacks.Remove(w, e)
}

// write returns the entity's row, anchored at this tick so that it can be changed.
func write(w *sim.World, e sim.Entity, call string) (cursor, bool) {
	(*core.World)(w).Edit(call)
	c, ok := read(w, e)
	if ok {
		// Get marks the row as changed.
		c.playback = libraryOf(w).playbacks.Get(w, e)
		c.anchor()
	}
	return c, ok
}

// Restart rewinds the clip and plays it, keeping its speed and looping.
func Restart(w *sim.World, e sim.Entity) bool {
	c, ok := write(w, e, "anim.Restart")
	if ok {
		c.jump(0)
		c.Paused = false
	}
	return ok
}

// Seek jumps to where the clip first shows a frame. After [Play], it starts a
// clip at that frame. It panics if the frame is not in the clip.
func Seek(w *sim.World, e sim.Entity, frame int) bool {
	c, ok := read(w, e)
	if !ok {
		return false
	}
	if tag := c.timeline.tag; frame < tag.From || frame > tag.To {
		panic(fmt.Sprintf("anim: Seek: frame %d is not in tag %q of sheet %q, which spans frames %d to %d",
			frame, tag.Name, c.timeline.sheet.Name(), tag.From, tag.To))
	}
	return SetTime(w, e, c.timeline.entry(frame, 0))
}

// SetTime jumps to a time in the clip, wrapped if it loops and clamped if not.
// A clip that had finished stays paused there until [Resume].
func SetTime(w *sim.World, e sim.Entity, time Time) bool {
	c, ok := write(w, e, "anim.SetTime")
	if !ok {
		return false
	}
	if time = max(0, time); c.loops() {
		time %= c.timeline.cycle
	}
	c.jump(min(time, c.timeline.cycle))
	return true
}

// SetSpeed changes the speed from the next tick on, and leaves the time alone.
func SetSpeed(w *sim.World, e sim.Entity, speed Speed) bool {
	c, ok := write(w, e, "anim.SetSpeed")
	if ok {
		c.Speed = speed
	}
	return ok
}

// SetLoop changes whether the clip loops, and leaves the time alone. A tag with
// a repeat count never loops.
func SetLoop(w *sim.World, e sim.Entity, loop bool) bool {
	c, ok := write(w, e, "anim.SetLoop")
	if ok {
		c.Loop = loop
	}
	return ok
}

// Pause holds playback until [Resume].
func Pause(w *sim.World, e sim.Entity) bool {
	c, ok := write(w, e, "anim.Pause")
	if ok {
		c.Paused = true
	}
	return ok
}

// Resume lets playback go on. A clip that had finished starts over on the next tick.
func Resume(w *sim.World, e sim.Entity) bool {
	c, ok := write(w, e, "anim.Resume")
	if ok {
		c.Paused = false
	}
	return ok
}

// Freeze is hitstop: playback holds for exactly the next ticks ticks, then goes
// on by itself. Of two freezes, the one that ends later stands.
func Freeze(w *sim.World, e sim.Entity, ticks int) bool {
	c, ok := write(w, e, "anim.Freeze")
	if ok && ticks > 0 {
		c.Thaw = max(c.Thaw, c.now+sim.Tick(min(ticks, int(sim.MaxTick-c.now))))
	}
	return ok
}

// Unfreeze ends a [Freeze] with this tick, so that playback goes on from the next.
func Unfreeze(w *sim.World, e sim.Entity) bool {
	c, ok := write(w, e, "anim.Unfreeze")
	if ok {
		c.Thaw = min(c.Thaw, c.now)
	}
	return ok
}
