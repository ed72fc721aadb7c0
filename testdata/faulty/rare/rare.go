// Package rare is faulty on purpose. Its special move, which takes a secret
// sequence of presses, computes x*y+z in floats, which arm64 fuses.
package rare

import "github.com/sameframe/sameframe/sim"

const (
	left sim.Input = 1 << iota
	right
	punch
	kick
)

// Fighter is one player's state.
type Fighter struct {
	Damage int32
	// Tenths and Hits keep the compiler from working out the sum itself.
	Tenths, Hits int32
	Held         sim.Input
	// Presses are the latest buttons to go down, oldest first.
	Presses [6]sim.Input
	Player  uint8
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "rare", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "punch", "kick"}})
	fighters := sim.NewTable[Fighter](g, "fighter")
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			fighters.Set(w, w.Spawn(), Fighter{Player: uint8(player), Tenths: 1, Hits: 10})
		}
		return nil
	})
	g.System("read pad", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			in := w.Input(int(f.Player))
			if pressed := in &^ f.Held; pressed != 0 {
				copy(f.Presses[:], f.Presses[1:])
				f.Presses[len(f.Presses)-1] = pressed
			}
			f.Held = in
		}
	})
	g.System("special", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			if f.Presses != [...]sim.Input{left, left, right, kick, kick, punch} {
				continue
			}
			clear(f.Presses[:])
			if float64(f.Tenths)/10*float64(f.Hits)+float64(-f.Tenths) > 0 {
				f.Damage++
			}
		}
	})
	return g, g.Err()
}
