package duel

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Speeds are in pixels a tick.
const (
	walkSpeed     = 7 * fixed.One / 4
	walkBackSpeed = 5 * fixed.One / 4
	jumpSpeed     = 8 * fixed.One
	jumpDrift     = 5 * fixed.Half
	gravity       = 7 * fixed.One / 16
	friction      = fixed.One / 4
)

const (
	floor     = Floor * fixed.One
	middle    = Width * fixed.Half
	leftWall  = 24 * fixed.One
	rightWall = Width*fixed.One - leftWall
	// Fighters come no closer than bodyWidth, unless one is bodyHeight above the other.
	bodyWidth  = 28 * fixed.One
	bodyHeight = 44 * fixed.One
)

// move walks, slides and drops the fighters, and keeps them apart and on the stage.
func (d *Duel) move(w *sim.World) {
	pair := d.pair(w)
	for _, f := range pair {
		switch {
		case anim.Frozen(w, f.entity):
		case f.Airborne:
			d.fall(w, f)
		default:
			d.walk(w, f)
		}
		f.At.X = fixed.Clamp(f.At.X, leftWall, rightWall)
	}
	separate(pair[0], pair[1])
	for _, f := range pair {
		d.place(w, f)
	}
}

func (d *Duel) fall(w *sim.World, f fighter) {
	f.At = f.At.Add(f.Velocity)
	f.Velocity.Y += gravity
	if f.At.Y >= floor {
		f.At.Y, f.Velocity, f.Airborne = floor, fixed.Vec{}, false
		d.Cues.Emit(w, Cue{Kind: CueLand, Side: f.Side, At: f.At})
	}
}

func (d *Duel) walk(w *sim.World, f fighter) {
	switch d.stateOf(w, f) {
	case d.brain.walking:
		f.At.X += ahead(f.FacingLeft, walkSpeed)
	case d.brain.walkingBack:
		f.At.X -= ahead(f.FacingLeft, walkBackSpeed)
	}
	// On the ground, velocity is only ever pushback.
	f.At.X += f.Velocity.X
	f.Velocity.X = fixed.Approach(f.Velocity.X, 0, friction)
}

// separate pushes overlapping fighters apart, by half each unless a wall is in the way.
func separate(left, right fighter) {
	if left.At.X > right.At.X || left.At.X == right.At.X && left.FacingLeft {
		left, right = right, left
	}
	if right.At.X-left.At.X >= bodyWidth || (left.At.Y-right.At.Y).Abs() >= bodyHeight {
		return
	}
	between := fixed.Clamp((left.At.X+right.At.X)/2, leftWall+bodyWidth/2, rightWall-bodyWidth/2)
	left.At.X, right.At.X = between-bodyWidth/2, between+bodyWidth/2
}

// place tells package anim where the fighter stands, so that its slices are in world pixels.
func (d *Duel) place(w *sim.World, f fighter) {
	anim.Place(w, f.entity, anim.Placement{At: f.At, Pivot: d.art.fighterPivot, FlipX: f.FacingLeft})
}
