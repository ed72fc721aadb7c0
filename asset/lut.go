package asset

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"
)

const minLUTSize, maxLUTSize = 2, 64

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

func (j *job) readCube() (*LUT, error) {
	text, err := j.readText()
	if err != nil {
		return nil, err
	}
	const keyword = "LUT_3D_SIZE"
	var entries []color.NRGBA
	size, count, number, hint := 0, 0, 0, ""
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimSpace(line)
		switch {
		case len(line) >= len(keyword) && bytes.EqualFold(line[:len(keyword)], []byte(keyword)):
			value, _, _ := bytes.Cut(line[len(keyword):], []byte("#"))
			value = bytes.TrimSpace(value)
			if size, err = strconv.Atoi(string(value)); err != nil || size < minLUTSize || size > maxLUTSize {
				return nil, fmt.Errorf("%s:%d: %s is %.40q; want %d to %d", j.name, number, keyword, value, minLUTSize, maxLUTSize)
			}
		case len(line) > 0 && strings.IndexByte("0123456789-.", line[0]) >= 0:
			entry, ok := cubeEntry(line)
			if !ok && hint == "" {
				hint = fmt.Sprintf("; line %d, %.60q, does not count, as an entry is three numbers such as 0.5 with spaces between", number, line)
			} else if ok {
				if count++; count <= maxLUTSize*maxLUTSize*maxLUTSize {
					entries = append(entries, entry)
				}
			}
		}
	}
	if size == 0 {
		return nil, errors.New("there is no LUT_3D_SIZE line; export a 3D LUT, as UTF-8 text")
	}
	if count != size*size*size {
		return nil, fmt.Errorf("%s %d needs %d entries, and the file has %d%s", keyword, size, size*size*size, count, hint)
	}
	lut := newLUT(size)
	for i, entry := range entries {
		lut.Strip.SetNRGBA(i/(size*size)*size+i%size, i/size%size, entry)
	}
	return lut, nil
}

func cubeEntry(line []byte) (color.NRGBA, bool) {
	var rgb [3]uint8
	count := 0
	for field := range bytes.FieldsSeq(line) {
		v, ok := parseDecimal(string(field))
		if !ok {
			return color.NRGBA{}, false
		}
		if count < len(rgb) {
			rgb[count] = uint8(math.Round(255 * clamp01(v)))
		}
		count++
	}
	return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 255}, count >= len(rgb)
}

// parseDecimal reads a finite number in plain or exponent notation.
func parseDecimal(text string) (float64, bool) {
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && strings.Trim(text, "0123456789+-.eE") == ""
}

func clamp01(f float64) float64 { return min(max(f, 0), 1) }
