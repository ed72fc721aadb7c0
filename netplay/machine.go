package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

type role uint8

const (
	host role = iota
	guest
	spectator
)

// machine is the protocol. Packets and the time go in; packets and events come out.
type machine struct {
	game     *sim.Game
	manifest manifest.Manifest
	role     role
	options  Options
	period   time.Duration
	clock    clock
	door     door
	// links is the host for a guest, and every other peer for the host.
	links []*link

	delay, window       int
	pausing, predicting bool
	// everyone is the match's players, local those at this peer, and barred those who were dropped.
	everyone, local, barred wire.Players
	localCount              int
	choices                 [][]byte
	// status is the host's view of the players. The events about them are its changes.
	status wire.Status

	// next is the match that this peer has asked for.
	next  *RematchOptions
	match *match
	// rematches are those that the host has begun and this guest has not.
	rematches []*startMessage
	// ending is why the session will end, once its last messages are through.
	ending, err error
	recordErr   error

	events, delivered []Event
	emissions         uint64
	stats             Stats
	outbox            []outgoing
	outBytes          []byte
	// packet and body are scratch.
	packet wire.Packet
	body   [wire.MaxDatagram]byte
}

// outgoing is a datagram that ends at an offset in outBytes.
type outgoing struct {
	to  net.Addr
	end int
}

// clock is the transport's time without its jumps.
type clock struct{ reading, now, step time.Duration }

// longestStep is the most time believed to pass between two updates. After more,
// it is this peer that was away, and the others must not be timed out for it.
const longestStep = 2 * time.Second

func (c *clock) advance(reading, usual time.Duration) {
	if c.step = reading - c.reading; c.step < 0 || c.step > longestStep {
		c.step = usual
	}
	c.reading, c.now = reading, c.now+c.step
}

// convert places a reading of the transport's clock since the last update.
func (c *clock) convert(reading time.Duration) time.Duration {
	return c.now - min(max(c.reading-reading, 0), c.step)
}

func (s *machine) init(g *sim.Game, r role, hostAddr net.Addr, o Options) error {
	if err := cmp.Or(g.Err(), o.check(r)); err != nil {
		return err
	}
	secret, err := wire.NewSecret(o.Code)
	if err != nil {
		return err
	}
	s.game, s.manifest, s.role = g, manifest.Of(g), r
	s.options = Options{Code: o.Code, Eager: o.Eager, Timeout: cmp.Or(o.Timeout, defaultTimeout), DesyncDir: o.DesyncDir, OnTick: o.OnTick}
	s.period = time.Second / time.Duration(g.Config().Rate)
	s.delay, s.window = valueOr(o.Delay, defaultDelay), valueOr(o.Window, defaultWindow)
	s.door = door{secret: secret, nonce: wire.NewNonce(), host: hostAddr, patience: defaultTimeout}
	if r != spectator {
		s.localCount = o.localPlayers()
	}
	s.choices = make([][]byte, s.localCount)
	if err := s.plan(RematchOptions{o.Match, o.Snapshot, o.Ticks, o.Choices, o.Record}); err != nil {
		return err
	}
	var wanted wire.Players
	for _, player := range o.Players {
		wanted |= 1 << player
	}
	if r != host {
		s.door.request, err = encode(&joinMessage{Manifest: s.manifest, Players: wanted, Choices: s.choices})
		return err
	}
	if s.local = pick(s.everyone, wanted, s.localCount); s.local == 0 {
		return fmt.Errorf("the host's players do not fit a match of %d; set Match.Players", s.everyone.Count())
	}
	s.status.Absent = s.everyone &^ s.local
	return nil
}

func (s *machine) update() {
	if s.err != nil {
		return
	}
	s.knock()
	s.forgetCallers()
	s.watchLinks()
	s.updateStatus()
	s.followRematch()
	if s.match != nil && s.err == nil && s.ending == nil && !s.match.parted {
		s.play()
	}
	if s.role == host && s.err == nil && s.ending == nil {
		s.runLobby()
	}
	if s.err != nil {
		return
	}
	for _, l := range s.links {
		s.send(l)
	}
	s.settleDesyncs()
	if s.ending != nil && !slices.ContainsFunc(s.links, s.busy) {
		s.end(s.ending)
	}
}

// goodbyes is how often the last packet is sent, as nobody stays for its answer.
const goodbyes = 5

// end stops the session for good.
func (s *machine) end(err error) {
	if s.err != nil {
		return
	}
	for _, l := range s.links {
		for range goodbyes {
			s.sendState(l, wire.Bye|wire.HasReceipt)
		}
	}
	if d, ok := errors.AsType[*Desync](s.ending); ok {
		s.complete(d)
	}
	s.retire()
	s.err = err
}

func (s *machine) emit(kind Kind, player int, err error) {
	e := Event{Kind: kind, Player: player, Err: err}
	if s.match != nil {
		e.Tick = s.match.tick
	}
	s.events = append(s.events, e)
}

