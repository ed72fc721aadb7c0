package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// mostDatagrams bounds the work of one update under a flood.
const mostDatagrams = 2048

// Session is one peer's side of an online match.
type Session struct {
	machine
	transport Transport
	updating  bool
}

// Host opens a match. It starts when every player has joined.
func Host(g *sim.Game, t Transport, o Options) (*Session, error) {
	if o.Code == "" {
		o.Code = wire.NewCode()
	}
	return open(g, t, host, nil, o)
}

// Join asks the host at an address for a place as a player. In a match that is
// under way, it takes the place of one who left, starting from a snapshot.
func Join(g *sim.Game, t Transport, host net.Addr, o Options) (*Session, error) {
	return open(g, t, guest, host, o)
}

// Watch joins as a spectator, at any time. The players never wait for one.
func Watch(g *sim.Game, t Transport, host net.Addr, o Options) (*Session, error) {
	return open(g, t, spectator, host, o)
}

func open(g *sim.Game, t Transport, r role, hostAddr net.Addr, o Options) (*Session, error) {
	if g == nil || t == nil || r != host && hostAddr == nil {
		return nil, errors.New("a session needs a game, a transport and, to join, the host's address")
	}
	s := &Session{transport: t}
	if err := s.init(g, r, hostAddr, o); err != nil {
		return nil, err
	}
	s.clock.reading = t.Now()
	return s, nil
}

// Update receives, advances the present by at most one tick, and sends. Call it
// Config.Rate times a second, also before the start and during a pause, with one
// input for each player at this peer. Until the first match starts it ignores
// them, so they may be left out. It never waits for the network.
//
// The events last until the next call. An error means that the session is over:
// it is a [*Desync], a [*sim.PanicError], an error from the game's set-up, or
// one of this package's. The last events come with it, and the worlds can still
// be read.
func (s *Session) Update(inputs ...sim.Input) ([]Event, error) {
	s.mustBeIdle("Update")
	if len(inputs) != s.localCount && (len(inputs) > 0 || s.match != nil) {
		panic(fmt.Sprintf("netplay: Update got %d inputs for %d players at this peer; pass one for each", len(inputs), s.localCount))
	}
	for _, input := range inputs {
		if input&sim.Disconnected != 0 {
			panic("netplay: Update got an input with the sim.Disconnected bit; to leave, call Close")
		}
	}
	if s.err == nil {
		s.drive(inputs)
	}
	events := s.events
	s.events, s.delivered = s.delivered[:0], events
	return events, s.err
}

// drive is all that binds the state machine to the outside.
func (s *Session) drive(inputs []sim.Input) {
	s.updating = true
	defer func() { s.updating = false }()
	s.clock.advance(s.transport.Now(), s.period)
	s.take(inputs)
	for range mostDatagrams {
		d, ok := s.transport.Receive()
		if !ok {
			break
		}
		s.receive(s.clock.convert(d.At), d.From, d.Data)
	}
	s.update()
	s.flush()
	if s.err == nil {
		return
	}
	if t, ok := s.transport.(interface{ Err() error }); ok && errors.Is(s.err, ErrTimeout) && t.Err() != nil {
		s.err = fmt.Errorf("%w; the last network error was: %w", s.err, t.Err())
	}
}

func (s *Session) flush() {
	from := 0
	for _, d := range s.outbox {
		s.transport.Send(d.to, s.outBytes[from:d.end])
		from = d.end
	}
	s.stats.PacketsSent += int64(len(s.outbox))
	s.stats.BytesSent += int64(from)
	s.outbox, s.outBytes = s.outbox[:0], s.outBytes[:0]
}

func (s *Session) mustBeIdle(call string) {
	if s.updating {
		panic("netplay: " + call + " was called from inside Update; call it between updates")
	}
}

// Game returns the game that the session plays.
func (s *Session) Game() *sim.Game { return s.game }

// Code is the join code, for the host to pass to the others.
func (s *Session) Code() string { return s.options.Code }

