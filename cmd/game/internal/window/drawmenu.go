package window

import (
	"image"
	"strings"
	"time"

	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
)

// The heights of the screen in an upright window.
const uprightLeast, uprightMost = 560, 860

// logoHeight is the room that the title's menu leaves for the game's name.
const logoHeight = 62

func stageArea() image.Rectangle { return image.Rect(0, 0, duel.Width, duel.Height) }

// menuZoom doubles the menus of an upright screen, which is a phone's, to suit a finger.
func menuZoom(screenHeight int) int {
	if screenHeight > duel.Height {
		return 2
	}
	return 1
}

func (g *game) layout(p *page) menu.Layout {
	zoom := menuZoom(g.runner.Height)
	screen := menu.Screen{Area: image.Rect(2, 2, duel.Width/zoom-2, g.runner.Height/zoom-2), RowHeight: 15, Measure: textWidth}
	if zoom > 1 || g.touch.shown {
		screen.RowHeight = 22
	}
	if p.kind == titlePage && zoom > 1 {
		screen.Area.Min.Y, p.Width = duel.Height/zoom, medium
	} else if p.kind == titlePage {
		screen.Area.Min.Y, p.Width = logoHeight, narrow
	}
	return p.Layout(screen)
}

func (g *game) drawMenus(p painter) {
	zoom := menuZoom(g.runner.Height)
	size := image.Pt(duel.Width, g.runner.Height).Div(zoom)
	p.Camera.Zoom = float64(zoom)
	if top := g.menus.top(); top != nil {
		if top.kind != titlePage {
			p.veil(0, 0, float64(size.X), float64(size.Y), night, 0.4)
		}
		p.page(top.Title, g.layout(top))
	}
	g.toast.draw(p, size)
	p.Camera = render.Camera{}
}

func toRect(r image.Rectangle) render.Rect {
	return render.Rect{X: float64(r.Min.X), Y: float64(r.Min.Y), W: float64(r.Dx()), H: float64(r.Dy())}
}

func (p painter) page(title string, l menu.Layout) {
	panel := toRect(l.Panel)
	centre := panel.X + float64(l.Panel.Dx()/2)
	p.NineSlice(p.screen, p.look.panel, panel, render.Style{})
	if font, _ := p.look.medium.Get(); font != nil && font.Width(strings.ToUpper(title)) <= panel.W-12 {
		p.heading(title, centre, float64(l.TitleTop), render.AlignCenter)
	} else {
		p.text(strings.ToUpper(title), centre, float64(l.TitleTop+5), render.AlignCenter, gold)
	}
	for _, row := range l.Rows {
		p.row(row, centre)
	}
	p.text(strings.Join(l.Help, "\n"), centre, float64(l.HelpTop), render.AlignCenter, grey)
}

func (p painter) row(row menu.Placed, centre float64) {
	const inset = 5
	area := toRect(row.Area)
	left, right, y := area.X+inset, area.X+area.W-inset, area.Y
	label := [...]hue{menu.Plain: white, menu.Faint: grey, menu.Bright: gold, menu.Warning: red}[row.Tone]
	value := grey
	if row.Active() {
		y += float64((row.Area.Dy() - lineHeight + 1) / 2)
		value = gold
		p.box(area.X, area.Y+1, area.W, area.H-1, dusk)
	}
	if row.Selected {
		p.box(area.X, area.Y+1, area.W, area.H-1, wine)
		p.box(area.X, area.Y+1, 2, area.H-1, gold)
		p.box(area.X+area.W-2, area.Y+1, 2, area.H-1, gold)
	}
	switch {
	case row.Edit != nil:
		p.text(row.Label, left, y, render.AlignLeft, label)
		p.fieldValue(row, left+38, right, y)
	case row.Adjust != nil:
		p.text(row.Label, left, y, render.AlignLeft, label)
		p.text("<", float64(row.Less.Min.X+inset), y, render.AlignLeft, white)
		p.text(row.Value, float64(row.More.Min.X), y, render.AlignCenter, value)
		p.text(">", right, y, render.AlignRight, white)
	case row.Value != "":
		p.text(head(row.Label, right-left-textWidth(row.Value)-inset), left, y, render.AlignLeft, label)
		p.text(row.Value, right, y, render.AlignRight, value)
	default:
		p.text(strings.Join(row.Lines, "\n"), centre, y, render.AlignCenter, label)
	}
}

func (p painter) fieldValue(row menu.Placed, left, right, y float64) {
	p.box(left, y-1, right-left, lineHeight+1, night)
	shown := tail(printable(row.Value), right-left-6)
	if shown == "" {
		p.text(head(row.Placeholder, right-left-6), left+3, y, render.AlignLeft, dim)
	}
	p.text(shown, left+1, y, render.AlignLeft, gold)
	if row.Editing && time.Now().UnixMilli()/500%2 == 0 {
		p.box(left+textWidth(shown)+2, y, 1, lineHeight-1, white)
	}
}

// printable puts a question mark for each character that the font lacks.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if char > '~' || char < ' ' && char != '\n' {
			return '?'
		}
		return char
	}, text)
}

// head and tail are as much of printable text's start or end as fits a width.
func head(text string, width float64) string {
	if textWidth(text) <= width {
		return text
	}
	return text[:fitting(len(text), width-textWidth(".."), func(n int) string { return text[:n] })] + ".."
}

func tail(text string, width float64) string {
	return text[len(text)-fitting(len(text), width, func(n int) string { return text[len(text)-n:] }):]
}

func fitting(most int, width float64, part func(length int) string) (length int) {
	for length < most && textWidth(part(length+1)) <= width {
		length++
	}
	return length
}
