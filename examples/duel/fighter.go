package duel

import (
	"fmt"

	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// MaxHealth is what a fighter starts each round with.
const MaxHealth = 100

// Fighter is one of the two on the stage.
type Fighter struct {
	// Side is 0 for the fighter who starts on the left, and 1 for the other.
	Side int8
	// At is the point between the feet.
	At, Velocity fixed.Vec
	FacingLeft   bool
	Airborne     bool
	Health       int16
	// Stun is the ticks of hitstun or blockstun left, hitstop apart.
	Stun int16
	// Combo counts the hits taken since the fighter was last free to act.
	Combo int16
	// Connected means that the current attack was a hit or was blocked.
	Connected bool
	Pad       pad
	// Wish is a press that waits to become an attack.
	Wish wish
}

// wish is a buffered attack.
type wish struct {
	Buttons  uint8
	Fireball bool
	// Ticks is how much longer it waits.
	Ticks int8
}

// forward is the direction button that points where the fighter faces.
func (f *Fighter) forward() sim.Input {
	if f.FacingLeft {
		return Left
	}
	return Right
}

func (f *Fighter) back() sim.Input { return (Left | Right) &^ f.forward() }

// lean is 1 while the pad points forward, -1 while it points back, and else 0.
func (f *Fighter) lean() fixed.Num {
	switch {
	case f.Pad.holds(f.forward()):
		return fixed.One
	case f.Pad.holds(f.back()):
		return -fixed.One
	}
	return 0
}

// ahead turns a forward distance into one along x.
func ahead(facingLeft bool, distance fixed.Num) fixed.Num {
	if facingLeft {
		return -distance
	}
	return distance
}

// fighter is a Fighter with its entity. Like any row pointer, it lasts for one system.
type fighter struct {
	*Fighter
	entity sim.Entity
}

// pair returns both fighters, by side.
func (d *Duel) pair(w *sim.World) (pair [2]fighter) {
	for side, e := range d.Bout.Get(w).Fighters {
		pair[side] = fighter{d.Fighters.Get(w, e), e}
	}
	return pair
}

func (d *Duel) stateOf(w *sim.World, f fighter) machine.State { return d.Machine.StateOf(w, f.entity) }

func (d *Duel) isFree(w *sim.World, f fighter) bool { return d.brain.free(d.stateOf(w, f)) }

// Free reports whether a side's fighter is standing, walking or crouching, and so may start any move.
func (d *Duel) Free(w *sim.World, side int) bool { return d.isFree(w, d.pair(w)[side]) }

func (d *Duel) checkFighters(w *sim.World) error {
	for side, f := range d.pair(w) {
		if f.Health < 0 || f.Health > MaxHealth || f.At.X < leftWall || f.At.X > rightWall || f.At.Y > floor {
			return fmt.Errorf("side %d has %d health at %v", side, f.Health, f.At)
		}
	}
	return nil
}
