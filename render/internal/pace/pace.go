// Package pace turns a display's frames into a game's ticks.
package pace

import "time"

const (
	// longestGap is the most time that is caught up on. More would freeze the game after a stall.
	longestGap = time.Second / 4
	// tick is one tick in the unit of Clock.owed: nanoseconds times the rate.
	tick = int64(time.Second)
	// slack is how far the ticks may stray from the clock. It is above a half, so
	// that a display at the tick rate gets one tick a frame in spite of jitter.
	slack = tick * 3 / 4
)

// Clock counts ticks. The zero Clock has not started.
type Clock struct {
	last time.Time
	owed int64
}

// Due returns how many ticks to make in a frame that starts now.
func (c *Clock) Due(now time.Time, rate int) int {
	last := c.last
	c.last = now
	if last.IsZero() {
		return 1
	}
	passed := int64(min(max(now.Sub(last), 0), longestGap)) * int64(rate)
	due := (passed + tick/2) / tick
	c.owed += passed - due*tick
	if c.owed > slack {
		due, c.owed = due+1, c.owed-tick
	} else if c.owed < -slack && due > 0 {
		due, c.owed = due-1, c.owed+tick
	}
	return int(due)
}
