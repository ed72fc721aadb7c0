package render_test

import (
	"image"
	"image/color"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
)

func palette(chars string) *asset.Handle[*asset.Palette] {
	p := &asset.Palette{}
	for i := range len(chars) {
		p.Colors = append(p.Colors, ink(chars[i]))
	}
	return asset.Of("palette", p)
}

func row(colors ...color.RGBA) *ebiten.Image {
	img := ebiten.NewImage(len(colors), 1)
	for x, c := range colors {
		img.Set(x, 0, c)
	}
	return img
}

func TestPalettes(t *testing.T) {
	loader, arrive := slowLoader(t, nil)
	failed := loader.Palette("gone.palette")
	arrive()
	// Letters lie evenly on a line through the colour cube, so c is as near to a as to e.
	tests := []struct {
		name    string
		recolor render.Recolor
		want    string
	}{
		{"swap by position", render.Recolor{From: palette("ba"), To: palette("xy")}, "yxcd.z"},
		{"a swap is not applied twice", render.Recolor{From: palette("ab"), To: palette("ba")}, "bacd.z"},
		{"the first of two equal colours counts", render.Recolor{From: palette("aa"), To: palette("xy")}, "xbcd.z"},
		{"colours with no partner stay", render.Recolor{From: palette("abc"), To: palette("x")}, "xbcd.z"},
		{"no swap without From's colours", render.Recolor{From: failed, To: palette("x")}, "abcd.z"},
		{"match, the first winning a tie", render.Recolor{To: palette("ae")}, "aaae.e"},
		{"match, in the other order", render.Recolor{To: palette("ea")}, "aaee.e"},
		{"an empty palette", render.Recolor{To: palette("")}, "abcd.z"},
		{"a failed palette", render.Recolor{To: failed}, "abcd.z"},
	}
	r, _ := newRenderer()
	sprite := render.Whole(picture("abcd.z"))
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			assertDraws(t, tt.want, func(dst *ebiten.Image) { r.Sprite(dst, sprite, 0, 0, render.Style{Recolor: tt.recolor}) })
			if tt.recolor.From == nil {
				assertDraws(t, tt.want, func(dst *ebiten.Image) {
					r.Sprite(dst, sprite, 0, 0, render.Style{})
					r.MatchPalette(dst, tt.recolor.To, 1)
				})
			}
		})
	}
}

func TestSwapKeepsAlpha(t *testing.T) {
	faint := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	faint.SetNRGBA(0, 0, color.NRGBA{'a', 255 - 'a', 7, 3})
	r, _ := newRenderer()
	dst := ebiten.NewImage(1, 1)

	r.Sprite(dst, render.Whole(asset.Of[image.Image]("faint", faint)), 0, 0, render.Style{Recolor: render.Recolor{From: palette("a"), To: palette("#")}})

	assert.Equal(t, color.RGBA{3, 3, 3, 3}, dst.At(0, 0))
}

func TestGrade(t *testing.T) {
	loader, arrive := slowLoader(t, fstest.MapFS{
		// (r, g, b) becomes (b, 1-r, r*g). The product is what only a trilinear blend gets right.
		"turn.cube": file("LUT_3D_SIZE 2\n0 1 0\n0 0 0\n0 1 0\n0 0 1\n1 1 0\n1 0 0\n1 1 0\n1 0 1\n"),
	})
	lut := loader.LUT("turn.cube")
	r, _ := newRenderer()
	graded := func(amount float64) *ebiten.Image {
		img := row(color.RGBA{255, 255, 255, 255}, color.RGBA{51, 200, 100, 255}, color.RGBA{128, 0, 0, 128}, color.RGBA{})
		r.Grade(img, lut, amount)
		return img
	}

	assertColor(t, color.RGBA{51, 200, 100, 255}, graded(1), 1)
	arrive()
	for x, want := range []color.RGBA{{255, 0, 255, 255}, {100, 204, 40, 255}, {0, 0, 0, 128}, {}} {
		assertColor(t, want, graded(1), x)
	}
	assertColor(t, color.RGBA{75, 202, 70, 255}, graded(0.5), 1)
}

