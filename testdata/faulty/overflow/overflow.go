// Package overflow is faulty on purpose. On tick 70 it converts 1e11 to an int32,
// whose result Go leaves to the machine.
package overflow

import "github.com/sameframe/sameframe/sim"

// Fighter is one player's state.
type Fighter struct {
	X, Power, Knockback int32
	Player              uint8
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "overflow", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "punch"}})
	fighters := sim.NewTable[Fighter](g, "fighter")
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			fighters.Set(w, w.Spawn(), Fighter{Player: uint8(player), Power: 100})
		}
		return nil
	})
	g.System("walk", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			in := w.Input(int(f.Player))
			f.X += int32(in>>1&1) - int32(in&1)
		}
	})
	g.System("knock back", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			if w.Tick() == 70 && f.Player == 1 {
				f.Knockback = int32(float64(f.Power) * 1e9)
			}
		}
	})
	return g, g.Err()
}
