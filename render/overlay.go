package render

import (
	"fmt"
	"image/color"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render/internal/framedata"
	"github.com/sameframe/sameframe/sim"
)

// Boxes outlines and shades every live slice of one name, such as "hit", on every
// animated entity: the areas that [anim.Boxes] gives the rules. w may be nil.
func (r *Renderer) Boxes(dst *ebiten.Image, w *sim.World, slice string, c color.Color) {
	if w == nil {
		return
	}
	var shade Style
	shade.Color.ScaleAlpha(0.25)
	// The outline is one pixel of the picture at any zoom.
	edge := 1 / orOne(r.Camera.Zoom)
	for e, shown := range anim.All(w) {
		line, err := anim.FindClip(w, shown.Clip)
		if err != nil {
			continue
		}
		for box := range anim.Boxes(w, e, line.Sheet().SliceID(slice)) {
			size := box.Max.Sub(box.Min)
			x, y := math.Round(box.Min.X.Float64()/edge)*edge, math.Round(box.Min.Y.Float64()/edge)*edge
			width, height := size.X.Float64(), size.Y.Float64()
			r.Fill(dst, Rect{x, y, width, height}, c, shade)
			for _, side := range [...]Rect{{x, y, width, edge}, {x, y + height - edge, width, edge}, {x, y, edge, height}, {x + width - edge, y, edge, height}} {
				r.Fill(dst, side, c, Style{})
			}
		}
	}
}

// FrameMeter shows an entity's clip on a dark panel, with a cell for each tick:
// green before the first on which a slice named hitbox is live, red while one is,
// and blue after. It takes 30 pixels of the area's height, and its text 170 of
// the width. w may be nil.
func (r *Renderer) FrameMeter(dst *ebiten.Image, w *sim.World, e sim.Entity, hitbox string, area Rect) {
	if w == nil {
		return
	}
	r.panel(dst, area)
	move := framedata.Of(w, e, hitbox)
	if len(move.Ticks) == 0 {
		return
	}
	phases := [...]struct {
		name  string
		color color.RGBA
	}{
		framedata.Harmless: {"", color.RGBA{0x50, 0x44, 0x68, 0xff}},
		framedata.Startup:  {"startup", color.RGBA{0x58, 0xe8, 0x88, 0xff}},
		framedata.Active:   {"active", color.RGBA{0xff, 0x58, 0x50, 0xff}},
		framedata.Recovery: {"recovery", color.RGBA{0x58, 0xb8, 0xff, 0xff}},
	}
	left, top := area.X+panelMargin, area.Y
	r.caption(dst, fmt.Sprintf("%s  %d/%d  frame %d", move.Name, move.Now+1, len(move.Ticks), anim.FrameOf(w, e)), left, top+1, color.White)
	cell := min(4, (area.W-2*panelMargin)/float64(len(move.Ticks)))
	for i, phase := range move.Ticks {
		r.Fill(dst, Rect{left + cell*float64(i), top + 13, max(1, cell-1), 5}, phases[phase].color, Style{})
	}
	r.Fill(dst, Rect{left + cell*float64(move.Now), top + 12, max(1, cell-1), 7}, color.White, Style{})
	if move.Count(framedata.Active) == 0 {
		return
	}
	for phase := framedata.Startup; phase <= framedata.Recovery; phase++ {
		r.caption(dst, fmt.Sprint(phases[phase].name, " ", move.Count(phase)), left+54*float64(phase-framedata.Startup), top+20, phases[phase].color)
	}
}

// NetworkStats shows a session's ping, ticks, delay and rollbacks on a dark panel.
// It takes 42 pixels of the area's height, and about 200 of its width.
func (r *Renderer) NetworkStats(dst *ebiten.Image, s netplay.Stats, area Rect) {
	r.panel(dst, area)
	text := fmt.Sprintf("ping %v  jitter %v  loss %.0f%%\n", s.Ping.Round(time.Millisecond), s.Jitter.Round(time.Millisecond), 100*s.Loss) +
		fmt.Sprintf("tick %d  confirmed %d  agreed %d\n", s.Tick, s.Confirmed, s.Agreed) +
		fmt.Sprintf("delay %d  ahead %d/%d\n", s.Delay, s.Depth, s.Window) +
		fmt.Sprintf("rollbacks %d (%d ticks)  stalls %d", s.Rollbacks, s.Resimulated, s.Stalls)
	r.caption(dst, text, area.X+panelMargin, area.Y+1, color.White)
}

const panelMargin = 3

func (r *Renderer) panel(dst *ebiten.Image, area Rect) {
	r.Fill(dst, area, color.NRGBA{0x16, 0x0e, 0x22, 0xcc}, Style{})
}

func (r *Renderer) caption(dst *ebiten.Image, text string, x, y float64, c color.Color) {
	var style Style
	style.Color.ScaleWithColor(c)
	r.Text(dst, BuiltinFont(), text, x, y, AlignLeft, style)
}