func TestGradeWithTheLargestLUTOnPartOfAnImage(t *testing.T) {
	// Entry (r, g, b) is (4g, 4b, 4r), so a channel c lands on c * 63/255 * 4.
	strip := image.NewNRGBA(image.Rect(0, 0, 64*64, 64))
	for i := range 64 * 64 * 64 {
		r, g, b := i%64, i/64%64, i/4096
		strip.SetNRGBA(b*64+r, g, color.NRGBA{uint8(4 * g), uint8(4 * b), uint8(4 * r), 9})
	}
	r, _ := newRenderer()
	img := row(color.RGBA{1, 2, 3, 255}, color.RGBA{255, 85, 170, 255}, color.RGBA{10, 0, 243, 255})

	r.Grade(img.SubImage(image.Rect(1, 0, 3, 1)).(*ebiten.Image), asset.Of("big", &asset.LUT{Size: 64, Strip: strip}), 1)

	for x, want := range []color.RGBA{{1, 2, 3, 255}, {84, 168, 252, 255}, {0, 240, 10, 255}} {
		assertColor(t, want, img, x)
	}
}

const flashShader = `//kage:unit pixels
// @uniform amount: f32 = 1
// @uniform tint: vec3<f32> = 1, 1, 1
package main

var Amount float
var Tint vec3

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	c := imageSrc0At(src)
	return vec4(mix(c.rgb, Tint*c.a, Amount), c.a) * color
}
`

const mirrorShader = `//kage:unit pixels
// @shader post
// @uniform shift: f32 = 0
package main

var Shift float

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	at := src - imageSrc0Origin()
	return imageSrc0At(imageSrc0Origin() + vec2(imageSrc0Size().x-at.x+Shift, at.y))
}
`

func TestMaterials(t *testing.T) {
	loader, arrive := slowLoader(t, fstest.MapFS{
		"flash.kage": file(flashShader), "mirror.kage": file(mirrorShader),
		"broken.kage": file("package main\nfunc Fragment() vec4 { return nothing }"),
	})
	flash, mirror := render.NewMaterial(loader.Shader("flash.kage")), render.NewMaterial(loader.Shader("mirror.kage"))
	broken, early := render.NewMaterial(loader.Shader("broken.kage")), render.NewMaterial(loader.Shader("flash.kage"))
	r, warnings := newRenderer()
	sprite := render.Whole(picture("a."))
	with := func(m *render.Material) func(*ebiten.Image) {
		return func(dst *ebiten.Image) { r.Sprite(dst, sprite, 0, 0, render.Style{Material: m}) }
	}
	post := func(m *render.Material) func(*ebiten.Image) {
		return func(dst *ebiten.Image) {
			r.Sprite(dst, render.Whole(picture("ab.")), 0, 0, render.Style{})
			r.Post(dst, m)
		}
	}
	early.Set("tint", 'x'/255.0, 1-'x'/255.0, 7/255.0)

	assertDraws(t, "a.", with(flash))
	assertDraws(t, "ab.", post(mirror))
	arrive()
	assertDraws(t, "#.", with(flash))
	assertDraws(t, "x.", with(early))
	assertDraws(t, ".ba", post(mirror))
	mirror.Set("shift", -1)
	assertDraws(t, "ba.", post(mirror))
	assertDraws(t, "#a", func(dst *ebiten.Image) {
		r.Layered(dst, func() {
			r.Sprite(dst, sprite, 0, 0, render.Style{Material: flash})
			flash.Set("amount", 0)
			r.Sprite(dst, sprite, 1, 0, render.Style{Material: flash})
		})
	})
	assert.Empty(t, *warnings)

	flash.Set("amount", 0, 0)
	flash.Set("glow", 1)
	for range 2 {
		assertDraws(t, "#.", with(flash))
		assertDraws(t, "a.", with(broken))
		assertDraws(t, "a.", with(mirror))
	}
	if assert.Len(t, *warnings, 4) {
		for i, want := range []string{`"amount" takes 1 numbers, not 2`, `no knob "glow"`, `"broken.kage" does not compile`, "it is a post shader"} {
			assert.Contains(t, (*warnings)[i], want)
		}
	}
}
