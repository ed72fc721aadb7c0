package meet

import (
	"cmp"
	"context"
	"crypto/cipher"
	"crypto/rand"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/netplay"
)

const (
	// inboxSize is the most datagrams that wait for an update.
	inboxSize = 1024
	// checkEvery is the period of the room's timers.
	checkEvery = 50 * time.Millisecond
)

// platform is what differs between a native program, a browser and a test.
type platform struct {
	// dial connects to a server. It gives up on a step that takes longer than timeout.
	dial func(ctx context.Context, url string, timeout time.Duration) (socket, error)
	// ice and channel each make one try at a direct path. Either is nil where it does not exist.
	ice, channel func(context.Context, *attempt) error
}

// Room is the host and its guests, as one of them sees it. It is a [netplay.Relay],
// and may serve one session after another. Receive is for one goroutine at a time,
// and the other methods for any.
type Room struct {
	invitation invitation
	options    Options
	platform   platform
	isHost     bool
	token      frame.Token
	signalKey  cipher.AEAD
	opened     time.Time
	// life ends at Close, and with it every goroutine.
	life context.Context
	stop context.CancelFunc

	// Buffers go round: from free to inbox, to lent, and back.
	inbox chan netplay.Datagram
	free  chan []byte
	lent  []byte

	mutex sync.Mutex
	// uplink is nil while there is no connection to the server.
	uplink *uplink
	// terms are the latest welcome's.
	terms frame.Terms
	// failure is final. setback is why the latest try at connecting failed.
	failure, setback error
	// peers is the host for a guest, under the zero ID, and the guests for the host.
	peers map[frame.ID]*peer
}

var _ netplay.Relay = (*Room)(nil)

// address is a peer's on every path. It is a guest's ID, or zero for the host.
type address frame.ID

func (address) Network() string { return "meet" }

func (a address) String() string {
	if a == (address{}) {
		return "the host"
	}
	return fmt.Sprintf("guest %x", a[:8])
}

func newRoom(in invitation, isHost bool, o Options, p platform) *Room {
	r := makeRoom(in, isHost, o, p)
	go r.stayConnected()
	go r.runTimers()
	return r
}

func makeRoom(in invitation, isHost bool, o Options, p platform) *Room {
	o.ConnectTimeout = cmp.Or(o.ConnectTimeout, defaultConnectTimeout)
	r := &Room{
		invitation: in, options: o, platform: p, isHost: isHost, signalKey: in.code.signalKey(), opened: time.Now(),
		inbox: make(chan netplay.Datagram, inboxSize), free: make(chan []byte, inboxSize), peers: map[frame.ID]*peer{},
	}
	r.life, r.stop = context.WithCancel(context.Background())
	_, _ = rand.Read(r.token[:]) // It never fails.
	if !isHost {
		r.peers[frame.ID{}] = newPeer(r, frame.ID{})
	}
	return r
}

// Link is what the host shares, such as "https://play.example/#7GQ2-M9XK-04TD-WB6E". Whoever has it can enter.
func (r *Room) Link() string { return r.invitation.link() }

// Code is the join code in the link. Give it to every session, as netplay.Options.Code.
func (r *Room) Code() string { return r.invitation.code.String() }

// Host is the host's address, for [netplay.Join] and [netplay.Watch].
func (r *Room) Host() net.Addr { return address{} }

// Connected reports whether this peer is in the room at the server. It is false at
// first, and while a lost connection is made again, which a direct path outlasts. An
// error is final: the first connection failed, or the room is closed.
func (r *Room) Connected() (bool, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.uplink != nil, r.failure
}

// Err returns why the server is out of reach, or nil. It may explain a timeout.
func (r *Room) Err() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return cmp.Or(r.failure, r.setback)
}

// Path tells whether packets to a peer go directly, and if not, why.
func (r *Room) Path(to net.Addr) netplay.Path {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if p := r.peerAt(to); p != nil {
		return p.path()
	}
	return netplay.Path{Relayed: true, Reason: "not in the room"}
}

func (r *Room) peerAt(to net.Addr) *peer {
	if a, ok := to.(address); ok {
		return r.peers[frame.ID(a)]
	}
	return nil
}

// Now implements [netplay.Transport] with the monotonic clock.
func (r *Room) Now() time.Duration { return time.Since(r.opened) }

// Send implements [netplay.Transport].
func (r *Room) Send(to net.Addr, data []byte) {
	if len(data) == 0 || len(data) > netplay.MaxDatagram {
		return
	}
	var sendDirect sendFunc
	r.mutex.Lock()
	p := r.peerAt(to)
	if p != nil {
		sendDirect = p.send(r.Now(), data)
	}
	r.mutex.Unlock()
	if sendDirect != nil && !sendDirect(data) {
		r.mutex.Lock()
		p.relayLast()
		r.mutex.Unlock()
	}
}

// Receive implements [netplay.Transport].
func (r *Room) Receive() (netplay.Datagram, bool) {
	select {
	case d := <-r.inbox:
		r.recycle(r.lent)
		r.lent = d.Data
		return d, true
	default:
		return netplay.Datagram{}, false
	}
}

// deliver queues a copy of a datagram, or drops it.
func (r *Room) deliver(from net.Addr, at time.Duration, data []byte) {
	if len(data) > netplay.MaxDatagram {
		return
	}
	var buffer []byte
	select {
	case buffer = <-r.free:
	default:
	}
	buffer = append(buffer[:0], data...)
	select {
	case r.inbox <- netplay.Datagram{From: from, Data: buffer, At: at}:
	default:
		r.recycle(buffer)
	}
}

func (r *Room) recycle(buffer []byte) {
	select {
	case r.free <- buffer:
	default:
	}
}

func (r *Room) runTimers() {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		select {
		case <-r.life.Done():
			return
		case <-ticker.C:
		}
		r.mutex.Lock()
		now := r.Now()
		if r.uplink != nil {
			r.uplink.check(now)
		}
		if r.isHost {
			r.forgetAbsent(now)
		} else if r.uplink != nil {
			r.peers[frame.ID{}].seek(now)
		}
		r.mutex.Unlock()
	}
}

// Close leaves the room, and closes it if this is the host. Close the session first:
// its goodbye is then delivered, which natively takes up to a second. In a browser
// it does not block, so an event handler may call it.
func (r *Room) Close() error {
	r.mutex.Lock()
	u := r.uplink
	if u != nil {
		for _, p := range r.peers {
			p.relayLast()
		}
		u.send(r.Now(), []byte{frame.Bye})
	}
	r.uplink, r.failure = nil, cmp.Or(r.failure, fmt.Errorf("%w: %w", ErrNoRoom, net.ErrClosed))
	r.mutex.Unlock()
	if u != nil {
		u.socket.flush()
	}
	r.stop()
	return nil
}
