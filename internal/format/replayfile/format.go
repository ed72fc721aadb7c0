// Package replayfile is the replay format: a header, then checksummed chunks,
// then an end mark. docs/formats.md describes it.
package replayfile

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Version is the format version that is written.
const Version = 2

// SnapshotEvery is the ticks between stored snapshots.
const SnapshotEvery = 600

// magic holds both kinds of line end, so that converting them is detected.
const magic = "\x89SFR\r\n\x1a\n"

// The kinds of chunk.
const (
	headerChunk   = 'H'
	snapshotChunk = 'S'
	ticksChunk    = 'T'
	endChunk      = 'E'
	// These two came with version 2.
	sheetChunk = 'A'
	noteChunk  = 'N'
)

const (
	// chunkHead is the kind and the payload's length; the checksum follows the payload.
	chunkHead    = 5
	checksumSize = 4
	// maxPayload leaves room for a snapshot that does not compress.
	maxPayload = snapfile.MaxSize + snapfile.MaxSize/64
)

// Errors that callers can tell apart. The first three are all ErrDamaged too.
var (
	ErrDamaged   = errors.New("the replay is damaged")
	ErrNotReplay = fmt.Errorf("%w, or is no replay", ErrDamaged)
	ErrTruncated = fmt.Errorf("%w: it is cut short", ErrDamaged)
	ErrCorrupt   = fmt.Errorf("%w: its content was changed", ErrDamaged)
)

// checksum continues from the previous chunk's, so chunks cannot be dropped or swapped.
func checksum(previous uint32, data []byte) uint32 {
	return crc32.Update(previous, crc32.IEEETable, data)
}

// dictionarySize is how much of the starting snapshot later ones are compressed against.
const dictionarySize = 32 << 10

// Header is what a replay says of itself. Its sheets and notes grow as the replay is read.
type Header struct {
	// Format is the file's version.
	Format int `msgpack:"-"`

	Manifest manifest.Manifest `msgpack:"manifest"`
	Match    core.Match        `msgpack:"match"`
	// FromSnapshot is false if the match starts from set-up.
	FromSnapshot bool     `msgpack:"from_snapshot"`
	Start        sim.Tick `msgpack:"start"`
	// StateHash and PlaybackHash are those of tick Start.
	StateHash    uint32 `msgpack:"state_hash"`
	PlaybackHash uint32 `msgpack:"playback_hash"`
	OS           string `msgpack:"os"`
	Arch         string `msgpack:"arch"`
	// Level is the recorder's GOAMD64, if that is above v1.
	Level string `msgpack:"level,omitempty"`
	Go    string `msgpack:"go"`
	// Revision is the commit that the recorder was built from, if the go command
	// stamped one, and Modified says that its work tree had changes.
	Revision string `msgpack:"revision,omitempty"`
	Modified bool   `msgpack:"modified,omitempty"`
	Notes    Notes  `msgpack:"notes,omitempty"`
}

func (h *Header) check() error {
	if h.Start < 0 || h.Start > sim.MaxTick || h.Start > 0 && !h.FromSnapshot {
		return fmt.Errorf("it cannot start at tick %d", h.Start)
	}
	if err := h.Match.Check(); err != nil {
		return err
	}
	if max(len(h.OS), len(h.Arch), len(h.Level), len(h.Go), len(h.Revision)) > core.MaxNameBytes {
		return errors.New("its recorder has too long a name")
	}
	if err := h.Notes.check(); err != nil {
		return err
	}
	h.Match = h.Match.Clone()
	return h.Manifest.Check()
}

// Record is one recorded tick.
type Record struct {
	Tick   sim.Tick
	Inputs []sim.Input
	// StateHash and PlaybackHash are the low 32 bits of each.
	StateHash, PlaybackHash uint32
	// Panicked marks a last tick that the recorder could not finish. It has no hashes.
	Panicked bool
}
