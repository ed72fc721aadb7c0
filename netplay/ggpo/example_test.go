package ggpo_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/sameframe/sameframe/netplay/ggpo"
	"github.com/sameframe/sameframe/netplay/ggpo/internal/backend"
	"github.com/sameframe/sameframe/testdata/brawl"
)

// Here backend is a stand-in with the signatures of github.com/assemblaj/ggpo.
func ExampleNew() {
	const port, remoteIP, remotePort, input = 7000, "127.0.0.1", 7001, 1
	world, show := newWorld(brawl.Game), func(e *backend.Event) { fmt.Println("event", e.Code) }

	session := ggpo.New(world, ggpo.Options[backend.Event]{OnEvent: show})
	defer session.Close()
	peer := backend.NewPeer(session, port, world.Players(), ggpo.InputSize)
	session.Attach(&peer)

	// The back end counts players from 1, so its player 1 is the world's player 0.
	local := backend.NewLocalPlayer(ggpo.InputSize, 1)
	remote := backend.NewRemotePlayer(ggpo.InputSize, 2, remoteIP, remotePort)
	var handle, remoteHandle backend.PlayerHandle
	err := errors.Join(peer.InitializeConnection(), peer.AddPlayer(&local, &handle), peer.AddPlayer(&remote, &remoteHandle))
	if err != nil {
		log.Fatal(err)
	}
	peer.Start()

	for range 3 {
		// Each frame. An error of the back end's only skips it.
		if peer.Idle(0) == nil && peer.AddLocalInput(handle, ggpo.Encode(input), ggpo.InputSize) == nil {
			_ = session.Step()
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
