package conn

import (
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	// Max is the most connections of one host.
	Max        = 64
	greetEvery = 50 * time.Millisecond
	// handshakeTimeout is how long each side first waits for the other's next step.
	handshakeTimeout = 5 * time.Second
	maxPatience      = 2 * time.Minute
	// maxSpent bounds the nonces that a host remembers.
	maxSpent = 1024
)

// IsGreeting tells a datagram of the handshake from one of a connection.
func IsGreeting(datagram []byte) bool { return len(datagram) > 0 && datagram[0] >= wire.Hello }

// VersionError is a handshake between two versions of the protocol.
type VersionError struct{ Host, Guest byte }

func (e *VersionError) Error() string {
	return fmt.Sprintf("the netplay protocol is version %d at the host and %d at the guest; build both with the same sameframe", e.Host, e.Guest)
}

// greeter seals and opens the three greetings: hello, welcome and connect.
type greeter struct {
	port   *Port
	secret wire.Secret
	nonce  wire.Nonce
}

func (g *greeter) greet(to net.Addr, kind byte, guest, host wire.Nonce) {
	g.port.outBytes = append(g.port.outBytes, g.secret.Greet(wire.Greeting{Kind: kind, Version: wire.Version, Guest: guest, Host: host})...)
	g.port.queue(to)
}

// Listener is the host's side of the handshake. It keeps its nonce secret, and derives one from it for each guest.
type Listener struct {
	greeter
	conns []*Conn
	// spent is the nonces of the guests that have connected, so that none does so twice.
	spent []wire.Nonce
	// unanswered is the hellos that no connect has followed yet, oldest first. They are kept only to be counted.
	unanswered []hello
}

type hello struct {
	nonce  wire.Nonce
	at     time.Duration
	copies int64
}

// NewListener waits for guests who know the secret.
func NewListener(port *Port, secret wire.Secret) *Listener {
	return &Listener{greeter: greeter{port, secret, wire.NewNonce()}}
}

// Receive takes a greeting, and returns the connection that it completes, if any.
// Unless accepting, it serves only guests that have one already.
func (l *Listener) Receive(from net.Addr, datagram []byte, accepting bool) (*Conn, error) {
	g, ok := l.secret.OpenGreeting(datagram)
	switch {
	case !ok:
		l.port.Damaged++
	case !accepting || slices.Contains(l.spent, g.Guest):
		l.port.Stale++
		l.answerAgain(from, g)
	case g.Kind == wire.Hello:
		l.noteHello(g.Guest)
		l.greet(from, wire.Welcome, g.Guest, l.nonce.Answer(g.Guest))
	case g.Kind != wire.Connect || g.Host != l.nonce.Answer(g.Guest):
		l.port.Stale++
	case g.Version != wire.Version:
		l.spend(g.Guest)
		return nil, &VersionError{wire.Version, g.Version}
	case len(l.conns) < Max:
		return l.accept(from, g), nil
	}
	return nil, nil
}

func (l *Listener) accept(from net.Addr, g wire.Greeting) *Conn {
	l.spend(g.Guest)
	c := &Conn{port: l.port, addr: from, guest: g.Guest, HeardAt: l.port.Now}
	c.in, c.out = l.secret.Keys(g.Guest, g.Host)
	for slices.ContainsFunc(l.conns, func(other *Conn) bool { return other.Number == c.Number }) {
		c.Number++
	}
	l.conns = append(l.conns, c)
	c.seal(&wire.Packet{})
	return c
}

// Forget frees a connection's number.
func (l *Listener) Forget(c *Conn) {
	l.conns = slices.DeleteFunc(l.conns, func(other *Conn) bool { return other == c })
}

// answerAgain serves a guest that has yet to get its first packet. Until it shows
// that it has the keys, each connect earns one smaller packet, wherever it came from.
func (l *Listener) answerAgain(from net.Addr, g wire.Greeting) {
	for _, c := range l.conns {
		if g.Kind == wire.Connect && c.guest == g.Guest && !c.Established() {
			c.addr = from
			c.seal(&wire.Packet{})
		}
	}
}

