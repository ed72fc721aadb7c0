// Package cluster joins meet servers through NATS.
//
// A room lives on its host's server, which subscribes to the room's subject. A
// guest's server publishes the guest's frames there, with a reply subject of that
// connection's own, on which the room's frames come back. Nothing is stored.
package cluster

import (
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

const (
	prefix = "sameframe.meet"
	// answerTimeout is shorter than a client's patience.
	answerTimeout = time.Second
	// forgetAfter frees the seat of a guest whose own server has died. That server would have dropped a silent one sooner.
	forgetAfter = 2 * time.Minute
	queued      = 1 << 14
)

// A message is a frame, or starts with one of these, which no frame does.
const (
	// claim has a room's ID and its host's, and is answered by a refusal or by nothing but its kind.
	claim = 0x70 + iota
	// admitted answers a hello, with the host's ID.
	admitted
	// hangUp ends a guest's connection, from either side.
	hangUp
)

// Node is one server's part in a cluster. It implements [hub.Cluster].
type Node struct {
	nats *nats.Conn
	hub  *hub.Hub
	// inbox starts the subject of each connection at this server.
	inbox string
	// messages is shared by all subscriptions, so that a room costs no goroutine.
	messages chan *nats.Msg
	closed   chan struct{}
	// visitors are other servers' guests in rooms here, by their subjects. Only dispatch uses them.
	visitors map[string]*visitor

	mutex sync.Mutex
	// tunnels are the guests here who are in rooms elsewhere, by their subjects.
	tunnels map[string]*tunnel
	serial  uint64
}

// Join connects to NATS, and stays connected.
func Join(urls string, h *hub.Hub, log *slog.Logger) (*Node, error) {
	conn, err := nats.Connect(urls, nats.Name("sameframe meet"), nats.NoEcho(), nats.CustomInboxPrefix(prefix+".inbox"),
		nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.PingInterval(5*time.Second),
		// Packets that waited out an outage would be of no use.
		nats.ReconnectBufSize(-1), nats.FlusherTimeout(answerTimeout), nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("lost NATS", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("NATS is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS failed", "error", err) }))
	if err != nil {
		// The URL may hold a password, so it is not repeated.
		return nil, fmt.Errorf("cannot join the servers at --nats: %w", err)
	}
	n := &Node{
		nats: conn, hub: h, inbox: conn.NewInbox() + ".", messages: make(chan *nats.Msg, queued), closed: make(chan struct{}),
		visitors: map[string]*visitor{}, tunnels: map[string]*tunnel{},
	}
	if _, err := conn.ChanSubscribe(n.inbox+"*", n.messages); err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot subscribe at --nats: %w", err)
	}
	go n.dispatch()
	return n, nil
}

// Connected reports whether NATS is within reach.
func (n *Node) Connected() bool { return n.nats.IsConnected() }

// Close sends the other servers' guests to look for their rooms again, and leaves.
func (n *Node) Close() {
	n.messages <- nil
	<-n.closed
}

func roomSubject(room frame.ID) string {
	return fmt.Sprintf("%s.%d.room.%x", prefix, frame.Version, room)
}

// send may lose a message. A client then hears nothing, and connects again.
func (n *Node) send(to, reply string, message []byte) {
	_ = n.nats.PublishMsg(&nats.Msg{Subject: to, Reply: reply, Data: message})
}

// Claim implements [hub.Cluster]. It subscribes before it asks, so that of two servers at once, at least one finds the other.
func (n *Node) Claim(room, host frame.ID) (release func(), err error) {
	subscription, err := n.nats.ChanSubscribe(roomSubject(room), n.messages)
	if err != nil {
		return nil, frame.NoCluster
	}
	release = func() { _ = subscription.Unsubscribe() }
	// With no answer the room is free, or NATS is down and it serves this server's clients meanwhile.
	answer, err := n.nats.Request(subscription.Subject, append(append([]byte{claim}, room[:]...), host[:]...), answerTimeout)
	if err == nil && len(answer.Data) > 0 && answer.Data[0] == frame.Refuse {
		release()
		return nil, frame.RoomTaken
	}
	return release, nil
}

// tunnel is the [hub.Seat] of a guest whose room is on another server.
type tunnel struct {
	node          *Node
	socket        hub.Socket
	room, subject string
	// answer gets the room's answer to the hello, once.
	answer   chan []byte
	answered bool
}

