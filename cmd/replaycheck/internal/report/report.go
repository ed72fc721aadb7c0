// Package report holds what verify found, and writes it for people and machines.
package report

import (
	"encoding/json"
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
}

// Skipped is a target that was left out.
type Skipped struct {
	Target string `json:"target"`
	Reason string `json:"reason"`
}

// Replay is one file's results, one for each target, in the same order for every file.
type Replay struct {
	Path string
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
	Changes    []string    `json:"changes,omitempty"`
	Divergence *Divergence `json:"divergence,omitempty"`

	// End is the replay's last tick.
	End     sim.Tick      `json:"-"`
	Elapsed time.Duration `json:"-"`
}

// Divergence is the first tick that went wrong, and why.
type Divergence struct {
	Kind Kind     `json:"kind"`
	Tick sim.Tick `json:"tick"`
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
		Results []Result  `json:"results"`
		Skipped []Skipped `json:"skipped,omitempty"`
	}{r.Results(), r.Skipped})
}
