package replay

import (
	"io"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/sim"
)

// Writer records a world as it is stepped. It writes once a second of play, so a
// crash loses at most that much.
//
// Its first error ends the recording, and every later call returns it. The world
// is unharmed, so the match can go on.
type Writer struct{ file *replayfile.Writer }

// NewWriter starts recording w. A world fresh from set-up is replayed from
// set-up; any other from a snapshot of it.
//
// Until [Writer.Close], changing the world outside its systems panics, since a
// replay could not repeat that.
func NewWriter(out io.Writer, w *sim.World) (*Writer, error) { return NewWriterWithNotes(out, w, nil) }

// NewWriterWithNotes is [NewWriter] with the game's own notes, such as the players'
// names and the date. They stand in the header, so [Open] gives them at once.
//
// A replay holds at most 256 notes, each of at most 16 KiB of UTF-8. They reach no hash.
func NewWriterWithNotes(out io.Writer, w *sim.World, notes map[string]string) (*Writer, error) {
	checked, err := replayfile.NotesOf(notes)
	if err != nil {
		return nil, err
	}
	file, err := replayfile.NewWriterWithNotes(out, w, checked)
	if err != nil {
		return nil, err
	}
	return &Writer{file}, nil
}

// Record adds the tick that the world has just made. Call it once after every
// Step; a missed or repeated call is an error.
func (w *Writer) Record() error { return w.file.Record() }

// SetNote adds or replaces a note, such as the result, at any time before
// [Writer.Close]. A note that is refused does not end the recording.
func (w *Writer) SetNote(name, text string) error { return w.file.SetNote(name, text) }

// Close finishes the replay, but does not close the underlying writer. After a
// system has panicked, it also saves the inputs of that tick, so that the replay
// reproduces the panic.
func (w *Writer) Close() error { return w.file.Close() }
