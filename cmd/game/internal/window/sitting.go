package window

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// mode is one way to play or watch.
type mode interface {
	source() render.Source
	// frame reads the mode's own keys, once a frame.
	frame()
	// inputs is what the players at this machine hold for the next tick.
	inputs(w *sim.World) []sim.Input
	// rows is what the mode adds to the pause menu.
	rows() []menu.Row
	// label is the name under a player's health bar.
	label(player int8) string
	// draw adds to the stage. w is nil until an online match starts.
	draw(p painter, w *sim.World)
}

type opener func() (mode, error)

// sitting is a mode from when it is chosen until it is left. The title is one too.
type sitting struct {
	kind launch.Mode
	mode mode
	// fromCommand says that the command line started it, so leaving it quits.
	fromCommand bool
	seats       []*seat
	recording   *recording
	// closers run in reverse, after the match has ended.
	closers []func() error

	showBoxes, showNetwork bool
}

func (s *sitting) close() (err error) {
	if s.mode != nil {
		err = s.mode.source().Close()
	}
	for _, release := range slices.Backward(s.closers) {
		err = errors.Join(err, release())
	}
	s.mode, s.closers = nil, nil
	return err
}

// begin replaces the sitting, or keeps the old one and its menus if the new one cannot be opened.
func (g *game) begin(next sitting, open opener) error {
	old, oldPages := g.sitting, g.menus.pages
	g.sitting, g.menus.pages = next, nil
	mode, err := open()
	if err != nil {
		err = errors.Join(err, g.close())
		g.sitting, g.menus.pages = old, oldPages
		return err
	}
	g.mode = mode
	g.ignoreHeld()
	ebiten.SetWindowTitle("sameframe duel: " + string(g.kind))
	if err := old.close(); err != nil {
		g.alert("The recording is not complete", err.Error())
	}
	return nil
}

// start begins what was chosen in a menu.
func (g *game) start(kind launch.Mode, open opener) {
	if err := g.begin(sitting{kind: kind}, open); err != nil {
		g.alert(headline(err), err.Error())
	}
}

// toTitle ends the sitting. In a browser it offers the recording, which is complete only now.
func (g *game) toTitle() {
	recording := g.recording
	err := g.close()
	if titleErr := g.begin(sitting{kind: launch.Menu}, g.openTitle); titleErr != nil {
		panic(titleErr) // The same rules have made a world before.
	}
	if inBrowser && recording != nil && recording.place != "" {
		g.showRecording("Match recorded", recording.place)
	}
	if err != nil {
		g.alert("The recording is not complete", err.Error())
	}
}

// leave goes back to where the sitting was started from.
func (g *game) leave() {
	if g.fromCommand {
		g.quitting = true
	} else {
		g.toTitle()
	}
}

// exitRows are the ways out of a sitting.
func (g *game) exitRows() (rows []menu.Row) {
	// Edited sheets would not match a peer or a recording.
	if g.command.Assets == "" {
		rows = append(rows, menu.Row{Label: "Go to the title", Choose: g.toTitle})
	}
	if !inBrowser {
		rows = append(rows, menu.Row{Label: "Quit the game", Choose: func() { g.quitting = true }})
	}
	return rows
}

// atStake reports whether leaving would end a match that someone here plays.
func (g *game) atStake() bool {
	return g.mode != nil && len(g.seats) > 0 && g.kind != launch.Train && g.mode.source().World() != nil && !g.ended()
}

// ended reports whether an online session is over.
func (g *game) ended() bool {
	match, online := g.mode.source().(*render.OnlineMatch)
	return online && match.Err() != nil
}

// announceResult prints a match's result on the tick that it ends.
func (g *game) announceResult(w *sim.World) {
	b := g.duel.Bout.Get(w)
	switch {
	case b.Phase != duel.MatchOver || b.Elapsed != 0:
	case b.Winner == duel.Nobody:
		g.print("Match %d is a draw", b.Match)
	default:
		g.print("Match %d goes to %s, %d-%d", b.Match, playerName(b.Players[b.Winner]), b.Wins[b.Winner], b.Wins[1-b.Winner])
	}
}

func playerName(player int8) string {
	if player == duel.Nobody {
		return "nobody"
	}
	return fmt.Sprintf("P%d", player+1)
}
