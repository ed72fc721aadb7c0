package render_test

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// Keys and a gamepad for one player, who can change the key for a light attack.
func ExampleControls() {
	d, err := duel.New()
	if err != nil {
		log.Fatal(err)
	}
	var runner render.Runner
	waitingForKey := true

	controls := render.NewControls(d.Game.Config().Buttons, render.Bindings{
		render.Key(ebiten.KeyA):                                 duel.Left,
		render.Key(ebiten.KeyD):                                 duel.Right,
		render.Key(ebiten.KeyJ):                                 duel.Light,
		render.PadButton(ebiten.StandardGamepadButtonRightLeft): duel.Light,
	}.WithPadDirections(duel.Left, duel.Right, duel.Up, duel.Down))
	if err := controls.Load("mygame/controls.json"); err != nil {
		log.Print(err)
	}
	runner.Input = func(*sim.World) []sim.Input { return []sim.Input{controls.Input(0)} }
	runner.OnFrame = func() error {
		controls.Update()
		if control, pressed := controls.Pressed(); pressed && waitingForKey {
			waitingForKey = false
			controls.Rebind(0, duel.Light, control)
			return controls.Save("mygame/controls.json")
		}
		return nil
	}
}

// The overlays of a training mode, and of an online match.
func ExampleRenderer_FrameMeter() {
	var (
		runner  render.Runner
		fighter sim.Entity
		session *netplay.Session
	)
	r := render.New(render.Options{})
	runner.OnDraw = func(screen *ebiten.Image, w *sim.World) {
		r.Boxes(screen, w, "hurt", color.RGBA{G: 255, A: 255})
		r.Boxes(screen, w, "hit", color.RGBA{R: 255, A: 255})
		r.FrameMeter(screen, w, fighter, "hit", render.Rect{X: 4, Y: 4, W: 176, H: 30})
		r.NetworkStats(screen, session.Stats(), render.Rect{X: 4, Y: 40, W: 200, H: 42})
		r.Text(screen, render.BuiltinFont(), "Round 1", 4, 90, render.AlignLeft, render.Style{})
	}
}
