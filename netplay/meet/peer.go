package meet

import (
	"net"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/netplay"
)

// The kinds of relayed frame. The first three carry a datagram, and say how their sender hears the direct path.
const (
	// relayHeard: well. It relays only because the receiver asked.
	relayHeard = frame.Relayed + iota
	// relayQuiet: not just now, so the receiver should relay too.
	relayQuiet
	// relayLost: not at all, so a new one is needed.
	relayLost
	relaySignal
)

const (
	// quietAfter is the silence on the direct path after which the relay is used too.
	quietAfter = 100 * time.Millisecond
	// lostAfter is how long packets must come by the relay alone for the direct path to count as lost.
	lostAfter = 400 * time.Millisecond
)

// peer is the other end of one connection between the host and a guest. The room's mutex guards it.
type peer struct {
	room *Room
	id   frame.ID
	addr net.Addr
	// slot is a guest's number at the server, while it is seated.
	slot   byte
	seenAt time.Duration
	// last is the latest datagram, if it went by the direct path alone.
	last []byte

	// direct is the attempt that opened most recently, until it ends.
	direct *attempt
	// hearsDirect says that the peer's packets come directly, and heardDirect that ours arrive so.
	hearsDirect, heardDirect bool
	directAt, relayedAt      time.Duration
	// missed is how long packets have come by the relay alone. A pause in them counts for little, as it is the peer's and not the path's.
	missed time.Duration
	// askedUntil is when the peer's wish for relayed copies runs out.
	askedUntil time.Duration

	search
}

func newPeer(r *Room, id frame.ID) *peer { return &peer{room: r, id: id, addr: address(id)} }

func (p *peer) isDirect() bool { return p.hearsDirect && p.heardDirect }

func (p *peer) path() netplay.Path {
	if p.isDirect() {
		return netplay.Path{}
	}
	return netplay.Path{Relayed: true, Reason: p.obstacle()}
}

// send relays a datagram if that is needed. It returns the way to send it directly, if there is one.
func (p *peer) send(now time.Duration, data []byte) sendFunc {
	p.last = p.last[:0]
	switch {
	case !p.hearsDirect:
		p.relay(now, relayLost, data)
	case p.direct == nil || now-p.directAt > quietAfter:
		p.relay(now, relayQuiet, data)
	case now < p.askedUntil:
		p.relay(now, relayHeard, data)
	default:
		p.last = append(p.last, data...)
	}
	if p.direct == nil {
		return nil
	}
	return p.direct.send
}

// relayLast relays a datagram that the direct path refused, or may lose as it closes.
func (p *peer) relayLast() {
	if len(p.last) > 0 {
		p.relay(p.room.Now(), relayHeard, p.last)
	}
}

func (p *peer) relay(now time.Duration, kind byte, payload []byte) {
	if p.room.seated(p) {
		p.room.uplink.relay(now, kind, p.slot, payload)
	}
}

func (p *peer) hearDirect(now time.Duration, datagram []byte) {
	p.hearsDirect, p.missed = true, 0
	p.directAt, p.seenAt = now, now
	// A peer that heard nothing would be asking for the relay, if it could reach that.
	if now > p.askedUntil {
		p.heardDirect = true
	}
	p.room.deliver(p.addr, now, datagram)
}

func (p *peer) hearRelayed(now time.Duration, kind byte, payload []byte) {
	p.seenAt = now
	if kind == relaySignal {
		p.hearSignal(now, payload)
		return
	} else if kind < relayHeard || kind > relayLost {
		return
	}
	p.missed += min(now-p.relayedAt, quietAfter)
	p.relayedAt = now
	if p.missed > lostAfter {
		p.hearsDirect = false
	}
	p.heardDirect = kind != relayLost
	if kind != relayHeard {
		p.askedUntil = now + 2*quietAfter
	}
	p.room.deliver(p.addr, now, payload)
}
