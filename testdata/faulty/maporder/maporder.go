// Package maporder is faulty on purpose. It picks each tick's move by ranging over
// a map, whose order Go shuffles.
package maporder

import "github.com/sameframe/sameframe/sim"

// Fighter is one player's state.
type Fighter struct {
	X, Move int32
	Player  uint8
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "maporder", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "punch"}})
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
	damages := map[int32]int32{}
	for move := range int32(16) {
		damages[move] = 10 * move
	}
	g.System("pick move", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			for move := range damages {
				f.Move = move
				break
			}
		}
	})
	return g, g.Err()
}
