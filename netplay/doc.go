// Package netplay plays a game online, with rollback.
//
// One peer calls [Host] and tells the others its address and [Session.Code].
// They call [Join], or [Watch] to be spectators. From then on every peer calls
// [Session.Update] once a tick and draws. There is nothing to save or load. A
// server calls [Serve] in place of Host, and a lobby screen reads [Session.Lobby].
//
// A session holds two worlds. [Session.Confirmed] steps only on real inputs; it
// alone is hashed and recorded, and it advances evenly under jitter.
// [Session.Predicted] runs ahead of it on guesses, and only if it is asked for.
//
// Peers compare both hashes of every confirmed tick. If they part, Update
// returns a [*Desync] that names the tick, entity and field.
//
// A session gets packets and the time from its [Transport]: UDP from [Listen] and
// [Dial], any net.PacketConn from [NewSocket], or a simulated network from package
// netsim. It is not safe for concurrent use, apart from [Session.KeepAlive]. It
// starts a goroutine only to encode a copy of a large world, and that calls none
// of the game's code.
package netplay
