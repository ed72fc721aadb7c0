package window

import (
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// couch is the two players at this machine. The second is the computer if it has no seat.
type couch struct {
	duel     *duel.Duel
	seats    []*seat
	computer *duel.Opponent
}

func (g *game) newCouch() couch {
	if g.command.Mode == launch.Local {
		return couch{duel: g.duel, seats: g.twoSeats()}
	}
	computer := g.duel.NewOpponent(1, rand.Uint64())
	computer.Skill = g.command.Skill
	return couch{g.duel, []*seat{g.soloSeat()}, computer}
}

func (c couch) input(w *sim.World, player int) sim.Input {
	switch {
	case player < len(c.seats):
		return c.seats[player].take(c.duel, w, player)
	case w == nil:
		return 0
	}
	return c.computer.Input(w)
}

func (c couch) label(player int8) string {
	if int(player) >= len(c.seats) {
		return "CPU"
	}
	return playerName(player)
}

func (g *game) newMatch() sim.Match {
	options := duel.Options{Training: g.command.Mode == launch.Train, Seconds: uint8(g.command.Seconds)}
	return sim.Match{Seed: rand.Uint64(), Options: options.Bytes()}
}

// offline is a match with no network.
type offline struct {
	couch
	match *render.LocalMatch
	// stepping keeps the help card off a match that is being stepped through.
	stepping bool
}

func (g *game) openOffline() (mode, error) {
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
	if pressed(ebiten.KeyPeriod) {
		o.stepping = true
		o.match.StepForward()
	}
}

func (o *offline) inputs(w *sim.World) []sim.Input { return []sim.Input{o.input(w, 0), o.input(w, 1)} }

func (o *offline) togglePause() { o.match.Paused, o.stepping = !o.match.Paused, false }

func (o *offline) draw(p painter, _ *sim.World) {
	if o.stepping {
		p.hint(0, ".", "step", "P", "go on")
		return
	}
	p.controlHint(len(o.seats))
	if o.match.Paused {
		p.help()
	}
}
