package netplay

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

const (
	// span is the ticks of inputs and hashes that are remembered.
	span = 4096
	// mostAhead is further than any delay and window let an honest peer run ahead.
	mostAhead = 256
	// mostBehind is how far a peer may lag before the inputs that it needs are overwritten.
	mostBehind = span - 4*mostAhead
	// mostCopies bounds the confirmed worlds kept for a desync report.
	mostCopies = 128
	mostSpare  = 24

	holdReason = "being played online"
)

// ring holds a value for each of the latest ticks.
type ring[T any] [span]T

func (r *ring[T]) at(tick sim.Tick) *T { return &r[uint32(tick)%span] }

// check is what is known of a confirmed tick. digest also covers every earlier one.
type check struct {
	Hashes
	digest uint32
}

// match is one match's inputs and worlds.
type match struct {
	// start, tick, head and last are the first tick, the confirmed one, the present and the end.
	start, tick, head, last sim.Tick
	world                   *sim.World
	release                 func()
	recorder                *replayfile.Writer

	inputs []ring[sim.Input]
	// known is each player's latest tick with a real input.
	known [sim.MaxPlayers]sim.Tick
	row   []sim.Input

	checks ring[check]
	// copies are the confirmed worlds up to tick, oldest first; spare ones wait for reuse.
	copies, spare []*sim.World
	// marks are the worlds on the last two ticks for which a replay stores one, or
	// else on the first tick. A desync's replay starts from the older.
	marks [2]*sim.World

	guess guess
	pacer pacer
	// rest is the updates to stand still for, and sinceWait those since time sync last asked for one.
	rest, sinceWait int
	// parted stops play for a desync. cutOff is why no more inputs will come.
	parted, finished bool
	cutOff           error
	// concluded is set once a guest has played to where the host left the match for the next.
	concluded bool
}

func (m *match) input(player int, tick sim.Tick) *sim.Input { return m.inputs[player].at(tick) }

// extend gives a player the same input up to a tick.
func (m *match) extend(player int, to sim.Tick, input sim.Input) {
	for m.known[player] < min(to, m.last) {
		m.known[player]++
		*m.input(player, m.known[player]) = input
	}
}

// rowAt returns a tick's inputs, guessing that those not yet known are unchanged.
func (m *match) rowAt(tick sim.Tick) []sim.Input {
	for player := range m.row {
		m.row[player] = *m.input(player, min(tick, m.known[player]))
	}
	return m.row
}

// begin replaces the match with one that starts from w.
func (s *machine) begin(w *sim.World, start *startMessage) {
	s.retire()
	tick, players := w.Tick(), w.Players()
	m := &match{
		start: tick, tick: tick, head: tick, last: start.Last, world: w,
		inputs: make([]ring[sim.Input], players), row: make([]sim.Input, players),
	}
	for player := range players {
		m.known[player], *m.input(player, tick) = tick, w.Input(player)&^sim.Disconnected
	}
	m.checks.at(tick - 1).digest = start.Digest
	m.marks = [2]*sim.World{w.Clone(), w.Clone()}
	m.check()
	s.match, s.status.Match, s.status.Rematch = m, start.Number, 0
	s.emit(Started, -1, nil)
	if s.next != nil && s.next.Record != nil {
		var err error
		m.recorder, err = replayfile.NewWriter(s.next.Record, w)
		s.checkRecording(err)
	}
	m.release, s.next = (*core.World)(w).Hold(holdReason), nil
	if s.seated() {
		for player := range s.local.All() {
			m.extend(player, tick+sim.Tick(s.delay), *m.input(player, tick))
		}
	}
}

// retire lets go of the match, apart from its confirmed world.
func (s *machine) retire() {
	if m := s.match; m != nil {
		for ahead := range sim.Tick(mostAhead) {
			s.cancel(m.tick+1+ahead, true)
		}
		s.stopRecording()
		m.release()
		m.copies, m.spare, m.marks = nil, nil, [2]*sim.World{}
		m.guess.discard()
	}
}

