package replay

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Options adjusts [Verify].
type Options struct {
	// Rollback, from 1 to 600, also goes back that many ticks on every tick, in a
	// second world, and compares the two. That finds state kept outside the world.
	Rollback int
}

// Summary is what [Verify] read.
type Summary struct {
	// Ticks is the number of recorded steps.
	Ticks int
	// Changes says how the game's settings, state, sheets and data differ from
	// the recorded ones. A change alone is no failure.
	Changes []string
}

// Verify re-simulates a replay and compares both hashes on every tick. It
// streams, so a longer replay takes no more memory.
//
// It returns nil only if every tick was checked and matches. Otherwise the error
// is a [*Divergence], a [*sim.PanicError], or one of this package's errors.
func Verify(g *sim.Game, in io.Reader, o Options) (Summary, error) {
	r, err := replayfile.Open(in)
	if err != nil {
		return Summary{}, err
	}
	outcome, err := verify.Run(g, r, verify.Options{Rollback: o.Rollback})
	summary := Summary{Ticks: int(outcome.End - outcome.Start), Changes: spell(outcome.Changes)}
	switch f := outcome.Finding; {
	case f == nil:
		return summary, err
	case f.Kind == verify.Panic:
		return summary, errors.Join(f.Failure, err)
	default:
		d := &Divergence{Tick: f.Tick, Rollback: f.Kind == verify.Rollback, System: f.System, Changes: summary.Changes}
		if f.Want != nil {
			var unreadable error
			d.FieldsTick = f.Want.Tick
			d.Fields, unreadable = capture.Compare(*f.Want, *f.Got)
			err = errors.Join(err, unreadable)
		}
		return summary, errors.Join(d, err)
	}
}

func spell(changes []manifest.Change) []string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, c.String())
	}
	return lines
}

// Divergence is the first tick on which a simulation parts from the recording, or from itself.
type Divergence struct {
	Tick sim.Tick
	// Rollback is true if the tick came out differently when it was run again.
	// Want is then the first run and Got the second; otherwise Want is the recording.
	Rollback bool
	// System is the one that first wrote a differing value, if that is known.
	System string
	// Fields are the differences on FieldsTick. That is Tick if the recording
	// gives its state, and otherwise the tick of the next stored snapshot.
	Fields     []snapshot.Difference
	FieldsTick sim.Tick
	// Changes is as in [Summary].
	Changes []string
}

// Error gives the whole report, on several lines.
func (d *Divergence) Error() string {
	const mostFields = 12
	lines := []string{fmt.Sprintf("the game parts from the recording at tick %d", d.Tick)}
	if d.Rollback {
		lines[0] = fmt.Sprintf("tick %d came out differently after a rollback, so the game depends on something outside the world", d.Tick)
	}
	if d.System != "" {
		lines = append(lines, fmt.Sprintf("first written by system %q", d.System))
	}
	if len(d.Fields) > 0 && d.FieldsTick != d.Tick {
		lines = append(lines, fmt.Sprintf("these values are from tick %d, the next stored snapshot", d.FieldsTick))
	}
	lines = append(lines, say.First(d.Fields, mostFields, snapshot.Difference.String)...)
	for _, change := range d.Changes {
		lines = append(lines, "since the recording, "+change)
	}
	return strings.Join(lines, "\n  ")
}
