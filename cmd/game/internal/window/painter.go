package window

import (
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim/fixed"
)

// hue is a colour as 0xRRGGBB.
type hue uint32

const (
	white hue = 0xffffff
	grey  hue = 0xb8b0d0
	dim   hue = 0x786c98
	dusk  hue = 0x2e2246
	wine  hue = 0x8c2448
	slate hue = 0x504468
	night hue = 0x160e22
	gold  hue = 0xffd040
	red   hue = 0xff5850
	green hue = 0x58e888
	blue  hue = 0x58b8ff
)

const (
	middle     = duel.Width / 2
	lineHeight = menu.LineHeight
)

func (h hue) faded(opacity float64) color.NRGBA {
	return color.NRGBA{uint8(h >> 16), uint8(h >> 8), uint8(h), uint8(255 * opacity)}
}

func (h hue) tint(opacity float64) (style render.Style) {
	style.Color.ScaleWithColor(h.faded(opacity))
	return style
}

func pixels(v fixed.Vec) (x, y float64) { return v.X.Float64(), v.Y.Float64() }

// painter draws on one frame.
type painter struct {
	*render.Renderer
	screen *ebiten.Image
	look   *look
}

func (p painter) upright() bool { return p.screen.Bounds().Dy() > duel.Height }

func (p painter) box(x, y, width, height float64, h hue) { p.veil(x, y, width, height, h, 1) }

func (p painter) veil(x, y, width, height float64, h hue, opacity float64) {
	p.Fill(p.screen, render.Rect{X: x, Y: y, W: width, H: height}, h.faded(opacity), render.Style{})
}

func (p painter) outline(x, y, width, height float64, h hue) {
	p.box(x, y, width, 1, h)
	p.box(x, y+height-1, width, 1, h)
	p.box(x, y, 1, height, h)
	p.box(x+width-1, y, 1, height, h)
}

func (p painter) text(text string, x, y float64, align render.Align, h hue) {
	p.Text(p.screen, render.BuiltinFont(), text, x, y, align, h.tint(1))
}

func (p painter) heading(text string, x, y float64, align render.Align) {
	p.Text(p.screen, p.look.medium, strings.ToUpper(text), x, y, align, render.Style{})
}

// card says why a match stands still.
func (p painter) card(title, text string) {
	const top = duel.Height/2 - 24
	p.veil(0, 0, duel.Width, duel.Height, night, 0.4)
	p.NineSlice(p.screen, p.look.panel, render.Rect{X: middle - 110, Y: top, W: 220, H: 48}, render.Style{})
	p.heading(title, middle, top+8, render.AlignCenter)
	p.text(text, middle, top+30, render.AlignCenter, white)
}

// hint writes a line along the bottom of the screen. Each pair of words is a key and what it does.
func (p painter) hint(row int, pairs ...string) {
	const gap = 9
	y, total := float64(duel.Height-lineHeight*(row+1)), 0.0
	for i := 0; i < len(pairs); i += 2 {
		total += textWidth(pairs[i]) + 3 + textWidth(pairs[i+1]) + gap
	}
	p.veil(0, y, duel.Width, lineHeight, night, 0.55)
	x := float64(int(middle - total/2 + gap/2))
	for i := 0; i < len(pairs); i += 2 {
		p.text(pairs[i], x, y, render.AlignLeft, gold)
		x += textWidth(pairs[i]) + 3
		p.text(pairs[i+1], x, y, render.AlignLeft, grey)
		x += textWidth(pairs[i+1]) + gap
	}
}

func textWidth(text string) float64 {
	font, _ := render.BuiltinFont().Get()
	return font.Width(text)
}

func (p painter) loadingBar(fraction float64) {
	const width, top = 160, duel.Height / 2
	p.text("Loading", middle, top-14, render.AlignCenter, grey)
	p.outline(middle-width/2-2, top-2, width+4, 8, slate)
	p.box(middle-width/2, top, width*fraction, 4, gold)
}
