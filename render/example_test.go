package render_test

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// A whole game in a window: the duel against the computer, with the pictures that its sheets name.
func Example() {
	d, err := duel.New()
	if err != nil {
		log.Fatal(err)
	}
	w, err := d.Game.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	computer := d.NewOpponent(1, 1)
	keys := render.Keys{ebiten.KeyA: duel.Left, ebiten.KeyD: duel.Right, ebiten.KeyJ: duel.Light}
	r := render.New(render.Options{Assets: asset.NewLoader(os.DirFS("art"), asset.Options{})})
	runner := render.Runner{
		Source: render.Local(w), Width: duel.Width, Height: duel.Height,
		Input:  func(w *sim.World) []sim.Input { return []sim.Input{keys.Held(), computer.Input(w)} },
		OnDraw: func(screen *ebiten.Image, w *sim.World) { r.World(screen, w, nil) },
	}
	if err := runner.Run(); err != nil {
		log.Fatal(err)
	}
}

func ExampleRenderer_World() {
	// Two frames of one pixel, red and blue, for 100 ms each.
	pixels := image.NewRGBA(image.Rect(0, 0, 2, 1))
	pixels.Set(0, 0, color.RGBA{R: 255, A: 255})
	pixels.Set(1, 0, color.RGBA{B: 255, A: 255})
	sheet, _ := anim.NewGrid("lamp", anim.Grid{ImageWidth: 2, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1})
	g := sim.NewGame(sim.Config{Name: "lamp", Rate: 10, Players: 1})
	anim.Install(g, sheet)
	w, _ := g.NewWorld(sim.Match{})
	lamp := w.Spawn()
	anim.Play(w, lamp, sheet.MustClip(""))
	anim.Place(w, lamp, anim.Placement{})

	r := render.New(render.Options{})
	if err := r.Bind(sheet, asset.Of[image.Image]("lamp", pixels)); err != nil {
		log.Fatal(err)
	}
	screen := ebiten.NewImage(1, 1)
	for range 2 {
		r.World(screen, w, nil)
		fmt.Println(anim.FrameOf(w, lamp), screen.At(0, 0))
		w.Step(0)
	}
	// Output:
	// 1 {255 0 0 255}
	// 2 {0 0 255 255}
}

// Sparks and sounds start from the game's events, which come once each from any source.
func ExampleOn() {
	g := sim.NewGame(sim.Config{Name: "clock", Rate: 60, Players: 1})
	chimes := sim.NewEvent[int32](g, "chime")
	g.System("chime", func(w *sim.World) {
		if w.Tick()%60 == 0 {
			chimes.Emit(w, int32(w.Tick()/60))
		}
	})
	w, _ := g.NewWorld(sim.Match{})

	runner := render.Runner{Source: render.Local(w)}
	render.On(&runner, chimes, func(second int32) { fmt.Println("chime", second) })
	for range 120 {
		if err := runner.Step(); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// chime 1
	// chime 2
}
