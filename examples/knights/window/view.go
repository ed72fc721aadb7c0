package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// view draws the stage and the fighters, and turns cues into sparks and sound.
type view struct {
	rules    *knights.Rules
	renderer *render.Renderer
	models   []*asset.Handle[*asset.Model]
	scenery  render.Scenery
	effects  render.Effects
	sky      render.Sprite
	shadow   *asset.Geometry
	camera   camera
	// glow lights each fighter up after a cue, and lost is the health that its bar has yet to drop.
	glow         [2]asset.Color
	lost         [2]float64
	lobbySeconds float64
	showCapsules bool
}

func point(v fixed.Vec) asset.Vec3 { return asset.Vec3{X: v.X.Float64(), Y: v.Y.Float64()} }

func newView(rules *knights.Rules, runner *render.Runner) *view {
	loader := asset.NewLoader(knights.Files(), asset.Options{})
	v := &view{rules: rules, renderer: render.New(render.Options{}), sky: render.Whole(asset.Of("sky", dusk())), shadow: blob()}
	for _, name := range knights.Characters() {
		v.models = append(v.models, loader.Model(name+".glb"))
	}
	v.scenery.Place(loader.Pack("courtyard"), "", render.Transform{})

	sparks, dust := loader.Particles("sparks.particles"), loader.Particles("dust.particles")
	speaker, thud, clang := render.OpenSpeaker(), asset.Of("thud", struck(70, 0.6)), asset.Of("clang", struck(1300, 0.1))
	render.OnWithID(runner, rules.Cues, func(id render.EventID, cue knights.Cue) {
		// A hit is inside a body, so its sparks start nearer the camera.
		at := point(cue.At)
		at.Z = 0.4
		switch cue.Kind {
		case knights.CueHit:
			v.effects.Start3D(sparks, at).Tint(asset.Color{R: 1, G: 0.75, B: 0.3, A: 1})
			v.glow[cue.Side], v.camera.shake = asset.Color{R: 0.6, G: 0.35, B: 0.2}, 0.04
			speaker.Play(thud, render.Tone{Event: id})
		case knights.CueBlock:
			v.effects.Start3D(sparks, at).Tint(asset.Color{R: 0.4, G: 0.7, B: 1, A: 1})
			speaker.Play(clang, render.Tone{Event: id, Volume: 0.5})
		case knights.CueSuper:
			v.glow[cue.Side], v.camera.closeUp, v.camera.super = asset.Color{R: 2, G: 1.6, B: 0.5}, 26, int(cue.Side)
			speaker.Play(clang, render.Tone{Event: id, Pitch: 0.4})
		case knights.CueLand:
			v.effects.Start3D(dust, point(cue.At))
			speaker.Play(thud, render.Tone{Event: id, Volume: 0.3, Pitch: 0.7})
		}
	})
	runner.Effects, runner.OnCancel = &v.effects, speaker.Cancel
	runner.OnJump = func(w *sim.World) { v.camera.follow(fighters(rules, w), 1) }
	runner.OnTick = v.tick
	return v
}

func (v *view) tick(w *sim.World) {
	pair := fighters(v.rules, w)
	v.camera.follow(pair, 0.1)
	v.scenery.Update(1.0 / 60)
	for side, f := range pair {
		glow := &v.glow[side]
		glow.R, glow.G, glow.B = 0.84*glow.R, 0.84*glow.G, 0.84*glow.B
		if f.Combo == 0 {
			v.lost[side]--
		}
		v.lost[side] = max(v.lost[side], float64(f.Health))
	}
}

// drawStage draws the sky and the courtyard, with whatever cast adds to them.
func (v *view) drawStage(screen *ebiten.Image, camera render.Camera3D, cast func(*render.Space)) {
	v.renderer.Sprite(screen, v.sky, 0, 0, render.Style{ScaleX: width, ScaleY: float64(height) / skyRows})
	v.renderer.View(screen, render.View{Camera: camera, Antialias: true}, func(s *render.Space) {
		s.Scenery(&v.scenery)
		cast(s)
	})
}

