package render_test

import (
	"image"
	"math"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/shadergraph/graphtest"
	"github.com/sameframe/sameframe/render"
)

// mote is an effect of one still particle, which the members may change.
func mote(t *testing.T, members string) *asset.Handle[*asset.Particles] {
	loader := asset.NewLoader(fstest.MapFS{
		"mote.particles":  file(`{"kind": "particles-3d", "emission": {"burst": 1}, "speed": 0, "spread": 0, "size": 1, "life": 10` + members + `}`),
		"child.particles": file(`{"kind": "particles-3d", "speed": 1, "spread": 0, "size": 1, "life": 10}`),
		"art.png":         encoded(t, "ab cd"),
	}, asset.Options{})
	effect := loader.Particles("mote.particles")
	require.NoError(t, loader.Wait(t.Context()))
	return effect
}

func TestParticlesInSpace(t *testing.T) {
	const pictured = `, "texture": "art.png", "size": 2`
	tests := []struct {
		name, members string
		at            asset.Vec3
		steer         func(*render.Effects, *render.Emitter)
		// want is a second after the birth. A wall at z = 0 covers the right column.
		want string
	}{
		{name: "a square", members: `, "size": 2`, at: at3(1, 1, 0), want: "..w ##w ##w"},
		{name: "a picture, upright", members: pictured, at: at3(1, 1, 0), want: "..w abw cdw"},
		{name: "spin is counter-clockwise", members: pictured + `, "spin": 1.5707963`, at: at3(1, 1, 0), want: "..w bdw acw"},
		{name: "in front of a wall", members: pictured, at: at3(2, 1, 1), want: "..w .ab .cd"},
		{name: "behind it", members: pictured, at: at3(2, 1, -1), want: "..w .aw .cw"},
		{name: "+y is up", members: `, "speed": 2`, at: at3(0.5, 0.5, 0), want: "#.w ..w ..w"},
		{name: "a trail", members: `, "speed": 2, "trail": {"fade": false}`, at: at3(0.5, 0.5, 0), want: "#.w ..w #.w"},
		{name: "a child", members: `, "children": [{"src": "child.particles", "on": "birth"}]`, at: at3(0.5, 0.5, 0), want: "..w #.w #.w"},
		{
			name: "placed, turned and mirrored", members: `, "speed": 1`, want: "..w #.w ..w",
			steer: func(_ *render.Effects, e *render.Emitter) {
				e.Place(render.Transform{At: at3(1.5, 1.5, 0), Rotation: at3(0, 0, math.Pi/2), Scale: at3(1, -1, 1)})
			},
		},
		{
			name: "on a floor", members: `, "gravity": {"y": -9}, "collision": {"bounce": 0}`, at: at3(0.5, 2.5, 0), want: "..w #.w ..w",
			steer: func(fx *render.Effects, _ *render.Emitter) { fx.SetSolids3D(render.Floor(1.5)) },
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var fx render.Effects
			if e := fx.Start3D(mote(t, tt.members), tt.at); tt.steer != nil {
				tt.steer(&fx, e)
			}
			fx.Update(1)
			fx.Update(1)

			assertViews(t, tt.want, func(s *render.Space) {
				s.Effects(&fx, render.Style{})
				put(s, wall(2, 3, 0), inked('w'))
			})
		})
	}
}