func (s *machine) stopRecording() {
	if r := s.match.recorder; r != nil {
		s.match.recorder = nil
		s.checkRecording(r.Close())
	}
}

func (s *machine) checkRecording(err error) {
	if err != nil {
		s.recordErr = cmp.Or(s.recordErr, err)
		s.emit(RecordingFailed, -1, err)
	}
}

// check hashes the confirmed world and keeps a copy of it.
func (m *match) check() Hashes {
	h := Hashes{m.world.Hash(), anim.Hash(m.world)}
	mixed := (h.State ^ bits.RotateLeft64(h.Playback, 29) ^ uint64(m.checks.at(m.tick-1).digest)) * 0x9e3779b97f4a7c15
	*m.checks.at(m.tick) = check{h, uint32(mixed >> 32)}
	if n := len(m.spare); n > 0 {
		(*core.World)(m.spare[n-1]).CopyFrom((*core.World)(m.world))
		m.copies, m.spare = append(m.copies, m.spare[n-1]), m.spare[:n-1]
	} else {
		m.copies = append(m.copies, m.world.Clone())
	}
	return h
}

// copyAt returns the world as it was confirmed on a tick, or nil if it is no longer kept.
func (m *match) copyAt(tick sim.Tick) *sim.World {
	if back := int(m.tick - tick); back >= 0 && back < len(m.copies) {
		return m.copies[len(m.copies)-1-back]
	}
	return nil
}

// forget frees the copies before a tick.
func (m *match) forget(before sim.Tick) {
	if old := len(m.copies) - min(int(m.tick-before)+1, mostCopies); old > 0 {
		m.spare = append(m.spare, m.copies[:min(old, mostSpare-len(m.spare))]...)
		kept := copy(m.copies, m.copies[old:])
		clear(m.copies[kept:])
		m.copies = m.copies[:kept]
	}
}

// confirm steps the confirmed world once.
func (s *machine) confirm() {
	m := s.match
	if m.world.Tick() != m.tick {
		panic(fmt.Sprintf("netplay: the confirmed world is at tick %d but the session at tick %d; only Update may step it", m.world.Tick(), m.tick))
	}
	if failure := step.Try(m.world, m.rowAt(m.tick+1)); failure != nil {
		s.end(failure)
		return
	}
	m.tick++
	h := m.check()
	if m.tick%replayfile.SnapshotEvery == 0 {
		m.marks[0], m.marks[1] = m.marks[1], m.marks[0]
		(*core.World)(m.marks[1]).CopyFrom((*core.World)(m.world))
	}
	if m.recorder != nil && m.recorder.RecordHashed(h.State, h.Playback) != nil {
		s.stopRecording()
	}
	s.deliver()
	for _, l := range s.links {
		if l.phase == admitted {
			s.compare(l, m.tick)
		}
	}
	if s.options.OnTick != nil {
		s.options.OnTick(m.world)
	}
}

// seated reports whether this peer's own inputs drive it, or it only follows.
func (s *machine) seated() bool { return s.role == host || s.links[0].seated }

// frontier is the latest tick for which every input is known.
func (s *machine) frontier() sim.Tick {
	m := s.match
	return min(m.last, slices.Min(m.known[:len(m.inputs)]))
}

// final is the latest tick whose inputs can no longer change: the host may yet
// drop a guest before an input that it has not received.
func (s *machine) final() sim.Tick {
	final := s.frontier()
	if s.role == guest {
		// With other guests, being eager gains nothing: their inputs take as long.
		if l := s.links[0]; l.seated && (!s.options.Eager || s.local|l.players != s.everyone) {
			for player := range s.local.All() {
				final = min(final, l.acked[player])
			}
		}
	}
	return final
}

// agreed is the latest tick that the other players, and the spectators if asked, are known to share.
func (s *machine) agreed(spectators bool) sim.Tick {
	agreed := s.match.tick
	for _, l := range s.links {
		if l.phase == admitted && (l.seated || spectators || s.role != host) {
			agreed = min(agreed, l.agreed)
		}
	}
	return agreed
}

