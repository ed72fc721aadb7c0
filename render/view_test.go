package render_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim/fixed"
)

type xyz = [3]float32

func at3(x, y, z float64) asset.Vec3 { return asset.Vec3{X: x, Y: y, Z: z} }

// panel has corners from its top left, counter-clockwise, and its texture so many times across.
func panel(repeats float32, corners ...xyz) *asset.Geometry {
	return &asset.Geometry{
		Positions: corners, Indices: []uint32{0, 1, 2, 0, 2, 3}, UVs: [][2]float32{{0, 0}, {0, repeats}, {repeats, repeats}, {repeats, 0}},
	}
}

// wall faces +z, and is 100 high.
func wall(left, right, z float32) *asset.Geometry {
	return panel(1, xyz{left, 50, z}, xyz{left, -50, z}, xyz{right, -50, z}, xyz{right, 50, z})
}

func inked(char byte) asset.Surface {
	c := ink(char)
	return asset.Surface{Tint: asset.Color{R: float64(c.R) / 255, G: float64(c.G) / 255, B: float64(c.B) / 255, A: 1}}
}

func daylight(camera render.Camera3D) render.View {
	return render.View{Camera: camera, Lights: []render.Light{{Kind: render.AmbientLight}}}
}

// frontView looks along -z from z = 10, at a pixel for each unit, with the origin in the bottom left corner.
func frontView(dst *ebiten.Image) render.View {
	w, h := float64(dst.Bounds().Dx()), float64(dst.Bounds().Dy())
	return daylight(render.Camera3D{At: at3(w/2, h/2, 10), Target: at3(w/2, h/2, 0), Height: h})
}

func put(s *render.Space, g *asset.Geometry, surface asset.Surface) {
	s.Mesh(g, surface, render.Transform{}, render.ModelStyle{})
}

func assertViews(t *testing.T, want string, draw func(*render.Space)) {
	t.Helper()
	r, warnings := newRenderer()
	assertDraws(t, want, func(dst *ebiten.Image) { r.View(dst, frontView(dst), draw) })
	assert.Empty(t, *warnings)
}

// rowOf draws a front view one pixel high.
func rowOf(width int, change func(*render.View), draw func(*render.Space)) *ebiten.Image {
	dst := ebiten.NewImage(width, 1)
	view := frontView(dst)
	if change != nil {
		change(&view)
	}
	render.New(render.Options{}).View(dst, view, draw)
	return dst
}

func shade(r, g, b, a float64) color.RGBA {
	level := func(v float64) uint8 { return uint8(math.Round(255 * min(v, 1))) }
	return color.RGBA{level(r), level(g), level(b), level(a)}
}

func gray(v float64) color.RGBA { return shade(v, v, v, 1) }

// assertTraces compares a square picture through a 90 degree lens with what trace
// finds along the ray (x, y, -1). It passes over a pixel that an edge all but crosses.
func assertTraces(t *testing.T, dst *ebiten.Image, trace func(x, y float64) byte, wantInks string) {
	t.Helper()
	side := float64(dst.Bounds().Dx())
	compared, rows := map[byte]int{}, strings.ReplaceAll(seen(dst), " ", "\n")
	for row, line := range strings.Fields(rows) {
		for column := range len(line) {
			ray := func(dx, dy float64) byte {
				return trace(2*(float64(column)+0.5+dx)/side-1, 1-2*(float64(row)+0.5+dy)/side)
			}
			const hair = 0.03
			if want := ray(0, 0); ray(hair, hair) == want && ray(-hair, hair) == want && ray(hair, -hair) == want && ray(-hair, -hair) == want {
				compared[want]++
				require.Equal(t, string(want), string(line[column]), "pixel (%d, %d) of\n%s", column, row, rows)
			}
		}
	}
	for _, char := range []byte(wantInks) {
		assert.Greater(t, compared[char], 10, "pixels of %c", char)
	}
}

