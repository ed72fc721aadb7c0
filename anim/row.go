package anim

import (
	"math/bits"

	"github.com/sameframe/sameframe/sim"
)

// playback is an entity's row. It says where the clip stood at the end of tick
// Anchor; every later tick follows from that without a write.
//
// Field names are part of the snapshot format.
type playback struct {
	Clip  Clip
	Phase Time
	// Moved is how much of the clip tick Anchor itself covered, so that Entered
	// still answers for that tick after a call has moved the anchor to it.
	Moved  Time
	Speed  Speed
	Anchor sim.Tick
	// Thaw is the last tick of the latest freeze.
	Thaw   sim.Tick
	Loop   bool
	Paused bool
	// Done means that the clip completed. It rewinds when it next advances.
	Done bool
}

// cursor is a row with all that is needed to read it.
type cursor struct {
	*playback
	timeline *Timeline
	now      sim.Tick
	// step is the flicks that a tick advances, while it advances at all.
	step Time
}

func (c *cursor) loops() bool { return c.Loop && !c.timeline.finite }

// advances counts the ticks that have moved playback since the anchor, up to tick.
func (c *cursor) advances(tick sim.Tick) sim.Tick {
	if c.Paused || c.step == 0 {
		return 0
	}
	return max(0, tick-max(c.Anchor, c.Thaw))
}

// at returns the time shown at the end of a tick, and whether the clip is done.
func (c *cursor) at(tick sim.Tick) (time Time, done bool) {
	t, ticks, phase := c.timeline, c.advances(tick), c.Phase
	if c.Done {
		if ticks == 0 {
			return t.cycle, true
		}
		phase = 0
	}
	high, low := bits.Mul64(uint64(ticks), uint64(c.step))
	if high != 0 || low > uint64(maxCycle) {
		if !c.loops() {
			return t.cycle, true
		}
		low = bits.Rem64(high, low, uint64(t.period))
	}
	phase += Time(low)
	if c.loops() {
		return t.wrap(phase), false
	}
	return min(phase, t.cycle), phase >= t.cycle && ticks > 0
}

// before is the time from which this tick advanced: -1 if it rewound, so that
// the first frame counts as reached.
func (c *cursor) before() (time Time, done bool) {
	if c.Done && c.advances(c.now) == 1 {
		return -1, false
	}
	return c.at(c.now - 1)
}

// moved is how much of the clip this tick covered.
func (c *cursor) moved() Time {
	if c.now == c.Anchor {
		return c.Moved
	}
	if c.advances(c.now) == 0 {
		return 0
	}
	before, _ := c.before()
	if c.loops() {
		return c.step + max(0, -before)
	}
	now, _ := c.at(c.now)
	return max(0, c.timeline.clamp(now)-before)
}

// ended reports whether this tick reached the end of the cycle. It is for the
// start of a tick, before any call has moved the anchor.
func (c *cursor) ended() bool {
	if c.advances(c.now) == 0 {
		return false
	}
	before, done := c.before()
	return !done && max(0, before)+c.step >= c.timeline.cycle
}

// anchor moves the anchor to this tick without changing what any tick shows.
func (c *cursor) anchor() {
	c.Moved = c.moved()
	if c.advances(c.now) > 0 {
		c.Phase, c.Done = c.at(c.now)
		c.Paused = c.Done
	}
	c.Anchor = c.now
}

// jump puts playback at a time as of this tick. A frame that starts exactly there counts as entered.
func (c *cursor) jump(time Time) {
	c.Phase, c.Moved, c.Anchor, c.Done = time, 1, c.now, false
}
