package duel

import (
	"io/fs"

	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	refereeSpeed = 3 * fixed.One / 4
	// refereeSlack is how far the action may drift before the referee follows.
	refereeSlack = 24 * fixed.One
	chestHeight  = 48 * fixed.One
)

// referee is the puppet who stands behind the fighters.
type referee struct {
	rig               *puppet.Rig
	begin, draw, step *puppet.Animation
	// flags raises each side's flag.
	flags [2]*puppet.Animation
}

func refereeHome() fixed.Vec { return fixed.Vec{X: middle, Y: floor - 18*fixed.One} }

func (d *Duel) loadReferee(folder fs.FS) error {
	rig, err := puppet.LoadRig(folder, "referee.rig.json")
	if err != nil {
		return err
	}
	var l lookup
	load := func(name string) (*puppet.Animation, error) {
		return puppet.LoadAnimation(rig, folder, "referee-"+name+".anim.json")
	}
	r := referee{
		rig: rig, begin: find(&l, load, "begin"), draw: find(&l, load, "draw"), step: find(&l, load, "step"),
		flags: [2]*puppet.Animation{find(&l, load, "left"), find(&l, load, "right")},
	}
	if l.err != nil {
		return l.err
	}
	d.referee = r
	d.Puppets.Install(rig, r.begin, r.draw, r.step, r.flags[0], r.flags[1])
	return nil
}

// officiate keeps the referee near the action and watching it, and signals results.
func (d *Duel) officiate(w *sim.World) {
	b, pair := d.Bout.Get(w), d.pair(w)
	between := pair[0].At.Lerp(pair[1].At, fixed.Half)

	at := d.Puppets.PositionOf(w, b.Referee)
	if gap := between.X - at.X; gap.Abs() > refereeSlack {
		at.X += fixed.Clamp(gap, -refereeSpeed, refereeSpeed)
		d.Puppets.MoveTo(w, b.Referee, at)
		if !d.Puppets.Playing(w, b.Referee, d.referee.step) {
			d.Puppets.Play(w, b.Referee, d.referee.step)
		}
	}

	target := between
	for _, f := range pair {
		if f.Airborne || f.Stun > 0 {
			target = f.At
		}
	}
	target.Y -= chestHeight
	for _, ball := range d.Fireballs.All(w) {
		target = ball.At
	}
	d.Puppets.LookAt(w, b.Referee, target)

	if b.Elapsed == 0 && (b.Phase == RoundOver || b.Phase == MatchOver) {
		signal := d.referee.draw
		if b.Winner != Nobody {
			signal = d.referee.flags[b.Winner]
		}
		d.Puppets.Play(w, b.Referee, signal)
	}
}
