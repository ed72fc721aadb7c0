package main

import (
	"math/rand/v2"
	"slices"

	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// computer plays side 1. It only reads the world, and has random numbers of its own.
type computer struct {
	rules *knights.Rules
	// plan is the coming ticks' inputs, for a fighter who faces right.
	plan []sim.Input
}

func newComputer(rules *knights.Rules) *computer { return &computer{rules: rules} }

// motion holds each input for three ticks.
func motion(steps ...sim.Input) (plan []sim.Input) {
	for _, in := range append(steps, 0, 0, 0, 0) {
		plan = append(plan, in, in, in)
	}
	return plan
}

func (c *computer) input(w *sim.World) sim.Input {
	const back, forward, down = knights.Left, knights.Right, knights.Down
	pair := fighters(c.rules, w)
	me := pair[1]
	if len(c.plan) == 0 {
		hold := func(in sim.Input, ticks int) []sim.Input { return slices.Repeat([]sim.Input{in}, ticks) }
		plans := [][]sim.Input{hold(forward, 20), hold(forward, 12), motion(forward, 0, forward), append(hold(forward|knights.Up, 28), knights.Heavy)}
		if (pair[0].At.X - me.At.X).Abs() < 2*fixed.One {
			plans = [][]sim.Input{
				hold(back, 24), hold(back|down, 24), motion(knights.Light), motion(knights.Heavy), motion(down | knights.Light),
				motion(forward, forward, forward, forward, knights.Light|knights.Heavy),
			}
			special, super := motion(down, down|forward, forward|knights.Light), motion(down, down|forward, forward, down, down|forward, forward|knights.Heavy)
			if knights.Characters()[me.Character] == "raider" {
				special, super = motion(down, 0, down|knights.Heavy), motion(forward, down|forward, down, down|back, back|knights.Heavy)
			}
			if plans = append(plans, special); me.Meter == knights.MaxMeter {
				plans = append(plans, super, super)
			}
		}
		c.plan = plans[rand.IntN(len(plans))]
	}
	in := c.plan[0]
	c.plan = c.plan[1:]
	if me.FacingLeft && in&(back|forward) != 0 {
		in ^= back | forward
	}
	return in
}

// fighters returns copies of both, by side.
func fighters(rules *knights.Rules, w *sim.World) (pair [2]knights.Fighter) {
	for _, f := range rules.Fighters.All(w) {
		pair[f.Side] = *f
	}
	return pair
}
