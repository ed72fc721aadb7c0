package window

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func (g *game) drawFrameData(p painter, w *sim.World) {
	const top, width = 32, 176
	for side, e := range g.duel.Bout.Get(w).Fighters {
		left, f := half{p, side}.x(3, width), g.fighter(w, side)
		p.FrameMeter(p.screen, w, e, "hit", render.Rect{X: left, Y: top, W: width, H: 42})
		state := fmt.Sprintf("health %d  stun %d", f.Health, f.Stun)
		if a := g.scene.advantage; anim.Frozen(w, e) {
			state += "  hitstop"
		} else if a.Known && a.Attacker == side {
			state += fmt.Sprintf("  advantage %+d", a.Ticks)
		}
		p.text(state, left+3, top+30, render.AlignLeft, grey)
	}
	p.veil(middle-90, top+43, 180, lineHeight, night, 0.8)
	p.text(fmt.Sprintf("tick %d  hash %016x", w.Tick(), w.Hash()), middle, top+43, render.AlignCenter, white)
}

func (o *online) drawNetwork(p painter) {
	area := render.Rect{X: middle - 100, Y: 32, W: 200, H: 52}
	if o.game.showBoxes {
		area.Y = 86
	}
	p.NetworkStats(p.screen, o.match.Session().Stats(), area)
	p.text(o.view+" view  "+o.paths(), area.X+3, area.Y+41, render.AlignLeft, grey)
}
