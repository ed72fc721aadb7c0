package render_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/shadergraph"
	"github.com/sameframe/sameframe/internal/files/shadergraph/graphtest"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

type (
	wired   = graphtest.With
	numbers = []float64
)

// oneLevel is the rounding of an 8-bit channel.
const oneLevel = 1.01 / 255

func node(kind string, with wired) *graphtest.Node { return graphtest.N(kind, with) }

func lanes(value any, mask string) *graphtest.Node {
	return node("swizzle", wired{"value": value, ".mask": mask})
}

func graphMaterial(t *testing.T, target string, outputs ...*graphtest.Node) *render.Material {
	t.Helper()
	return render.NewMaterial(loadShader(t, "a.shader", graphtest.File(target, outputs...)))
}

// levelsAt returns a pixel's premultiplied channels, from 0 to 1.
func levelsAt(img *ebiten.Image, x, y int) numbers {
	c := img.RGBA64At(x, y)
	return numbers{float64(c.R) / 0xffff, float64(c.G) / 0xffff, float64(c.B) / 0xffff, float64(c.A) / 0xffff}
}

func shaded(t *testing.T, r *render.Renderer, m *render.Material, width, height int) *ebiten.Image {
	dst := ebiten.NewImage(width, height)
	t.Cleanup(dst.Deallocate)
	r.Sprite(dst, render.Whole(picture("a")), 0, 0, render.Style{Material: m, ScaleX: float64(width), ScaleY: float64(height)})
	return dst
}

// movedTo runs a vec3 through the position stage.
func movedTo(t *testing.T, value any) func(uv [2]float32) numbers {
	shader, _ := loadShader(t, "a.shader", graphtest.File("mesh3d", graphtest.Position(value))).Get()
	var frame shadergraph.Frame
	for _, knob := range shader.Knobs {
		frame.Knobs = append(frame.Knobs, knob.Default...)
	}
	var m shadergraph.Mover
	m.Begin((*shadergraph.Stage)(shader.Position), frame)
	return func(uv [2]float32) numbers {
		to := m.Move([3]float32{}, [3]float32{}, uv, [4]float32{})
		return numbers{float64(to[0]), float64(to[1]), float64(to[2])}
	}
}

type nodeCase struct {
	kind string
	with wired
	// want has 1 to 4 numbers, from -2 to 2.
	want numbers
}

