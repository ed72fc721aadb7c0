package netplay

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

// mostRematches bounds the matches that a guest has yet to follow.
const mostRematches = 8

// tail is the last ticks that the host confirmed before a rematch. With it, a
// peer that lags still gets every event and compares every hash.
type tail struct {
	// Inputs has, for each player, those of the ticks up to Last.
	Inputs   [][]sim.Input `msgpack:"inputs"`
	Last     sim.Tick      `msgpack:"last"`
	Digest   uint32        `msgpack:"digest"`
	Finished bool          `msgpack:"finished"`
}

// between returns a player's inputs after one tick, up to another.
func (m *match) between(player int, after, last sim.Tick) []sim.Input {
	var inputs []sim.Input
	for tick := after + 1; tick <= last; tick++ {
		inputs = append(inputs, *m.input(player, tick))
	}
	return inputs
}

func (m *match) tailAfter(tick sim.Tick) *tail {
	t := &tail{Last: m.tick, Digest: m.checks.at(m.tick).digest, Finished: m.finished}
	for player := range m.inputs {
		t.Inputs = append(t.Inputs, m.between(player, tick, m.tick))
	}
	return t
}

func (s *machine) handleRematch(l *link, m *rematchMessage) bool {
	if len(m.Choices) != l.players.Count() || checkChoices(m.Choices) != nil {
		return false
	}
	// A rematch does not wait for a guest who is catching up, so its request can come late.
	if m.After == s.status.Match {
		l.choices, l.wantsRematch = m.Choices, true
	}
	return true
}

// followRematch ends a guest's match in one update and starts the next in
// another, so that the game can read the world that the last events are about.
func (s *machine) followRematch() {
	if len(s.rematches) == 0 || s.err != nil || s.match.concluded && s.match.parted {
		return
	}
	l, start := s.links[0], s.rematches[0]
	fits := start.Number == s.status.Match+1
	if s.match.concluded {
		s.rematches = slices.Delete(s.rematches, 0, 1)
		fits = s.enter(l, start)
	} else if s.match.concluded = true; fits {
		fits = s.conclude(l, start.Before)
	}
	if !fits {
		s.stats.Invalid++
		s.refuseStart()
	}
}

// conclude plays a guest's match to where the host left it, and reports whether the tail fits.
func (s *machine) conclude(l *link, t *tail) bool {
	m := s.match
	if t == nil || len(t.Inputs) != len(m.inputs) || t.Last < m.start || t.Last > m.last {
		return false
	}
	missing := int(t.Last - m.tick)
	if missing > span || slices.ContainsFunc(t.Inputs, func(inputs []sim.Input) bool { return len(inputs) < missing }) {
		return false
	}
	for m.tick < t.Last && s.err == nil && !m.parted {
		for player, inputs := range t.Inputs {
			m.extend(player, m.tick+1, inputs[len(inputs)-int(t.Last-m.tick)])
		}
		m.head = max(m.head, m.tick+1)
		m.forget(s.agreed(true))
		s.confirm()
	}
	if s.err != nil {
		return true
	}
	*l.claimFor(t.Last) = claim{t.Last, t.Digest}
	s.compare(l, t.Last)
	switch {
	case l.inquiry != nil:
		// The host no longer has the ticks in doubt.
		l.inquiry.over = true
	case t.Finished && !m.finished:
		s.declareFinished()
	}
	return true
}
