package duel

import (
	"errors"
	"io/fs"

	"github.com/sameframe/sameframe/anim/machine"
)

// brain holds the handles of the fighters' machine. Looking them up at
// definition means that a typo fails before any match starts.
type brain struct {
	idle, walking, walkingBack, crouching, blockingHigh, blockingLow machine.State

	walk                                                machine.Number
	up, down, airborne, stunned, connected, beaten, won machine.Bool
	light, medium, heavy, fireball, hit, blocked        machine.Trigger

	leap, attack, recovery, release machine.Marker
}

func (d *Duel) loadBrain(folder fs.FS) error {
	m, err := machine.Load(d.Game, folder, "fighter.machine.json")
	if err != nil {
		return err
	}
	var l lookup
	d.Machine = m
	d.brain = brain{
		idle:         find(&l, m.State, "idle"),
		walking:      find(&l, m.State, "walk"),
		walkingBack:  find(&l, m.State, "walk_back"),
		crouching:    find(&l, m.State, "crouch"),
		blockingHigh: find(&l, m.State, "block_high"),
		blockingLow:  find(&l, m.State, "block_low"),

		walk:      find(&l, m.Number, "walk"),
		up:        find(&l, m.Bool, "up"),
		down:      find(&l, m.Bool, "down"),
		airborne:  find(&l, m.Bool, "airborne"),
		stunned:   find(&l, m.Bool, "stunned"),
		connected: find(&l, m.Bool, "connected"),
		beaten:    find(&l, m.Bool, "beaten"),
		won:       find(&l, m.Bool, "won"),
		light:     find(&l, m.Trigger, "light"),
		medium:    find(&l, m.Trigger, "medium"),
		heavy:     find(&l, m.Trigger, "heavy"),
		fireball:  find(&l, m.Trigger, "fireball"),
		hit:       find(&l, m.Trigger, "hit"),
		blocked:   find(&l, m.Trigger, "blocked"),

		leap:     find(&l, m.Marker, "leap"),
		attack:   find(&l, m.Marker, "attack"),
		recovery: find(&l, m.Marker, "recover"),
		release:  find(&l, m.Marker, "release"),
	}
	return errors.Join(l.err, d.loadMoves())
}

// free reports whether a fighter in that state may start any move.
func (b *brain) free(s machine.State) bool {
	return s == b.idle || s == b.walking || s == b.walkingBack || s == b.crouching
}

func (b *brain) canBlock(s machine.State) bool {
	return b.free(s) || s == b.blockingHigh || s == b.blockingLow
}
