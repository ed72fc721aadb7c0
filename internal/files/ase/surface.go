package ase

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
)

// surface is pixels to paint on: RGBA with straight alpha, or indices.
type surface struct {
	pix                []byte
	stride, pixelBytes int
	rect               image.Rectangle
}

// newPage returns a clear picture, which is indexed if it has colours, and its pixels.
func newPage(size image.Point, colors color.Palette, clearIndex uint8) (image.Image, surface) {
	rect := image.Rectangle{Max: size}
	if colors == nil {
		page := image.NewNRGBA(rect)
		return page, surface{page.Pix, page.Stride, 4, rect}
	}
	page := &image.Paletted{Pix: bytes.Repeat([]byte{clearIndex}, size.X*size.Y), Stride: size.X, Rect: rect, Palette: colors}
	return page, surface{page.Pix, page.Stride, 1, rect}
}

// view returns a frame's part of a page, in the canvas's coordinates.
func (s surface) view(place Place) *surface {
	s.pix, s.rect = s.pix[place.At.Y*s.stride+place.At.X*s.pixelBytes:], place.Kept
	return &s
}

// clip returns the part of a row at (x, y) that lies on the surface, and what is under it.
func (s *surface) clip(x, y int, row []byte) (over, under []byte) {
	left, right := max(x, s.rect.Min.X), min(x+len(row)/s.pixelBytes, s.rect.Max.X)
	if left >= right || y < s.rect.Min.Y || y >= s.rect.Max.Y {
		return nil, nil
	}
	over = row[(left-x)*s.pixelBytes : (right-x)*s.pixelBytes]
	return over, s.pix[(y-s.rect.Min.Y)*s.stride+(left-s.rect.Min.X)*s.pixelBytes:][:len(over)]
}

// cover copies a row of indices, all but the clear one, eight at a time.
func (s *surface) cover(x, y int, row []byte, clearIndex uint8) {
	const ones, lowBits = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	over, under := s.clip(x, y, row)
	le, allClear := binary.LittleEndian, uint64(clearIndex)*ones
	for ; len(over) >= 8 && len(under) >= 8; over, under = over[8:], under[8:] {
		indices := le.Uint64(over)
		// Adding 0x7f to a byte's low bits carries into its top bit unless they are all 0.
		differ := indices ^ allClear
		mask := ((differ&lowBits + lowBits) | differ) >> 7 & ones * 0xff
		le.PutUint64(under, indices&mask|le.Uint64(under)&^mask)
	}
	for i, index := range over {
		if index != clearIndex {
			under[i] = index
		}
	}
}

// blend paints a row of RGBA pixels, rounding as Aseprite does.
func (s *surface) blend(x, y int, row []byte, opacity uint8) {
	over, under := s.clip(x, y, row)
	for ; len(over) >= 4 && len(under) >= 4; over, under = over[4:], under[4:] {
		switch {
		case over[3] == 0:
		case over[3]&opacity == 255:
			*(*[4]byte)(under) = [4]byte(over)
		default:
			mix(under, over, scale(over[3], opacity))
		}
	}
}

func mix(under, over []byte, alpha uint8) {
	if alpha == 0 {
		return
	}
	total := int(alpha) + int(under[3]) - int(scale(under[3], alpha))
	for c := range 3 {
		under[c] = uint8(int(under[c]) + (int(over[c])-int(under[c]))*int(alpha)/total)
	}
	under[3] = uint8(total)
}

// scale returns a*b/255, rounded.
func scale(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 127) / 255) }
