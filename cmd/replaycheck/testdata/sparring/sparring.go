// Package sparring plays fair unless $CHEAT names a way to leave its rules on tick 30.
package sparring

import (
	"os"

	"github.com/sameframe/sameframe/sim"
)

// Fighter is one player's state.
type Fighter struct{ X, Damage, Meter int32 }

// Game defines the rules.
func Game() (*sim.Game, error) { return Cheating(os.Getenv("CHEAT")) }

// Cheating is Game with a given cheat.
func Cheating(cheat string) (*sim.Game, error) {
	steps := 0
	g := sim.NewGame(sim.Config{Name: "sparring", Version: "1", Rate: 60, Players: 2, Buttons: []string{"right"}})
	fighters := sim.NewTable[Fighter](g, "fighter")
	system := func(name string, update func(tick sim.Tick, f *Fighter)) {
		g.System(name, func(w *sim.World) {
			for e, f := range fighters.All(w) {
				if e.String() == "2.1" {
					update(w.Tick(), f)
				}
			}
		})
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		fighters.Set(w, w.Spawn(), Fighter{})
		if cheat == "start" {
			fighters.Set(w, w.Spawn(), Fighter{Meter: 100})
		} else {
			fighters.Set(w, w.Spawn(), Fighter{})
		}
		return nil
	})
	system("walk", func(tick sim.Tick, f *Fighter) {
		if f.X++; tick == 30 && cheat == "both" || tick == 10 && cheat == "early" {
			f.X += 5
		}
	})
	system("charge", func(tick sim.Tick, f *Fighter) {
		if tick == 12 || tick == 30 && cheat == "meter" {
			f.Meter += 7
		}
	})
	system("hit", func(tick sim.Tick, f *Fighter) {
		if steps++; tick != 30 {
			return
		}
		switch f.Damage = 38; cheat {
		case "damage", "both":
			f.Damage += 1000
		case "map":
			for key := range map[int32]bool{1: true, 2: true, 3: true, 4: true} {
				f.Damage = f.Damage*10 + key
			}
		case "counter":
			f.Damage += int32(steps) - 30
		}
	})
	g.System("spawn", func(w *sim.World) {
		if w.Tick() == 30 && cheat != "no spawn" {
			fighters.Set(w, w.Spawn(), Fighter{})
		}
	})
	return g, g.Err()
}
