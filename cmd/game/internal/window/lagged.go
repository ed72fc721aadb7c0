package window

import (
	"math/rand/v2"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// lagged is an offline match played as two real sessions, with a simulated network between them.
type lagged struct {
	*online
	couch   couch
	network *netsim.Network
}

func (g *game) openLagged() (mode, error) {
	options, err := g.sessionOptions()
	if err != nil {
		return nil, err
	}
	options.Match, options.Timeout = g.newMatch(), -1
	network := netsim.New(rand.Uint64(), netsim.Conditions{Latency: g.command.Lag / 2})
	here, there := network.Endpoint("here"), network.Endpoint("there")
	near, err := netplay.Host(g.duel.Game, here, options)
	if err != nil {
		return nil, err
	}
	far, err := netplay.Join(g.duel.Game, there, here.Addr(), netplay.Options{
		Name: "simulated",
		Code: near.Code(), Delay: options.Delay, Window: options.Window, Timeout: -1,
	})
	if err != nil {
		return nil, err
	}
	l := &lagged{couch: g.newCouch(), network: network}
	l.online = g.newOnline(near, nil)
	l.target = "a simulated network"
	there.Every(tickTime, func() {
		var in sim.Input
		if _, taken := far.InputTick(); taken {
			in = l.couch.input(far.Predicted(), 1)
		}
		// Whatever ends the far session reaches the near one too, which reports it.
		if _, err := far.Update(in); err != nil {
			there.Every(tickTime, nil)
		}
	})
	g.showNetwork = true
	return l, nil
}

// frame runs the network for the handshake, during which the runner may not ask for inputs.
func (l *lagged) frame() {
	if l.match.World() == nil {
		l.network.Run(tickTime)
	}
	l.online.frame()
}

func (l *lagged) inputs(w *sim.World) []sim.Input {
	l.network.Run(tickTime)
	return l.online.inputs(w)
}

func (l *lagged) label(player int8) string { return l.couch.label(player) }

func (l *lagged) draw(p painter, w *sim.World) {
	l.online.draw(p, w)
	if w != nil && l.game.menus.top() == nil {
		p.hint(1, "F3", "switch from the "+l.view+" view", "F2", "network figures")
	}
}
