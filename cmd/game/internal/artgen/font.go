package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/glyph"
)

// lettering is a way to draw the glyphs.
type lettering struct {
	// Each dot of a glyph becomes a stroke of this radius, and dots are pitch apart.
	pitch, radius float64
	// slant is how far a row leans for each pixel of height.
	slant    float64
	tones    ramp
	outlines []uint32
	tracking int
}

func (l lettering) draw(rows []string) canvas {
	columns := len(slices.MaxFunc(rows, func(a, b string) int { return len(a) - len(b) }))
	margin := l.radius + float64(len(l.outlines))
	height := (glyph.Rows-1)*l.pitch + 2*margin
	c := newCanvas(int(float64(columns-1)*l.pitch+2*margin+l.slant*height+0.5), int(height+0.5))
	set := func(x, y int) bool { return y < len(rows) && x >= 0 && x < len(rows[y]) && rows[y][x] == '#' }
	dot := func(x, y int) ball {
		down := margin + float64(y)*l.pitch
		return ball{vec{margin + float64(x)*l.pitch + l.slant*(height-down), down}, l.radius}
	}
	for y, row := range rows {
		for x := range row {
			for _, step := range [][2]int{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
				dx, dy := step[0], step[1]
				corner := dx != 0 && dy != 0 && (set(x+dx, y) || set(x, y+dy))
				if set(x, y) && set(x+dx, y+dy) && !corner {
					c.flat(ink, dot(x, y), dot(x+dx, y+dy))
				}
			}
		}
	}
	c.each(func(p vec) {
		if c.get(p).A > 0 {
			c.put(p, l.tones.tone(int(p.y/(height-l.pitch)*float64(len(l.tones)))))
		}
	})
	for _, hex := range l.outlines {
		c = c.outlined(hex)
	}
	return c
}

// files returns a font's picture and description, with the glyphs up to last.
func (l lettering) files(name string, last rune) map[string][]byte {
	type char struct {
		Char string `json:"char"`
		X    int    `json:"x"`
		Y    int    `json:"y"`
		W    int    `json:"w"`
	}
	const columns = 16
	all, cell := glyph.ASCII(), l.draw([]string{"#####"}).Rect.Size()
	sheet := newCanvas(columns*cell.X, (int(last-' ')/columns+1)*cell.Y)
	var chars []char
	for i := range int(last-' ') + 1 {
		drawn, x, y := l.draw(strings.Fields(all[' '+rune(i)])), i%columns*cell.X, i/columns*cell.Y
		sheet.paste(drawn, x, y)
		chars = append(chars, char{string(' ' + rune(i)), x, y, drawn.Rect.Dx()})
	}
	return map[string][]byte{name + ".png": encodePNG(sheet), name + ".json": encodeJSON(struct {
		Name        string `json:"name"`
		GlyphHeight int    `json:"glyphHeight"`
		Tracking    int    `json:"tracking"`
		Chars       []char `json:"chars"`
	}{name, cell.Y, l.tracking, chars})}
}

func fontFiles() map[string][]byte {
	gold := ramp{0xffffff, 0xfff8d0, 0xffe878, 0xffc840, 0xff9830, 0xf06028}
	files := lettering{pitch: 2, radius: 1.5, tones: gold, outlines: []uint32{ink}, tracking: -1}.files("font-medium", 'Z')
	maps.Copy(files, lettering{pitch: 4, radius: 3.2, slant: 0.2, tones: gold, outlines: []uint32{0x8c1430, ink, ink}, tracking: -10}.files("font-large", 'Z'))
	return files
}
