package netplay

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// Transport is a session's network and clock. It may lose, repeat, damage and
// reorder datagrams. No method may block. If it also has a method Err() error,
// as [Socket] does, a session that times out adds that error to its own.
type Transport interface {
	// Now is the time since any fixed moment. A session survives jumps in it.
	Now() time.Duration
	// Receive returns the next datagram, if one waits. Its Data must last until the next call.
	Receive() (Datagram, bool)
	// Send keeps no reference to data. A datagram that cannot be sent counts as lost.
	Send(to net.Addr, data []byte)
}

// Relay is a [Transport] that finds its peers through a server, as a room of package meet does.
type Relay interface {
	Transport
	// Connected reports whether the server has let this peer in. A guest's timeout
	// starts once it has. An error is final, and ends a session that has no peer yet.
	Connected() (bool, error)
	// Path tells how datagrams travel to an address. The session shows it in [Member] and [PeerStats].
	Path(to net.Addr) Path
}

// Path is how packets travel between a guest and the host. Without a [Relay] it is always direct.
type Path struct {
	// Relayed says that they pass through a server.
	Relayed bool
	// Reason is why there is no direct path, for a player to read: one line of at most [MaxName] bytes.
	Reason string
}

// String is "direct" or "relay".
func (p Path) String() string {
	if p.Relayed {
		return "relay"
	}
	return "direct"
}

// Datagram is one packet from the network.
type Datagram struct {
	From net.Addr
	Data []byte
	// At is when it arrived, on the clock of Now. It keeps the game's own frame time out of the ping.
	At time.Duration
}

const (
	// socketQueue is the most datagrams that wait for an update.
	socketQueue = 512
	// maxKnownAddresses is twice a host's connections.
	maxKnownAddresses = 128
	// errWindowsTooLong is WSAEMSGSIZE, for a datagram that does not fit the buffer.
	errWindowsTooLong = syscall.Errno(10040)
)

// errNoUDP spares a page the imitation of a network that Go has there, on which nothing ever answers.
var errNoUDP = errors.New("a browser has no UDP; play by a link, with package netplay/meet")

// Socket is a [Transport] on a real network. It may serve one session after another.
type Socket struct {
	conn   net.PacketConn
	opened time.Time
	// Buffers go round: from free to the reader, to arrived, to lent, and back.
	arrived chan Datagram
	free    chan []byte
	lent    []byte
	closed  chan struct{}
	close   func() error

	mutex   sync.Mutex
	failure error
}

// Listen opens a UDP socket for a host. An address such as ":7000" serves both IPv4 and IPv6.
func Listen(address string) (*Socket, error) {
	if runtime.GOOS == "js" {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, errNoUDP)
	}
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	return NewSocket(conn), nil
}

// Dial looks up a host, such as "example.com:7000" or "[::1]:7000", and opens a
// UDP socket from which to reach it.
func Dial(address string) (*Socket, net.Addr, error) {
	if runtime.GOOS == "js" {
		return nil, nil, fmt.Errorf("cannot join %q: %w", address, errNoUDP)
	}
	to, err := net.ResolveUDPAddr("udp", address)
	if err == nil && to.Port == 0 {
		err = errors.New("it needs the host's port")
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot join %q: %w", address, err)
	}
	switch {
	case to.IP == nil || to.IP.Equal(net.IPv4zero):
		to.IP = net.IPv4(127, 0, 0, 1)
	case to.IP.IsUnspecified():
		to.IP = net.IPv6loopback
	}
	local := ":0"
	if to.IP.IsLoopback() {
		// This spares the player a firewall's question.
		local = "[::1]:0"
		if to.IP.To4() != nil {
			local = "127.0.0.1:0"
		}
	}
	socket, err := Listen(local)
	return socket, to, err
}

// NewSocket makes a transport of any packet connection, such as a relay's. It
// reads conn on a goroutine until [Socket.Close]. Its WriteTo must not block.
func NewSocket(conn net.PacketConn) *Socket {
	s := &Socket{
		conn: conn, opened: time.Now(), closed: make(chan struct{}),
		arrived: make(chan Datagram, socketQueue), free: make(chan []byte, socketQueue+2),
	}
	s.close = sync.OnceValue(func() error {
		close(s.closed)
		return conn.Close()
	})
	go s.read()
	return s
}

func (s *Socket) read() {
	readFrom := s.conn.ReadFrom
	if udp, ok := s.conn.(*net.UDPConn); ok {
		readFrom = readUDP(udp)
	}
	for {
		var buffer []byte
		select {
		case buffer = <-s.free:
		default:
			// The extra byte shows that a datagram is too long.
			buffer = make([]byte, MaxDatagram+1)
		}
		size, from, err := readFrom(buffer[:cap(buffer)])
		if errors.Is(err, errWindowsTooLong) {
			// Other systems cut it short. Either way, the session counts it as damaged.
			size, err = 0, nil
		}
		if err != nil {
			if s.fail(err); errors.Is(err, net.ErrClosed) {
				return
			}
			// Windows reports another peer's closed port this way, so carry on.
			time.Sleep(time.Millisecond)
			select {
			case <-s.closed:
				return
			default:
				continue
			}
		}
		select {
		case s.arrived <- Datagram{from, buffer[:size], s.Now()}:
		case <-s.closed:
			return
		}
	}
}

// readUDP is ReadFrom without an allocation for each datagram's address.
func readUDP(conn *net.UDPConn) func([]byte) (int, net.Addr, error) {
	known := map[netip.AddrPort]net.Addr{}
	return func(buffer []byte) (int, net.Addr, error) {
		size, from, err := conn.ReadFromUDPAddrPort(buffer)
		if err == nil && known[from] == nil {
			if len(known) == maxKnownAddresses {
				clear(known)
			}
			known[from] = net.UDPAddrFromAddrPort(from)
		}
		return size, known[from], err
	}
}

// Addr is the address that the socket listens on.
func (s *Socket) Addr() net.Addr { return s.conn.LocalAddr() }

// Now implements [Transport] with the monotonic clock.
func (s *Socket) Now() time.Duration { return time.Since(s.opened) }

// Receive implements [Transport].
func (s *Socket) Receive() (Datagram, bool) {
	select {
	case d := <-s.arrived:
		if s.lent != nil {
			s.free <- s.lent
		}
		s.lent = d.Data
		return d, true
	default:
		return Datagram{}, false
	}
}

// Send implements [Transport].
func (s *Socket) Send(to net.Addr, data []byte) {
	if _, err := s.conn.WriteTo(data, to); err != nil {
		s.fail(err)
	}
}

func (s *Socket) fail(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failure = err
}

// Err returns the latest error in sending or receiving. It may explain a timeout.
func (s *Socket) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.failure
}

// Close closes the connection. Close the session first, so that it can say goodbye.
func (s *Socket) Close() error { return s.close() }
