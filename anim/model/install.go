package model

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// library is a game's models, and the tables of the entities that have one.
type library struct {
	models     map[sim.Name]*Model
	placements *sim.Table[placement]
	fades      *sim.Table[fade]
}

func libraryOf(w *sim.World) *library { return core.Extension[library]((*core.World)(w).Game()) }

// Install gives a game its models, and may be called again to add more.
//
// It installs each one's sheet, and declares its tree, keys and volumes with
// [sim.Game.Data]. Meshes are not covered, so costumes may differ between
// players. Mistakes are collected by [sim.Game.Err].
func Install(g *sim.Game, models ...*Model) {
	game := (*core.Game)(g)
	game.MustBeOpen("install models")
	l := core.Extension[library](game)
	if l == nil {
		l = &library{map[sim.Name]*Model{}, sim.NewTable[placement](g, "model.placement"), sim.NewTable[fade](g, "model.fade")}
		core.Extend(game, l)
		game.AddRestoreCheck(l.checkRestored)
	}
	for _, m := range models {
		switch {
		case m == nil || m.sheet == nil:
			game.Fail(errors.New("model.Install got a nil or zero model; check the error of the call that made it"))
		case m.rate != game.Config().Rate:
			game.Fail(fmt.Errorf("model %q was loaded for %d ticks a second, and the game runs at %d; set Options.Rate to the game's", m.sheet.Name(), m.rate, game.Config().Rate))
		case l.models[m.sheet.ID()] != nil:
			game.Fail(fmt.Errorf("model %q is installed twice; give each its own name", m.sheet.Name()))
		default:
			l.models[m.sheet.ID()] = m
			anim.Install(g, m.sheet)
			g.Data("model "+m.sheet.Name(), m.content())
			for _, v := range m.volumes {
				g.Name(v.Name)
			}
		}
	}
}

// Find returns the game's model whose sheet has that ID, or nil if the sheet is not a model's.
func Find(w *sim.World, sheet sim.Name) *Model {
	if l := libraryOf(w); l != nil {
		return l.models[sheet]
	}
	return nil
}

// checkRestored refuses rows that this game's calls could not have made.
func (l *library) checkRestored(world *core.World, text func(uint32) string) error {
	w := (*sim.World)(world)
	for e, row := range l.placements.All(w) {
		if l.models[row.Model] == nil {
			return fmt.Errorf("entity %v has model %q, which this game lacks; install it to load this", e, text(uint32(row.Model)))
		}
		if err := row.check(); err != nil {
			return fmt.Errorf("%w: entity %v: %w", core.ErrInconsistent, e, err)
		}
	}
	for e, row := range l.fades.All(w) {
		if !l.canHold(row.Clip) {
			return fmt.Errorf("entity %v fades from clip %q of model %q, which this game lacks; put it back to load this", e, text(uint32(row.Clip.Tag)), text(uint32(row.Clip.Sheet)))
		}
		if row.Time < 0 || row.Start < 0 || row.Start > w.Tick() || row.Ticks < 1 || row.Ticks > sim.MaxTick {
			return fmt.Errorf("%w: entity %v has an impossible fade", core.ErrInconsistent, e)
		}
	}
	return nil
}
