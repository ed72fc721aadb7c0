package window

import (
	"image"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/platform"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// pageKind marks the pages that something else must know of.
type pageKind uint8

const (
	plainPage pageKind = iota
	titlePage
	lobbyPage
	pausePage
	questionPage
	alertPage
)

// Widths of pages.
const (
	narrow = 116
	medium = 250
	wide   = 352
)

type page struct {
	menu.Page
	kind pageKind
}

// The buttons of menus, which cannot be bound anew.
const (
	menuLeft sim.Input = 1 << iota
	menuRight
	menuUp
	menuDown
	menuErase
	menuChoose
	menuBack
	menuStart

	menuRepeats = menuLeft | menuRight | menuUp | menuDown | menuErase
)

// A held button repeats after repeatAfter, and then every repeatEvery.
const repeatAfter, repeatEvery = 400 * time.Millisecond, 80 * time.Millisecond

// pointerTime is how long after its last move the mouse counts as in use.
const pointerTime = 3 * time.Second

// menus is a stack of pages, and what works them.
type menus struct {
	pages []*page
	// covering says that a page had this frame's input.
	covering bool
	// capture gets the next control that is pressed, in place of the page.
	capture func(render.Control)

	controls      *render.Controls
	held, pressed sim.Input
	repeatAt      time.Time

	cursor, pointer image.Point
	moved, clicked  bool
	// touched says that the click was a finger's.
	touched bool
	// fingers came down since the page opened. One that was on the touch pad before chooses nothing.
	fingers []ebiten.TouchID
	movedAt time.Time
}

func newMenus() menus {
	names := []string{"left", "right", "up", "down", "erase", "choose", "back", "start"}
	return menus{controls: render.NewControls(names, render.Bindings{
		render.Key(ebiten.KeyLeft): menuLeft, render.Key(ebiten.KeyRight): menuRight,
		render.Key(ebiten.KeyUp): menuUp, render.Key(ebiten.KeyDown): menuDown, render.Key(ebiten.KeyTab): menuDown,
		render.Key(ebiten.KeyEnter): menuChoose, render.Key(ebiten.KeyNumpadEnter): menuChoose,
		render.Key(ebiten.KeyBackspace): menuErase, render.Key(ebiten.KeyEscape): menuBack,

		render.PadButton(ebiten.StandardGamepadButtonRightBottom): menuChoose,
		render.PadButton(ebiten.StandardGamepadButtonRightLeft):   menuChoose,
		render.PadButton(ebiten.StandardGamepadButtonRightRight):  menuBack,
		render.PadButton(ebiten.StandardGamepadButtonCenterRight): menuStart,
	}.WithPadDirections(menuLeft, menuRight, menuUp, menuDown))}
}

// read takes this frame's buttons and pointer.
func (m *menus) read() {
	m.controls.Update()
	held, now := m.controls.Input(render.AnySeat), time.Now()
	for key, button := range map[ebiten.Key]sim.Input{
		ebiten.KeyA: menuLeft, ebiten.KeyD: menuRight, ebiten.KeyW: menuUp, ebiten.KeyS: menuDown, ebiten.KeySpace: menuChoose,
	} {
		if ebiten.IsKeyPressed(key) && !m.typing() {
			held |= button
		}
	}
	m.pressed, m.held = held&^m.held, held
	if m.pressed != 0 {
		m.repeatAt = now.Add(repeatAfter)
	} else if now.After(m.repeatAt) {
		m.pressed, m.repeatAt = held&menuRepeats, now.Add(repeatEvery)
	}

	cursor := image.Pt(ebiten.CursorPosition())
	// The first position is where the mouse lay when the window opened.
	m.moved = cursor != m.cursor && m.cursor != image.Point{}
	m.cursor, m.pointer = cursor, cursor
	m.clicked, m.touched = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft), false
	if m.moved {
		m.movedAt = now
	}
	// A finger chooses as it lifts, since only then does a browser allow a copy.
	for _, id := range inpututil.AppendJustPressedTouchIDs(nil) {
		m.pointer, m.moved, m.fingers = image.Pt(ebiten.TouchPosition(id)), true, append(m.fingers, id)
	}
	for _, id := range inpututil.AppendJustReleasedTouchIDs(nil) {
		if i := slices.Index(m.fingers, id); i >= 0 {
			m.fingers = slices.Delete(m.fingers, i, i+1)
			m.pointer, m.clicked, m.touched = image.Pt(inpututil.TouchPositionInPreviousTick(id)), true, true
		}
	}
}

