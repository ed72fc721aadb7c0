package window

import (
	"math"
	"slices"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/cmd/game/internal/framedata"
	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// Lengths of time, in ticks.
const (
	flashTicks       = 3
	impactFrameTicks = 3
	closeUpTicks     = 24
	gradeTicks       = 100
)

// heavyDamage is the least that shakes the screen.
const heavyDamage = 10

// scene is what lingers after a cue. None of it is game state.
type scene struct {
	sparks render.Effects
	// weather is apart from sparks so that it outlasts a seek.
	weather   render.Effects
	impacts   []impact
	flash     [2]int
	shake     int
	bars      [2]bar
	advantage framedata.Advantage
	// contact is the latest hit or block, which flash, shake and advantage are about.
	contact render.EventID
}

type impact struct {
	cue      render.EventID
	sparks   *render.Emitter
	x, y     float64
	row, age int
	style    render.Style
}

// startAmbience starts the music, and petals that are already on their way.
func (g *game) startAmbience() {
	g.music.Stop()
	g.music = g.speaker.Play(g.look.music, render.Tone{Volume: 0.45, Loop: true})
	g.scene.weather.Clear()
	g.scene.weather.Start(g.look.petals, 50, 46)
	for range 6 * duel.Rate {
		g.scene.weather.Update(1.0 / duel.Rate)
	}
	g.scene.sparks.SetSolids(render.Rect{X: -duel.Width, Y: duel.Floor + 4, W: 3 * duel.Width, H: duel.Height})
}

func (g *game) fighter(w *sim.World, side int) *duel.Fighter {
	return g.duel.Fighters.Get(w, g.duel.Bout.Get(w).Fighters[side])
}

func (g *game) cue(id render.EventID, c duel.Cue) {
	if g.kind == launch.Menu {
		return
	}
	s := &g.scene
	x, y := pixels(c.At)
	tone := render.Tone{Pan: (x - middle) / duel.Width, Event: id}
	switch c.Kind {
	case duel.CueHit, duel.CueBlock:
		leftward := !g.fighter(g.runner.Source.World(), int(c.Side)).FacingLeft
		s.contact = id
		s.advantage.Contact(int(c.Side))
		if c.Kind == duel.CueBlock {
			sparks := s.sparks.Start(g.look.guard, x, y)
			sparks.Aim(0, leftward)
			s.impacts = append(s.impacts, impact{cue: id, sparks: sparks, x: x, y: y, row: 1})
			break
		}
		sparks := s.sparks.Start(g.look.sparks, x, y)
		sparks.Aim(0, leftward)
		sparks.Burst(int(c.Damage))
		style := render.Style{FlipX: leftward, Recolor: g.look.corners[1-c.Side]}
		s.impacts = append(s.impacts, impact{cue: id, sparks: sparks, x: x, y: y, style: style})
		s.flash[c.Side] = flashTicks + 1
		if c.Damage >= heavyDamage {
			s.shake = int(c.Damage)
		}
		tone.Pitch = 1.35 - float64(c.Damage)/25
	case duel.CueClash:
		s.impacts = append(s.impacts, impact{cue: id, x: x, y: y})
	case duel.CueJump, duel.CueLand:
		s.sparks.Start(g.look.dust, x, y)
	}
	g.speaker.Play(g.look.cues[c.Kind], tone)
}

// takeBack ends what a cue started, when the predicted view guessed wrong or a replay goes back.
func (g *game) takeBack(id render.EventID) {
	s := &g.scene
	g.speaker.Cancel(id)
	if at := slices.IndexFunc(s.impacts, func(i impact) bool { return i.cue == id }); at >= 0 {
		if sparks := s.impacts[at].sparks; sparks != nil {
			sparks.Tint(asset.Color{})
		}
		s.impacts = slices.Delete(s.impacts, at, at+1)
	}
	if s.contact == id {
		s.flash, s.shake, s.advantage = [2]int{}, 0, framedata.Advantage{}
	}
}

func (g *game) ticked(w *sim.World) {
	s := &g.scene
	s.weather.Update(1.0 / duel.Rate)
	s.advantage.Observe(g.duel, w)
	s.shake = max(0, s.shake-1)
	for side := range s.bars {
		s.flash[side] = max(0, s.flash[side]-1)
		s.bars[side].follow(g.fighter(w, side))
	}
	for i := range s.impacts {
		s.impacts[i].age++
	}
	s.impacts = slices.DeleteFunc(s.impacts, func(i impact) bool { return i.age >= impactFrames*impactFrameTicks })
	switch mode := g.mode.(type) {
	case *offline:
		g.announceResult(w)
	case *online:
		mode.announcePaths()
	}
}

func (g *game) jumped(w *sim.World) {
	s := &g.scene
	s.impacts, s.flash, s.shake, s.advantage = nil, [2]int{}, 0, framedata.Advantage{}
	for side := range s.bars {
		s.bars[side] = bar{trail: g.fighter(w, side).Health}
	}
}

// knockedOut returns the fighter who lost the round that has just ended that way, or nil.
func (g *game) knockedOut(w *sim.World) *duel.Fighter {
	if g.duel.Bout.Get(w).Phase == duel.RoundOver {
		for _, f := range g.duel.Fighters.All(w) {
			if f.Health == 0 {
				return f
			}
		}
	}
	return nil
}

func (p painter) backdrop(tick sim.Tick) {
	drift := float64(tick / 12 % duel.Width)
	p.Sprite(p.screen, p.look.sky, 0, 0, render.Style{})
	p.Sprite(p.screen, p.look.clouds, drift, 0, render.Style{})
	p.Sprite(p.screen, p.look.clouds, drift-duel.Width, 0, render.Style{})
	p.Sprite(p.screen, p.look.stage, 0, 0, render.Style{})
}

func (g *game) drawScene(p painter, w *sim.World) {
	s, b, loser := &g.scene, g.duel.Bout.Get(w), g.knockedOut(w)
	if loser != nil && b.Elapsed < closeUpTicks {
		x, y := pixels(loser.At)
		p.Camera = render.Camera{Zoom: 2, X: math.Round(min(max(x-middle/2, 0), middle)), Y: math.Round(min(max(y-98, 0), duel.Height/2))}
	} else if s.shake > 0 {
		p.backdrop(w.Tick()) // It fills the edge that the shake uncovers.
		p.Camera.X = float64((s.shake + 4) / 5 * (s.shake/2%2*2 - 1))
	}
	p.backdrop(w.Tick())
	if g.kind != launch.Menu {
		g.drawReferee(p, w)
	}
	for _, f := range g.duel.Fighters.All(w) {
		x, y := pixels(f.At)
		p.pool(x+g.standAside(f), duel.Floor, 46-(duel.Floor-y)/4, night.tint(0.45))
	}
	for _, ball := range g.duel.Fireballs.All(w) {
		x, _ := pixels(ball.At)
		glow := [2]hue{0xff8030, 0x30a0ff}[ball.Side].tint(0.3)
		glow.Additive = true
		p.pool(x, duel.Floor, 40, glow)
	}
	p.World(p.screen, w, func(e sim.Entity) render.Style { return g.styleOf(w, e) })
	for _, i := range s.impacts {
		p.Sprite(p.screen, centered(render.Cell(p.look.impacts, i.row*impactFrames+i.age/impactFrameTicks)), i.x, i.y, i.style)
	}
	p.Effects(p.screen, &s.sparks, render.Style{})
	p.Effects(p.screen, &s.weather, render.Style{})
	if loser != nil {
		p.Grade(p.screen, p.look.knockout, float64(gradeTicks-b.Elapsed)/(gradeTicks/2))
	}
	if g.showBoxes {
		p.Boxes(p.screen, w, "hurt", green.faded(1))
		p.Boxes(p.screen, w, "hit", red.faded(1))
	}
	p.Camera = render.Camera{}
}

// pool draws a shadow or a glow on the floor.
func (p painter) pool(x, y, width float64, style render.Style) {
	style.ScaleX = width / float64(max(1, p.look.disc.Size().X))
	style.ScaleY = style.ScaleX / 5
	p.Sprite(p.screen, p.look.disc, math.Round(x), y, style)
}

func (g *game) styleOf(w *sim.World, e sim.Entity) render.Style {
	if ball := g.duel.Fireballs.Get(w, e); ball != nil {
		return render.Style{Layer: 2, Recolor: g.look.corners[ball.Side]}
	}
	f := g.duel.Fighters.Get(w, e)
	style := render.Style{Recolor: g.look.corners[f.Side], OffsetX: g.standAside(f)}
	// A blow should cover its target.
	if f.Stun == 0 && f.Combo == 0 && !g.duel.Free(w, int(f.Side)) {
		style.Layer = 1
	}
	if g.scene.flash[f.Side] > 0 {
		style.Material = g.look.flash
	}
	return style
}

// drawReferee dresses the bones here, because naming textures in the rig would change its digest.
func (g *game) drawReferee(p painter, w *sim.World) {
	referee := g.duel.Bout.Get(w).Referee
	x, y := pixels(g.duel.Puppets.PositionOf(w, referee))
	p.pool(x, y, 28, night.tint(0.35))
	style := hue(0xe0ccd8).tint(1)
	for bone, pose := range g.duel.Puppets.Parts(w, referee) {
		x, y := pixels(pose.Position)
		cos, sin := pixels(pose.Direction)
		style.Angle = math.Atan2(sin, cos)
		p.Sprite(p.screen, p.look.bone(p.Renderer, bone), math.Round(x), math.Round(y), style)
	}
}
