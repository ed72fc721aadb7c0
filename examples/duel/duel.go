package duel

import (
	"fmt"
	"io/fs"

	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim"
)

// Rate is the ticks in a second.
const Rate = 60

// The stage, in pixels with +y down. It is one screen, and does not scroll.
const (
	Width  = 384
	Height = 216
	Floor  = 190
)

// Duel is the game's definition, with the handles that read its worlds. It holds
// no state of its own, so one Duel serves any number of matches.
//
// Fighters and fireballs are placed and animated with package anim, which is all
// that drawing them takes.
type Duel struct {
	Game      *sim.Game
	Bout      *sim.Singleton[Bout]
	Fighters  *sim.Table[Fighter]
	Fireballs *sim.Table[Fireball]
	Cues      *sim.Event[Cue]
	// Machine runs the fighters. Its states are named after the tags of their sheet.
	Machine *machine.Machine
	// Puppets holds the referee.
	Puppets *puppet.Stage

	art     art
	brain   brain
	moves   []move
	referee referee
}

// Game returns the duel's definition. It is what replaycheck calls.
func Game() (*sim.Game, error) {
	d, err := New()
	if err != nil {
		return nil, err
	}
	return d.Game, nil
}

// New defines the duel from its own [Files].
func New() (*Duel, error) { return Load(Files()) }

// Load defines the duel from a folder laid out like [Files].
func Load(folder fs.FS) (*Duel, error) {
	g := sim.NewGame(sim.Config{
		Name: "duel", Version: "1", Rate: Rate, Players: 2,
		Buttons: []string{"left", "right", "up", "down", "light", "medium", "heavy"},
	})
	d := &Duel{
		Game:      g,
		Bout:      sim.NewSingleton[Bout](g, "bout"),
		Fighters:  sim.NewTable[Fighter](g, "fighter"),
		Fireballs: sim.NewTable[Fireball](g, "fireball"),
		Cues:      sim.NewEvent[Cue](g, "cue"),
	}

	g.Option("standard", nil)
	g.Option("training", Options{Training: true}.Bytes())
	g.Option("sprint", Options{Seconds: 10}.Bytes())
	g.Invariant("fighters are whole and on the stage", d.checkFighters)

	g.Setup(d.setup)
	g.System("control", d.control)
	g.System("act", d.act)
	g.System("move", d.move)
	g.System("fly", d.fly)
	g.System("strike", d.strike)
	g.System("judge", d.judge)
	g.System("referee", d.officiate)
	d.Puppets = puppet.NewStage(g)

	for _, load := range []func(fs.FS) error{d.loadArt, d.loadBrain, d.loadReferee} {
		if err := load(folder); err != nil {
			return nil, fmt.Errorf("duel: %w", err)
		}
	}
	if err := g.Err(); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Duel) setup(w *sim.World, m sim.Match) error {
	options, err := parseOptions(m.Options)
	if err != nil {
		return err
	}
	b := d.Bout.Get(w)
	b.Options = options
	b.Fighters = [2]sim.Entity{w.Spawn(), w.Spawn()}
	b.Referee = d.Puppets.Spawn(w, d.referee.rig, refereeHome())
	b.Players = [2]int8{Nobody, Nobody}
	for player := range w.Players() {
		b.Queue.join(int8(player))
	}
	d.startMatch(w, b)
	return nil
}
