package netplay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
)

// recording is a match's replay. The protocol only fills its buffer, and the
// driver writes that out. A nil one records nothing.
type recording struct {
	out     io.Writer
	world   *sim.World
	notes   notes
	pending bytes.Buffer
	// writer is nil once the replay is complete or has failed.
	writer *replayfile.Writer
	err    error
	// writing stays set if out panics, so that it is not called again.
	writing bool
}

func newRecording(out io.Writer, w *sim.World, ask func(*sim.World) map[string]string) *recording {
	r := &recording{out: out, world: w, notes: notes{ask: ask}}
	r.writer, r.err = replayfile.NewWriterWithNotes(&r.pending, w, r.notes.opening(w))
	if r.err == nil {
		r.writer.SnapshotAside()
	}
	return r
}

// add records the tick that the world has just made.
func (r *recording) add(t *timeline.Timeline) {
	if r == nil || r.writer == nil {
		return
	}
	if c := t.Check(t.Tick); r.writer.RecordHashed(c.State, c.Playback(r.world)) != nil {
		r.finish()
	}
}

func (r *recording) finish() {
	if r != nil && r.writer != nil {
		noteErr := r.notes.closing(r.world, r.writer)
		r.err = cmp.Or(r.err, r.writer.Close(), noteErr)
		r.writer = nil
	}
}

// flush writes what is pending. Once it reports that the recording is over, it must not be called again.
func (r *recording) flush() (over bool, err error) {
	if r.writer != nil && r.writer.Poll() != nil {
		r.finish()
	}
	if r.writing {
		err = errors.New("its writer panicked")
	} else {
		r.writing = true
		_, err = r.pending.WriteTo(r.out)
		r.writing = false
	}
	if err != nil {
		r.err = fmt.Errorf("recording stopped at tick %d: %w", r.world.Tick(), err)
		r.finish()
	}
	return r.writer == nil, r.err
}