func TestATrimmedAndRotatedFrameLandsAsIn2D(t *testing.T) {
	// The frame "ab" is stored a quarter turn clockwise, and lies at the bottom right of a canvas of 4 by 2.
	sheet := sheetOf(2, 2, nil, anim.Frame{
		Rect: anim.Rect{X: 1, W: 2, H: 1}, Rotated: true, Offset: anim.Point{X: 2, Y: 1}, Canvas: anim.Size{W: 4, H: 2}, Duration: anim.Second,
	})
	effect := asset.Particles{
		ThreeD: true, Max: 1, Emission: asset.Emission{Burst: 1}, Life: asset.Range{Low: 9, High: 9}, Size: asset.Range{Low: 4, High: 4},
		Atlas: asset.Of("atlas", &asset.Sheet{File: &sheetfile.File{Sheet: sheet, Cells: 1}, Pages: []*asset.Handle[image.Image]{picture("xa yb")}}),
	}
	var fx render.Effects
	fx.Start3D(asset.Of("made", &effect), at3(2, 1, 0))
	fx.Update(1)

	assertViews(t, ".... ..ab", func(s *render.Space) { s.Effects(&fx, render.Style{}) })
}

func TestParticlesAreUnlitTintedAndBlendedFarToNear(t *testing.T) {
	var fx render.Effects
	fx.Start3D(mote(t, `, "colorOverLife": [{"color": "red", "alpha": 0.5}]`), at3(0.5, 0.5, 2))
	fx.Start3D(mote(t, `, "colorOverLife": [{"color": "blue"}]`), at3(0.5, 0.5, 1))
	for range 2 {
		fx.Start3D(mote(t, `, "blend": "additive"`), at3(1.5, 0.5, 0)).Tint(asset.Color{R: 1, G: 0.5, A: 0.4})
	}
	fx.Update(1)

	dst := rowOf(2, func(v *render.View) { v.Lights[0].Intensity = 0.1 }, func(s *render.Space) { s.Effects(&fx, render.Style{}) })

	assertColor(t, shade(0.5, 0, 0.5, 1), dst, 0)
	assertColor(t, shade(0.8, 0.4, 0, 0), dst, 1)
}

func TestParticlesFaceACameraAtTheSide(t *testing.T) {
	var fx render.Effects
	fx.Start3D(mote(t, `, "texture": "art.png", "size": 2`), at3(0, 0, -1))
	fx.Update(1)
	r, _ := newRenderer()

	assertDraws(t, "..ab ..cd", func(dst *ebiten.Image) {
		r.View(dst, render.View{Camera: render.Camera3D{At: at3(1, 0, 0), FOV: 90}}, func(s *render.Space) { s.Effects(&fx, render.Style{}) })
	})
}

func TestEachDimensionDrawsItsOwnEffects(t *testing.T) {
	var fx render.Effects
	deep, flat := mote(t, ""), mote(t, `, "kind": "particles-2d"`)
	fx.Start(flat, 0.5, 0.5).Tint(asset.Color{R: 1, G: 0.5, A: 0.4})
	fx.Start3D(deep, at3(1.5, 0.5, 0))
	fx.Start(deep, 0, 0)
	fx.Update(1)
	r, warnings := newRenderer()
	dst := ebiten.NewImage(2, 1)

	r.Effects(dst, &fx, render.Style{})

	assertColor(t, shade(0.4, 0.2, 0, 0.4), dst, 0)
	assertColor(t, shade(0, 0, 0, 0), dst, 1)
	assert.Equal(t, []string{`effect "mote.particles" is not run: start a 2D one with Start, and a 3D one with Start3D`}, *warnings)
	assertDraws(t, ".#", func(dst *ebiten.Image) {
		r.View(dst, frontView(dst), func(s *render.Space) { s.Effects(&fx, render.Style{}) })
	})
}

