package frame

import "time"

// LeastCost is what a small frame counts as, so that one limit bounds both bytes and frames.
const LeastCost = 256

// Cost is what a frame takes from its sender's allowance.
func Cost(frame []byte) int { return max(len(frame), LeastCost) }

// Allowance is a token bucket that holds one second of its rate. It starts full.
type Allowance struct {
	// PerSecond is the rate at which it refills.
	PerSecond int
	used      float64
	at        time.Time
}

// Spend takes an amount, or reports that there is not so much left.
func (a *Allowance) Spend(now time.Time, amount int) bool { return a.SpendAbove(now, amount, 0) }

// SpendAbove is Spend, but does not touch the last of the bucket.
func (a *Allowance) SpendAbove(now time.Time, amount, reserve int) bool {
	if now.After(a.at) {
		a.used = max(0, a.used-now.Sub(a.at).Seconds()*float64(a.PerSecond))
		a.at = now
	}
	if a.used+float64(amount+reserve) > float64(a.PerSecond) {
		return false
	}
	a.used += float64(amount)
	return true
}
