// Package fma is faulty on purpose. On tick 50 it computes x*y+z in floats, which
// arm64, s390x, riscv64 and ppc64le fuse into one instruction that rounds once.
package fma

import "github.com/sameframe/sameframe/sim"

// Fighter is one player's state.
type Fighter struct {
	X, Damage int32
	// Tenths and Hits keep the compiler from working out the sum itself.
	Tenths, Hits int32
	Player       uint8
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "fma", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "punch"}})
	fighters := sim.NewTable[Fighter](g, "fighter")
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			fighters.Set(w, w.Spawn(), Fighter{Player: uint8(player), Damage: 3, Tenths: 1, Hits: 10})
		}
		return nil
	})
	g.System("walk", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			in := w.Input(int(f.Player))
			f.X += int32(in>>1&1) - int32(in&1)
		}
	})
	g.System("scale damage", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			scale, hits, threshold := float64(f.Tenths)/10, float64(f.Hits), float64(-f.Tenths)
			if w.Tick() == 50 && f.Player == 0 && scale*hits+threshold > 0 {
				f.Damage++
			}
		}
	})
	return g, g.Err()
}