func nodeCases() []nodeCase {
	u, v := numbers{0.3, -1.25, 0.5}, numbers{0.6, 0.5, -2}
	return []nodeCase{
		{"const.float", nil, numbers{1}},
		{"const.float", wired{".value": numbers{-0.25, 9}}, numbers{-0.25}},
		{"const.vec2", nil, numbers{0, 0}},
		{"const.vec2", wired{".value": u}, numbers{0.3, -1.25}},
		{"const.vec3", nil, numbers{0, 0, 0}},
		{"const.vec3", wired{".value": 0.7}, numbers{0.7, 0.7, 0.7}},
		{"const.vec4", nil, numbers{0, 0, 0, 1}},
		{"const.color", nil, numbers{1, 1, 1, 1}},
		{"const.color", wired{".value": numbers{0.1, 0.8}}, numbers{0.1, 0.8, 0.8, 0.8}},
		{"uniform", nil, numbers{1}},
		{"uniform", wired{".name": "glow", ".type": "vec4<f32>", ".value": u}, numbers{0.3, -1.25, 0.5, 0.5}},

		{"add", wired{"a": u, "b": v}, numbers{0.9, -0.75, -1.5}},
		{"add", nil, numbers{0}},
		{"sub", wired{"a": 0.5, "b": u}, numbers{0.2, 1.75, 0}},
		{"sub", nil, numbers{0}},
		{"mul", wired{"a": u, "b": v}, numbers{0.18, -0.625, -1}},
		{"mul", nil, numbers{1}},
		{"div", wired{"a": u, "b": numbers{0.6, 1, -2}}, numbers{0.5, -1.25, -0.25}},
		{"div", wired{"b": 2}, numbers{0.5}},
		{"div", wired{"a": 0.4}, numbers{0.4}},
		{"min", wired{"a": u, "b": v}, numbers{0.3, -1.25, -2}},
		{"min", wired{"a": node("div", wired{"b": 0})}, numbers{1}},
		{"min", nil, numbers{0}},
		{"max", wired{"a": 0.4, "b": u}, numbers{0.4, 0.4, 0.5}},
		{"max", wired{"b": -1}, numbers{0}},
		{"max", nil, numbers{1}},
		{"pow", wired{"base": 0.25, "exp": numbers{0.5, 1.5, -0.5}}, numbers{0.5, 0.125, 2}},
		{"pow", wired{"base": 1.2}, numbers{1.44}},
		{"pow", wired{"exp": 7}, numbers{1}},
		{"mod", wired{"x": u, "y": numbers{0.2, 1, -2}}, numbers{0.1, 0.75, -1.5}},
		{"mod", wired{"x": 2.25}, numbers{0.25}},
		{"mod", wired{"y": 3}, numbers{0}},

		{"abs", wired{"a": u}, numbers{0.3, 1.25, 0.5}},
		{"floor", wired{"a": numbers{0.9, -1.25, 1}}, numbers{0, -2, 1}},
		{"fract", wired{"a": u}, numbers{0.3, 0.75, 0.5}},
		{"sin", wired{"a": numbers{math.Pi / 6, -math.Pi / 2}}, numbers{0.5, -1}},
		{"cos", wired{"a": numbers{math.Pi / 3, math.Pi}}, numbers{0.5, -1}},
		{"cos", nil, numbers{1}},
		{"sign", wired{"a": numbers{0.3, -7, 0}}, numbers{1, -1, 0}},
		{"sqrt", wired{"a": numbers{0.25, 2.25}}, numbers{0.5, 1.5}},
		{"sqrt", nil, numbers{1}},
		{"oneMinus", wired{"a": numbers{0.3, -0.5}}, numbers{0.7, 1.5}},
		{"oneMinus", nil, numbers{1}},
		{"saturate", wired{"a": numbers{0.3, -1, 1.5}}, numbers{0.3, 0, 1}},

		{"normalize", wired{"a": numbers{2, -1, 2}}, numbers{2. / 3, -1. / 3, 2. / 3}},
		{"length", wired{"a": numbers{0.5, -0.5, 0.5, 0.5}}, numbers{1}},
		{"length", wired{"a": node("cos", wired{"a": numbers{0, 0}})}, numbers{math.Sqrt2}},
		{"distance", wired{"a": numbers{1, 1}, "b": numbers{0.7, 1.4}}, numbers{0.5}},
		{"dot", wired{"a": u, "b": v}, numbers{0.18 - 0.625 - 1}},
		{"cross", wired{"a": numbers{1, 0.5, 0}, "b": numbers{0.2, 1, 1}}, numbers{0.5, -1, 0.9}},
		{"reflect", wired{"i": numbers{1, -1}, "n": numbers{0.6, 0.8}}, numbers{1.24, -0.68}},

		{"clamp", wired{"value": u, "lo": -1, "hi": 0.4}, numbers{0.3, -1, 0.4}},
		{"clamp", wired{"value": numbers{-1, 0.5, 2}}, numbers{0, 0.5, 1}},
		{"mix", wired{"a": u, "b": v, "t": numbers{0, 1, 0.2}}, numbers{0.3, 0.5, 0}},
		{"mix", nil, numbers{0.5}},
		{"step", wired{"edge": u, "value": 0.3}, numbers{1, 1, 0}},
		{"step", wired{"value": numbers{0.49, 0.5}}, numbers{0, 1}},
		{"smoothstep", wired{"edge0": 1, "edge1": 5, "value": numbers{0, 2, 6}}, numbers{0, 5. / 32, 1}},
		{"smoothstep", wired{"value": 0.75}, numbers{27. / 32}},
		{"celShade", wired{"value": numbers{0.3, 0.5, 0.9}}, numbers{0, 1. / 3, 2. / 3}},
		{"celShade", wired{"value": 0.9, "steps": 4}, numbers{0.75}},

		{"vec2", wired{"y": 0.5}, numbers{0, 0.5}},
		{"vec3", wired{"x": 0.5, "y": -1}, numbers{0.5, -1, 0}},
		{"vec4", wired{"z": 0.5}, numbers{0, 0, 0.5, 1}},
		{"vec4", wired{"x": 0.1, "y": 0.2, "z": 0.3, "w": 0.4}, numbers{0.1, 0.2, 0.3, 0.4}},
		{"combine.rgba", wired{"rgb": u, "a": 0.2}, numbers{0.3, -1.25, 0.5, 0.2}},
		{"combine.rgba", wired{"rgb": 0.4}, numbers{0.4, 0.4, 0.4, 1}},
		{"swizzle", wired{"value": u}, numbers{0.3, -1.25}},
		{"swizzle", wired{"value": u, ".mask": "bgrb"}, numbers{0.5, -1.25, 0.3, 0.5}},
		{"split:x", wired{"value": 0.3}, numbers{0.3}},
		{"split:y", wired{"value": u}, numbers{-1.25}},
		{"split:z", wired{"value": u}, numbers{0.5}},
		{"split:w", wired{"value": numbers{0, 0, 0, 0.7}}, numbers{0.7}},
	}
}

