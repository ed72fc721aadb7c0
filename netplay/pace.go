package netplay

import (
	"slices"
	"time"
)

// A pace is how often a peer updates, in thousandths of the game's rate.
const (
	fullPace    = 1000
	slowestPace = fullPace / 100
	fastestPace = fullPace * 100
)

// paceMeter counts the updates in each half second. It reports the median of the
// last three counts, so one long frame is not taken for a slow machine.
type paceMeter struct {
	// updates are those made since the present count began.
	updates int64
	since   time.Duration
	// offsets are the latest paces less the full one, newest first.
	offsets [3]int
	median  int
}

func (m *paceMeter) note(now, period time.Duration) {
	if m.updates == 0 {
		m.since = now
	}
	if passed := now - m.since; passed >= time.Second/2 {
		pace := (time.Duration(m.updates)*period*fullPace + passed/2) / passed
		m.offsets = [3]int{int(min(max(pace, slowestPace), fastestPace)) - fullPace, m.offsets[0], m.offsets[1]}
		sorted := m.offsets
		slices.Sort(sorted[:])
		m.median, m.updates, m.since = sorted[1], 0, now
	}
	m.updates++
}

func (m *paceMeter) pace() int { return fullPace + m.median }
