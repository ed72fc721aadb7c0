package duel

import (
	"math/rand/v2"
	"slices"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Distances at which the opponent changes its plans.
const (
	jabRange   = 50 * fixed.One
	kickRange  = 70 * fixed.One
	guardRange = 96 * fixed.One
	jumpRange  = 125 * fixed.One
)

// Opponent is a computer player. It sits outside the game, as a person does: it
// reads a world, keeps its own plans and random numbers, and acts only through
// the input that it returns. So it is recorded and sent like any other player.
type Opponent struct {
	// Skill is the chance, in percent, that it answers a threat or finishes a combo.
	Skill int

	duel   *Duel
	player int8
	random *rand.Rand
	plan   []press
	// threatened and alert make it decide once for each threat, not once a tick.
	threatened, alert bool
}

// press is buttons to hold for some ticks, written as if facing right.
type press struct {
	buttons sim.Input
	ticks   int
}

// NewOpponent returns a computer player of middling skill. The same seed and the
// same worlds give the same inputs.
func (d *Duel) NewOpponent(player int, seed uint64) *Opponent {
	return &Opponent{Skill: 60, duel: d, player: int8(player), random: rand.New(rand.NewPCG(seed, uint64(player)))}
}

// Input returns what to hold on the next tick. Call it once a tick.
func (o *Opponent) Input(w *sim.World) sim.Input {
	b := o.duel.Bout.Get(w)
	side := slices.Index(b.Players[:], o.player)
	if side < 0 || b.Phase != Fighting {
		o.plan = nil
		return 0
	}
	pair := o.duel.pair(w)
	me, foe := pair[side], pair[1-side]
	distance := (foe.At.X - me.At.X).Abs()

	answer := o.answer(w, me, foe, distance)
	if answer != nil && !o.threatened {
		o.alert = o.chance(o.Skill)
	}
	if o.threatened = answer != nil; o.threatened && o.alert && o.duel.brain.canBlock(o.duel.stateOf(w, me)) {
		o.plan = answer
	}
	if len(o.plan) == 0 {
		o.plan = o.choose(distance)
	}

	in := o.plan[0].buttons
	if o.plan[0].ticks--; o.plan[0].ticks == 0 {
		o.plan = o.plan[1:]
	}
	if me.FacingLeft && in&(Left|Right) != 0 {
		in ^= Left | Right
	}
	return in
}

// answer returns the defence against what the foe is doing, or nil if it is no threat.
func (o *Opponent) answer(w *sim.World, me, foe fighter, distance fixed.Num) []press {
	if move := o.duel.moveOf(o.duel.stateOf(w, foe)); move != nil && distance < guardRange {
		if move.height == overhead {
			return []press{{Left, 4}}
		}
		return []press{{Left | Down, 4}}
	}
	if foe.Airborne && foe.Combo == 0 && foe.Velocity.Y > 0 && distance < kickRange {
		return []press{{Down | Heavy, 2}, {Down, 10}}
	}
	for _, ball := range o.duel.Fireballs.All(w) {
		if ball.Side != me.Side && !ball.Spent && (ball.At.X-me.At.X).Abs() < guardRange {
			return []press{{Left | Down, 4}}
		}
	}
	return nil
}

func (o *Opponent) choose(distance fixed.Num) []press {
	fireball := []press{{Down, 3}, {Down | Right, 3}, {Right | Light, 2}, {0, 30}}
	wait, retreat := []press{{0, 6 + o.random.IntN(14)}}, []press{{Left, 10 + o.random.IntN(14)}}
	approach := []press{{Right, 8 + o.random.IntN(16)}}
	switch {
	case distance < jabRange && o.chance(o.Skill/2):
		return slices.Concat([]press{{Light, 8}, {Medium, 16}, {Heavy, 14}}, fireball)
	case distance < jabRange:
		return o.oneOf([]press{{Light, 2}, {0, 14}}, []press{{Down | Light, 2}, {Down, 14}}, []press{{Down | Medium, 2}, {Down, 24}}, retreat, wait)
	case distance < kickRange && o.chance(o.Skill/3):
		return slices.Concat([]press{{Down | Medium, 8}}, fireball)
	case distance < kickRange:
		return o.oneOf([]press{{Medium, 2}, {0, 22}}, []press{{Heavy, 2}, {0, 32}}, approach, retreat, wait)
	case distance < jumpRange:
		return o.oneOf([]press{{Up | Right, 24}, {Heavy, 2}, {0, 14}}, fireball, approach, approach, wait)
	}
	return o.oneOf(fireball, approach, approach, wait)
}

func (o *Opponent) chance(percent int) bool { return o.random.IntN(100) < percent }

func (o *Opponent) oneOf(plans ...[]press) []press { return plans[o.random.IntN(len(plans))] }
