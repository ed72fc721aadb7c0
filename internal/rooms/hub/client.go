package hub

import (
	"errors"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// Client is one connection. Only the goroutine that reads it may call its methods.
type Client struct {
	hub       *Hub
	socket    Socket
	address   *address
	allowance frame.Allowance
	// seat is nil until the hello.
	seat Seat
}

// Receive takes a frame, which it may change. After an error, which is a
// [frame.Refusal], tell the client and end its connection.
func (c *Client) Receive(now time.Time, f []byte) error {
	switch {
	case len(f) == 0 || len(f) > frame.Max:
		return frame.Malformed
	case !c.allowance.Spend(now, frame.Cost(f)):
		return frame.TooFast
	case c.seat == nil:
		return c.greet(f)
	case f[0] >= frame.Relayed && len(f) > frame.Header:
		// The excess of a whole address may be a neighbour's, so it costs only packets.
		if c.address.spend(now, frame.Cost(f)) {
			c.seat.Receive(f)
		}
	case (f[0] == frame.Ping || f[0] == frame.Bye) && len(f) == 1:
		c.seat.Receive(f)
	default:
		return frame.Malformed
	}
	return nil
}

func (a *address) spend(now time.Time, amount int) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return a.allowance.Spend(now, amount)
}

func (c *Client) greet(f []byte) error {
	hello, err := frame.ParseHello(f)
	if err != nil {
		return err
	}
	h := c.hub
	terms := frame.Terms{Rate: uint32(h.Limits.Rate), STUN: h.STUN}
	if hello.Kind == frame.Open {
		terms.Host = hello.Token.ID()
		r, err := h.open(hello.Room, terms.Host, c.address)
		if err == nil {
			c.seat, err = r.seatHost(c.socket, terms)
		}
		return err
	}
	seat, host, err := h.Enter(hello, c.socket)
	if errors.Is(err, frame.NoRoom) && h.Cluster != nil {
		seat, host, err = h.Cluster.Enter(hello, c.socket)
	}
	if err == nil {
		c.seat, terms.Host = seat, host
		c.socket.Send(terms.Bytes())
	}
	return err
}

// Gone frees what the client held.
func (c *Client) Gone() {
	if c.seat != nil {
		c.seat.Leave()
	}
	c.hub.disconnect(c.address)
}
