// Package duel is a small fighting game, written to be copied.
//
// It holds only the rules, and no window, so it runs anywhere: under
// replaycheck, in tests and on a server. [Game] is all that those need. A
// program that shows a match calls [New], and reads the world through a [Duel].
//
// # How to play
//
// Hold away from the opponent to block: crouching against low kicks, standing
// against kicks from the air. Light, medium and heavy each have a standing and a
// crouching form, and crouching heavy is an uppercut that beats jumps. An attack
// that connects can be cut short by the next stronger one, or by a fireball:
// down, down-forward, forward, then any attack. Two rounds win the match. With
// more than two players, the winner stays on.
//
// # Where things are
//
//   - duel.go lists the state and the systems. Start there.
//   - fighter.json and fireball.json are Aseprite sheets. Their durations are
//     the frame data, and their slices are the hitboxes and hurtboxes.
//   - fighter.machine.json says which move may follow which.
//   - moves.go says what each move does when it lands.
//   - The referee files are a puppet's rig and animations.
package duel
