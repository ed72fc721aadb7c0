package duel

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

// control turns each player's input into the machine's parameters, and lets the
// machine choose the fighter's state.
func (d *Duel) control(w *sim.World) {
	b, pair := d.Bout.Get(w), d.pair(w)
	for side, f := range pair {
		d.readPad(w, b, f)
		// Hitstop does not age a wish, which is what makes combos easy to enter.
		if anim.Frozen(w, f.entity) {
			continue
		}
		f.Stun = max(0, f.Stun-1)
		if gap := pair[1-side].At.X - f.At.X; gap != 0 && d.isFree(w, f) {
			f.FacingLeft = gap < 0
		}
		d.fireWish(w, f)
		d.think(w, f)
		if d.isFree(w, f) {
			f.Combo = 0
		}
	}
}

func (d *Duel) readPad(w *sim.World, b *Bout, f fighter) {
	var in sim.Input
	if b.Phase == Fighting {
		in = b.input(w, f.Side)
	}
	f.Pad.push(in)
	if pressed := f.Pad.pressed(); pressed != 0 {
		fireball := f.Pad.quarterCircle(f.forward()) && !d.hasFireball(w, f.Side)
		f.Wish = wish{Buttons: uint8(pressed), Fireball: fireball, Ticks: bufferTicks}
	}
}

func (d *Duel) fireWish(w *sim.World, f fighter) {
	if f.Wish.Ticks == 0 {
		return
	}
	f.Wish.Ticks--
	if f.Wish.Fireball {
		d.brain.fireball.Fire(w, f.entity)
	}
	switch wished := sim.Input(f.Wish.Buttons); {
	case wished&Heavy != 0:
		d.brain.heavy.Fire(w, f.entity)
	case wished&Medium != 0:
		d.brain.medium.Fire(w, f.entity)
	default:
		d.brain.light.Fire(w, f.entity)
	}
}

// think tells the machine how a fighter stands, and takes at most one transition.
func (d *Duel) think(w *sim.World, f fighter) {
	b, brain, e := d.Bout.Get(w), &d.brain, f.entity
	brain.walk.Set(w, e, f.lean())
	brain.up.Set(w, e, f.Pad.holds(Up))
	brain.down.Set(w, e, f.Pad.holds(Down))
	brain.airborne.Set(w, e, f.Airborne)
	brain.stunned.Set(w, e, f.Stun > 0)
	brain.connected.Set(w, e, f.Connected)
	brain.beaten.Set(w, e, f.Health == 0)
	brain.won.Set(w, e, b.celebrates(f.Side))
	d.Machine.UpdateEntity(w, e)
}

// act carries out the markers that the fighters' clips reached on this tick.
func (d *Duel) act(w *sim.World) {
	for event := range d.Machine.Events().All(w) {
		f := fighter{d.Fighters.Get(w, event.Entity), event.Entity}
		switch event.Marker {
		case d.brain.leap:
			f.Airborne = true
			f.Velocity.X, f.Velocity.Y = ahead(f.FacingLeft, f.lean().Mul(jumpDrift)), -jumpSpeed
			d.Cues.Emit(w, Cue{Kind: CueJump, Side: f.Side, At: f.At})
		case d.brain.attack:
			f.Connected, f.Wish = false, wish{}
		case d.brain.recovery:
			if !f.Connected {
				d.Cues.Emit(w, Cue{Kind: CueWhiff, Side: f.Side, At: f.At})
			}
		case d.brain.release:
			d.throw(w, f, event.State)
		}
	}
}
