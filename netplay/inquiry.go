package netplay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// mostWatchersTraced bounds the states that a host receives at once from peers who do not play.
const mostWatchersTraced = 2

// inquiry is the exchange after two digests differ: each side lists its digests,
// finds the first that differs, and sends its state for that tick.
type inquiry struct {
	report Desync
	local  capture.State
	// over is set when no more is to be learned, and settled when that has been acted on.
	over, settled bool
}

func (s *machine) inquire(l *link) {
	m := s.match
	first := max(l.agreed+1, m.tick-mostBehind)
	l.inquiry, l.since = &inquiry{report: Desync{Tick: first, Players: slices.Collect(l.players.All())}}, s.clock.now
	// Those who only watch must not stop the players.
	m.parted = m.parted || s.role != host || l.seated
	if !m.parted {
		traced := 0
		for _, other := range s.links {
			if other.inquiry != nil && !other.inquiry.over {
				traced++
			}
		}
		l.inquiry.over = traced > mostWatchersTraced
	}
	list := &digestsMessage{Match: s.status.Match, First: first}
	for tick := first; tick <= m.tick; tick++ {
		list.Digests = append(list.Digests, m.checks.at(tick).digest)
	}
	l.post(list)
}

func (s *machine) handleDigests(l *link, list *digestsMessage) bool {
	m := s.match
	if list.Match != s.status.Match && s.role == host {
		s.dismiss(l, fmt.Errorf("%w at or soon after tick %d of the match before", ErrDesync, list.First))
		return true
	}
	if l.phase != admitted || l.inquiry != nil && l.inquiry.report.Exact || list.First < 0 || list.First > m.last {
		return l.phase == dismissed
	}
	for i, digest := range list.Digests {
		tick := list.First + sim.Tick(i)
		if tick <= l.agreed || tick > m.tick || digest == m.checks.at(tick).digest {
			continue
		}
		if l.inquiry == nil {
			s.inquire(l)
		}
		s.testify(l, tick)
		return true
	}
	return false
}

// testify sends this peer's side of the first differing tick.
func (s *machine) testify(l *link, tick sim.Tick) {
	m, q := s.match, l.inquiry
	q.report.Tick, q.report.Exact, q.report.Local = tick, true, m.checks.at(tick).Hashes
	if w := m.copyAt(tick); w != nil {
		// A state that cannot be saved is left out of the report, which says so.
		q.local, _ = capture.Take(w)
		q.report.LocalSnapshot, q.report.Replay = q.local.Snapshot, m.replayOf(cmp.Or(m.copyAt(tick-1), w), w)
	}
	state := &stateMessage{Tick: tick, Hashes: q.report.Local, Capture: q.local}
	if l.tryPost(state) != nil {
		state.Capture = capture.State{}
		l.post(state)
	}
}

// replayOf records the ticks from one kept world to a later one, or returns nil.
// Its hashes and snapshots are those that were kept. The ticks between are run
// only to carry their inputs to the writer.
func (m *match) replayOf(from, to *sim.World) []byte {
	if from == nil || to == nil || from.Tick() > to.Tick() || slices.Max(m.known[:])-from.Tick() >= span {
		return nil
	}
	var file bytes.Buffer
	w := from.Clone()
	r, err := replayfile.NewWriter(&file, w)
	if err != nil {
		return nil
	}
	for tick := from.Tick() + 1; tick <= to.Tick() && err == nil; tick++ {
		switch tick {
		case to.Tick():
			(*core.World)(w).CopyFrom((*core.World)(to))
		case m.marks[1].Tick():
			(*core.World)(w).CopyFrom((*core.World)(m.marks[1]))
		default:
			if step.Try(w, m.rowAt(tick)) != nil {
				return nil
			}
		}
		err = r.RecordHashed(m.checks.at(tick).State, m.checks.at(tick).Playback)
	}
	if errors.Join(err, r.Close()) != nil {
		return nil
	}
	return file.Bytes()
}

// complete gives the desync that ends the session its long replay, now that nobody waits, and saves it.
func (s *machine) complete(d *Desync) {
	if m := s.match; d.Exact {
		if replay := m.replayOf(m.marks[0], m.copyAt(d.Tick)); replay != nil {
			d.Replay = replay
		}
	}
	s.save(d)
}

func (s *machine) save(d *Desync) {
	if dir := s.options.DesyncDir; dir != "" {
		d.saveErr = d.Save(dir)
	}
}

// closeInquiries settles, before a rematch, the desyncs of those who only watch.
func (s *machine) closeInquiries() {
	for _, l := range s.links {
		if l.inquiry != nil {
			l.inquiry.over = true
		}
	}
	s.settleDesyncs()
}

func (s *machine) handleState(l *link, state *stateMessage) bool {
	q := l.inquiry
	if !q.report.Exact || q.over || state.Tick != q.report.Tick {
		return false
	}
	q.over, q.report.Remote = true, state.Hashes
	if len(state.Capture.Snapshot) == 0 {
		return true
	}
	q.report.RemoteSnapshot = state.Capture.Snapshot
	if q.local.Snapshot != nil {
		var err error
		if q.report.Fields, err = capture.Compare(q.local, state.Capture); err != nil {
			q.report.RemoteSnapshot = nil
		}
	}
	return true
}

// settleDesyncs acts on the inquiries that are over.
func (s *machine) settleDesyncs() {
	for _, l := range s.links {
		q := l.inquiry
		if q == nil || q.settled || !q.over && s.busy(l) {
			continue
		}
		q.settled = true
		told := fmt.Errorf("%w at tick %d between the host and players %v", ErrDesync, q.report.Tick, q.report.Players)
		switch {
		case s.role == host && !l.seated:
			s.save(&q.report)
			s.dismiss(l, &q.report)
		case s.ending != nil:
			s.save(&q.report)
		case s.role == host:
			s.abort(&q.report, told)
		default:
			s.ending = &q.report
		}
	}
}
