// Package testgame is a small game for the module's own tests, with knobs that
// change it the way a developer would.
package testgame

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// The buttons.
const (
	Right sim.Input = 1 << iota
	Punch
)

// Fighter has a field of each sort, and padding.
type Fighter struct {
	Player uint8
	X      fixed.Num
	Damage int32
	Move   sim.Name
	Spark  sim.Entity
	Boxes  [2]Box
}

// Box is part of a Fighter.
type Box struct {
	W    int16
	Live bool
}

// Options are changes to the game. The zero value is the original.
type Options struct {
	// Backwards defines sheets, tags and tables in the opposite order.
	Backwards bool
	// Sheet edits each sheet's definition.
	Sheet func(*anim.SheetSpec)
	// Define adds to the game, after its own systems.
	Define func(*Game)
	Name   string
}

// Game is the definition with its handles.
type Game struct {
	*sim.Game
	Fighters *sim.Table[Fighter]
	Score    *sim.Singleton[uint64]
}

// New defines the game.
func New(t testing.TB, o Options) *Game {
	g := &Game{Game: sim.NewGame(sim.Config{Name: cmp.Or(o.Name, "test"), Version: "1", Rate: 60, Players: 2, Buttons: []string{"right", "punch"}})}
	hero := sheet(t, "hero", o, anim.Tag{Name: "idle", From: 1, To: 4}, anim.Tag{Name: "jab", From: 5, To: 8})
	spark := sheet(t, "spark", o)
	parts := []func(){
		func() { anim.Install(g.Game, hero) },
		func() { g.Fighters = sim.NewTable[Fighter](g.Game, "fighter") },
		func() { g.Score = sim.NewSingleton[uint64](g.Game, "score") },
		func() { anim.Install(g.Game, spark) },
	}
	if o.Backwards {
		slices.Reverse(parts)
	}
	for _, define := range parts {
		define()
	}
	// A knob may have renamed these, and the game is then only restored into.
	idle, _ := hero.Clip("idle")
	jab, _ := hero.Clip("jab")
	g.rules(idle, jab, spark.MustClip(""))
	if o.Define != nil {
		o.Define(g)
	}
	return g
}

func sheet(t testing.TB, name string, o Options, tags ...anim.Tag) *anim.Sheet {
	d := anim.SheetSpec{
		Name: name, Pages: []anim.Page{{Size: anim.Size{W: 8, H: 8}}}, Tags: tags,
		Frames: slices.Repeat([]anim.Frame{{Rect: anim.Rect{W: 8, H: 8}}}, 8),
	}
	if o.Backwards {
		slices.Reverse(d.Tags)
	}
	if o.Sheet != nil {
		o.Sheet(&d)
	}
	s, err := anim.NewSheet(d)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (g *Game) rules(idle, jab, spark anim.Clip) {
	straight := g.Name("straight")
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			e := w.Spawn()
			g.Fighters.Set(w, e, Fighter{Player: uint8(player)})
			anim.Play(w, e, idle)
		}
		return nil
	})
	g.System("fight", func(w *sim.World) {
		for e, f := range g.Fighters.All(w) {
			switch in := w.Input(int(f.Player)); {
			case anim.Finished(w, e):
				anim.Play(w, e, idle)
				w.Despawn(f.Spark)
			case anim.Entered(w, e, 7):
				f.Damage += 1 + int32(w.Rand().IntN(3))
				f.Boxes[1], f.Spark = Box{-int16(f.Damage), true}, w.Spawn()
				*g.Score.Get(w) += 1 << 60
				anim.Play(w, f.Spark, spark)
				anim.Freeze(w, e, 3)
			case anim.ClipOf(w, e) == jab:
			case in&Punch != 0:
				f.Move = straight
				anim.PlayOnce(w, e, jab)
			case in&Right != 0:
				f.X -= fixed.Ratio(3, 2)
			}
		}
	})
}

// World returns a world after that many ticks of seeded inputs.
func World(t testing.TB, g *sim.Game, ticks int) *sim.World {
	t.Helper()
	w, err := g.NewWorld(sim.Match{Seed: 7, Options: []byte{1}, Choices: [][]byte{{2, 3}}})
	require.NoError(t, err)
	for inputs := range record.Bots(w, 7, ticks) {
		w.Step(inputs...)
	}
	return w
}

// Replay records the match that [World] plays.
func Replay(t testing.TB, g *sim.Game, ticks int) []byte {
	t.Helper()
	w := World(t, g, 0)
	recording, err := record.Play(w, record.Bots(w, 7, ticks))
	require.NoError(t, err)
	return recording.Replay
}
