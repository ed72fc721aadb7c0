package render

import (
	"image"
	"image/color"
	"strings"
	"sync"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/glyph"
)

// BuiltinFont returns a font that needs no file: printable ASCII in lines of 10
// pixels, white with a dark outline, so that it reads on any picture. Tint it with
// [Style.Color]. Every call returns the same handle.
func BuiltinFont() *asset.Handle[*asset.Font] { return builtinFont() }

// builtinLine is the built-in font's height: a glyph, and its outline above and below.
const builtinLine = glyph.Rows + 2

var builtinFont = sync.OnceValue(func() *asset.Handle[*asset.Font] {
	const cellWidth = 8
	shapes := glyph.ASCII()
	// Join codes are read in this font, so a zero must not pass for an O.
	shapes['0'] = ".##. #..# #.## ##.# #..# #..# .##."
	picture := image.NewNRGBA(image.Rect(0, 0, len(shapes)*cellWidth, builtinLine))
	// Neighbours share the column of outline between them.
	font := &asset.Font{Name: "built-in", GlyphHeight: builtinLine, Tracking: -1, Baseline: glyph.Rows, Image: picture, Glyphs: map[rune]image.Rectangle{}}
	for char, shape := range shapes {
		left, width := int(char-' ')*cellWidth, 0
		for y, row := range strings.Fields(shape) {
			width = max(width, len(row))
			for x := range row {
				if row[x] == '#' {
					outlinedDot(picture, left+x+1, y+1)
				}
			}
		}
		font.Glyphs[char] = image.Rect(left, 0, left+width+2, builtinLine)
	}
	return asset.Of("built-in font", font)
})

func outlinedDot(picture *image.NRGBA, x, y int) {
	picture.Set(x, y, color.White)
	for _, p := range []image.Point{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
		if picture.NRGBAAt(p.X, p.Y).A == 0 {
			picture.SetNRGBA(p.X, p.Y, color.NRGBA{0x16, 0x0e, 0x22, 0xff})
		}
	}
}
