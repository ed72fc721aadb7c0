package fight

import (
	"fmt"
	"iter"
	"strings"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Commands is one character's list of commands. It holds no state, so it serves
// every pad and every world.
type Commands struct {
	// facing has the list for a fighter who faces right, and then left.
	facing [2][]command
}

// command is compiled for one facing.
type command struct {
	// trigger is the edges that complete it: its buttons, or else entering its last direction.
	trigger edges
	// hasMotion is false for buttons alone.
	hasMotion bool
	// spendsMotion is false if the motion is one direction, which the next command may need.
	spendsMotion bool
	motion
}

// NewCommands compiles a character's commands, and declares them as
// [sim.Game.Data]. A mistake goes to [sim.Game.Err].
//
// A command is directions, then buttons by the game's names, then settings:
//
//	236 punch      those directions in order, then a press
//	2+punch        a press while the last direction is still held
//	1/2/3+punch    any one of those directions
//	[4]6 punch     back or a back diagonal held for the charge time, then forward
//	66             two taps, with neutral between
//	360 punch      all four cardinal directions, in any order
//	punch+kick     both pressed at nearly the same time
//	236 ]punch[    a release in place of a press
//
// The settings are in ticks:
//
//	gap=10      at most this from leaving one step to the next
//	charge=45   at least this for a charge
//	chord=2     at most this between buttons that are pressed together
//	hold=N      at most this on any direction but the one that a motion starts from; no limit by default
//	strict      only neutral may come between steps; by default any direction may
func NewCommands(g *sim.Game, character string, commands ...string) *Commands {
	c := &Commands{}
	for i, text := range commands {
		right, err := parse(text, g.Config().Buttons)
		if err != nil {
			(*core.Game)(g).Fail(fmt.Errorf("command %d of %q, %.100q: %w", i, character, text, err))
		}
		c.facing[0] = append(c.facing[0], right)
		c.facing[1] = append(c.facing[1], right.mirrored())
	}
	g.Data("commands of "+character, []byte(strings.Join(commands, "\n")))
	return c
}

func (c command) mirrored() command {
	if entered := digits(c.trigger >> firstEntry << 1); entered != 0 {
		c.trigger = edges(entered.mirrored()) >> 1 << firstEntry
	}
	steps := make([]step, len(c.steps))
	for i, s := range c.steps {
		steps[i] = step{s.digits.mirrored(), s.kind}
	}
	c.steps = steps
	return c
}

func (c *Commands) listFor(p *Pad) []command {
	if p.facingLeft {
		return c.facing[1]
	}
	return c.facing[0]
}

// Match returns the index of the first command that the pad has entered. A
// command matches from the tick of its press, for as long as that is buffered,
// so put one before any other that it contains: 623 before 236.
func (c *Commands) Match(p *Pad) (index int, ok bool) { return next(c.listFor(p), p, 0) }

// Matches yields the index of each command that matches, in order, so that a game
// can pass over those which the fighter cannot do now.
func (c *Commands) Matches(p *Pad) iter.Seq[int] {
	return func(yield func(int) bool) {
		list := c.listFor(p)
		for index, ok := next(list, p, 0); ok && yield(index); {
			index, ok = next(list, p, index+1)
		}
	}
}

func next(list []command, p *Pad, from int) (index int, ok bool) {
	for i := from; i < len(list); i++ {
		if c := &list[i]; c.trigger&p.buffered != 0 && c.matches(p) {
			return i, true
		}
	}
	return 0, false
}

func (c *command) matches(p *Pad) bool {
	ago, ok := c.triggered(p)
	if !ok || !c.hasMotion {
		return ok
	}
	run, ticks := p.stick.find(ago)
	return c.motion.matches(&p.stick, run, ticks)
}

// triggered returns how many ticks ago the trigger was completed. Only the last
// presses of a chord must still be buffered: by then a game has usually taken the
// first for an attack of its own, which the chord is meant to replace.
func (c *command) triggered(p *Pad) (ago int32, ok bool) {
	first, last := p.tick, int32(0)
	for rest := c.trigger; rest != 0; rest &= rest - 1 {
		edge := rest.first()
		tick, buffered := p.happened[edge], p.buffered>>edge&1 != 0
		if tick > last {
			last, ok = tick, buffered
		} else if tick == last {
			ok = ok && buffered
		}
		first = min(first, tick)
	}
	return p.tick - last, ok && first > 0 && last-first <= c.chord
}

// Consume takes a command that matches out of the pad, and reports whether it did
// match. Its presses leave the buffer, and its motion cannot match again. A
// command with one direction or none leaves the stick's history, so that a
// crouching jab does not lose a charge.
func (c *Commands) Consume(p *Pad, index int) bool {
	chosen := &c.listFor(p)[index]
	if !chosen.matches(p) {
		return false
	}
	if ago, _ := chosen.triggered(p); chosen.spendsMotion {
		p.stick.forget(ago)
	}
	p.consume(chosen.trigger)
	return true
}
