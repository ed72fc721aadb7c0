package timeline

import (
	"slices"
	"time"
)

const (
	// timeEvery is the ticks between two timings, as reading the clock costs as much as a small step.
	timeEvery = 16
	// decideEvery is the confirmed ticks between two decisions.
	decideEvery = 32
	// lightStep is too short for a second run of it to matter. Games below it play the same on every run of a seeded test.
	lightStep = 25 * time.Microsecond
)

// costs chooses how a tick that was guessed right gets confirmed. Running it again
// costs a step. Keeping it costs a copy of every guess, right or wrong, and one
// more to adopt it. Both give the same world, so the clock never decides state.
type costs struct {
	now        func() time.Duration
	step, copy timings
	// guesses, right and confirmed count ticks since the last decision.
	guesses, right, confirmed int
	worthKeeping              bool
}

func newCosts() costs {
	start := time.Now()
	return costs{now: func() time.Duration { return time.Since(start) }}
}

// confirm counts a confirmed tick.
func (c *costs) confirm(guessedRight bool) {
	if guessedRight {
		c.right++
	}
	if c.confirmed++; c.confirmed < decideEvery {
		return
	}
	perStep, perCopy := c.step.least(), c.copy.least()
	c.worthKeeping = perStep > lightStep && c.copy.count > 0 && time.Duration(c.right)*perStep > time.Duration(c.guesses+c.right)*perCopy
	c.guesses, c.right, c.confirmed = 0, 0, 0
}

// timings are the latest few of one piece of work.
type timings struct {
	latest [4]time.Duration
	count  uint
}

func (t *timings) add(d time.Duration) {
	t.latest[t.count%uint(len(t.latest))] = d
	t.count++
}

// least is the true cost, as other load on the machine only ever adds.
func (t *timings) least() time.Duration {
	return slices.Min(t.latest[:min(max(t.count, 1), uint(len(t.latest)))])
}
