package replayfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Reader streams a replay. It hands out nothing from a chunk until the whole chunk has been checked.
type Reader struct {
	Header Header

	chunks chunkReader
	// ahead is a chunk that was read but not yet used, if its kind is not 0.
	ahead chunk
	err   error
	// dictionary does no harm to the starting snapshot, which never refers to it.
	dictionary []byte
	// budget is shared by the header and the sheets.
	budget bounded.Budget
	// absorbed is the offset of the latest sheet or note that went into Header.
	absorbed int64

	record Record
	// inputs and hashes are those of the current chunk's remaining ticks.
	inputs, inputBuffer []sim.Input
	hashes              []byte
}

// Open reads the header, and checks that the starting snapshot follows it.
func Open(in io.Reader) (*Reader, error) {
	r := &Reader{chunks: chunkReader{in: bufio.NewReader(in)}}
	if err := r.chunks.readMagic(); err != nil {
		return nil, err
	}
	c, err := r.chunks.read()
	if err != nil {
		return nil, err
	}
	if c.kind != headerChunk || c.number == 0 {
		return nil, corrupt(c.place, "it is no header")
	}
	if c.number > Version {
		return nil, fmt.Errorf("the replay has format version %d, so it was %w", c.number, snapfile.ErrNewer)
	}
	data, err := c.inflate(bounded.MaxBytes, bounded.MaxBytes, nil)
	if err != nil {
		return nil, err
	}
	if err = bounded.UnmarshalWithin(&r.budget, data, &r.Header); err == nil {
		err = r.Header.check()
	}
	if err != nil {
		return nil, corrupt(c.place, err.Error())
	}
	r.Header.Format, r.record.Tick = int(c.number), r.Header.Start
	if _, ok := r.Mark(); !ok {
		if r.err != nil {
			return nil, r.err
		}
		return nil, corrupt(r.ahead.place, "it should be the starting snapshot")
	}
	if r.dictionary, err = r.ahead.inflate(dictionarySize, snapfile.MaxSize, nil); err != nil {
		return nil, err
	}
	return r, nil
}

// Tick is that of the latest record, or the starting one.
func (r *Reader) Tick() sim.Tick { return r.record.Tick }

// Next returns the next tick, which lasts until the next call, or io.EOF after the end mark.
func (r *Reader) Next() (*Record, error) {
	for len(r.hashes) == 0 {
		if r.look(); r.err != nil {
			return nil, r.err
		}
		c := r.ahead
		r.ahead = chunk{}
		switch {
		case c.kind == ticksChunk:
			r.err = r.readTicks(c)
		case c.number != uint32(r.record.Tick):
			r.err = corrupt(c.place, "it is out of order")
		case c.kind == endChunk:
			if r.err = r.readEnd(c); r.record.Panicked {
				return &r.record, nil
			}
		case c.kind != snapshotChunk:
			r.err = corrupt(c.place, "it is a second header")
		}
	}
	players := r.Header.Match.Players
	r.record.Tick++
	r.record.Inputs, r.inputs = r.inputs[:players:players], r.inputs[players:]
	r.record.StateHash, r.record.PlaybackHash = binary.LittleEndian.Uint32(r.hashes), binary.LittleEndian.Uint32(r.hashes[4:])
	r.hashes = r.hashes[8:]
	return &r.record, nil
}

// look reads a chunk into r.ahead, unless one is waiting there.
func (r *Reader) look() {
	for r.ahead.kind == 0 && r.err == nil {
		var c chunk
		if c, r.err = r.chunks.read(); c.kind == sheetChunk || c.kind == noteChunk {
			r.err = r.absorb(c)
		} else {
			r.ahead = c
		}
	}
}

// absorb puts a sheet or note into the header, unless that was done before a jump back.
func (r *Reader) absorb(c chunk) (err error) {
	switch {
	case r.Header.Format < 2 || r.dictionary == nil:
		return corrupt(c.place, "it is out of order")
	case c.place.offset <= r.absorbed:
		return nil
	case c.kind == sheetChunk:
		err = r.readSheet(c)
	default:
		err = r.readNote(c)
	}
	if err == nil {
		r.absorbed = c.place.offset
	}
	return err
}

