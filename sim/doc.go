// Package sim holds a game's state so that it can be copied, hashed and saved.
//
// A [Game] is a definition and a [World] is one match of it. Declare the state
// once, as plain Go types, and rollback, hashes, snapshots and replays all
// follow from that declaration.
//
//   - Define a game: [NewGame], [NewTable], [NewSingleton], [NewEvent],
//     [Game.Setup], [Game.System], [Game.Data], [Game.Name].
//   - Play a match: [Game.NewWorld], [World.Step].
//   - Write a system: [World.Input], [World.Spawn], [Table.All], [Join], [World.Rand].
//   - Roll back and compare: [World.CopyFrom], [World.Hash].
//
// # What state may hold
//
// Sized integers, bools, fixed.Num, [Entity], [Name], and arrays and structs of
// them, unexported fields included. Anything else is refused at definition.
//
// Systems must keep everything that lasts beyond a tick in the world, and must
// not use floats, map order, clocks or goroutines. "replaycheck vet" finds such
// code, and "replaycheck verify --rollback 8" finds its effects.
//
// # Mistakes
//
// Mistakes in a definition are collected by [Game.Err]. Misuse of a world
// panics, in plain words. A World is for one goroutine at a time, even to hash
// it; a sealed Game may be shared.
package sim
