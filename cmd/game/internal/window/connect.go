package window

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/netplay/netsim"
)

func (g *game) sessionOptions() (netplay.Options, error) {
	out, err := g.newRecording()
	if err != nil {
		return netplay.Options{}, err
	}
	c := g.command
	var window *int
	if c.Lag > 0 {
		// Added lag widens the window, so that it is felt as lag and not as stalls.
		window = new(8 + int(c.Lag/2/tickTime))
	}
	return netplay.Options{
		Name: strings.TrimSpace(g.settings.Name), Delay: new(g.settings.Delay), Window: window, Timeout: c.Timeout,
		// The confirmed world is what is drawn, so a guest should not wait a round trip for it.
		Eager:  true,
		Record: out, DesyncDir: out.dir, OnTick: g.announceResult,
	}, nil
}

// closingTransport is a socket or a room.
type closingTransport interface {
	netplay.Transport
	Close() error
}

// use has a transport closed with the sitting, and adds the command's lag.
func (g *game) use(transport closingTransport) netplay.Transport {
	g.closers = append(g.closers, transport.Close)
	if g.command.Lag == 0 {
		return transport
	}
	return netsim.Degrade(transport, rand.Uint64(), netsim.Conditions{Latency: g.command.Lag})
}

// openHost hosts on a meet server, or with none on a UDP port. A browser has its page's server.
func (g *game) openHost(server string, players int) (mode, error) {
	options, err := g.sessionOptions()
	if err != nil {
		return nil, err
	}
	options.Match, options.Lobby = g.newMatch(), !g.fromCommand
	options.Match.Players = players
	g.takeSeats(1)
	var o *online
	if server == "" && !inBrowser {
		o, err = g.hostOnPort(options)
	} else {
		o, err = g.hostOnServer(server, options)
	}
	if err != nil {
		return nil, err
	}
	o.startsByHand, o.reopen = options.Lobby, func() (mode, error) { return g.openHost(server, players) }
	return o, nil
}

func (g *game) hostOnPort(options netplay.Options) (*online, error) {
	socket, err := netplay.Listen(g.command.Host.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with game host --listen", err)
	}
	options.Code = g.command.Host.Code
	session, err := netplay.Host(g.duel.Game, g.use(socket), options)
	if err != nil {
		return nil, err
	}
	o := g.newOnline(session, nil)
	o.invitation = fmt.Sprintf("game join %s %s", reachable(socket.Addr()), say.Quote(session.Code()))
	g.print("Hosting on %v. The others run:\n  %s", socket.Addr(), o.invitation)
	return o, nil
}

func (g *game) hostOnServer(server string, options netplay.Options) (*online, error) {
	room, err := meet.Open(meet.Options{Server: server, RelayOnly: g.settings.RelayOnly})
	if err != nil {
		return nil, err
	}
	options.Code = room.Code()
	session, err := netplay.Host(g.duel.Game, g.use(room), options)
	if err != nil {
		return nil, err
	}
	o := g.newOnline(session, room)
	o.invitation, o.target = room.Link(), "the server"
	return o, nil
}

// reachable turns an address on every interface into one that the local network can use.
func reachable(addr net.Addr) string {
	udp, ok := addr.(*net.UDPAddr)
	if !ok || !udp.IP.IsUnspecified() {
		return addr.String()
	}
	ip := net.IPv4(127, 0, 0, 1)
	own, _ := net.InterfaceAddrs() // Without the list, loopback is all that is known.
	for _, each := range own {
		if network, ok := each.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			ip = network.IP
			break
		}
	}
	return (&net.UDPAddr{IP: ip, Port: udp.Port}).String()
}

// openGuest joins or watches, as the sitting's kind says.
func (g *game) openGuest(guest launch.Guest) (mode, error) {
	options, err := g.sessionOptions()
	if err != nil {
		return nil, err
	}
	var (
		transport closingTransport
		host      net.Addr
		room      *meet.Room
	)
	if guest.Code != "" {
		if inBrowser {
			return nil, errors.New("a browser joins only by a link; ask the host to open the match on a server")
		}
		if transport, host, err = netplay.Dial(guest.Address); err != nil {
			return nil, fmt.Errorf("%w; give the address that the host printed, such as 192.168.1.20:7000", err)
		}
		options.Code = guest.Code
	} else {
		if room, err = meet.Enter(guest.Address, meet.Options{Server: g.settings.Server, RelayOnly: g.settings.RelayOnly}); err != nil {
			return nil, err
		}
		transport, host, options.Code = room, room.Host(), room.Code()
	}
	enter := netplay.Watch
	if g.kind == launch.Join {
		enter = netplay.Join
		g.takeSeats(1)
	}
	session, err := enter(g.duel.Game, g.use(transport), host, options)
	if err != nil {
		return nil, err
	}
	o := g.newOnline(session, room)
	o.target, o.reopen = printable(guest.Address), func() (mode, error) { return g.openGuest(guest) }
	if room != nil {
		o.invitation, o.target = room.Link(), "the match"
	}
	return o, nil
}
