package verify

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// MaxRollback is the deepest rollback that can be checked.
const MaxRollback = 600

// snapshotEvery is how often the second world goes back by way of a snapshot,
// which costs a small game as much as some dozens of steps.
const snapshotEvery = 60

// rollback plays each tick as netplay would: first on a wrong guess, then on the
// real inputs, and then again from some ticks back.
//
// The guess comes first because a cache outside the world keeps what it sees
// first. It is played twice because a fault that happens only once, such as a
// lazy initialization, would be over before the real inputs are played.
//
// A faulty game does not repeat itself, so the check keeps every state that it
// compares against, and reports the very two that differed.
type rollback struct {
	// first plays the real inputs and ahead the guesses. second plays either again.
	first, ahead, second *sim.World
	start                sim.Tick
	options              Options
	guesser              *guesser
	// past is a ring of the first world's latest ticks.
	past []moment
	// beforeGuess and guess are the latest two ticks of the world ahead.
	beforeGuess *sim.World
	guess       moment
	journal     journal
	// afterSystem, if set, is called after each system of any world.
	afterSystem func(w *sim.World, system string)
	aside       *Finding
}

// moment is how a tick came out when it was first played.
type moment struct {
	world                   *sim.World
	inputs                  []sim.Input
	events                  []core.Events
	playbackHash, eventHash uint64
}

func (m *moment) matches(w *sim.World) bool {
	world := (*core.World)(w)
	return world.SameState((*core.World)(m.world)) && world.EventHash() == m.eventHash && anim.Hash(w) == m.playbackHash
}

func (m *moment) keep(w *sim.World, inputs []sim.Input) {
	m.world, m.inputs = copyOf(w, m.world), append(m.inputs[:0], inputs...)
	m.playbackHash = anim.Hash(w)
	m.events, m.eventHash = (*core.World)(w).CopyEvents(m.events), (*core.World)(w).EventHash()
}

// copyOf copies w into a spare world, or into a new one if that is nil.
func copyOf(w, spare *sim.World) *sim.World {
	if spare == nil {
		return w.Clone()
	}
	spare.CopyFrom(w)
	return spare
}

func newRollback(w *sim.World, o Options) *rollback {
	r := &rollback{
		first: w, ahead: w.Clone(), second: w.Clone(), start: w.Tick(), options: o,
		guesser: newGuesser(w, o.Rollback), past: make([]moment, o.Rollback+1),
	}
	for _, w := range []*sim.World{r.first, r.ahead, r.second} {
		(*core.World)(w).Watch(func(system string) {
			if r.afterSystem != nil {
				r.afterSystem(w, system)
			}
			if o.Watch != nil {
				o.Watch(w, system)
			}
		})
	}
	r.journal.add = r.journal.addStage
	if data, err := snapshot.Marshal(w); err == nil {
		r.journal.measure(w, data)
	}
	r.at(r.start).keep(w, nil)
	return r
}

func (r *rollback) at(tick sim.Tick) *moment { return &r.past[int(tick)%len(r.past)] }

// step makes one tick, and calls afterSystem on the way unless it is nil.
func (r *rollback) step(w *sim.World, inputs []sim.Input, afterSystem func(*sim.World, string)) *sim.PanicError {
	r.afterSystem = afterSystem
	return watchedStep(w, inputs, r.options.Watch)
}

// stepFirst is step for the first run of a tick. It may keep the world after each
// system, since a faulty game need not play that run the same way again.
func (r *rollback) stepFirst(w *sim.World, inputs []sim.Input) *sim.PanicError {
	if r.options.TraceSmall && r.journal.cheap || w.Tick()+1 == r.options.Trace {
		r.journal.clear()
		return r.step(w, inputs, r.journal.add)
	}
	return r.step(w, inputs, nil)
}

// advance takes the first world to its next tick.
func (r *rollback) advance(inputs []sim.Input) (*Finding, error) {
	guessed, err := r.playGuess(inputs)
	if err != nil || guessed != nil && guessed.RolledBackTo != nil {
		return guessed, err
	}
	// A panic on real inputs is the better finding, as the replay reproduces it.
	if failure := r.stepFirst(r.first, inputs); failure != nil {
		return PanicFinding(failure), nil
	}
	if guessed != nil {
		return guessed, nil
	}
	r.at(r.first.Tick()).keep(r.first, inputs)
	return r.playAgain()
}

func (r *rollback) playGuess(actual []sim.Input) (*Finding, error) {
	inputs, starts := r.guesser.next(actual)
	r.beforeGuess, r.guess.world = r.guess.world, r.beforeGuess
	before := r.beforeGuess
	if starts {
		before = r.first
		r.ahead.CopyFrom(before)
	}
	if failure := r.stepFirst(r.ahead, inputs); failure != nil {
		f := PanicFinding(failure)
		if f.Guessed = true; !r.guesser.madeUp {
			return f, nil
		}
		if r.guesser.drop(); r.aside == nil {
			r.aside = f
		}
		return nil, nil
	}
	r.guess.keep(r.ahead, inputs)
	r.second.CopyFrom(before)
	f, err := r.repeat(before, &r.guess, before.Tick())
	if f != nil {
		f.Guessed = true
	}
	return f, err
}

func (r *rollback) playAgain() (*Finding, error) {
	now := r.first.Tick()
	from := max(r.start, now-sim.Tick(len(r.past)-1))
	if err := r.goBack(r.at(from).world, now%snapshotEvery == snapshotEvery/2); err != nil {
		return nil, err
	}
	for tick := from + 1; tick <= now; tick++ {
		if f, err := r.repeat(r.at(tick-1).world, r.at(tick), from); f != nil || err != nil {
			return f, err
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
	r.journal.measure(to, data)
	return snapshot.Unmarshal(data, r.second)
}

// repeat steps the second world, which has the state of before, and compares it with m.
func (r *rollback) repeat(before *sim.World, m *moment, from sim.Tick) (*Finding, error) {
	if failure := r.step(r.second, m.inputs, nil); failure != nil {
		f := PanicFinding(failure)
		f.RolledBackTo = new(from)
		return f, nil
	}
	if m.matches(r.second) {
		return nil, nil
	}
	want, err := capture.Take(m.world)
	if err != nil {
		return nil, err
	}
	got, err := capture.Take(r.second)
	if err != nil {
		return nil, err
	}
	second := (*core.World)(r.second)
	f := &Finding{
		Kind: Rollback, Tick: m.world.Tick(), RolledBackTo: new(from), Want: &want, Got: &got,
		Events: statediff.Events(second.Game(), m.events, second.CopyEvents(nil)),
	}
	f.System = r.culprit(before, m.inputs, f)
	return f, nil
}
