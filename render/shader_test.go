package render_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
)

// kageFile has its declarations on line 3, and its body on line 5.
func kageFile(declarations, body string) string {
	return fmt.Sprintf("//kage:unit pixels\npackage main\n%s\nfunc Fragment(dst vec4, src vec2, color vec4) vec4 {\n%s\n}\n", declarations, body)
}

func loadShader(t *testing.T, name, text string) *asset.Handle[*asset.Shader] {
	t.Helper()
	shader := asset.NewLoader(fstest.MapFS{name: file(text)}, asset.Options{}).Shader(name)
	_, err := shader.Wait(t.Context())
	require.NoError(t, err)
	return shader
}

// Given to Ebitengine as it is, each of these panics, hangs, or ends the game in the graphics driver.
func TestAShaderThatWouldEndTheGameKeepsTheBuiltInLook(t *testing.T) {
	var doubling, squaring strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "func f%d(x float) float { return f%[2]d(x) + f%[2]d(-x) }; ", i, i+1)
		fmt.Fprintf(&squaring, "const c%d = c%[2]d * c%[2]d; ", i+1, i)
	}
	tests := []struct{ declarations, body, want string }{
		{"", "x := 1.0/0.0; _ = x", "5:6: division by zero"},
		{"const none = 2 - 2; func unused() int { return 1 % none }", "", "3:48: division by zero"},
		{"", "x := 1 << -1; _ = x", "cannot shift by -1"},
		{"", "x := 1 << 100000000000; _ = x", "cannot shift"},
		{"const c0 = 3; " + squaring.String(), "", "too large"},
		{"", "x := imageSrc0At; _ = x", "the Kage compiler failed"},
		{"", "x := !1; _ = x", "! needs a bool"},
		{"func f(x float) float { return g(x) }; func g(x float) float { return f(x) }", "_ = f(1)", "f calls itself"},
		{doubling.String() + "func f40(x float) float { return x }", "_ = f0(1)", "more than the limit of 65536 calls"},
		{"", "break", "5:1: break is not in a loop"},
		{"func f() { continue }", "for i := 0; i < 2; i++ { f() }", "continue is not in a loop"},
		{"const step = 0", "for i := 0; i < 3; i += step { break }", "step is 0"},
		{"", "v := color; v.xx = src; _ = v", "cannot assign"},
		{"var U vec4", "U.x += 1", "cannot assign"},
		{"var U float", "U++", "cannot assign"},
		{"const c = 1", "c = 2", "cannot assign"},
		{"", "x := 1.0; -x = 2", "cannot assign"},
		{"", "x := !src.x; _ = x", "! needs a bool"},
		{"", "b := src.x > 1; b = -b", "- needs a number"},
		{"", "b := src.x > 1; b += b", "+= needs a number"},
		{"", "a := [2]float{1, 2}; b := a + a; _ = b", "+ needs a number"},
		{"var A [4]vec4", "v := A[floor(src.x * 4)]; _ = v", "5:8: an index must be an int"},
		{"var A [4]vec4", "for i := 0.0; i < 4; i++ { v := A[i]; _ = v }", "an index must be an int"},
		{"", "for x := src.x; x < 4; x++ {}", "a loop must start at a constant"},
		{"", "a := [2]float{src, src}; _ = a", "not of the array's type"},
		{"", "a := [...]int{src.x}; _ = a", "not of the array's type"},
		{"var A [0]float", "", "an array needs a length"},
		{"var A [...]float", "", "an array needs a length"},
		{"", "var a [100000000]float; _ = a", "an array needs a length"},
		{"var A, B [9000]vec4", "", "the uniforms hold more than"},
		{"var On bool", "", "the uniform On is a bool"},
		{"", "i := 5000000000; _ = i", "does not fit an int"},
		{"", "i := int(src.x) * 5000000000; _ = i", "does not fit an int"},
		{"", "i := min(int(src.x), 50000000000); _ = i", "does not fit an int"},
		{"const c = 1e9999999999", "x := c; _ = x", "3:11: the constant is too large or too small"},
		{"var A [3]float", "x := 1.0 / len(A); _ = x", "5:1: a constant division mixes an int and a float"},
		{"", "i := 0; i = (1 << 3) / 2.0", "mixes an int and a float"},
		{"", "x := src.x" + strings.Repeat("+src.x", 12000) + "; _ = x", "nests deeper than the limit of 1000"},
		{"const n = len([3]float{})", "x := n; _ = x", "3:15: an array literal must be in a function's body"},
		{"", "x := __t7; _ = x", "Ebitengine's own"},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			r, warnings := newRenderer()
			text := kageFile(tt.declarations, tt.body+"\nreturn vec4(1)")
			sprite := render.NewMaterial(loadShader(t, "bad.kage", text))
			post := render.NewMaterial(loadShader(t, "post.kage", text+"// @shader post\n"))

			assertDraws(t, "aa", func(dst *ebiten.Image) {
				r.Sprite(dst, render.Whole(picture("a")), 0, 0, render.Style{Material: sprite})
				r.Sprite(dst, render.Whole(picture("a")), 1, 0, render.Style{Material: sprite})
				r.Post(dst, post)
			})

			require.Len(t, *warnings, 2)
			assert.Contains(t, (*warnings)[0], `shader "bad.kage" does not compile`)
			assert.Contains(t, (*warnings)[0], tt.want)
		})
	}
}

