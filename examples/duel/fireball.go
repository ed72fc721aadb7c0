package duel

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	fireballSpeed = 4 * fixed.One
	// fireballRange is how far from the middle a fireball is wholly off the screen.
	fireballRange = middle + 32*fixed.One
)

// Fireball is a projectile. Each side has at most one in flight.
type Fireball struct {
	// Side is the thrower's.
	Side       int8
	At         fixed.Vec
	FacingLeft bool
	// Move is the state that threw it, which decides what it does.
	Move machine.State
	// Spent means that it met something, and is bursting.
	Spent bool
}

// throw starts a fireball at the pivot of the hand slice, wherever the artist put that.
func (d *Duel) throw(w *sim.World, f fighter, move machine.State) {
	hand, ok := anim.PointOf(w, f.entity, d.art.hand)
	if !ok {
		return
	}
	e := w.Spawn()
	d.Fireballs.Set(w, e, Fireball{Side: f.Side, At: hand, FacingLeft: f.FacingLeft, Move: move})
	anim.Play(w, e, d.art.fly)
	d.Cues.Emit(w, Cue{Kind: CueFireball, Side: f.Side, At: hand})
}

func (d *Duel) hasFireball(w *sim.World, side int8) bool {
	for _, ball := range d.Fireballs.All(w) {
		if ball.Side == side && !ball.Spent {
			return true
		}
	}
	return false
}

// fly moves the fireballs, and bursts two that meet.
func (d *Duel) fly(w *sim.World) {
	for e, ball := range d.Fireballs.All(w) {
		if !ball.Spent {
			ball.At.X += ahead(ball.FacingLeft, fireballSpeed)
		}
		anim.Place(w, e, anim.Placement{At: ball.At, Pivot: d.art.fireballPivot, FlipX: ball.FacingLeft})
		if anim.Finished(w, e) || (ball.At.X-middle).Abs() > fireballRange {
			w.Despawn(e)
		}
	}
	for e, ball := range d.Fireballs.All(w) {
		for other, rival := range d.Fireballs.All(w) {
			if ball.Side == rival.Side || ball.Spent || rival.Spent {
				continue
			}
			if at, met := d.contact(w, e, other, d.art.hit); met {
				d.burst(w, e, ball)
				d.burst(w, other, rival)
				d.Cues.Emit(w, Cue{Kind: CueClash, Side: Nobody, At: at})
			}
		}
	}
}

func (d *Duel) burst(w *sim.World, e sim.Entity, ball *Fireball) {
	ball.Spent = true
	anim.PlayOnce(w, e, d.art.burst)
}
