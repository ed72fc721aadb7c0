// Package machine chooses an entity's animation with a state machine.
//
// A machine is states, each with a clip, and transitions that depend on
// parameters and on time. All that changes is kept in the world under its name,
// so it rolls back, hashes and saves like any other state.
//
//   - Define one, after anim.Install: [Load], [Parse] or [New].
//   - Look up handles once: [Machine.MustState], [Machine.MustBool],
//     [Machine.MustNumber], [Machine.MustTrigger], [Machine.MustMarker].
//   - Run it: [Machine.Add] for each entity, and [Machine.Update] as a system.
//   - Ask: [Machine.StateOf], [Machine.NormalizedTimeOf], [Machine.Events], and
//     anim.FrameOf, anim.PositionOf and the rest of package anim.
//
// # A tick
//
// Time passes before the game's first system, as it does for all playback, and
// the markers passed are reported then. [Machine.Update] takes the transitions,
// wherever the game puts it among its systems. A speed parameter that is set
// during a tick therefore counts from the next one, like anim.SetSpeed.
//
// The machine plays the entity's clips and keeps time with them: anim.Freeze and
// anim.Pause hold it, and it follows anim.Seek and anim.Replace. Playing another
// clip on the entity panics; call [Machine.Remove] first.
package machine
