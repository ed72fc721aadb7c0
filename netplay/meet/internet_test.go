//go:build !js

package meet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5/vnet"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

const (
	serverIP  = "203.0.113.1"
	serverURL = "https://" + serverIP
	// oneWay is the time from any site to another. The server is halfway.
	oneWay = 40 * time.Millisecond
	// A packet's headers are IPv4's and UDP's, or TCP's with timestamps and a WebSocket's.
	udpHeaders, tcpHeaders = 28, 58
)

type router string

const (
	public    router = "open"
	cone      router = "cone"
	symmetric router = "symmetric"
	noUDP     router = "noudp"
)

// internet is pion's virtual network for UDP, and a real hub behind pipes that stand for WebSockets.
type internet struct {
	t   testing.TB
	wan *vnet.Router

	mutex sync.Mutex
	// hub is nil while the server is down.
	hub   *hub.Hub
	pipes []*pipe
	sites int
	// deaf addresses get no UDP, and mute ones send none.
	deaf, mute map[string]bool
	loss       float64
	random     *rand.Rand
	udp, relay traffic
	// overheard is everything that the server was sent.
	overheard [][]byte
	// frozen is a server that takes connections and answers nothing.
	frozen bool
	// dialTime is how long a connection takes to open.
	dialTime time.Duration
}

type traffic struct{ packets, bytes int }

func (t *traffic) add(size int) { t.packets, t.bytes = t.packets+1, t.bytes+size }

func newInternet(t testing.TB) *internet {
	wan, err := vnet.NewRouter(&vnet.RouterConfig{CIDR: "203.0.113.0/24", MinDelay: oneWay, LoggerFactory: silentLog()})
	require.NoError(t, err)
	n := &internet{t: t, wan: wan, deaf: map[string]bool{}, mute: map[string]bool{}, random: rand.New(rand.NewPCG(1, 2)), dialTime: 2 * oneWay}
	wan.AddChunkFilter(n.passes)
	udp, err := n.attach(wan, serverIP).ListenPacket("udp4", serverIP+":3478")
	require.NoError(t, err)
	require.NoError(t, wan.Start())
	go answerSTUN(udp)
	n.startServer(hub.DefaultLimits())
	t.Cleanup(func() {
		n.stopServer()
		time.Sleep(time.Second)
		_ = udp.Close()
		_ = wan.Stop()
	})
	return n
}

func (n *internet) with(change func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	change()
}

func (n *internet) passes(c vnet.Chunk) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.udp.add(udpHeaders + len(c.UserData()))
	from, to := c.SourceAddr().(*net.UDPAddr).IP.String(), c.DestinationAddr().(*net.UDPAddr).IP.String()
	return !n.mute[from] && !n.deaf[to] && n.random.Float64() >= n.loss
}

func (n *internet) attach(to *vnet.Router, ip string) *vnet.Net {
	machine, err := vnet.NewNet(&vnet.NetConfig{StaticIPs: []string{ip}})
	require.NoError(n.t, err)
	require.NoError(n.t, to.AddNet(machine))
	return machine
}

func answerSTUN(udp net.PacketConn) {
	buffer := make([]byte, 1500)
	for {
		size, from, err := udp.ReadFrom(buffer)
		if err != nil {
			return
		}
		if request := (stun.Message{Raw: buffer[:size]}); request.Decode() == nil {
			asker := from.(*net.UDPAddr)
			answer := stun.MustBuild(&request, stun.BindingSuccess, &stun.XORMappedAddress{IP: asker.IP, Port: asker.Port})
			_, _ = udp.WriteTo(answer.Raw, from)
		}
	}
}

func (n *internet) startServer(limits hub.Limits) {
	n.with(func() { n.hub = &hub.Hub{Limits: limits, STUN: ":3478"} })
}

func (n *internet) stopServer() {
	var pipes []*pipe
	n.with(func() { n.hub, pipes, n.pipes = nil, n.pipes, nil })
	for _, p := range pipes {
		p.Close()
	}
}

// site is a player's machine.
type site struct {
	*internet
	kind router
	// browser has a data channel and no bare ICE.
	browser bool

	// The internet's mutex guards the rest.
	ip       string
	machine  *vnet.Net
	attempts int
}

