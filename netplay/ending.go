package netplay

import (
	"fmt"
	"runtime/debug"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// lastTick is the one on which the match finishes, as far as is known.
func (m *match) lastTick() sim.Tick {
	if m.over {
		return m.Tick
	}
	return m.Last
}

// digest is what peers compare for a tick. It covers the rules' verdict, so that
// a peer that alone finds the match over has a desync, and does not wait for ever.
func (m *match) digest(tick sim.Tick) uint32 {
	digest := m.Check(tick).Digest
	if m.over && tick == m.Tick {
		return ^digest
	}
	return digest
}

// askRules stops the match if the game says that the confirmed world is over.
func (m *match) askRules() (failure *sim.PanicError) {
	w := (*core.World)(m.World)
	over := w.Game().Ending()
	if over == nil {
		return nil
	}
	defer func() {
		if value := recover(); value != nil {
			err, ok := value.(error)
			if !ok {
				err = fmt.Errorf("%v", value)
			}
			failure = &sim.PanicError{Tick: m.Tick, System: "EndWhen", Err: err, Stack: string(debug.Stack())}
		}
	}()
	if over(w) {
		m.over = true
		m.StopPredicting()
	}
	return nil
}

// neededByAPlayer reports whether a seated peer has yet to say that it has checked the last tick.
func (s *side) neededByAPlayer() bool {
	for _, p := range s.peers {
		if p.standing == seated && !p.done && p.presence != gone && p.Silence() < lingerFor {
			return true
		}
	}
	return false
}

// lastTickAgreed reports whether the match has been played out, to the same world at every seated peer.
func (s *side) lastTickAgreed() bool {
	return s.match.Tick == s.match.lastTick() && s.agreed() == s.match.Tick
}

func (s *side) finish() {
	s.match.finished = true
	s.match.recording.finish()
	s.emit(Finished, -1, nil)
}