func (s *machine) emitEach(kind Kind, players wire.Players, err error) {
	for player := range players.All() {
		s.emit(kind, player, err)
	}
}

// updateStatus gathers, at the host, what each peer says of itself.
func (s *machine) updateStatus() {
	if s.role != host {
		return
	}
	now := wire.Status{Match: s.status.Match, Absent: s.status.Absent}
	if s.pausing {
		now.Paused = s.local
	}
	if s.next != nil && s.match != nil {
		now.Rematch = s.local
	}
	for _, l := range s.links {
		if l.phase != admitted {
			continue
		}
		if l.pausing {
			now.Paused |= l.players
		}
		if l.interrupted {
			now.Silent |= l.players
		}
		if l.wantsRematch {
			now.Rematch |= l.players
		}
	}
	s.setStatus(now, nil)
}

// setStatus turns changes into events. reason is why any player left.
func (s *machine) setStatus(now wire.Status, reason error) {
	was := s.status
	if now == was {
		return
	}
	s.status = now
	s.emitEach(Left, now.Absent&^was.Absent, reason)
	s.emitEach(Joined, was.Absent&^now.Absent, nil)
	s.emitEach(Interrupted, now.Silent&^was.Silent, nil)
	s.emitEach(Resumed, was.Silent&^now.Silent&^now.Absent, nil)
	s.emitEach(Paused, now.Paused&^was.Paused, nil)
	s.emitEach(Unpaused, was.Paused&^now.Paused, nil)
	s.emitEach(RematchAsked, now.Rematch&^was.Rematch, nil)
}

const (
	interruptAfter = 750 * time.Millisecond
	// lingerFor is how long a silent peer is waited for when only last words are left.
	lingerFor = 2 * time.Second
	// longestErrand bounds an exchange that a peer drags out while it keeps talking.
	longestErrand = 2 * time.Minute
)

// watchLinks notices silence.
func (s *machine) watchLinks() {
	for i := len(s.links) - 1; i >= 0; i-- {
		l := s.links[i]
		silence, timeout := s.clock.now-l.heardAt, s.options.Timeout
		if s.role == host && !l.seated && l.players == 0 && timeout < 0 {
			// Only a player is worth waiting for without end.
			timeout = defaultTimeout
		}
		switch {
		case l.phase == dismissed:
			if !s.busy(l) {
				s.links = slices.Delete(s.links, i, i+1)
			}
		case l.inquiry != nil || l.gone:
		case timeout > 0 && silence > timeout:
			s.lose(l, fmt.Errorf("%w: nothing came for %v", ErrTimeout, timeout))
		case s.role == host && l.phase == greeted && s.clock.now-l.since > longestErrand:
			s.lose(l, ErrTimeout)
		case l.interrupted != (silence > max(interruptAfter, 3*s.period)):
			l.interrupted = !l.interrupted
			if s.role != host {
				now := s.status
				if now.Silent &^= l.players; l.interrupted {
					now.Silent |= l.players
				}
				s.setStatus(now, nil)
			}
		}
	}
}

// busy reports whether a link still has last words to deliver or to hear.
func (s *machine) busy(l *link) bool {
	waiting := !l.sender.Idle() || l.inquiry != nil && !l.inquiry.settled
	return waiting && !l.gone && s.clock.now-max(l.heardAt, l.since) < lingerFor && s.clock.now-l.since < longestErrand
}

// lose handles a peer that has said goodbye, for which reason is nil, or has fallen silent.
func (s *machine) lose(l *link, reason error) {
	l.gone = true
	switch {
	case l.inquiry != nil:
	case s.role == host:
		s.dismiss(l, reason)
	case s.match == nil:
		s.end(cmp.Or(reason, ErrHostLeft))
	default:
		s.match.cutOff = cmp.Or(reason, ErrHostLeft)
	}
}

// dismiss makes the host part with a peer, and tell it why.
func (s *machine) dismiss(l *link, reason error) {
	was := l.phase
	// A player's desync is about to end the match, and must still be reported.
	if was == dismissed || l.seated && l.inquiry != nil {
		return
	}
	l.phase, l.seated, l.since, l.request = dismissed, false, s.clock.now, nil
	if reason != nil && !l.gone {
		l.post(newEndMessage(reason))
	}
	switch {
	case was != admitted:
		if errors.Is(reason, ErrIncompatible) || errors.Is(reason, ErrFull) {
			s.emit(Refused, -1, reason)
		}
	case l.players == 0:
		s.emit(SpectatorLeft, -1, reason)
	default:
		now := s.status
		now.Absent |= l.players
		s.setStatus(now, reason)
	}
}

// linkOf returns the peer that holds a player's place, or nil.
func (s *machine) linkOf(player int) *link {
	for _, l := range s.links {
		if l.phase == admitted && l.players.Has(player) {
			return l
		}
	}
	return nil
}