func (n *internet) site(kind router) *site {
	s := &site{internet: n, kind: kind}
	s.move()
	return s
}

// move gives the site a new public address. Nothing passes through the old one any more, and nobody is told.
func (s *site) move() {
	s.sites++
	ip := fmt.Sprintf("203.0.113.%d", s.sites+1)
	var machine *vnet.Net
	if s.kind == public {
		machine = s.attach(s.wan, ip)
	} else {
		nat := &vnet.NATType{FilteringBehavior: vnet.EndpointAddrPortDependent}
		if s.kind == symmetric {
			nat.MappingBehavior = vnet.EndpointAddrPortDependent
		}
		lan, err := vnet.NewRouter(&vnet.RouterConfig{CIDR: fmt.Sprintf("10.%d.0.0/24", s.sites), StaticIPs: []string{ip}, NATType: nat, LoggerFactory: silentLog()})
		require.NoError(s.t, err)
		require.NoError(s.t, s.wan.AddRouter(lan))
		require.NoError(s.t, lan.Start())
		machine = s.attach(lan, fmt.Sprintf("10.%d.0.2", s.sites))
	}
	s.with(func() {
		s.deaf[s.ip], s.mute[s.ip] = true, true
		s.deaf[ip], s.mute[ip] = s.kind == noUDP, s.kind == noUDP
		s.ip, s.machine = ip, machine
	})
}

func (s *site) platform() platform {
	current := func() (p pion) {
		s.with(func() { p.net, s.attempts = s.machine, s.attempts+1 })
		return p
	}
	p := platform{dial: s.dial, channel: func(ctx context.Context, a *attempt) error { return current().runChannel(ctx, a) }}
	if !s.browser {
		p.ice = func(ctx context.Context, a *attempt) error { return current().runICE(ctx, a) }
	}
	return p
}

// pipe is a WebSocket: the client's socket at one end, and the hub's at the other.
type pipe struct {
	site     *site
	ip       string
	up, down chan parcel
	ctx      context.Context
}

// parcel is a frame on its way, or with none the end of the connection.
type parcel struct {
	frame []byte
	due   time.Time
}

func (s *site) dial(ctx context.Context, _ string, _ time.Duration) (socket, error) {
	var wait time.Duration
	s.with(func() { wait = s.dialTime })
	time.Sleep(wait)
	p := &pipe{site: s, up: make(chan parcel, 4096), down: make(chan parcel, 4096), ctx: ctx}
	var server *hub.Hub
	s.with(func() { server, p.ip, s.pipes = s.hub, s.ip, append(s.pipes, p) })
	if server == nil {
		return nil, errors.New("connection refused")
	}
	client, err := server.Connect(netip.MustParseAddr(p.ip), p)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, p.flush)
	go func() {
		defer client.Gone()
		for arriving := range p.up {
			time.Sleep(time.Until(arriving.due))
			if arriving.frame == nil {
				return
			}
			s.with(func() { s.overheard = append(s.overheard, bytes.Clone(arriving.frame)) })
			if refusal, refused := errors.AsType[frame.Refusal](client.Receive(time.Now(), arriving.frame)); refused {
				p.Send(refusal.Bytes())
				p.Close()
				return
			}
		}
	}()
	return p, nil
}

func (p *pipe) post(to chan parcel, f []byte) {
	p.site.with(func() {
		if f != nil && to == p.up {
			p.site.relay.add(tcpHeaders + len(f))
		}
		// The server's own end always learns of a close, so that its goroutine ends.
		if p.ip == p.site.ip && !p.site.frozen || f == nil && to == p.up {
			select {
			case to <- parcel{bytes.Clone(f), time.Now().Add(oneWay / 2)}:
			default:
			}
		}
	})
}

func (p *pipe) send(f []byte) { p.post(p.up, f) }
func (p *pipe) flush()        { p.post(p.up, nil) }
func (p *pipe) Send(f []byte) { p.post(p.down, f) }

func (p *pipe) Close() {
	p.post(p.down, nil)
	p.flush()
}

func (p *pipe) read() ([]byte, error) {
	select {
	case arriving := <-p.down:
		if time.Sleep(time.Until(arriving.due)); arriving.frame != nil {
			return arriving.frame, nil
		}
	case <-p.ctx.Done():
	}
	return nil, errLost
}
