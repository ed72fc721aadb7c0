// Package outside is faulty on purpose. It counts steps in a captured variable,
// which no rollback restores, and stores the count in a field.
package outside

import "github.com/sameframe/sameframe/sim"

// Fighter is one player's state.
type Fighter struct {
	X, Steps int32
	Player   uint8
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "outside", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "punch"}})
	fighters := sim.NewTable[Fighter](g, "fighter")
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			fighters.Set(w, w.Spawn(), Fighter{Player: uint8(player)})
		}
		return nil
	})
	g.System("walk", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			in := w.Input(int(f.Player))
			f.X += int32(in>>1&1) - int32(in&1)
		}
	})
	var steps int32
	g.System("count", func(w *sim.World) {
		steps++
		for _, f := range fighters.All(w) {
			f.Steps = steps
		}
	})
	return g, g.Err()
}
