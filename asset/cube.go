package asset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/files/sniff"
)

// cube is a .cube file's table.
type cube struct {
	size    int
	entries [][3]float64 // red varying fastest
	// low and high are the inputs that the first and last entries stand for, in each channel.
	low, high [3]float64
}

func (j *job) readCube() (*LUT, error) {
	text, err := j.readText()
	if err != nil {
		return nil, err
	}
	c := cube{high: [3]float64{1, 1, 1}}
	var count, number int
	var hint, unread string // the first line that is no entry, and the first that is no known setting
	hasShaper := false
	for raw := range bytes.Lines(text) {
		number++
		raw, _, _ = bytes.Cut(raw, []byte("#"))
		line := strings.TrimSpace(string(raw))
		if line == "" || strings.IndexByte("0123456789-+.", line[0]) < 0 {
			upper := strings.ToUpper(line)
			hasShaper = hasShaper || strings.HasPrefix(upper, "LUT_1D_SIZE")
			if known, err := c.readSetting(line); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", j.name, number, err)
			} else if !known && unread == "" && line != "" && !strings.HasPrefix(upper, "TITLE") {
				unread = fmt.Sprintf("line %d: %.60q", number, line)
			}
		} else if entry, ok := readNumbers(line, 3); ok {
			if count++; count <= maxLUTSize*maxLUTSize*maxLUTSize {
				c.entries = append(c.entries, entry)
			}
		} else if hint == "" {
			hint = fmt.Sprintf("; line %d, %.60q, does not count, as an entry is three numbers such as 0.5 with spaces between", number, line)
		}
	}
	switch want := c.size * c.size * c.size; {
	case hasShaper && c.size == 0:
		return nil, &sniff.Unsupported{Format: "a 1D LUT (LUT_1D_SIZE)", As: "a LUT", Advice: "export a 3D one"}
	case c.size == 0:
		return nil, cmp.Or(sniff.Refuse(text, "a LUT", "export a 3D .cube file"),
			errors.New("there is no LUT_3D_SIZE line; export a 3D LUT, as UTF-8 text"))
	case hasShaper && count != want:
		return nil, &sniff.Unsupported{Format: "a 3D LUT behind a 1D shaper (LUT_1D_SIZE)", As: "a LUT", Advice: "export it without the shaper"}
	case count != want:
		return nil, fmt.Errorf("LUT_3D_SIZE %d needs %d entries, and the file has %d%s", c.size, want, count, hint)
	case !(c.low[0] < c.high[0] && c.low[1] < c.high[1] && c.low[2] < c.high[2]):
		return nil, fmt.Errorf("the domain runs from %v to %v; each minimum must be below its maximum", c.low, c.high)
	}
	if unread != "" {
		j.warn("%s is not read, so the colours may differ; export the LUT without it", unread)
	}
	return c.resample(), nil
}

func (c *cube) readSetting(line string) (known bool, err error) {
	for _, keyword := range [...]string{"LUT_3D_SIZE", "DOMAIN_MIN", "DOMAIN_MAX", "LUT_3D_INPUT_RANGE"} {
		if len(line) < len(keyword) || !strings.EqualFold(line[:len(keyword)], keyword) {
			continue
		}
		value, want, ok := strings.TrimSpace(line[len(keyword):]), "three numbers", false
		switch keyword {
		case "LUT_3D_SIZE":
			c.size, _ = strconv.Atoi(value) // a failure is out of range too
			want, ok = fmt.Sprintf("%d to %d", minLUTSize, maxLUTSize), minLUTSize <= c.size && c.size <= maxLUTSize
		case "DOMAIN_MIN":
			c.low, ok = readNumbers(value, 3)
		case "DOMAIN_MAX":
			c.high, ok = readNumbers(value, 3)
		default: // DaVinci Resolve's form, the same for all channels
			var ends [3]float64
			ends, ok = readNumbers(value, 2)
			want, c.low, c.high = "two numbers", [3]float64{ends[0], ends[0], ends[0]}, [3]float64{ends[1], ends[1], ends[1]}
		}
		if !ok {
			return true, fmt.Errorf("%s is %.40q; want %s", keyword, value, want)
		}
		return true, nil
	}
	return false, nil
}

// readNumbers reads a line of at least so many numbers, and returns the first three.
func readNumbers(line string, least int) (numbers [3]float64, ok bool) {
	const largest = 1e30 // keeps sums and differences finite
	count := 0
	for field := range strings.FieldsSeq(line) {
		v, ok := parseDecimal(field)
		if !ok {
			return numbers, false
		}
		if count < len(numbers) {
			numbers[count] = min(max(v, -largest), largest)
		}
		count++
	}
	return numbers, count >= least
}

// resample returns the table for inputs from 0 to 1, which is all that a screen has.
func (c *cube) resample() *LUT {
	size := c.size
	for size < maxLUTSize && !c.fallsOnGrid(size) {
		size++
	}
	lut := newLUT(size)
	for i := range size * size * size {
		r, g, b := i%size, i/size%size, i/(size*size)
		entry := c.at([3]int{r, g, b}, size)
		level := func(channel int) uint8 { return uint8(math.Round(255 * clamp01(entry[channel]))) }
		lut.Strip.SetNRGBA(b*size+r, g, color.NRGBA{R: level(0), G: level(1), B: level(2), A: 255})
	}
	return lut
}

// fallsOnGrid reports whether a table of that size has an entry wherever the file's has one, and so loses nothing.
func (c *cube) fallsOnGrid(size int) bool {
	for channel, low := range c.low {
		for i := range c.size {
			step := clamp01(low+(c.high[channel]-low)*float64(i)/float64(c.size-1)) * float64(size-1)
			if math.Abs(step-math.Round(step)) > 1e-6 {
				return false
			}
		}
	}
	return true
}

// at interpolates the file's table at one entry of a table of that size.
func (c *cube) at(entry [3]int, size int) (sum [3]float64) {
	if size == c.size && c.low == [3]float64{} && c.high == [3]float64{1, 1, 1} {
		return c.entries[(entry[2]*size+entry[1])*size+entry[0]]
	}
	var below [3]int
	var part [3]float64
	for channel, low := range c.low {
		place := clamp01((float64(entry[channel])/float64(size-1)-low)/(c.high[channel]-low)) * float64(c.size-1)
		below[channel] = min(int(place), c.size-2)
		part[channel] = place - float64(below[channel])
	}
	for corner := range 8 {
		index, weight := 0, 1.0
		for channel := 2; channel >= 0; channel-- {
			above := corner >> channel & 1
			index = index*c.size + below[channel] + above
			weight *= math.Abs(float64(1-above) - part[channel])
		}
		for channel, level := range c.entries[index] {
			sum[channel] += weight * level
		}
	}
	return sum
}
