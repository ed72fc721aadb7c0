package window

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/cmd/game/internal/framedata"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// boxes draws the slices that the rules collide.
func (p painter) boxes(w *sim.World) {
	for _, kind := range []struct {
		slice string
		hue   hue
	}{{"hurt", green}, {"hit", red}} {
		for e, shown := range anim.All(w) {
			line, err := anim.FindClip(w, shown.Clip)
			if err != nil {
				continue
			}
			for box := range anim.Boxes(w, e, line.Sheet().SliceID(kind.slice)) {
				x, y := pixels(box.Min)
				width, height := pixels(box.Max.Sub(box.Min))
				p.veil(math.Round(x), math.Round(y), width, height, kind.hue, 0.25)
				p.outline(math.Round(x), math.Round(y), width, height, kind.hue)
			}
		}
	}
}

func (g *game) drawFrameData(p painter, w *sim.World) {
	const top, width = 32, 176
	hues := [...]hue{framedata.Harmless: slate, framedata.Startup: green, framedata.Active: red, framedata.Recovery: blue}
	for side, e := range g.duel.Bout.Get(w).Fighters {
		h, f, move := half{p, side}, g.fighter(w, side), framedata.Of(w, e)
		left := h.x(3, width) + 3
		p.veil(left-3, top, width, 42, night, 0.8)
		p.text(fmt.Sprintf("%s  %d/%d  frame %d", move.Name, move.Now+1, len(move.Ticks), anim.FrameOf(w, e)), left, top+1, render.AlignLeft, white)
		cell := min(4, (width-6)/float64(len(move.Ticks)))
		for i, phase := range move.Ticks {
			p.box(left+cell*float64(i), top+13, max(1, cell-1), 5, hues[phase])
		}
		p.box(left+cell*float64(move.Now), top+12, max(1, cell-1), 7, white)
		if move.Count(framedata.Active) > 0 {
			for i, name := range []string{"startup", "active", "recovery"} {
				phase := framedata.Startup + framedata.Phase(i)
				p.text(fmt.Sprint(name, " ", move.Count(phase)), left+54*float64(i), top+20, render.AlignLeft, hues[phase])
			}
		}
		state := fmt.Sprintf("health %d  stun %d", f.Health, f.Stun)
		if a := g.scene.advantage; anim.Frozen(w, e) {
			state += "  hitstop"
		} else if a.Known && a.Attacker == side {
			state += fmt.Sprintf("  advantage %+d", a.Ticks)
		}
		p.text(state, left, top+30, render.AlignLeft, grey)
	}
	p.veil(middle-90, top+43, 180, lineHeight, night, 0.8)
	p.text(fmt.Sprintf("tick %d  hash %016x", w.Tick(), w.Hash()), middle, top+43, render.AlignCenter, white)
}

func (p painter) network(s netplay.Stats, view string, top float64) {
	const width = 216
	lines := []string{
		fmt.Sprintf("ping %v  jitter %v  loss %.0f%%", s.Ping.Round(time.Millisecond), s.Jitter.Round(time.Millisecond), 100*s.Loss),
		fmt.Sprintf("tick %d  confirmed %d  agreed %d", s.Tick, s.Confirmed, s.Agreed),
		fmt.Sprintf("%s view  delay %d  ahead %d/%d", view, s.Delay, s.Depth, s.Window),
		fmt.Sprintf("rollbacks %d (%d ticks)  stalls %d", s.Rollbacks, s.Resimulated, s.Stalls),
	}
	p.veil((duel.Width-width)/2, top, width, float64(len(lines)*lineHeight+2), night, 0.8)
	p.text(strings.Join(lines, "\n"), middle, top+1, render.AlignCenter, white)
}
