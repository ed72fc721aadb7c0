package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/sim"
)

// Keys maps a keyboard to one player's buttons.
type Keys map[ebiten.Key]sim.Input

// Held returns the buttons of the keys that are down.
func (k Keys) Held() (held sim.Input) {
	for key, buttons := range k {
		if ebiten.IsKeyPressed(key) {
			held |= buttons
		}
	}
	return held
}