func TestCrossingShapesHideEachOtherInAnyOrder(t *testing.T) {
	rising := panel(1, xyz{0, 9, -4}, xyz{0, -9, -4}, xyz{8, -9, 4}, xyz{8, 9, 4})
	falling := panel(1, xyz{0, 9, 2}, xyz{0, -9, 2}, xyz{8, -9, -6}, xyz{8, 9, -6})
	assertViews(t, "bbbaaaaa", func(s *render.Space) { put(s, rising, inked('a')); put(s, falling, inked('b')) })
	assertViews(t, "bbbaaaaa", func(s *render.Space) { put(s, falling, inked('b')); put(s, rising, inked('a')) })
}

func TestTangleOfTrianglesMatchesRayTracing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const near, far = 1.0, 9.0
	var tangle [24][3]xyz
	for i := range tangle {
		for k := range tangle[i] {
			tangle[i][k] = xyz{random.Float32()*12 - 6, random.Float32()*12 - 6, 1 - random.Float32()*13}
		}
	}
	for _, doubleSided := range []bool{false, true} {
		// A sub-image of a large one is where rounding would differ from the depth images.
		dst := ebiten.NewImage(1100, 700).SubImage(image.Rect(1001, 603, 1065, 667)).(*ebiten.Image)
		render.New(render.Options{}).View(dst, daylight(render.Camera3D{FOV: 90, Near: near, Far: far}), func(s *render.Space) {
			for i := range tangle {
				surface := inked('a' + byte(i))
				surface.DoubleSided = doubleSided
				g := &asset.Geometry{Positions: tangle[i][:], Indices: []uint32{0, 1, 2}}
				if i%2 == 0 {
					g.Normals = []xyz{{0, 0, 1}, {0, 0, 1}, {0, 0, 1}}
				}
				put(s, g, surface)
			}
		})
		assertTraces(t, dst, func(x, y float64) byte {
			nearest, char := far, byte('.')
			for i, c := range tangle {
				ray := xyz{float32(x), float32(y), -1}
				u, v, w := volume(ray, c[1], c[2]), volume(ray, c[2], c[0]), volume(ray, c[0], c[1])
				distance := volume(c[0], c[1], c[2]) / (u + v + w)
				if (max(u, v, w) < 0 || doubleSided && min(u, v, w) > 0) && distance > near && distance < nearest {
					nearest, char = distance, 'a'+byte(i)
				}
			}
			return char
		}, "")
		inks := slices.Compact(slices.Sorted(slices.Values([]byte(seen(dst)))))
		assert.Greater(t, len(inks), 7, "the triangles that show")
	}
}

// volume is the triple product.
func volume(a, b, c xyz) float64 {
	var sum float64
	for i := range 3 {
		sum += float64(a[i]) * (float64(b[(i+1)%3])*float64(c[(i+2)%3]) - float64(b[(i+2)%3])*float64(c[(i+1)%3]))
	}
	return sum
}

func TestFineDepthPartsSurfacesThatCoarseDepthCannot(t *testing.T) {
	// The view is 110 deep, so a coarse level is 0.1.
	assertViews(t, "aacd", func(s *render.Space) {
		put(s, wall(0, 2, 0.001), inked('a'))
		put(s, wall(0, 2, 0), inked('b'))
		put(s, wall(2, 3, 9), inked('c'))
		put(s, wall(0, 4, -101), inked('d'))
	})
	assertViews(t, "ab", func(s *render.Space) { // With no depth at all, the later wins.
		put(s, wall(0, 2, 0), inked('a'))
		put(s, wall(1, 2, 0), inked('b'))
	})
}

