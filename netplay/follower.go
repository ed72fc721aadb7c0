package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// follower is the role of a guest or a spectator, which speaks only with the host.
type follower struct {
	*side
	dialer *conn.Dialer
	build  build
	// wanted are the players that it asks for, if it cares which.
	wanted wire.Players
	// owedSheets are those that the host has asked to see.
	owedSheets []int
	// heard is the latest lobby, with no members until this peer is admitted.
	heard lobbyMessage
	// sentSerial is that of the latest wish sent.
	sentSerial uint32
	// host is also the side's only peer. Its connection is nil until the first welcome.
	host *peer
	// hostLeft is why the host is gone.
	hostLeft error
	// starts are the messages of the rematches that this peer has yet to follow, still compressed.
	starts [][]byte
	// snapshot is the message of that kind, until the start message comes.
	snapshot []byte
	// upcoming is the match to begin after switching.
	upcoming *startMessage
}

func newFollower(s *side, secret wire.Secret, hostAddr net.Addr, o *Options) (*follower, error) {
	if len(s.choices) == 0 {
		s.standing = watching
	}
	s.next = &RematchOptions{Record: o.Record}
	f := &follower{side: s, dialer: conn.NewDialer(&s.port, secret, hostAddr), build: describeBuild(s.game), wanted: o.wantedPlayers(), host: &peer{}}
	_, err := encode(f.join())
	return f, err
}

func (f *follower) join() *joinMessage {
	return &joinMessage{Build: f.build.summary, Name: f.name, Players: f.wanted, Choices: f.choices, Ready: f.ready, Serial: f.wishSerial}
}

func (f *follower) route(_ net.Addr, datagram []byte) *peer {
	if !conn.IsGreeting(datagram) {
		if f.dialer.Conn == nil {
			f.port.Damaged++
			return nil
		}
		return f.host
	}
	if err := f.dialer.Receive(datagram); err != nil {
		f.close(fmt.Errorf("%w: %w", ErrIncompatible, err))
	} else if offered := f.dialer.Conn; offered != nil && offered != f.host.Conn {
		f.host.Conn, f.sentSerial = offered, f.wishSerial
		f.peers = []*peer{f.host}
		if err := f.host.tryPost(f.join()); err != nil {
			f.close(err)
		}
	}
	return nil
}

func (f *follower) expects(p *peer, kind byte) bool {
	switch kind {
	case startKind:
		return len(f.starts) <= maxMatchesBehind
	case snapshotKind:
		return f.match == nil && f.snapshot == nil
	case endKind, lobbyKind, textKind, inquiryKind, digestsKind:
		return true
	case stateKind:
		return p.trace.open()
	}
	return false
}

func (f *follower) handle(p *peer, kind byte, data []byte) bool {
	switch kind {
	case startKind:
		if f.match != nil {
			f.starts = append(f.starts, data)
		} else if !dispatch(p, kind, data, f.enterFirst) {
			f.refuseStart()
		}
		return true
	case snapshotKind:
		f.snapshot = data
		return true
	case endKind:
		return dispatch(p, kind, data, f.handleEnd)
	case lobbyKind:
		return dispatch(p, kind, data, f.handleLobby)
	case textKind:
		return dispatch(p, kind, data, f.handleText)
	case inquiryKind:
		return dispatch(p, kind, data, f.handleInquiry)
	case digestsKind:
		return f.match != nil && dispatch(p, kind, data, f.handleDigests)
	}
	return dispatch(p, kind, data, handleState)
}

// refuseStart ends the session, as a message is not sent again.
func (f *follower) refuseStart() {
	f.port.Invalid++
	f.close(fmt.Errorf("%w: the guest cannot read the host's match; build both with the same sameframe", ErrIncompatible))
}

func (f *follower) handleEnd(p *peer, m *endMessage) bool {
	// A trace has more to report than this.
	if p.trace == nil {
		f.close(m.err())
	}
	return true
}

func (f *follower) mayClaim(_ *peer, packet *wire.Packet) bool {
	return packet.Status.Named()&^f.everyone == 0
}

func (f *follower) hear(p *peer, packet *wire.Packet) {
	if f.standing == catchingUp && packet.Flags&wire.Seated != 0 {
		f.standing = seated
	}
	if p.presence == interrupted && p.players == 0 {
		f.emit(Resumed, -1, nil)
	}
	p.presence = present
	now := packet.Status
	// To this peer it was the host that fell silent.
	now.Silent &^= f.local
	f.setStatus(now, nil)
}

func (f *follower) tell(packet *wire.Packet) {
	packet.Status = wire.Status{Match: f.status.Match}
	if f.pausing {
		packet.Status.Paused = f.local
	}
}

func (f *follower) peerGone(_ *peer, reason error) {
	f.hostLeft = cmp.Or(reason, ErrHostLeft)
	switch f.state {
	case waiting:
		f.close(f.hostLeft)
	case playing:
		f.state = draining
	}
}

func (f *follower) desynced(_ *peer, d *Desync) { f.state, f.outcome = closing, d }

func (f *follower) drop(int) error { return errors.New("only the host can drop a player") }

func (f *follower) plan(o RematchOptions) error {
	f.next = &o
	return nil
}

