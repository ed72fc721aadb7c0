package conn

import (
	"math"
	"net"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	// InterruptAfter is the silence after which a connection counts as interrupted.
	InterruptAfter = 750 * time.Millisecond
	// probeEvery is the time between packets on an interrupted connection.
	probeEvery = 100 * time.Millisecond
	// echoEvery is the packets of play from one round-trip measurement to the next.
	echoEvery = 4
	sentSpan  = 1024
	// lastWordCopies is how often a last packet is sent, as nobody stays for its answer.
	lastWordCopies = 5
)

// Conn is the connection to one other peer.
type Conn struct {
	// Number is the first byte of its datagrams. The host chooses it.
	Number byte
	// HeardAt is when the newest packet came.
	HeardAt      time.Duration
	Ping, Jitter time.Duration

	port    *Port
	addr    net.Addr
	guest   wire.Nonce
	in, out *wire.Key

	sequence uint32
	sentAt   [sentSpan]time.Duration
	seen     wire.Seen

	sender      wire.Sender
	receiver    wire.Receiver
	owesReceipt bool
}

// Established reports whether the other end has shown that it has the keys.
func (c *Conn) Established() bool { return c.seen.Newest > 0 }

// Addr is where its newest packet came from.
func (c *Conn) Addr() net.Addr { return c.addr }

// Silence is the time since the newest packet came.
func (c *Conn) Silence() time.Duration { return c.port.Now - c.HeardAt }

// Loss is the share of recent packets that never came.
func (c *Conn) Loss() float64 { return c.seen.Loss() }

// Receive unseals a datagram into p. The whole packet is checked, by the connection
// and by plausible, before any of it is used; one that fails is only counted.
// plausible may clear HasChunk, to pass over a piece that will then be sent again.
// newest is false for a packet that another has overtaken.
func (c *Conn) Receive(at time.Duration, from net.Addr, datagram []byte, p *wire.Packet, plausible func() bool) (ok, newest bool) {
	body, sequence, sealed := c.in.Open(c.port.received[:0], datagram)
	switch {
	case !sealed:
		c.port.Damaged++
		return false, false
	case c.seen.Has(sequence):
		c.port.Stale++
		return false, false
	case !p.Parse(body) || !c.fitsStream(p) || !plausible():
		c.port.Invalid++
		return false, false
	}
	newest = sequence > c.seen.Newest
	c.seen.Add(sequence)
	if newest {
		// The keys identify a peer, so it may speak from a new address.
		c.Number, c.addr, c.HeardAt = datagram[0], from, at
	}
	if p.Flags&wire.HasEcho != 0 {
		c.measure(p, at)
	}
	if p.Flags&wire.HasReceipt != 0 {
		c.sender.Acknowledge(p.Receipt)
	}
	if c.BringsChunk(p) {
		c.receiver.Add(p.Chunk)
	}
	c.owesReceipt = c.owesReceipt || p.Flags&wire.HasChunk != 0
	return true, newest
}

// BringsChunk reports whether a packet has a piece of a message that has not come before.
func (c *Conn) BringsChunk(p *wire.Packet) bool {
	return p.Flags&wire.HasChunk != 0 && !c.receiver.Has(p.Chunk)
}

func (c *Conn) fitsStream(p *wire.Packet) bool {
	return (p.Flags&wire.HasReceipt == 0 || c.sender.Plausible(p.Receipt)) && (!c.BringsChunk(p) || c.receiver.Plausible(p.Chunk))
}

// measure smooths the round trip as TCP does.
func (c *Conn) measure(p *wire.Packet, at time.Duration) {
	back := uint32(uint16(c.sequence) - p.Echo)
	if back >= min(sentSpan, c.sequence) || p.HeldMillis > 500 {
		return
	}
	sample := max(at-c.sentAt[p.Echo%sentSpan]-time.Duration(p.HeldMillis)*time.Millisecond, 1)
	if c.Ping == 0 {
		c.Ping = sample
	}
	c.Jitter += ((sample - c.Ping).Abs() - c.Jitter) / 8
	c.Ping += (sample - c.Ping) / 8
}

// Post queues a reliable message, which must not change afterwards.
func (c *Conn) Post(kind byte, message []byte) { c.sender.Queue(kind, message) }

// Delivered reports whether every posted message has arrived.
func (c *Conn) Delivered() bool { return c.sender.Idle() }

// Undelivered counts the pieces of one kind of message that are not known to have arrived.
func (c *Conn) Undelivered(kind byte) int { return c.sender.Undelivered(kind) }

// NextMessage returns the next whole message that has come, or nil. Take them all
// before sending, as a receipt frees only the pieces that were taken.
func (c *Conn) NextMessage() (kind byte, message []byte) { return c.receiver.Next() }

// Due reports whether to send in this update. A silent peer is only probed.
func (c *Conn) Due() bool {
	return c.Established() && (c.Silence() <= InterruptAfter || c.port.Now-c.sentAt[c.sequence%sentSpan] >= probeEvery)
}

// Send sends the pieces of messages that are due, and then p, to which it adds its own parts.
// period is the time between two updates.
func (c *Conn) Send(p *wire.Packet, period time.Duration) {
	if !c.sender.Idle() {
		flags := p.Flags
		for chunk := range c.sender.Due(c.port.Now, max(c.Ping+2*c.Jitter+2*period, greetEvery)) {
			p.Flags, p.Chunk = wire.HasChunk, chunk
			c.seal(p)
		}
		p.Flags = flags
	}
	c.addReplies(p)
	c.seal(p)
}

// SayGoodbye sends p as the connection's last packet. An address that has yet to
// prove itself gets one copy, so that a forged connect gains no bytes.
func (c *Conn) SayGoodbye(p *wire.Packet) {
	copies := lastWordCopies
	if !c.Established() {
		if c.sequence == 0 {
			// This is a guest that does not know its number yet.
			return
		}
		copies = 1
	}
	c.owesReceipt = true
	c.addReplies(p)
	p.Flags |= wire.Bye
	for range copies {
		c.seal(p)
	}
}

func (c *Conn) addReplies(p *wire.Packet) {
	if c.owesReceipt {
		c.owesReceipt = false
		p.Flags |= wire.HasReceipt
		p.Receipt = c.receiver.Receipt()
	}
	if c.Established() && (c.sequence%echoEvery == 0 || p.Flags&wire.HasPlay == 0) {
		p.Flags |= wire.HasEcho
		p.Echo, p.HeldMillis = uint16(c.seen.Newest), uint32((c.Silence()+time.Millisecond/2)/time.Millisecond)
	}
}

func (c *Conn) seal(p *wire.Packet) {
	if c.sequence == math.MaxUint32 {
		// A number must never be used twice. After years of play, the connection times out.
		return
	}
	c.sequence++
	c.sentAt[c.sequence%sentSpan] = c.port.Now
	c.port.outBytes = c.out.Seal(c.port.outBytes, c.Number, c.sequence, p.Append(c.port.sending[:0]))
	c.port.queue(c.addr)
}