func TestFloorIsTexturedInPerspectiveAndCutAtTheNearPlane(t *testing.T) {
	for _, near := range []float64{0.1, 2.5} {
		// The floor starts behind the camera, and each texel is 2 by 3.
		floor := panel(2, xyz{-4, -2, -9}, xyz{-4, -2, 3}, xyz{4, -2, 3}, xyz{4, -2, -9})
		dst := ebiten.NewImage(64, 64)
		render.New(render.Options{}).View(dst, daylight(render.Camera3D{FOV: 90, Near: near}), func(s *render.Space) {
			put(s, floor, asset.Surface{Texture: picture("ab cd"), Nearest: true})
		})
		assertTraces(t, dst, func(x, y float64) byte {
			distance := -2 / y
			if x *= distance; distance < near || distance > 9 || math.Abs(x) > 4 {
				return '.'
			}
			return "abcd"[int((x+4)/2)%2+int((9-distance)/3)%2*2]
		}, "abcd.")
	}
}

func TestBackFacesAreDroppedUnlessDoubleSided(t *testing.T) {
	for _, normals := range [][]xyz{nil, {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}}} {
		g := wall(-0.5, 0.5, 0)
		g.Normals = normals
		lamp := func(v *render.View) { v.Lights = []render.Light{{}} }
		row := rowOf(5, lamp, func(s *render.Space) {
			for i, place := range []render.Transform{{}, {Rotation: at3(0, math.Pi, 0)}, {Scale: at3(-1, 1, 1)}, {Scale: at3(1, 1, -1)}, {Rotation: at3(0, math.Pi, 0)}} {
				place.At.X = float64(i) + 0.5
				s.Mesh(g, asset.Surface{DoubleSided: i == 4}, place, render.ModelStyle{})
			}
		})
		assert.Equal(t, "#.#.#", seen(row), "what shows is lit from the camera's side")
	}
}

func TestTexturesWrapAndFilter(t *testing.T) {
	strip := wall(0, 9, 0)
	strip.UVs = [][2]float32{{-1, 0}, {-1, 0}, {2, 0}, {2, 0}}
	upright := panel(1, xyz{0, 9, 0}, xyz{0, 0, 0}, xyz{1, 0, 0}, xyz{1, 9, 0})
	upright.UVs = [][2]float32{{0, -1}, {0, 2}, {0, 2}, {0, -1}}
	for wrap, want := range map[asset.Wrap]string{asset.WrapRepeat: "abcabcabc", asset.WrapClamp: "aaaabcccc", asset.WrapMirror: "cbaabccba"} {
		assertViews(t, want, func(s *render.Space) {
			put(s, strip, asset.Surface{Texture: picture("abc"), Wrap: [2]asset.Wrap{wrap}, Nearest: true})
		})
		assertViews(t, strings.Join(strings.Split(want, ""), " "), func(s *render.Space) {
			put(s, upright, asset.Surface{Texture: picture("a b c"), Wrap: [2]asset.Wrap{1: wrap}, Nearest: true})
		})
	}

	ramp := image.NewGray(image.Rect(5, 5, 7, 6))
	ramp.Pix[1] = 255
	for wrap, want := range map[asset.Wrap][]float64{asset.WrapRepeat: {0.25, 0.25, 0.75, 0.75}, asset.WrapClamp: {0, 0.25, 0.75, 1}} {
		row := rowOf(4, nil, func(s *render.Space) {
			put(s, wall(0, 4, 0), asset.Surface{Texture: asset.Of[image.Image]("ramp", ramp), Wrap: [2]asset.Wrap{wrap}})
		})
		for x, v := range want {
			assertColor(t, gray(v), row, x)
		}
	}
}

// fading is red, with alphas of 0, 0.4, 0.6 and 1.
func fading() render.Picture {
	img := image.NewNRGBA(image.Rect(0, 0, 4, 1))
	img.Pix = []byte{255, 0, 0, 0, 255, 0, 0, 102, 255, 0, 0, 153, 255, 0, 0, 255}
	return asset.Of[image.Image]("fading", img)
}

