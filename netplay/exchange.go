package netplay

import (
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// progress is what is known of another peer's side of the match.
type progress struct {
	// playing is set by its first packet about the match, and done by its having checked the last tick.
	playing, done bool
	// acked is the latest input of each player that it has.
	acked [sim.MaxPlayers]sim.Tick
	// agreed is the latest tick on which its digest was found equal.
	head, confirmed, agreed sim.Tick
	// claims are its digests for ticks that this peer has yet to confirm.
	claims [64]claim
	lead   int32
	skew   int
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

func (p *progress) claimFor(tick sim.Tick) *claim { return &p.claims[int(tick)%len(p.claims)] }

// supplies is the players whose inputs come over a link. The rest go out over it.
func (s *machine) supplies(l *link) wire.Players {
	if s.role == host {
		return l.players
	}
	return s.everyone &^ s.local
}

// fillPlay adds every input that the peer has not acknowledged, so a loss costs no round trip.
func (s *machine) fillPlay(l *link, p *wire.Packet) {
	m := s.match
	p.Flags |= wire.HasPlay
	if p.Status = s.status; s.role != host {
		if p.Status = (wire.Status{Match: s.status.Match}); s.pausing {
			p.Status.Paused = s.local
		}
	}
	if p.Status != (wire.Status{}) {
		p.Flags |= wire.HasStatus
	}
	if l.seated {
		p.Flags |= wire.Seated
	}
	if m.finished || s.role == host && m.tick == m.last && s.agreed(false) == m.last {
		p.Flags |= wire.Done
	}
	p.Head, p.Lead, p.Confirmed, p.Digest = m.head, l.lead, m.tick, m.checks.at(m.tick).digest
	p.Acked, p.Acks, p.Sent = s.supplies(l), m.known, 0
	for player := range (s.everyone &^ p.Acked).All() {
		run := &p.Runs[player]
		run.First, run.Count = l.acked[player]+1, min(int(m.known[player]-l.acked[player]), wire.MaxRun)
		for i := range run.Count {
			run.Inputs[i] = *m.input(player, run.First+sim.Tick(i))
		}
		if run.Count > 0 {
			p.Sent |= 1 << player
		}
	}
}

// carriesPlay is false for a packet about the match before this one, or the one after.
func (s *machine) carriesPlay(l *link, p *wire.Packet) bool {
	return p.Flags&wire.HasPlay != 0 && s.match != nil && l.phase == admitted && p.Status.Match == s.status.Match
}

func (s *machine) plausiblePlay(l *link, p *wire.Packet) bool {
	m, theirs := s.match, s.supplies(l)
	horizon := min(m.head+mostAhead, m.last)
	if !s.seated() {
		horizon = min(m.tick+span-mostAhead, m.last)
	}
	status := p.Status.Paused | p.Status.Silent | p.Status.Absent | p.Status.Rematch
	switch {
	case p.Head > horizon || p.Confirmed > p.Head || status&^s.everyone != 0:
		return false
	case p.Acked != s.everyone&^theirs || p.Sent&^theirs != 0:
		return false
	case s.role == host && (status&^l.players != 0 || p.Sent != 0 && !l.seated):
		return false
	}
	for player := range p.Acked.All() {
		// Only the host, speaking for a guest who is not yet back, knows more of a player than its source.
		if p.Acks[player] > m.known[player] && (s.seated() || p.Acks[player] > horizon) {
			return false
		}
	}
	for player := range p.Sent.All() {
		run, known := &p.Runs[player], m.known[player]
		if run.First > known+1 || run.First <= m.start || run.Last() > horizon {
			return false
		}
		for i, input := range run.Inputs[:run.Count] {
			tick := run.First + sim.Tick(i)
			if tick > known && s.role == host && input&sim.Disconnected != 0 {
				return false
			}
			if tick <= known && tick > known-span && input != *m.input(player, tick) {
				return false
			}
		}
	}
	return true
}

func (s *machine) acceptPlay(l *link, p *wire.Packet, newest bool) {
	m := s.match
	for player := range p.Acked.All() {
		l.acked[player] = max(l.acked[player], p.Acks[player])
		m.extend(player, p.Acks[player], sim.Disconnected)
	}
	for player := range p.Sent.All() {
		for run := &p.Runs[player]; m.known[player] < run.Last(); {
			m.known[player]++
			*m.input(player, m.known[player]) = run.Inputs[m.known[player]-run.First]
		}
	}
	l.playing, l.done = true, l.done || p.Flags&wire.Done != 0
	l.head, l.confirmed = max(l.head, p.Head), max(l.confirmed, p.Confirmed)
	if p.Confirmed > l.agreed {
		*l.claimFor(p.Confirmed) = claim{p.Confirmed, p.Digest}
		s.compare(l, p.Confirmed)
	}
	if !newest {
		return
	}
	if s.role == host {
		l.pausing = p.Status.Paused != 0
	} else {
		l.seated, l.interrupted = l.seated || p.Flags&wire.Seated != 0 && s.role == guest, false
		// To this peer it was the host that fell silent.
		p.Status.Silent &^= s.local
		s.setStatus(p.Status, nil)
	}
	s.noteLead(l, p, s.clock.now-l.heardAt)
}

// compare checks the peer's digest for a tick, if it gave one and this peer has its own.
func (s *machine) compare(l *link, tick sim.Tick) {
	m := s.match
	switch c := l.claimFor(tick); {
	case c.tick != tick || tick > m.tick || tick <= l.agreed || l.inquiry != nil:
	case c.digest == m.checks.at(tick).digest:
		l.agreed = tick
	default:
		s.inquire(l)
	}
}
