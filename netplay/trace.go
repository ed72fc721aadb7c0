package netplay

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
)

// maxUnseatedTraced bounds the states that a host receives at once from peers who do not play.
const maxUnseatedTraced = 2

// trace is the exchange after two digests differ: each side lists its digests,
// finds the first that differs, and sends its state for that tick.
type trace struct {
	stage  traceStage
	report Desync
	local  capture.State
}

type traceStage uint8

const (
	exchanging traceStage = iota
	// concluded has nothing more to learn.
	concluded
	reported
)

// open reports whether there is a trace, and it waits for the other side.
func (t *trace) open() bool { return t != nil && t.stage == exchanging }

// conclude makes do with what is known so far.
func (t *trace) conclude() {
	if t.open() {
		t.stage = concluded
	}
}

func (s *side) beginTrace(p *peer) {
	m := s.match
	first := max(p.agreed+1, m.Tick-timeline.MaxBehind)
	p.trace = &trace{report: Desync{Tick: first, Players: slices.Collect(p.players.All()), withHost: p.players == 0 && p.standing == seated}}
	p.since = s.port.Now
	switch {
	case p.standing != seated:
		// Those who only follow must not stop the players.
		if s.countPeers(func(other *peer) bool { return other.standing != seated && other.trace.open() }) > maxUnseatedTraced {
			p.trace.conclude()
		}
	case s.state != closing:
		s.state = tracing
	}
	list := &digestsMessage{Match: s.status.Match, First: first}
	for tick := first; tick <= m.Tick; tick++ {
		list.Digests = append(list.Digests, m.digest(tick))
	}
	p.post(list)
}

func (s *side) countPeers(counts func(*peer) bool) (count int) {
	for _, p := range s.peers {
		if counts(p) {
			count++
		}
	}
	return count
}

func (s *side) handleDigests(p *peer, list *digestsMessage) bool {
	m := s.match
	if !p.standing.admitted() || p.trace != nil && p.trace.report.Exact || list.First < 0 || list.First > m.Last {
		return p.standing == dismissed
	}
	for i, digest := range list.Digests {
		tick := list.First + sim.Tick(i)
		if tick <= p.agreed || tick > m.Tick || digest == m.digest(tick) {
			continue
		}
		if p.trace == nil {
			s.beginTrace(p)
		}
		s.sendState(p, tick)
		return true
	}
	return false
}

// sendState sends this peer's side of the first differing tick.
func (s *side) sendState(p *peer, tick sim.Tick) {
	m, t := s.match, p.trace
	check := m.Check(tick)
	t.report.Tick, t.report.Exact = tick, true
	w, source := m.WorldAt(tick)
	t.report.Local = Hashes{check.State, check.Playback(w)}
	t.report.noteSource(source, "here")
	if w != nil {
		// A state that cannot be saved is left out of the report, which says so.
		t.local, _ = capture.Take(w)
		t.report.LocalSnapshot = t.local.Snapshot
		t.report.Replay = m.ShortReplay(w)
	}
	state := &stateMessage{Tick: tick, Hashes: t.report.Local, Capture: t.local, Source: source}
	if p.tryPost(state) != nil {
		state.Capture = capture.State{}
		p.post(state)
	}
}

func handleState(p *peer, state *stateMessage) bool {
	t := p.trace
	if !t.report.Exact || state.Tick != t.report.Tick {
		return false
	}
	t.conclude()
	t.report.Remote = state.Hashes
	t.report.noteSource(state.Source, "there")
	if len(state.Capture.Snapshot) == 0 {
		return true
	}
	t.report.RemoteSnapshot = state.Capture.Snapshot
	if t.local.Snapshot != nil {
		var err error
		if t.report.Fields, err = capture.Compare(t.local, state.Capture); err != nil {
			t.report.RemoteSnapshot = nil
		}
	}
	return true
}

// settleTraces acts on those that are concluded, or whose peer has stopped helping.
func (s *side) settleTraces() {
	for _, p := range s.peers {
		if t := p.trace; t != nil && (t.stage == concluded || t.open() && !s.busy(p)) {
			t.stage = reported
			s.role.desynced(p, &t.report)
		}
	}
}

// completeDesync gives the one that ends the session its long replay, now that nobody waits.
func (s *side) completeDesync(d *Desync) {
	if d.Exact {
		if replay := s.match.LongReplay(d.Tick); replay != nil {
			d.Replay = replay
		}
	}
	s.work.desyncs = append(s.work.desyncs, d)
}