func (l *Listener) spend(nonce wire.Nonce) {
	l.unanswered = slices.DeleteFunc(l.unanswered, func(h hello) bool { return h.nonce == nonce })
	if len(l.spent) == maxSpent {
		// A new nonce makes every earlier greeting worthless, so they can be forgotten.
		l.nonce, l.spent = wire.NewNonce(), l.spent[:0]
	}
	l.spent = append(l.spent, nonce)
}

// noteHello remembers a hello. Only the connect that follows tells a live one
// from one that was recorded in another session.
func (l *Listener) noteHello(nonce wire.Nonce) {
	if i := slices.IndexFunc(l.unanswered, func(h hello) bool { return h.nonce == nonce }); i >= 0 {
		l.unanswered[i].copies++
		return
	}
	l.unanswered = append(l.unanswered, hello{nonce, l.port.Now, 1})
	l.Update()
}

// Update counts as stale the hellos that led nowhere.
func (l *Listener) Update() {
	for len(l.unanswered) > Max || len(l.unanswered) > 0 && l.port.Now-l.unanswered[0].at > handshakeTimeout {
		l.port.Stale += l.unanswered[0].copies
		l.unanswered = slices.Delete(l.unanswered, 0, 1)
	}
}

// Dialer is a guest's side of the handshake.
type Dialer struct {
	greeter
	// Host is the address that it greets.
	Host net.Addr
	// Conn is the connection that the latest welcome offered, or nil. The handshake is over once it is established.
	Conn *Conn

	welcome wire.Greeting
	greetAt time.Duration
	// A welcome that has led nowhere for patience is given up at renewAt.
	renewAt, patience time.Duration
}

// NewDialer greets the host from the first [Dialer.Update] on.
func NewDialer(port *Port, secret wire.Secret, host net.Addr) *Dialer {
	return &Dialer{greeter: greeter{port, secret, wire.NewNonce()}, Host: host, patience: handshakeTimeout}
}

// Connected reports whether the host has sealed a packet for this guest.
func (d *Dialer) Connected() bool { return d.Conn != nil && d.Conn.Established() }

// Update repeats the greetings. Call it until the dialer is connected.
func (d *Dialer) Update() {
	if d.port.Now < d.greetAt {
		return
	}
	d.greetAt = d.port.Now + greetEvery
	if d.Conn != nil && d.port.Now > d.renewAt {
		// The host may have given up on this nonce, and takes none twice.
		d.nonce, d.Conn = wire.NewNonce(), nil
		d.patience = min(2*d.patience, maxPatience)
	}
	// The hello goes on after a welcome, in case the host has restarted since.
	d.greet(d.Host, wire.Hello, d.nonce, wire.Nonce{})
	if d.Conn != nil {
		d.greet(d.Host, wire.Connect, d.nonce, d.welcome.Host)
	}
}

// Receive takes a greeting. An error ends the handshake.
func (d *Dialer) Receive(datagram []byte) error {
	g, ok := d.secret.OpenGreeting(datagram)
	switch {
	case !ok:
		d.port.Damaged++
	case g.Kind != wire.Welcome || g.Guest != d.nonce || g == d.welcome || d.Connected():
		d.port.Stale++
	case g.Version != wire.Version:
		// The connect lets the host name the difference too.
		for range lastWordCopies {
			d.greet(d.Host, wire.Connect, d.nonce, g.Host)
		}
		return &VersionError{g.Version, wire.Version}
	default:
		d.welcome = g
		d.greetAt, d.renewAt = 0, d.port.Now+d.patience
		d.Conn = &Conn{port: d.port, addr: d.Host}
		d.Conn.out, d.Conn.in = d.secret.Keys(g.Guest, g.Host)
	}
	return nil
}
