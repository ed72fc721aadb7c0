package netplay

import (
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	// windowMargin is the ticks of window past the path: for a lost packet, and for time sync's slack.
	windowMargin = 2
	// mostAutoDelay is where a game stops feeling responsive.
	mostAutoDelay = 8
	// retuneEvery keeps an automatic delay from changing often enough to be felt.
	retuneEvery = 2 * time.Second
)

// path is how long the slowest input that comes from a peer has travelled on arrival.
func (p *peer) path() time.Duration { return p.upstream + p.Ping/2 + 2*p.Jitter }

// tellPath says what only this side knows of the players behind it: the slowest
// one's pace, and how old their inputs are when they are passed on.
func (s *side) tellPath(to *peer, packet *wire.Packet) {
	pace, upstream := s.meter.pace(), time.Duration(0)
	for _, p := range s.peers {
		if p != to && p.standing == seated {
			pace, upstream = min(pace, p.pace()), max(upstream, p.path()+s.period)
		}
	}
	packet.Pace, packet.UpstreamMillis = int32(pace-fullPace), uint32(upstream/time.Millisecond)
}

func (p *peer) hearPath(packet *wire.Packet) {
	if packet.HasPath() {
		p.paceOffset = int(min(max(packet.Pace, slowestPace-fullPace), fastestPace))
		p.upstream = min(time.Duration(packet.UpstreamMillis)*time.Millisecond, time.Minute)
	}
}

// pace is that of the slowest player at or behind a peer.
func (p *peer) pace() int { return fullPace + p.paceOffset }

// tune fits the window and the delay to the longest path, where the options leave them open.
func (s *side) tune() {
	var path time.Duration
	relayed := s.everyone.Count() > 2
	for _, p := range s.peers {
		if p.standing == seated {
			path, relayed = max(path, p.path()), relayed || p.upstream > 0
		}
	}
	if s.autoWindow && relayed {
		s.window = min(max(int(path/s.period)+1+windowMargin, defaultWindow), MaxWindow)
	}
	if !s.autoDelay || s.port.Now < s.retuneAt {
		return
	}
	// The delay hides half of the path. A path between two delays must not swing it back and forth.
	wanted := min(max(int((path/2+s.period/2)/s.period), s.leastDelay), max(mostAutoDelay, s.leastDelay))
	if wanted != s.delay && (path/2-time.Duration(s.delay)*s.period).Abs() > s.period*3/4 {
		s.delay, s.retuneAt = wanted, s.port.Now+retuneEvery
	}
}
