package netplay

import (
	"errors"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// state is where a session stands. docs/netplay.md draws the changes between them.
type state uint8

const (
	// waiting is before the first match.
	waiting state = iota
	playing
	// switching is the update between two matches. The game gets the old one's last events with its world.
	switching
	// draining plays on to the last tick that a host who is gone had confirmed.
	draining
	// tracing has stopped play to find where a player's world parted from this one.
	tracing
	// closing has its outcome, and only delivers the last messages.
	closing
	closed
)

// relayStage is how far a transport that is a [Relay] has come.
type relayStage uint8

const (
	noRelay relayStage = iota
	relayConnecting
	// relayConnected has been let in once, whatever has happened since.
	relayConnected
)

// role is what differs between hosting a match and following one.
type role interface {
	// route takes a datagram of the handshake, or returns the peer that one claims to be from.
	route(from net.Addr, datagram []byte) *peer
	// expects reports whether the peer may send that kind of message now.
	expects(p *peer, kind byte) bool
	// handle acts on an expected message, and reports whether it made sense.
	handle(p *peer, kind byte, data []byte) bool
	// mayClaim reports whether the peer has the right to say what a packet says of play.
	mayClaim(p *peer, packet *wire.Packet) bool
	// hear takes the status in a peer's newest packet, and tell puts this side's into one.
	hear(p *peer, packet *wire.Packet)
	tell(packet *wire.Packet)
	// peerGone handles a peer that has said goodbye, for which reason is nil, or has timed out.
	peerGone(p *peer, reason error)
	// desynced acts on a finished trace.
	desynced(p *peer, d *Desync)

	// step is the role's part of an update, between receiving and sending.
	step()
	// plan checks and keeps the options of the next match.
	plan(o RematchOptions) error
	lobby() *lobbyMessage
	// undeliveredTexts counts this peer's messages that have left but not reached the host.
	undeliveredTexts() int
	drop(player int) error
}

// side is what a host and a follower have in common. Packets and the time go in,
// and work for the driver comes out.
type side struct {
	role role
	game *sim.Game
	settings
	state state
	// outcome is why the session ends, from closing on.
	outcome error
	// away is set during KeepAlive, when none of the game's code may run.
	away bool

	port       conn.Port
	relayStage relayStage
	// connectedAt is when the transport became able to reach the host.
	connectedAt time.Duration
	// pathChanges counts the changes of the peers' paths.
	pathChanges uint32

	// peers is the host for a follower, and everyone else for the host.
	peers []*peer
	// incoming and outgoing are scratch.
	incoming, outgoing wire.Packet

	roster
	// unsent are the texts that wait for an update, or for this peer to be admitted.
	unsent        [][]byte
	textAllowance allowance
	// next is this peer's options for the next match, if it has given any.
	next   *RematchOptions
	match  *match
	ledger timeline.Ledger

	meter paceMeter
	stats Stats
	work  work
}

// settings are this peer's own wishes.
type settings struct {
	period, timeout time.Duration
	delay, window   int
	eager, pausing  bool
	onTick          func(*sim.World)
	notes           func(*sim.World) map[string]string
	// autoWindow and autoDelay follow the path. The delay stays as it is until retuneAt.
	autoWindow, autoDelay bool
	leastDelay            int
	retuneAt              time.Duration
}

// roster is who plays.
type roster struct {
	// everyone is the match's players, and local those at this peer.
	everyone, local wire.Players
	// choices has an entry for each local player.
	choices choices
	name    string
	// ready agrees to the next match.
	ready bool
	// wishSerial counts the changes to choices and ready, and chosenAt is the last of those to choices.
	wishSerial, chosenAt uint32
	// standing is this peer's own. A host is always seated.
	standing standing
	// status is the host's view of the players. The events about them are its changes.
	status wire.Status
}

// work is what the driver must do after an update, besides sending the port's datagrams.
type work struct {
	events []Event
	// recordings may have bytes to write.
	recordings []*recording
	// desyncs are to be saved.
	desyncs []*Desync
}

func (s *side) receive(at time.Duration, from net.Addr, datagram []byte) {
	s.stats.PacketsReceived++
	s.stats.BytesReceived += int64(len(datagram))
	p, packet := s.role.route(from, datagram), &s.incoming
	if p == nil {
		return
	}
	if p.presence == gone {
		s.port.Stale++
		return
	}
	ok, newest := p.Receive(at, from, datagram, packet, func() bool { return s.plausible(p, packet) })
	if !ok {
		return
	}
	if newest && packet.Flags&wire.HasPlay != 0 {
		p.matchNumber = packet.Status.Match
	}
	if s.carriesPlay(p, packet) {
		s.acceptPlay(p, packet, newest)
	}
	if packet.Flags&wire.HasChunk != 0 {
		s.readMessages(p)
	}
	if packet.Flags&wire.Bye != 0 && s.state != closed {
		s.lose(p, nil)
	}
}

func (s *side) plausible(p *peer, packet *wire.Packet) bool {
	if packet.Flags&wire.HasChunk != 0 && s.passesOver(p, packet.Chunk.Kind) {
		packet.Flags &^= wire.HasChunk
	}
	if c := &packet.Chunk; p.BringsChunk(packet) && (!s.role.expects(p, c.Kind) || c.Total > uint32(compressedLimit(c.Kind))) {
		return false
	}
	return !s.carriesPlay(p, packet) || s.plausiblePlay(p, packet) && s.role.mayClaim(p, packet)
}

// passesOver reports whether a piece of a message is neither kept nor held against its sender.
func (s *side) passesOver(p *peer, kind byte) bool {
	// These are large, and their sender cannot know that they are no longer wanted.
	unwanted := (kind == stateKind || kind == sheetKind) && p.standing == dismissed || kind == stateKind && p.trace != nil && !p.trace.open()
	// Handling a message may run the game's code, which KeepAlive must not. Unacknowledged, it is sent again.
	return unwanted || s.away
}

func (s *side) readMessages(p *peer) {
	for s.state != closed {
		kind, data := p.NextMessage()
		if data == nil {
			return
		}
		if !s.role.expects(p, kind) || !s.role.handle(p, kind, data) {
			s.port.Invalid++
		}
	}
}

func (s *side) update() {
	s.meter.note(s.port.Now, s.period)
	s.role.step()
	if s.state == closed {
		return
	}
	for _, p := range s.peers {
		if p.presence != gone && p.Due() {
			p.Send(s.packetFor(p), s.period)
		}
	}
	if s.away {
		return
	}
	s.settleTraces()
	if s.state == closing && !slices.ContainsFunc(s.peers, s.busy) {
		s.close(s.outcome)
	}
}

// close ends the session for good. An outcome that it already has comes first.
func (s *side) close(outcome error) {
	if s.state == closed {
		return
	}
	for _, p := range s.peers {
		if p.presence != gone {
			p.SayGoodbye(s.packetFor(p))
		}
	}
	if s.state != closing {
		s.outcome = outcome
	} else if d, ok := errors.AsType[*Desync](s.outcome); ok {
		s.completeDesync(d)
	}
	s.leaveMatch()
	s.state = closed
}

func (s *side) emit(kind Kind, player int, err error) {
	e := Event{Kind: kind, Player: player, Err: err}
	if s.match != nil {
		e.Tick = s.match.Tick
	}
	s.work.events = append(s.work.events, e)
}

func (s *side) emitGameEvent(fate timeline.Fate, e timeline.Entry) {
	kind := [...]Kind{timeline.Announced: Announced, timeline.Confirmed: Confirmed, timeline.Cancelled: Cancelled}[fate]
	s.work.events = append(s.work.events, Event{Kind: kind, Tick: e.Tick, Player: -1, Emission: e.Emission, ID: e.ID})
}

// setStatus turns changes into events. reason is why any player left.
func (s *side) setStatus(now wire.Status, reason error) {
	was := s.status
	if now == was {
		return
	}
	s.status = now
	emitEach := func(kind Kind, players wire.Players, err error) {
		for player := range players.All() {
			s.emit(kind, player, err)
		}
	}
	emitEach(Left, now.Absent&^was.Absent, reason)
	emitEach(Joined, was.Absent&^now.Absent, nil)
	emitEach(Interrupted, now.Silent&^was.Silent, nil)
	emitEach(Resumed, was.Silent&^now.Silent&^now.Absent, nil)
	emitEach(Paused, now.Paused&^was.Paused, nil)
	emitEach(Unpaused, was.Paused&^now.Paused, nil)
	emitEach(RematchAsked, now.Rematch&^was.Rematch, nil)
}
