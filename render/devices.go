package render

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// stickThreshold is how far a stick goes before it counts as pressed.
const stickThreshold = 0.5

// devices is what is down in one frame.
type devices struct {
	keys []Control
	pads []gamepad
}

type gamepad struct {
	id ebiten.GamepadID
	// model is the same when a pad is plugged in again, where its id may not be.
	model string
	down  []Control
}

func readDevices() (d devices) {
	for _, key := range inpututil.AppendPressedKeys(nil) {
		d.keys = append(d.keys, Key(key))
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		d.pads = append(d.pads, readGamepad(id))
	}
	return d
}

func readGamepad(id ebiten.GamepadID) gamepad {
	pad := gamepad{id: id, model: ebiten.GamepadSDLID(id)}
	press := func(control Control, down bool) {
		if down {
			pad.down = append(pad.down, control)
		}
	}
	push := func(axis ebiten.StandardGamepadAxis, value float64) {
		press(PadAxis(axis, -1), value < -stickThreshold)
		press(PadAxis(axis, 1), value > stickThreshold)
	}
	if ebiten.IsStandardGamepadLayoutAvailable(id) {
		for button := range ebiten.StandardGamepadButtonMax + 1 {
			press(PadButton(button), ebiten.IsStandardGamepadButtonPressed(id, button))
		}
		for axis := range ebiten.StandardGamepadAxisMax + 1 {
			push(axis, ebiten.StandardGamepadAxisValue(id, axis))
		}
		return pad
	}
	// An unknown pad's first four buttons stand for X, Y, B and A. Past its first two, an axis may be a trigger.
	face := [...]ebiten.StandardGamepadButton{
		ebiten.StandardGamepadButtonRightLeft, ebiten.StandardGamepadButtonRightTop,
		ebiten.StandardGamepadButtonRightRight, ebiten.StandardGamepadButtonRightBottom,
	}
	for raw := range min(ebiten.GamepadButtonCount(id), padButtons) {
		button := ebiten.StandardGamepadButton(raw)
		if raw < len(face) {
			button = face[raw]
		}
		press(PadButton(button), ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(raw)))
	}
	push(ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.GamepadAxisValue(id, 0))
	push(ebiten.StandardGamepadAxisLeftStickVertical, ebiten.GamepadAxisValue(id, 1))
	return pad
}

func (d devices) pad(id ebiten.GamepadID) (gamepad, bool) {
	for _, pad := range d.pads {
		if pad.id == id {
			return pad, true
		}
	}
	return gamepad{}, false
}
