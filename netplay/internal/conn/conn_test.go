package conn_test

import (
	"bytes"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const period = 20 * time.Millisecond

// pair is two ports whose datagrams take one period to arrive.
type pair struct {
	hostPort, guestPort conn.Port
	listener            *conn.Listener
	dialer              *conn.Dialer
	accepted            *conn.Conn
	// deliver sees each sealed datagram for the host, and says how many copies arrive.
	deliver  func() int
	messages [][]byte
}

func connect(t *testing.T) *pair {
	secret, err := wire.NewSecret("sixteen characters")
	require.NoError(t, err)
	p := &pair{deliver: func() int { return 1 }}
	p.listener, p.dialer = conn.NewListener(&p.hostPort, secret), conn.NewDialer(&p.guestPort, secret, &net.UDPAddr{})
	for range 10 {
		p.update(t)
	}
	require.True(t, p.dialer.Connected() && p.accepted.Established())
	return p
}

func drain(port *conn.Port) (datagrams [][]byte) {
	port.Drain(func(_ net.Addr, d []byte) { datagrams = append(datagrams, bytes.Clone(d)) })
	return datagrams
}

func (p *pair) update(t *testing.T) {
	now := p.hostPort.Now + period
	p.hostPort.Now, p.guestPort.Now = now, now
	toHost, toGuest := drain(&p.guestPort), drain(&p.hostPort)
	always := func() bool { return true }
	for _, d := range toHost {
		if !conn.IsGreeting(d) {
			for range p.deliver() {
				p.accepted.Receive(now, nil, d, &wire.Packet{}, always)
			}
			for _, message := p.accepted.NextMessage(); message != nil; _, message = p.accepted.NextMessage() {
				p.messages = append(p.messages, message)
			}
		} else if c, _ := p.listener.Receive(nil, d, true); c != nil {
			require.Nil(t, p.accepted, "one guest makes one connection")
			p.accepted = c
		}
	}
	for _, d := range toGuest {
		if conn.IsGreeting(d) {
			require.NoError(t, p.dialer.Receive(d))
		} else {
			p.dialer.Conn.Receive(now, nil, d, &wire.Packet{}, always)
		}
	}
	if !p.dialer.Connected() {
		p.dialer.Update()
	}
	for _, c := range []*conn.Conn{p.accepted, p.dialer.Conn} {
		if c != nil && c.Due() {
			c.Send(&wire.Packet{}, period)
		}
	}
}

func TestPingIsTheRoundTrip(t *testing.T) {
	p := connect(t)
	assert.Equal(t, 2*period, p.accepted.Ping)
	assert.Equal(t, 2*period, p.dialer.Conn.Ping)
}

func TestMessagesArriveOnceAndInOrderThroughLossAndRepeats(t *testing.T) {
	p := connect(t)
	count, stale := 0, p.hostPort.Stale
	p.deliver = func() int { count++; return count % 3 }
	sent := [][]byte{bytes.Repeat([]byte("long"), 5000), []byte("short")}
	for _, message := range sent {
		p.dialer.Conn.Post(1, message)
	}

	for range 99 {
		p.update(t)
	}

	assert.Equal(t, sent, p.messages)
	assert.True(t, p.dialer.Conn.Delivered())
	assert.Equal(t, int64((count+1)/3), p.hostPort.Stale-stale)
}