// One graph draws them all, a case to a pixel. A value of -2 to 2 becomes a level of 0 to 1.
func TestEachNodeOnTheGraphicsCardAndOnTheCPU(t *testing.T) {
	type shown struct {
		name  string
		value *graphtest.Node
		want  numbers
	}
	var all []shown
	for _, c := range nodeCases() {
		for _, mask := range [][]string{{"xxx"}, {"xyy"}, {"xyz"}, {"xyz", "www"}}[len(c.want)-1] {
			s := shown{name: fmt.Sprint(c.kind, c.with), value: lanes(node(c.kind, c.with), mask)}
			for _, letter := range mask {
				s.want = append(s.want, c.want[(letter-'w'+3)%4])
			}
			all = append(all, s)
		}
	}
	column := node("mul", wired{"a": node("split:x", wired{"value": node("uv", nil)}), "b": float64(len(all))})
	row := all[0].value
	for i, s := range all {
		row = node("mix", wired{"a": row, "b": s.value, "t": node("step", wired{"edge": float64(i), "value": column})})
	}
	r, warnings := newRenderer()

	dst := shaded(t, r, graphMaterial(t, "sprite2d", graphtest.Color(node("add", wired{"a": node("div", wired{"a": row, "b": 4}), "b": 0.5}))), len(all), 1)

	require.Empty(t, *warnings)
	for x, s := range all {
		assert.InDeltaSlice(t, numbers{s.want[0]/4 + 0.5, s.want[1]/4 + 0.5, s.want[2]/4 + 0.5, 1}, levelsAt(dst, x, 0), oneLevel, s.name)
		assert.InDeltaSlice(t, s.want, movedTo(t, s.value)([2]float32{}), 1e-6, s.name)
	}
}

