package render_test

import (
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// The same code serves a local match, an online one and a replay.
func ExampleOnWithID() {
	d := must(duel.New())
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})
	speaker, thud := render.OpenSpeaker(), loader.Sound("thud.wav")
	var runner render.Runner

	runner.OnCancel = speaker.Cancel
	render.OnWithID(&runner, d.Cues, func(id render.EventID, cue duel.Cue) {
		if cue.Kind == duel.CueHit {
			speaker.Play(thud, render.Tone{Event: id})
		}
	})
}

func ExampleSpeaker_PlayMusic() {
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})
	speaker := render.OpenSpeaker()

	theme := speaker.PlayMusic(loader.Music("stage.ogg"), render.Tone{Loop: true})
	theme.SetVolume(0.4)
}

func ExampleSpace_Effects() {
	loader := asset.NewLoader(os.DirFS("art"), asset.Options{})
	r, view := render.New(render.Options{}), render.View{Camera: render.Camera3D{At: asset.Vec3{Y: 1, Z: 6}}}
	var runner render.Runner

	runner.Effects = &render.Effects{}
	runner.Effects.SetSolids3D(render.Floor(0))
	runner.Effects.Start3D(loader.Particles("geyser.particles"), asset.Vec3{X: 2})
	runner.OnDraw = func(screen *ebiten.Image, _ *sim.World) {
		r.View(screen, view, func(s *render.Space) {
			s.Effects(runner.Effects, render.Style{Smooth: true})
		})
	}
}
