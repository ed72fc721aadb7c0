package netplay

import (
	"time"

	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
)

// A lead is counted in eighths of a tick, and a skew more finely, as it is an average.
const (
	leadUnit = 8
	skewUnit = 128 * leadUnit
)

// timeSync measures how far this peer runs ahead of another. Each sees the other
// late by the same latency, so half the difference of their two leads is the skew.
type timeSync struct {
	lead int32
	skew int
}

// note measures the skew by one packet. ahead is this peer's present less the one
// in the packet, and waited is the time from its arrival to this update.
func (t *timeSync) note(ahead sim.Tick, theirLead int32, waited, period time.Duration) {
	const most = timeline.MaxAhead
	t.lead = int32(min(max(ahead, -most), most)+1)*leadUnit - int32(min(waited, period)*leadUnit/period)
	sample := int(t.lead-min(max(theirLead, -most*leadUnit), most*leadUnit)) * (skewUnit / leadUnit) / 2
	t.skew += (sample - t.skew) / 32
}

// drift is the skew that each update adds, because the peer updates less often.
func (s *side) drift(p *peer) int {
	own := s.meter.pace()
	return min(max(own-p.pace(), 0)*skewUnit/own, skewUnit/2)
}

// shouldWait gives up one tick, now and then, while this peer is ahead of a player.
// Call it once in each update that could advance.
func (s *side) shouldWait() bool {
	// Under half a tick, a wait would only put the other peer ahead.
	const tolerated, shortestGap, longestGap = skewUnit * 6 / 10, 6, 24
	skew, drift := 0, 0
	for _, p := range s.peers {
		if p.standing != seated {
			continue
		}
		// An average trails a steady drift by many ticks, so that is added as it happens.
		gained := s.drift(p)
		p.sync.skew += gained
		if p.sync.skew >= tolerated {
			noise := int(min(p.Jitter, 4*s.period) * skewUnit / s.period / 4)
			skew, drift = max(skew, p.sync.skew-noise), max(drift, gained)
		}
	}
	if skew < tolerated {
		return false
	}
	// Waits are spread out, but come often enough to outrun the drift.
	gap := max(longestGap*skewUnit/skew, shortestGap)
	if drift > 0 {
		gap = min(gap, skewUnit*2/3/drift)
	}
	if s.match.updatesSinceWait <= gap {
		return false
	}
	s.match.updatesSinceWait = 1
	for _, p := range s.peers {
		p.sync.skew -= skewUnit
	}
	return true
}
