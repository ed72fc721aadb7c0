package window

import (
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// couch is the two players at this machine. The second is the computer if it has no seat.
type couch struct {
	game     *game
	computer *duel.Opponent
}

func (g *game) newCouch() couch {
	if g.kind == launch.Local {
		g.takeSeats(2)
		return couch{game: g}
	}
	g.takeSeats(1)
	return couch{g, g.duel.NewOpponent(1, rand.Uint64())}
}

func (c couch) input(w *sim.World, player int) sim.Input {
	switch {
	case player < len(c.game.seats):
		return c.game.seats[player].take(w, player)
	case w == nil:
		return 0
	}
	c.computer.Skill = c.game.settings.Skill
	return c.computer.Input(w)
}

func (c couch) label(player int8) string {
	if int(player) >= len(c.game.seats) {
		return "CPU"
	}
	return playerName(player)
}

func (g *game) newMatch() sim.Match {
	options := duel.Options{Training: g.kind == launch.Train || g.kind == launch.Menu, Seconds: uint8(g.settings.Seconds)}
	return sim.Match{Seed: rand.Uint64(), Options: options.Bytes()}
}

// offline is a match with no network.
type offline struct {
	couch
	match *render.LocalMatch
	// stepping keeps the match paused with no menu over it.
	stepping bool
}

func (g *game) openOffline() (mode, error) {
	if g.command.Lag > 0 {
		return g.openLagged()
	}
	w, err := g.duel.Game.NewWorld(g.newMatch())
	if err != nil {
		return nil, err
	}
	out, err := g.newRecording()
	if err != nil {
		return nil, err
	}
	match, err := render.Recorded(w, out)
	return &offline{couch: g.newCouch(), match: match}, err
}

func (o *offline) source() render.Source { return o.match }

func (o *offline) frame() {
	if o.game.hotkey(ebiten.KeyPeriod) {
		o.stepping = true
		o.match.StepForward()
	}
	o.match.Paused = o.stepping || o.game.menus.top() != nil
}

// stopStepping lets a match go on that was being stepped through, and reports whether it was.
func (o *offline) stopStepping() (was bool) {
	was, o.stepping = o.stepping, false
	return was
}

func (o *offline) inputs(w *sim.World) []sim.Input { return []sim.Input{o.input(w, 0), o.input(w, 1)} }

func (o *offline) rows() []menu.Row { return nil }

func (o *offline) draw(p painter, _ *sim.World) {
	if o.stepping {
		p.hint(0, ".", "step", "P", "go on")
	} else {
		o.game.drawControlHint(p)
	}
}
