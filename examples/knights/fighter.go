package knights

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// The game's numbers. Speeds are in distance a tick.
const (
	MaxHealth         = 100
	MaxMeter          = 100 // What a super takes.
	WinsNeeded        = 2
	cm                = fixed.One / 100
	gravity, friction = 3 * cm / 4, cm / 2
	superFreezeTicks  = 30
	releaseTick       = 24 // When a throw lets go.
)

type action uint8

const (
	free action = iota
	jumping
	attacking
	throwing
	guarding
	hurt
	held
	falling
	lying
	rising
)

// Fighter is one of the two on the stage.
type Fighter struct {
	Side, Character int8      // The player, and an index into [Characters].
	At              fixed.Vec // The point between the feet, with +y up.
	FacingLeft      bool
	Health, Meter   int16
	Combo           int16 // The hits taken since the fighter was last free.

	velocity fixed.Vec
	action   action
	stun     int16
	// moveIndex is the latest move, and swings how many of its hitboxes have come out.
	moveIndex, swings int8
	// travelled is how far into its clip the fighter has been carried by the travel node.
	travelled anim.Time
	pad       fight.Pad
	victims   fight.Victims
}

// ahead turns a forward distance into one along x.
func (f *Fighter) ahead(distance fixed.Num) fixed.Num {
	if f.FacingLeft {
		return -distance
	}
	return distance
}

func (f *Fighter) pushbox() fight.Pushbox {
	box := anim.Box{Min: f.At.Sub(fixed.Vec{X: 42 * cm}), Max: f.At.Add(fixed.Vec{X: 42 * cm, Y: 130 * cm})}
	return fight.Pushbox{Box: box, FacingLeft: f.FacingLeft}
}

// fighter is a Fighter with its entity and character. Like any row pointer, it lasts for one system.
type fighter struct {
	*Fighter
	*character
	entity sim.Entity
}

func (r *Rules) pair(w *sim.World) (a, b fighter) {
	for e, f := range r.Fighters.All(w) {
		a, b = b, fighter{f, &r.characters[f.Character], e}
	}
	return a, b
}

func (f fighter) move() *move { return &f.Moves[f.moveIndex] }

// begin starts an action and its clip, fading from the present pose.
func (f fighter) begin(w *sim.World, a action, clip string) {
	model.Fade(w, f.entity, anim.ClipOf(w, f.entity), anim.TimeOf(w, f.entity), 4)
	anim.PlayOnce(w, f.entity, f.model.MustClip(clip))
	f.action, f.travelled = a, 0
}

func (f fighter) place(w *sim.World) {
	model.Place(w, f.entity, f.model, model.Placement{At: fixed.Vec3{X: f.At.X, Y: f.At.Y}, Mirror: f.FacingLeft})
}

// control lets each fighter go on with its action, or start another.
func (r *Rules) control(w *sim.World) {
	a, b := r.pair(w)
	// The freezes come after both have chosen, so that neither side has an edge.
	freezeA, freezeB := r.decide(w, a, b), r.decide(w, b, a)
	r.freezer.SuperFreeze(w, freezeA, a.entity)
	r.freezer.SuperFreeze(w, freezeB, b.entity)
}

// decide returns the ticks for which the fighter freezes its foe, by starting a super.
func (r *Rules) decide(w *sim.World, f, foe fighter) (freeze int) {
	bout, frozen := r.Bout.Get(w), anim.Frozen(w, f.entity)
	var in sim.Input
	if bout.Phase == Fighting {
		in = w.Input(int(f.Side))
	}
	if !frozen {
		f.recover(w)
	}
	if f.action == free && f.At.X != foe.At.X {
		f.FacingLeft, f.Combo = foe.At.X < f.At.X, 0
	}
	f.pad.Feed(fight.Controls{Left: Left, Right: Right, Up: Up, Down: Down, Buffer: 5}, in, fight.Stance{FacingLeft: f.FacingLeft, Frozen: frozen})
	for index := range f.commands.Matches(&f.pad) {
		if m := &f.Moves[index]; !frozen && f.can(w, m, foe) {
			f.commands.Consume(&f.pad, index)
			f.begin(w, attacking, m.Clip)
			f.moveIndex, f.swings, f.victims = int8(index), 0, fight.Victims{}
			if m.Kind == super {
				f.Meter, freeze = 0, superFreezeTicks
				r.Cues.Emit(w, Cue{CueSuper, f.Side, f.At})
			}
			return freeze
		}
	}
	if f.action == free && !frozen {
		f.stand(w, bout.Phase == RoundOver && bout.Winner == f.Side)
	}
	return 0
}

// recover ends an action that has run its course.
func (f fighter) recover(w *sim.World) {
	switch finished := anim.Finished(w, f.entity); f.action {
	case guarding, hurt:
		if f.stun--; f.stun == 0 {
			f.action = free
		}
	case attacking, throwing, rising:
		if finished && f.At.Y == 0 {
			f.action = free
		}
	case lying:
		if finished && f.Health > 0 {
			f.begin(w, rising, "rise")
		}
	}
}

func (f fighter) can(w *sim.World, m *move, foe fighter) bool {
	switch {
	case f.At.Y > 0 || m.Kind == overhead:
		return f.action == jumping && m.Kind == overhead
	case m.Kind == super && f.Meter < MaxMeter:
		return false
	case f.action != attacking:
		return f.action == free
	case m.Kind == grab:
		// The first of its two buttons has already started a normal.
		return f.move().Kind != grab && f.move().Kind != super && anim.PositionOf(w, f.entity) <= 2
	}
	return f.victims.Has(foe.entity) && f.move().Kind != super && (m.Kind == super || m.Kind == special && f.move().Kind != special)
}

// stand jumps, crouches or walks, as the stick says.
func (f fighter) stand(w *sim.World, victorious bool) {
	lean, clip := fixed.Int(f.pad.Lean()), "idle"
	switch {
	case victorious:
		clip = "win"
	case f.pad.Held(Up):
		f.begin(w, jumping, "jump")
		f.velocity = fixed.Vec{X: f.ahead(lean.Mul(5 * cm)), Y: 17 * cm}
		return
	case f.pad.Held(Down):
		clip = "crouch"
	case lean != 0:
		f.velocity.X, clip = f.ahead(lean.Mul(f.WalkSpeed)), [...]string{"retreat", "", "walk"}[f.pad.Lean()+1]
	}
	if anim.ClipOf(w, f.entity) != f.model.MustClip(clip) {
		f.begin(w, free, clip)
		anim.SetLoop(w, f.entity, !victorious)
	}
}
