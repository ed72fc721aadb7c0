package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Options adjusts [Verify].
type Options struct {
	// Rollback, from 1 to 600, plays every tick as netplay would: on wrongly guessed
	// inputs, on the real ones, and again from that many ticks back. It compares the
	// runs' states and events, which finds state kept outside the world.
	Rollback int
}

// Summary is what [Verify] read.
type Summary struct {
	// Ticks is the number of recorded steps.
	Ticks int
	// Changes says how the game's settings, state, sheets and data differ from
	// the recorded ones. A change alone is no failure.
	Changes []string
	// Unvouched is the path of each table and field that is newer than the
	// recording, which therefore cannot say whether its values are right.
	Unvouched []string
}

// Verify re-simulates a replay and compares both hashes on every tick. It
// streams, so a longer replay takes no more memory.
//
// It returns nil only if every tick was checked and matches. Otherwise the error
// is a [*Divergence], a [*sim.PanicError], or one of this package's errors.
//
// If in can seek, Verify plays it again where one run leaves a doubt. After a
// mismatch, that tells a game that differs from itself from one that changed.
// Where the game has gained or lost fields, it holds a new recording in memory,
// to compare all of today's state between two runs.
func Verify(g *sim.Game, in io.Reader, o Options) (Summary, error) {
	return verifyFrom(recheck.Source{Define: func() (*sim.Game, error) { return g, nil }, Replay: in}, o)
}

// VerifyAfresh is [Verify], but defines the game anew for each run. So it also
// finds a definition that differs from one call to the next, and can tell when
// the rollback check's wrong guesses are what caused a mismatch.
func VerifyAfresh(game func() (*sim.Game, error), in io.ReadSeeker, o Options) (Summary, error) {
	return verifyFrom(recheck.Source{Define: game, Afresh: true, Replay: in}, o)
}

func verifyFrom(source recheck.Source, o Options) (Summary, error) {
	outcome, err := recheck.Verify(source, verify.Options{Rollback: o.Rollback, TraceSmall: true})
	summary := Summary{Ticks: int(outcome.End - outcome.Start), Changes: spell(outcome.Changes), Unvouched: manifest.Unvouched(outcome.Changes)}
	f := outcome.Finding
	switch {
	case f == nil:
		return summary, err
	case f.Kind == verify.Panic && f.Guessed:
		return summary, errors.Join(fmt.Errorf("on a wrong guess of the inputs, %w", f.Failure), err)
	case f.Kind == verify.Panic:
		return summary, errors.Join(f.Failure, err)
	}
	d := &Divergence{
		Tick: f.Tick, Earliest: *cmp.Or(f.Earliest, &f.Tick), System: f.System, Changes: summary.Changes,
		Rollback: f.Kind == verify.Rollback, Unrepeatable: f.Kind == verify.Unrepeatable, Guessed: f.Guessed || f.AfterGuess,
	}
	if f.Want != nil {
		d.FieldsTick = f.Want.Tick
	}
	var unreadable error
	d.Fields, unreadable = f.Differences()
	return summary, errors.Join(d, err, unreadable)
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
	// Earliest is Tick, unless the game has lost a field and so could be compared
	// only with stored snapshots. It then parted somewhere from Earliest to Tick.
	Earliest sim.Tick
	// Rollback is true if the tick came out differently when it was run again, and
	// Unrepeatable if a second run from the start did. Want is then the first run
	// and Got the second; otherwise Want is the recording.
	Rollback, Unrepeatable bool
	// Guessed is true if the rollback check's wrong guesses had a part in it. Without
	// Rollback they only may have had; [VerifyAfresh] can tell.
	Guessed bool
	// System is the one that first wrote a differing value, if that is known.
	System string
	// Fields are the differences on FieldsTick. That is Tick if the recording
	// gives its state, and otherwise the tick of the next stored snapshot. An
	// event's path is such as "event hit[0].Damage".
	Fields     []snapshot.Difference
	FieldsTick sim.Tick
	// Changes is as in [Summary].
	Changes []string
}

// Error gives the whole report, on several lines.
func (d *Divergence) Error() string {
	const mostFields = 12
	lines := []string{d.headline()}
	if d.System != "" {
		lines = append(lines, fmt.Sprintf("first written by system %q", d.System))
	}
	if len(d.Fields) > 0 && d.FieldsTick != d.Tick {
		lines = append(lines, fmt.Sprintf("these values are from tick %d, the next stored snapshot", d.FieldsTick))
	}
	lines = append(lines, say.First(d.Fields, mostFields, snapshot.Difference.String)...)
	// What has changed is not why a game differs from itself.
	if !d.Rollback && !d.Unrepeatable {
		for _, change := range d.Changes {
			lines = append(lines, "since the recording, "+change)
		}
		if d.Guessed {
			lines = append(lines, "the tick was first played on a wrong guess, so a cache outside the world may be the cause; replay.VerifyAfresh can tell")
		}
	}
	return strings.Join(lines, "\n  ")
}

func (d *Divergence) headline() string {
	const outside = ", so the game depends on something outside the world"
	switch {
	case d.Rollback && d.Guessed:
		return fmt.Sprintf("tick %d came out differently after a rollback from a wrong guess", d.Tick) + outside
	case d.Rollback:
		return fmt.Sprintf("tick %d came out differently after a rollback", d.Tick) + outside
	case d.Unrepeatable:
		return fmt.Sprintf("tick %d differs between two runs from the same inputs", d.Tick) + outside
	case 0 < d.Earliest && d.Earliest < d.Tick:
		return fmt.Sprintf("the game parts from the recording between ticks %d and %d", d.Earliest, d.Tick)
	}
	return fmt.Sprintf("the game parts from the recording at tick %d", d.Tick)
}
