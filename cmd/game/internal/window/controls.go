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

func newControls(d *duel.Duel) *render.Controls {
	// Each seat's keys are for left, right, up, down, light, medium, heavy and the shortcut.
	seat := func(keys ...ebiten.Key) render.Bindings {
		bindings := render.Bindings{
			render.PadButton(ebiten.StandardGamepadButtonRightLeft):   duel.Light,
			render.PadButton(ebiten.StandardGamepadButtonRightTop):    duel.Medium,
			render.PadButton(ebiten.StandardGamepadButtonRightRight):  duel.Heavy,
			render.PadButton(ebiten.StandardGamepadButtonRightBottom): shortcut,
		}
		for bit, key := range keys {
			bindings[render.Key(key)] = 1 << bit
		}
		return bindings.WithPadDirections(duel.Left, duel.Right, duel.Up, duel.Down)
	}
	return render.NewControls(slices.Concat(d.Game.Config().Buttons, []string{"fireball"}),
		seat(ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS, ebiten.KeyF, ebiten.KeyG, ebiten.KeyH, ebiten.KeyT),
		seat(ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyJ, ebiten.KeyK, ebiten.KeyL, ebiten.KeyI))
}

// seat is one person at the controls.
type seat struct {
	controls *render.Controls
	index    int
	// motion is what is left to enter of a fireball, and shortcutHeld keeps it to one for each press.
	motion       []sim.Input
	shortcutHeld bool
}

func (g *game) soloSeat() *seat { return &seat{controls: g.controls, index: render.AnySeat} }

func (g *game) twoSeats() []*seat {
	return []*seat{{controls: g.controls}, {controls: g.controls, index: 1}}
}

// take returns the input of the player in this seat for one tick.
func (s *seat) take(d *duel.Duel, w *sim.World, player int) sim.Input {
	in := s.controls.Input(s.index)
	if in&shortcut != 0 && !s.shortcutHeld && len(s.motion) == 0 && w != nil {
		b, forward := d.Bout.Get(w), duel.Right
		if side := slices.Index(b.Players[:], int8(player)); side >= 0 && d.Fighters.Get(w, b.Fighters[side]).FacingLeft {
			forward = duel.Left
		}
		s.motion = []sim.Input{duel.Down, duel.Down | forward, forward | duel.Light}
	}
	s.shortcutHeld = in&shortcut != 0
	if len(s.motion) > 0 {
		in, s.motion = s.motion[0], s.motion[1:]
	}
	return in &^ shortcut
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
