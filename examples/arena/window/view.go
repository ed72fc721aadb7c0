package main

import (
	"embed"
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/arena"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

//go:embed flash.particles
var files embed.FS

// view shows a match, whatever its source.
type view struct {
	runner   render.Runner
	rules    *arena.Rules
	renderer *render.Renderer
	teams    [arena.MaxPlayers]color.RGBA
	failure  error
}

func newView(rules *arena.Rules) (*view, error) {
	v := &view{
		rules: rules, renderer: render.New(render.Options{}),
		teams: [...]color.RGBA{{90, 200, 255, 255}, {255, 110, 110, 255}, {130, 240, 120, 255}, {230, 140, 255, 255}},
	}
	v.runner = render.Runner{
		Width: arena.Width, Height: arena.Height, Effects: &render.Effects{},
		OnDraw: v.draw,
		OnError: func(err error) {
			log.Print(err)
			v.failure = err
		},
	}

	flash := asset.NewLoader(files, asset.Options{Warn: func(m string) { log.Print(m) }}).Particles("flash.particles")
	speaker, boom := render.OpenSpeaker(), asset.Of("boom", noise())
	render.On(&v.runner, rules.Blasts, func(b arena.Blast) {
		x, y := b.At.X.Float64(), b.At.Y.Float64()
		v.runner.Effects.Start(flash, x, y)
		speaker.Play(boom, render.Tone{Pan: 2*x/arena.Width - 1})
	})
	return v, v.renderer.Bind(rules.Sheet, asset.Of[image.Image]("arena", paint()))
}

func (v *view) draw(screen *ebiten.Image, w *sim.World) {
	screen.Fill(color.RGBA{14, 12, 30, 255})
	if v.failure != nil {
		defer ebitenutil.DebugPrintAt(screen, v.failure.Error(), 8, 24)
	}
	if w == nil {
		ebitenutil.DebugPrintAt(screen, "waiting for players", 8, 2)
		return
	}
	v.renderer.World(screen, w, func(e sim.Entity) (s render.Style) {
		ship := v.rules.Ships.Get(w, e)
		if ship != nil {
			s.Layer, s.Angle = 1, ship.Heading.Float64()
		} else if bullet := v.rules.Bullets.Get(w, e); bullet != nil {
			ship = v.rules.Ships.Get(w, bullet.From)
		}
		if ship != nil {
			s.Color.ScaleWithColor(v.teams[ship.Player])
		}
		return s
	})
	v.renderer.Effects(screen, v.runner.Effects, render.Style{})
	for _, ship := range v.rules.Ships.All(w) {
		x := 8 + 48*int(ship.Player)
		v.renderer.Fill(screen, render.Rect{X: float64(x), Y: 6, W: 8, H: 8}, v.teams[ship.Player], render.Style{})
		ebitenutil.DebugPrintAt(screen, fmt.Sprint(ship.Score), x+12, 2)
	}
}
