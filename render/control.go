package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/sim"
)

// Control is something to press: a key, a gamepad's button, or one direction of a stick.
type Control struct {
	kind  controlKind
	index int
}

type controlKind uint8

const (
	noControl controlKind = iota
	keyControl
	buttonControl
	// axisControl has two indexes for each axis: the negative direction, then the positive.
	axisControl
)

const (
	padButtons    = 32
	padDirections = 2 * (int(ebiten.StandardGamepadAxisMax) + 1)
)

// Key returns the control of a key, which goes by its place on a US keyboard.
func Key(key ebiten.Key) Control { return Control{keyControl, int(key)} }

// PadButton returns the control of a gamepad's button.
func PadButton(button ebiten.StandardGamepadButton) Control {
	return Control{buttonControl, int(button)}
}

// PadAxis returns the control of a stick pushed over halfway: left or up if sign
// is negative, and else right or down.
func PadAxis(axis ebiten.StandardGamepadAxis, sign int) Control {
	if sign < 0 {
		return Control{axisControl, 2 * int(axis)}
	}
	return Control{axisControl, 2*int(axis) + 1}
}

// OnPad reports whether the control is a gamepad's.
func (c Control) OnPad() bool { return c.kind > keyControl }

// String returns the name for a menu or a file, such as "ArrowLeft", "Pad X" or
// "Stick Up". Buttons are named as on an Xbox pad.
func (c Control) String() string {
	buttons := [...]string{"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "LS", "RS", "Up", "Down", "Left", "Right", "Home"}
	directions := [...]string{"Left", "Right", "Up", "Down"}
	switch {
	case c.kind == noControl || c.index < 0:
		return "none"
	case c.kind == keyControl:
		return ebiten.Key(c.index).String()
	case c.kind == buttonControl && c.index < len(buttons):
		return "Pad " + buttons[c.index]
	case c.kind == buttonControl:
		return fmt.Sprint("Pad ", c.index)
	case c.index < len(directions):
		return "Stick " + directions[c.index]
	}
	return "Right Stick " + directions[c.index%len(directions)]
}

func compareControls(a, b Control) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
}

// parseControl is the reverse of String, in any letter case and spacing.
func parseControl(name string) (Control, bool) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	name = squeezed(name)
	var key ebiten.Key
	if key.UnmarshalText([]byte(name)) == nil {
		return Key(key), true
	}
	for kind, count := range map[controlKind]int{buttonControl: padButtons, axisControl: padDirections} {
		for index := range count {
			if c := (Control{kind, index}); strings.EqualFold(squeezed(c.String()), name) {
				return c, true
			}
		}
	}
	return Control{}, false
}

// Bindings maps keys and a gamepad to one player's buttons. One control may hold several.
type Bindings map[Control]sim.Input

// WithPadDirections binds the directional pad and the left stick, and returns b.
func (b Bindings) WithPadDirections(left, right, up, down sim.Input) Bindings {
	const x, y = ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical
	b[PadButton(ebiten.StandardGamepadButtonLeftLeft)], b[PadAxis(x, -1)] = left, left
	b[PadButton(ebiten.StandardGamepadButtonLeftRight)], b[PadAxis(x, 1)] = right, right
	b[PadButton(ebiten.StandardGamepadButtonLeftTop)], b[PadAxis(y, -1)] = up, up
	b[PadButton(ebiten.StandardGamepadButtonLeftBottom)], b[PadAxis(y, 1)] = down, down
	return b
}

// Of returns the controls that hold exactly these buttons: keys, then a pad's buttons, then sticks.
func (b Bindings) Of(buttons sim.Input) (controls []Control) {
	for control, held := range b {
		if held == buttons {
			controls = append(controls, control)
		}
	}
	slices.SortFunc(controls, compareControls)
	return controls
}

func (b Bindings) held(down []Control) (buttons sim.Input) {
	for _, control := range down {
		buttons |= b[control]
	}
	return buttons
}
