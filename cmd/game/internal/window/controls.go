package window

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// shortcut is a button that the duel never sees: it enters the fireball's motion.
const shortcut = duel.Heavy << 1

func buttonNames(d *duel.Duel) []string {
	return slices.Concat(d.Game.Config().Buttons, []string{"fireball"})
}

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
	return render.NewControls(buttonNames(d),
		seat(ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS, ebiten.KeyF, ebiten.KeyG, ebiten.KeyH, ebiten.KeyT),
		seat(ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyJ, ebiten.KeyK, ebiten.KeyL, ebiten.KeyI))
}

// seat is one person at the controls.
type seat struct {
	game  *game
	index int
	// ignored is what has been held since a menu was open.
	ignored sim.Input
	// motion is what is left to enter of a fireball, and shortcutHeld keeps it to one for each press.
	motion       []sim.Input
	shortcutHeld bool
}

// takeSeats seats one person at every device, or two at their own.
func (g *game) takeSeats(people int) {
	g.seats = [][]*seat{nil, {{game: g, index: render.AnySeat}}, {{game: g}, {game: g, index: 1}}}[people]
}

func (g *game) ignoreHeld() {
	for _, s := range g.seats {
		s.ignored = g.controls.Input(s.index)
	}
}

// take returns the input of the player in this seat for one tick.
func (s *seat) take(w *sim.World, player int) sim.Input {
	g := s.game
	in := g.controls.Input(s.index)
	s.ignored &= in
	in &^= s.ignored
	if s == g.seats[0] && !g.menus.covering {
		in |= g.touch.held
	}
	if in&shortcut != 0 && !s.shortcutHeld && len(s.motion) == 0 && w != nil {
		forward := duel.Right
		if side := slices.Index(g.duel.Bout.Get(w).Players[:], int8(player)); side >= 0 && g.fighter(w, side).FacingLeft {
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

// bound reports whether a player has taken a control for the match, so that it does nothing else.
func (g *game) bound(control render.Control) bool {
	return g.kind != launch.Replay && (g.controls.Bindings(0)[control] != 0 || g.controls.Bindings(1)[control] != 0)
}

func (g *game) unboundKey(key ebiten.Key) bool {
	return inpututil.IsKeyJustPressed(key) && !g.bound(render.Key(key))
}

// hotkey reports whether a key has just gone down, for the window and not for a menu or a fighter.
func (g *game) hotkey(key ebiten.Key) bool { return !g.menus.covering && g.unboundKey(key) }

func (g *game) padHotkey(button ebiten.StandardGamepadButton) bool {
	control, _ := g.controls.Pressed()
	return !g.menus.covering && control == render.PadButton(button) && !g.bound(control)
}

// drawControlHint names the present bindings along the bottom of the stage.
func (g *game) drawControlHint(p painter) {
	keys := func(seat int, buttons ...sim.Input) string {
		var names []string
		for _, button := range buttons {
			names = append(names, g.controlName(seat, button, false))
		}
		return strings.NewReplacer("Up Left Down Right", "arrows", "W A S D", "WASD").Replace(strings.Join(names, " "))
	}
	move := func(seat int) string { return keys(seat, duel.Up, duel.Left, duel.Down, duel.Right) }
	all := func(seat int) string {
		return move(seat) + ", " + keys(seat, duel.Light, duel.Medium, duel.Heavy) + ", " + keys(seat, shortcut)
	}
	pad := func(button sim.Input) string { return strings.TrimPrefix(g.controlName(0, button, true), "Pad ") }
	_, hasPad := g.controls.Pad(0)
	switch {
	case g.touch.shown || g.menus.top() != nil:
	case len(g.seats) == 0:
		p.hint(0, "F1", "hitboxes", "F2", "network", "M", "sound", "Esc", "leave")
	case len(g.seats) == 2:
		p.hint(0, "P1", all(0), "P2", all(1), "P", "pause and help")
	case hasPad:
		p.hint(0, "Stick", "move", pad(duel.Light), "light", pad(duel.Medium), "medium", pad(duel.Heavy), "heavy", pad(shortcut), "fireball", "Start", "help")
	default:
		either := func(button sim.Input) string { return keys(0, button) + "/" + keys(1, button) }
		p.hint(0, move(0), "move", either(duel.Light), "light", either(duel.Medium), "medium", either(duel.Heavy), "heavy", either(shortcut), "fireball", "P", "pause and help")
	}
}
