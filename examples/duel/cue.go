package duel

import "github.com/sameframe/sameframe/sim/fixed"

// Cue is something to play a sound or show an effect for.
type Cue struct {
	Kind CueKind
	// Side is the fighter that it is about, or [Nobody].
	Side int8
	At   fixed.Vec
	// Damage is that of a hit or a block.
	Damage int16
}

// CueKind says what happened.
type CueKind uint8

// The kinds of cue.
const (
	CueHit       CueKind = iota + 1 // Side was hit at At.
	CueBlock                        // Side blocked at At.
	CueWhiff                        // Side's attack met nothing.
	CueJump                         // Side left the floor.
	CueLand                         // Side came down, on its feet or not.
	CueFireball                     // Side threw one from At.
	CueClash                        // Two fireballs met at At.
	CueRound                        // A round is announced.
	CueFight                        // The round starts.
	CueKnockout                     // Side was knocked out.
	CueTimeOut                      // The clock ran out, with Side ahead.
	CueMatchOver                    // Side won the match.
)
