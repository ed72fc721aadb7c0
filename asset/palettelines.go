package asset

import (
	"bytes"
	"encoding/hex"
	"image/color"
	"strconv"
	"strings"
)

// readPaletteLines reads the formats that have a colour on each line, told apart
// by the first. It returns nil for any other file.
func (j *job) readPaletteLines(text []byte) *Palette {
	palette := &Palette{}
	var parse func(line string) (color.NRGBA, bool)
	var form string
	number, header := 0, 0
	for raw := range bytes.Lines(text) {
		number++
		line := strings.TrimSpace(string(raw))
		key, value, isSetting := strings.Cut(line, ":")
		isHex := startsAsHex(line)
		isComment := !isHex && strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";") || strings.HasPrefix(line, "//")
		switch {
		case line == "" || isComment:
			continue
		case parse == nil && strings.HasPrefix(strings.ToLower(line), "gimp palette"):
			parse, form = decimalColor, gimpForm
			continue
		case parse == nil && strings.EqualFold(line, "JASC-PAL"):
			parse, form, header = decimalColor, gimpForm, 2 // its version, and the number of colours
			continue
		case parse == nil && isHex:
			parse, form = j.hexColor, "rrggbb"
		case parse == nil:
			return nil
		case header > 0:
			header--
			continue
		case form == gimpForm && line[0] == '#':
			continue
		case form == gimpForm && isSetting && line[0] > '9':
			if strings.EqualFold(strings.TrimSpace(key), "Name") {
				palette.Name = strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD")
			}
			continue
		}
		entry, ok := parse(line)
		switch {
		case !ok:
			j.warn("line %d: dropped %.60q; write a colour as %s", number, line, form)
		case len(palette.Colors) == MaxPaletteColors:
			j.warn("line %d: only the first %d colours are kept", number, MaxPaletteColors)
			return palette
		default:
			palette.Colors = append(palette.Colors, entry)
		}
	}
	if parse == nil {
		return nil
	}
	if len(palette.Colors) == 0 {
		j.warn("there are no colours, so the palette is empty")
	}
	return palette
}

const gimpForm = "red, green and blue from 0 to 255, with spaces between"

// decimalColor ignores what follows the three numbers, which is an alpha or a name.
func decimalColor(line string) (color.NRGBA, bool) {
	var rgb []uint8
	for field := range strings.FieldsSeq(line) {
		level, err := strconv.ParseUint(field, 10, 8)
		if err != nil {
			break
		}
		if rgb = append(rgb, uint8(level)); len(rgb) == 3 {
			return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 255}, true
		}
	}
	return color.NRGBA{}, false
}

// startsAsHex tells a colour, also a mistyped one, from a comment or another format.
func startsAsHex(line string) bool {
	digits, marked := strings.CutPrefix(line, "#")
	word, _, _ := strings.Cut(digits, " ")
	count := len(word) - len(strings.TrimLeft(word, "0123456789abcdefABCDEF"))
	return count >= 6 || marked && (count >= 3 && count == len(word) || word != "" && word[0] <= '9' && count > 0)
}

// hexColor reads rrggbb, with or without a #. Of eight digits, alpha comes first
// as Paint.NET writes them, and last after a #. A .hex file could mean either.
func (j *job) hexColor(line string) (color.NRGBA, bool) {
	digits, marked := strings.CutPrefix(line, "#")
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 && len(rgb) != 4 || len(rgb) == 4 && !marked && extension(j.path) == ".hex" {
		return color.NRGBA{}, false
	}
	if len(rgb) == 4 && !marked {
		rgb = rgb[1:]
	}
	return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 255}, true
}
