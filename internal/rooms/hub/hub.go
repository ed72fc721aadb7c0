// Package hub keeps a meet server's rooms, relays within them, and holds clients
// to their limits. It does no I/O: frames come in through a [Client], and go out
// through a [Socket].
package hub

import (
	"net/netip"
	"sync"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// Socket is the way to one client. No method may block, or call the hub.
type Socket interface {
	// Send keeps no reference to the frame. It may drop a relayed one, and no other.
	Send(frame []byte)
	// Close ends the connection after the frames that were sent.
	Close()
}

// Seat is a client's place in a room, on this server or another.
type Seat interface {
	// Receive takes a ping, a goodbye or a relayed frame, which it may change.
	Receive(frame []byte)
	// Leave says that the client's connection has ended.
	Leave()
}

// Cluster is the other servers. Its errors are of type [frame.Refusal].
type Cluster interface {
	// Claim makes a room known to the others until release is called, unless one of
	// them has it for another host.
	Claim(room, host frame.ID) (release func(), err error)
	// Enter is [Hub.Enter] at whichever server has the room.
	Enter(hello frame.Hello, socket Socket) (seat Seat, host frame.ID, err error)
}

// Limits bound what clients can cost. An address is an IPv4 address or an IPv6 /64.
type Limits struct {
	Rooms, Connections int
	// Guests is for each room.
	Guests                           int
	AddressRooms, AddressConnections int
	// Rate is the bytes a second from one connection. An address may send four times as much.
	Rate int
}

// DefaultLimits leave room for seven players and every spectator, and for a snapshot's 1 MB a second.
func DefaultLimits() Limits {
	return Limits{Rooms: 10_000, Connections: 30_000, Guests: 48, AddressRooms: 32, AddressConnections: 128, Rate: 2 << 20}
}

// Hub is one server's rooms. Set its fields before the first use.
type Hub struct {
	Limits Limits
	// STUN is the address that clients are told; see [frame.Terms].
	STUN string
	// Cluster is nil for a server on its own.
	Cluster Cluster

	// mutex is taken after a room's, and never for a relayed frame.
	mutex       sync.Mutex
	rooms       map[frame.ID]*room
	addresses   map[netip.Prefix]*address
	connections int
}

// address is what all the clients at one address share.
type address struct {
	prefix netip.Prefix
	// The hub's mutex guards the counts.
	rooms, connections int

	mutex     sync.Mutex
	allowance frame.Allowance
}

// AddressOf is what the limits count as one address.
func AddressOf(ip netip.Addr) netip.Prefix {
	ip = ip.Unmap()
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix
}

// Counts returns how many rooms and connections there are.
func (h *Hub) Counts() (rooms, connections int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return len(h.rooms), h.connections
}

// Connect admits a new connection, or returns a [frame.Refusal]. Call the client's Gone when it ends.
func (h *Hub) Connect(from netip.Addr, socket Socket) (*Client, error) {
	prefix := AddressOf(from)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.addresses == nil {
		h.rooms, h.addresses = map[frame.ID]*room{}, map[netip.Prefix]*address{}
	}
	a := h.addresses[prefix]
	switch {
	case h.connections >= h.Limits.Connections:
		return nil, frame.ServerFull
	case a == nil:
		a = &address{prefix: prefix, allowance: frame.Allowance{PerSecond: 4 * h.Limits.Rate}}
		h.addresses[prefix] = a
	case a.connections >= h.Limits.AddressConnections:
		return nil, frame.TooManyConnections
	}
	a.connections++
	h.connections++
	return &Client{hub: h, socket: socket, address: a, allowance: frame.Allowance{PerSecond: h.Limits.Rate}}, nil
}

func (h *Hub) disconnect(a *address) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.connections--
	a.connections--
	h.forgetIfUnused(a)
}

func (h *Hub) forgetIfUnused(a *address) {
	if a.rooms+a.connections == 0 {
		delete(h.addresses, a.prefix)
	}
}

func (h *Hub) find(id frame.ID) *room {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.rooms[id]
}

// open returns the room of a host that is new or has come back.
func (h *Hub) open(id, host frame.ID, from *address) (*room, error) {
	r, isNew, err := h.reserve(id, host, from)
	if !isNew || h.Cluster == nil {
		return r, err
	}
	release, err := h.Cluster.Claim(id, host)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case err != nil:
		r.end()
	case r.ended:
		release()
	default:
		r.release = release
	}
	return r, err
}

func (h *Hub) reserve(id, host frame.ID, from *address) (r *room, isNew bool, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch r = h.rooms[id]; {
	case r != nil && r.hostID != host:
		return nil, false, frame.RoomTaken
	case r != nil:
		return r, false, nil
	case len(h.rooms) >= h.Limits.Rooms:
		return nil, false, frame.ServerFull
	case from.rooms >= h.Limits.AddressRooms:
		return nil, false, frame.TooManyRooms
	}
	from.rooms++
	r = &room{hub: h, id: id, hostID: host, opener: from}
	h.rooms[id] = r
	return r, true, nil
}

func (h *Hub) remove(r *room) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	delete(h.rooms, r.id)
	r.opener.rooms--
	h.forgetIfUnused(r.opener)
}

// Enter seats a guest in a room of this server, or returns a [frame.Refusal].
func (h *Hub) Enter(hello frame.Hello, socket Socket) (seat Seat, host frame.ID, err error) {
	r := h.find(hello.Room)
	if r == nil {
		return nil, host, frame.NoRoom
	}
	seat, err = r.seatGuest(hello, socket)
	return seat, r.hostID, err
}

// Yield gives up a room whose host has come back on another server. It refuses any other host.
func (h *Hub) Yield(id, host frame.ID) error {
	r := h.find(id)
	if r == nil {
		return nil
	}
	if r.hostID != host {
		return frame.RoomTaken
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.end()
	return nil
}
