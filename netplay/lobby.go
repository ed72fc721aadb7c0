package netplay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// plan checks and keeps what this peer wants of the next match.
func (s *machine) plan(o RematchOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	if s.role == host {
		if o.Snapshot != nil {
			w, _, err := snapshot.NewWorld(s.game, o.Snapshot)
			if err != nil {
				return fmt.Errorf("cannot resume: %w", err)
			}
			if _, err := encode(&startMessage{Snapshot: o.Snapshot}); err != nil {
				return err
			}
			o.Match, o.Snapshot = w.Match(), slices.Clone(o.Snapshot)
		}
		o.Match.Players = cmp.Or(o.Match.Players, s.everyone.Count(), s.game.Config().Players)
		if err := core.Match(o.Match).Check(); err != nil {
			return err
		}
		if s.everyone != 0 && o.Match.Players != s.everyone.Count() {
			return fmt.Errorf("a rematch keeps its %d players; for %d, host a new session", s.everyone.Count(), o.Match.Players)
		}
		o.Match = sim.Match(core.Match(o.Match).Clone())
		s.everyone = firstPlayers(o.Match.Players)
	}
	if len(o.Choices) > 0 {
		s.choices = cloneChoices(o.Choices, s.localCount)
	}
	s.next = &o
	return nil
}

func firstPlayers(count int) wire.Players { return wire.Players(uint(1)<<count - 1) }

// pick returns the wanted players, or else the lowest count, or none if they are not free.
func pick(free, wanted wire.Players, count int) wire.Players {
	picked := wanted
	for player := range free.All() {
		if picked.Count() < count {
			picked |= 1 << player
		}
	}
	if picked&^free != 0 || picked.Count() != count {
		return 0
	}
	return picked
}

func (s *machine) handleJoin(l *link, m *joinMessage) bool {
	if m.Manifest.Check() != nil || checkChoices(m.Choices) != nil || m.Players != 0 && m.Players.Count() != len(m.Choices) {
		return false
	}
	changes := manifest.Compare(&s.manifest, &m.Manifest)
	if len(changes) == 0 {
		m.Manifest = manifest.Manifest{}
		l.request, l.since = m, s.clock.now
		return true
	}
	lines := make([]string, len(changes))
	for i, c := range changes {
		lines[i] = say.Text(fmt.Sprintf("%s is %s at the host and %s at the guest", c.Subject, c.Was, c.Now))
	}
	s.dismiss(l, fmt.Errorf("%w: %s; run the same build on both", ErrIncompatible, strings.Join(lines, "; ")))
	return true
}

// runLobby lets peers in, and starts a match when all are ready.
func (s *machine) runLobby() {
	if s.match != nil && s.match.parted {
		return
	}
	for _, l := range s.links {
		// A snapshot takes time, so the players pay for at most one in an update.
		if l.request != nil && s.consider(l) && s.match != nil {
			break
		}
	}
	if s.next == nil || s.match == nil && s.status.Absent != 0 {
		return
	}
	if s.match == nil || s.status.Rematch|s.status.Absent == s.everyone {
		s.startMatch()
	}
}

// consider admits a peer, refuses it, or leaves it waiting. It reports whether it was admitted.
func (s *machine) consider(l *link) bool {
	var players wire.Players
	if len(l.request.Choices) == 0 {
		watching := 0
		for _, other := range s.links {
			if other.phase == admitted && other.players == 0 {
				watching++
			}
		}
		if watching == MaxSpectators {
			s.dismiss(l, fmt.Errorf("%w: it has %d spectators, the limit", ErrFull, MaxSpectators))
			return false
		}
		s.emit(SpectatorJoined, -1, nil)
	} else if players = s.findPlaces(l); players == 0 {
		return false
	}
	l.phase, l.players, l.choices, l.request = admitted, players, l.request.Choices, nil
	if s.match == nil {
		s.seat(l)
		return true
	}
	m := s.match
	data, err := snapshot.Marshal(m.world)
	if err == nil {
		start := startMessage{Snapshot: data, Digest: m.checks.at(m.tick - 1).digest}
		for player := range players.All() {
			start.Pending = append(start.Pending, m.between(player, m.tick, m.known[player]))
		}
		err = s.handOut(l, start)
	}
	if err != nil {
		s.dismiss(l, fmt.Errorf("%w: %w", ErrDropped, err))
	}
	return true
}

// findPlaces returns the players that a guest gets, or none for now.
func (s *machine) findPlaces(l *link) wire.Players {
	wanted, count := l.request.Players, len(l.request.Choices)
	free, silent := s.everyone&^s.local&^s.barred, wire.Players(0)
	for _, other := range s.links {
		if other.phase != admitted || other.players == 0 {
			continue
		}
		// A restarted process need not wait for its former self to time out.
		if other.interrupted && (other.players == wanted || wanted == 0 && s.options.Timeout < 0 && s.status.Absent&^s.barred == 0) {
			s.dismiss(other, fmt.Errorf("%w: another peer took its place", ErrTimeout))
			wanted = cmp.Or(wanted, pick(other.players, 0, count))
			continue
		}
		if free &^= other.players; other.interrupted {
			silent |= other.players
		}
	}
	players := pick(free, wanted, count)
	if players == 0 && pick(free|silent, wanted, count) == 0 && s.clock.now-l.since > 2*interruptAfter {
		s.dismiss(l, fmt.Errorf("%w: the guest asked for %s, and of the match's %d the free ones are %v",
			ErrFull, spellRequest(wanted, count), s.everyone.Count(), slices.Collect(free.All())))
	}
	return players
}