func TestASpriteGraphReadsItsPicture(t *testing.T) {
	pixels := image.NewNRGBA(image.Rect(0, 0, 4, 1))
	for x, c := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 102, 255, 255}, {255, 255, 0, 102}} {
		pixels.SetNRGBA(x, 0, c)
	}
	// The last of four frames is drawn, with a tint of (1, 0.5, 1) at half alpha.
	frame := render.Cell(asset.Grid{Image: asset.Of[image.Image]("strip", pixels), Columns: 4, Rows: 1}, 3)
	var tint ebiten.ColorScale
	tint.Scale(0.5, 0.25, 0.5, 0.5)
	sample := func(u float64) *graphtest.Node { return node("textureSample", wired{"uv": numbers{u, 0.5}}) }
	tests := []struct {
		name  string
		color *graphtest.Node
		want  numbers
	}{
		{"surface is tinted, and premultiplied again", node("surface", nil), numbers{0.2, 0.1, 0, 0.2}},
		{"it has straight alpha", lanes(node("surface", nil), "rga"), numbers{1, 0.5, 0.2, 1}},
		{"a sample is untinted", lanes(node("textureSample", nil), "rga"), numbers{1, 1, 0.4, 1}},
		{"uv spans the whole picture", lanes(node("uv", nil), "xyy"), numbers{0.875, 0.5, 0.5, 1}},
		{"a sample of another frame", sample(0.6), numbers{0, 0.4, 1, 1}},
		{"the edge repeats", sample(-3), numbers{1, 0, 0, 1}},
		{"resolution", node("div", wired{"a": lanes(node("resolution", nil), "xyy"), "b": 10}), numbers{0.5, 0.2, 0.2, 1}},
		{"too bright a colour is cut before it fades", node("const.vec4", wired{".value": numbers{4, -1, 1, 0.2}}), numbers{0.2, 0, 0.2, 0.2}},
		{"nothing wired", nil, numbers{0.2, 0.1, 0, 0.2}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r, warnings := newRenderer()
			output := node("output.color", nil)
			if tt.color != nil {
				output = graphtest.Color(tt.color)
			}
			dst := ebiten.NewImage(8, 8).SubImage(image.Rect(1, 1, 6, 3)).(*ebiten.Image)

			r.Sprite(dst, frame, 0, 0, render.Style{Color: tint, Material: graphMaterial(t, "sprite2d", output)})

			assert.InDeltaSlice(t, tt.want, levelsAt(dst, 1, 1), oneLevel)
			assert.Empty(t, *warnings)
		})
	}
}

func TestASmoothSpriteIsFilteredByItsGraph(t *testing.T) {
	r, _ := newRenderer()
	m, dst := graphMaterial(t, "sprite2d", graphtest.Color(node("surface", nil))), ebiten.NewImage(4, 2)

	r.Sprite(dst, render.Whole(picture(".#")), 0, 0, render.Style{Material: m, ScaleX: 2, Smooth: true})
	r.Sprite(dst, render.Whole(picture(".#")), 0, 1, render.Style{Material: m, ScaleX: 2})

	assert.InDeltaSlice(t, numbers{0.25, 0.25, 0.25, 0.25}, levelsAt(dst, 1, 0), oneLevel)
	assert.InDeltaSlice(t, numbers{0, 0, 0, 0}, levelsAt(dst, 1, 1), oneLevel)
}

func TestTimeFollowsTheWorldShownAndKnobsTheirMaterial(t *testing.T) {
	r, warnings := newRenderer()
	m := graphMaterial(t, "sprite2d", graphtest.Color(node("vec3", wired{"x": node("time", nil), "y": node("uniform", wired{".name": "Hit flash", ".value": 0.2})})))
	sheet := strip(1)
	require.NoError(t, r.Bind(sheet, picture("a")))
	w, dst := worldOf(sheet), ebiten.NewImage(1, 1)
	show(w, sheet, 1, anim.Placement{})
	draw := func() numbers {
		r.World(dst, w, func(sim.Entity) render.Style { return render.Style{Material: m} })
		return levelsAt(dst, 0, 0)
	}
	for range 36 {
		w.Step(0)
	}
	assert.InDeltaSlice(t, numbers{0.6, 0.2, 0, 1}, draw(), oneLevel)

	r.SetTime(0.4)
	m.Set("Hit flash", 0.8)
	assert.InDeltaSlice(t, numbers{0.4, 0.8, 0, 1}, draw(), oneLevel)
	assert.Empty(t, *warnings)
}

