package meet

import (
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

const (
	// forgetAfter is how long the host remembers a guest that is on neither path.
	forgetAfter = time.Minute
	// maxPeers bounds what guests who come and go can cost the host.
	maxPeers = 2 * (frame.MaxGuests + 1)
)

// seat notes the slot of a guest that has arrived or come back.
func (r *Room) seat(u *uplink, now time.Duration, slot byte, id frame.ID) {
	if r.peers[id] == nil {
		if len(r.peers) == maxPeers {
			r.forget(r.longestAbsent())
		}
		r.peers[id] = newPeer(r, id)
	}
	p := r.peers[id]
	p.slot, p.seenAt = slot, now
	u.slots[slot] = p
}

// seated reports whether the relay can reach a peer.
func (r *Room) seated(p *peer) bool {
	return r.uplink != nil && (!r.isHost || r.uplink.slots[p.slot] == p)
}

// longestAbsent finds one in a full table, which has more peers than there are slots.
func (r *Room) longestAbsent() (absent *peer) {
	for _, p := range r.peers {
		if !r.seated(p) && (absent == nil || p.seenAt < absent.seenAt) {
			absent = p
		}
	}
	return absent
}

func (r *Room) forgetAbsent(now time.Duration) {
	for _, p := range r.peers {
		if !r.seated(p) && now-p.seenAt > forgetAfter {
			r.forget(p)
		}
	}
}

func (r *Room) forget(p *peer) {
	p.direct.cancel()
	p.trying.cancel()
	delete(r.peers, p.id)
}