func (f *follower) step() {
	if !f.dialer.Connected() {
		f.dial()
		return
	}
	f.watchHost()
	f.answerInquiry()
	f.speak()
	if !f.away {
		f.runGame()
	} else if f.state == playing && f.standing == seated {
		f.advance()
	}
}

// runGame is the part of an update that calls the game's code.
func (f *follower) runGame() {
	switch {
	case f.state == switching:
		if !f.enter(f.upcoming) {
			f.refuseStart()
		}
		f.upcoming = nil
	case f.state == tracing && len(f.starts) > 0:
		// The host no longer has the ticks in doubt.
		f.host.trace.conclude()
	case (f.state == playing || f.state == draining) && len(f.starts) > 0:
		f.followRematch()
	}
	switch f.state {
	case playing:
		f.keepUp()
	case draining:
		f.drain()
	}
}

func (f *follower) dial() {
	if f.timeout > 0 && f.port.Now-f.connectedAt > f.timeout {
		advice := "check the address and the join code, and that the host's UDP port is open"
		if f.relayStage != noRelay {
			advice = "check that the host's game is running, and that both sessions have the room's code"
		}
		f.close(fmt.Errorf("%w: no answer from %v in %v; %s", ErrTimeout, f.dialer.Host, f.timeout, advice))
		return
	}
	f.dialer.Update()
}

func (f *follower) watchHost() {
	was := f.host.presence
	f.watch(f.host, f.timeout)
	if f.host.presence == was || f.host.presence == gone {
		return
	}
	if f.host.standing == seated && f.host.players == 0 {
		f.emit([...]Kind{present: Resumed, interrupted: Interrupted}[f.host.presence], -1, nil)
		return
	}
	now := f.status
	now.Silent &^= f.host.players
	if f.host.presence == interrupted {
		now.Silent |= f.host.players
	}
	f.setStatus(now, nil)
}

func (f *follower) keepUp() {
	m := f.match
	if f.standing == seated {
		f.advance()
	} else {
		m.Head = max(m.Head, min(m.Frontier(), f.host.head))
	}
	f.play(min(f.final(), m.Head))
}

// drain ends the session on a tick that the host had confirmed too.
func (f *follower) drain() {
	m := f.match
	last := min(f.final(), f.host.confirmed)
	m.Head = max(m.Head, last)
	f.play(last)
	if f.state == draining && m.Tick >= min(last, m.lastTick()) && len(f.starts) == 0 {
		f.close(f.hostLeft)
	}
}

// final is the latest tick whose inputs can no longer change: the host may yet
// drop a guest before an input that it has not received.
func (f *follower) final() sim.Tick {
	final := f.match.Frontier()
	// With other guests, being eager gains nothing: their inputs take as long.
	if f.standing == seated && (!f.eager || f.local|f.host.players != f.everyone) {
		for player := range f.local.All() {
			final = min(final, f.host.acked[player])
		}
	}
	return final
}

// enter begins this peer's side of a match, and reports whether the message fits.
func (f *follower) enter(start *startMessage) bool {
	if start.Yours.Count() != len(f.choices) || start.Yours&start.Hosts != 0 {
		return false
	}
	w, err := f.newWorld(start)
	if err != nil {
		f.close(fmt.Errorf("cannot start the host's match: %w", err))
		return true
	}
	if !start.fits(w) {
		return false
	}
	if f.match == nil {
		f.status.Absent = start.Absent
	}
	f.everyone, f.local = firstPlayers(w.Players()), start.Yours
	if f.standing != watching {
		f.standing = catchingUp
		if start.Seated {
			f.standing = seated
		}
	}
	f.host.standing = seated
	f.host.players, f.host.supplies = start.Hosts, f.everyone&^f.local
	f.host.progress = newProgress(w.Tick())
	f.beginMatch(w, start)
	for i, player := range slices.Collect(f.local.All())[:len(start.Pending)] {
		for _, input := range start.Pending[i] {
			f.host.acked[player]++
			f.match.Fill(player, f.host.acked[player], input)
		}
	}
	if f.host.presence == gone {
		f.state = draining
	}
	return true
}

// followRematch plays the match to where the host left it for the next.
func (f *follower) followRematch() {
	start, ok := decode[startMessage](startKind, f.starts[0])
	f.starts = slices.Delete(f.starts, 0, 1)
	m := f.match
	if !ok || start.Number != f.status.Match+1 || start.Yours != f.local || !start.Before.fits(m.Timeline) {
		f.refuseStart()
		return
	}
	t := start.Before
	for m.Tick < t.Last && !m.over {
		for player, inputs := range t.Inputs {
			m.Fill(player, m.Tick+1, inputs[len(inputs)-int(t.Last-m.Tick)])
		}
		m.Head = max(m.Head, m.Tick+1)
		m.Forget(f.agreed())
		if !f.confirm() {
			break
		}
	}
	if f.state == closed {
		return
	}
	f.takeClaim(f.host, claim{t.Last, t.Digest})
	if f.state == tracing {
		f.host.trace.conclude()
		return
	}
	if t.Finished && !m.finished {
		f.finish()
	}
	f.upcoming = start
	f.endMatch()
}
