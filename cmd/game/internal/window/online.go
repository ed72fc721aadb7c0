package window

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

const tickTime = time.Second / duel.Rate

// online is a match in a netplay session.
type online struct {
	game  *game
	match *render.OnlineMatch
	// seats is empty for a spectator.
	seats []*seat
	// lobby is the title and lines of the card that is up until the match starts.
	lobby             []string
	predicted, paused bool
	interrupted       map[int]bool
}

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
		Delay: &c.Delay, Window: window, Timeout: c.Timeout,
		// The confirmed world is what is drawn, so a guest should not wait a round trip for it.
		Eager:  true,
		Record: out, DesyncDir: out.dir, OnTick: g.announceResult,
	}, nil
}

func (g *game) transport(socket *netplay.Socket) netplay.Transport {
	g.closers = append(g.closers, socket.Close)
	if g.command.Lag == 0 {
		return socket
	}
	return netsim.Degrade(socket, rand.Uint64(), netsim.Conditions{Latency: g.command.Lag})
}

func (g *game) openHost() (mode, error) {
	options, err := g.sessionOptions()
	if err != nil {
		return nil, err
	}
	host := g.command.Host
	options.Code, options.Match = host.Code, g.newMatch()
	options.Match.Players = host.Players
	socket, err := netplay.Listen(host.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	session, err := netplay.Host(g.duel.Game, g.transport(socket), options)
	if err != nil {
		return nil, err
	}
	invitation := fmt.Sprintf("game join %s %s", reachable(socket.Addr()), say.Quote(session.Code()))
	g.print("Hosting on %v. The others run:\n  %s", socket.Addr(), invitation)
	o := g.newOnline(session, g.soloSeat())
	o.lobby = []string{"Waiting for players", "The others run this, which is also in the terminal:", invitation}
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

func (g *game) openGuest(guest launch.Guest) (mode, error) {
	options, err := g.sessionOptions()
	if err != nil {
		return nil, err
	}
	options.Code = guest.Code
	socket, host, err := netplay.Dial(guest.Address)
	if err != nil {
		return nil, fmt.Errorf("%w; give the address that the host printed, such as 192.168.1.20:7000", err)
	}
	enter, seats := netplay.Join, []*seat{g.soloSeat()}
	if g.command.Mode == launch.Watch {
		enter, seats = netplay.Watch, nil
	}
	session, err := enter(g.duel.Game, g.transport(socket), host, options)
	if err != nil {
		return nil, err
	}
	o := g.newOnline(session, seats...)
	o.lobby = []string{"Connecting", "The match starts when every player has joined.", guest.Address}
	return o, nil
}

func (g *game) newOnline(session *netplay.Session, seats ...*seat) *online {
	o := &online{game: g, seats: seats, interrupted: map[int]bool{}}
	o.show(session, g.command.View == "predicted")
	return o
}

func (o *online) show(session *netplay.Session, predicted bool) {
	view := render.Online
	if o.predicted = predicted; predicted {
		view = render.Predicted
	}
	o.match = view(session)
	o.match.OnEvent = o.event
}

func (o *online) view() string {
	if o.predicted {
		return "predicted"
	}
	return "confirmed"
}

func (o *online) event(e netplay.Event) {
	g, who := o.game, playerName(int8(e.Player))
	switch e.Kind {
	case netplay.Interrupted:
		o.interrupted[e.Player] = true
	case netplay.Resumed:
		delete(o.interrupted, e.Player)
	case netplay.Joined:
		g.notices.dismiss()
		g.mention("%s joined", who)
	case netplay.Left:
		delete(o.interrupted, e.Player)
		switch {
		case e.Err == nil:
			g.mention("%s left", who)
		case !errors.Is(e.Err, netplay.ErrDesync):
			g.alert("Lost "+who, e.Err.Error()+"\nThey can come back by joining with the same code.")
		default:
			g.fail(e.Err)
		}
	case netplay.SpectatorJoined:
		g.mention("A spectator joined")
	case netplay.SpectatorLeft:
		g.mention("A spectator left")
	case netplay.Refused:
		g.mention("Someone was turned away; the terminal says why")
		g.warn(e.Err.Error())
	case netplay.RecordingFailed:
		g.alert("The recording stopped", e.Err.Error())
	}
}

func (o *online) source() render.Source { return o.match }

func (o *online) frame() {
	if pressed(ebiten.KeyF3) && o.match.Err() == nil {
		o.show(o.match.Session(), !o.predicted)
		o.game.mention("Showing the %s world", o.view())
	}
}

func (o *online) inputs(w *sim.World) []sim.Input {
	return []sim.Input{o.seats[0].take(o.game.duel, w, o.match.Players()[0])}
}

func (o *online) togglePause() {
	if len(o.seats) > 0 && o.match.World() != nil && o.match.Err() == nil {
		o.paused = !o.paused
		o.match.Session().SetPaused(o.paused)
	}
}

func (o *online) label(player int8) string {
	if slices.Contains(o.match.Session().Players(), int(player)) {
		return playerName(player) + " (you)"
	}
	return playerName(player)
}

func (o *online) draw(p painter, w *sim.World) {
	session := o.match.Session()
	if o.match.Err() != nil {
		p.hint(0, "The session has ended.", "", "Esc", "quit")
		return
	}
	if w == nil {
		o.drawLobby(p)
		return
	}
	p.controlHint(len(o.seats))
	if o.game.showNetwork {
		o.drawNetwork(p)
	}
	switch {
	case o.paused:
		p.help()
	case len(o.interrupted) > 0:
		p.text("Nothing is coming from the other side.", middle, p.card("Waiting", 1), render.AlignCenter, white)
	case session.Paused():
		p.text("Another player has paused the match.", middle, p.card("Paused", 1), render.AlignCenter, white)
	}
}

func (o *online) drawLobby(p painter) {
	top := p.card(o.lobby[0], 4)
	p.text(o.lobby[1], middle, top, render.AlignCenter, white)
	p.text(o.lobby[2], middle, top+1.5*lineHeight, render.AlignCenter, gold)
	if o.match.Session().Stats().Damaged > 0 {
		p.text("Someone tried with a wrong join code.", middle, top+3*lineHeight, render.AlignCenter, red)
	}
}
