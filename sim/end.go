package sim

import (
	"errors"

	"github.com/sameframe/sameframe/internal/state/core"
)

// EndWhen declares when a match is over. An online match asks after each confirmed
// tick, stops on the first for which over is true, and gives every peer
// netplay.Finished on it. over must only read the world. It changes no hash, and
// [World.Step] takes no notice of it.
func (g *Game) EndWhen(over func(w *World) bool) {
	g.core().SetEnding(func(w *core.World) bool { return over((*World)(w)) })
	if over == nil {
		g.core().Fail(errors.New("EndWhen got nil; pass a function"))
	}
}
