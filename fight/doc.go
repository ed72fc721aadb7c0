// Package fight holds the parts that every fighting game needs, as plain state
// and pure functions for the game's own systems to call. It owns no loop, and no
// rules about damage or rounds.
//
//   - Read a player: keep a [Pad] in the fighter's row, and feed it on every tick.
//   - Recognise special moves: [NewCommands], [Commands.Match], [Commands.Consume].
//   - Land hits: [Contacts] finds them, and [Victims] lets a move hit each target once.
//   - Keep bodies apart: [Separate].
//   - Stop time: a [Freezer] has hitstop and super freezes.
//
// Directions are numpad digits for a fighter who faces right:
//
//	7 8 9
//	4 5 6    5 is neutral, 6 forward, 4 back and 2 down.
//	1 2 3
package fight
