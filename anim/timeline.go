package anim

import (
	"fmt"
	"math"
	"math/bits"
)

// Bounds on a whole clip, which keep positions within 32 bits and sums of times within 64.
const (
	maxCycle     Time = 1 << 61
	maxPositions      = 1 << 30
)

// Timeline is the sequence and timing of one tag. A position is a place in that
// sequence, from 0, so the two visits that a ping-pong pays a frame are two positions.
type Timeline struct {
	clip Clip
	// cycle is the whole clip; period is the part of it that repeats.
	cycle, period Time
	// inverse is the reciprocal of period, which spares a division.
	inverse uint64
	// turn is when the second leg of a ping-pong begins.
	turn Time
	// On each leg, the sheet's time is (t ^ flip) + base.
	legs [2]struct{ flip, base Time }
	// finite is true for a tag with a repeat count, which never loops.
	finite bool
	clock  clock
	// For the playback hash's fast paths, loopKey is the clip's key if it can loop,
	// and direct the time below which one look-up gives the frame.
	loopKey uint64
	direct  Time

	// span is the frames in the tag, and steps the positions in one period.
	span, steps, positions int
	tag                    *Tag
	sheet                  *Sheet
}

func (t *Timeline) plan(s *Sheet, c clock, tag *Tag) error {
	*t = Timeline{clip: Clip{s.id, nameOf(tag.Name)}, clock: c, tag: tag, sheet: s, finite: tag.Repeat > 0}
	t.span = tag.To - tag.From + 1
	start, end := c.ends[tag.From-1], c.ends[tag.To]
	t.turn, t.period, t.steps = end-start, end-start, t.span
	innerStart, innerEnd := c.ends[tag.From], c.ends[tag.To-1]
	if t.backward() {
		t.legs[0].flip, t.legs[0].base = -1, end
		t.legs[1].base = innerStart - t.turn
	} else {
		t.legs[0].base = start
		t.legs[1].flip, t.legs[1].base = -1, innerEnd+t.turn
	}
	bounces := tag.Direction >= PingPong && t.span > 1
	if bounces {
		t.period, t.steps = t.period+innerEnd-innerStart, 2*t.span-2
	}
	t.inverse = math.MaxUint64 / uint64(t.period)

	positions := int64(t.steps)
	if t.finite && bounces {
		positions = 1 + int64(tag.Repeat)*int64(t.span-1)
	} else if t.finite {
		positions = int64(tag.Repeat) * int64(t.span)
	}
	if positions > maxPositions || Time(positions)/Time(t.steps) >= maxCycle/t.period {
		return fmt.Errorf("tag %q is too long with %d repeats; lower the count, as the limit is %d positions and %d seconds",
			tag.Name, tag.Repeat, maxPositions, int64(maxCycle/Second))
	}
	t.positions = int(positions)
	t.cycle = t.start(t.positions)
	if !t.finite {
		t.loopKey = t.clip.key()
	}
	if c.exact {
		t.direct = min(t.period, t.cycle)
	}
	return nil
}

func (t *Timeline) backward() bool {
	return t.tag.Direction == Reverse || t.tag.Direction == PingPongReverse
}

// Clip is the plain value that stands for this timeline.
func (t *Timeline) Clip() Clip { return t.clip }

// Sheet is the sheet that the tag belongs to.
func (t *Timeline) Sheet() *Sheet { return t.sheet }

// Tag is the tag's definition.
func (t *Timeline) Tag() Tag { return *t.tag }

// Len is the number of positions, repeats included.
func (t *Timeline) Len() int { return t.positions }

// Cycle is the sum of the positions' durations.
func (t *Timeline) Cycle() Time { return t.cycle }

// Frame returns the frame shown at a position. It panics outside 0 to Len()-1.
func (t *Timeline) Frame(position int) int {
	t.mustHave(position)
	along := position % t.steps
	if along >= t.span {
		along = t.steps - along
	}
	if t.backward() {
		return t.tag.To - along
	}
	return t.tag.From + along
}

// Start returns when a position begins. It panics outside 0 to Len()-1.
func (t *Timeline) Start(position int) Time {
	t.mustHave(position)
	return t.start(position)
}

func (t *Timeline) mustHave(position int) {
	if position < 0 || position >= t.positions {
		panic(fmt.Sprintf("anim: tag %q of sheet %q has no position %d; its positions are 0 to %d", t.tag.Name, t.sheet.Name(), position, t.positions-1))
	}
}

func (t *Timeline) start(position int) Time {
	along, leg := position%t.steps, 0
	laps := Time(position/t.steps) * t.period
	if along >= t.span {
		along, leg = t.steps-along, 1
	}
	frame := t.tag.From + along
	if t.backward() {
		frame = t.tag.To - along
	}
	return laps + t.entry(frame, leg)
}

// entry is when, within a period, a leg reaches a frame.
func (t *Timeline) entry(frame, leg int) Time {
	if t.legs[leg].flip != 0 {
		return t.legs[leg].base - t.clock.ends[frame]
	}
	return t.clock.ends[frame-1] - t.legs[leg].base
}

// FrameAt returns the frame whose position has start <= time < end. Times
// before the start give the first, and times from the cycle on give the last.
func (t *Timeline) FrameAt(time Time) int {
	return t.clock.frameAt(t.onSheet(t.wrap(t.clamp(time))))
}

// PositionAt is [Timeline.FrameAt], but returns the position.
func (t *Timeline) PositionAt(time Time) int {
	time = t.clamp(time)
	along := t.FrameAt(time) - t.tag.From
	if t.backward() {
		along = t.span - 1 - along
	}
	if t.wrap(time) >= t.turn {
		along = t.steps - along
	}
	return int(time/t.period)*t.steps + along
}

func (t *Timeline) clamp(time Time) Time { return max(0, min(time, t.cycle-1)) }

// wrap is time % period, for a time that is not negative.
func (t *Timeline) wrap(time Time) Time {
	laps, _ := bits.Mul64(uint64(time), t.inverse)
	over := time - Time(laps)*t.period - t.period
	return over + t.period&(over>>63)
}

// onSheet maps a time within the period to the sheet's clock.
func (t *Timeline) onSheet(time Time) Time {
	leg := &t.legs[uint64(t.turn-1-time)>>63]
	return (time ^ leg.flip) + leg.base
}

// reaches reports whether a frame begins within the last length of time up to and including now.
func (t *Timeline) reaches(frame int, now, length Time) bool {
	if frame < t.tag.From || frame > t.tag.To {
		return false
	}
	now = t.wrap(t.clamp(now)) + t.period
	if t.wrap(now-t.entry(frame, 0)) < length {
		return true
	}
	returns := t.steps > t.span && frame != t.tag.From && frame != t.tag.To
	return returns && t.wrap(now-t.entry(frame, 1)) < length
}
