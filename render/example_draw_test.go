package render_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"
	"os"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// The duel with a palette for each side, and sparks and a sound for each hit.
func Example_effects() {
	d, err := duel.New()
	if err != nil {
		log.Fatal(err)
	}
	world, err := d.Game.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	sheet, err := anim.FindSheet(world, "fighter")
	if err != nil {
		log.Fatal(err)
	}
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})
	base, sparks, thud := loader.Palette("red.palette"), loader.Particles("sparks.particles"), loader.Sound("hit.wav")
	teams := [2]*asset.Handle[*asset.Palette]{base, loader.Palette("blue.palette")}
	r := render.New(render.Options{Assets: loader})
	err = r.Bind(sheet, loader.Image("fighter.png")) // one picture for each page
	if err != nil {
		log.Fatal(err)
	}
	runner := render.Runner{Source: render.Local(world), Width: duel.Width, Height: duel.Height}

	speaker := render.OpenSpeaker()
	runner.Effects = &render.Effects{}
	render.On(&runner, d.Cues, func(cue duel.Cue) {
		if cue.Kind == duel.CueHit {
			runner.Effects.Start(sparks, cue.At.X.Float64(), cue.At.Y.Float64())
			speaker.Play(thud, render.Tone{Pan: -0.3})
		}
	})
	runner.OnDraw = func(screen *ebiten.Image, w *sim.World) {
		r.World(screen, w, func(e sim.Entity) (s render.Style) {
			if f := d.Fighters.Get(w, e); f != nil {
				s.Layer, s.Recolor = 1, render.Recolor{From: base, To: teams[f.Side]}
			}
			return s
		})
		r.Effects(screen, runner.Effects, render.Style{})
	}
	if err := runner.Run(); err != nil {
		log.Fatal(err)
	}
}

const whitenKage = `
//kage:unit pixels
// @uniform amount: f32 = 1
package main

var Amount float

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	c := imageSrc0At(src)
	return vec4(mix(c.rgb, vec3(c.a), Amount), c.a) * color
}
`

func ExampleMaterial() {
	loader := asset.NewLoader(fstest.MapFS{"flash.kage": {Data: []byte(whitenKage)}}, asset.Options{})
	flash := render.NewMaterial(loader.Shader("flash.kage"))
	flash.Set("amount", 0.2)
	if err := loader.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}

	pixel := image.NewRGBA(image.Rect(0, 0, 1, 1))
	pixel.Set(0, 0, color.RGBA{R: 255, A: 255})
	r, screen := render.New(render.Options{}), ebiten.NewImage(1, 1)
	r.Sprite(screen, render.Whole(asset.Of[image.Image]("red", pixel)), 0, 0, render.Style{Material: flash})
	fmt.Println(screen.At(0, 0))
	// Output: {255 51 51 255}
}
