package render_test

import (
	"image/color"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func ExampleRenderer_View() {
	var (
		runner  render.Runner
		fighter sim.Entity // placed by the game's rules, with model.Place
		hit     sim.Name   // from Model.VolumeID
		seconds float64
	)
	r := render.New(render.Options{})
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})
	knight, mill := loader.Model("knight.glb"), loader.Model("mill.glb")
	view := render.View{Camera: render.Camera3D{At: asset.Vec3{Y: 2, Z: 6}, Target: asset.Vec3{Y: 1}}}

	runner.OnDraw = func(screen *ebiten.Image, w *sim.World) {
		screen.Fill(color.RGBA{0x70, 0xa0, 0xe0, 0xff})
		r.View(screen, view, func(s *render.Space) {
			s.Entity(knight, w, fighter, render.ModelStyle{Hide: []string{"shield"}})
			s.Model(mill, render.Pose{Clip: "turn", Seconds: seconds, Loop: true}, render.ModelStyle{})
		})
		if w != nil {
			r.Capsules(screen, view.Camera, model.Capsules(w, fighter, hit), color.White)
		}
	}
}

func ExampleSpace_Mesh() {
	r, screen := render.New(render.Options{}), ebiten.NewImage(320, 180)
	floor := &asset.Geometry{
		Positions: [][3]float32{{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}
	grass := asset.Surface{Tint: asset.Color{R: 0.3, G: 0.6, B: 0.2, A: 1}}
	view := render.View{
		Camera: render.Camera3D{At: asset.Vec3{Y: 2, Z: 6}},
		Lights: []render.Light{
			{Kind: render.DirectionalLight, Direction: asset.Vec3{X: 1, Y: -2, Z: -1}},
			{Kind: render.AmbientLight, Intensity: 0.4},
		},
	}
	r.View(screen, view, func(s *render.Space) {
		s.Mesh(floor, grass, render.Transform{}, render.ModelStyle{})
	})
}
