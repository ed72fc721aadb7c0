package server

import (
	"net"
	"net/netip"
	"sync"

	"github.com/sameframe/sameframe/internal/rooms/hub"
)

// spareConnections are for a page's downloads, and for telling a client that it has too many.
const spareConnections = 64

// listener bounds the TCP connections that the hub does not count: downloads, and those that are idle, refused or closing.
type listener struct {
	*net.TCPListener
	config *Config

	mutex sync.Mutex
	open  map[netip.Prefix]int
	total int
}

func (l *listener) Accept() (net.Conn, error) {
	for {
		tcp, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		from := parseAddress(tcp.RemoteAddr().String())
		if !l.admit(from) {
			_ = tcp.Close()
			continue
		}
		return &conn{Conn: tcp, tcp: tcp, drop: sync.OnceValue(func() error {
			l.release(from)
			return tcp.Close()
		})}, nil
	}
}

func (l *listener) admit(from netip.Addr) bool {
	limits, address := l.config.Limits, hub.AddressOf(from)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.total >= 2*limits.Connections+spareConnections || l.open[address] >= 2*limits.AddressConnections+spareConnections && !l.config.trusts(from) {
		return false
	}
	l.open[address]++
	l.total++
	return true
}

func (l *listener) release(from netip.Addr) {
	address := hub.AddressOf(from)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.total--
	if l.open[address]--; l.open[address] == 0 {
		delete(l.open, address)
	}
}
