package replayfile

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

var errClosed = errors.New("the replay was already closed")

// Writer records a world. Its first error ends the recording and is returned from then on.
type Writer struct {
	out     io.Writer
	world   *sim.World
	release func()
	err     error

	// last is the latest tick recorded, and stored the latest with a snapshot.
	last, stored sim.Tick
	perChunk     int
	inputs       []uint64
	hashes       []byte

	notes    Notes
	unplayed unplayed
	// budget is shared by the header and the sheets.
	budget bounded.Budget

	chunk      bytes.Buffer
	compressor *flate.Writer
	primed     bool
	sum        uint32
	// aside is nil unless snapshots are made aside.
	aside *snapshotter
}

// NewWriter writes the header and the starting snapshot, and holds the world until Close.
func NewWriter(out io.Writer, w *sim.World) (*Writer, error) { return NewWriterWithNotes(out, w, nil) }

// NewWriterWithNotes is NewWriter with notes for the header.
func NewWriterWithNotes(out io.Writer, w *sim.World, notes Notes) (*Writer, error) {
	world := (*core.World)(w)
	world.MustBeIdle("replay.NewWriter")
	if world.Broken() {
		return nil, fmt.Errorf("a system panicked and left tick %d half done; restore the world before recording it", w.Tick())
	}
	h := Header{
		Match:        world.Match(),
		FromSnapshot: !world.Fresh(), Start: w.Tick(), Notes: notes,
		StateHash: uint32(w.Hash()), PlaybackHash: uint32(anim.Hash(w)),
	}
	h.describeBuild()
	r := &Writer{out: out, world: w, last: w.Tick(), perChunk: world.Game().Config().Rate, notes: slices.Clone(notes)}
	h.Manifest = r.unplayed.holdBack(world)
	for _, s := range r.unplayed.take(w) {
		h.Manifest.Sheets[s.index] = s.sheet
	}
	header, err := bounded.MarshalWithin(&r.budget, &h)
	if err != nil {
		return nil, fmt.Errorf("the game's sheets and schema do not fit a replay's header: %w", err)
	}
	if r.compressor, err = flate.NewWriter(nil, flate.DefaultCompression); err != nil {
		return nil, err
	}
	r.write([]byte(magic))
	r.writeCompressed(headerChunk, Version, header)
	if r.writeSnapshot(); r.err != nil {
		return nil, r.err
	}
	r.release = world.Hold("being recorded")
	return r, nil
}

// Record adds the tick that the world has just made.
func (r *Writer) Record() error {
	if r.err != nil {
		return r.err
	}
	return r.RecordHashed(r.world.Hash(), anim.Hash(r.world))
}

// RecordHashed is Record for a caller that already has the tick's hashes.
func (r *Writer) RecordHashed(state, playback uint64) error {
	world := (*core.World)(r.world)
	world.MustBeIdle("Record")
	if r.err == nil && (r.world.Tick() != r.last+1 || world.Broken()) {
		r.flush()
		r.fail(r.outOfStep())
	}
	if r.err != nil {
		return r.err
	}
	r.last++
	r.writeNewSheets()
	r.inputs = append(r.inputs, world.Inputs()...)
	r.hashes = binary.LittleEndian.AppendUint32(r.hashes, uint32(state))
	r.hashes = binary.LittleEndian.AppendUint32(r.hashes, uint32(playback))
	if r.last%SnapshotEvery == 0 {
		if r.flush(); r.aside != nil {
			r.startSnapshot()
		} else {
			r.writeSnapshot()
		}
	} else if len(r.hashes)/8 == r.perChunk {
		r.flush()
	}
	return r.err
}

func (r *Writer) outOfStep() error {
	return fmt.Errorf("the world is at tick %d but the replay at tick %d; call Record once after every Step", r.world.Tick(), r.last)
}

