package fight

import (
	"fmt"
	"math/bits"

	"github.com/sameframe/sameframe/sim"
)

// An edge is something that happens on one tick and can be buffered: a button
// going down, a button coming up, or the stick entering a direction. Edges are
// numbered in that order, and a set of them is a bit mask.
const (
	maxButtons     = 24
	bufferedInputs = sim.Input(1)<<maxButtons - 1
	firstRelease   = maxButtons
	firstEntry     = 2 * maxButtons
	edgeCount      = firstEntry + 9
)

type edges uint64

func entering(direction uint8) edges { return 1 << (firstEntry + direction - 1) }

// Pad is one fighter's buttons and stick, with their recent history. It is plain
// data for a game's own row, so a half-made motion rolls back with the rest. The
// zero Pad holds nothing.
type Pad struct {
	// Field names are part of games' snapshots.

	// raw is this tick's input. held is that without opposite directions, and before is the last tick's held.
	raw, held, before sim.Input
	facingLeft        bool
	// tick counts the calls of Feed.
	tick  int32
	stick stick

	buffered edges
	// happened is the tick of each edge's latest time, or 0, and waits its ticks left in the buffer.
	happened [edgeCount]int32
	waits    [edgeCount]uint8
}

// Stance is what a pad needs to know of its fighter on one tick.
type Stance struct {
	FacingLeft bool
	// Frozen keeps buffered presses from ageing. Set it during hitstop, so that a
	// press made then still counts afterwards.
	Frozen bool
}

// Feed gives the pad this tick's input. Call it once on every tick, during
// hitstop too. [sim.Disconnected] holds nothing.
func (p *Pad) Feed(c Controls, in sim.Input, stance Stance) {
	if in&sim.Disconnected != 0 {
		in = 0
	}
	p.tick++
	p.facingLeft = stance.FacingLeft
	p.before = p.held
	p.held = c.resolve(in, p.raw, p.before)
	p.raw = in
	if !stance.Frozen {
		p.age()
	}

	fresh := edges(p.held&^p.before&bufferedInputs) | edges(p.before&^p.held&bufferedInputs)<<firstRelease
	if direction := c.direction(p.held); p.stick.push(direction) {
		fresh |= entering(direction)
	}
	p.buffered |= fresh
	for ; fresh != 0; fresh &= fresh - 1 {
		edge := fresh.first()
		p.happened[edge], p.waits[edge] = p.tick, max(c.Buffer, 1)
	}
}

func (e edges) first() int { return bits.TrailingZeros64(uint64(e)) }

func (p *Pad) age() {
	for rest := p.buffered; rest != 0; rest &= rest - 1 {
		edge := rest.first()
		if p.waits[edge]--; p.waits[edge] == 0 {
			p.buffered &^= 1 << edge
		}
	}
}

// Direction is where the stick points, as a numpad digit with 6 for forward.
func (p *Pad) Direction() int {
	switch direction := p.stick.Directions[0]; {
	case direction == 0:
		return neutral
	case p.facingLeft:
		return int(mirror(direction))
	default:
		return int(direction)
	}
}

// Lean is 1 while the stick points forward or to a forward diagonal, -1 for back, and else 0.
func (p *Pad) Lean() int { return (p.Direction()-1)%3 - 1 }

// Held reports whether any of the buttons is down.
func (p *Pad) Held(buttons sim.Input) bool { return p.held&buttons != 0 }

// Pressed reports whether any of the buttons went down on this tick.
func (p *Pad) Pressed(buttons sim.Input) bool { return p.held&^p.before&buttons != 0 }

// Released reports whether any of the buttons came up on this tick.
func (p *Pad) Released(buttons sim.Input) bool { return p.before&^p.held&buttons != 0 }

// Buffered reports whether a press of any of the buttons waits to be consumed.
// It panics for a button past the game's first 24.
func (p *Pad) Buffered(buttons sim.Input) bool { return p.buffered&presses(buttons) != 0 }

// Consume takes the buttons' presses out of the buffer, and reports whether there was one.
func (p *Pad) Consume(buttons sim.Input) bool {
	waiting := p.Buffered(buttons)
	p.consume(presses(buttons))
	return waiting
}

func (p *Pad) consume(taken edges) {
	for rest := p.buffered & taken; rest != 0; rest &= rest - 1 {
		p.waits[rest.first()] = 0
	}
	p.buffered &^= taken
}

func presses(buttons sim.Input) edges {
	if buttons&^bufferedInputs != 0 {
		panic(fmt.Sprintf("fight: a pad buffers only a game's first %d buttons, and %#x has others; put it earlier in Config.Buttons", maxButtons, uint64(buttons)))
	}
	return edges(buttons)
}