func TestAlphaIsIgnoredCutOutOrBlended(t *testing.T) {
	for name, tt := range map[string]struct {
		surface asset.Surface
		red     []float64
	}{
		"solid":   {asset.Surface{}, []float64{1, 1, 1, 1}},
		"cut out": {asset.Surface{AlphaCutoff: 0.5}, []float64{0, 0, 1, 1}},
		"at one":  {asset.Surface{AlphaCutoff: 1}, []float64{0, 0, 0, 1}},
		"blended": {asset.Surface{Transparent: true}, []float64{0, 0.4, 0.6, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			tt.surface.Texture, tt.surface.Nearest = fading(), true
			for _, fade := range []float64{1, 0.5} {
				var style render.ModelStyle
				style.Color.ScaleAlpha(float32(fade))
				row := rowOf(4, nil, func(s *render.Space) {
					s.Mesh(wall(0, 4, 1), tt.surface, render.Transform{}, style)
					put(s, wall(0, 4, 0), asset.Surface{Tint: asset.Color{B: 1, A: 1}})
				})
				for x, red := range tt.red {
					assertColor(t, shade(red*fade, 0, 1-red*fade, 1), row, x)
				}
			}
		})
	}
}

func TestBlendedPartsComeFarToNearAndBehindSolids(t *testing.T) {
	glass := func(c asset.Color) asset.Surface { return asset.Surface{Tint: c, Transparent: true} }
	// One part of two layers, the nearer listed first: green over blue.
	layers := wall(0, 3, 2)
	layers.Positions, layers.UVs = append(layers.Positions, wall(0, 3, 1).Positions...), nil
	layers.Indices = append(layers.Indices, 4, 5, 6, 4, 6, 7)
	layers.Colors = append(slices.Repeat([][4]float32{{0, 1, 0, 0.5}}, 4), slices.Repeat([][4]float32{{0, 0, 1, 0.5}}, 4)...)
	row := rowOf(3, nil, func(s *render.Space) {
		put(s, wall(0, 3, 4), glass(asset.Color{R: 1, A: 0.5}))
		put(s, layers, glass(asset.Color{}))
		put(s, wall(1, 2, 3), asset.Surface{})
		put(s, wall(2, 3, 5), asset.Surface{})
	})
	assertColor(t, shade(0.5, 0.25, 0.125, 0.875), row, 0)
	assertColor(t, shade(1, 0.5, 0.5, 1), row, 1)
	assertColor(t, gray(1), row, 2)
}

func TestLights(t *testing.T) {
	// Pixel x shows the point (x + 0.5, 0.5, 0) of a wall that faces +z.
	above := at3(0.5, 0.5, 3)
	slanted := render.Light{Direction: at3(0, -4, -3)}
	spot := render.Light{Kind: render.SpotLight, At: above, Range: 1e9, Angle: 1, Penumbra: 0.5}
	edge := (0.6 - math.Cos(1)) / (math.Cos(0.5) - math.Cos(1))
	for name, tt := range map[string]struct {
		lights []render.Light
		want   map[int]color.RGBA
	}{
		"directional":          {[]render.Light{slanted}, map[int]color.RGBA{0: gray(0.6)}},
		"from behind":          {[]render.Light{slanted, {Direction: at3(0, 0, 1)}}, map[int]color.RGBA{0: gray(0.6)}},
		"eight add up":         {slices.Repeat([]render.Light{{Intensity: 0.1}}, 8), map[int]color.RGBA{0: gray(0.8)}},
		"raised to ambient":    {[]render.Light{slanted, {Kind: render.AmbientLight, Color: asset.Color{R: 0.8, G: 0.2}}}, map[int]color.RGBA{0: shade(0.8, 0.6, 0.6, 1)}},
		"point fades linearly": {[]render.Light{{Kind: render.PointLight, At: above}}, map[int]color.RGBA{0: gray(0.7), 4: gray(0.5 * 0.6), 11: gray(0)}},
		"spot":                 {[]render.Light{spot}, map[int]color.RGBA{0: gray(1), 1: gray(3 / math.Sqrt(10)), 4: gray(0.6 * edge * edge * (3 - 2*edge)), 5: gray(0)}},
		"hard spot":            {[]render.Light{{Kind: render.SpotLight, At: above}}, map[int]color.RGBA{0: gray(0.7), 2: gray(0)}},
		"the default":          {nil, map[int]color.RGBA{0: gray(1.2 / math.Sqrt(1+0.25+0.64))}},
	} {
		t.Run(name, func(t *testing.T) {
			row := rowOf(12, func(v *render.View) { v.Lights = tt.lights }, func(s *render.Space) { put(s, wall(0, 12, 0), asset.Surface{}) })
			for x, want := range tt.want {
				assertColor(t, want, row, x)
			}
		})
	}
}

