// Package ggpo offers a world as the callbacks of a GGPO-style back end.
//
// It is for games that already use one, such as github.com/assemblaj/ggpo, and
// fits it through type parameters without importing it:
//
//	session := ggpo.New(world, ggpo.Options[backend.Event]{OnEvent: show})
//	peer := backend.NewPeer(session, port, world.Players(), ggpo.InputSize)
//	session.Attach(&peer)
//
// Then call the back end's InitializeConnection, its AddPlayer for each player,
// and its Start. That library takes at most 4 players, and 2 in its sync test.
//
// Each frame, call the back end's Idle, then its AddLocalInput with [Encode],
// then [Session.Step]. A new game is better served by package netplay, which
// saves and hashes no guessed tick, and explains a desync.
package ggpo
