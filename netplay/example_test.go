package netplay_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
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

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func readController() sim.Input { return 0 }
func draw(*sim.World)           {}
func playSound(hit)             {}

func ExampleHost() {
	game := newArena(build{}).game

	socket, err := netplay.Listen(":7000")
	check(err)
	defer func() { check(socket.Close()) }()
	session, err := netplay.Host(game, socket, netplay.Options{Match: sim.Match{Seed: rand.Uint64()}})
	check(err)
	defer func() { check(session.Close()) }()
	fmt.Println("join code:", session.Code())

	for range time.Tick(time.Second / 60) {
		if _, err := session.Update(readController()); err != nil {
			fmt.Println(err)
			return
		}
		if w := session.Confirmed(); w != nil {
			draw(w)
		}
	}
}

func ExampleJoin() {
	rules := newArena(build{})
	game, hits := rules.game, rules.hits

	socket, host, err := netplay.Dial("192.0.2.7:7000")
	check(err)
	defer func() { check(socket.Close()) }()
	session, err := netplay.Join(game, socket, host, netplay.Options{Code: code})
	check(err)
	defer func() { check(session.Close()) }()

	for range time.Tick(time.Second / 60) {
		events, err := session.Update(readController())
		for _, e := range events {
			if hit, ok := hits.From(e.Emission); ok && e.Kind == netplay.Confirmed {
				playSound(hit)
			}
		}
		if err != nil {
			fmt.Println(err)
			return
		}
	}
}

func ExampleSession_Rematch() {
	var session *netplay.Session // From Host or Join.

	check(session.Rematch(netplay.RematchOptions{Match: sim.Match{Seed: rand.Uint64()}}))
}

func drawRow(string, []int, [][]byte, time.Duration, bool) {}

func ExampleSession_Lobby() {
	game, banned := newArena(build{}).game, map[string]bool{}
	socket, err := netplay.Listen(":7000")
	check(err)
	session, err := netplay.Host(game, socket, netplay.Options{Name: "red", Lobby: true, Admit: func(m netplay.Member) error {
		if banned[m.Name] {
			return errors.New("that name is banned here")
		}
		return nil
	}})
	check(err)

	// In each frame, after Update:
	for _, m := range session.Lobby().Members {
		drawRow(m.Name, m.Players, m.Choices, m.Ping, m.Ready)
	}

	// When the player picks, types and confirms:
	check(session.SetChoices([]byte("knight")))
	check(session.SendMessage("good luck"))
	session.SetReady(true)
}
