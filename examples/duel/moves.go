package duel

import (
	"encoding/binary"
	"errors"

	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim/fixed"
)

// height is how an attack must be blocked.
type height uint8

const (
	mid      height = iota // standing or crouching
	low                    // crouching
	overhead               // standing
)

// move is what an attack does when it lands. When and where it can land is in the sheet.
type move struct {
	state machine.State
	// chip is the damage through a block, which never knocks out.
	damage, chip int16
	// Hitstop holds the fighters; the stun that follows holds only the defender.
	hitstop, hitstun, blockstun int16
	// push is the speed at which the defender starts to slide.
	push     fixed.Num
	height   height
	launches bool
}

func (d *Duel) loadMoves() error {
	var l lookup
	state := func(name string) machine.State { return find(&l, d.Machine.State, name) }
	const weak, firm, hard = 5 * fixed.Half, 6 * fixed.Half, 7 * fixed.Half
	d.moves = []move{
		{state: state("light"), damage: 5, hitstop: 6, hitstun: 12, blockstun: 9, push: weak},
		{state: state("medium"), damage: 9, hitstop: 8, hitstun: 18, blockstun: 13, push: firm},
		{state: state("heavy"), damage: 14, hitstop: 11, hitstun: 23, blockstun: 16, push: hard},
		{state: state("crouch_light"), damage: 4, hitstop: 6, hitstun: 12, blockstun: 9, push: weak},
		{state: state("crouch_medium"), damage: 8, hitstop: 8, hitstun: 18, blockstun: 13, push: firm, height: low},
		{state: state("crouch_heavy"), damage: 13, hitstop: 11, blockstun: 14, push: weak, launches: true},
		{state: state("air_kick"), damage: 10, hitstop: 8, hitstun: 20, blockstun: 12, push: weak, height: overhead},
		{state: state("fireball"), damage: 12, chip: 2, hitstop: 8, hitstun: 20, blockstun: 16, push: firm},
	}
	// Declared as data, a changed table is named by replays and by the handshake.
	table, err := binary.Append(nil, binary.LittleEndian, d.moves)
	d.Game.Data("moves", table)
	return errors.Join(l.err, err)
}

// moveOf returns the attack that a state makes, or nil.
func (d *Duel) moveOf(state machine.State) *move {
	for i := range d.moves {
		if d.moves[i].state == state {
			return &d.moves[i]
		}
	}
	return nil
}
