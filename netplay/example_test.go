package netplay_test

import (
	"fmt"
	"log"
	"time"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// Two peers on a simulated network. With netplay.Listen and netplay.Dial in its
// place, and a frame loop in place of Every, this is a match over UDP.
func Example() {
	game := sim.NewGame(sim.Config{Name: "bells", Rate: 60, Players: 2, Buttons: []string{"ring"}})
	rang := sim.NewEvent[uint8](game, "rang")
	game.System("ring", func(w *sim.World) {
		for player := range w.Players() {
			if w.Input(player) != 0 {
				rang.Emit(w, uint8(player))
			}
		}
	})

	network := netsim.New(1, netsim.Conditions{Latency: 50 * time.Millisecond, Loss: 0.1})
	here, there := network.Endpoint("here"), network.Endpoint("there")
	host, err := netplay.Host(game, here, netplay.Options{Ticks: 120})
	if err != nil {
		log.Fatal(err)
	}
	guest, err := netplay.Join(game, there, here.Addr(), netplay.Options{Code: host.Code()})
	if err != nil {
		log.Fatal(err)
	}

	here.Every(time.Second/60, func() {
		events, err := host.Update(0)
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range events {
			if player, ok := rang.From(e.Emission); ok {
				fmt.Printf("tick %d: player %d rings\n", e.Tick, player)
			} else {
				fmt.Println(e)
			}
		}
	})
	there.Every(time.Second/60, func() {
		var input sim.Input
		if tick, _ := guest.InputTick(); tick == 60 {
			input = 1
		}
		if _, err := guest.Update(input); err != nil {
			log.Fatal(err)
		}
	})
	network.Run(5 * time.Second)
	// Output:
	// tick 0: player 1 joined
	// tick 0: started
	// tick 60: player 1 rings
	// tick 120: finished
}

func ExampleHost() {
	game, controller, draw := newArena(build{}).game, func() sim.Input { return 0 }, func(*sim.World) {}

	socket, err := netplay.Listen(":7000")
	if err != nil {
		log.Fatal(err)
	}
	session, err := netplay.Host(game, socket, netplay.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("join code:", session.Code())
	for range time.Tick(time.Second / 60) {
		if _, err := session.Update(controller()); err != nil {
			log.Fatal(err)
		}
		if w := session.Confirmed(); w != nil {
			draw(w)
		}
	}
}
