package menu_test

import (
	"image"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/menu"
)

// measure gives every character 10 pixels.
func measure(text string) float64 { return float64(10 * len(text)) }

func screen() menu.Screen {
	return menu.Screen{Area: image.Rect(0, 0, 300, 200), RowHeight: 20, Measure: measure}
}

// form is a page with one row of each kind, and what was done to it.
type form struct {
	menu.Page
	notes          []menu.Row
	name           string
	number, chosen int
	sent, closed   bool
}

func newForm() *form {
	f := &form{}
	f.Page = menu.Page{Width: 200, Back: func() { f.closed = true }, Rows: func() []menu.Row {
		return append(f.notes,
			menu.Row{Label: "go", Choose: func() { f.chosen++ }},
			menu.Row{Label: "number", Adjust: func(step int) { f.number += step }},
			menu.Row{Label: "name", Value: f.name, Edit: func(text string) { f.name = text }, Choose: func() { f.sent = true }})
	}}
	return f
}

func (f *form) do(inputs ...menu.Input) {
	for _, in := range inputs {
		f.Handle(in, f.Layout(screen()))
	}
}

func (f *form) at() string { return f.Layout(screen()).Selected().Label }

func TestButtonsWorkEachKindOfRow(t *testing.T) {
	f := newForm()

	f.do(menu.Input{Choose: true}, menu.Input{Adjust: 1}, menu.Input{Move: 1}, menu.Input{Adjust: -1}, menu.Input{Adjust: -1}, menu.Input{Choose: true})
	assert.Equal(t, []int{1, -1}, []int{f.chosen, f.number})

	f.do(menu.Input{Move: -1}, menu.Input{Move: -1})
	assert.Equal(t, "name", f.at(), "the cursor goes round")

	f.do(menu.Input{Back: true})
	assert.True(t, f.closed)
}

func TestAFieldTakesTextOnlyOnceChosen(t *testing.T) {
	f := newForm()

	f.do(menu.Input{Move: -1}, menu.Input{Typed: "w"}, menu.Input{Choose: true, Typed: " "}, menu.Input{Typed: "a\x1b\tbé"}, menu.Input{Erase: true})
	assert.Equal(t, "a b", f.name)
	assert.False(t, f.sent)

	f.do(menu.Input{Choose: true, Typed: "c"}, menu.Input{Typed: "d"})
	assert.Equal(t, "a bc", f.name)
	assert.True(t, f.sent)
}

func TestAPointerWorksTheRowUnderIt(t *testing.T) {
	// The panel is 200x76, at (50, 62), so the rows run from x = 58 to 242, and start at y = 70, 90 and 110.
	f := newForm()
	click := func(x, y int) menu.Input { return menu.Input{Pointer: image.Pt(x, y), Clicked: true} }

	f.do(click(60, 70), click(57, 70), click(170, 95), click(170, 95), click(235, 95), click(170, 95))
	assert.Equal(t, []int{1, -2}, []int{f.chosen, f.number})

	f.do(menu.Input{Pointer: image.Pt(100, 115), Moved: true})
	assert.Equal(t, "name", f.at())
	assert.False(t, f.Editing)
}

func TestTheCursorStaysWhileNotesComeAndGo(t *testing.T) {
	f := newForm()
	f.do(menu.Input{Move: 1})

	f.notes = []menu.Row{{Label: "P2", Value: "here"}, {Label: "P3", Value: "here"}}

	assert.Equal(t, "number", f.at())
}

func TestALongTextIsCutSoThatThePageFits(t *testing.T) {
	f := newForm()
	f.notes = []menu.Row{{Label: strings.Repeat("many words ", 200)}}

	l := f.Layout(screen())

	require.True(t, l.Panel.In(screen().Area), "%v", l.Panel)
	assert.Equal(t, "...", l.Rows[0].Lines[len(l.Rows[0].Lines)-1])
	assert.True(t, l.Rows[3].Area.In(l.Panel))
}

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"one two  three\n\nfour": {"one two", "three", "", "four"},
		"12345678 9":             {"12345678", "9"},
		"a.b/#CO-DE":             {"a.b/#", "CO-DE"},
		"as in #CO-DE":           {"as in", "#CO-DE"},
		"unbreakable":            {"unbreaka", "ble"},
	} {
		assert.Equal(t, want, menu.Wrap(text, 80, measure))
	}
}
