package frame

import "time"

// Cost is what a frame takes from its sender's allowance. A small one counts as
// 256 bytes, so that one limit bounds both bytes and frames.
func Cost(frame []byte) int { return max(len(frame), 256) }

// Allowance is a token bucket that holds one second of its rate. It starts full.
type Allowance struct {
	// PerSecond is the rate at which it refills.
	PerSecond int
	used      float64
	at        time.Time
}

// Spend takes an amount, or reports that there is not so much left.
func (a *Allowance) Spend(now time.Time, amount int) bool {
	if now.After(a.at) {
		a.used = max(0, a.used-now.Sub(a.at).Seconds()*float64(a.PerSecond))
		a.at = now
	}
	if a.used+float64(amount) > float64(a.PerSecond) {
		return false
	}
	a.used += float64(amount)
	return true
}
