package ase

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
)

// The kinds of chunk that are read.
const (
	chunkPalette8Bit = 0x0004
	chunkPalette6Bit = 0x0011
	chunkPaletteFLI  = 0x000B // what Aseprite's reader takes for the 6-bit palette, unlike its specification
	chunkLayer       = 0x2004
	chunkCel         = 0x2005
	chunkExternals   = 0x2008
	chunkTags        = 0x2018
	chunkPalette     = 0x2019
	chunkUserData    = 0x2020
	chunkOldSlices   = 0x2021
	chunkSlice       = 0x2022
	chunkTileset     = 0x2023
)

var errCut = errors.New("the file is cut short; save or copy it again")

func damaged(format string, args ...any) error {
	return fmt.Errorf("the file is damaged: "+format, args...)
}

func tooMany(limit int, what string) error {
	return fmt.Errorf("more than the limit of %d %s; split the sprite", limit, what)
}

type parser struct {
	*Sprite
	frame         int
	layerOpacity  bool // layers' opacities are valid
	hasNewPalette bool
	children      map[int]int // of each group, so far
	cels, keys    int
	// awaiting holds the owners of the user data chunks that may come next, in order.
	awaiting      []*UserData
	externals     map[uint32]string
	propertyBytes int
}

// Parse reads a file for which [Is] holds. Its errors leave out the file's name.
func Parse(data []byte) (*Sprite, error) {
	p := parser{Sprite: &Sprite{tilesets: map[uint32]*tileset{}}, children: map[int]int{}, externals: map[uint32]string{}}
	file := &reader{data: data}
	if err := p.readHeader(file); err != nil {
		return nil, err
	}
	for p.frame = range p.Durations {
		if err := p.readFrame(file); err != nil {
			return nil, fmt.Errorf("frame %d: %w", p.frame+1, err)
		}
	}
	slices.SortStableFunc(p.Tags, func(a, b Tag) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	return p.Sprite, nil
}

func (p *parser) readHeader(file *reader) error {
	const layerOpacity, isolateGroups = 1, 2
	r := reader{data: file.bytes(128)}
	r.skip(6)
	frames, size, depth, flags, speed := r.count(), image.Pt(r.count(), r.count()), r.count(), r.uint32(), r.count()
	r.skip(8)
	switch {
	case file.short:
		return errCut
	case depth != 8 && depth != 16 && depth != 32:
		return damaged("its colours have %d bits, not 8, 16 or 32", depth)
	case frames == 0:
		return damaged("it has no frames")
	case min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxSide:
		return fmt.Errorf("the canvas is %dx%d; each side must be from 1 to the limit of %d", size.X, size.Y, MaxSide)
	}
	p.Size, p.pixelBytes, p.clearIndex = size, depth/8, r.uint8()
	p.layerOpacity, p.isolateGroups = flags&layerOpacity != 0, flags&isolateGroups != 0
	p.Durations, p.frames = slices.Repeat([]int{max(speed, 1)}, frames), make([][]*Cel, frames)
	return nil
}

// block takes a frame or chunk, whose stated size includes the field that states it.
func block(r *reader) reader {
	size := r.uint32()
	return reader{data: r.bytes(max(size, 4) - 4)}
}

func (p *parser) readFrame(file *reader) error {
	const frameMagic = 0xF1FA
	r := block(file)
	if file.short {
		return errCut
	}
	magic, oldCount, duration := r.uint16(), uint32(r.uint16()), r.count()
	r.skip(2)
	count := cmp.Or(r.uint32(), oldCount)
	if r.short || magic != frameMagic {
		return damaged("the frame has no header")
	}
	p.Durations[p.frame] = cmp.Or(duration, p.Durations[p.frame])
	for i := range count {
		chunk := block(&r)
		kind := chunk.uint16()
		if chunk.short {
			return damaged("chunk %d of %d does not fit in the frame", i+1, count)
		}
		err := p.readChunk(kind, &chunk)
		if chunk.short { // comes first, since err may only be about the zeros that were read
			return damaged("chunk %d, of type %#04x, ends early", i+1, kind)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) readChunk(kind uint16, r *reader) error {
	switch kind {
	case chunkLayer:
		return p.readLayer(r)
	case chunkCel:
		return p.readCel(r)
	case chunkTileset:
		return p.readTileset(r)
	case chunkTags:
		return p.readTags(r)
	case chunkSlice:
		return p.readSlice(r)
	case chunkOldSlices:
		return p.readOldSlices(r)
	case chunkUserData:
		return p.readUserData(r)
	case chunkExternals:
		return p.readExternals(r)
	case chunkPalette, chunkPalette8Bit, chunkPalette6Bit, chunkPaletteFLI:
		return p.keepPalette(kind, r.data)
	}
	return nil
}

func (p *parser) keepPalette(kind uint16, data []byte) error {
	if p.pixelBytes != 1 || p.hasNewPalette && kind != chunkPalette {
		return nil
	}
	if len(p.palettes) == MaxListed {
		return tooMany(MaxListed, "palettes")
	}
	p.hasNewPalette = kind == chunkPalette
	p.palettes = append(p.palettes, paletteChunk{p.frame, kind, data})
	return nil
}
