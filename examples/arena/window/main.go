// Command window plays the arena: against bots, or online.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/examples/arena"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

type options struct {
	host, join, code string
	players          int
	bot              bool
}

func main() {
	var o options
	flag.StringVar(&o.host, "host", "", "host a match at this `address`, such as :7000")
	flag.StringVar(&o.join, "join", "", "join the match at this `address`")
	flag.StringVar(&o.code, "code", "", "the join code that the host printed")
	flag.IntVar(&o.players, "players", arena.MaxPlayers, "the number of ships; a guest gets it from the host")
	flag.BoolVar(&o.bot, "bot", false, "let a bot fly your ship")
	flag.Parse()
	log.SetFlags(0)
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	rules, err := arena.New()
	if err != nil {
		return err
	}
	v, err := newView(rules)
	if err != nil {
		return err
	}
	keys := render.Keys{
		ebiten.KeyLeft: arena.Left, ebiten.KeyRight: arena.Right, ebiten.KeyUp: arena.Thrust, ebiten.KeySpace: arena.Fire,
	}
	held := func(w *sim.World, player int) sim.Input {
		if o.bot {
			return rules.Bot(w, player)
		}
		return keys.Held()
	}
	match := sim.Match{Seed: rand.Uint64(), Players: o.players}

	if o.host == "" && o.join == "" {
		world, err := rules.Game.NewWorld(match)
		if err != nil {
			return err
		}
		v.runner.Source = render.Local(world)
		v.runner.Input = func(w *sim.World) []sim.Input {
			inputs := []sim.Input{held(w, 0)}
			for player := 1; player < w.Players(); player++ {
				inputs = append(inputs, rules.Bot(w, player))
			}
			return inputs
		}
	} else {
		socket, session, err := connect(rules.Game, match, o)
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		online := render.Predicted(rules.Game, session)
		online.OnEvent = func(e netplay.Event) {
			if e.Emission == (sim.Emission{}) {
				log.Print(e)
			}
		}
		v.runner.Source = online
		v.runner.Input = func(w *sim.World) []sim.Input {
			if w == nil {
				return []sim.Input{0}
			}
			return []sim.Input{held(w, session.Players()[0])}
		}
	}
	ebiten.SetWindowTitle("arena")
	ebiten.SetWindowSize(2*arena.Width, 2*arena.Height)
	return v.runner.Run()
}

func connect(g *sim.Game, match sim.Match, o options) (socket *netplay.Socket, session *netplay.Session, err error) {
	switch {
	case o.host != "" && o.join != "":
		return nil, nil, errors.New("give -host or -join, not both")
	case o.host != "":
		if socket, err = netplay.Listen(o.host); err != nil {
			return nil, nil, err
		}
		if session, err = netplay.Host(g, socket, netplay.Options{Match: match, Code: o.code}); err == nil {
			fmt.Println("join code:", session.Code())
		}
	default:
		guest, host, dialErr := netplay.Dial(o.join)
		if dialErr != nil {
			return nil, nil, dialErr
		}
		socket = guest
		session, err = netplay.Join(g, socket, host, netplay.Options{Code: o.code})
	}
	if err != nil {
		return nil, nil, errors.Join(err, socket.Close())
	}
	return socket, session, nil
}
