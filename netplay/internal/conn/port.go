// Package conn makes connections out of datagrams: the handshake, each
// connection's keys and sequence numbers, its ping, and its reliable messages.
// It knows of no match, and does no I/O.
package conn

import (
	"net"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// Port is what the connections of one session share: a clock, an outbox, and counts.
type Port struct {
	// Now is the session's time. The caller moves it.
	Now time.Duration
	// Damaged, Stale and Invalid count the datagrams that were dropped, as in netplay.Stats.
	Damaged, Stale, Invalid int64

	outbox   []outgoing
	outBytes []byte
	// A parsed packet refers to received, so sending has scratch of its own.
	received, sending [wire.MaxDatagram]byte
}

// outgoing is a datagram that ends at an offset in outBytes.
type outgoing struct {
	to  net.Addr
	end int
}

// Drain hands over the waiting datagrams, each valid only for its call.
func (p *Port) Drain(send func(to net.Addr, datagram []byte)) {
	from := 0
	for _, d := range p.outbox {
		send(d.to, p.outBytes[from:d.end])
		from = d.end
	}
	p.outbox, p.outBytes = p.outbox[:0], p.outBytes[:0]
}

// queue addresses what was last appended to outBytes.
func (p *Port) queue(to net.Addr) { p.outbox = append(p.outbox, outgoing{to, len(p.outBytes)}) }
