// Package asetest writes .aseprite files for tests, chunk by chunk.
package asetest

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"slices"
)

// Pack writes values in little-endian order. An int is 16 bits, and a string has its length in front.
func Pack(values ...any) (out []byte) {
	for _, value := range values {
		switch v := value.(type) {
		case int:
			out = binary.LittleEndian.AppendUint16(out, uint16(v))
		case string:
			out = append(append(out, Pack(len(v))...), v...)
		default:
			var err error
			if out, err = binary.Append(out, binary.LittleEndian, v); err != nil {
				panic(err)
			}
		}
	}
	return out
}

func zeros(n int) []byte { return make([]byte, n) }

// Deflate compresses as cels are.
func Deflate(data []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(data) // a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}

// Sprite is a file's header.
type Sprite struct {
	W, H          int
	Depth         int // 32 if zero
	ClearIndex    uint8
	IsolateGroups bool
}

// File joins frames into a file.
func (s Sprite) File(frames ...[]byte) []byte {
	body, flags := slices.Concat(frames...), uint32(1)
	if s.IsolateGroups {
		flags = 3
	}
	return Pack(uint32(128+len(body)), 0xA5E0, len(frames), s.W, s.H, cmp.Or(s.Depth, 32), flags, 100, zeros(8), s.ClearIndex, zeros(99), body)
}

// Frame joins chunks into a frame.
func Frame(milliseconds int, chunks ...[]byte) []byte {
	body := slices.Concat(chunks...)
	return Pack(uint32(16+len(body)), 0xF1FA, min(len(chunks), 0xFFFF), milliseconds, 0, uint32(len(chunks)), body)
}

// Chunk is a chunk of any type, with the values of [Pack].
func Chunk(kind int, values ...any) []byte {
	body := Pack(values...)
	return Pack(uint32(6+len(body)), kind, body)
}

// The types of layer, and the flags that a test may add.
const (
	Group      = 1
	Tilemap    = 2
	Background = 8
	Reference  = 64
)

// Layer is a layer chunk. A tilemap uses tileset 0.
type Layer struct {
	Name                      string
	Type, Flags, Depth, Blend int
	Hidden                    bool
	Opacity                   uint8 // 255 if zero
}

// Chunk writes the layer.
func (l Layer) Chunk() []byte {
	if !l.Hidden {
		l.Flags |= 1
	}
	return Chunk(0x2004, l.Flags, l.Type, l.Depth, 0, 0, l.Blend, cmp.Or(l.Opacity, 255), zeros(3), l.Name, uint32(0))
}

// Cel is what all types of cel chunk start with.
type Cel struct {
	Layer, X, Y, Z int
	Opacity        uint8 // 255 if zero
}

// Chunk writes a cel of any type.
func (c Cel) Chunk(kind int, values ...any) []byte {
	return Chunk(0x2005, c.Layer, c.X, c.Y, cmp.Or(c.Opacity, 255), kind, c.Z, zeros(5), Pack(values...))
}

// Pixels writes a compressed cel.
func (c Cel) Pixels(w, h int, pixels []byte) []byte { return c.Chunk(2, w, h, Deflate(pixels)) }

// Link writes a cel that shows that of a frame, counted from 0.
func (c Cel) Link(frame int) []byte { return c.Chunk(1, frame) }

// The bits of a tile that flip it.
const (
	FlipX        uint32 = 1 << 31
	FlipY        uint32 = 1 << 30
	FlipDiagonal uint32 = 1 << 29
)

// Tiles writes a tilemap cel.
func (c Cel) Tiles(w, h int, tiles ...uint32) []byte {
	return c.Chunk(3, w, h, 32, FlipDiagonal-1, FlipX, FlipY, FlipDiagonal, zeros(10), Deflate(Pack(tiles)))
}

// Tileset writes tileset 0, whose first tile stands for none.
func Tileset(w, h int, count uint32, pixels []byte) []byte {
	packed := Deflate(pixels)
	return Chunk(0x2023, uint32(0), uint32(6), count, w, h, 1, zeros(14), "tiles", uint32(len(packed)), packed)
}

// Palette writes RGBA entries from an index on.
func Palette(first uint32, colors ...[4]byte) []byte {
	var entries []byte
	for _, c := range colors {
		entries = append(entries, Pack(0, c)...)
	}
	last := first + uint32(len(colors)) - 1
	return Chunk(0x2019, last+1, first, last, zeros(8), entries)
}

// Tag counts frames from 0.
type Tag struct {
	Name             string
	From, To, Repeat int
	Direction        uint8
}

// Tags writes the tags chunk. Each tag is black.
func Tags(tags ...Tag) []byte {
	var body []byte
	for _, t := range tags {
		body = append(body, Pack(t.From, t.To, t.Direction, t.Repeat, zeros(10), t.Name)...)
	}
	return Chunk(0x2018, len(tags), zeros(8), body)
}

// The flags of a slice, which add to each key a centre's four numbers and a pivot's two.
const (
	HasCenter uint32 = 1
	HasPivot  uint32 = 2
)

// Slice writes a slice. A key starts with its frame, x, y, width and height.
func Slice(name string, flags uint32, keys ...[]int32) []byte {
	return Chunk(0x2022, uint32(len(keys)), flags, uint32(0), name, slices.Concat(keys...))
}

// Text writes user data that is only text.
func Text(text string) []byte { return Chunk(0x2020, uint32(1), text) }

// Properties writes user data that is only the user's own properties, each a packed name, type and value.
func Properties(properties ...[]byte) []byte {
	body := Pack(uint32(1), uint32(0), uint32(len(properties)), slices.Concat(properties...))
	return Chunk(0x2020, uint32(4), uint32(4+len(body)), body)
}