func TestAKnobThatDoesNotFitItsVariableKeepsTheBuiltInLook(t *testing.T) {
	r, warnings := newRenderer()
	m := render.NewMaterial(asset.Of("made", &asset.Shader{
		Family: asset.Sprite2D, Source: []byte(kageFile("var Tint vec4", "return Tint")),
		Knobs: []asset.Knob{{Name: "tint", Uniform: "Tint", Default: []float32{1}}},
	}))

	assertDraws(t, "a", func(dst *ebiten.Image) { r.Sprite(dst, render.Whole(picture("a")), 0, 0, render.Style{Material: m}) })

	assert.Equal(t, []string{`shader "made" does not compile: knob "tint" has 1 numbers, and its variable 4`}, *warnings)
}

func TestWhatOnlyLooksLikeAMistakeStillCompiles(t *testing.T) {
	r, warnings := newRenderer()
	m := render.NewMaterial(loadShader(t, "good.kage", kageFile(`
const n = 8 / 3
var U [n * 2]mat2
func unused(x float) float { return unused(x) }
func two(x float) (a vec2, i int) { a.yx, i = vec2(x), 1; return }`, `
	a, i := two(5000000000)
	list := [...]float{1, a.x, float(i), U[i][1][0], (U[0] * a).x, sin(1), -length(a), abs(1.5)}
	U, zero := src, 0.0
	const share, four = 1.0 / len(list), 1 << 2
	part, quarter := share, 1.0/four
	part += quarter
	U.x += part + 1.0/len(list)*src.x + float(int(len(list)/2.0)) + min(src.x, 5000000000)
	i += (1 << 2) * 2.0
	U.x++
	color.x += 1 / (zero + 1)
	flags := [2]bool{true, !(i > 1 || a.x < 0)}
	for j := len(list) - 1; j >= 0; j -= n {
		if k := ivec2(j, i); !flags[min(k.y, 1)] { continue } else { list[abs(k.x)%n+1<<1] += U.x }
	}
	_ = list
	return vec4(1)`)))

	assertDraws(t, "#", func(dst *ebiten.Image) { r.Sprite(dst, render.Whole(picture("a")), 0, 0, render.Style{Material: m}) })

	assert.Empty(t, *warnings)
}

// Drivers for desktops convert these by themselves; those for browsers and phones would end the game.
func TestWholeNumbersAndFloatsConvertOnEveryDriver(t *testing.T) {
	r, warnings := newRenderer()
	m := render.NewMaterial(loadShader(t, "good.kage", kageFile("const two = 2", `
	var x, y float = 1, two/2
	var i int = 2.0
	list := [...]float{i, i - int(color[0.0])}
	return vec4(x, y, list[1.0], list[0]/2)`)))

	assertDraws(t, "#", func(dst *ebiten.Image) { r.Sprite(dst, render.Whole(picture("a")), 0, 0, render.Style{Material: m}) })

	assert.Empty(t, *warnings)
}