func TestNormalsStaySquareUnderUnevenScale(t *testing.T) {
	// The plane x + z = 0, stretched to x/2 + z = 0.
	slope := panel(1, xyz{-5, 5, 5}, xyz{-5, -5, 5}, xyz{5, -5, -5}, xyz{5, 5, -5})
	for _, normals := range [][]xyz{nil, slices.Repeat([]xyz{{0.707, 0, 0.707}}, 4)} {
		slope.Normals = normals
		row := rowOf(1, func(v *render.View) { v.Lights = []render.Light{{Direction: at3(-1, 0, 0)}} }, func(s *render.Space) {
			s.Mesh(slope, asset.Surface{}, render.Transform{Scale: at3(2, 1, 1)}, render.ModelStyle{})
		})
		assertColor(t, gray(1/math.Sqrt(5)), row, 0)
	}
}

func TestColourIsSurfaceTimesLightPlusEmissiveThenFog(t *testing.T) {
	g := wall(0, 1, 0)
	g.Colors = slices.Repeat([][4]float32{{1, 0.5, 1, 1}}, 4)
	surface := asset.Surface{Tint: asset.Color{R: 0.8, G: 0.8, B: 0.8, A: 1}, Emissive: asset.Color{R: 0.2, G: 0.9}, EmissiveTexture: fading()}
	style := render.ModelStyle{Glow: asset.Color{G: 0.1}}
	style.Color.Scale(1, 1, 0.25, 1)
	draw := func(s *render.Space) { s.Mesh(g, surface, render.Transform{}, style) }
	dim := func(v *render.View) { v.Lights[0].Intensity = 0.5 }
	assertColor(t, shade(0.6, 0.3, 0.1, 1), rowOf(1, dim, draw), 0)

	foggy := func(v *render.View) { dim(v); v.Fog = render.Fog{Color: asset.Color{B: 1}, Near: 8, Far: 16} }
	assertColor(t, shade(0.45, 0.225, 0.325, 1), rowOf(1, foggy, draw), 0)

	style.Color.ScaleAlpha(0.5)
	assertColor(t, shade(0.3, 0.15, 0.05, 0.5), rowOf(1, dim, draw), 0)
}

func meshMaterial(t *testing.T, declarations, body string) *render.Material {
	loader := asset.NewLoader(fstest.MapFS{"m.kage": file("// @shader mesh3d\npackage main\n" + declarations +
		"\nfunc Effect(surface, paint vec4, uv vec2, normal, position, view, light, emissive vec3) vec4 {\n" + body + "\n}")}, asset.Options{})
	shader := loader.Shader("m.kage")
	require.NoError(t, loader.Wait(t.Context()))
	return render.NewMaterial(shader)
}

