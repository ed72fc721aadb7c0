package render

import (
	"errors"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

// OnlineMatch is a [Source] that updates a netplay session. It shows the
// confirmed world, so nothing that is seen or heard is ever taken back. The
// error that ends the session leaves the last world on screen.
//
// While [Runner.Update] is not called, the runner calls [netplay.Session.KeepAlive]
// from another goroutine. None of the game's code runs there. In a hidden browser
// tab it makes whole ticks, between frames and with no buttons held, so the callbacks for
// events, ticks and errors run, but not OnFrame, Input or OnDraw.
type OnlineMatch struct {
	// OnEvent gets every event of the session, such as a player leaving.
	OnEvent func(netplay.Event)

	session   *netplay.Session
	predicted bool
	err       error
	// taps has a queue for each player, from the match's first input on.
	taps []tapQueue
}

// Online returns a source that shows a session's confirmed world.
func Online(session *netplay.Session) *OnlineMatch {
	if session == nil {
		panic("render: an online match needs a session; check the error of netplay.Host, Join or Watch")
	}
	return &OnlineMatch{session: session}
}

// Predicted is [Online] with the feel of classic rollback: it shows the present,
// where remote inputs are guesses. An event still comes once, but as soon as it
// is guessed, so it may not turn out to have happened: see [Runner.OnCancel].
func Predicted(session *netplay.Session) *OnlineMatch {
	m := Online(session)
	m.predicted = true
	session.Predicted() // The first call turns announcements on.
	return m
}

// Session returns the session, for its statistics and controls. The runner calls its Update.
func (m *OnlineMatch) Session() *netplay.Session { return m.session }

// World implements [Source].
func (m *OnlineMatch) World() *sim.World {
	if m.predicted {
		return m.session.Predicted()
	}
	return m.session.Confirmed()
}

// Players implements [Source].
func (m *OnlineMatch) Players() []int {
	if m.session.Confirmed() == nil {
		return nil
	}
	return m.session.Players()
}

// Err implements [Source].
func (m *OnlineMatch) Err() error { return m.err }

// Close implements [Source].
func (m *OnlineMatch) Close() error { return m.session.Close() }

func (m *OnlineMatch) rate() int { return m.session.Game().Config().Rate }

func (m *OnlineMatch) advance(r *Runner) error {
	if m.err != nil {
		return nil
	}
	events, err := m.session.Update(m.queueInputs(r.inputs(m.World(), make([]sim.Input, len(m.Players()))))...)
	m.err = err
	for _, e := range events {
		if m.OnEvent != nil {
			m.OnEvent(e)
		}
		switch e.Kind {
		case netplay.Started:
			m.taps = nil
			r.jump(m.World())
			r.tick = e.Tick
		case netplay.Announced:
			if m.predicted {
				r.emitGuess(e.ID, e.Emission)
			}
		case netplay.Confirmed:
			if m.predicted {
				r.settleGuess(e.ID, true)
			} else {
				r.emit(e.Emission)
			}
		case netplay.Cancelled:
			r.settleGuess(e.ID, false)
		}
	}
	if w := m.World(); w != nil {
		r.reach(w)
	}
	if errors.Is(err, netplay.ErrClosed) {
		return nil // The game closed it, and needs no telling.
	}
	return err
}