func TestNoiseIsTheSameInBothStages(t *testing.T) {
	const side = 16
	flat := node("sub", wired{"a": node("mul", wired{"a": node("uv", nil), "b": 7}), "b": 3.3})
	for _, pos := range []*graphtest.Node{flat, lanes(flat, "yxy")} {
		at := wired{"pos": pos}
		noises := node("vec3", wired{"x": node("simplexNoise", at), "y": node("fbm", wired{"pos": pos, ".octaves": 3}), "z": node("cellularNoise", at)})
		r, _ := newRenderer()

		dst, cpu := shaded(t, r, graphMaterial(t, "sprite2d", graphtest.Color(noises)), side, side), movedTo(t, noises)

		for i := range side * side {
			x, y := i%side, i/side
			require.InDeltaSlice(t, cpu([2]float32{(float32(x) + 0.5) / side, (float32(y) + 0.5) / side}), levelsAt(dst, x, y)[:3], oneLevel)
		}
	}
}

// The hash is free, so each noise is held to its definition, from its own values at the lattice.
func TestNoiseMeetsItsDefinition(t *testing.T) {
	noise := func(kind string, with wired) func(x, y, z float64) float64 {
		with["pos"] = node("vertexPosition", nil)
		shader, _ := loadShader(t, "a.shader", graphtest.File("mesh3d", graphtest.Position(lanes(node(kind, with), "xxx")))).Get()
		var m shadergraph.Mover
		m.Begin((*shadergraph.Stage)(shader.Position), shadergraph.Frame{})
		return func(x, y, z float64) float64 {
			return float64(m.Move([3]float32{float32(x), float32(y), float32(z)}, [3]float32{}, [2]float32{}, [4]float32{})[0])
		}
	}
	value, layered, cells := noise("simplexNoise", wired{}), noise("fbm", wired{}), noise("cellularNoise", wired{})
	single := noise("fbm", wired{".octaves": 1})
	random := rand.New(rand.NewPCG(1, 2))
	var quarters [4]int
	for range 2000 {
		x, y, z := float64(random.IntN(99)-50), float64(random.IntN(99)-50), float64(random.IntN(99)-50)
		quarters[int(value(x, y, z)*3.9999)]++
		// Smoothing takes 1/4, 1/2 and 3/4 to 5/32, 1/2 and 27/32.
		want := 0.0
		for corner := range 8 {
			i, j, k := corner&1, corner>>1&1, corner>>2
			want += value(x+float64(i), y+float64(j), z+float64(k)) * numbers{27, 5}[i] / 32 / 2 * numbers{5, 27}[k] / 32
		}
		x, y, z = x+0.25, y+0.5, z+0.75
		require.InDelta(t, want, value(x, y, z), 1e-6)
		require.InDelta(t, want/2, single(x, y, z), 1e-6)
		require.InDelta(t, want/2+value(2*x, 2*y, 2*z)/4+value(4*x, 4*y, 4*z)/8+value(8*x, 8*y, 8*z)/16, layered(x, y, z), 1e-6)
	}
	assert.InDeltaSlice(t, []int{500, 500, 500, 500}, quarters[:], 70)
	assert.InDelta(t, value(0.3, 0.6, 0), movedTo(t, lanes(node("simplexNoise", wired{"pos": numbers{0.3, 0.6}}), "xxx"))([2]float32{})[0], 1e-6)

	// Each cell's point is where the distance is least, found to within 1/32 on each axis.
	var points []numbers
	for cell := range 27 {
		best, least := numbers(nil), 1.0
		for i := range 16 * 16 * 16 {
			middle := func(cell, step int) float64 { return float64(cell%3-1) + (float64(step%16)+0.5)/16 }
			at := numbers{middle(cell, i), middle(cell/3, i/16), middle(cell/9, i/256)}
			if d := cells(at[0], at[1], at[2]); d < least {
				best, least = at, d
			}
		}
		require.Less(t, least, 0.06)
		points = append(points, best)
	}
	for range 200 {
		x, y, z, want := random.Float64(), random.Float64(), random.Float64(), 1.0
		for _, p := range points {
			want = min(want, math.Hypot(math.Hypot(p[0]-x, p[1]-y), p[2]-z))
		}
		require.InDelta(t, want, cells(x, y, z), 0.06)
	}
}
