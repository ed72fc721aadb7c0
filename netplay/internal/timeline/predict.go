package timeline

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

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
}

func (p *prediction) discard() {
	if p.world != nil {
		p.release()
	}
	p.world, p.current = nil, false
}

// Rollback says whether a guess proved wrong, and how many ticks had to be run again.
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
		return rollback, nil
	}
	if p.current && t.guessedWrong() {
		rollback = Rollback{true, int(max(p.world.Tick()-t.Tick, 0))}
	}
	switch {
	case t.Head == t.Tick:
		p.current = false
		return rollback, nil
	case p.world == nil:
		p.world = t.World.Clone()
		p.release = (*core.World)(p.world).Hold(holdReason)
	case rollback.Happened || !p.current || p.world.Tick() < t.Tick:
		copyWorld(p.world, t.World)
	case p.world.Tick() > t.Head:
		panic("netplay: the predicted world is ahead of the session; only Update may step it")
	}
	p.current = true
	for tick := p.world.Tick() + 1; tick <= t.Head; tick++ {
		row := t.rowAt(tick)
		copy(p.used[tick%MaxAhead][:], row)
		if failure := step.Try(p.world, row); failure != nil {
			return rollback, failure
		}
		t.ledger.predict(p.world)
	}
	p.right = max(t.Tick, min(t.Frontier(), t.Head))
	return rollback, nil
}

// guessedWrong reports whether a tick was run on other inputs than it would be now.
func (t *Timeline) guessedWrong() bool {
	p := &t.prediction
	for tick := p.right + 1; tick <= p.world.Tick(); tick++ {
		if !slices.Equal(t.rowAt(tick), p.used[tick%MaxAhead][:len(t.row)]) {
			return true
		}
	}
	return false
}
