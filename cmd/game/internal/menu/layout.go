package menu

import (
	"image"
	"strings"
)

// Sizes, in pixels.
const (
	LineHeight  = 10
	titleHeight = 24
	margin      = 8
	// gap parts rows that are read from rows that are chosen.
	gap = 4
	// lowestRow is how far rows shrink to fit a page on the screen.
	lowestRow = 12
	// stepperWidth is the room for an adjustable value and its two arrows.
	stepperWidth = 76
)

// Screen is the room for a page.
type Screen struct {
	Area image.Rectangle
	// RowHeight is that of an active row, where there is room.
	RowHeight int
	Measure   func(text string) float64
}

// Placed is a row on the screen.
type Placed struct {
	Row
	Area  image.Rectangle
	Lines []string
	// Less and More are the halves of an adjustable value.
	Less, More image.Rectangle
	// Selected marks the cursor's row, and Editing a field that is being typed in.
	Selected, Editing bool
}

// Layout is a page on the screen.
type Layout struct {
	Panel image.Rectangle
	// TitleTop and HelpTop are where those are written.
	TitleTop, HelpTop int
	Rows              []Placed
	Help              []string
}

// Selected returns the row that the cursor is on, or the zero Row.
func (l Layout) Selected() Row {
	for _, row := range l.Rows {
		if row.Selected {
			return row.Row
		}
	}
	return Row{}
}

// Layout centres the page. To fit it, rows get lower, and then the longest text is cut short.
func (p *Page) Layout(s Screen) Layout {
	width := min(p.Width, s.Area.Dx())
	inner := width - 2*margin
	var l Layout
	actives, helpLines := 0, 0
	for _, row := range p.Rows() {
		placed := Placed{Row: row, Lines: []string{row.Label}}
		if row.Active() {
			actives++
		} else if row.Value == "" {
			placed.Lines = Wrap(row.Label, float64(inner), s.Measure)
		}
		if row.Help != "" {
			helpLines = max(helpLines, len(Wrap(row.Help, float64(inner), s.Measure)))
		}
		l.Rows = append(l.Rows, placed)
	}
	rowHeight := s.RowHeight
	height := l.stack(p.Title != "", inner, rowHeight, helpLines)
	for height > s.Area.Dy() {
		if rowHeight > lowestRow {
			rowHeight--
		} else if !l.dropLine() {
			break
		}
		height = l.stack(p.Title != "", inner, rowHeight, helpLines)
	}
	l.Panel = image.Rect(0, 0, width, height)
	l.move(s.Area.Min.Add(s.Area.Size().Sub(l.Panel.Size()).Div(2)))
	l.selectRow(min(p.cursor, actives-1), p.Editing)
	if help := l.Selected().Help; help != "" {
		l.Help = Wrap(help, float64(inner), s.Measure)
	}
	return l
}

// stack puts the rows one under another in a panel at the origin, and returns its height.
func (l *Layout) stack(titled bool, inner, rowHeight, helpLines int) int {
	y := margin
	if l.TitleTop = y; titled {
		y += titleHeight
	}
	for i := range l.Rows {
		row := &l.Rows[i]
		if i > 0 && row.Active() != l.Rows[i-1].Active() {
			y += gap
		}
		height := len(row.Lines) * LineHeight
		if row.Active() {
			height = rowHeight
		} else if row.Label == "" {
			height = gap
		}
		row.Area = image.Rect(margin, y, margin+inner, y+height)
		y += height
	}
	if l.HelpTop = y + gap; helpLines > 0 {
		y += gap + helpLines*LineHeight
	}
	return y + margin
}

// dropLine shortens the longest text, if there is a long one.
func (l *Layout) dropLine() bool {
	var longest *Placed
	for i := range l.Rows {
		if row := &l.Rows[i]; len(row.Lines) > 2 && (longest == nil || len(row.Lines) > len(longest.Lines)) {
			longest = row
		}
	}
	if longest != nil {
		longest.Lines = append(longest.Lines[:len(longest.Lines)-2], "...")
	}
	return longest != nil
}

func (l *Layout) move(by image.Point) {
	l.Panel, l.TitleTop, l.HelpTop = l.Panel.Add(by), l.TitleTop+by.Y, l.HelpTop+by.Y
	for i := range l.Rows {
		row := &l.Rows[i]
		row.Area = row.Area.Add(by)
		if row.Adjust != nil {
			row.More = image.Rect(row.Area.Max.X-stepperWidth/2, row.Area.Min.Y, row.Area.Max.X, row.Area.Max.Y)
			row.Less = row.More.Sub(image.Pt(stepperWidth/2, 0))
		}
	}
}

func (l *Layout) selectRow(cursor int, editing bool) {
	for i := range l.Rows {
		if l.Rows[i].Active() {
			l.Rows[i].Selected, l.Rows[i].Editing = cursor == 0, cursor == 0 && editing
			cursor--
		}
	}
}

// Wrap breaks text into lines no wider than width. It breaks at a space, or else
// after the "#" of a link, so that a join code stays whole.
func Wrap(text string, width float64, measure func(string) float64) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for _, char := range strings.Join(strings.Fields(paragraph), " ") {
			if line != "" && measure(line+string(char)) > width {
				rest := ""
				at := strings.LastIndexAny(line, " #")
				if at > 0 && line[at-1] == ' ' {
					at-- // This "#" starts a word, and stays with it.
				}
				if at > 0 && char != ' ' {
					line, rest = line[:at+1], line[at+1:]
				}
				lines, line = append(lines, strings.TrimSpace(line)), rest
			}
			if line != "" || char != ' ' {
				line += string(char)
			}
		}
		lines = append(lines, line)
	}
	return lines
}