func (r *Reader) readTicks(c chunk) error {
	count, n := binary.Uvarint(c.body)
	if n <= 0 || count < 1 || count > core.MaxRate || len(c.body) < n+8*int(count) ||
		c.number > core.MaxTick || uint64(c.number) != uint64(r.record.Tick)+count {
		return corrupt(c.place, "its ticks do not follow on")
	}
	ticks, players := int(count), r.Header.Match.Players
	hashes, runs := c.body[n:n+8*ticks], c.body[n+8*ticks:]
	r.inputBuffer = slices.Grow(r.inputBuffer[:0], ticks*players)[:ticks*players]
	for player := range players {
		for at := 0; at < ticks; {
			length, a := binary.Uvarint(runs)
			input, b := binary.Uvarint(runs[max(a, 0):])
			if a <= 0 || b <= 0 || length < 1 || length > uint64(ticks-at) {
				return corrupt(c.place, "its inputs do not fit its ticks")
			}
			for runs = runs[a+b:]; length > 0; length, at = length-1, at+1 {
				r.inputBuffer[at*players+player] = sim.Input(input)
			}
		}
	}
	if len(runs) > 0 {
		return corrupt(c.place, "its inputs do not fit its ticks")
	}
	r.inputs, r.hashes = r.inputBuffer, hashes
	return nil
}

func (r *Reader) readEnd(c chunk) error {
	if _, err := r.chunks.in.Peek(1); err == nil {
		return corrupt(r.chunks.next, "it follows the end mark")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	if len(c.body) == 0 {
		return io.EOF
	}
	if len(c.body) != 8*r.Header.Match.Players || r.record.Tick == sim.MaxTick {
		return corrupt(c.place, "it is no end mark")
	}
	r.record = Record{Tick: r.record.Tick + 1, Panicked: true}
	for input := range slices.Chunk(c.body, 8) {
		r.record.Inputs = append(r.record.Inputs, sim.Input(binary.LittleEndian.Uint64(input)))
	}
	return io.EOF
}

// Mark is where a stored snapshot is.
type Mark struct {
	Tick  sim.Tick
	place place
}

// Mark reports whether the current tick has a stored snapshot, and where.
func (r *Reader) Mark() (Mark, bool) {
	if len(r.hashes) > 0 {
		return Mark{}, false
	}
	r.look()
	return Mark{r.record.Tick, r.ahead.place}, r.ahead.kind == snapshotChunk && r.ahead.number == uint32(r.record.Tick)
}

// Stored returns the snapshot of the current tick, or nil if it has none.
func (r *Reader) Stored() (*core.Image, error) {
	if _, ok := r.Mark(); !ok {
		return nil, nil
	}
	data, err := r.ahead.inflate(snapfile.MaxSize, snapfile.MaxSize, r.dictionary)
	if err != nil {
		return nil, err
	}
	image, err := snapfile.Decode(data)
	if err == nil && (image.Tick != int32(r.record.Tick) || image.Match.Players != r.Header.Match.Players) {
		err = errors.New("its snapshot is of another tick or match")
	}
	if err != nil {
		return nil, corrupt(r.ahead.place, err.Error())
	}
	return image, nil
}

// Jump goes to a mark. in is what was given to Open, and base is where the replay starts in it.
func (r *Reader) Jump(in io.ReadSeeker, base int64, m Mark) error {
	if _, err := in.Seek(base+m.place.offset, io.SeekStart); err != nil {
		return err
	}
	r.chunks.in.Reset(in)
	r.chunks.next, r.ahead, r.err, r.hashes, r.record = m.place, chunk{}, nil, nil, Record{Tick: m.Tick}
	if _, ok := r.Mark(); !ok {
		return corrupt(m.place, "it is no longer the snapshot that it was")
	}
	return nil
}