// The camera at the origin sees the point (0.5, 0, -1) of a wall through its right pixel.
func TestEachNodeOfAMesh(t *testing.T) {
	g := panel(1, xyz{-1, 1, -1}, xyz{-1, -1, -1}, xyz{1, -1, -1}, xyz{1, 1, -1})
	for range g.Positions {
		g.Normals, g.Colors = append(g.Normals, xyz{0, 0.6, 0.8}), append(g.Colors, [4]float32{0.5, 1, 0.25, 1})
	}
	surface := asset.Surface{Texture: picture("a#"), Nearest: true, Tint: asset.Color{R: 0.8, G: 0.6, B: 1, A: 1}, Emissive: asset.Color{R: 0.1, B: 0.7}}
	view := render.View{Camera: render.Camera3D{FOV: 2 * math.Atan(0.5) * 180 / math.Pi}, Lights: []render.Light{{Intensity: 0.5}}}
	toEye := 1 / math.Hypot(0.5, 1)
	facing := 0.8 * toEye
	cases := []nodeCase{
		{"uv", nil, numbers{0.75, 0.5}},
		{"time", nil, numbers{0.3}},
		{"resolution", nil, numbers{2, 1}},
		{"surface", nil, numbers{0.4, 0.6, 0.25}},
		{"textureSample", nil, numbers{1, 1, 1}},
		{"textureSample", wired{"uv": numbers{1.25, 0}}, numbers{'a' / 255.0, 1 - 'a'/255.0, 7 / 255.0}},
		{"vertexColor", nil, numbers{0.5, 1, 0.25}},
		{"worldNormal", nil, numbers{0, 0.6, 0.8}},
		{"worldPos", nil, numbers{0.5, 0, -1}},
		{"viewDir", nil, numbers{-0.5 * toEye, 0, toEye}},
		{"light", nil, numbers{0.4, 0.4, 0.4}},
		{"emissive", nil, numbers{0.1, 0, 0.7}},
		{"fresnel", nil, numbers{(1 - facing) * (1 - facing) * (1 - facing)}},
		{"fresnel", wired{"power": 0.5}, numbers{math.Sqrt(1 - facing)}},
	}
	// One shader serves them all, and a knob picks the case. A value of -1 to 2 becomes a level of 0 to 1.
	picked := node("const.vec3", nil)
	for i, c := range cases {
		value := lanes(node(c.kind, c.with), []string{"xxx", "xyy", "xyz"}[len(c.want)-1])
		picked = node("mix", wired{"a": picked, "b": value, "t": node("step", wired{"edge": float64(i), "value": node("uniform", nil)})})
	}
	m := graphMaterial(t, "mesh3d", graphtest.Color(node("div", wired{"a": node("add", wired{"a": picked, "b": 1}), "b": 3})))
	r, warnings := newRenderer()
	r.SetTime(0.3)
	for _, view.Antialias = range []bool{false, true} {
		for i, c := range cases {
			// Four samples of a curve do not give its middle.
			if view.Antialias && c.kind != "resolution" {
				continue
			}
			dst := ebiten.NewImage(2, 1)
			m.Set("param", float32(i))

			r.View(dst, view, func(s *render.Space) { s.Mesh(g, surface, render.Transform{}, render.ModelStyle{Material: m}) })

			level := func(lane int) float64 { return (c.want[min(lane, len(c.want)-1)] + 1) / 3 }
			assert.InDeltaSlice(t, numbers{level(0), level(1), level(2), 1}, levelsAt(dst, 1, 0), oneLevel, c.kind)
		}
	}
	assert.Empty(t, *warnings)
}

func TestAGraphMovesVerticesInTheModelsSpace(t *testing.T) {
	step := node("vec3", wired{"x": node("mul", wired{"a": node("uniform", wired{".name": "speed"}), "b": node("time", nil)})})
	m := graphMaterial(t, "mesh3d", graphtest.Position(node("add", wired{"a": node("vertexPosition", nil), "b": step})))
	m.Set("speed", 0.5)
	r, warnings := newRenderer()
	r.SetTime(2)
	g := wall(0, 1, 0)

	assertDraws(t, "b.aa.", func(dst *ebiten.Image) {
		r.View(dst, frontView(dst), func(s *render.Space) {
			s.Mesh(g, inked('a'), render.Transform{Scale: at3(2, 1, 1)}, render.ModelStyle{Material: m})
			put(s, g, inked('b'))
		})
	})
	assert.Empty(t, *warnings)
}
