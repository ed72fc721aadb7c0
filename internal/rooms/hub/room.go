package hub

import (
	"slices"
	"sync"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// KeepFor is how long a room waits for a host that went without a goodbye.
const KeepFor = 30 * time.Second

// room is a host and its guests, who speak only with the host.
type room struct {
	hub        *Hub
	id, hostID frame.ID
	// opener is the address whose limit it counts against.
	opener *address

	mutex sync.Mutex
	// host is nil while it is away, and expiry then ends the room.
	host   *member
	expiry *time.Timer
	// guests is indexed by slot, with nil for a free one.
	guests []*member
	// release ends the room's claim in the cluster.
	release func()
	ended   bool
}

// member is a [Seat] in a room of this server.
type member struct {
	room   *room
	socket Socket
	id     frame.ID
	slot   byte
}

func (r *room) seatHost(socket Socket, terms frame.Terms) (Seat, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ended {
		return nil, frame.RoomTaken
	}
	if r.host != nil {
		r.host.socket.Close()
	}
	r.stopExpiry()
	r.host = &member{room: r, socket: socket}
	socket.Send(terms.Bytes())
	for _, guest := range r.guests {
		if guest != nil {
			r.announce(guest)
		}
	}
	return r.host, nil
}

func (r *room) seatGuest(hello frame.Hello, socket Socket) (Seat, error) {
	guest := &member{room: r, socket: socket, id: hello.Token.ID()}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// A newcomer needs a host that is there. One who returns takes only the host that it knows.
	if r.ended || hello.Host != r.hostID && (hello.Host != frame.ID{} || r.host == nil) {
		return nil, frame.NoRoom
	}
	slot := slices.IndexFunc(r.guests, func(m *member) bool { return m != nil && m.id == guest.id })
	if slot >= 0 {
		r.guests[slot].socket.Close()
	} else if slot = slices.Index(r.guests, nil); slot < 0 {
		if len(r.guests) >= r.hub.Limits.Guests {
			return nil, frame.RoomFull
		}
		slot = len(r.guests)
		r.guests = append(r.guests, nil)
	}
	guest.slot = byte(slot)
	r.guests[slot] = guest
	r.announce(guest)
	return guest, nil
}

func (r *room) announce(guest *member) {
	r.tellHost(append([]byte{frame.Arrived, guest.slot}, guest.id[:]...))
}

func (r *room) tellHost(f []byte) {
	if r.host != nil {
		r.host.socket.Send(f)
	}
}

func (r *room) guestAt(slot byte) *member {
	if int(slot) < len(r.guests) {
		return r.guests[slot]
	}
	return nil
}

func (m *member) Receive(f []byte) {
	r := m.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch isHost := m == r.host; {
	case !isHost && m != r.guestAt(m.slot):
		// A newer connection has its place.
	case f[0] == frame.Ping:
		m.socket.Send(f)
	case f[0] == frame.Bye && isHost:
		for _, guest := range r.guests {
			if guest != nil {
				guest.socket.Send(f)
			}
		}
		r.end()
	case f[0] == frame.Bye:
		m.socket.Close()
	case !isHost:
		f[1] = m.slot
		r.tellHost(f)
	case r.guestAt(f[1]) != nil:
		r.guests[f[1]].socket.Send(f)
	}
}

func (m *member) Leave() {
	r := m.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch m {
	case r.host:
		r.host = nil
		var expiry *time.Timer
		expiry = time.AfterFunc(KeepFor, func() {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			if r.expiry == expiry {
				r.end()
			}
		})
		r.expiry = expiry
	case r.guestAt(m.slot):
		r.guests[m.slot] = nil
		r.tellHost([]byte{frame.Left, m.slot})
	}
}

func (r *room) stopExpiry() {
	if r.expiry != nil {
		r.expiry.Stop()
		r.expiry = nil
	}
}

// end disconnects everyone. A guest that was not told goodbye looks for the room again.
func (r *room) end() {
	if r.ended {
		return
	}
	r.ended = true
	r.stopExpiry()
	r.hub.remove(r)
	if r.release != nil {
		r.release()
	}
	for _, m := range append(r.guests, r.host) {
		if m != nil {
			m.socket.Close()
		}
	}
	r.host, r.guests = nil, nil
}
