package anim

import (
	"math/bits"
	"slices"
)

// clock finds the frame at a time, with the whole sheet laid out forward. Every
// tag maps its own time onto it, so a sheet's size does not grow with the spans
// of its tags.
type clock struct {
	// ends[f] is when frame f ends and frame f+1 starts. ends[0] is 0.
	ends []Time
	// (buckets[t>>shift] + t) >> shift is the frame at t. The sum carries just where
	// the frame changes, so there is no branch for random phases to mispredict.
	buckets []Time
	shift   uint8
	// exact is true if no bucket holds more than one frame change.
	exact bool
}

func newClock(frames []Frame) clock {
	c := clock{ends: make([]Time, len(frames)+1)}
	shortest := MaxDuration
	for i, f := range frames {
		c.ends[i+1] = c.ends[i] + f.Duration
		shortest = min(shortest, f.Duration)
	}
	total := c.ends[len(frames)]
	// A bucket no longer than the shortest frame holds at most one frame change.
	c.shift = uint8(bits.Len64(uint64(shortest)) - 1)
	for total>>c.shift > Time(max(1024, 8*len(frames))) {
		c.shift++
	}
	c.exact = 1<<c.shift <= shortest
	c.buckets = make([]Time, (total-1)>>c.shift+1)
	frame, width := 1, Time(1)<<c.shift
	for i := range c.buckets {
		start := Time(i) * width
		for c.ends[frame] <= start {
			frame++
		}
		c.buckets[i] = Time(frame+1)*width - min(c.ends[frame], start+width)
	}
	return c
}

// near returns the frame at t, unless durations are so uneven that it is a later one.
func (c *clock) near(t Time) int {
	shift := c.shift & 63
	return int((c.buckets[t>>shift] + t) >> shift)
}

func (c *clock) frameAt(t Time) int {
	frame := c.near(t)
	if t >= c.ends[frame] {
		return c.search(frame, t)
	}
	return frame
}

func (c *clock) search(from int, t Time) int {
	to := len(c.ends)
	if next := t>>c.shift + 1; next < Time(len(c.buckets)) {
		to = c.near(next << c.shift)
	}
	skipped, _ := slices.BinarySearch(c.ends[from:to], t+1)
	return from + skipped
}
