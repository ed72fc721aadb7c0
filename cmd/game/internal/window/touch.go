package window

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// touchPad is a stick and four buttons on the screen. It is shown from a touch until a key is pressed.
type touchPad struct {
	shown bool
	held  sim.Input
	stick touchZone
	// buttons are in the order of attackButtons.
	buttons [4]touchZone
}

type touchZone struct{ x, y, radius float64 }

func attackButtons() [4]sim.Input { return [4]sim.Input{duel.Light, duel.Medium, duel.Heavy, shortcut} }

func (t *touchPad) place(screenHeight int) {
	radius, y := 38.0, duel.Height-46.0
	if screenHeight > duel.Height {
		radius, y = 84, float64(duel.Height+screenHeight)/2+20
	}
	t.stick = touchZone{radius + 10, y, radius}
	// The buttons stand where a gamepad has X, Y, B and A.
	for i, at := range [4][2]float64{{-1, 0}, {0, -1}, {1, 0}, {0, 1}} {
		t.buttons[i] = touchZone{duel.Width - t.stick.x + at[0]*radius*0.64, y + at[1]*radius*0.64, radius * 0.4}
	}
}

func (t *touchPad) update(screenHeight int) {
	t.place(screenHeight)
	touches := ebiten.AppendTouchIDs(nil)
	t.shown = len(touches) > 0 || t.shown && len(inpututil.AppendJustPressedKeys(nil)) == 0
	t.held = 0
	for _, id := range touches {
		x, y := ebiten.TouchPosition(id)
		t.held |= t.at(float64(x), float64(y))
	}
}

// at returns what a finger holds. Each zone reaches past its picture, since a thumb drifts.
func (t *touchPad) at(x, y float64) (held sim.Input) {
	dx, dy := x-t.stick.x, y-t.stick.y
	if distance := math.Hypot(dx, dy); x < middle && distance > t.stick.radius/5 && distance < 1.7*t.stick.radius {
		// Each of the eight directions has an eighth of the circle.
		least := distance * math.Sin(math.Pi/8)
		for button, lean := range map[sim.Input]float64{duel.Left: -dx, duel.Right: dx, duel.Up: -dy, duel.Down: dy} {
			if lean > least {
				held |= button
			}
		}
		return held
	}
	nearest := 1.6 * t.buttons[0].radius
	for i, zone := range t.buttons {
		if distance := math.Hypot(x-zone.x, y-zone.y); distance < nearest {
			nearest, held = distance, attackButtons()[i]
		}
	}
	return held
}

func (g *game) drawTouchPad(p painter) {
	t := &g.touch
	if !t.shown || len(g.seats) == 0 {
		return
	}
	opacity, zoom := 0.6, float64(menuZoom(g.runner.Height))
	if p.upright() {
		opacity = 1
	}
	circle := func(zone touchZone, h hue, opacity float64) {
		style := h.tint(opacity)
		style.ScaleX = 2 * zone.radius / float64(max(1, p.look.disc.Size().X))
		style.ScaleY = style.ScaleX
		p.Sprite(p.screen, p.look.disc, zone.x, zone.y, style)
	}
	button := func(zone touchZone, input sim.Input, label string, h hue) {
		if t.held&input != 0 {
			h = gold
		}
		circle(zone, h, opacity)
		p.Text(p.screen, render.BuiltinFont(), label, zone.x, zone.y-4.5*zoom, render.AlignCenter, render.Style{ScaleX: zoom, ScaleY: zoom})
	}
	circle(t.stick, dusk, opacity)
	for i, at := range [4][2]float64{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		zone := touchZone{t.stick.x + at[0]*t.stick.radius*0.62, t.stick.y + at[1]*t.stick.radius*0.62, t.stick.radius * 0.3}
		button(zone, duel.Left<<i, [...]string{"<", ">", "jump", "duck"}[i], dim)
	}
	for i, zone := range t.buttons {
		button(zone, attackButtons()[i], [...]string{"light", "mid", "heavy", "fire"}[i], [...]hue{0x3068b0, 0xb08820, 0xb03040, 0x309058}[i])
	}
}
