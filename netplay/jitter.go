package netplay

const (
	// reviewEvery is the updates over which a reserve must go unused before it is given up.
	reviewEvery = 120
	// shedEvery is the updates between two double steps.
	shedEvery = 6
	// catchUpBeyond is the most ticks past the window that count as a reserve, not as being late.
	catchUpBeyond = 8
	maxSteps      = 16
)

// jitterBuffer spreads the confirmed world's steps evenly.
//
// It steps once an update however many inputs arrive together, so each late
// packet leaves a reserve that covers the next one. What is never needed is
// slowly given up, as it is latency.
type jitterBuffer struct {
	updates int
	// least is the smallest reserve in this period, and surplus what is left to shed of the last one's.
	least, surplus int
}

// steps is how many of the ready ticks to confirm in this update.
func (b *jitterBuffer) steps(ready, window int) int {
	steps := min(max(ready, 0), 1)
	if late := ready - window - catchUpBeyond; late > 0 {
		steps = min(2+late/4, maxSteps)
	} else if b.surplus > 0 && ready > 1 && b.updates%shedEvery == 0 {
		steps = 2
		b.surplus--
		b.least--
	}
	if reserve := ready - steps; b.updates == 0 || reserve < b.least {
		b.least = reserve
	}
	b.updates++
	if b.updates == reviewEvery {
		b.updates, b.surplus = 0, b.least
	}
	return steps
}