func (m *menus) did(button sim.Input) bool { return m.pressed&button != 0 }

func (m *menus) axis(less, more sim.Input) int {
	switch {
	case m.did(less):
		return -1
	case m.did(more):
		return 1
	}
	return 0
}

func (m *menus) top() *page {
	if len(m.pages) == 0 {
		return nil
	}
	return m.pages[len(m.pages)-1]
}

func (m *menus) typing() bool { return m.top() != nil && m.top().Editing }

// open puts a page on top. Going back closes it, unless its Back is changed.
func (m *menus) open(kind pageKind, title string, width int, rows func() []menu.Row) *page {
	p := &page{menu.Page{Title: title, Width: width, Rows: rows, Back: m.back}, kind}
	m.pages, m.capture, m.fingers = append(m.pages, p), nil, nil
	return p
}

func (m *menus) back() { m.pages = m.pages[:len(m.pages)-1] }

func (m *menus) backRow() menu.Row { return menu.Row{Label: "Back", Choose: m.back} }

func (m *menus) has(kind pageKind) bool {
	return slices.ContainsFunc(m.pages, func(p *page) bool { return p.kind == kind })
}

// closeFrom closes the lowest page of a kind, and all above it.
func (m *menus) closeFrom(kind pageKind) {
	if at := slices.IndexFunc(m.pages, func(p *page) bool { return p.kind == kind }); at >= 0 {
		m.pages, m.capture = m.pages[:at], nil
	}
}

func (g *game) handleMenu() {
	m := &g.menus
	top := m.top()
	if m.capture != nil {
		g.captureControl()
		return
	}
	if top.kind == pausePage && g.pauseKeys() {
		return
	}
	layout := g.layout(top)
	in := menu.Input{
		Move: m.axis(menuUp, menuDown), Adjust: m.axis(menuLeft, menuRight),
		Choose: m.did(menuChoose | menuStart), Back: m.did(menuBack), Erase: m.did(menuErase),
		Clear:   inpututil.IsKeyJustPressed(ebiten.KeyDelete),
		Pointer: m.pointer.Div(menuZoom(g.runner.Height)), Moved: m.moved, Clicked: m.clicked,
	}
	// Control with Alt is how Windows reports AltGr, which types.
	command := ebiten.IsKeyPressed(ebiten.KeyMeta) || ebiten.IsKeyPressed(ebiten.KeyControl) && !ebiten.IsKeyPressed(ebiten.KeyAlt)
	if !command {
		in.Typed = string(ebiten.AppendInputChars(nil))
	}
	if command && inpututil.IsKeyJustPressed(ebiten.KeyV) {
		g.pasteInto(top, layout)
	}
	top.Handle(in, layout)
	// A phone brings up its keyboard only for the browser's own dialog.
	if m.touched && top.Editing && m.top() == top {
		field := g.layout(top).Selected()
		top.Editing = false
		field.Edit(menu.OneLine(askForText(field.Label, field.Value)))
	}
}

// pasteInto fills the field under the cursor, or else the page's first.
func (g *game) pasteInto(p *page, layout menu.Layout) {
	edit := layout.Selected().Edit
	p.Editing = edit != nil
	for _, row := range layout.Rows {
		if edit == nil {
			edit = row.Edit
		}
	}
	if edit != nil {
		g.paste(edit)
	}
}

func (g *game) paste(edit func(string)) {
	go func() {
		text, err := platform.Paste()
		g.later <- func() {
			if text = strings.TrimSpace(menu.OneLine(text)); err != nil {
				g.alert("Nothing was pasted", err.Error())
			} else if text == "" {
				g.mention("There is no text to paste")
			} else {
				edit(text)
			}
		}
	}()
}

func (g *game) copyRow(label, text string) menu.Row {
	return menu.Row{Label: label, Choose: func() {
		if err := platform.Copy(text); err != nil {
			g.alert("Nothing was copied", err.Error())
		} else {
			g.mention("Copied")
		}
	}}
}
