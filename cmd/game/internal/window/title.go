package window

import (
	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// title is two fighters who stand idle behind the menus.
type title struct {
	game  *game
	match *render.LocalMatch
}

func (g *game) openTitle() (mode, error) {
	w, err := g.duel.Game.NewWorld(g.newMatch())
	if err != nil {
		return nil, err
	}
	play := func(label string, kind launch.Mode, open opener) menu.Row {
		return menu.Row{Label: label, Choose: func() { g.start(kind, open) }}
	}
	rows := []menu.Row{
		play("Play the computer", launch.Play, g.openOffline),
		play("Two players", launch.Local, g.openOffline),
		{Label: "Online", Choose: g.showOnline},
		play("Training", launch.Train, g.openTraining),
		{Label: "Recordings", Choose: g.showRecordings},
		{Label: "Controls", Choose: g.showControls},
		{Label: "Settings", Choose: g.showSettings},
	}
	if !inBrowser {
		rows = append(rows, menu.Row{Label: "Quit", Choose: func() { g.quitting = true }})
	}
	g.menus.open(titlePage, "", narrow, func() []menu.Row { return rows }).Back = func() {}
	return &title{g, render.Local(w)}, nil
}

func (t *title) source() render.Source         { return t.match }
func (t *title) frame()                        {}
func (t *title) inputs(*sim.World) []sim.Input { return []sim.Input{0, 0} }
func (t *title) rows() []menu.Row              { return nil }
func (t *title) label(int8) string             { return "" }

func (t *title) draw(p painter, _ *sim.World) {
	if top := t.game.menus.top(); top != nil && top.kind == titlePage {
		p.heading("sameframe", middle, 6, render.AlignCenter)
		p.Text(p.screen, p.look.large, "DUEL", middle, 22, render.AlignCenter, render.Style{})
	}
}

// standAside is how far a fighter is drawn from their place, to make room for the title's menu.
func (g *game) standAside(f *duel.Fighter) float64 {
	if g.kind != launch.Menu {
		return 0
	}
	return [2]float64{-48, 48}[f.Side]
}
