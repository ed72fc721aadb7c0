package netplay

import (
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// progress is what is known of another peer's side of the match.
type progress struct {
	// started is set by its first packet about the match, and done by its having checked the last tick.
	started, done bool
	// acked is the latest input of each player that it has.
	acked [sim.MaxPlayers]sim.Tick
	// agreed is the latest tick on which its digest was found equal.
	head, confirmed, agreed sim.Tick
	// claims are its digests for ticks that this peer has yet to confirm.
	claims [64]claim
	sync   timeSync
}

type claim struct {
	tick   sim.Tick
	digest uint32
}

func newProgress(start sim.Tick) progress {
	p := progress{head: start, confirmed: start, agreed: start - 1}
	for player := range p.acked {
		p.acked[player] = start
	}
	for i := range p.claims {
		p.claims[i].tick = -1
	}
	return p
}

func (p *progress) claimFor(tick sim.Tick) *claim {
	return &p.claims[uint32(tick)%uint32(len(p.claims))]
}

// packetFor has every input that the peer has not acknowledged, so a loss costs no round trip.
func (s *side) packetFor(p *peer) *wire.Packet {
	m, packet := s.match, &s.outgoing
	packet.Flags = 0
	if m == nil || !p.standing.admitted() {
		return packet
	}
	packet.Flags = wire.HasPlay
	s.role.tell(packet)
	if packet.Status != (wire.Status{}) {
		packet.Flags |= wire.HasStatus
	}
	if p.standing == seated {
		packet.Flags |= wire.Seated
	}
	if m.finished {
		packet.Flags |= wire.Done
	}
	packet.Head, packet.Lead = m.Head, p.sync.lead
	s.tellPath(p, packet)
	packet.Confirmed, packet.Digest = m.Tick, m.digest(m.Tick)
	packet.Acked, packet.Acks = p.supplies, m.Known
	packet.Sent = 0
	for player := range (s.everyone &^ p.supplies).All() {
		run := &packet.Runs[player]
		run.First, run.Count = p.acked[player]+1, min(int(m.Known[player]-p.acked[player]), wire.MaxRun)
		if run.Count > 0 {
			m.Read(run.Inputs[:run.Count], player, run.First)
			packet.Sent |= 1 << player
		}
	}
	return packet
}

// carriesPlay is false for a packet about the match before this one, or the one after.
func (s *side) carriesPlay(p *peer, packet *wire.Packet) bool {
	return packet.Flags&wire.HasPlay != 0 && s.match != nil && p.standing.admitted() && packet.Status.Match == s.status.Match
}

func (s *side) plausiblePlay(p *peer, packet *wire.Packet) bool {
	m := s.match
	horizon := min(m.Head+timeline.MaxAhead, m.Last)
	if s.standing != seated {
		horizon = min(m.Tick+timeline.Span-timeline.MaxAhead, m.Last)
	}
	if packet.Head > horizon || packet.Confirmed > packet.Head || packet.Acked != s.everyone&^p.supplies || packet.Sent&^p.supplies != 0 {
		return false
	}
	for player := range packet.Acked.All() {
		// Only the host, speaking for a guest who is not yet back, knows more of a player than its source.
		if ack := packet.Acks[player]; ack > m.Known[player] && (s.standing == seated || ack > horizon) {
			return false
		}
	}
	for player := range packet.Sent.All() {
		run, known := &packet.Runs[player], m.Known[player]
		if run.First > known+1 || run.First <= m.Start || run.Last() > horizon || m.Contradict(run.Inputs[:run.Count], player, run.First) {
			return false
		}
	}
	return true
}

func (s *side) acceptPlay(p *peer, packet *wire.Packet, newest bool) {
	m := s.match
	for player := range packet.Acked.All() {
		p.acked[player] = max(p.acked[player], packet.Acks[player])
		m.Fill(player, packet.Acks[player], sim.Disconnected)
	}
	for player := range packet.Sent.All() {
		run := &packet.Runs[player]
		for tick := m.Known[player] + 1; tick <= run.Last(); tick++ {
			m.Fill(player, tick, run.Inputs[tick-run.First])
		}
	}
	p.started = true
	p.done = p.done || packet.Flags&wire.Done != 0
	p.head, p.confirmed = max(p.head, packet.Head), max(p.confirmed, packet.Confirmed)
	s.takeClaim(p, claim{packet.Confirmed, packet.Digest})
	if newest {
		s.role.hear(p, packet)
		p.hearPath(packet)
		p.sync.note(m.Head-packet.Head, packet.Lead, p.Silence(), s.period)
	}
}

func (s *side) takeClaim(p *peer, c claim) {
	if c.tick > p.agreed {
		*p.claimFor(c.tick) = c
		s.compare(p, c.tick)
	}
}

// compare checks the peer's digest for a tick, if it gave one and this peer has its own.
func (s *side) compare(p *peer, tick sim.Tick) {
	switch c := p.claimFor(tick); {
	case c.tick != tick || tick > s.match.Tick || tick <= p.agreed || p.trace != nil:
	case c.digest == s.match.digest(tick):
		p.agreed = tick
	default:
		s.beginTrace(p)
	}
}
