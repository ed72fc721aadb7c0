package window

import (
	"image"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
)

// matchKeys are the keys of every mode, while no menu is open.
func (g *game) matchKeys() {
	replay := g.kind == launch.Replay
	switch m := &g.menus; {
	case g.hotkey(ebiten.KeyEscape) && replay:
		g.leave()
	case g.hotkey(ebiten.KeyEscape):
		g.askToQuit()
	case m.clicked && m.pointer.In(g.menuButton().Inset(-menuButtonReach)), replay && m.did(menuBack), !replay && g.pausePressed():
		g.showPause()
	case g.hotkey(ebiten.KeyF1):
		g.showBoxes = !g.showBoxes
	case g.hotkey(ebiten.KeyF2):
		g.showNetwork = !g.showNetwork
	}
}

func (g *game) pausePressed() bool {
	return g.hotkey(ebiten.KeyP) || g.hotkey(ebiten.KeySpace) || g.padHotkey(ebiten.StandardGamepadButtonCenterRight)
}

// pauseKeys answers the keys that close the pause menu, and reports whether there was one.
func (g *game) pauseKeys() bool {
	if g.unboundKey(ebiten.KeyPeriod) {
		g.menus.covering = false // The mode takes it as a step.
	} else if !g.unboundKey(ebiten.KeyP) && !g.menus.did(menuStart) {
		return false
	}
	g.menus.back()
	return true
}

func (g *game) showPause() {
	if match, ok := g.mode.(interface{ stopStepping() bool }); ok && match.stopStepping() {
		return
	}
	g.menus.open(pausePage, "Paused", 180, func() []menu.Row {
		rows := slices.Concat([]menu.Row{{Label: "Go on", Choose: g.menus.back}}, g.mode.rows())
		rows = append(rows, toggle("Hitboxes", g.showBoxes, func() { g.showBoxes = !g.showBoxes }))
		if len(g.seats) > 0 {
			rows = append(rows, menu.Row{Label: "How to play", Choose: g.showHelp}, menu.Row{Label: "Controls", Choose: g.showControls})
		}
		rows = append(rows, menu.Row{Label: "Settings", Choose: g.showSettings})
		if g.atStake() {
			return append(rows, menu.Row{Label: "Leave the match", Choose: g.askToQuit})
		}
		return append(rows, g.exitRows()...)
	})
}

func (g *game) askToQuit() {
	cost := map[launch.Mode]string{
		launch.Play: "It is recorded up to here.", launch.Local: "It is recorded up to here.",
		launch.Host: "You are the host, so it ends for everyone.", launch.Join: "You forfeit it, and can join again.",
		launch.Watch: "The players go on without you.", launch.Train: "Training is not recorded.",
	}[g.kind]
	stay := menu.Row{Label: "Stay", Choose: g.menus.back}
	if !inBrowser {
		stay.Help = "Hold Esc to quit at any time."
	}
	rows := append([]menu.Row{{Label: cost}, stay}, g.exitRows()...)
	g.menus.open(questionPage, "Leave the match?", 220, func() []menu.Row { return rows })
}

func (g *game) showHelp() {
	rows := []menu.Row{
		{Label: "Hold back to block: crouch for low kicks, stand for jump kicks.\n" +
			"Down and heavy is an uppercut that beats jumps.\n" +
			"Chain light, medium, heavy and fireball into a combo.\n" +
			"Down, down-forward, forward and an attack is a fireball too."},
		{},
	}
	if !g.touch.shown {
		for _, key := range [][2]string{
			{"Pause", "P, Space or Start"}, {"Step one tick, offline", "Period"}, {"Hitboxes and frame data", "F1"}, {"Network figures", "F2"},
			{"Confirmed or predicted view", "F3"}, {"Sound", "M"}, {"Full screen", "F11"}, {"Leave", "Esc"},
		} {
			rows = append(rows, menu.Row{Label: key[0], Value: key[1], Tone: menu.Bright})
		}
	}
	g.menus.open(plainPage, "How to play", 300, func() []menu.Row { return append(rows, g.menus.backRow()) })
}

// menuButtonReach is how far beside the menu button a press still counts.
const menuButtonReach = 6

// menuButton opens the pause menu for a mouse or a finger.
func (g *game) menuButton() image.Rectangle {
	if g.runner.Height > duel.Height {
		return image.Rect(middle-44, duel.Height+16, middle+44, duel.Height+52)
	}
	return image.Rect(middle-18, 30, middle+18, 46)
}

func (g *game) drawMenuButton(p painter) {
	if !g.touch.shown && time.Since(g.menus.movedAt) > pointerTime {
		return
	}
	area, zoom := toRect(g.menuButton()), float64(menuZoom(g.runner.Height))
	p.NineSlice(p.screen, p.look.panel, area, render.Style{})
	p.Text(p.screen, render.BuiltinFont(), "Menu", middle, area.Y+area.H/2-4*zoom-zoom+1, render.AlignCenter, render.Style{ScaleX: zoom, ScaleY: zoom})
}
