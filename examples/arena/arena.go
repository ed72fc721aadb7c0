// Package arena is the rules of a shooter for up to four ships, with hundreds
// of short-lived bullets, sparks and gems.
//
// It draws nothing. [Game] is for replaycheck, and [New] for a program that
// shows the match, as the one in the folder window does.
package arena

import (
	"embed"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// The buttons, in the order of Config.Buttons.
const (
	Left sim.Input = 1 << iota
	Right
	Thrust
	Fire
)

// The size of the field in pixels. It wraps round at its edges.
const (
	Width  = 480
	Height = 270
)

// MaxPlayers is the most ships in a match.
const MaxPlayers = 4

// Ship is what a player flies. Whether it can shoot and be shot is up to its state machine.
type Ship struct {
	Player  uint8
	Heading fixed.Num
	// Gems widen the fan of bullets, until the ship is shot down.
	Gems   int32
	Score  int32
	Loaded sim.Tick // the first tick on which it can fire again
}

// Bullet is a shot in flight.
type Bullet struct{ From sim.Entity }

// Blast is the event of a ship being shot down.
type Blast struct{ At fixed.Vec }

type (
	body struct{ At, Velocity fixed.Vec }
	gem  struct{}
)

//go:embed ship.machine.json
var files embed.FS

// Rules is a definition of the game, with the handles that read its worlds.
type Rules struct {
	Game    *sim.Game
	Sheet   *anim.Sheet
	Ships   *sim.Table[Ship]
	Bullets *sim.Table[Bullet]
	Blasts  *sim.Event[Blast]

	bodies *sim.Table[body]
	gems   *sim.Table[gem]

	bulletClip, sparkClip, gemClip anim.Clip

	pilot           *machine.Machine
	thrusting, away machine.Bool
	warp, wreck     machine.State
}

// Game defines the game, for replaycheck and replaytest.
func Game() (*sim.Game, error) {
	r, err := New()
	if err != nil {
		return nil, err
	}
	return r.Game, nil
}

// New defines the game.
func New() (*Rules, error) {
	sheet, err := newSheet()
	if err != nil {
		return nil, err
	}
	g := sim.NewGame(sim.Config{
		Name: "arena", Version: "1", Rate: 60, Players: MaxPlayers,
		Buttons: []string{"left", "right", "thrust", "fire"},
	})
	anim.Install(g, sheet)
	pilot, err := machine.Load(g, files, "ship.machine.json")
	if err != nil {
		return nil, err
	}
	r := &Rules{
		Game: g, Sheet: sheet,
		Ships:   sim.NewTable[Ship](g, "ship"),
		Bullets: sim.NewTable[Bullet](g, "bullet"),
		Blasts:  sim.NewEvent[Blast](g, "blast"),
		bodies:  sim.NewTable[body](g, "body"),
		gems:    sim.NewTable[gem](g, "gem"),

		bulletClip: sheet.MustClip("bullet"), sparkClip: sheet.MustClip("spark"), gemClip: sheet.MustClip("gem"),

		pilot:     pilot,
		thrusting: pilot.MustBool("thrusting"), away: pilot.MustBool("away"),
		warp: pilot.MustState("warp"), wreck: pilot.MustState("wreck"),
	}
	g.Setup(r.setup)
	g.System("expire", r.expire)
	g.System("steer", r.steer)
	g.System("animate", pilot.Update)
	g.System("respawn", r.respawn)
	g.System("shoot", r.shoot)
	g.System("drop gems", r.dropGems)
	g.System("move", r.move)
	g.System("collect", r.collect)
	g.System("hit", r.hit)
	return r, g.Err()
}

// newSheet describes a strip of 100 ms frames. The rules need its timing, and never its pixels.
func newSheet() (*anim.Sheet, error) {
	return anim.NewGrid("arena", anim.Grid{
		ImageWidth: 16 * 16, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16,
		Tags: []anim.Tag{
			{Name: "coast", From: 1, To: 1},
			{Name: "burn", From: 2, To: 3},
			{Name: "warp", From: 4, To: 5},
			{Name: "wreck", From: 6, To: 9},
			{Name: "bullet", From: 10, To: 11, Repeat: 5},
			{Name: "spark", From: 12, To: 14},
			{Name: "gem", From: 15, To: 16, Repeat: 50},
		},
	})
}

func (r *Rules) setup(w *sim.World, m sim.Match) error {
	if m.Players > MaxPlayers {
		return fmt.Errorf("the arena holds %d players, not %d", MaxPlayers, m.Players)
	}
	middle := fixed.Vec{X: fixed.Int(Width / 2), Y: fixed.Int(Height / 2)}
	for player := range m.Players {
		// On a circle, facing its middle.
		heading := fixed.Pi.Mul(fixed.Ratio(2*player, m.Players))
		e := r.launch(w, middle.Sub(fixed.Vec{X: fixed.Int(80)}.Rotate(heading)), fixed.Vec{})
		r.Ships.Set(w, e, Ship{Player: uint8(player), Heading: heading})
		r.pilot.Add(w, e)
	}
	return nil
}
