package ase

import (
	"image/color"
	"slices"
)

// palette holds red, green, blue and alpha for each index that a pixel can have.
type palette [256][4]byte

// update applies a chunk, and reports whether it was whole.
func (p *palette) update(chunk paletteChunk) bool {
	r := reader{data: chunk.data}
	set := func(index uint32, entry [4]byte) {
		if index < uint32(len(p)) {
			p[index] = entry
		}
	}
	if chunk.kind == chunkPalette {
		const named = 1
		r.skip(4)
		index, last := r.uint32(), r.uint32()
		for r.skip(8); index <= last && index < uint32(len(p)) && !r.short; index++ {
			flags := r.uint16()
			if set(index, [4]byte{r.uint8(), r.uint8(), r.uint8(), r.uint8()}); flags&named != 0 {
				r.skip(uint32(r.uint16()))
			}
		}
		return !r.short
	}
	level := r.uint8
	if chunk.kind != chunkPalette8Bit {
		level = func() uint8 {
			six := r.uint8()
			return six<<2 | six>>4
		}
	}
	var first uint32
	for packets := r.count(); packets > 0 && !r.short; packets-- {
		first += uint32(r.uint8())
		for i := range uint32(r.uint8()-1) + 1 { // 0 stands for 256
			set(first+i, [4]byte{level(), level(), level(), 255})
		}
	}
	return !r.short
}

// toRGBA converts a row as stored. The result is valid until the next call.
func (p *painter) toRGBA(stored []byte, layer *Layer) []byte {
	if p.pixelBytes == 4 {
		return stored
	}
	size := len(stored) / p.pixelBytes * 4
	p.row = slices.Grow(p.row[:0], size)[:size]
	if p.pixelBytes == 2 {
		for x := range size / 4 {
			grey := stored[2*x]
			*(*[4]byte)(p.row[4*x:]) = [4]byte{grey, grey, grey, stored[2*x+1]}
		}
		return p.row
	}
	for x, index := range stored {
		entry := p.palette[index]
		if index == p.clearIndex && !layer.isBackground {
			entry = [4]byte{}
		}
		*(*[4]byte)(p.row[4*x:]) = entry
	}
	return p.row
}

// onePalette returns the colours of an indexed sprite in which none is ever
// mixed with another or changed, and otherwise nil. Its pages can stay indexed,
// as in its export, which takes a quarter of the memory and far less time.
func (s *Sprite) onePalette() color.Palette {
	if s.pixelBytes != 1 {
		return nil
	}
	var entries palette
	for _, chunk := range s.palettes {
		if chunk.frame > 0 || !entries.update(chunk) {
			return nil
		}
	}
	hasBackground := false
	for _, layer := range s.Layers {
		if !layer.Visible || layer.isReference {
			continue
		}
		if layer.Opacity != 255 || slices.ContainsFunc(layer.Cels, func(c *Cel) bool { return c.opacity != 255 }) {
			return nil
		}
		hasBackground = hasBackground || layer.isBackground
	}
	if !hasBackground {
		entries[s.clearIndex] = [4]byte{}
	}
	colors, ended := make(color.Palette, len(entries)), false
	for i, entry := range entries {
		colors[i] = color.NRGBA{R: entry[0], G: entry[1], B: entry[2], A: entry[3]}
		if i == int(s.clearIndex) {
			continue
		}
		// Only the entries that were never set, after the last, may be other than opaque.
		if ended = ended || entry[3] != 255; ended && entry != [4]byte{} {
			return nil
		}
	}
	return colors
}
