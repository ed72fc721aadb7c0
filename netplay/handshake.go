package netplay

import (
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/internal/wire"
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

	host    net.Addr
	request []byte
	// welcome is the host's answer, and link the connection that it offers.
	welcome wire.Greeting
	link    *link
	knockAt time.Duration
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
	case g.Kind == wire.Hello:
		s.greet(from, wire.Welcome, g.Guest, d.nonce.Answer(g.Guest))
	case g.Kind != wire.Connect || g.Version != wire.Version || g.Host != d.nonce.Answer(g.Guest):
		s.stats.Stale++
	case len(s.links) < maxLinks:
		s.letIn(from, g)
	}
}

func (s *machine) receiveWelcome(g wire.Greeting) {
	d := &s.door
	switch {
	case g.Kind != wire.Welcome || g.Guest != d.nonce || g == d.welcome || len(s.links) > 0:
		s.stats.Stale++
	case g.Version != wire.Version:
		s.end(fmt.Errorf("%w: the netplay protocol is version %d at the host and %d at the guest; build both with the same sameframe",
			ErrIncompatible, g.Version, wire.Version))
	default:
		d.welcome, d.knockAt = g, 0
		d.link = &link{addr: d.host}
		d.link.out, d.link.in = d.secret.Keys(g.Guest, g.Host)
		d.link.sender.Queue(joinKind, d.request)
	}
}

func (s *machine) letIn(from net.Addr, g wire.Greeting) {
	d := &s.door
	if len(d.used) == mostUsed {
		// A new secret makes every earlier greeting worthless, so they can be forgotten.
		d.nonce, d.used = wire.NewNonce(), d.used[:0]
	}
	d.used = append(d.used, g.Guest)
	l := &link{addr: from, heardAt: s.clock.now, since: s.clock.now}
	l.in, l.out = d.secret.Keys(g.Guest, g.Host)
	for s.linkNumbered(l.number) != nil {
		l.number++
	}
	s.links = append(s.links, l)
}

func (s *machine) linkNumbered(number byte) *link {
	for _, l := range s.links {
		if l.number == number {
			return l
		}
	}
	return nil
}
