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
	"github.com/sameframe/sameframe/sim"
)

// Kind is how a finding came about.
type Kind string

// The kinds of finding.
const (
	// Mismatch is a hash that is not the recorded one.
	Mismatch Kind = "mismatch"
	// Rollback is a tick that came out differently when it was run again.
	Rollback Kind = "rollback"
	Panic    Kind = "panic"
)

// Finding is the first tick that went wrong, with its evidence.
type Finding struct {
	Kind Kind     `json:"kind"`
	Tick sim.Tick `json:"tick"`
	// System is the one that panicked or first wrote a differing value, if known.
	System string `json:"system,omitempty"`
	// Invariant is set if the panic is a broken invariant, which System then names.
	Invariant bool `json:"invariant,omitempty"`
	// Message and Stack are those of a panic.
	Message string `json:"message,omitempty"`
	Stack   string `json:"stack,omitempty"`
	// RolledBackTo is where the second run started, if the rollback check found this.
	RolledBackTo *sim.Tick `json:"rolled_back_to,omitempty"`
	// At is this machine's state on Tick, for a mismatch.
	At *capture.State `json:"at,omitempty"`
	// Want and Got are two states of one tick that differ. For a mismatch that is
	// the first tick from Tick on of which the recording gives the state.
	Want *capture.State `json:"want,omitempty"`
	Got  *capture.State `json:"got,omitempty"`

	// Failure is the panic itself, within the process where it happened.
	Failure *sim.PanicError `json:"-"`
}

// PanicFinding describes a panic.
func PanicFinding(p *sim.PanicError) *Finding {
	f := &Finding{Kind: Panic, Tick: p.Tick, System: p.System, Message: p.Err.Error(), Failure: p}
	if _, f.Invariant = errors.AsType[core.BrokenInvariant](p.Err); !f.Invariant {
		f.Stack = p.Stack
	}
	return f
}

// Options adjusts [Run].
type Options struct {
	// Rollback, if above zero, is the depth of the rollback check.
	Rollback int
	// RollbackOnly leaves out the comparison with the recorded hashes.
	RollbackOnly bool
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
}

// Run re-simulates a replay. An error means that not all of it could be checked;
// there may be a finding as well.
func Run(g *sim.Game, r *replayfile.Reader, o Options) (Outcome, error) {
	v := run{reader: r, options: o, Outcome: Outcome{Start: r.Header.Start}}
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
		v.rollback = newRollback(w, v.options.Rollback, watch)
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
		if watch != nil {
			watch(w, "")
		}
		if done, err := v.step(record); done || err != nil {
			return err
		}
	}
}

func (v *run) step(record *replayfile.Record) (done bool, err error) {
	if failure := step.Try(v.subject.World, record.Inputs); failure != nil {
		// After a mismatch, a panic is more likely an effect than the cause.
		if v.Finding == nil {
			v.Finding = PanicFinding(failure)
		}
		return true, nil
	}
	if v.rollback == nil {
		return false, nil
	}
	// A game that differs from itself explains any mismatch, so this outranks one.
	finding, err := v.rollback.check(record.Inputs)
	if finding != nil {
		v.Finding = finding
	}
	return finding != nil, err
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
	}
	image, err := v.reader.Stored()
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