// Enter implements [hub.Cluster].
func (n *Node) Enter(hello frame.Hello, socket hub.Socket) (hub.Seat, frame.ID, error) {
	t := &tunnel{node: n, socket: socket, room: roomSubject(hello.Room), answer: make(chan []byte, 1)}
	n.mutex.Lock()
	n.serial++
	t.subject = n.inbox + strconv.FormatUint(n.serial, 36)
	n.tunnels[t.subject] = t
	n.mutex.Unlock()
	refusal := frame.NoCluster
	if n.nats.PublishRequest(t.room, t.subject, hello.Bytes()) == nil {
		select {
		case answer := <-t.answer:
			if answer[0] == admitted {
				return t, frame.ID(answer[1:]), nil
			}
			refusal = frame.Refusal(answer[1])
		case <-time.After(answerTimeout):
			// With NATS itself in reach, it is the room's server that has gone.
			if n.Connected() {
				refusal = frame.NoRoom
			}
		}
	}
	t.Leave()
	return nil, frame.ID{}, refusal
}

func (t *tunnel) Receive(f []byte) { t.node.send(t.room, t.subject, f) }

func (t *tunnel) Leave() {
	t.node.mutex.Lock()
	delete(t.node.tunnels, t.subject)
	t.node.mutex.Unlock()
	t.Receive([]byte{hangUp})
}

// deliver takes what comes back from the room.
func (t *tunnel) deliver(message []byte) {
	if len(message) == 0 {
		// This is how NATS says that nobody subscribes to the room.
		message = frame.NoRoom.Bytes()
	}
	isAnswer := message[0] == frame.Refuse && len(message) > 1 || message[0] == admitted && len(message) > len(frame.ID{})
	switch {
	case isAnswer && !t.answered:
		t.answered = true
		t.answer <- message
	case isAnswer || message[0] == hangUp:
		t.socket.Close()
	default:
		t.socket.Send(message)
	}
}

// visitor is the [hub.Socket] of another server's guest.
type visitor struct {
	node    *Node
	subject string
	seat    hub.Seat
	heardAt time.Time
}

func (v *visitor) Send(f []byte) { v.node.send(v.subject, "", f) }
func (v *visitor) Close()        { v.Send([]byte{hangUp}) }

func (n *Node) dispatch() {
	defer close(n.closed)
	sweep := time.NewTicker(forgetAfter / 4)
	defer sweep.Stop()
	for {
		select {
		case now := <-sweep.C:
			n.dismissSilentSince(now.Add(-forgetAfter))
		case m := <-n.messages:
			switch {
			case m == nil:
				n.dismissSilentSince(time.Now().Add(time.Second))
				_ = n.nats.FlushTimeout(answerTimeout)
				n.nats.Close()
				return
			case strings.HasPrefix(m.Subject, n.inbox):
				n.fromRoom(m)
			case len(m.Data) > 0 && m.Reply != "":
				n.toRoom(m)
			}
		}
	}
}

func (n *Node) dismissSilentSince(then time.Time) {
	for subject, v := range n.visitors {
		if v.heardAt.Before(then) {
			v.Close()
			v.seat.Leave()
			delete(n.visitors, subject)
		}
	}
}

func (n *Node) fromRoom(m *nats.Msg) {
	n.mutex.Lock()
	t := n.tunnels[m.Subject]
	n.mutex.Unlock()
	if t != nil {
		t.deliver(m.Data)
	}
}

func (n *Node) toRoom(m *nats.Msg) {
	const idSize = len(frame.ID{})
	v := n.visitors[m.Reply]
	switch kind := m.Data[0]; {
	case kind == claim && len(m.Data) == 1+2*idSize:
		answer := []byte{claim}
		if n.hub.Yield(frame.ID(m.Data[1:]), frame.ID(m.Data[1+idSize:])) != nil {
			answer = frame.RoomTaken.Bytes()
		}
		n.send(m.Reply, "", answer)
	case kind == frame.Enter && v == nil:
		n.send(m.Reply, "", n.admit(m))
	case kind == hangUp && v != nil:
		v.seat.Leave()
		delete(n.visitors, m.Reply)
	case kind == hangUp:
	case v == nil:
		// The room has moved here since that guest entered it.
		n.send(m.Reply, "", []byte{hangUp})
	case kind == frame.Ping || kind == frame.Bye || kind >= frame.Relayed && len(m.Data) > frame.Header:
		v.heardAt = time.Now()
		v.seat.Receive(m.Data)
	}
}

// admit returns the answer to a guest's hello.
func (n *Node) admit(m *nats.Msg) []byte {
	hello, err := frame.ParseHello(m.Data)
	v := &visitor{node: n, subject: m.Reply, heardAt: time.Now()}
	var host frame.ID
	if err == nil {
		v.seat, host, err = n.hub.Enter(hello, v)
	}
	if refusal, refused := errors.AsType[frame.Refusal](err); refused {
		return refusal.Bytes()
	}
	n.visitors[m.Reply] = v
	return append([]byte{admitted}, host[:]...)
}
