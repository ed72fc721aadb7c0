// Package record makes replays from inputs, and remakes them from old replays.
package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/sim"
)

// Recording is a whole replay. If a system panicked, it ends on that tick and reproduces the panic.
type Recording struct {
	Replay []byte          `json:"replay"`
	Ticks  int             `json:"ticks"`
	Panic  *verify.Finding `json:"panic,omitempty"`
}

// Play records w stepping through inputs.
func Play(w *sim.World, inputs iter.Seq[[]sim.Input]) (Recording, error) {
	return play(w, inputs, &replayfile.Notes{})
}

// play also keeps notes, to which more may be added while the inputs are read.
func play(w *sim.World, inputs iter.Seq[[]sim.Input], notes *replayfile.Notes) (Recording, error) {
	var file bytes.Buffer
	atStart := notes.Map()
	writer, err := replayfile.NewWriterWithNotes(&file, w, *notes)
	if err != nil {
		return Recording{}, err
	}
	var r Recording
	for tick := range inputs {
		r.Ticks++
		if failure := step.Try(w, tick); failure != nil {
			r.Panic = verify.PanicFinding(failure)
			break
		}
		if writer.Record() != nil {
			break
		}
	}
	for _, note := range *notes {
		if text, had := atStart[note.Name]; !had || text != note.Text {
			// These notes came from a replay, so only the writer can fail, and Close says so.
			_ = writer.SetNote(note.Name, note.Text)
		}
	}
	err = writer.Close()
	r.Replay = file.Bytes()
	return r, err
}

// Bots yields that many ticks of seeded inputs for a world.
func Bots(w *sim.World, seed uint64, ticks int) iter.Seq[[]sim.Input] {
	return func(yield func([]sim.Input) bool) {
		team := bot.NewTeam(seed, w.Players(), len(w.Game().Config().Buttons))
		for range ticks {
			if !yield(team.Next()) {
				return
			}
		}
	}
}

// Inputs reads the rest of a replay's inputs. With an error, it returns those before it.
func Inputs(r *replayfile.Reader) (script.Runs, error) {
	var runs script.Runs
	for {
		record, err := r.Next()
		if errors.Is(err, io.EOF) {
			return runs, nil
		} else if err != nil {
			return runs, err
		}
		runs = runs.Append(1, record.Inputs)
	}
}

// Update is a replay recorded again from its own inputs.
type Update struct {
	Recording
	// Parts is the first tick that no longer matches, if any.
	Parts   *sim.Tick         `json:"parts,omitempty"`
	Changes []manifest.Change `json:"changes,omitempty"`
}

// Changed reports whether the old file is out of date.
func (u *Update) Changed() bool { return u.Parts != nil || len(u.Changes) > 0 }

// Verdict says how the new recording compares with the old.
func (u *Update) Verdict() string {
	// With a field lost, the others are compared only at stored snapshots.
	switch lost := manifest.Has(u.Changes, manifest.Lost); {
	case u.Parts != nil && lost:
		return fmt.Sprintf("it differs by tick %d", *u.Parts)
	case u.Parts != nil:
		return fmt.Sprintf("it differs from tick %d", *u.Parts)
	case lost:
		return "it plays as before, as far as could be checked"
	}
	return "it plays as before"
}

// Again records a replay's inputs with today's game. started, if set, gets the world before its first step.
func Again(g *sim.Game, old *replayfile.Reader, started func(*sim.World)) (Update, error) {
	subject, err := verify.Start(g, old)
	if err != nil {
		return Update{}, err
	}
	if started != nil {
		started(subject.World)
	}
	var u Update
	var unread error
	u.Recording, err = play(subject.World, func(yield func([]sim.Input) bool) {
		for record := subject.First(); ; {
			if state, playback := subject.Differs(record); u.Parts == nil && (state || playback || record.Panicked) {
				u.Parts = new(record.Tick)
			}
			if record, unread = old.Next(); unread != nil || !yield(record.Inputs) {
				return
			}
		}
	}, &old.Header.Notes)
	u.Changes = subject.Changes()
	if errors.Is(unread, io.EOF) {
		unread = nil
	}
	return u, errors.Join(err, unread, subject.TakeErr())
}
