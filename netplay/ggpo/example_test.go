package ggpo_test

import (
	"fmt"
	"log"

	"github.com/sameframe/sameframe/netplay/ggpo"
	"github.com/sameframe/sameframe/netplay/ggpo/internal/backend"
	"github.com/sameframe/sameframe/testdata/brawl"
)

// Here backend is a stand-in with the signatures of github.com/assemblaj/ggpo.
func ExampleNew() {
	const port, handle, input = 7000, 1, 1
	world, show := newWorld(brawl.Game), func(e *backend.Event) { fmt.Println("event", e.Code) }

	session := ggpo.New(world, ggpo.Options[backend.Event]{OnEvent: show})
	defer session.Close()
	peer := backend.NewPeer(session, port, world.Players(), ggpo.InputSize)
	session.Attach(&peer)

	for range 3 {
		// Each frame, after peer.Idle:
		if peer.AddLocalInput(handle, ggpo.Encode(input), ggpo.InputSize) == nil {
			_ = session.Step() // An error skips the frame.
		}
		if err := session.Err(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println("tick", world.Tick())
	// Output:
	// event 1003
	// tick 3
}
