// Package menu lays a page of rows out, and answers keys and pointers on it. It
// draws nothing and reads no device, so it needs no display.
package menu

import (
	"image"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxField is the most bytes in a field: room for any link.
const maxField = 2000

// Tone is the colour of a row that is only read.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Faint
	Bright
	Warning
)

// Row is a line of a page. With none of its functions it is only read.
type Row struct {
	// Label is on the left and Value on the right. A label alone is centred, and wraps.
	Label, Value string
	Tone         Tone
	// Help is shown at the foot of the page while the cursor is on the row.
	Help string

	Choose func()
	// Adjust steps the value by -1 or 1.
	Adjust func(step int)
	// Edit makes the row a field, and gets its new Value. Placeholder shows while that is
	// empty. Choosing a field starts typing in it, and Enter then ends that and calls Choose.
	Edit        func(text string)
	Placeholder string
}

// Active reports whether the cursor can be on the row.
func (r Row) Active() bool { return r.Choose != nil || r.Adjust != nil || r.Edit != nil }

// Page is a titled list of rows.
type Page struct {
	Title string
	// Width is the panel's, where the screen has room.
	Width int
	// Rows is asked in each frame, so what it shows may change.
	Rows func() []Row
	Back func()
	// Editing says that the field under the cursor takes what is typed.
	Editing bool

	// cursor counts only active rows, so it stays put while others come and go.
	cursor int
}

// Input is what a player did in one frame.
type Input struct {
	// Move is down the page and Adjust to the right, each by -1, 0 or 1.
	Move, Adjust int
	Choose, Back bool

	Typed        string
	Erase, Clear bool

	// Pointer counts if it has Moved or Clicked.
	Pointer        image.Point
	Moved, Clicked bool
}

// Handle acts on one frame's input.
func (p *Page) Handle(in Input, l Layout) {
	if in.Back {
		p.Back()
		return
	}
	var active []Placed
	for _, row := range l.Rows {
		if row.Active() {
			active = append(active, row)
		}
	}
	if len(active) == 0 {
		return
	}
	before := min(p.cursor, len(active)-1)
	p.cursor = Cycle(before, in.Move, 0, len(active)-1)
	for i, row := range active {
		// A mouse that is nudged does not take the cursor from a field.
		if (in.Moved && !p.Editing || in.Clicked) && in.Pointer.In(row.Area) {
			p.cursor, in.Choose = i, in.Choose || in.Clicked
			if in.Clicked && in.Pointer.In(row.Less) {
				in.Adjust = -1
			}
		}
	}
	p.Editing = p.Editing && p.cursor == before
	switch row := active[p.cursor]; {
	case row.Edit != nil:
		p.edit(row.Row, in)
	case row.Adjust != nil && in.Adjust != 0:
		row.Adjust(in.Adjust)
	case row.Adjust != nil && in.Choose:
		row.Adjust(1)
	case in.Choose:
		row.Choose()
	}
}

func (p *Page) edit(field Row, in Input) {
	text := field.Value
	if in.Clear {
		text = ""
	} else if in.Erase {
		_, size := utf8.DecodeLastRuneInString(text)
		text = text[:len(text)-size]
	}
	if p.Editing {
		text = OneLine(text + in.Typed)
	}
	if text != field.Value {
		field.Edit(text)
	}
	if !in.Choose {
		return
	}
	p.Editing = !p.Editing || in.Clicked
	if !p.Editing && field.Choose != nil {
		field.Choose()
	}
}

// OneLine makes any text fit for a field.
func OneLine(text string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case unicode.IsSpace(char):
			return ' '
		case unicode.IsPrint(char):
			return char
		}
		return -1
	}, strings.ToValidUTF8(text[:min(len(text), maxField)], ""))
}

// Cycle steps a value, and goes round from either end of its range to the other.
func Cycle(value, step, low, high int) int {
	switch value += step; {
	case value > high:
		return low
	case value < low:
		return high
	}
	return value
}
