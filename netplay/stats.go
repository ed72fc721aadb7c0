package netplay

import (
	"slices"
	"time"

	"github.com/sameframe/sameframe/sim"
)

// Stats describes a session. Counts run from its beginning.
type Stats struct {
	// Ping is the round trip, Jitter its mean variation, and Loss the share of
	// recent packets from the peer that never came. Each is the worst among Peers
	// that play.
	Ping, Jitter time.Duration
	Loss         float64
	// Peers is the host for a guest, and everyone else for the host.
	Peers []PeerStats

	// Tick is the present: the predicted world's tick, whether or not it is run.
	Tick sim.Tick
	// Confirmed is the confirmed world's tick. Agreed is the latest whose hashes
	// the other players are known to share.
	Confirmed, Agreed sim.Tick
	// Depth is how many ticks up to the present lack someone's input.
	Depth int
	// Delay and Window are those in use at this peer.
	Delay, Window int
	// UpdateRate is how often Update was called in a second, lately. It should be
	// Config.Rate, as the slowest player sets everyone's speed.
	UpdateRate float64

	// Rollbacks counts the wrong guesses of the predicted world, and Resimulated
	// the ticks past the confirmed one that they undid.
	Rollbacks, Resimulated int64
	// Stalls counts the updates that stood still at the end of the window, and
	// Waits those that did so to let a slower peer catch up.
	Stalls, Waits int64

	// Bytes are UDP payload.
	PacketsSent, PacketsReceived, BytesSent, BytesReceived int64
	// Damaged, Stale and Invalid count the packets that were dropped: for a bad
	// seal, which a wrong code also gives; for being repeated or too old; and for
	// saying, under a good seal, what no honest peer would.
	Damaged, Stale, Invalid int64
}

// PeerStats describes one connection.
type PeerStats struct {
	// Players are those at the other end: none for a spectator.
	Players      []int
	Ping, Jitter time.Duration
	Loss         float64
	Interrupted  bool
	// UpdateRate is the peer's own. For the host, it is the lowest among the host and the other guests.
	UpdateRate float64
	Path       Path
}

// Stats returns the figures so far.
func (s *Session) Stats() Stats {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	stats := s.stats
	stats.Delay, stats.Window = s.delay, s.window
	perSecond := func(pace int) float64 { return float64(pace*s.game.Config().Rate) / fullPace }
	stats.UpdateRate = perSecond(s.meter.pace())
	stats.Damaged, stats.Stale, stats.Invalid = s.port.Damaged, s.port.Stale, s.port.Invalid
	if m := s.match; m != nil {
		stats.Tick, stats.Confirmed = min(m.Head, m.lastTick()), m.Tick
		stats.Agreed = max(m.Start, s.agreed())
		stats.Depth = int(max(0, stats.Tick-m.Frontier()))
	}
	for _, p := range s.peers {
		if !p.standing.admitted() {
			continue
		}
		peer := PeerStats{slices.Collect(p.players.All()), p.Ping, p.Jitter, p.Loss(), p.presence == interrupted, perSecond(p.pace()), p.via}
		stats.Peers = append(stats.Peers, peer)
		if p.standing != watching {
			stats.Ping, stats.Jitter, stats.Loss = max(stats.Ping, peer.Ping), max(stats.Jitter, peer.Jitter), max(stats.Loss, peer.Loss)
		}
	}
	return stats
}
