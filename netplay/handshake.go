package netplay

import (
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	maxLinks   = 64
	knockEvery = 50 * time.Millisecond
	// mostUsed bounds the nonces that a host remembers.
	mostUsed = 1024
)

// door is the state of the handshake: hello, welcome, connect.
type door struct {
	secret wire.Secret
	// nonce is a guest's own. A host keeps its own secret, and derives one from it for each guest.
	nonce wire.Nonce
	// used is the nonces of the guests that the host has let in, so that none comes in twice.
	used []wire.Nonce
	// callers is the hellos that no connect has followed yet, oldest first. They are kept only to be counted.
	callers []caller

	host    net.Addr
	request []byte
	// welcome is the host's answer, and link the connection that it offers.
	welcome wire.Greeting
	link    *link
	knockAt time.Duration
	// A welcome that has led nowhere for patience is given up at renewAt.
	renewAt, patience time.Duration
}

type caller struct {
	nonce  wire.Nonce
	at     time.Duration
	hellos int64
}

func (s *machine) greet(to net.Addr, kind byte, guest, host wire.Nonce) {
	s.outBytes = append(s.outBytes, s.door.secret.Greet(wire.Greeting{Kind: kind, Version: wire.Version, Guest: guest, Host: host})...)
	s.outbox = append(s.outbox, outgoing{to, len(s.outBytes)})
}

// knock repeats a guest's greetings until the host has sealed a packet for it.
func (s *machine) knock() {
	d := &s.door
	if s.role == host || len(s.links) > 0 || s.clock.now < d.knockAt {
		return
	}
	if timeout := s.options.Timeout; timeout > 0 && s.clock.now > timeout {
		s.end(fmt.Errorf("%w: no answer from %v in %v; check the address and the join code, and that the host's UDP port is open",
			ErrTimeout, d.host, timeout))
		return
	}
	d.knockAt = s.clock.now + knockEvery
	if d.link != nil && s.clock.now > d.renewAt {
		// The host may have given up on this nonce, and takes none twice.
		d.nonce, d.link, d.patience = wire.NewNonce(), nil, min(2*d.patience, longestErrand)
	}
	// The hello goes on after a welcome, in case the host has restarted since.
	s.greet(d.host, wire.Hello, d.nonce, wire.Nonce{})
	if d.link != nil {
		s.greet(d.host, wire.Connect, d.nonce, d.welcome.Host)
	}
}

func (s *machine) receiveGreeting(from net.Addr, datagram []byte) {
	d := &s.door
	g, ok := d.secret.OpenGreeting(datagram)
	switch {
	case !ok:
		s.stats.Damaged++
	case s.role != host:
		s.receiveWelcome(g)
	case slices.Contains(d.used, g.Guest) || s.ending != nil:
		s.stats.Stale++
		s.answerAgain(from, g)
	case g.Kind == wire.Hello:
		s.noteCaller(g.Guest)
		s.greet(from, wire.Welcome, g.Guest, d.nonce.Answer(g.Guest))
	case g.Kind != wire.Connect || g.Host != d.nonce.Answer(g.Guest):
		s.stats.Stale++
	case g.Version != wire.Version:
		d.use(g.Guest)
		s.emit(Refused, -1, otherProtocol(wire.Version, g.Version))
	case len(s.links) < maxLinks:
		s.letIn(from, g)
	}
}

func otherProtocol(hosts, guests byte) error {
	return fmt.Errorf("%w: the netplay protocol is version %d at the host and %d at the guest; build both with the same sameframe",
		ErrIncompatible, hosts, guests)
}

// noteCaller remembers a hello. Only the connect that follows tells a live one
// from one that was recorded in another session.
func (s *machine) noteCaller(nonce wire.Nonce) {
	d := &s.door
	if i := slices.IndexFunc(d.callers, func(c caller) bool { return c.nonce == nonce }); i >= 0 {
		d.callers[i].hellos++
		return
	}
	d.callers = append(d.callers, caller{nonce, s.clock.now, 1})
	s.forgetCallers()
}

// forgetCallers counts the hellos that led nowhere.
func (s *machine) forgetCallers() {
	d := &s.door
	for len(d.callers) > maxLinks || len(d.callers) > 0 && s.clock.now-d.callers[0].at > defaultTimeout {
		s.stats.Stale += d.callers[0].hellos
		d.callers = slices.Delete(d.callers, 0, 1)
	}
}

// answerAgain serves a guest that has yet to get its first packet. Until it shows
// that it has the keys, each connect earns one smaller packet, wherever it came from.
func (s *machine) answerAgain(from net.Addr, g wire.Greeting) {
	for _, l := range s.links {
		if g.Kind == wire.Connect && l.guest == g.Guest && l.seen.Newest == 0 {
			l.addr = from
			s.sendState(l, 0)
		}
	}
}

func (s *machine) receiveWelcome(g wire.Greeting) {
	d := &s.door
	switch {
	case g.Kind != wire.Welcome || g.Guest != d.nonce || g == d.welcome || len(s.links) > 0:
		s.stats.Stale++
	case g.Version != wire.Version:
		// The connect lets the host name the difference too.
		for range goodbyes {
			s.greet(d.host, wire.Connect, d.nonce, g.Host)
		}
		s.end(otherProtocol(g.Version, wire.Version))
	default:
		d.welcome, d.knockAt, d.renewAt = g, 0, s.clock.now+d.patience
		d.link = &link{addr: d.host}
		d.link.out, d.link.in = d.secret.Keys(g.Guest, g.Host)
		d.link.sender.Queue(joinKind, d.request)
	}
}

// use spends a guest's nonce.
func (d *door) use(nonce wire.Nonce) {
	d.callers = slices.DeleteFunc(d.callers, func(c caller) bool { return c.nonce == nonce })
	if len(d.used) == mostUsed {
		// A new secret makes every earlier greeting worthless, so they can be forgotten.
		d.nonce, d.used = wire.NewNonce(), d.used[:0]
	}
	d.used = append(d.used, nonce)
}

func (s *machine) letIn(from net.Addr, g wire.Greeting) {
	d := &s.door
	d.use(g.Guest)
	l := &link{addr: from, guest: g.Guest, heardAt: s.clock.now, since: s.clock.now}
	l.in, l.out = d.secret.Keys(g.Guest, g.Host)
	for s.linkNumbered(l.number) != nil {
		l.number++
	}
	s.links = append(s.links, l)
	s.sendState(l, 0)
}

func (s *machine) linkNumbered(number byte) *link {
	for _, l := range s.links {
		if l.number == number {
			return l
		}
	}
	return nil
}
