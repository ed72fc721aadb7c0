// Package framedata measures frame advantage, for the overlay.
package framedata

import (
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
)

// Advantage measures how much sooner an attacker is free than the defender.
type Advantage struct {
	// Attacker and Ticks are the last result, if Known.
	Attacker, Ticks int
	Known           bool

	measuring bool
	freeAt    [2]sim.Tick
}

// Contact starts a measurement, when a side is hit or blocks.
func (a *Advantage) Contact(defender int) { *a = Advantage{Attacker: 1 - defender, measuring: true} }

// Observe is called after each tick.
func (a *Advantage) Observe(d *duel.Duel, w *sim.World) {
	if !a.measuring {
		return
	}
	for side, at := range a.freeAt {
		if at == 0 && d.Free(w, side) {
			a.freeAt[side] = w.Tick()
		}
	}
	if a.freeAt[0] != 0 && a.freeAt[1] != 0 {
		a.Ticks, a.Known, a.measuring = int(a.freeAt[1-a.Attacker]-a.freeAt[a.Attacker]), true, false
	}
}
