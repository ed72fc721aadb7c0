package netplay

import (
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// match is a timeline, and the pace at which this side moves through it.
type match struct {
	*timeline.Timeline
	recording *recording
	late      lateSnapshot
	buffer    jitterBuffer
	// startDelay is the updates that the host skips, so that the guests start with it.
	startDelay int
	// updatesSinceWait keeps time sync from skipping two ticks close together.
	updatesSinceWait int
	// over is set once the rules have ended the match, on the confirmed tick. finished is once all agree.
	over, finished bool
}

func (s *side) newWorld(start *startMessage) (*sim.World, error) {
	if len(start.Snapshot) == 0 {
		return s.game.NewWorld(sim.Match(start.Match))
	}
	w, _, err := snapshot.NewWorld(s.game, start.Snapshot)
	return w, err
}

// beginMatch replaces the match with one that starts from w.
func (s *side) beginMatch(w *sim.World, start *startMessage) {
	s.leaveMatch()
	m := &match{over: start.Over}
	if s.next != nil && s.next.Record != nil {
		m.recording = newRecording(s.next.Record, w, s.notes)
		s.work.recordings = append(s.work.recordings, m.recording)
	}
	m.Timeline = timeline.New(w, start.Last, start.Digest, &s.ledger)
	s.match, s.next, s.ready = m, nil, false
	s.state = playing
	s.status.Match, s.status.Rematch = start.Number, 0
	s.emit(Started, -1, nil)
	if s.standing == seated {
		for player := range s.local.All() {
			m.Fill(player, m.Start+sim.Tick(s.delay), m.Latest(player))
		}
	}
}

// endMatch gives the game the match's last events. The next one begins in a later update.
func (s *side) endMatch() {
	s.match.StopPredicting()
	s.match.recording.finish()
	s.state = switching
}

// leaveMatch lets go of the match, apart from its confirmed world.
func (s *side) leaveMatch() {
	if m := s.match; m != nil {
		m.recording.finish()
		m.Release()
	}
}

func (s *side) paused() bool { return s.status.Paused != 0 || s.pausing && len(s.choices) > 0 }

// inputTick is the tick of the local players' next inputs, and whether they are due.
func (s *side) inputTick() (sim.Tick, bool) {
	if s.state != playing || s.standing != seated || s.paused() || s.match.over {
		return 0, false
	}
	m := s.match
	tick := min(m.Head+1+sim.Tick(s.delay), m.Last)
	for player := range s.local.All() {
		if m.Known[player] < tick {
			return tick, true
		}
	}
	return tick, false
}

// takeInputs gives the local players their next inputs, if any are due.
func (s *side) takeInputs(inputs []sim.Input) {
	tick, due := s.inputTick()
	if !due {
		return
	}
	m := s.match
	for player := range s.local.All() {
		m.Fill(player, tick-1, m.Latest(player)&^sim.Disconnected)
		m.Fill(player, tick, inputs[0])
		inputs = inputs[1:]
	}
}

// advance moves a seated peer's present on by a tick, if it may.
func (s *side) advance() {
	m := s.match
	m.updatesSinceWait = min(m.updatesSinceWait+1, timeline.Span)
	switch _, inputDue := s.inputTick(); {
	case inputDue, m.Head >= m.lastTick(), s.paused():
	case m.startDelay > 0:
		m.startDelay--
	case m.Head >= m.Frontier()+sim.Tick(s.window), m.Head >= m.Tick+maxUnconfirmed:
		s.stats.Stalls++
	case s.shouldWait():
		s.stats.Waits++
	default:
		m.Head++
	}
	s.tune()
}

// play moves the confirmed world towards a tick whose inputs are final, and the predicted one to the present.
func (s *side) play(final sim.Tick) {
	m := s.match
	for range m.buffer.steps(int(final-m.Tick), s.window) {
		if m.over {
			break
		}
		if !s.confirm() {
			return
		}
	}
	m.Forget(s.agreedByAll())
	if !m.finished && s.lastTickAgreed() && !s.neededByAPlayer() {
		s.finish()
	}
	s.predict()
}

// confirm steps the confirmed world once, and reports whether play can go on.
func (s *side) confirm() bool {
	m := s.match
	if failure := m.Confirm(); failure != nil {
		s.close(failure)
		return false
	}
	m.recording.add(m.Timeline)
	if failure := m.askRules(); failure != nil {
		s.close(failure)
		return false
	}
	for _, p := range s.peers {
		if p.standing.admitted() {
			s.compare(p, m.Tick)
		}
	}
	if s.onTick != nil {
		s.onTick(m.World)
	}
	return s.state != tracing
}

func (s *side) predict() {
	if !s.ledger.Announcing || s.standing != seated || s.match.over {
		return
	}
	rollback, failure := s.match.Predict()
	if rollback.Happened {
		s.stats.Rollbacks++
		s.stats.Resimulated += int64(rollback.Ticks)
	}
	if failure != nil {
		s.close(failure)
	}
}

// agreed is the latest tick that the seated peers are known to share.
func (s *side) agreed() sim.Tick {
	agreed := s.match.Tick
	for _, p := range s.peers {
		if p.standing == seated {
			agreed = min(agreed, p.agreed)
		}
	}
	return agreed
}

// agreedByAll also counts those who only follow.
func (s *side) agreedByAll() sim.Tick {
	agreed := s.match.Tick
	for _, p := range s.peers {
		if p.standing.admitted() {
			agreed = min(agreed, p.agreed)
		}
	}
	return agreed
}