func (v *view) drawShadow(s *render.Space, at asset.Vec3) {
	size := 1 / (1 + 0.3*at.Y)
	s.Mesh(v.shadow, asset.Surface{Transparent: true}, render.Transform{At: asset.Vec3{X: at.X, Y: 0.01}, Scale: asset.Vec3{X: size, Z: 0.7 * size}}, render.ModelStyle{})
}

// costume tells two of one character apart.
func costume(second bool) (style render.ModelStyle) {
	if second {
		style.Color.Scale(0.6, 0.8, 0.62, 1)
	}
	return style
}

func (v *view) drawMatch(screen *ebiten.Image, w *sim.World) {
	pair := fighters(v.rules, w)
	v.drawStage(screen, v.camera.view(), func(s *render.Space) {
		for e, f := range v.rules.Fighters.All(w) {
			style := costume(f.Side == 1 && pair[0].Character == f.Character)
			style.Glow = v.glow[f.Side]
			s.Entity(v.models[f.Character], w, e, style)
			v.drawShadow(s, point(f.At))
		}
		s.Effects(&v.effects, render.Style{})
	})
	if v.showCapsules {
		for e := range v.rules.Fighters.All(w) {
			m := model.Of(w, e)
			v.renderer.Capsules(screen, v.camera.view(), model.Capsules(w, e, m.VolumeID("hurt")), color.RGBA{G: 255, A: 255})
			v.renderer.Capsules(screen, v.camera.view(), model.Capsules(w, e, m.VolumeID("hit")), color.RGBA{R: 255, A: 255})
		}
	}
	v.drawStatus(screen, v.rules.Bout.Get(w), pair)
}

func (v *view) drawLobby(screen *ebiten.Image, l *lobby) {
	elapsed := 1 / max(ebiten.ActualFPS(), 10)
	v.lobbySeconds += elapsed
	v.scenery.Update(elapsed)
	seats := l.seats()
	v.drawStage(screen, (&camera{y: 1.05, distance: 5.6}).view(), func(s *render.Space) {
		for side, seat := range seats {
			if seat.character < 0 {
				continue
			}
			facing := float64(1 - 2*side)
			pose := render.Pose{Clip: "idle", Seconds: v.lobbySeconds, Loop: !seat.ready}
			if seat.ready {
				pose.Clip = "win"
			}
			pose.Transform = render.Transform{At: asset.Vec3{X: -1.6 * facing}, Rotation: asset.Vec3{Y: -0.5 * facing}, Scale: asset.Vec3{X: facing}}
			s.Model(v.models[seat.character], pose, costume(side == 1 && seats[0].character == seat.character))
			v.drawShadow(s, pose.At)
		}
	})
	v.drawSeats(screen, l, seats)
}

const skyRows = 180

// dusk is one column of the sky. It meets the stage's fog at the horizon.
func dusk() image.Image {
	column := image.NewNRGBA(image.Rect(0, 0, 1, skyRows))
	for y := range skyRows {
		low := min(1, 2.6*float64(y)/skyRows)
		column.Set(0, y, asset.Color{R: 0.24 + 0.76*low, G: 0.2 + 0.5*low*low, B: 0.45 + 0.05*low, A: 1})
	}
	return column
}

// blob is a shadow: a disc that fades toward its edge.
func blob() *asset.Geometry {
	const sides = 16
	g := &asset.Geometry{Positions: [][3]float32{{}}, Colors: [][4]float32{{3: 0.75}}}
	for i := range uint32(sides) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		g.Positions, g.Colors = append(g.Positions, [3]float32{float32(sin), 0, float32(cos)}), append(g.Colors, [4]float32{})
		g.Indices = append(g.Indices, 0, 1+i, 1+(i+1)%sides)
	}
	return g
}

// struck is a fading tone with a share of noise.
func struck(hertz, noise float64) *asset.Sound {
	s := &asset.Sound{Rate: 12000, Channels: 1, Samples: make([]int16, 4000)}
	for i := range s.Samples {
		seconds := float64(i) / float64(s.Rate)
		wave := (1-noise)*math.Sin(2*math.Pi*hertz*seconds) + noise*(2*rand.Float64()-1)
		s.Samples[i] = int16(14000 * wave * math.Exp(-16*seconds))
	}
	return s
}
