package meet_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/sim"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func readController() sim.Input { return 0 }

func play(session *netplay.Session) {
	for range time.Tick(time.Second / 60) {
		if _, err := session.Update(readController()); err != nil {
			fmt.Println(err)
			return
		}
		for _, m := range session.Lobby().Members {
			if !m.Host {
				fmt.Println(m.Name, m.Ping, m.Path, m.Path.Reason)
			}
		}
	}
}

// The host opens a room, and shares its link.
func Example() {
	game, err := duel.Game()
	check(err)

	room, err := meet.Open(meet.Options{Server: "https://play.example"})
	check(err)
	defer func() { check(room.Close()) }()
	session, err := netplay.Host(game, room, netplay.Options{Code: room.Code(), Match: sim.Match{Seed: rand.Uint64()}})
	check(err)
	defer func() { check(session.Close()) }()
	fmt.Println(room.Link()) // https://play.example/#7GQ2-M9XK-04TD-WB6E

	play(session)
}

// A guest needs only the link.
func ExampleEnter() {
	game, err := duel.Game()
	check(err)
	link := "https://play.example/#7GQ2-M9XK-04TD-WB6E"

	room, err := meet.Enter(link, meet.Options{})
	check(err)
	defer func() { check(room.Close()) }()
	session, err := netplay.Join(game, room, room.Host(), netplay.Options{Code: room.Code()})
	check(err)
	defer func() { check(session.Close()) }()

	play(session)
}

// A link's code has a check character, so a slip shows before anything is sent.
func ExampleEnter_mistyped() {
	_, err := meet.Enter("https://play.example/#7GQ2-M9XK-04TD-WB6F", meet.Options{})
	fmt.Println(errors.Is(err, meet.ErrBadLink), err)
	// Output: true the link is not right: a character of its code is mistyped; copy it again
}
