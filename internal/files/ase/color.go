package ase

import (
	"encoding/binary"
	"image"
	"slices"
)

// palette holds red, green, blue and alpha for each index that a pixel can have.
type palette [256][4]byte

// update applies a chunk, and reports whether it was whole.
func (p *palette) update(chunk paletteChunk) bool {
	r := reader{data: chunk.data}
	set := func(index uint32, color [4]byte) {
		if index < uint32(len(p)) {
			p[index] = color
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
		color := p.palette[index]
		if index == p.clearIndex && !layer.isBackground {
			color = [4]byte{}
		}
		*(*[4]byte)(p.row[4*x:]) = color
	}
	return p.row
}

// scale returns a*b/255, rounded.
func scale(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 127) / 255) }

// blendRow paints RGBA pixels over dst from (x, y), rounding as Aseprite does.
func blendRow(dst *image.NRGBA, x, y int, src []byte, opacity uint8) {
	left, right := max(x, dst.Rect.Min.X), min(x+len(src)/4, dst.Rect.Max.X)
	if left >= right || y < dst.Rect.Min.Y || y >= dst.Rect.Max.Y {
		return
	}
	src = src[4*(left-x) : 4*(right-x)]
	row := dst.Pix[dst.PixOffset(left, y):][:len(src)]
	for i := 0; i+4 <= len(src); i += 4 {
		over, under := src[i:i+4:i+4], row[i:i+4:i+4]
		switch {
		case over[3] == 0:
		case over[3]&opacity == 255:
			binary.LittleEndian.PutUint32(under, binary.LittleEndian.Uint32(over))
		default:
			blend(under, over, scale(over[3], opacity))
		}
	}
}

func blend(under, over []byte, alpha uint8) {
	if alpha == 0 {
		return
	}
	total := int(alpha) + int(under[3]) - int(scale(under[3], alpha))
	for c := range 3 {
		under[c] = uint8(int(under[c]) + (int(over[c])-int(under[c]))*int(alpha)/total)
	}
	under[3] = uint8(total)
}
