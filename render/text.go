package render

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
)

// Align is which part of each line of text is at the x that it is drawn at.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// Text draws text with the top of its first line at y. Lines are the font's
// GlyphHeight apart, and a character with no glyph takes no room. The style's
// pivot is (x, y).
func (r *Renderer) Text(dst *ebiten.Image, font *asset.Handle[*asset.Font], text string, x, y float64, align Align, style Style) {
	f, _ := font.Get()
	if f == nil || f.Image == nil || style.Hidden {
		return
	}
	texture := r.upload(textureKey{font: f}, font.Path(), f.Image, style.Recolor)
	if texture == nil {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	r.use(texture, &style)
	m := r.transform(x, y, &style)
	top := 0.0
	for line := range strings.SplitSeq(text, "\n") {
		left := 0.0
		if align != AlignLeft {
			// The gap after the last glyph is no part of what is seen.
			left = -(f.Width(line) - f.Tracking) * float64(align) / 2
		}
		for _, char := range line {
			if glyph, ok := f.Glyphs[char]; ok {
				g := regionAt(glyph)
				r.batch.quad(&g, -left, -top, &m)
				left += float64(glyph.Dx()) + f.Tracking
			}
		}
		top += float64(f.GlyphHeight)
	}
}
