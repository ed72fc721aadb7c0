package netplay

import (
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	// pacePeriod is the updates over which a reserve must go unused before it is given up.
	pacePeriod = 120
	// shedEvery is the updates between two double steps.
	shedEvery = 6
	// catchUpBeyond is the most ticks past the window that count as a reserve, not as being late.
	catchUpBeyond = 8
	mostSteps     = 16
)

// pacer spreads the confirmed world's steps evenly.
//
// It steps once an update however many inputs arrive together, so each late
// packet leaves a reserve that covers the next one. What is never needed is
// slowly given up, as it is latency.
type pacer struct {
	updates int
	// least is the smallest reserve in this period, and surplus what is left to shed of the last one's.
	least, surplus int
}

// steps is how many of the ready ticks to confirm in this update.
func (p *pacer) steps(ready, window int) int {
	steps := min(max(ready, 0), 1)
	if late := ready - window - catchUpBeyond; late > 0 {
		steps = min(2+late/4, mostSteps)
	} else if p.surplus > 0 && ready > 1 && p.updates%shedEvery == 0 {
		steps = 2
		p.surplus--
		p.least--
	}
	if reserve := ready - steps; p.updates == 0 || reserve < p.least {
		p.least = reserve
	}
	if p.updates++; p.updates == pacePeriod {
		p.updates, p.surplus = 0, p.least
	}
	return steps
}

// A lead is counted in eighths of a tick, and a skew more finely, as it is an average.
const (
	leadUnit = 8
	skewUnit = 128 * leadUnit
)

// noteLead updates how far this peer runs ahead of another, from a packet that
// waited for this update. Each sees the other late by the same latency, so half
// the difference of the two leads is the skew.
func (s *machine) noteLead(l *link, p *wire.Packet, waited time.Duration) {
	const most = mostAhead * leadUnit
	ticks := min(max(s.match.head-p.Head, -mostAhead), mostAhead)
	l.lead = int32(ticks+1)*leadUnit - int32(min(waited, s.period)*leadUnit/s.period)
	sample := int(l.lead-min(max(p.Lead, -most), most)) * (skewUnit / leadUnit) / 2
	l.skew += (sample - l.skew) / 32
}

// shouldWait gives up one tick, now and then, while this peer is ahead of a player.
func (s *machine) shouldWait() bool {
	// Under half a tick, a wait would only put the other peer ahead.
	const tolerated, shortestGap, longestGap = skewUnit * 6 / 10, 6, 24
	skew := 0
	for _, l := range s.links {
		if l.seated {
			noise := int(min(l.jitter, 4*s.period) * skewUnit / s.period / 4)
			skew = max(skew, l.skew-noise)
		}
	}
	if skew < tolerated || s.match.sinceWait <= max(longestGap*skewUnit/skew, shortestGap) {
		return false
	}
	s.match.sinceWait = 1
	for _, l := range s.links {
		l.skew -= skewUnit
	}
	return true
}
