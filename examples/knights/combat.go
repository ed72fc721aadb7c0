package knights

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// strike finds both sides' blows before it lands either, so that they trade.
func (r *Rules) strike(w *sim.World) {
	a, b := r.pair(w)
	atB, reachedB := a.reach(w, b)
	atA, reachedA := b.reach(w, a)
	if reachedB {
		r.land(w, a, b, atB, reachedA)
	}
	if reachedA {
		r.land(w, b, a, atA, reachedB)
	}
}

// reach returns where the fighter's move meets its target on this tick, if it does.
func (f fighter) reach(w *sim.World, target fighter) (fixed.Vec, bool) {
	position, m := anim.PositionOf(w, f.entity), f.move()
	if f.action == throwing {
		return target.At.Add(fixed.Vec{Y: fixed.One}), target.action == held && position >= releaseTick
	}
	if f.action != attacking || target.action >= lying || m.Kind == grab && (target.At.Y > 0 || target.action > attacking) {
		return fixed.Vec{}, false
	}
	if int(f.swings) < len(m.Starts) && position >= m.Starts[f.swings] {
		f.swings++
		f.victims = fight.Victims{}
	}
	for hit := range model.Capsules(w, f.entity, f.hit) {
		for hurt := range model.Capsules(w, target.entity, target.hurt) {
			if at, ok := hit.Flat().Contact(hurt.Flat()); ok {
				return fixed.Vec{X: at.X, Y: at.Y}, f.victims.Add(target.entity)
			}
		}
	}
	return fixed.Vec{}, false
}

func (r *Rules) land(w *sim.World, f, target fighter, at fixed.Vec, traded bool) {
	m, cue := f.move(), Cue{CueHit, target.Side, at}
	crouched := target.pad.Held(Down)
	switch {
	case m.Kind == grab && traded:
		// A blow beats a grab, and two grabs miss.
		return
	case m.Kind == grab && target.action != held:
		f.begin(w, throwing, "throw")
		target.begin(w, held, "fall")
		target.velocity = fixed.Vec{}
		return
	case (target.action == free || target.action == guarding) && target.pad.Lean() < 0 && (m.Kind != low || crouched) && (m.Kind != overhead || !crouched):
		cue.Kind, target.stun = CueBlock, 14
		if crouched {
			target.begin(w, guarding, "low guard")
		} else {
			target.begin(w, guarding, "guard")
		}
	default:
		r.wound(w, f, target)
	}
	target.velocity.X = f.ahead(6 * cm)
	if m.Kind != super {
		f.Meter = min(MaxMeter, f.Meter+2*m.Damage)
	}
	r.freezer.Hitstop(w, f.entity, 4+int(m.Damage)/2)
	r.freezer.Hitstop(w, target.entity, 4+int(m.Damage)/2)
	r.Cues.Emit(w, cue)
}

func (r *Rules) wound(w *sim.World, f, target fighter) {
	m := f.move()
	if r.Bout.Get(w).Phase == Fighting {
		// Each hit of a combo does a tenth less, down to half.
		target.Health = max(0, target.Health-m.Damage*max(5, 10-target.Combo)/10)
	}
	target.Combo++
	target.FacingLeft = !f.FacingLeft
	if target.At.Y > 0 || target.Health == 0 || m.Kind == grab || m.Launches && int(f.swings) == len(m.Starts) {
		target.begin(w, falling, "fall")
		target.velocity.Y = 13 * cm
	} else {
		target.begin(w, hurt, "hurt")
		target.stun = m.Stun
	}
}

// move carries the fighters along, and keeps them apart and within the walls.
func (r *Rules) move(w *sim.World) {
	a, b := r.pair(w)
	r.carry(w, a, b)
	r.carry(w, b, a)
	moveA, moveB := fight.Separate(a.pushbox(), b.pushbox(), r.walls)
	a.At.X += moveA
	b.At.X += moveB
	a.place(w)
	b.place(w)
}

func (r *Rules) carry(w *sim.World, f, foe fighter) {
	if anim.Frozen(w, f.entity) {
		return
	}
	now := anim.TimeOf(w, f.entity)
	travel := f.model.Travel(anim.ClipOf(w, f.entity), f.travel, f.travelled, now)
	f.At, f.travelled = f.At.Add(f.velocity).Add(fixed.Vec{X: f.ahead(travel.X), Y: travel.Y}), now
	switch airborne := f.action == jumping || f.action == falling || f.action == attacking && f.move().Kind == overhead; {
	case f.action == held:
		f.At.Y = max(0, model.PoseOf(w, foe.entity, foe.hand).At.Y-125*cm)
	case !airborne:
		f.velocity.X = fixed.Approach(f.velocity.X, 0, friction)
	case f.At.Y > 0:
		f.velocity.Y -= gravity
	default:
		f.At.Y, f.velocity = 0, fixed.Vec{}
		r.Cues.Emit(w, Cue{CueLand, f.Side, f.At})
		if f.action == falling {
			f.begin(w, lying, "down")
		} else {
			f.begin(w, free, "crouch")
		}
	}
}