func TestEffectIsGivenEachInputInPerspective(t *testing.T) {
	// The camera looks along +x from (1, 2, 3), so the ray of pixel (2, 3) of 4 by 4 is (1, -0.75, 0.25).
	// It meets the floor y = -1 at (5, -1, 4).
	floor := panel(1, xyz{-3, -1, 0}, xyz{-3, -1, 16}, xyz{7, -1, 16}, xyz{7, -1, 0})
	floor.Colors = [][4]float32{{0, 1, 0, 1}, {0, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 0, 1}}
	view := render.View{Camera: render.Camera3D{At: at3(1, 2, 3), Target: at3(9, 2, 3), FOV: 90}, Lights: []render.Light{{Direction: at3(4, -3, 0)}}}
	surface := asset.Surface{Texture: fading(), Nearest: true, Tint: asset.Color{R: 0.5, G: 1, B: 1, A: 1}, Emissive: asset.Color{B: 0.3}}
	sight := math.Sqrt(16 + 9 + 1)
	for expression, want := range map[string]color.RGBA{
		"surface.rgb":                   shade(0.4, 0, 0, 1),
		"paint.rgb":                     shade(0.8, 1, 0.25, 1),
		"vec3(uv, 0)":                   shade(0.8, 0.25, 0, 1),
		"normal":                        shade(0, 1, 0, 1),
		"position/10 + 0.2":             shade(0.7, 0.1, 0.6, 1),
		"view/2 + 0.5":                  shade(0.5-2/sight, 0.5+1.5/sight, 0.5-0.5/sight, 1),
		"light":                         gray(0.6),
		"emissive":                      shade(0, 0, 0.3, 1),
		"TextureAt(vec2(1.3, 0.5)).rga": shade(1, 0, 0.4, 1),
	} {
		t.Run(expression, func(t *testing.T) {
			r, warnings := newRenderer()
			dst := ebiten.NewImage(4, 4)
			style := render.ModelStyle{Material: meshMaterial(t, "", "return vec4("+expression+", 1)")}
			r.View(dst, view, func(s *render.Space) { s.Mesh(floor, surface, render.Transform{}, style) })
			require.Empty(t, *warnings)
			pixel := ebiten.NewImage(1, 1)
			pixel.DrawImage(dst.SubImage(image.Rect(2, 3, 3, 4)).(*ebiten.Image), nil)
			assertColor(t, want, pixel, 0)
		})
	}
}

func TestEffectCutsHolesInDepthByItsKnobs(t *testing.T) {
	m := meshMaterial(t, "//kage:unit pixels\n// @uniform burnt: f32 = 0.25\nvar Burnt float", "return vec4(surface.rgb, step(Burnt, uv.x))")
	style := render.ModelStyle{Material: m, AlphaCutoff: 0.5}
	assertViews(t, "baaabbba", func(s *render.Space) {
		s.Mesh(wall(0, 4, 1), inked('a'), render.Transform{}, style)
		m.Set("burnt", 0.75)
		s.Mesh(wall(4, 8, 1), inked('a'), render.Transform{}, style)
		put(s, wall(0, 8, 0), inked('b'))
	})
}

func TestWhatCannotBeDrawnIsOneWarning(t *testing.T) {
	broken := func(change func(*asset.Geometry)) func(*render.Space) {
		g := wall(0, 1, 0)
		change(g)
		return func(s *render.Space) { put(s, g, inked('a')) }
	}
	good, wrong := broken(func(*asset.Geometry) {}), meshMaterial(t, "", "return unknown")
	for _, tt := range []struct {
		warning, picture string
		change           func(*render.View)
		draw             func(*render.Space)
	}{
		{"Indices[1] is 4, past its 4 Positions", ".", nil, broken(func(g *asset.Geometry) { g.Indices[1] = 4 })},
		{"it has 5 Indices", ".", nil, broken(func(g *asset.Geometry) { g.Indices = g.Indices[:5] })},
		{"it has 0 Indices", ".", nil, broken(func(g *asset.Geometry) { g.Indices = nil })},
		{"1 UVs for 4 Positions", ".", nil, broken(func(g *asset.Geometry) { g.UVs = g.UVs[:1] })},
		{"its camera needs", ".", func(v *render.View) { v.Camera.At.X = math.NaN() }, good},
		{"its camera needs", ".", func(v *render.View) { v.Camera.Height, v.Camera.FOV = 0, 180 }, good},
		{"its camera needs", ".", func(v *render.View) { v.Camera.Near, v.Camera.Far = 5, 5 }, good},
		{"more than 8 lamps", "a", func(v *render.View) {
			v.Lights = append(slices.Repeat([]render.Light{{Intensity: 0.125}}, 8), render.Light{})
		}, good},
		{`shader "m.kage" does not compile: 5:8`, "a", nil, func(s *render.Space) {
			s.Mesh(wall(0, 1, 0), inked('a'), render.Transform{}, render.ModelStyle{Material: wrong})
		}},
	} {
		r, warnings := newRenderer()
		assertDraws(t, tt.picture, func(dst *ebiten.Image) {
			view := frontView(dst)
			if tt.change != nil {
				tt.change(&view)
			}
			r.View(dst, view, tt.draw)
			r.View(dst, view, tt.draw)
		})
		require.Len(t, *warnings, 1, tt.warning)
		assert.Contains(t, (*warnings)[0], tt.warning)
	}
}

