package netsim

import (
	"fmt"
	"net"
	"time"

	"github.com/sameframe/sameframe/netplay"
)

// Addr is the name of an endpoint.
type Addr string

// Network returns "netsim".
func (Addr) Network() string { return "netsim" }

func (a Addr) String() string { return string(a) }

// Network carries datagrams between its endpoints.
type Network struct {
	now        time.Duration
	dice       dice
	conditions Conditions
	endpoints  []*Endpoint
}

// New returns a network on which every path has the same conditions, until [Endpoint.SetPath].
// It panics if they fail [Conditions.Check].
func New(seed uint64, c Conditions) *Network {
	c.mustBeValid()
	return &Network{dice: newDice(seed), conditions: c}
}

// Now is the virtual time since the network was made.
func (n *Network) Now() time.Duration { return n.now }

// Endpoint adds a machine with that address.
func (n *Network) Endpoint(addr Addr) *Endpoint {
	e := &Endpoint{network: n, paths: map[*Endpoint]*path{}}
	e.Move(addr)
	n.endpoints = append(n.endpoints, e)
	return e
}

func (n *Network) find(addr net.Addr) *Endpoint {
	for _, e := range n.endpoints {
		if e.addr == addr {
			return e
		}
	}
	return nil
}

// Run lets virtual time pass, and makes the calls that fall due, in order.
func (n *Network) Run(d time.Duration) {
	end := n.now + max(d, 0)
	for {
		var next *Endpoint
		for _, e := range n.endpoints {
			if e.update != nil && e.due <= end && (next == nil || e.due < next.due) {
				next = e
			}
		}
		if next == nil {
			n.now = end
			return
		}
		n.now = next.due
		next.due += next.realTime(next.period)
		next.update()
	}
}

// Endpoint is one machine on a network, with a clock of its own.
type Endpoint struct {
	network *Network
	addr    net.Addr
	paths   map[*Endpoint]*path
	inbox   queue

	// The clock read base at the network's time since, and has gained drift parts in a million from then.
	base, since time.Duration
	drift       int64

	update      func()
	period, due time.Duration
}

const million = 1_000_000

// Addr is the endpoint's address.
func (e *Endpoint) Addr() net.Addr { return e.addr }

// Move changes the address, as when a phone leaves its Wi-Fi. What is sent to the old one is lost.
func (e *Endpoint) Move(addr Addr) {
	if other := e.network.find(addr); other != nil && other != e {
		panic(fmt.Sprintf("netsim: the address %q is taken; give each endpoint its own", addr))
	}
	e.addr = addr
}

// Every has [Network.Run] call update once a period by this endpoint's clock. Nil stops it.
func (e *Endpoint) Every(period time.Duration, update func()) {
	if update != nil && period <= 0 {
		panic(fmt.Sprintf("netsim: Every got a period of %v; it must be positive", period))
	}
	e.update, e.period, e.due = update, period, e.network.now+e.realTime(period)
}

// SetPath changes the conditions from this endpoint to another, in that direction only.
func (e *Endpoint) SetPath(to *Endpoint, c Conditions) {
	c.mustBeValid()
	e.pathTo(to).Conditions = c
}

func (e *Endpoint) pathTo(to *Endpoint) *path {
	p := e.paths[to]
	if p == nil {
		p = &path{Conditions: e.network.conditions}
		e.paths[to] = p
	}
	return p
}

// SetDrift makes the clock run fast, or slow: -0.005 loses half a percent.
func (e *Endpoint) SetDrift(drift float64) {
	if !(drift >= -0.5 && drift <= 0.5) {
		panic(fmt.Sprintf("netsim: a drift of %v is too much; use -0.5 to 0.5", drift))
	}
	e.base, e.since, e.drift = e.Now(), e.network.now, int64(drift*million)
}

// Jump steps the clock forward or back, as setting a wall clock does. Updates keep their pace.
func (e *Endpoint) Jump(d time.Duration) { e.base += d }

func (e *Endpoint) realTime(d time.Duration) time.Duration {
	return max(d*million/time.Duration(million+e.drift), 1)
}

func (e *Endpoint) clockAt(t time.Duration) time.Duration {
	passed := t - e.since
	return e.base + passed + passed/1000*time.Duration(e.drift)/1000
}

// Now implements netplay.Transport.
func (e *Endpoint) Now() time.Duration { return e.clockAt(e.network.now) }

// Send implements netplay.Transport.
func (e *Endpoint) Send(to net.Addr, data []byte) {
	if target := e.network.find(to); target != nil {
		e.pathTo(target).carry(e.network.dice, &target.inbox, netplay.Datagram{From: e.addr, Data: data, At: e.network.now})
	}
}

// Receive implements netplay.Transport.
func (e *Endpoint) Receive() (netplay.Datagram, bool) {
	from, data, at, ok := e.inbox.pop(e.network.now)
	return netplay.Datagram{From: from, Data: data, At: e.clockAt(at)}, ok
}
