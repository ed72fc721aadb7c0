package fight

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

// Freezer stops playback for hitstop and for super freezes, and keeps the two
// apart: hitstop does not run down while a super freeze lasts. [anim.Frozen] is
// true during either. It holds no state, and serves every world of its game.
type Freezer struct {
	// until is the last tick of each entity's latest super freeze. Its anim freeze
	// lasts until then, and for its hitstop after that.
	until *sim.Table[sim.Tick]
}

// NewFreezer adds super freezes to a game, which may have one Freezer.
func NewFreezer(g *sim.Game) *Freezer {
	return &Freezer{sim.NewTable[sim.Tick](g, "fight.suspended")}
}

// Hitstop holds an entity for the next ticks ticks, or for that many after its
// super freeze. Of two hitstops, the longer stands.
func (f *Freezer) Hitstop(w *sim.World, e sim.Entity, ticks int) {
	anim.Freeze(w, e, f.suspension(w, e)+bounded(w, ticks))
}

// HitstopOf returns the ticks of hitstop that an entity has left after this one.
func (f *Freezer) HitstopOf(w *sim.World, e sim.Entity) int {
	return max(0, anim.FreezeOf(w, e)-f.suspension(w, e))
}

// EndHitstop ends an entity's hitstop with this tick, as for a move that is
// cancelled into a super. A super freeze goes on.
func (f *Freezer) EndHitstop(w *sim.World, e sim.Entity) {
	anim.Unfreeze(w, e)
	anim.Freeze(w, e, f.suspension(w, e))
}

// SuperFreeze suspends playback and hitstop for the next ticks ticks, for every
// entity that is animated now, but those given. Of two, the one that ends later stands.
func (f *Freezer) SuperFreeze(w *sim.World, ticks int, except ...sim.Entity) {
	ticks = bounded(w, ticks)
	for e := range anim.All(w) {
		if slices.Contains(except, e) || ticks <= f.suspension(w, e) {
			continue
		}
		hitstop := f.HitstopOf(w, e)
		f.until.Set(w, e, w.Tick()+sim.Tick(ticks))
		f.Hitstop(w, e, hitstop)
	}
}

// Suspended is true from a call of [Freezer.SuperFreeze] through the last tick that it holds the entity.
func (f *Freezer) Suspended(w *sim.World, e sim.Entity) bool {
	until := f.until.Get(w, e)
	return until != nil && w.Tick() <= *until
}

// suspension is the ticks of super freeze that an entity has left after this one.
func (f *Freezer) suspension(w *sim.World, e sim.Entity) int {
	if until := f.until.Get(w, e); until != nil {
		return int(max(0, *until-w.Tick()))
	}
	return 0
}

// bounded keeps sums of ticks from overflowing a 32-bit int.
func bounded(w *sim.World, ticks int) int { return max(0, min(ticks, int(sim.MaxTick-w.Tick())-1)) }
