package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// shortcut is a button that the duel never sees: it enters the fireball's motion.
const shortcut = duel.Heavy << 1

const stickDeadZone = 0.5

func leftKeys() render.Keys {
	return render.Keys{
		ebiten.KeyA: duel.Left, ebiten.KeyD: duel.Right, ebiten.KeyW: duel.Up, ebiten.KeyS: duel.Down,
		ebiten.KeyF: duel.Light, ebiten.KeyG: duel.Medium, ebiten.KeyH: duel.Heavy, ebiten.KeyT: shortcut,
	}
}

func rightKeys() render.Keys {
	return render.Keys{
		ebiten.KeyArrowLeft: duel.Left, ebiten.KeyArrowRight: duel.Right, ebiten.KeyArrowUp: duel.Up, ebiten.KeyArrowDown: duel.Down,
		ebiten.KeyJ: duel.Light, ebiten.KeyK: duel.Medium, ebiten.KeyL: duel.Heavy, ebiten.KeyI: shortcut,
	}
}

// seat is one person's keys and gamepads.
type seat struct {
	keys []render.Keys
	// pad is which gamepad is theirs, or everyPad.
	pad int
	// tapped keeps a press that may be over before the next tick.
	held, tapped sim.Input
	motion       []sim.Input
}

const everyPad = -1

func soloSeat() *seat { return &seat{keys: []render.Keys{leftKeys(), rightKeys()}, pad: everyPad} }

func twoSeats() []*seat {
	return []*seat{{keys: []render.Keys{leftKeys()}}, {keys: []render.Keys{rightKeys()}, pad: 1}}
}

// poll is called once a frame.
func (s *seat) poll() {
	var held sim.Input
	for _, keys := range s.keys {
		held |= keys.Held()
	}
	for i, id := range ebiten.AppendGamepadIDs(nil) {
		if s.pad == everyPad || s.pad == i {
			held |= padHeld(id)
		}
	}
	s.held, s.tapped = held, s.tapped|held&^s.held
}

// take returns the input of the player in this seat for one tick.
func (s *seat) take(d *duel.Duel, w *sim.World, player int) sim.Input {
	if s.tapped&shortcut != 0 && len(s.motion) == 0 && w != nil {
		b, forward := d.Bout.Get(w), duel.Right
		if side := slices.Index(b.Players[:], int8(player)); side >= 0 && d.Fighters.Get(w, b.Fighters[side]).FacingLeft {
			forward = duel.Left
		}
		s.motion = []sim.Input{duel.Down, duel.Down | forward, forward | duel.Light}
	}
	in := (s.held | s.tapped) &^ shortcut
	s.tapped = 0
	if len(s.motion) > 0 {
		in, s.motion = s.motion[0], s.motion[1:]
	}
	return in
}

func padHeld(id ebiten.GamepadID) (held sim.Input) {
	press := func(button sim.Input, down bool) {
		if down {
			held |= button
		}
	}
	x, y := ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1)
	if ebiten.IsStandardGamepadLayoutAvailable(id) {
		x = ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal)
		y = ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical)
		for button, input := range map[ebiten.StandardGamepadButton]sim.Input{
			ebiten.StandardGamepadButtonLeftLeft: duel.Left, ebiten.StandardGamepadButtonLeftRight: duel.Right,
			ebiten.StandardGamepadButtonLeftTop: duel.Up, ebiten.StandardGamepadButtonLeftBottom: duel.Down,
			ebiten.StandardGamepadButtonRightLeft: duel.Light, ebiten.StandardGamepadButtonRightTop: duel.Medium,
			ebiten.StandardGamepadButtonRightRight: duel.Heavy, ebiten.StandardGamepadButtonRightBottom: shortcut,
		} {
			press(input, ebiten.IsStandardGamepadButtonPressed(id, button))
		}
	} else {
		for button, input := range []sim.Input{duel.Light, duel.Medium, duel.Heavy, shortcut} {
			press(input, ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(button)))
		}
	}
	press(duel.Left, x < -stickDeadZone)
	press(duel.Right, x > stickDeadZone)
	press(duel.Up, y < -stickDeadZone)
	press(duel.Down, y > stickDeadZone)
	return held
}

func padPressed(button ebiten.StandardGamepadButton) bool {
	return slices.ContainsFunc(ebiten.AppendGamepadIDs(nil), func(id ebiten.GamepadID) bool {
		return inpututil.IsStandardGamepadButtonJustPressed(id, button)
	})
}

// controlHint is the line of controls for so many people at this machine.
func (p painter) controlHint(people int) {
	switch {
	case people == 0:
		p.hint(0, "F1", "hitboxes", "F2", "network", "M", "sound", "Esc", "quit")
	case people == 2:
		p.hint(0, "P1", "WASD, F G H, T", "P2", "arrows, J K L, I", "P", "pause and help")
	case len(ebiten.AppendGamepadIDs(nil)) > 0:
		p.hint(0, "Stick", "move", "X", "light", "Y", "medium", "B", "heavy", "A", "fireball", "Start", "help")
	default:
		p.hint(0, "WASD", "move", "J", "light", "K", "medium", "L", "heavy", "I", "fireball", "P", "pause and help")
	}
}

// help is the card that is up during a pause.
func (p painter) help() {
	top := p.card("Paused", 14)
	for i, column := range []string{
		"\nMove, jump, crouch\nLight, medium, heavy\nFireball",
		"Left keys\nW A S D\nF G H\nT", "Right keys\nArrows\nJ K L\nI", "Gamepad\nStick or pad\nX Y B\nA",
	} {
		p.text(column, [...]float64{30, 150, 218, 290}[i], top, render.AlignLeft, [...]hue{white, gold, gold, gold}[i])
	}
	p.text("Hold back to block: crouch for low kicks, stand for jump kicks.\n"+
		"Down and heavy is an uppercut that beats jumps.\n"+
		"Chain light, medium, heavy and fireball into a combo.\n"+
		"Down, down-forward, forward and an attack is a fireball too.", 30, top+5*lineHeight, render.AlignLeft, white)
	p.text("F1  hitboxes and frame data\nF2  network figures\nF3  confirmed or predicted view\nF11  full screen", 30, top+10*lineHeight, render.AlignLeft, grey)
	p.text("P  go on\n.  step one tick, offline\nM  sound\nEsc  quit", 218, top+10*lineHeight, render.AlignLeft, grey)
}
