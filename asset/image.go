package asset

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/sameframe/sameframe/internal/files/ase"
	"github.com/sameframe/sameframe/internal/files/imagehead"
)

// maxSide is the widest texture that common graphics cards take.
const maxSide = 16384

const progressiveMarker = "\xff\xc2"

// Image loads a PNG, JPEG or GIF, or any format that the program registered with
// package image. It also takes the other things that a sheet's page may name: a
// data: URI, and an .aseprite file, whose frames it sets out in rows.
func (l *Loader) Image(name string, options ...Option) *Handle[image.Image] {
	if imagehead.IsEmbedded(name) {
		return l.embeddedImage("embedded image", name)
	}
	return load(l, "image", name, options, (*job).decodeImage)
}

// embeddedImage decodes a data: URI. Messages call it by name.
func (l *Loader) embeddedImage(name, uri string) *Handle[image.Image] {
	return load(l, "embedded image", name, []Option{Key(name + " " + uri)}, func(j *job) (image.Image, error) {
		data, err := imagehead.Embedded(uri)
		if err != nil {
			return nil, err
		}
		return j.decodePicture(data)
	})
}

func (j *job) decodeImage() (image.Image, error) {
	if name, page, isSprite := ase.SplitPagePath(j.path); isSprite {
		return j.spritePage(name, page)
	}
	data, err := j.read()
	if err != nil {
		return nil, err
	}
	return j.decodePicture(data)
}

func (j *job) decodePicture(data []byte) (image.Image, error) {
	config, format, err := imagehead.Config(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if config.Width < 1 || config.Height < 1 {
		return nil, errors.New("the image has no pixels")
	}
	limit := int64(j.loader.options.MaxPixels)
	switch {
	case format == "jpeg" && bytes.Contains(data, []byte(progressiveMarker)):
		limit /= 4 // it is decoded through 4 bytes a channel
	case config.ColorModel == color.NRGBA64Model || config.ColorModel == color.RGBA64Model || config.ColorModel == color.Gray16Model:
		limit /= 2
	}
	if max(config.Width, config.Height) > maxSide || int64(config.Width)*int64(config.Height) > limit {
		return nil, fmt.Errorf("the image is %dx%d, which is %w: the limit for its format is %d pixels and %d a side; shrink or split it",
			config.Width, config.Height, ErrTooLarge, limit, maxSide)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the image is damaged: %w", err)
	}
	return picture, nil
}

// Grid cuts an image into equal cells by fractions, so it can be made before the image has a size.
type Grid struct {
	Image         *Handle[image.Image]
	Columns, Rows int // 0 means 1
}

func (g Grid) shape() (columns, rows int) {
	if g.Columns < 0 || g.Rows < 0 {
		panic(fmt.Sprintf("asset: a Grid of %d columns and %d rows; use 1 or more", g.Columns, g.Rows))
	}
	return max(g.Columns, 1), max(g.Rows, 1)
}

// Len returns the number of cells.
func (g Grid) Len() int {
	columns, rows := g.shape()
	return columns * rows
}

// UV returns a cell's corners as fractions of the image. Cells are row-major, from 0.
func (g Grid) UV(cell int) (u0, v0, u1, v1 float64) {
	x, y := g.place(cell)
	columns, rows := g.shape()
	return float64(x) / float64(columns), float64(y) / float64(rows), float64(x+1) / float64(columns), float64(y+1) / float64(rows)
}

// Rect returns a cell's pixels, once the image is ready.
func (g Grid) Rect(cell int) (rect image.Rectangle, ready bool) {
	x, y := g.place(cell)
	picture, ready := g.Image.Get()
	if !ready {
		return rect, false
	}
	columns, rows := g.shape()
	w, h := picture.Bounds().Dx(), picture.Bounds().Dy()
	return image.Rect(x*w/columns, y*h/rows, (x+1)*w/columns, (y+1)*h/rows).Add(picture.Bounds().Min), true
}

func (g Grid) place(cell int) (column, row int) {
	if cell < 0 || cell >= g.Len() {
		panic(fmt.Sprintf("asset: cell %d of a Grid with cells 0 to %d", cell, g.Len()-1))
	}
	columns, _ := g.shape()
	return cell % columns, cell / columns
}
