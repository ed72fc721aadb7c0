package netplay

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// host is the role that admits peers, starts matches, relays inputs, and alone decides who has left.
type host struct {
	*side
	listener *conn.Listener
	build    build
	admits   func(Member) error
	shared   sharedLobby
	// barred are the players who were dropped, and whose places stay empty.
	barred wire.Players
}

func newHost(s *side, secret wire.Secret, o *Options) (*host, error) {
	h := &host{side: s, listener: conn.NewListener(&s.port, secret), build: describeBuild(s.game), admits: o.Admit}
	if err := cmp.Or(checkDeclared(s.game, o.Choices), h.plan(o.firstMatch())); err != nil {
		return nil, err
	}
	s.local = pick(s.everyone, o.wantedPlayers(), len(s.choices))
	if s.local.Count() != len(s.choices) {
		return nil, fmt.Errorf("the host's players do not fit a match of %d; set Match.Players", s.everyone.Count())
	}
	s.standing = seated
	s.status.Absent = s.everyone &^ s.local
	return h, nil
}

func (h *host) route(from net.Addr, datagram []byte) *peer {
	if conn.IsGreeting(datagram) {
		c, err := h.listener.Receive(from, datagram, h.state != closing)
		if err != nil {
			h.emit(Refused, -1, fmt.Errorf("%w: %w", ErrIncompatible, err))
		} else if c != nil {
			h.peers = append(h.peers, &peer{Conn: c, since: h.port.Now})
		}
		return nil
	}
	for _, p := range h.peers {
		if len(datagram) > 0 && p.Number == datagram[0] {
			return p
		}
	}
	h.port.Damaged++
	return nil
}

func (h *host) expects(p *peer, kind byte) bool {
	switch kind {
	case joinKind:
		return p.standing == connected && p.request == nil && p.comparison == nil
	case sheetKind:
		return p.comparison != nil
	case wishKind:
		return p.players != 0 && p.wishAllowance.has(h.port.Now, hostsPatience())
	case textKind:
		return p.standing != connected && p.textAllowance.has(h.port.Now, hostsPatience())
	case digestsKind:
		return h.match != nil && p.standing != connected
	case stateKind:
		return p.trace.open()
	}
	return false
}

func (h *host) handle(p *peer, kind byte, data []byte) bool {
	switch kind {
	case joinKind:
		return h.refuseUnless(dispatch(p, kind, data, h.handleJoin), p)
	case sheetKind:
		return h.refuseUnless(dispatch(p, kind, data, h.handleSheet), p)
	case wishKind:
		p.wishAllowance.spend(h.port.Now, hostsPatience())
		return dispatch(p, kind, data, h.handleWish)
	case textKind:
		p.textAllowance.spend(h.port.Now, hostsPatience())
		return dispatch(p, kind, data, h.handleText)
	case digestsKind:
		return dispatch(p, kind, data, h.handleGuestDigests)
	}
	return dispatch(p, kind, data, handleState)
}

// refuseUnless parts with a guest whose request was not understood. A message is not sent again, so it would wait for ever.
func (h *host) refuseUnless(understood bool, p *peer) bool {
	if !understood {
		h.refuse(p, fmt.Errorf("%w: the host cannot read the guest's request; build both with the same sameframe", ErrIncompatible))
	}
	return understood
}

func (h *host) handleGuestDigests(p *peer, list *digestsMessage) bool {
	if list.Match != h.status.Match {
		h.dismiss(p, fmt.Errorf("%w at or soon after tick %d of the match before", ErrDesync, list.First))
		return true
	}
	return h.handleDigests(p, list)
}

// mayClaim lets a guest speak only for its own players, and never declare them disconnected.
func (h *host) mayClaim(p *peer, packet *wire.Packet) bool {
	if packet.Status.Named()&^p.players != 0 || packet.Sent != 0 && p.standing != seated {
		return false
	}
	for player := range packet.Sent.All() {
		run := &packet.Runs[player]
		for tick := h.match.Known[player] + 1; tick <= run.Last(); tick++ {
			if run.Inputs[tick-run.First]&sim.Disconnected != 0 {
				return false
			}
		}
	}
	return true
}

func (h *host) hear(p *peer, packet *wire.Packet) { p.pausing = packet.Status.Paused != 0 }

func (h *host) tell(packet *wire.Packet) {
	packet.Status = h.status
	// The guests finish on the host's word, and the host on theirs.
	if h.lastTickAgreed() {
		packet.Flags |= wire.Done
	}
}

func (h *host) step() {
	h.listener.Update()
	h.watchPeers()
	h.gatherStatus()
	for _, text := range h.unsent {
		h.relay(&textMessage{Text: text, Name: h.name, Players: h.local})
	}
	h.unsent = nil
	if h.state == playing {
		h.coverForGuests()
		h.advance()
	}
	if !h.away {
		h.runGame()
	}
	if h.state != closing {
		h.shareLobby()
	}
}

// runGame is the part of an update that calls the game's code.
func (h *host) runGame() {
	if h.state == switching {
		h.startMatch()
		return
	}
	if h.state == playing {
		h.play(min(h.match.Frontier(), h.match.Head))
	}
	if h.state == waiting || h.state == playing {
		h.admitPeers()
		h.startWhenReady()
	}
}