// Close writes the last ticks, a snapshot and the end mark, and releases the world.
func (r *Writer) Close() error {
	r.release()
	if errors.Is(r.err, errClosed) {
		return nil
	}
	r.awaitSnapshot()
	r.flush()
	var unfinished []uint64
	switch world := (*core.World)(r.world); {
	case world.Broken() && r.world.Tick() == r.last+1:
		unfinished = world.Inputs()
	case r.world.Tick() != r.last:
		r.fail(r.outOfStep())
	case r.stored != r.last:
		r.writeSnapshot()
	}
	b := r.begin(endChunk, uint32(r.last))
	for _, input := range unfinished {
		b = binary.LittleEndian.AppendUint64(b, input)
	}
	r.chunk.Write(b)
	r.finish()
	if r.err != nil {
		return r.err
	}
	r.err = errClosed
	return nil
}

func (r *Writer) fail(err error) {
	if r.err == nil {
		r.err = fmt.Errorf("recording stopped at tick %d: %w", r.last, err)
	}
}

// flush writes the waiting ticks. Each player's inputs are runs, as buttons are held for many ticks.
func (r *Writer) flush() {
	count, players := len(r.hashes)/8, r.world.Players()
	if count == 0 {
		return
	}
	b := r.begin(ticksChunk, uint32(r.last))
	b = append(binary.AppendUvarint(b, uint64(count)), r.hashes...)
	for player := range players {
		for from, to := 0, 0; from < count; from = to {
			input := r.inputs[from*players+player]
			for to < count && r.inputs[to*players+player] == input {
				to++
			}
			b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(to-from)), input)
		}
	}
	r.chunk.Write(b)
	r.finish()
	r.inputs, r.hashes = r.inputs[:0], r.hashes[:0]
}

func (r *Writer) writeSnapshot() {
	if r.err != nil {
		return
	}
	data, err := snapfile.Marshal((*core.World)(r.world))
	if err != nil {
		r.fail(err)
		return
	}
	r.writeCompressed(snapshotChunk, uint32(r.last), data)
	r.stored = r.last
	if !r.primed {
		// Later snapshots share most of their bytes with the first.
		r.primed = true
		if r.compressor, err = flate.NewWriterDict(nil, flate.DefaultCompression, bytes.Clone(data[:min(len(data), dictionarySize)])); err != nil {
			r.fail(err)
		}
	}
}

func (r *Writer) writeCompressed(kind byte, number uint32, data []byte) {
	r.awaitSnapshot()
	if err := compressChunk(&r.chunk, r.compressor, kind, number, data); err != nil {
		r.fail(err)
	}
	r.finish()
}

func compressChunk(chunk *bytes.Buffer, compressor *flate.Writer, kind byte, number uint32, data []byte) error {
	chunk.Write(binary.LittleEndian.AppendUint32(beginChunk(chunk, kind, number), uint32(len(data))))
	compressor.Reset(chunk)
	_, err := compressor.Write(data)
	return errors.Join(err, compressor.Close())
}

// begin returns the start of a chunk, for the caller to extend and write to r.chunk.
func (r *Writer) begin(kind byte, number uint32) []byte { return beginChunk(&r.chunk, kind, number) }

// Every payload starts with a number: the format version or a tick.
func beginChunk(chunk *bytes.Buffer, kind byte, number uint32) []byte {
	chunk.Reset()
	return binary.LittleEndian.AppendUint32(append(chunk.AvailableBuffer(), kind, 0, 0, 0, 0), number)
}

func (r *Writer) finish() {
	if r.snapshotUnderWay() {
		r.aside.held = append(r.aside.held, bytes.Clone(r.chunk.Bytes()))
	} else {
		r.seal(r.chunk.Bytes())
	}
}

// seal gives a chunk its length and checksum, and writes it.
func (r *Writer) seal(chunk []byte) {
	if r.err != nil {
		return
	}
	binary.LittleEndian.PutUint32(chunk[1:], uint32(len(chunk)-chunkHead))
	r.sum = checksum(r.sum, chunk)
	r.write(binary.LittleEndian.AppendUint32(chunk, r.sum))
}

func (r *Writer) write(b []byte) {
	if r.err == nil {
		if _, err := r.out.Write(b); err != nil {
			r.fail(err)
		}
	}
}
