package server

import (
	"errors"
	"net"
	"sync"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

const (
	// Past congestedAt bytes of backlog a client loses relayed frames, and past maxBacklog its connection.
	congestedAt = 64 << 10
	maxBacklog  = 128 << 10
	// kernelBuffer carries 1 MB a second over a 250 ms round trip, and keeps a stalled client from pinning megabytes.
	kernelBuffer = 256 << 10
	// lingerFor is how long the last frames of a connection may take.
	lingerFor = time.Second
)

var errSlowReader = errors.New("the client does not read")

// conn is a TCP connection, below TLS, whose writes never block once it carries a
// WebSocket. The goroutine that reads a frame can then write it to its receiver,
// which spares a second goroutine for each client and a wake-up for each packet.
type conn struct {
	net.Conn
	tcp *net.TCPConn
	// drop closes it at once, and frees its place at the listener.
	drop func() error
	// allowance bounds what the hub never sees, such as WebSocket pings and empty fragments.
	allowance frame.Allowance

	mutex sync.Mutex
	// writeNow is set for a WebSocket. It writes what the kernel takes without waiting.
	writeNow func([]byte) int
	// backlog is what it did not take. A goroutine drains that while there is any.
	backlog []byte
	closing bool
}

// upgrade is called before anything else reads or writes the connection as a WebSocket.
func (c *conn) upgrade(rate int) {
	_ = c.tcp.SetWriteBuffer(kernelBuffer) // The default only costs more memory.
	c.allowance.PerSecond = 2 * rate
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.writeNow = immediateWriter(c.tcp)
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.allowance.PerSecond > 0 && !c.allowance.Spend(time.Now(), n) {
		return 0, frame.TooFast
	}
	return n, err
}

func (c *conn) Write(p []byte) (int, error) {
	c.mutex.Lock()
	if c.writeNow == nil {
		c.mutex.Unlock()
		return c.Conn.Write(p)
	}
	defer c.mutex.Unlock()
	rest := p
	switch {
	case c.closing:
		return 0, net.ErrClosed
	case len(c.backlog) > maxBacklog:
		return 0, errors.Join(errSlowReader, c.drop())
	case len(c.backlog) == 0:
		if rest = p[c.writeNow(p):]; len(rest) > 0 {
			go c.drain()
		}
	}
	c.backlog = append(c.backlog, rest...)
	return len(p), nil
}

func (c *conn) drain() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for len(c.backlog) > 0 {
		batch := c.backlog
		c.mutex.Unlock()
		_, err := c.Conn.Write(batch)
		c.mutex.Lock()
		c.backlog = c.backlog[len(batch):]
		if err != nil {
			c.closing = true
			_ = c.drop()
			break
		}
	}
	c.backlog = nil
	if c.closing {
		_ = c.tcp.CloseWrite()
	}
}

func (c *conn) congested() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.backlog) > congestedAt
}

// Close does not wait. A WebSocket lingers, as closing it with frames unread would
// reset it, and the client could lose a goodbye or a refusal.
func (c *conn) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.writeNow == nil:
		return c.drop()
	case c.closing:
		return nil
	}
	c.closing = true
	time.AfterFunc(lingerFor, func() { _ = c.drop() })
	if len(c.backlog) == 0 {
		return c.tcp.CloseWrite()
	}
	return nil
}