// Players lists the players at this peer, in the order of Update's inputs. A
// guest has none until the match starts.
func (s *Session) Players() []int { return slices.Collect(s.local.All()) }

// Confirmed returns the world that has had only real inputs, or nil before the
// first match starts. Only read it. A rematch makes a new one.
func (s *Session) Confirmed() *sim.World {
	if s.match == nil {
		return nil
	}
	return s.match.world
}

// Predicted returns the world at the present tick, where inputs that have not
// come are guessed to be unchanged. It is nil before the first match starts.
// Only read it, and ask again after each update.
//
// The first call turns prediction on, and with it the [Announced] and
// [Cancelled] events. A session that is never asked runs each tick only once.
func (s *Session) Predicted() *sim.World {
	s.mustBeIdle("Predicted")
	if !s.predicting {
		s.predicting = true
		if s.match != nil && s.err == nil {
			s.predict()
			s.flush()
		}
	}
	if m := s.match; m != nil && m.guess.current && s.err == nil {
		return m.guess.world
	}
	return s.Confirmed()
}

// InputTick is the tick for which the next Update will take its inputs. ok is
// false if it will ignore them, as it does while the session stands still; a
// game can then keep a tap for later.
func (s *Session) InputTick() (tick sim.Tick, ok bool) { return s.inputTick() }

// SetDelay changes the input delay. Raising it repeats the last input, and
// lowering it skips some; none that was sent ever changes.
func (s *Session) SetDelay(ticks int) error {
	s.mustBeIdle("SetDelay")
	err := checkRange("the delay", ticks, MaxDelay)
	if err == nil {
		s.delay = ticks
	}
	return err
}

// SetPaused pauses the match for everyone, or takes that back. Play goes on once
// no player pauses. A spectator's call has no effect.
func (s *Session) SetPaused(paused bool) {
	s.mustBeIdle("SetPaused")
	s.pausing = paused
}

// Paused reports whether any player has paused the match.
func (s *Session) Paused() bool { return s.status.Paused != 0 || s.pausing && s.role != spectator }

// Drop makes the host remove the peer at which a player sits. Once the match has
// started, nobody can take the place of its players.
func (s *Session) Drop(player int) error {
	s.mustBeIdle("Drop")
	switch {
	case s.err != nil:
		return s.err
	case s.role != host:
		return errors.New("only the host can drop a player")
	case player < 0 || !s.everyone.Has(player):
		return fmt.Errorf("there is no player %d; this match has players 0 to %d", player, s.everyone.Count()-1)
	case s.local.Has(player):
		return fmt.Errorf("player %d is the host's own; to end the match, call Close", player)
	}
	players := wire.Players(1) << player
	if l := s.linkOf(player); l != nil {
		players = l.players
		s.dismiss(l, ErrDropped)
	}
	if s.match != nil {
		s.barred |= players
	}
	return nil
}

// Rematch asks for another match among the same peers. It starts, with a
// [Started] event, once every player who is still there has asked. Until then
// the present one goes on. Spectators follow by themselves, and need to call it
// only to record the next match.
func (s *Session) Rematch(o RematchOptions) error {
	s.mustBeIdle("Rematch")
	switch {
	case s.err != nil:
		return s.err
	case s.match == nil:
		return errors.New("there can be no rematch before the first match has started")
	case s.next != nil:
		return errors.New("a rematch was already asked for; wait for the Started event")
	case o.Choices != nil && len(o.Choices) != s.localCount:
		return fmt.Errorf("there are %d Choices for %d players at this peer; give one each", len(o.Choices), s.localCount)
	}
	if err := s.plan(o); err != nil {
		return err
	}
	if s.role == guest {
		s.links[0].post(&rematchMessage{After: s.status.Match, Choices: s.choices})
	}
	return nil
}

// Close says goodbye and completes the recording. It returns the error that
// stopped a recording, if one did. The transport stays open.
func (s *Session) Close() error {
	s.mustBeIdle("Close")
	s.end(cmp.Or(s.ending, ErrClosed))
	s.flush()
	return s.recordErr
}