func (s *machine) inputTick() (sim.Tick, bool) {
	m := s.match
	if m == nil || s.err != nil || s.ending != nil || !s.seated() || s.pausing || s.status.Paused != 0 || m.parted || m.cutOff != nil {
		return 0, false
	}
	tick := min(m.head+1+sim.Tick(s.delay), m.last)
	for player := range s.local.All() {
		if m.known[player] < tick {
			return tick, true
		}
	}
	return tick, false
}

// take gives this peer's players their next inputs, if any are due.
func (s *machine) take(inputs []sim.Input) {
	if tick, ok := s.inputTick(); ok {
		m := s.match
		for player := range s.local.All() {
			m.extend(player, tick-1, *m.input(player, m.known[player])&^sim.Disconnected)
			m.extend(player, tick, inputs[0])
			inputs = inputs[1:]
		}
	}
}

// play is the part of an update that moves time.
func (s *machine) play() {
	m := s.match
	if s.role == host {
		s.tendGuests()
	}
	s.advance(s.frontier())
	limit := min(s.final(), m.head)
	if m.cutOff != nil {
		limit = min(s.final(), s.links[0].confirmed)
		m.head = max(m.head, limit)
	}
	for range m.pacer.steps(int(limit-m.tick), s.window) {
		if s.confirm(); s.err != nil || m.parted {
			return
		}
	}
	m.forget(s.agreed(true))
	s.finish()
	if m.cutOff != nil && m.tick >= limit {
		s.end(m.cutOff)
	} else if s.predicting {
		s.predict()
	}
}

// advance moves the present on by a tick, if it may.
func (s *machine) advance(frontier sim.Tick) {
	m := s.match
	m.sinceWait = min(m.sinceWait+1, span)
	switch _, inputDue := s.inputTick(); {
	case !s.seated():
		m.head = max(m.head, min(frontier, s.links[0].head))
	case inputDue, m.head == m.last, s.pausing, s.status.Paused != 0, m.cutOff != nil:
	case m.rest > 0:
		m.rest--
	case m.head >= frontier+sim.Tick(s.window):
		s.stats.Stalls++
	case s.shouldWait():
		s.stats.Waits++
	default:
		m.head++
	}
}

// tendGuests has the host speak for those who are absent, and watch those who lag.
func (s *machine) tendGuests() {
	m := s.match
	for player := range s.status.Absent.All() {
		m.extend(player, m.head+1+sim.Tick(s.delay), sim.Disconnected)
	}
	for _, l := range s.links {
		if l.phase != admitted || l.inquiry != nil {
			continue
		}
		trip := sim.Tick(min(l.ping/s.period, mostAhead/4))
		switch behind := m.tick - l.agreed; {
		case behind > mostBehind:
			s.dismiss(l, fmt.Errorf("%w: it fell more than %d ticks behind", ErrDropped, mostBehind))
		case l.players != 0 && !l.seated && l.playing && behind <= trip+2*catchUpBeyond:
			// Its first input is due only after it has had time to hear of this.
			for player := range l.players.All() {
				m.extend(player, m.head+1+sim.Tick(s.delay)+trip, sim.Disconnected)
			}
			s.seat(l)
		}
	}
}

// finish tells of the end of a match, once no player needs this peer any more.
func (s *machine) finish() {
	m := s.match
	if m.finished || m.tick < m.last || s.agreed(false) < m.last {
		return
	}
	for _, l := range s.links {
		needed := l.phase == admitted && (l.seated || s.role != host)
		if needed && !l.done && !l.gone && s.clock.now-l.heardAt < lingerFor {
			return
		}
	}
	s.declareFinished()
}

func (s *machine) declareFinished() {
	s.match.finished = true
	s.stopRecording()
	s.emit(Finished, -1, nil)
}
