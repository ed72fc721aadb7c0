package render

import "github.com/hajimehoshi/ebiten/v2"

// FakePad is a gamepad for [Controls.UpdateWith].
type FakePad struct {
	ID    ebiten.GamepadID
	Model string
	Down  []Control
}

// UpdateWith is Update with these devices in place of the real ones.
func (c *Controls) UpdateWith(keys []Control, pads ...FakePad) {
	now := devices{keys: keys}
	for _, pad := range pads {
		now.pads = append(now.pads, gamepad{pad.ID, pad.Model, pad.Down})
	}
	c.update(now)
}
