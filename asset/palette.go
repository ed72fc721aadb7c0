package asset

import (
	"cmp"
	"encoding/hex"
	"errors"
	"image"
	"image/color"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/sniff"
	"github.com/sameframe/sameframe/internal/files/text"
)

// MaxPaletteColors is how many colours of a palette are kept.
const MaxPaletteColors = 256

// Palette is a list of opaque colours. An empty one leaves a picture unchanged.
type Palette struct {
	Name   string
	Colors []color.NRGBA
}

// Palette loads a .palette file, which is JSON, or a GIMP (.gpl), .hex, JASC or
// Paint.NET palette. Any JSON is accepted. Entries that are no colour are dropped.
func (l *Loader) Palette(name string, options ...Option) *Handle[*Palette] {
	return load(l, "palette", name, options, func(j *job) (*Palette, error) {
		data, err := j.read()
		if err != nil {
			return nil, err
		}
		doc, err := jsondoc.Parse(j.name, data)
		// A .hex file of one colour can also be a JSON number.
		if err == nil && (extension(j.path) != ".hex" || doc.Root().Kind() != jsondoc.Number) {
			return readPalette(doc.Root()), j.finish(doc)
		}
		if palette := j.readPaletteLines(text.DecodeLines(data)); palette != nil {
			return palette, nil
		}
		switch extension(j.path) {
		case ".gpl":
			err = errors.New(`the file is empty, or does not start with "GIMP Palette"; export it again`)
		case ".hex":
			err = errors.New("the file is empty, or does not start with a colour; write one rrggbb on each line")
		}
		return nil, cmp.Or(sniff.Refuse(data, "a palette", "export a .gpl or .hex file"), err)
	})
}

func readPalette(root jsondoc.Value) *Palette {
	palette := &Palette{Name: member(root, "name").Label()}
	if format := member(root, "format"); looseFloat(format, 1) > 1 {
		format.Warn("format %s is newer than 1; reading it as 1", format)
	}
	colors := member(root, "colors")
	if colors.Kind() != jsondoc.List {
		root.Warn(`there is no "colors" list, so the palette is empty`)
	}
	for _, entry := range looseItems(colors) {
		digits, marked := strings.CutPrefix(strings.TrimSpace(entry.Label()), "#")
		rgb, err := hex.DecodeString(digits)
		if !marked || err != nil || len(rgb) != 3 {
			entry.Warn("dropped %s; write a colour as #rrggbb", entry)
			continue
		}
		if len(palette.Colors) == MaxPaletteColors {
			entry.Warn("only the first %d colours are kept", MaxPaletteColors)
			break
		}
		palette.Colors = append(palette.Colors, color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 255})
	}
	return palette
}

// Image returns the palette as one row, with a pixel for each colour.
func (p *Palette) Image() *image.NRGBA {
	row := image.NewNRGBA(image.Rect(0, 0, len(p.Colors), 1))
	for x, c := range p.Colors {
		row.SetNRGBA(x, 0, c)
	}
	return row
}
