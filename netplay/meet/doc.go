// Package meet lets players find each other by a link: behind any router, native
// or in a browser.
//
// The host calls [Open] and shares [Room.Link]; the others call [Enter]. Neither
// waits for the network, and a [Room] is the transport of a netplay session.
//
// Play starts at once through the relay of a meet server, which the command meet
// provides. Meanwhile the peers seek a direct path, and use it for as long as it
// works. The lobby shows each member's, in netplay.Member.Path. The server learns
// neither the join code nor what the peers say.
//
// docs/meet.md has the server's flags and the protocol.
package meet
