package window

import (
	"fmt"
	"strings"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

const (
	barLeft, barTop, barWidth, barHeight = 32, 8, 140, 9
	lowHealth                            = duel.MaxHealth / 4
)

// bar is the memory of a health bar.
type bar struct {
	// trail is the health before the combo, and drains once that is over.
	trail int16
	// combo stays up for comboTicks more.
	combo      int16
	comboTicks int
}

func (b *bar) follow(f *duel.Fighter) {
	if f.Combo == 0 || f.Health == 0 {
		b.trail--
	}
	b.trail = max(b.trail, f.Health)
	b.comboTicks = max(0, b.comboTicks-1)
	if f.Combo > 1 {
		b.combo, b.comboTicks = f.Combo, duel.Rate*2/3
	}
}

// half draws on one side of the screen, with x measured from that side's edge.
type half struct {
	painter
	side int
}

func (h half) x(fromEdge, width float64) float64 {
	if h.side == 1 {
		return duel.Width - fromEdge - width
	}
	return fromEdge
}

func (h half) align() render.Align {
	return [2]render.Align{render.AlignLeft, render.AlignRight}[h.side]
}

func (h half) box(x, y, width, height float64, c hue) {
	h.painter.box(h.x(x, width), y, width, height, c)
}

func (h half) text(text string, x, y float64, c hue) {
	h.painter.text(text, h.x(x, 0), y, h.align(), c)
}

func (h half) framed(x, y, width, height float64, inside hue) {
	h.box(x-2, y-2, width+4, height+4, night)
	h.box(x-1, y-1, width+2, height+2, 0xe8dcc8)
	h.box(x, y, width, height, inside)
}

func (g *game) drawStatus(p painter, w *sim.World) {
	b := g.duel.Bout.Get(w)
	for side := range b.Fighters {
		g.drawSide(half{p, side}, w, b)
	}
	clock := fmt.Sprintf("%02d", b.Seconds())
	if b.Options.Training {
		clock = "--"
	}
	p.NineSlice(p.screen, p.look.panel, render.Rect{X: middle - 17, Y: 2, W: 34, H: 27}, render.Style{})
	p.heading(clock, middle, 7, render.AlignCenter)

	if waiting := g.waiting(w, b); waiting != "" {
		const top = duel.Height - 4*lineHeight
		p.text(waiting, middle, top, render.AlignCenter, gold)
	}
	if text, age := g.banner(w, b); text != "" {
		// It slams down from twice the size.
		scale := 1 + max(0, 1-float64(age)/6)
		p.Text(p.screen, p.look.large, text, middle, 72-20*scale, render.AlignCenter, render.Style{ScaleX: scale, ScaleY: scale})
	}
	if b.Phase == duel.MatchOver && b.Elapsed >= duel.Rate {
		p.text("The next match starts soon, or on an attack", middle, 94, render.AlignCenter, white)
	}
}

// waiting names those who sit this match out, in the order of their turns.
func (g *game) waiting(w *sim.World, b *duel.Bout) string {
	var names []string
	for _, player := range b.Queue.Players[:b.Queue.Len] {
		if w.Input(int(player))&sim.Disconnected == 0 {
			names = append(names, g.mode.label(player))
		}
	}
	if names == nil {
		return ""
	}
	return "Next up: " + strings.Join(names, ", ")
}

func (g *game) drawSide(h half, w *sim.World, b *duel.Bout) {
	f, memory := g.fighter(w, h.side), g.scene.bars[h.side]
	h.framed(barLeft, barTop, barWidth, barHeight, 0x302040)
	fill := func(health int16, y, height float64, c hue) {
		width := float64((int(health)*barWidth + duel.MaxHealth - 1) / duel.MaxHealth)
		h.box(barLeft+barWidth-width, barTop+y, width, height, c)
	}
	fill(memory.trail, 0, barHeight, 0xd82838)
	tones := [3]hue{0xfff4a0, gold, 0xf09828}
	if f.Health <= lowHealth && w.Tick()/20%2 == 0 {
		tones = [3]hue{0xffd0a0, 0xff8c40, 0xe05828}
	}
	fill(f.Health, 0, barHeight, tones[1])
	fill(f.Health, 1, 2, tones[0])
	fill(f.Health, barHeight-3, 3, tones[2])

	h.framed(5, 5, 22, 22, [2]hue{0xa83848, 0x3058a8}[h.side])
	face := 0
	if f.Combo > 0 || f.Health == 0 {
		face = 1
	}
	h.Sprite(h.screen, render.Cell(h.look.portraits, face), h.x(5, 0), 5, render.Style{FlipX: h.side == 1, Recolor: h.look.corners[h.side]})
	h.text(g.mode.label(b.Players[h.side]), barLeft-1, 20, white)
	for round := range int8(duel.RoundsToWin) {
		lamp := hue(0x302040)
		if round < b.Wins[h.side] {
			lamp = red
		}
		h.framed(barLeft+barWidth-6-10*float64(round), 22, 4, 4, lamp)
	}
	if taken := g.scene.bars[1-h.side]; taken.comboTicks > 0 && !g.showBoxes {
		h.heading(fmt.Sprintf("%d hits", taken.combo), h.x(8, 0), 72, h.align())
	}
}

// banner returns the words across the screen, and for how many ticks they have been there.
func (g *game) banner(w *sim.World, b *duel.Bout) (text string, age int32) {
	const fightTicks, verdictTicks = 36, 100
	switch {
	case b.Phase == duel.Ready && b.Options.Training:
		return "TRAINING", b.Elapsed
	case b.Phase == duel.Ready && min(b.Wins[0], b.Wins[1]) == duel.RoundsToWin-1:
		return "FINAL ROUND", b.Elapsed
	case b.Phase == duel.Ready:
		return fmt.Sprintf("ROUND %d", b.Round), b.Elapsed
	case b.Phase == duel.Fighting && b.Elapsed < fightTicks:
		return "FIGHT!", b.Elapsed
	case b.Phase == duel.Fighting:
		return "", 0
	case b.Phase == duel.MatchOver && b.Winner != duel.Nobody:
		name, _, _ := strings.Cut(g.mode.label(b.Players[b.Winner]), " ")
		return strings.ToUpper(name) + " WINS", b.Elapsed
	case b.Phase == duel.MatchOver:
		return "DRAW", b.Elapsed
	case b.Elapsed >= verdictTicks && b.Winner != duel.Nobody && g.fighter(w, int(b.Winner)).Health == duel.MaxHealth && g.knockedOut(w) != nil:
		return "PERFECT", b.Elapsed - verdictTicks
	case b.Elapsed >= verdictTicks:
		return "", 0
	case g.knockedOut(w) == nil:
		return "TIME", b.Elapsed
	case b.Elapsed >= closeUpTicks:
		return "K.O.", b.Elapsed - closeUpTicks
	}
	return "", 0
}
