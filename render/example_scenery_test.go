package render_test

import (
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func ExampleScenery() {
	var runner render.Runner
	r := render.New(render.Options{})
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})

	pack := loader.Pack("yard")
	runner.Scenery = &render.Scenery{Speaker: render.OpenSpeaker()}
	stage := runner.Scenery.Place(pack, "Yard", render.Transform{})
	runner.Scenery.Place(pack, "Post", render.Transform{At: asset.Vec3{X: 3}}, render.NewProp("says", "Keep out"))

	runner.OnDraw = func(screen *ebiten.Image, _ *sim.World) {
		camera, _ := stage.Camera3D(screen.Bounds().Dy())
		r.View(screen, render.View{Camera: camera}, func(s *render.Space) { s.Scenery(runner.Scenery) })
		r.Scenery(screen, runner.Scenery, render.Style{})
	}
}
