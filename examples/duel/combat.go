package duel

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	launchSpeed     = 11 * fixed.Half
	launchDrift     = 2 * fixed.One
	knockoutHitstop = 24
)

// blow is an attack that reached a fighter on this tick.
type blow struct {
	move *move
	at   fixed.Vec
	// leftward is the way that it pushes.
	leftward bool
	// melee is false for a fireball, whose thrower feels nothing.
	melee bool
}

// strike finds both sides' blows before it lands either, so that attacks on the
// same tick trade, and neither side has an edge.
func (d *Duel) strike(w *sim.World) {
	if d.Bout.Get(w).Phase != Fighting {
		return
	}
	pair := d.pair(w)
	blows := [2]blow{d.findBlow(w, pair[0], pair[1]), d.findBlow(w, pair[1], pair[0])}
	for side, b := range blows {
		if b.move != nil {
			d.land(w, b, pair[side], pair[1-side])
		}
	}
}

func (d *Duel) findBlow(w *sim.World, attacker, defender fighter) blow {
	if move := d.moveOf(d.stateOf(w, attacker)); move != nil && !attacker.Connected {
		if at, ok := d.contact(w, attacker.entity, defender.entity, d.art.hurt); ok {
			attacker.Connected = true
			return blow{move: move, at: at, leftward: attacker.FacingLeft, melee: true}
		}
	}
	for e, ball := range d.Fireballs.All(w) {
		if ball.Side != attacker.Side || ball.Spent {
			continue
		}
		if at, ok := d.contact(w, e, defender.entity, d.art.hurt); ok {
			d.burst(w, e, ball)
			return blow{move: d.moveOf(ball.Move), at: at, leftward: ball.FacingLeft}
		}
	}
	return blow{}
}

// contact returns the middle of where a hitbox of one entity overlaps a slice of another.
func (d *Duel) contact(w *sim.World, attacker, target sim.Entity, slice sim.Name) (fixed.Vec, bool) {
	for contact := range fight.Contacts(w, attacker, d.art.hit, target, slice) {
		return contact.Area.Center(), true
	}
	return fixed.Vec{}, false
}

func (d *Duel) land(w *sim.World, b blow, attacker, defender fighter) {
	cue := Cue{Kind: CueHit, Side: defender.Side, At: b.at}
	push := ahead(b.leftward, b.move.push)
	defender.Velocity.X = push
	if d.blocks(w, defender, b.move.height) {
		cue.Kind, cue.Damage = CueBlock, min(b.move.chip, defender.Health-1)
		defender.Health -= cue.Damage
		defender.Stun = b.move.blockstun
		d.brain.blocked.Fire(w, defender.entity)
	} else {
		cue.Damage = d.wound(w, b, defender)
		d.brain.hit.Fire(w, defender.entity)
	}
	d.think(w, defender)
	d.Cues.Emit(w, cue)

	hitstop := int(b.move.hitstop)
	if defender.Health == 0 {
		hitstop = knockoutHitstop
	}
	anim.Freeze(w, defender.entity, hitstop)
	if b.melee {
		anim.Freeze(w, attacker.entity, hitstop)
		// A cornered defender cannot slide, so the attacker does.
		if cornered := defender.At.X == leftWall || defender.At.X == rightWall; cornered && !attacker.Airborne {
			attacker.Velocity.X = -push
		}
	}
}

func (d *Duel) blocks(w *sim.World, f fighter, attack height) bool {
	if !f.Pad.holds(f.back()) || !d.brain.canBlock(d.stateOf(w, f)) {
		return false
	}
	return attack == mid || (attack == low) == f.Pad.holds(Down)
}

// wound applies a clean hit, and returns its damage.
func (d *Duel) wound(w *sim.World, b blow, f fighter) int16 {
	// Each hit of a combo does a tenth less, down to half.
	damage := b.move.damage * max(5, 10-f.Combo) / 10
	least := int16(0)
	if d.Bout.Get(w).Options.Training {
		least = 1
	}
	f.Health = max(least, f.Health-damage)
	f.Combo++
	f.Stun, f.Wish = b.move.hitstun, wish{}
	if b.move.launches || f.Airborne || f.Health == 0 {
		f.Airborne, f.Stun = true, 0
		f.Velocity = fixed.Vec{X: ahead(b.leftward, launchDrift), Y: -launchSpeed}
	}
	return damage
}
