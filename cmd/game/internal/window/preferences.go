package window

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/cmd/game/internal/settings"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// menuDelay is the most input delay that the menu offers.
const menuDelay = 10

// change sets a setting and saves it. What flags set in the others is not saved.
func (g *game) change(set func(*settings.Settings)) {
	set(&g.settings)
	set(&g.saved)
	g.reportSave(g.saved.Save(settings.File))
	g.setVolume()
}

func (g *game) reportSave(err error) {
	if err != nil {
		g.warn(err.Error())
		g.mention("That could not be saved, and lasts for this run")
	}
}

func (g *game) toggleSound() {
	mute := !g.settings.Mute
	g.change(func(s *settings.Settings) { s.Mute = mute })
}

func (g *game) toggleView() {
	view := settings.Predicted
	if g.settings.View == view {
		view = settings.Confirmed
	}
	g.change(func(s *settings.Settings) { s.View = view })
}

func toggle(label string, on bool, flip func()) menu.Row {
	return menu.Row{Label: label, Value: map[bool]string{true: "on", false: "off"}[on], Adjust: func(int) { flip() }}
}

func withHelp(row menu.Row, help string) menu.Row {
	row.Help = help
	return row
}

func (g *game) showSettings() {
	g.menus.open(plainPage, "Settings", medium, func() []menu.Row {
		now := g.settings
		return []menu.Row{
			{Label: "Name", Value: now.Name, Placeholder: "choose to type one", Help: "What the others see in a lobby.", Edit: func(text string) {
				g.change(func(s *settings.Settings) { s.Name = settings.Name(text) })
			}},
			{Label: "View", Value: now.View, Adjust: func(int) { g.toggleView() }, Help: map[string]string{
				settings.Confirmed: "Online, nothing you see is taken back, and your moves show a little later.",
				settings.Predicted: "Online, your moves show at once, and the opponent's may be corrected.",
			}[now.View]},
			{Label: "Input delay", Value: strconv.Itoa(now.Delay), Help: "Online, in ticks. More gives fewer stalls and corrections.", Adjust: func(step int) {
				g.change(func(s *settings.Settings) { s.Delay = menu.Cycle(min(now.Delay, menuDelay+1), step, 0, menuDelay) })
			}},
			withHelp(toggle("Relay only", now.RelayOnly, func() {
				g.change(func(s *settings.Settings) { s.RelayOnly = !now.RelayOnly })
			}), "Keeps your address from the others, from the next match by a link on."),
			{Label: "Computer's skill", Value: strconv.Itoa(now.Skill), Help: "From 0 to 100.", Adjust: func(step int) {
				g.change(func(s *settings.Settings) { s.Skill = 10 * menu.Cycle(now.Skill/10, step, 0, settings.MaxSkill/10) })
			}},
			{Label: "Round", Value: fmt.Sprint(now.Seconds, " s"), Help: "From the next match that you start or host.", Adjust: func(step int) {
				g.change(func(s *settings.Settings) {
					s.Seconds = min(10*menu.Cycle((now.Seconds+5)/10, step, 1, 10), settings.MaxSeconds)
				})
			}},
			toggle("Sound", !now.Mute, g.toggleSound),
			g.menus.backRow(),
		}
	})
}

func (g *game) showControls() {
	seat, waiting := 0, sim.Input(0)
	g.menus.open(plainPage, "Controls", medium, func() []menu.Row {
		rows := []menu.Row{{
			Label: "Player", Value: playerName(int8(seat)), Adjust: func(int) { seat = 1 - seat }, Help: "Alone, you can use either's controls.",
		}}
		for bit, name := range buttonNames(g.duel) {
			button := sim.Input(1) << bit
			row := menu.Row{Label: strings.ToUpper(name[:1]) + name[1:], Value: g.boundTo(seat, button), Help: "Choose, then press a key or button."}
			if g.menus.capture != nil && waiting == button {
				row.Value, row.Help = "press a key or button", "Esc or Start keeps the old one."
			}
			row.Choose = func() {
				waiting, g.menus.capture = button, func(control render.Control) {
					g.controls.Rebind(seat, button, control)
					g.reportSave(g.controls.Save(settings.ControlsFile))
				}
			}
			rows = append(rows, row)
		}
		return append(rows, menu.Row{Label: "Reset both players", Choose: func() {
			g.controls.Reset()
			g.reportSave(g.controls.Save(settings.ControlsFile))
		}}, g.menus.backRow())
	})
}

// captureControl waits for the control to bind. Escape and Start always open menus, so they cancel.
func (g *game) captureControl() {
	m := &g.menus
	control, pressed := g.controls.Pressed()
	if pressed && control != render.Key(ebiten.KeyEscape) && !m.did(menuStart) {
		m.capture(control)
	}
	if pressed || m.clicked {
		m.capture = nil
		// The new control may be an arrow, which must not go on to repeat in the menu.
		m.repeatAt = m.repeatAt.AddDate(1, 0, 0)
	}
}

// boundTo names a button's first key and first control on a pad.
func (g *game) boundTo(seat int, button sim.Input) string {
	return g.controlName(seat, button, false) + " / " + g.controlName(seat, button, true)
}

func (g *game) controlName(seat int, button sim.Input, onPad bool) string {
	for _, control := range g.controls.Bindings(seat).Of(button) {
		if control.OnPad() == onPad {
			return strings.NewReplacer("Arrow", "", "Digit", "").Replace(control.String())
		}
	}
	return "none"
}
