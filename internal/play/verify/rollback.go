package verify

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// MaxRollback is the deepest rollback that can be checked.
const MaxRollback = 600

// snapshotEvery is how often the second world goes back by way of a snapshot.
const snapshotEvery = 30

// rollback replays the latest ticks in a second world, as netplay would.
//
// A faulty game does not repeat itself, so it keeps every state that it
// compares against, and reports the very two that differed.
type rollback struct {
	first, second *sim.World
	start         sim.Tick
	// past is a ring of the latest ticks.
	past []moment
	// firstSums and secondSums collect the hash after each system.
	firstSums, secondSums []uint64
}

type moment struct {
	world           *sim.World
	inputs          []sim.Input
	sums            []uint64
	state, playback uint64
}

// newRollback watches w. also is called after each system of either world.
func newRollback(w *sim.World, depth int, also func(*sim.World, string)) *rollback {
	r := &rollback{first: w, second: w.Clone(), start: w.Tick(), past: make([]moment, depth+1)}
	watch := func(w *sim.World, sums *[]uint64) {
		(*core.World)(w).Watch(func(system string) {
			*sums = append(*sums, w.Hash())
			if also != nil {
				also(w, system)
			}
		})
	}
	watch(r.first, &r.firstSums)
	watch(r.second, &r.secondSums)
	r.remember(nil)
	return r
}

func (r *rollback) at(tick sim.Tick) *moment { return &r.past[int(tick)%len(r.past)] }

func (r *rollback) remember(inputs []sim.Input) {
	m := r.at(r.first.Tick())
	if m.world == nil {
		m.world = r.first.Clone()
	} else {
		m.world.CopyFrom(r.first)
	}
	m.inputs, m.sums = append(m.inputs[:0], inputs...), append(m.sums[:0], r.firstSums...)
	m.state, m.playback = r.first.Hash(), anim.Hash(r.first)
	r.firstSums = r.firstSums[:0]
}

// check follows each step of the first world.
func (r *rollback) check(inputs []sim.Input) (*Finding, error) {
	r.remember(inputs)
	now := r.first.Tick()
	from := max(r.start, now-sim.Tick(len(r.past)-1))
	if err := r.goBack(r.at(from).world, now%snapshotEvery == 0); err != nil {
		return nil, err
	}
	for tick := from + 1; tick <= now; tick++ {
		m := r.at(tick)
		r.secondSums = r.secondSums[:0]
		if failure := step.Try(r.second, m.inputs); failure != nil {
			f := PanicFinding(failure)
			f.RolledBackTo = &from
			return f, nil
		}
		if r.second.Hash() != m.state || anim.Hash(r.second) != m.playback {
			return r.finding(m, from)
		}
	}
	return nil, nil
}

func (r *rollback) goBack(to *sim.World, bySnapshot bool) error {
	if !bySnapshot {
		r.second.CopyFrom(to)
		return nil
	}
	data, err := snapshot.Marshal(to)
	if err != nil {
		return err
	}
	return snapshot.Unmarshal(data, r.second)
}

func (r *rollback) finding(m *moment, from sim.Tick) (*Finding, error) {
	want, err := capture.Take(m.world)
	if err != nil {
		return nil, err
	}
	got, err := capture.Take(r.second)
	f := &Finding{Kind: Rollback, Tick: m.world.Tick(), RolledBackTo: &from, Want: &want, Got: &got}
	if !slices.Equal(m.sums, r.secondSums) {
		// An earlier difference that a later system overwrote did no harm.
		last := len(m.sums) - 1
		for last > 0 && m.sums[last-1] != r.secondSums[last-1] {
			last--
		}
		f.System = (*core.World)(r.first).Game().Systems()[last].Name
	}
	return f, err
}