func spellRequest(wanted wire.Players, count int) string {
	if wanted != 0 {
		return fmt.Sprint("players ", slices.Collect(wanted.All()))
	}
	return say.Count(count, "player")
}

// seat makes a guest's inputs count.
func (s *machine) seat(l *link) {
	l.seated = l.players != 0
	now := s.status
	now.Absent &^= l.players
	s.setStatus(now, nil)
}

func (s *machine) startMatch() {
	start := startMessage{Match: core.Match(s.next.Match), Snapshot: s.next.Snapshot}
	choose := func(players wire.Players, choices [][]byte) {
		for i, player := range slices.Collect(players.All()) {
			start.Match.Choices[player] = choices[i]
		}
	}
	before := s.match
	if before != nil {
		s.closeInquiries()
		start.Number = s.status.Match + 1
		copy(start.Match.Choices, s.match.world.Match().Choices)
	}
	choose(s.local, s.choices)
	for _, l := range s.links {
		if l.phase == admitted {
			choose(l.players, l.choices)
		}
	}
	w, err := s.newWorld(&start)
	if err != nil {
		s.abort(err, fmt.Errorf("%w: %w", ErrHostLeft, err))
		return
	}
	start.Last = sim.MaxTick
	if ticks := sim.Tick(s.next.Ticks); ticks > 0 {
		start.Last = w.Tick() + min(ticks, sim.MaxTick-w.Tick())
	}
	s.begin(w, &start)
	for _, l := range s.links {
		if l.phase != admitted {
			continue
		}
		s.seat(l)
		if before != nil {
			start.Before = before.tailAfter(l.confirmed)
		}
		if err := s.handOut(l, start); err != nil {
			s.dismiss(l, err)
		} else if l.seated {
			// The guests start when this reaches them.
			s.match.rest = max(s.match.rest, min(int(l.ping/2/s.period), MaxWindow))
		}
	}
}

// abort ends the host's session with err, once the guests have been told.
func (s *machine) abort(err, told error) {
	s.ending = err
	for _, l := range s.links {
		if l.phase != dismissed && l.inquiry == nil {
			l.since = s.clock.now
			l.post(newEndMessage(told))
		}
	}
}

// handOut sends a guest the match as it is now.
func (s *machine) handOut(l *link, start startMessage) error {
	start.Number, start.Last, start.Absent = s.status.Match, s.match.last, s.status.Absent
	start.Yours, start.Hosts, start.Seated = l.players, s.local, l.seated
	l.progress, l.wantsRematch = newProgress(s.match.tick), false
	return l.tryPost(&start)
}

func (s *machine) newWorld(m *startMessage) (*sim.World, error) {
	if len(m.Snapshot) == 0 {
		return s.game.NewWorld(sim.Match(m.Match))
	}
	w, _, err := snapshot.NewWorld(s.game, m.Snapshot)
	return w, err
}

func (s *machine) handleStart(l *link, m *startMessage) bool {
	switch {
	case m.Yours.Count() != s.localCount || m.Yours&m.Hosts != 0:
		return false
	case s.match == nil:
		return s.enter(l, m)
	}
	s.rematches = append(s.rematches, m)
	return m.Yours == s.local
}

// enter starts a guest's side of a match, and reports whether the message fits.
func (s *machine) enter(l *link, m *startMessage) bool {
	w, err := s.newWorld(m)
	if err != nil {
		s.end(fmt.Errorf("cannot start the host's match: %w", err))
		return true
	}
	everyone := firstPlayers(w.Players())
	if (m.Yours|m.Hosts|m.Absent)&^everyone != 0 || m.Last < w.Tick() || m.Last > sim.MaxTick {
		return false
	}
	tooMany := func(inputs []sim.Input) bool { return len(inputs) > min(span/2, int(m.Last-w.Tick())) }
	if len(m.Pending) > 0 && (m.Seated || len(m.Pending) != s.localCount || slices.ContainsFunc(m.Pending, tooMany)) {
		return false
	}
	if s.match == nil {
		s.status.Absent = m.Absent
	}
	s.everyone, s.local = everyone, m.Yours
	l.phase, l.players, l.seated = admitted, m.Hosts, m.Seated && m.Yours != 0
	l.progress = newProgress(w.Tick())
	s.begin(w, m)
	for i, player := range slices.Collect(s.local.All())[:len(m.Pending)] {
		for _, input := range m.Pending[i] {
			l.acked[player]++
			s.match.extend(player, l.acked[player], input)
		}
	}
	return true
}
