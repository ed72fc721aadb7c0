package timeline

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// maxKept bounds the guessed ticks that are kept for the confirmed world.
const maxKept = 32

// prediction is the predicted world, and the guesses that it rests on.
type prediction struct {
	world   *sim.World
	release func()
	// current is false while the confirmed world stands in for it.
	current bool
	// used holds the inputs that each tick was run on.
	used [MaxAhead][sim.MaxPlayers]sim.Input
	// right is the latest tick whose inputs were all real.
	right sim.Tick
	// kept has the ticks after the confirmed one, with their events, for as far as they were kept.
	kept shelf
}

func (p *prediction) discard() {
	if p.world != nil {
		p.release()
	}
	p.world, p.current, p.kept = nil, false, shelf{}
}

// Rollback says whether a guess proved wrong, and how many ticks past the confirmed one it undid.
type Rollback struct {
	Happened bool
	Ticks    int
}

// Predicted returns the world at the present, as of the last [Timeline.Predict].
func (t *Timeline) Predicted() *sim.World {
	if t.prediction.current {
		return t.prediction.world
	}
	return t.World
}

// Predict brings the predicted world to the present.
func (t *Timeline) Predict() (Rollback, *sim.PanicError) {
	p := &t.prediction
	var rollback Rollback
	if t.Head-t.Tick >= MaxAhead {
		p.current = false
		p.kept.dropFrom(0)
		return rollback, nil
	}
	if wrong, found := t.firstWrongGuess(); found {
		rollback = Rollback{true, int(max(p.world.Tick()-t.Tick, 0))}
		p.kept.dropFrom(wrong)
	}
	keeping := t.costs.worthKeeping && t.Head-t.Tick <= maxKept && (len(p.kept.worlds) > 0 || t.untouched())
	switch {
	case t.Head == t.Tick:
		p.current = false
		return rollback, nil
	case p.world == nil:
		p.world = t.World.Clone()
		p.release = (*core.World)(p.world).Hold(holdReason)
		(*core.World)(p.world).TrackChanges()
	case p.current && p.world.Tick() > t.Head:
		panic("netplay: the predicted world is ahead of the session; only Update may step it")
	// A tick that is kept must not rest on the predicted world, as the game may have written to that.
	case rollback.Happened || !p.current || p.world.Tick() < t.Tick || keeping && p.world.Tick() < t.Head:
		copyWorld(p.world, cmp.Or(p.kept.latest(), t.World))
	}
	p.current = true
	for tick := p.world.Tick() + 1; tick <= t.Head; tick++ {
		if failure := t.guess(tick); failure != nil {
			return rollback, failure
		}
		if keeping {
			(*core.World)(p.kept.add(p.world)).TakeEventsOf((*core.World)(p.world))
		}
		t.ledger.predict(p.world)
	}
	p.right = max(t.Tick, min(t.Frontier(), t.Head))
	return rollback, nil
}

// guess runs a tick in the predicted world.
func (t *Timeline) guess(tick sim.Tick) *sim.PanicError {
	p, row := &t.prediction, t.rowAt(tick)
	copy(p.used[tick%MaxAhead][:], row)
	t.costs.guesses++
	if tick%timeEvery != 0 {
		return step.Try(p.world, row)
	}
	start := t.costs.now()
	failure := step.Try(p.world, row)
	t.costs.step.add(t.costs.now() - start)
	return failure
}

// firstWrongGuess finds a tick that was run on other inputs than it would be now.
func (t *Timeline) firstWrongGuess() (tick sim.Tick, found bool) {
	p := &t.prediction
	for tick = p.right + 1; p.current && tick <= p.world.Tick(); tick++ {
		if !p.ranOn(tick, t.rowAt(tick)) {
			return tick, true
		}
	}
	return 0, false
}

func (p *prediction) ranOn(tick sim.Tick, row []sim.Input) bool {
	return slices.Equal(row, p.used[tick%MaxAhead][:len(row)])
}

// adoptGuess makes the next tick a copy of its guess, if that was right and was kept.
func (t *Timeline) adoptGuess(row []sim.Input) bool {
	p := &t.prediction
	if p.world == nil {
		return false
	}
	right := p.current && p.world.Tick() > t.Tick && p.ranOn(t.Tick+1, row)
	t.costs.confirm(right)
	if !right || len(p.kept.worlds) == 0 || !t.untouched() {
		p.kept.dropFrom(0)
		return false
	}
	copyWorld(t.World, p.kept.worlds[0])
	(*core.World)(t.World).TakeEventsOf((*core.World)(p.kept.worlds[0]))
	p.kept.dropBefore(t.Tick + 2)
	return true
}

// untouched is false if the game wrote to the confirmed world through a pointer.
// Such a write must last, and show as a desync, whether or not guesses are kept.
func (t *Timeline) untouched() bool {
	return (*core.World)(t.World).HashChanges() == t.Check(t.Tick).State
}
