package asset

import (
	"encoding/hex"
	"math"
	"strings"
	"unicode"

	"golang.org/x/image/colornames"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// Color has channels from 0 to 1, not premultiplied.
type Color struct{ R, G, B, A float64 }

// RGBA makes a Color an [image/color.Color].
func (c Color) RGBA() (r, g, b, a uint32) {
	wide := func(f float64) uint32 { return uint32(math.Round(clamp01(f) * clamp01(c.A) * 0xFFFF)) }
	return wide(c.R), wide(c.G), wide(c.B), wide(1)
}

func readColor(v jsondoc.Value) Color {
	if v.Kind() == jsondoc.Object {
		c := Color{v.Get("r").Float(), v.Get("g").Float(), v.Get("b").Float(), v.Get("a").FloatOr(1)}
		if min(c.R, c.G, c.B, c.A) < 0 || max(c.R, c.G, c.B, c.A) > 1 {
			v.Fail("r, g, b and a run from 0 to 1; for 0 to 255, write rgb(r, g, b)")
		}
		return c
	}
	c, ok := parseColor(v.Keyword())
	if !ok {
		v.Want("a colour: #rgb, #rrggbb, #rrggbbaa, a CSS name, rgb(), rgba(), hsl(), hsla() or {r, g, b, a}")
	}
	return c
}

func parseColor(text string) (Color, bool) {
	if digits, ok := strings.CutPrefix(text, "#"); ok {
		return parseHexColor(digits)
	}
	if c, ok := colornames.Map[text]; ok {
		return byteColor(c.R, c.G, c.B, c.A), true
	}
	switch text { // CSS names that colornames, which follows SVG 1.1, lacks
	case "transparent":
		return Color{}, true
	case "rebeccapurple":
		return byteColor(0x66, 0x33, 0x99, 0xFF), true
	}
	if len(text) > 200 {
		return Color{}, false
	}
	function, rest, _ := strings.Cut(text, "(")
	rest, closed := strings.CutSuffix(rest, ")")
	args := strings.FieldsFunc(rest, func(r rune) bool { return r == ',' || r == '/' || unicode.IsSpace(r) })
	if len(args) == 3 {
		args = append(args, "1")
	}
	if !closed || len(args) != 4 {
		return Color{}, false
	}
	valid := true
	share := func(arg string, whole float64) float64 {
		if number, ok := strings.CutSuffix(arg, "%"); ok {
			arg, whole = number, 100
		}
		f, ok := parseDecimal(arg)
		valid = valid && ok
		return clamp01(f / whole)
	}
	var c Color
	switch strings.TrimSpace(function) {
	case "rgb", "rgba":
		c = Color{R: share(args[0], 255), G: share(args[1], 255), B: share(args[2], 255)}
	case "hsl", "hsla":
		var hue float64
		hue, valid = parseHue(args[0])
		c = hslColor(hue, share(args[1], 100), share(args[2], 100))
	default:
		return Color{}, false
	}
	c.A = share(args[3], 1)
	return c, valid
}

func byteColor(r, g, b, a uint8) Color {
	return Color{float64(r) / 255, float64(g) / 255, float64(b) / 255, float64(a) / 255}
}

func parseHexColor(digits string) (Color, bool) {
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if len(digits) == 6 {
		digits += "ff"
	}
	b, err := hex.DecodeString(digits)
	if err != nil || len(b) != 4 {
		return Color{}, false
	}
	return byteColor(b[0], b[1], b[2], b[3]), true
}

// parseHue returns a CSS angle in turns, from 0 to 1.
func parseHue(text string) (float64, bool) {
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	turn, known := map[string]float64{"": 360, "deg": 360, "grad": 400, "rad": 2 * math.Pi, "turn": 1}[text[len(number):]]
	f, ok := parseDecimal(number)
	return f/turn - math.Floor(f/turn), ok && known
}

func hslColor(hue, saturation, lightness float64) Color {
	reach := saturation * min(lightness, 1-lightness)
	channel := func(offset float64) float64 {
		k := math.Mod(offset+hue*12, 12)
		return clamp01(lightness - reach*max(-1, min(k-3, 9-k, 1)))
	}
	return Color{R: channel(0), G: channel(8), B: channel(4)}
}
