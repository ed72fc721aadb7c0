package asset

import (
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// Font is a bitmap font. Its measures are in image pixels.
type Font struct {
	Name        string
	GlyphHeight int
	Tracking    float64 // the gap after each glyph
	Baseline    float64 // down from a glyph's top
	Image       image.Image
	Glyphs      map[rune]image.Rectangle
}

// Font loads a bitmap font from its JSON description and its image. It is ready when both are.
func (l *Loader) Font(name, imageName string, options ...Option) *Handle[*Font] {
	// One description may serve several images, such as a plain and an outlined one.
	descriptionPath, _ := resolve(name)
	imagePath, _ := resolve(imageName)
	options = append([]Option{Key(descriptionPath + "\x00" + imagePath)}, options...)
	return load(l, "font", name, options, func(j *job) (*Font, error) {
		picture := j.loader.Image(imageName)
		doc, err := j.readJSON(j.path)
		if err != nil {
			return nil, err
		}
		sheet, err := await(j, picture)
		if err != nil {
			return nil, fmt.Errorf("its image: %w", err)
		}
		return readFont(doc.Root(), sheet), j.finish(doc)
	})
}

func readFont(root jsondoc.Value, sheet image.Image) *Font {
	font := &Font{
		Name:        root.Get("name").TextOr(""),
		GlyphHeight: root.Get("glyphHeight").IntIn(1, maxSide),
		Tracking:    root.Get("tracking").FloatOr(0),
		Baseline:    root.Get("baseline").FloatOr(0),
		Image:       sheet,
		Glyphs:      map[rune]image.Rectangle{},
	}
	size := sheet.Bounds().Size()
	w, h := root.Get("atlasWidth").IntOr(0), root.Get("atlasHeight").IntOr(0)
	if w != 0 && w != size.X || h != 0 && h != size.Y {
		root.Get("atlasWidth").Warn("the font was made for a %dx%d image, and this one is %dx%d", w, h, size.X, size.Y)
	}
	for _, glyph := range root.Get("chars").Need(jsondoc.List).Items() {
		char := glyph.Get("char").Text()
		if utf8.RuneCountInString(char) != 1 {
			glyph.Get("char").Want("one code point")
		}
		pixels := func(key string) int { return glyph.Get(key).IntInOr(0, maxSide, 0) }
		x, y := pixels("x"), pixels("y")
		rect := image.Rect(x, y, x+pixels("w"), y+font.GlyphHeight)
		if rect.Max.X > size.X || rect.Max.Y > size.Y {
			glyph.Fail("glyph %q, at %v, reaches outside the %dx%d image", char, rect, size.X, size.Y)
		}
		r, _ := utf8.DecodeRuneInString(char)
		font.Glyphs[r] = rect
	}
	return font
}

// Width returns how far the longest line of text advances: each glyph's width
// plus the tracking. A character with no glyph takes no room.
func (f *Font) Width(text string) float64 {
	widest := 0.0
	for line := range strings.SplitSeq(text, "\n") {
		width := 0.0
		for _, r := range line {
			if glyph, ok := f.Glyphs[r]; ok {
				width += float64(glyph.Dx()) + f.Tracking
			}
		}
		widest = max(widest, width)
	}
	return widest
}
