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
	switch {
	case o.host != "" && o.join != "":
		return errors.New("give -host or -join, not both")
	case o.players < 1 || o.players > arena.MaxPlayers:
		// A host would hear this from set-up only when all had joined.
		return fmt.Errorf("-players is %d; use 1 to %d", o.players, arena.MaxPlayers)
	}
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
	// The keyboard flies the first ship at this machine, and bots fly any others.
	v.runner.Input = func(w *sim.World) (inputs []sim.Input) {
		for _, player := range v.runner.Source.Players() {
			inputs = append(inputs, rules.Bot(w, player))
		}
		if !o.bot {
			inputs[0] = keys.Held()
		}
		return inputs
	}

	match := sim.Match{Seed: rand.Uint64(), Players: o.players}
	switch {
	case o.host != "":
		socket, err := netplay.Listen(o.host)
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		session, err := netplay.Host(rules.Game, socket, netplay.Options{Match: match, Code: o.code})
		if err != nil {
			return err
		}
		fmt.Println("join code:", session.Code())
		v.runner.Source = online(session)
	case o.join != "":
		socket, host, err := netplay.Dial(o.join)
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		session, err := netplay.Join(rules.Game, socket, host, netplay.Options{Code: o.code})
		if err != nil {
			return err
		}
		v.runner.Source = online(session)
	default:
		world, err := rules.Game.NewWorld(match)
		if err != nil {
			return err
		}
		v.runner.Source = render.Local(world)
	}
	ebiten.SetWindowTitle("arena")
	ebiten.SetWindowSize(2*arena.Width, 2*arena.Height)
	return v.runner.Run()
}

// online shows the predicted world, so that a ship answers its keys at once, and logs who comes and goes.
func online(session *netplay.Session) render.Source {
	match := render.Predicted(session)
	match.OnEvent = func(e netplay.Event) {
		if e.Emission == (sim.Emission{}) {
			log.Print(e)
		}
	}
	return match
}
