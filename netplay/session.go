package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// Session is one peer's side of an online match.
type Session struct {
	side
	driver
	code string
}

// Host opens a match. It starts when every player has joined and is ready.
func Host(g *sim.Game, t Transport, o Options) (*Session, error) {
	return lead(g, t, &o, o.localPlayers())
}

// Serve is [Host] with no player at this peer, as on a server. It runs the match
// on the guests' inputs, so its confirmed world and its recording can be trusted.
// Pass Update no input.
func Serve(g *sim.Game, t Transport, o Options) (*Session, error) {
	if len(o.Choices)+len(o.Players) > 0 {
		return nil, errors.New("a host that only serves has no Choices or Players; use Host to play")
	}
	return lead(g, t, &o, 0)
}

func lead(g *sim.Game, t Transport, o *Options, players int) (*Session, error) {
	if o.Code == "" {
		o.Code = wire.NewCode()
	}
	return open(g, t, o, players, func(s *side, secret wire.Secret) (role, error) { return newHost(s, secret, o) })
}

// Join asks the host at an address for a place as a player. In a match that is
// under way, it takes the place of one who left, starting from a snapshot.
func Join(g *sim.Game, t Transport, host net.Addr, o Options) (*Session, error) {
	return follow(g, t, host, &o, o.localPlayers())
}

// Watch joins as a spectator, at any time. The players never wait for one.
func Watch(g *sim.Game, t Transport, host net.Addr, o Options) (*Session, error) {
	if len(o.Choices)+len(o.Players) > 0 {
		return nil, errors.New("a spectator has no Choices or Players; use Join to play")
	}
	return follow(g, t, host, &o, 0)
}

func follow(g *sim.Game, t Transport, host net.Addr, o *Options, players int) (*Session, error) {
	if host == nil {
		return nil, errors.New("a session needs the host's address to join")
	}
	return open(g, t, o, players, func(s *side, secret wire.Secret) (role, error) { return newFollower(s, secret, host, o) })
}

func open(g *sim.Game, t Transport, o *Options, players int, newRole func(*side, wire.Secret) (role, error)) (*Session, error) {
	if g == nil || t == nil {
		return nil, errors.New("a session needs a game and a transport")
	}
	if err := cmp.Or(g.Err(), o.check()); err != nil {
		return nil, err
	}
	secret, err := wire.NewSecret(o.Code)
	if err != nil {
		return nil, err
	}
	s := &Session{driver: driver{transport: t, clock: clock{reading: t.Now()}, desyncDir: o.DesyncDir}, code: o.Code}
	if relay, ok := t.(Relay); ok {
		s.relay, s.relayStage = relay, relayConnecting
	}
	s.game = g
	s.settings = settings{
		period: time.Second / time.Duration(g.Config().Rate), timeout: cmp.Or(o.Timeout, defaultTimeout),
		delay: valueOr(o.Delay, defaultDelay), window: valueOr(o.Window, defaultWindow), eager: o.Eager, onTick: o.OnTick, notes: o.Notes,
		autoWindow: o.Window == nil, autoDelay: o.AutoDelay, leastDelay: valueOr(o.Delay, defaultDelay),
	}
	s.choices = firstChoices(o.Choices, players)
	s.name, s.ready = o.Name, !o.Lobby
	s.ledger.Tell = s.emitGameEvent
	if s.role, err = newRole(&s.side, secret); err != nil {
		return nil, err
	}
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
	s.begin("Update")
	defer s.end()
	if len(inputs) != len(s.choices) && (len(inputs) > 0 || s.match != nil) {
		panic(fmt.Sprintf("netplay: Update got %d inputs for %d players at this peer; pass one for each", len(inputs), len(s.choices)))
	}
	for _, input := range inputs {
		if input&sim.Disconnected != 0 {
			panic("netplay: Update got an input with the sim.Disconnected bit; to leave, call Close")
		}
	}
	if s.state != closed {
		s.exchange(inputs)
		s.updatedAt = s.clock.reading
	}
	// Predicted and KeepAlive can close the session, but leave its files to be written here.
	s.doWork()
	events := s.work.events
	s.work.events, s.delivered = s.delivered[:0], events
	return events, s.err()
}

// err is why the session is over, or nil.
func (s *Session) err() error {
	if s.state != closed {
		return nil
	}
	return s.outcome
}

// Game returns the game that the session plays.
func (s *Session) Game() *sim.Game { return s.game }

// Code is the join code, for the host to pass to the others.
func (s *Session) Code() string { return s.code }

// Players lists the players at this peer, in the order of Update's inputs. A
// guest has none until the match starts.
func (s *Session) Players() []int { return slices.Collect(s.local.All()) }

// Confirmed returns the world that has had only real inputs, or nil before the
// first match starts. Only read it. A rematch makes a new one.
func (s *Session) Confirmed() *sim.World {
	if s.match == nil {
		return nil
	}
	return s.match.World
}

// Predicted returns the world at the present tick, where inputs that have not
// come are guessed to be unchanged. It is nil before the first match starts.
// Only read it, and ask again after each update.
//
// The first call turns prediction on, and with it the [Announced] and
// [Cancelled] events. A session that is never asked runs each tick only once.
func (s *Session) Predicted() *sim.World {
	s.mustBeIdle("Predicted")
	if !s.ledger.Announcing {
		s.begin("Predicted")
		defer s.end()
		s.ledger.Announcing = true
		if s.state == playing {
			s.predict()
			s.sendDatagrams()
		}
	}
	if s.match == nil {
		return nil
	}
	return s.match.Predicted()
}

// InputTick is the tick for which the next Update will take its inputs. ok is
// false if it will ignore them, as it does while the session stands still; a
// game can then keep a tap for later.
func (s *Session) InputTick() (tick sim.Tick, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.inputTick()
}

// SetDelay changes the input delay. Raising it repeats the last input, and
// lowering it skips some; none that was sent ever changes. It turns
// Options.AutoDelay off.
func (s *Session) SetDelay(ticks int) error {
	s.begin("SetDelay")
	defer s.end()
	err := checkRange("the delay", ticks, MaxDelay)
	if err == nil {
		s.delay, s.autoDelay = ticks, false
	}
	return err
}

// SetPaused pauses the match for everyone, or takes that back. Play goes on once
// no player pauses. The call of a peer with no player has no effect.
func (s *Session) SetPaused(paused bool) {
	s.begin("SetPaused")
	defer s.end()
	s.pausing = paused
}

// Paused reports whether any player has paused the match.
func (s *Session) Paused() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.paused()
}

// Drop makes the host remove the peer at which a player sits. Once the match has
// started, nobody can take the place of its players.
func (s *Session) Drop(player int) error {
	s.begin("Drop")
	defer s.end()
	if s.state == closed {
		return s.outcome
	}
	return s.role.drop(player)
}

// Close says goodbye and completes the recording. It returns the error that
// stopped a recording, if one did. The transport stays open.
func (s *Session) Close() error {
	s.begin("Close")
	defer s.end()
	s.close(ErrClosed)
	s.doWork()
	return s.recordErr
}
