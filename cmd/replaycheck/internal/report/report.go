// Package report holds what verify found, and writes it for people and machines.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// Status is the verdict on one replay on one target.
type Status string

// The verdicts.
const (
	OK       Status = "ok"
	Diverged Status = "diverged"
	// Error means that the replay could not be checked in full.
	Error Status = "error"
)

// Kind is what sort of divergence was found.
type Kind string

// The kinds of divergence.
const (
	// Mismatch is a target that parts from the recording.
	Mismatch Kind = "mismatch"
	// Unrepeatable is a target that gave another state when asked again.
	Unrepeatable Kind = "unrepeatable"
	// Rollback is a tick that came out differently after a rollback.
	Rollback Kind = "rollback"
	Panic    Kind = "panic"
)

// Recording is the Reference when the wanted values come from the replay itself.
const Recording = "recording"

// Report is every result of one run.
type Report struct {
	// Replays are in file order.
	Replays []Replay
	// Skipped are the targets of "auto" that cannot run here.
	Skipped []Skipped
	// Coverage is nil unless it was measured, and Search unless there was one.
	Coverage *Coverage
	Search   *Search
}

// Skipped is a target that was left out.
type Skipped struct {
	Target string `json:"target"`
	Reason string `json:"reason"`
}

// Replay is one file's results, one for each target, in the same order for every file.
type Replay struct {
	Path string
	// Script is set if the file is inputs of which no replay could be made.
	Script bool
	// Rate, Buttons and RecordedOn are zero if the header could not be read.
	Rate       int
	Buttons    []string
	RecordedOn string
	Results    []Result
}

// Result is one replay on one target.
type Result struct {
	Replay string `json:"replay"`
	Target string `json:"target"`
	Status Status `json:"status"`
	Ticks  int    `json:"ticks"`
	// Message says what could not be checked. A diverged result may have one too.
	Message string `json:"message,omitempty"`
	// Changes says how the game differs from the recorded one.
	Changes []string `json:"changes,omitempty"`
	// Unvouched lists the tables and fields that are newer than the recording.
	Unvouched []string `json:"unvouched,omitempty"`
	// Notes say what was checked in another way, or not at all, without failing the result.
	Notes      []string    `json:"notes,omitempty"`
	Divergence *Divergence `json:"divergence,omitempty"`

	// End is the replay's last tick.
	End     sim.Tick      `json:"-"`
	Elapsed time.Duration `json:"-"`
}

// NotCompared marks a result whose unvouched state could not be compared between runs, unless it has failed already.
func (r *Result) NotCompared(err error) {
	if r.Status == OK {
		r.Status, r.Message = Error, fmt.Sprintf("%s on %s: what is newer than the recording could not be compared: %v", r.Replay, r.Target, err)
	}
}

// Divergence is the first tick that went wrong, and why.
type Divergence struct {
	Kind Kind     `json:"kind"`
	Tick sim.Tick `json:"tick"`
	// Earliest is set if only stored snapshots could be compared. The state parted between it and Tick.
	Earliest *sim.Tick `json:"earliest,omitempty"`
	// Unvouched is set if the difference is in state that the recording does not cover.
	Unvouched bool `json:"unvouched,omitempty"`
	// Guessed is set if the rollback check was playing wrongly guessed inputs, and
	// AfterGuess if it is the real ones that gave another result after a wrong guess.
	Guessed    bool `json:"guessed,omitempty"`
	AfterGuess bool `json:"after_guess,omitempty"`
	// Reference is where the wanted values come from: another target, this target
	// on another run, a git revision, or [Recording].
	Reference string `json:"reference"`
	// ReferenceTick is the tick of Fields. It is later than Tick only for [Recording].
	ReferenceTick sim.Tick `json:"reference_tick"`
	// Agree lists the targets that still match the recording on Tick.
	Agree  []string `json:"agree,omitempty"`
	Fields []Field  `json:"fields"`
	// Frames is what the differing entities show, where both sides show the same.
	Frames []Frame `json:"frames,omitempty"`
	// System first wrote a differing value, or panicked.
	System       string    `json:"system,omitempty"`
	RolledBackTo *sim.Tick `json:"rolled_back_to,omitempty"`
	Panic        string    `json:"panic,omitempty"`
	Stack        string    `json:"stack,omitempty"`
	// Invariant is set if the panic is a broken invariant, which System then names.
	Invariant bool     `json:"invariant,omitempty"`
	Notes     []string `json:"notes,omitempty"`

	// Timeline and ReferenceTimeline are the ticks around Tick, if asked for and available.
	Timeline          []protocol.Moment `json:"-"`
	ReferenceTimeline []protocol.Moment `json:"-"`
}

// WithItself reports whether the game differed from itself, which no change of its rules explains.
func (d *Divergence) WithItself() bool { return d.Kind == Unrepeatable || d.RolledBackTo != nil }

// Field is one differing value. Entity is "" for a singleton and the world's own fields.
type Field struct {
	Entity string `json:"entity"`
	Path   string `json:"path"`
	Want   string `json:"want"`
	Got    string `json:"got"`
}

// Frame is what an entity shows, as in "hero/jab frame 7".
type Frame struct {
	Entity string `json:"entity"`
	Shows  string `json:"shows"`
}

// Results lists every result, replay by replay.
func (r *Report) Results() []Result {
	results := []Result{}
	for _, replay := range r.Replays {
		results = append(results, replay.Results...)
	}
	return results
}

// Count is the number of results with a status.
func (r *Report) Count(status Status) int {
	count := 0
	for _, replay := range r.Replays {
		for _, result := range replay.Results {
			if result.Status == status {
				count++
			}
		}
	}
	return count
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Results  []Result  `json:"results"`
		Skipped  []Skipped `json:"skipped,omitempty"`
		Coverage *Coverage `json:"coverage,omitempty"`
		Search   *Search   `json:"search,omitempty"`
	}{r.Results(), r.Skipped, r.Coverage, r.Search})
}
