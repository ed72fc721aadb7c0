package timeline

import (
	"math/bits"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// playbackParts is over how many ticks the digest covers all of a large world's playback.
// The rows are state, and are covered on every tick. What they show adds only the sheets' timing.
const playbackParts = 64

// Check is what is known of a confirmed tick.
type Check struct {
	State uint64
	// playback is the playback hash, or if partial, that of a part of the rows.
	playback uint64
	partial  bool
	// Digest covers both hashes of this tick and of every earlier one.
	Digest uint32
}

// Playback returns the tick's playback hash. For a large world it takes that from w, and is 0 if w is nil.
func (c Check) Playback(w *sim.World) uint64 {
	switch {
	case !c.partial:
		return c.playback
	case w == nil:
		return 0
	}
	return anim.Hash(w)
}

// Check returns the hashes of a confirmed tick that is at most [Span] ticks old.
func (t *Timeline) Check(tick sim.Tick) Check { return *t.checks.at(tick) }

// partHasher is the library of a game that has sheets.
type partHasher interface {
	HashPart(w *sim.World, part, parts int) uint64
}

func (t *Timeline) check() {
	world := (*core.World)(t.World)
	c := t.checks.at(t.Tick)
	c.State, c.partial = world.HashChanges(), large(t.World) && world.Library() != nil
	if c.partial {
		c.playback = world.Library().(partHasher).HashPart(t.World, int(t.Tick%playbackParts), playbackParts)
	} else {
		c.playback = anim.Hash(t.World)
	}
	mixed := (c.State ^ bits.RotateLeft64(c.playback, 29) ^ uint64(t.checks.at(t.Tick-1).Digest)) * 0x9e3779b97f4a7c15
	c.Digest = uint32(mixed >> 32)
}