func TestVerticesThatAreNotNumbersSpoilNothingElse(t *testing.T) {
	assertViews(t, "ab", func(s *render.Space) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), 1e30} {
			for axis := range 3 {
				g := wall(0, 2, 5)
				g.Positions[0][axis] = float32(bad)
				put(s, g, inked('c'))
			}
		}
		put(s, wall(0, 1, 1), inked('a'))
		put(s, wall(0, 2, 0), inked('b'))
	})
}

func TestMoreVerticesThanOneCallTakes(t *testing.T) {
	const columns = 40_000
	g := &asset.Geometry{Normals: slices.Repeat([]xyz{{0, 0, 1}}, 2*columns+2)}
	for i := range uint32(columns + 1) {
		x := float32(i) * 8 / columns
		g.Positions = append(g.Positions, xyz{x, 1, 0}, xyz{x, 0, 0})
		c := ink('a' + byte(x+0.01))
		g.Colors = append(g.Colors, slices.Repeat([][4]float32{{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, 1}}, 2)...)
		if i < columns {
			g.Indices = append(g.Indices, 2*i, 2*i+1, 2*i+2, 2*i+1, 2*i+3, 2*i+2)
		}
	}
	for _, blended := range []bool{false, true} {
		assertViews(t, "abcdefgh", func(s *render.Space) { put(s, g, asset.Surface{Transparent: blended}) })
	}
}

func TestViewKeepsWhatIsBehindItAndForgetsTheLastDepth(t *testing.T) {
	r, _ := newRenderer()
	assertDraws(t, "b# b#", func(dst *ebiten.Image) {
		r.View(dst, frontView(dst), func(s *render.Space) { put(s, wall(0, 2, 5), inked('a')); put(s, wall(0, 2, 0), inked('a')) })
		dst.Fill(color.White)
		r.View(dst, frontView(dst), func(s *render.Space) { put(s, wall(0, 1, 0), inked('b')) })
	})
}

func TestAntialiasCoversHalfAPixelByHalf(t *testing.T) {
	row := rowOf(3, func(v *render.View) { v.Antialias = true }, func(s *render.Space) { put(s, wall(0, 1.5, 0), asset.Surface{}) })
	assertColor(t, gray(1), row, 0)
	assertColor(t, shade(0.5, 0.5, 0.5, 0.5), row, 1)
	assertColor(t, color.RGBA{}, row, 2)
}

func TestTextureMayBeLoadingFailedRecolouredOrDrawnOn(t *testing.T) {
	loader, arrive := slowLoader(t, fstest.MapFS{"a.png": encoded(t, "a")})
	screen := ebiten.NewImageFromImage(art("xyz"))
	palette := func(char byte) *asset.Handle[*asset.Palette] {
		return asset.Of("p", &asset.Palette{Colors: []color.NRGBA{ink(char)}})
	}
	draw := func(s *render.Space) {
		put(s, wall(0, 1, 0), asset.Surface{Texture: loader.Image("a.png")})
		put(s, wall(1, 2, 0), asset.Surface{Texture: loader.Image("missing.png")})
		s.Mesh(wall(2, 3, 0), asset.Surface{Texture: picture("a")}, render.Transform{}, render.ModelStyle{Recolor: render.Recolor{From: palette('a'), To: palette('b')}})
		put(s, wall(3, 5, 0), asset.Surface{Texture: asset.Of[image.Image]("screen", screen.SubImage(image.Rect(1, 0, 3, 1))), Nearest: true})
	}
	assertViews(t, "..byz", draw)
	arrive()
	assertViews(t, "a#byz", draw)
}

