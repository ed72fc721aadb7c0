package netplay

import (
	"math"
	"net"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// phase is how far a connection has come.
type phase uint8

const (
	// greeted peers have the keys, but no place yet.
	greeted phase = iota
	admitted
	// dismissed peers are only being told why.
	dismissed
)

const (
	// echoEvery is the packets from one round-trip measurement to the next.
	echoEvery = 4
	sentSpan  = 1024
	// probeEvery is the time between packets to a peer that does not answer.
	probeEvery = 100 * time.Millisecond
)

// link is the connection to one other peer.
type link struct {
	number  byte
	guest   wire.Nonce
	addr    net.Addr
	in, out *wire.Key
	phase   phase
	// since is when the link was made, dismissed, or found to disagree.
	since time.Duration

	sequence uint32
	seen     wire.Seen
	sentAt   [sentSpan]time.Duration
	// heardAt is when the newest packet came.
	heardAt      time.Duration
	ping, jitter time.Duration
	interrupted  bool
	gone         bool

	sender      wire.Sender
	receiver    wire.Receiver
	owesReceipt bool

	// request is a join that the host has yet to decide on.
	request *joinMessage
	// players are those at the other end. seated is whether the guest's inputs count.
	players wire.Players
	seated  bool
	choices [][]byte

	pausing, wantsRematch bool
	progress
	inquiry *inquiry
}

func (s *machine) receive(at time.Duration, from net.Addr, datagram []byte) {
	if s.err != nil {
		return
	}
	s.stats.PacketsReceived++
	s.stats.BytesReceived += int64(len(datagram))
	var l *link
	switch {
	case len(datagram) == 0:
	case datagram[0] >= wire.Hello:
		s.receiveGreeting(from, datagram)
		return
	case s.role == host:
		l = s.linkNumbered(datagram[0])
	default:
		l = s.door.link
	}
	if l == nil {
		s.stats.Damaged++
		return
	}
	body, sequence, ok := l.in.Open(s.body[:0], datagram)
	switch p := &s.packet; {
	case !ok:
		s.stats.Damaged++
	case l.seen.Has(sequence) || l.gone:
		s.stats.Stale++
	case !p.Parse(body) || !s.plausible(l, p):
		s.stats.Invalid++
	default:
		if len(s.links) == 0 {
			l.number, s.links = datagram[0], append(s.links, l)
		}
		newest := sequence > l.seen.Newest
		l.seen.Add(sequence)
		if newest {
			// The keys identify a peer, so it may speak from a new address.
			l.addr, l.heardAt = from, at
		}
		s.accept(l, p, at, newest)
	}
}

// plausible checks all of a packet before any of it is used.
func (s *machine) plausible(l *link, p *wire.Packet) bool {
	if p.Flags&wire.HasReceipt != 0 && !l.sender.Plausible(p.Receipt) {
		return false
	}
	if c := p.Chunk; p.Flags&wire.HasChunk != 0 && !l.receiver.Has(c) {
		if !l.receiver.Plausible(c) || !s.expects(l, c.Kind) || c.Total > uint32(packedLimit(c.Kind)) {
			return false
		}
	}
	return !s.carriesPlay(l, p) || s.plausiblePlay(l, p)
}

func (s *machine) accept(l *link, p *wire.Packet, at time.Duration, newest bool) {
	if p.Flags&wire.HasEcho != 0 {
		l.measure(p, at)
	}
	if p.Flags&wire.HasReceipt != 0 {
		l.sender.Acknowledge(p.Receipt)
	}
	if s.carriesPlay(l, p) {
		s.acceptPlay(l, p, newest)
	}
	if p.Flags&wire.HasChunk != 0 {
		l.owesReceipt = true
		if !l.receiver.Has(p.Chunk) {
			l.receiver.Add(p.Chunk)
		}
	}
	// Handling a message may send, which reuses p.
	bye := p.Flags&wire.Bye != 0
	for p.Flags&wire.HasChunk != 0 && s.err == nil {
		kind, data := l.receiver.Next()
		if data == nil {
			break
		}
		s.handle(l, kind, data)
	}
	if bye && s.err == nil {
		s.lose(l, nil)
	}
}

// measure smooths the round trip as TCP does.
func (l *link) measure(p *wire.Packet, at time.Duration) {
	back := uint32(uint16(l.sequence) - p.Echo)
	if back >= min(sentSpan, l.sequence) || p.HeldMillis > 500 {
		return
	}
	sample := max(at-l.sentAt[p.Echo%sentSpan]-time.Duration(p.HeldMillis)*time.Millisecond, 1)
	if l.ping == 0 {
		l.ping = sample
	}
	l.jitter += ((sample - l.ping).Abs() - l.jitter) / 8
	l.ping += (sample - l.ping) / 8
}

// send makes an update's packets for one peer: one, unless a message is on its way.
func (s *machine) send(l *link) {
	now := s.clock.now
	if l.seen.Newest == 0 || now-l.heardAt > interruptAfter && now-l.sentAt[l.sequence%sentSpan] < probeEvery {
		return
	}
	if !l.sender.Idle() && !l.gone {
		for chunk := range l.sender.Due(now, max(l.ping+2*l.jitter+2*s.period, knockEvery)) {
			s.packet.Flags, s.packet.Chunk = wire.HasChunk, chunk
			s.seal(l)
		}
	}
	var flags wire.Flags
	if l.owesReceipt {
		flags, l.owesReceipt = wire.HasReceipt, false
	}
	s.sendState(l, flags)
}

func (s *machine) sendState(l *link, flags wire.Flags) {
	if l.gone {
		return
	}
	p := &s.packet
	if p.Flags = flags; flags&wire.HasReceipt != 0 {
		p.Receipt = l.receiver.Receipt()
	}
	if l.seen.Newest > 0 && (l.sequence%echoEvery == 0 || s.match == nil) {
		p.Flags |= wire.HasEcho
		p.Echo, p.HeldMillis = uint16(l.seen.Newest), uint32((s.clock.now-l.heardAt+time.Millisecond/2)/time.Millisecond)
	}
	if s.match != nil && l.phase == admitted {
		s.fillPlay(l, p)
	}
	s.seal(l)
}

func (s *machine) seal(l *link) {
	if l.sequence == math.MaxUint32 {
		// A number must never be used twice. After years of play, the link times out.
		return
	}
	l.sequence++
	l.sentAt[l.sequence%sentSpan] = s.clock.now
	s.outBytes = l.out.Seal(s.outBytes, l.number, l.sequence, s.packet.Append(s.body[:0]))
	s.outbox = append(s.outbox, outgoing{l.addr, len(s.outBytes)})
}
