package snapfile

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// Marshal encodes a world.
func Marshal(w *core.World) ([]byte, error) {
	m, err := w.Image()
	if err != nil {
		return nil, err
	}
	return Encode(m)
}

// Encode writes an image as a snapshot.
func Encode(m *core.Image) ([]byte, error) {
	rows, owners := 0, 0
	for _, t := range m.Tables {
		rows, owners = rows+len(t.Rows), owners+len(t.Owners)
	}
	e := newEncoder(1024 + rows + rows/4 + 9*owners + len(m.Slots))
	e.entries(13)
	e.key("format").key(format)
	e.key("version").uint(version)
	e.key("game").key(m.Game)
	e.key("game_version").key(m.Version)
	e.key("rate").uint(uint64(m.Rate))
	e.key("tick").uint(uint64(m.Tick))
	e.key("rand").uint(m.Rand)
	e.key("match").match(m.Match)
	numbers(e.key("inputs"), m.Inputs, widen)
	numbers(e.key("slots"), m.Slots, widen)
	numbers(e.key("free"), m.Free, widen)
	e.key("tables").entries(len(m.Tables))
	for i := range m.Tables {
		e.table(&m.Tables[i], m.Names)
	}
	e.key("checksum")
	if len(e.b)+checksumSize > MaxSize {
		return nil, fmt.Errorf("the world needs more than the %d bytes that a snapshot holds; keep less state", MaxSize)
	}
	return binary.BigEndian.AppendUint64(append(e.b, msgpcode.Uint64), xxh3.Hash(e.b)), nil
}

// encoder writes to memory, which cannot fail, so the library's errors are dropped.
type encoder struct {
	b       []byte
	library *msgpack.Encoder
}

func newEncoder(capacity int) *encoder {
	e := &encoder{b: make([]byte, 0, capacity)}
	e.library = msgpack.NewEncoder(e)
	return e
}

func (e *encoder) Write(p []byte) (int, error) {
	e.b = append(e.b, p...)
	return len(p), nil
}

func (e *encoder) WriteByte(c byte) error {
	e.b = append(e.b, c)
	return nil
}

func (e *encoder) key(text string) *encoder {
	_ = e.library.EncodeString(text)
	return e
}

func (e *encoder) uint(v uint64)  { _ = e.library.EncodeUint(v) }
func (e *encoder) entries(n int)  { _ = e.library.EncodeMapLen(n) }
func (e *encoder) array(n int)    { _ = e.library.EncodeArrayLen(n) }
func (e *encoder) bytes(b []byte) { _ = e.library.EncodeBytes(append([]byte{}, b...)) }

func widen[N uint32 | uint64](n N) uint64 { return uint64(n) }

func numbers[T any](e *encoder, values []T, number func(T) uint64) {
	e.array(len(values))
	var run [runLength]uint64
	for part := range slices.Chunk(values, len(run)) {
		for i, v := range part {
			run[i] = number(v)
		}
		e.b = bounded.AppendInts(e.b, run[:len(part)], false)
	}
}

func (e *encoder) match(m core.Match) {
	e.entries(3)
	e.key("seed").uint(m.Seed)
	e.key("options").bytes(m.Options)
	e.key("choices").array(len(m.Choices))
	for _, choice := range m.Choices {
		e.bytes(choice)
	}
}

func (e *encoder) table(t *core.TableImage, names map[uint32]string) {
	e.key(t.Name).entries(4)
	_ = e.key("singleton").library.EncodeBool(t.Singleton)
	numbers(e.key("entities"), t.Owners, core.Entity.Bits)
	e.key("types").entries(len(t.Fields))
	for _, f := range t.Fields {
		e.key(keyOf(f)).key(string(f.Kind))
	}
	e.key("columns").entries(len(t.Fields))
	for _, f := range t.Fields {
		e.key(keyOf(f)).array(t.Len() * f.Count())
		if t.Len() > 0 {
			e.column(t, f, names)
		}
	}
}

func (e *encoder) column(t *core.TableImage, f schema.Field, names map[uint32]string) {
	rows, stride, offsets := t.Rows, t.RowSize(), f.Offsets()
	if f.Kind == schema.Name {
		e.names(rows, stride, offsets, names)
		return
	}
	var run [runLength]uint64
	for c := (cursor{rows: rows, stride: stride, offsets: offsets, size: f.Kind.Size()}); !c.done(); {
		values := c.load(run[:], f.Kind.Signed())
		if f.Kind != schema.Bool {
			e.b = bounded.AppendInts(e.b, values, f.Kind.Signed())
			continue
		}
		for _, v := range values {
			e.b = append(e.b, msgpcode.False+byte(v))
		}
	}
}

// names copies a name's encoding from where it last stood, which spares most look-ups.
func (e *encoder) names(rows []byte, stride int, offsets []int, names map[uint32]string) {
	var recent [256]struct {
		name     uint32
		from, to int
	}
	for row := 0; row < len(rows); row += stride {
		for _, offset := range offsets {
			// A name can take 256 times its room in a row, so stop as soon as the snapshot is too large.
			if len(e.b) > MaxSize {
				return
			}
			name := binary.LittleEndian.Uint32(rows[row+offset:])
			if seen := &recent[byte(name)]; seen.name == name && seen.to > 0 {
				e.b = append(e.b, e.b[seen.from:seen.to]...)
			} else {
				seen.name, seen.from = name, len(e.b)
				e.key(names[name])
				seen.to = len(e.b)
			}
		}
	}
}
