// Package knights is a 3D fighting game on a plane, and the model for one that ships.
// [Game] is for replaycheck. [New] also gives the handles that a window draws from.
package knights

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/scene"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

//go:generate go run ./internal/artgen art
//go:embed art
var art embed.FS

// Files holds a model for each of [Characters], and the pack "courtyard".
func Files() fs.FS {
	files, _ := fs.Sub(art, "art")
	return files
}

// The buttons.
const (
	Left sim.Input = 1 << iota
	Right
	Up
	Down
	Light
	Heavy
)

// Rules is the game's definition, with the handles that read its worlds.
type Rules struct {
	Game     *sim.Game
	Bout     *sim.Singleton[Bout]
	Fighters *sim.Table[Fighter]
	Cues     *sim.Event[Cue]

	freezer    *fight.Freezer
	characters []character
	walls      fight.Walls
	starts     [2]fixed.Num
}

// Game returns the definition. It is what replaycheck calls.
func Game() (*sim.Game, error) {
	r, err := New()
	return r.Game, err
}

// New defines the game.
func New() (*Rules, error) {
	buttons := []string{"left", "right", "up", "down", "light", "heavy"}
	g := sim.NewGame(sim.Config{Name: "knights", Version: "1", Rate: 60, Players: 2, Buttons: buttons})
	r := &Rules{
		Game:     g,
		Bout:     sim.NewSingleton[Bout](g, "bout"),
		Fighters: sim.NewTable[Fighter](g, "fighter"),
		Cues:     sim.NewEvent[Cue](g, "cue"),
		freezer:  fight.NewFreezer(g),
	}
	g.Invariant("fighters are whole and on the stage", r.checkFighters)
	g.Invariant("only a thrower holds a fighter", r.checkThrows)
	g.EndWhen(func(w *sim.World) bool { return r.Bout.Get(w).Phase == MatchOver })
	g.Setup(r.setup)
	g.System("control", r.control)
	g.System("move", r.move)
	g.System("strike", r.strike)
	g.System("judge", r.judge)
	for _, name := range Characters() {
		c, err := loadCharacter(g, name)
		if err != nil {
			return r, err
		}
		r.characters = append(r.characters, c)
	}
	stage := scene.MustLoad(Files(), "courtyard/Courtyard.scene.json")
	scene.Install(g, stage)
	x := func(box string) fixed.Num { return stage.MustBox(box).Transform.At.X }
	r.walls, r.starts = fight.Walls{Left: x("left wall"), Right: x("right wall")}, [2]fixed.Num{x("left start"), x("right start")}
	return r, g.Err()
}

func (r *Rules) checkFighters(w *sim.World) error {
	for _, f := range r.Fighters.All(w) {
		body := f.pushbox()
		if f.Health < 0 || f.Meter > MaxMeter || f.Meter < 0 || f.At.Y < 0 || body.Min.X < r.walls.Left || body.Max.X > r.walls.Right {
			return fmt.Errorf("side %d has %d health and %d meter at %v", f.Side, f.Health, f.Meter, f.At)
		}
	}
	return nil
}

func (r *Rules) checkThrows(w *sim.World) error {
	if a, b := r.pair(w); a.action == held && b.action != throwing || b.action == held && a.action != throwing {
		return fmt.Errorf("their actions are %d and %d", a.action, b.action)
	}
	return nil
}

// CueKind is what a [Cue] tells of.
type CueKind uint8

// The cues.
const (
	CueHit CueKind = iota
	CueBlock
	CueSuper
	CueLand
)

// Cue is something to see and hear.
type Cue struct {
	Kind CueKind
	Side int8 // That of the fighter whom it happens to.
	At   fixed.Vec
}

// Phase is how far a round has come.
type Phase uint8

// The phases.
const (
	Ready Phase = iota
	Fighting
	RoundOver
	MatchOver
)

// Bout is the state of the match.
type Bout struct {
	Phase  Phase
	Ticks  int16 // What is left of the phase.
	Round  int8
	Wins   [2]int8
	Winner int8 // The side that won the latest round, or -1 after a draw.
}

func (r *Rules) setup(w *sim.World, m sim.Match) error {
	if m.Players != 2 {
		return fmt.Errorf("knights is for 2 players, not %d", m.Players)
	}
	for side, choice := range m.Choices {
		character := slices.Index(Characters(), string(choice))
		if len(choice) == 0 {
			character = side
		} else if character < 0 {
			return fmt.Errorf("no character is called %q; choose one of %q", choice, Characters())
		}
		r.Fighters.Set(w, w.Spawn(), Fighter{Side: int8(side), Character: int8(character)})
	}
	r.startRound(w)
	return nil
}

func (r *Rules) startRound(w *sim.World) {
	bout := r.Bout.Get(w)
	bout.Phase, bout.Ticks = Ready, 60
	bout.Round++
	a, b := r.pair(w)
	for side, f := range [...]fighter{a, b} {
		*f.Fighter = Fighter{Side: f.Side, Character: f.Character, Meter: f.Meter, Health: MaxHealth, At: fixed.Vec{X: r.starts[side]}, FacingLeft: side == 1}
		f.place(w)
		anim.Play(w, f.entity, f.model.MustClip("idle"))
	}
}

// judge runs the clock, and ends rounds and the match.
func (r *Rules) judge(w *sim.World) {
	bout := r.Bout.Get(w)
	a, b := r.pair(w)
	if bout.Phase == MatchOver || r.freezer.Suspended(w, a.entity) || r.freezer.Suspended(w, b.entity) {
		return
	}
	switch bout.Ticks--; {
	case bout.Phase == Fighting && (bout.Ticks == 0 || a.Health == 0 || b.Health == 0):
		bout.Phase, bout.Ticks, bout.Winner = RoundOver, 200, -1
		for _, f := range [...]fighter{a, b} {
			if f.Health > min(a.Health, b.Health) {
				bout.Winner = f.Side
				bout.Wins[f.Side]++
			}
		}
	case bout.Ticks > 0:
	case bout.Phase == Ready:
		bout.Phase, bout.Ticks = Fighting, 60*60
	case max(bout.Wins[0], bout.Wins[1]) == WinsNeeded || bout.Round == 5:
		bout.Phase = MatchOver
	default:
		r.startRound(w)
	}
}
