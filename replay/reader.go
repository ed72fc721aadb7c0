package replay

import (
	"errors"
	"io"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/sim"
)

// Errors for errors.Is.
var (
	// ErrDamaged is any of ErrNotReplay, ErrTruncated and ErrCorrupt.
	ErrDamaged = replayfile.ErrDamaged
	// ErrNotReplay means that the data does not start like a replay.
	ErrNotReplay = replayfile.ErrNotReplay
	// ErrTruncated means that the end is missing. What came before it is sound.
	ErrTruncated = replayfile.ErrTruncated
	// ErrCorrupt means that a chunk is not as it was written.
	ErrCorrupt = replayfile.ErrCorrupt
	// ErrNewer means that a later release wrote the replay in a later format.
	ErrNewer = snapfile.ErrNewer
	// ErrIncompatible means that the replay is of another game or rate, or has a
	// table or field that the game has since removed or retyped, so that it cannot
	// be checked on every tick.
	ErrIncompatible = verify.ErrIncompatible
)

// Header is what a replay says of itself.
type Header struct {
	// Config is the recorded game's. Its Players is the match's.
	Config sim.Config
	Match  sim.Match
	// Start is the first tick. FromSnapshot is false if that comes from set-up.
	Start        sim.Tick
	FromSnapshot bool
	// OS, Arch and GoVersion are the recorder's.
	OS, Arch, GoVersion string
	// Level is the recorder's GOAMD64, such as "v3", or "" unless that is above v1.
	Level string
	// Revision is the commit that the recorder was built from, or "" if the go
	// command stamped none. Modified says that its work tree had changes.
	Revision string
	Modified bool
	// Notes are the game's own. A [Reader] has those up to where it has read; a
	// [Player] and [ReadHeader] have them all.
	Notes map[string]string
}

func headerOf(h *replayfile.Header) Header {
	m := &h.Manifest
	return Header{
		Config: sim.Config{Name: m.Game, Version: m.Version, Rate: m.Rate, Players: h.Match.Players, Buttons: slices.Clone(m.Buttons)},
		Match:  sim.Match(h.Match.Clone()),
		Start:  h.Start, FromSnapshot: h.FromSnapshot,
		OS: h.OS, Arch: h.Arch, GoVersion: h.Go, Level: h.Level,
		Revision: h.Revision, Modified: h.Modified, Notes: h.Notes.Map(),
	}
}

// ReadHeader reads a replay to its end for the notes that were set on the way,
// such as the result. It needs no game, and unpacks no later snapshot.
//
// If the replay is damaged after its start, it returns what came before the damage beside the error.
func ReadHeader(in io.Reader) (Header, error) {
	r, err := Open(in)
	if err != nil {
		return Header{}, err
	}
	for err == nil {
		_, _, err = r.Next()
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return r.Header(), err
}

// Reader streams a replay's inputs, and needs no game to do it.
type Reader struct{ file *replayfile.Reader }

// Open reads a replay's header.
func Open(in io.Reader) (*Reader, error) {
	file, err := replayfile.Open(in)
	if err != nil {
		return nil, err
	}
	return &Reader{file}, nil
}

// Header returns the replay's header.
func (r *Reader) Header() Header { return headerOf(&r.file.Header) }

// Next returns the next tick and its inputs, which last until the next call. It
// returns io.EOF at the end of a whole replay. A damaged one gives every tick up
// to its last sound chunk, then an [ErrDamaged].
func (r *Reader) Next() (sim.Tick, []sim.Input, error) {
	record, err := r.file.Next()
	if err != nil {
		return r.file.Tick(), nil, err
	}
	return record.Tick, record.Inputs, nil
}