func (h *host) watchPeers() {
	for i := len(h.peers) - 1; i >= 0; i-- {
		switch p := h.peers[i]; {
		case p.standing == dismissed:
			if !h.busy(p) {
				h.listener.Forget(p.Conn)
				h.peers = slices.Delete(h.peers, i, i+1)
			}
		case p.standing == connected && h.port.Now-p.since > longestExchange:
			h.lose(p, ErrTimeout)
		case p.players == 0 && h.timeout < 0:
			// Only a player is worth waiting for without end.
			h.watch(p, defaultTimeout)
		default:
			h.watch(p, h.timeout)
		}
	}
}

// gatherStatus joins what each peer says of itself.
func (h *host) gatherStatus() {
	now := wire.Status{Match: h.status.Match, Absent: h.status.Absent}
	if h.pausing {
		now.Paused = h.local
	}
	if h.ready {
		now.Rematch = h.local
	}
	for _, p := range h.peers {
		if !p.standing.admitted() {
			continue
		}
		if p.pausing {
			now.Paused |= p.players
		}
		if p.presence == interrupted {
			now.Silent |= p.players
		}
		if p.ready {
			now.Rematch |= p.players
		}
	}
	if h.match == nil {
		// Being ready for the first match is no request for a rematch.
		now.Rematch = 0
	}
	h.setStatus(now, nil)
}

// coverForGuests gives the inputs of absent players, seats those who have caught up, and drops those who never will.
func (h *host) coverForGuests() {
	m := h.match
	nextInput := m.Head + 1 + sim.Tick(h.delay)
	for player := range h.status.Absent.All() {
		m.Fill(player, nextInput, sim.Disconnected)
	}
	for _, p := range h.peers {
		if !p.standing.admitted() || p.trace != nil {
			continue
		}
		behind := m.Tick - p.agreed
		// After KeepAlive, it is the inputs far past the confirmed world that overwrite old ones.
		if max(behind, m.Head-timeline.MaxAhead-p.agreed) > timeline.MaxBehind {
			h.dismiss(p, fmt.Errorf("%w: it fell more than %d ticks behind", ErrDropped, timeline.MaxBehind))
		} else if p.standing == catchingUp && p.started {
			h.seatIfCaughtUp(p, behind, nextInput)
		}
	}
}

func (h *host) seatIfCaughtUp(p *peer, behind, nextInput sim.Tick) {
	trip := sim.Tick(min(p.Ping/h.period, timeline.MaxAhead/4))
	if behind > trip+2*catchUpBeyond {
		return
	}
	// Its first input is due only after it has had time to hear of this.
	for player := range p.players.All() {
		h.match.Fill(player, nextInput+trip, sim.Disconnected)
	}
	h.seat(p)
}

// seat makes a guest's inputs count.
func (h *host) seat(p *peer) {
	p.standing = seated
	now := h.status
	now.Absent &^= p.players
	h.setStatus(now, nil)
}

func (h *host) peerGone(p *peer, reason error) {
	if p.comparison != nil {
		h.concludeComparison(p)
	}
	h.dismiss(p, reason)
}

// dismiss parts with a peer, and tells it why.
func (h *host) dismiss(p *peer, reason error) {
	was := p.standing
	// A player's desync is about to end the match, and must still be reported.
	if was == dismissed || was == seated && p.trace != nil {
		return
	}
	p.standing, p.comparison, p.request = dismissed, nil, nil
	if was != connected {
		h.shared.version++
	}
	h.sayWhy(p, reason)
	switch was {
	case connected:
	case watching:
		h.emit(SpectatorLeft, -1, reason)
	default:
		now := h.status
		now.Absent |= p.players
		h.setStatus(now, reason)
	}
}

func (h *host) sayWhy(p *peer, reason error) {
	p.since = h.port.Now
	if p.presence != gone {
		p.post(newEndMessage(reason))
	}
}

// abort ends the session with outcome, once the followers have been told.
func (h *host) abort(outcome, told error) {
	h.state, h.outcome = closing, outcome
	for _, p := range h.peers {
		if p.standing != dismissed && p.trace == nil {
			h.sayWhy(p, told)
		}
	}
}

func (h *host) desynced(p *peer, d *Desync) {
	if p.standing == seated && h.state != closing {
		h.abort(d, fmt.Errorf("%w at tick %d between the host and players %v", ErrDesync, d.Tick, d.Players))
		return
	}
	h.work.desyncs = append(h.work.desyncs, d)
	h.dismiss(p, d)
}

func (h *host) drop(player int) error {
	switch {
	case player < 0 || !h.everyone.Has(player):
		return fmt.Errorf("there is no player %d; this match has players 0 to %d", player, h.everyone.Count()-1)
	case h.local.Has(player):
		return fmt.Errorf("player %d is the host's own; to end the match, call Close", player)
	}
	players := wire.Players(1) << player
	for _, p := range h.peers {
		if p.standing.admitted() && p.players.Has(player) {
			players = p.players
			h.dismiss(p, ErrDropped)
		}
	}
	if h.match != nil {
		h.barred |= players
	}
	return nil
}
