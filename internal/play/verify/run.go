package verify

import (
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
)

// Options adjusts [Run].
type Options struct {
	// Rollback, if above zero, is the depth of the rollback check.
	Rollback int
	// RollbackOnly leaves out the comparison with the recorded hashes.
	RollbackOnly bool
	// Trace is a tick on which the rollback check keeps the state after each system,
	// for a caller that plays a failure again. TraceSmall does that on every tick
	// while the world is small, for one that cannot.
	Trace      sim.Tick
	TraceSmall bool
	// Watch, if set, is called after every system, and with "" before every step.
	Watch func(w *sim.World, system string)
}

// Outcome is what [Run] found.
type Outcome struct {
	// Start and End are the first and last tick that could be read.
	Start   sim.Tick          `json:"start"`
	End     sim.Tick          `json:"end"`
	Changes []manifest.Change `json:"changes,omitempty"`
	Finding *Finding          `json:"finding,omitempty"`
	// Renames is the game's former names.
	Renames schema.Renames `json:"renames,omitzero"`
	// Guessed is set if the rollback check guessed wrong and compared events, which that of an old worker does not.
	Guessed bool `json:"guessed,omitempty"`
	// Aside is the first panic on inputs that the rollback check made up. It is no finding, as netplay would not guess them.
	Aside *Finding `json:"aside,omitempty"`
}

// Partial reports whether the recorded hashes may leave out some of today's state.
func (o *Outcome) Partial() bool { return manifest.Has(o.Changes, manifest.Layout, manifest.Lost) }

// Run re-simulates a replay. An error means that not all of it could be checked;
// there may be a finding as well.
func Run(g *sim.Game, r *replayfile.Reader, o Options) (Outcome, error) {
	v := run{reader: r, options: o, Outcome: Outcome{Start: r.Header.Start, Renames: (*core.Game)(g).Renames(), Guessed: o.Rollback > 0}}
	err := v.simulate(g)
	if err == nil {
		// Reading on gives the length, and finds damage behind a divergence.
		for err == nil {
			_, err = r.Next()
		}
	}
	if v.End = r.Tick(); v.subject != nil {
		v.Changes = v.subject.Changes()
	}
	if v.rollback != nil {
		v.Aside = v.rollback.aside
	}
	if !errors.Is(err, io.EOF) {
		return v.Outcome, err
	}
	if v.Finding == nil && !o.RollbackOnly {
		return v.Outcome, v.subject.Unchecked()
	}
	return v.Outcome, nil
}

type run struct {
	Outcome
	reader   *replayfile.Reader
	options  Options
	subject  *Subject
	rollback *rollback
}

func (v *run) simulate(g *sim.Game) error {
	if depth := v.options.Rollback; depth < 0 || depth > MaxRollback {
		return fmt.Errorf("a rollback of %d ticks is out of range; use 0 to %d", depth, MaxRollback)
	}
	var err error
	if v.subject, err = Start(g, v.reader); err != nil {
		if failure, ok := errors.AsType[*sim.PanicError](err); ok {
			v.Finding = PanicFinding(failure)
			return nil
		}
		return err
	}
	w, watch := v.subject.World, v.options.Watch
	if v.options.Rollback > 0 {
		v.rollback = newRollback(w, v.options)
	} else if watch != nil {
		(*core.World)(w).Watch(func(system string) { watch(w, system) })
	}
	for record := v.subject.First(); ; {
		if err := v.compare(record); err != nil {
			return err
		}
		if v.Finding != nil && v.Finding.Want != nil && v.rollback == nil {
			return nil
		}
		if record, err = v.reader.Next(); err != nil {
			return err
		}
		if done, err := v.step(record); done || err != nil {
			return err
		}
	}
}

func (v *run) step(record *replayfile.Record) (done bool, err error) {
	var finding *Finding
	if v.rollback != nil {
		finding, err = v.rollback.advance(record.Inputs)
	} else if failure := watchedStep(v.subject.World, record.Inputs, v.options.Watch); failure != nil {
		finding = PanicFinding(failure)
	}
	// A game that differs from itself explains any mismatch, so that outranks one.
	// A plain panic after a mismatch is more likely an effect than the cause.
	if finding != nil && (v.Finding == nil || finding.RolledBackTo != nil) {
		v.Finding = finding
	}
	return finding != nil, err
}

func watchedStep(w *sim.World, inputs []sim.Input, watch func(*sim.World, string)) *sim.PanicError {
	if watch != nil {
		watch(w, "")
	}
	return step.Try(w, inputs)
}

// compare looks for the first mismatch, then for a recorded state to set against it.
func (v *run) compare(record *replayfile.Record) error {
	if v.options.RollbackOnly || v.Finding != nil && v.Finding.Want != nil {
		return nil
	}
	w := v.subject.World
	sameState := false
	if v.Finding == nil {
		state, playback := v.subject.Differs(record)
		if !state && !playback {
			return nil
		}
		at, err := capture.Take(w)
		if err != nil {
			return err
		}
		v.Finding, sameState = &Finding{Kind: Mismatch, Tick: record.Tick, At: &at}, !state && !v.subject.lost
		if earliest := v.subject.Earliest(); state && earliest < record.Tick {
			v.Finding.Earliest = &earliest
		}
		if v.rollback != nil && record.Tick > v.Start {
			v.Finding.AfterGuess, v.Finding.Stages = true, v.rollback.stages()
		}
	}
	image, err := v.subject.stored()
	if err == nil && image == nil && sameState {
		// Equal state hashes mean that this world is the recorded state.
		image, err = (*core.World)(w).Image()
	}
	if err != nil || image == nil {
		return err
	}
	want, err := capture.Recorded(&v.reader.Header.Manifest, image)
	if err != nil {
		return err
	}
	got, err := capture.Take(w)
	v.Finding.Want, v.Finding.Got = &want, &got
	return err
}
