package verify

import (
	"errors"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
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
	// Unrepeatable is a second run from the start that gave another state. [Run] cannot tell that.
	Unrepeatable Kind = "unrepeatable"
)

// Finding is the first tick that went wrong, with its evidence.
type Finding struct {
	Kind Kind     `json:"kind"`
	Tick sim.Tick `json:"tick"`
	// Earliest is set if only stored snapshots could be compared. The state parted between it and Tick.
	Earliest *sim.Tick `json:"earliest,omitempty"`
	// System is the one that panicked or first wrote a differing value, if known.
	System string `json:"system,omitempty"`
	// Invariant is set if the panic is a broken invariant, which System then names.
	Invariant bool `json:"invariant,omitempty"`
	// Message and Stack are those of a panic.
	Message string `json:"message,omitempty"`
	Stack   string `json:"stack,omitempty"`
	// RolledBackTo is where the second run started, if the rollback check found this.
	RolledBackTo *sim.Tick `json:"rolled_back_to,omitempty"`
	// Guessed is set if the tick was being played on wrongly guessed inputs.
	Guessed bool `json:"guessed,omitempty"`
	// AfterGuess marks a mismatch that followed a wrong guess, which may be its cause.
	// Stages is then the tick as it was played, if that was kept.
	AfterGuess bool            `json:"after_guess,omitempty"`
	Stages     []capture.Stage `json:"stages,omitempty"`
	// At is this machine's state on Tick, for a mismatch.
	At *capture.State `json:"at,omitempty"`
	// Want and Got are two states of one tick that differ. For a mismatch that is
	// the first tick from Tick on of which the recording gives the state.
	Want *capture.State `json:"want,omitempty"`
	Got  *capture.State `json:"got,omitempty"`
	// Events is how the two runs' events differ, for the rollback check.
	Events []statediff.EventDifference `json:"events,omitempty"`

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

// Differences lists the fields on which Want and Got differ, and then the events.
func (f *Finding) Differences() (differences []snapshot.Difference, err error) {
	if f.Want != nil && f.Got != nil {
		differences, err = capture.Compare(*f.Want, *f.Got)
	}
	for _, e := range f.Events {
		differences = append(differences, snapshot.Difference{Path: e.Path, Want: e.Want, Got: e.Got})
	}
	return differences, err
}