func TestMisusedViewPanics(t *testing.T) {
	r, _ := newRenderer()
	dst := ebiten.NewImage(1, 1)
	var kept *render.Space
	keep := func(s *render.Space) { kept = s }
	assert.Panics(t, func() { r.Layered(dst, func() { r.View(dst, render.View{}, keep) }) })
	assert.Panics(t, func() { r.View(dst, render.View{}, func(*render.Space) { r.View(dst, render.View{}, keep) }) })
	r.View(dst, render.View{}, keep)
	assert.PanicsWithValue(t, "render: a Space was used outside its View; draw inside the function that is given it", func() { put(kept, nil, asset.Surface{}) })
}

func TestToScreen(t *testing.T) {
	for _, tt := range []struct {
		camera  render.Camera3D
		point   asset.Vec3
		x, y    float64
		inRange bool
	}{
		{render.Camera3D{FOV: 90}, at3(1, 1, -2), 125, 25, true},
		{render.Camera3D{}, at3(0, 1, -math.Sqrt(3)), 100, 0, true},
		{render.Camera3D{Height: 10, At: at3(5, 0, 0)}, at3(0, 1, 2), 80, 40, true},
		{render.Camera3D{Height: 10, At: at3(0, 5, 0)}, at3(1, 0, -2), 110, 30, true},
		{render.Camera3D{Height: 10, Up: at3(1, 0, 0)}, at3(1, 0, -2), 100, 40, true},
		{render.Camera3D{}, at3(0, 0, 1), 100, 50, false},
		{render.Camera3D{Far: 5}, at3(0, 0, -6), 100, 50, false},
	} {
		x, y, inRange := tt.camera.ToScreen(tt.point, 200, 100)
		assert.InDeltaSlice(t, []float64{tt.x, tt.y}, []float64{x, y}, 1e-9, "%+v", tt)
		assert.Equal(t, tt.inRange, inRange, "%+v", tt)
	}
}

func TestCapsulesAreShadedWhereTheyAreSeen(t *testing.T) {
	point := func(x, y, z int) fixed.Vec3 { return fixed.Vec3{X: fixed.Int(x), Y: fixed.Int(y), Z: fixed.Int(z)} }
	capsules := []model.Capsule{{A: point(-2, 1, -5), B: point(3, -2, -8), Radius: fixed.Int(2)}, {A: point(0, 0, 9), B: point(0, 1, 9), Radius: fixed.One}}
	dst := ebiten.NewImage(70, 70).SubImage(image.Rect(6, 6, 70, 70)).(*ebiten.Image)
	render.New(render.Options{}).Capsules(dst, render.Camera3D{FOV: 90}, slices.Values(capsules), color.White)
	counts := map[uint16]int{}
	for y := range 64 {
		for x := range 64 {
			rayX, rayY, gap := (float64(x)+0.5)/32-1, 1-(float64(y)+0.5)/32, math.Inf(1)
			for u := 0.0; u <= 1; u += 1.0 / 64 {
				px, py, pz := -2+5*u, 1-3*u, -5-3*u
				along := px*rayX + py*rayY - pz
				gap = min(gap, math.Sqrt(px*px+py*py+pz*pz-along*along/(rayX*rayX+rayY*rayY+1)))
			}
			alpha := dst.RGBA64At(x+6, y+6).A >> 8
			counts[alpha]++
			if gap < 1.75 {
				require.InDelta(t, 64, alpha, 1, "pixel (%d, %d)", x, y)
			} else if gap > 2.25 {
				require.Zero(t, alpha, "pixel (%d, %d)", x, y)
			}
		}
	}
	assert.Greater(t, counts[255], 80, "the outline")
}
