package asset

import (
	"fmt"
	"image"
	"image/color"
	"strconv"
	"strings"
)

const minLUTSize, maxLUTSize = 2, 65

// LUT is a colour-grading table of Size entries for each of red, green and blue.
type LUT struct {
	Size int
	// Strip is Size*Size wide and Size high, with entry (r, g, b) at x = b*Size + r, y = g.
	Strip *image.NRGBA
}

// At returns one entry; r, g and b run from 0 to Size-1.
func (l *LUT) At(r, g, b int) color.NRGBA { return l.Strip.NRGBAAt(b*l.Size+r, g) }

func newLUT(size int) *LUT {
	return &LUT{Size: size, Strip: image.NewNRGBA(image.Rect(0, 0, size*size, size))}
}

// LUT loads a .cube file, or under any other name a strip image.
func (l *Loader) LUT(name string, options ...Option) *Handle[*LUT] {
	return load(l, "LUT", name, options, func(j *job) (*LUT, error) {
		if extension(j.path) == ".cube" {
			return j.readCube()
		}
		strip, err := j.decodeImage()
		if err != nil {
			return nil, err
		}
		return stripLUT(strip)
	})
}

func stripLUT(strip image.Image) (*LUT, error) {
	bounds := strip.Bounds()
	size := bounds.Dy()
	if size < minLUTSize || size > maxLUTSize || bounds.Dx() != size*size {
		return nil, fmt.Errorf("the image is %dx%d; a LUT strip is N*N wide and N high, such as 256x16, with N from %d to %d",
			bounds.Dx(), size, minLUTSize, maxLUTSize)
	}
	lut := newLUT(size)
	for y := range size {
		for x := range size * size {
			c := strip.At(bounds.Min.X+x, bounds.Min.Y+y)
			// The usual conversion would premultiply, and lose the colour of a clear entry.
			if wide, ok := c.(color.NRGBA64); ok {
				c = color.NRGBA{R: uint8(wide.R >> 8), G: uint8(wide.G >> 8), B: uint8(wide.B >> 8), A: uint8(wide.A >> 8)}
			}
			lut.Strip.Set(x, y, c)
		}
	}
	return lut, nil
}

// parseDecimal reads a finite number in plain or exponent notation.
func parseDecimal(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && strings.Trim(text, "0123456789+-.eE") == ""
}

func clamp01(f float64) float64 { return min(max(f, 0), 1) }
