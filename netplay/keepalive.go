package netplay

import (
	"time"

	"github.com/sameframe/sameframe/sim"
)

// maxUnconfirmed is how far the present may run from the confirmed world. It keeps
// every input that is still needed well within the timeline's memory.
const maxUnconfirmed = 1800

// awayAfter keeps KeepAlive from adding ticks to those of a game that still updates.
const awayAfter = 100 * time.Millisecond

// KeepAlive stands in for [Session.Update] while the game cannot run, as when its
// window is dragged. Call it as often; within 100 ms of an update it does nothing.
// It reports whether the session is still open.
//
// It sends, receives and relays inputs, and this peer's players hold no buttons, so
// the others play on for up to 1,800 ticks and then wait. Messages, the lobby and a
// match's start and end wait for the next update. It runs none of the game's code,
// changes no world and writes no file: the next updates catch up, and bring the
// events. So it alone may be called from another goroutine, at any time. It uses the
// transport from there, though never while an update does.
func (s *Session) KeepAlive() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.updating {
		return true
	}
	if since := s.transport.Now() - s.updatedAt; s.state != closed && (since < 0 || since >= awayAfter) {
		var idle [sim.MaxPlayers]sim.Input
		s.away = true
		s.exchange(idle[:])
		s.away = false
		s.sendDatagrams()
	}
	return s.state != closed
}

// begin claims the session for a call that changes it. The lock is not held
// meanwhile, so that the game's callbacks can read the session.
func (s *Session) begin(call string) {
	s.mustBeIdle(call)
	s.setUpdating(true)
}

func (s *Session) end() { s.setUpdating(false) }

func (s *Session) setUpdating(updating bool) {
	s.mutex.Lock()
	s.updating = updating
	s.mutex.Unlock()
}

func (s *Session) mustBeIdle(call string) {
	if s.updating {
		panic("netplay: " + call + " was called from inside Update; call it between updates")
	}
}
