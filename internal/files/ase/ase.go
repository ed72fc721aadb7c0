// Package ase reads Aseprite's own .aseprite and .ase files.
//
// [Parse] reads all but the pixels. [Sprite.Layout] places the frames on pages,
// also without them, so the rules and the drawing agree on every rectangle.
// [Sprite.Draw] paints those pages.
package ase

import (
	"encoding/binary"
	"errors"
	"image"
	"path"
	"slices"
	"strings"
)

// The limits past which a file is refused.
const (
	MaxSide          = 16383 // of the canvas: the largest texture that can be drawn
	MaxLayers        = 4096
	MaxGroupDepth    = 32
	MaxCels          = 1 << 18
	MaxListed        = 1 << 16 // each of tags, slices, tilesets, palettes and external files
	MaxKeys          = 1 << 20 // of all slices together
	MaxPropertyBytes = 8 << 20 // of all properties together, as JSON
	MaxPages         = 4096
	maxPropertyDepth = 128 // Aseprite's own limit
)

// Sprite is a parsed file. It refers to the bytes that it was parsed from.
// Frames count from 0, as in the file.
type Sprite struct {
	Size      image.Point
	Durations []int   // of each frame, in milliseconds
	Tags      []Tag   // by first frame, the longer first
	Slices    []Slice // in file order
	Layers    []Layer // from back to front, each group before its contents

	pixelBytes    int // 4 for RGBA, 2 for greyscale, 1 for indexed colour
	clearIndex    uint8
	isolateGroups bool     // a group is composed on its own, and has an opacity
	frames        [][]*Cel // each frame's visible cels
	palettes      []paletteChunk
	tilesets      map[uint32]*tileset
}

// UserData is spelled as Aseprite's JSON export spells it.
type UserData struct {
	Text       string
	Color      string // #rrggbbaa, or empty if clear
	Properties []byte // a JSON object, or nil
}

// Tag names a span of frames.
type Tag struct {
	Name      string
	From, To  int
	Direction uint8 // forward, reverse, ping-pong, ping-pong reverse
	Repeat    int
	Data      *UserData
}

// Slice is a named area.
type Slice struct {
	Name string
	Keys []SliceKey
	Data *UserData
}

// Rect is an area in pixels.
type Rect struct{ X, Y, W, H int32 }

// SliceKey is a slice's area from one frame on.
type SliceKey struct {
	Frame               uint32
	Bounds, Center      Rect
	PivotX, PivotY      int32
	HasCenter, HasPivot bool
}

// Layer is a layer or a group.
type Layer struct {
	Name      string
	Parent    int // an index into the sprite's layers, or -1
	IsGroup   bool
	Visible   bool // false also inside a hidden group
	Opacity   uint8
	BlendMode string
	Data      *UserData
	Cels      []*Cel // in frame order

	isBackground, isReference, isTilemap bool
	tileset                              uint32
	// path is the groups that hold the layer, outermost first, and then the layer itself.
	path []int
	// position counts the layers before this one in its group.
	position int
}

// Cel is one layer's part of one frame.
type Cel struct {
	Frame  int
	ZIndex int
	Data   *UserData // shared by linked cels

	layer   int
	at      image.Point
	opacity uint8
	content *content // shared by linked cels
}

// content is a cel's pixels or tiles, as stored.
type content struct {
	size       image.Point // in pixels or tiles
	data       []byte
	compressed bool
	linked     bool // more than one cel shows it
	tiles      *tileFormat
}

type tileFormat struct {
	bytes                      int
	id, flipX, flipY, diagonal uint32 // masks
}

type tileset struct {
	name     string
	tile     image.Point
	count    uint32
	data     []byte // compressed; nil if the tiles are in another file
	zeroIsNo bool   // tile 0 stands for no tile
}

type paletteChunk struct {
	frame int
	kind  uint16
	data  []byte
}

// ErrNotSprite is for a file that has one of Aseprite's extensions, and for which [Is] does not hold.
var ErrNotSprite = errors.New("the file is empty, damaged or not from Aseprite; save it again")

// HasExtension reports whether a path ends in .aseprite or .ase.
func HasExtension(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".aseprite" || extension == ".ase"
}

// Is reports whether a file starts as one of Aseprite's does.
func Is(data []byte) bool {
	const magic = 0xA5E0
	// The magic number also starts some letters in UTF-8, but a header has zero bytes and text has none.
	return len(data) >= 6 && binary.LittleEndian.Uint16(data[4:]) == magic && slices.Contains(data[:min(len(data), 128)], 0)
}
