package asset_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/testgame"
)

func TestGridCutsByFractions(t *testing.T) {
	grid := asset.Grid{Columns: 4, Rows: 2}
	u0, v0, u1, v1 := grid.UV(5)
	assert.Equal(t, []float64{0.25, 0.5, 0.5, 1}, []float64{u0, v0, u1, v1})
	_, there := grid.Rect(5)
	assert.False(t, there)

	grid.Image = asset.Of[image.Image]("made", image.NewGray(image.Rect(0, 0, 40, 10)))
	rect, _ := grid.Rect(5)
	assert.Equal(t, image.Rect(10, 5, 20, 10), rect)
	assert.PanicsWithValue(t, "asset: cell 8 of a Grid with cells 0 to 7", func() { grid.UV(8) })
}

func TestSound(t *testing.T) {
	tone := ready(t, asset.NewLoader(os.DirFS("internal/audiofile/testdata"), asset.Options{}).Sound("tone.ogg"))
	assert.Equal(t, 250*time.Millisecond, tone.Duration())

	mono := asset.Sound{Rate: 1000, Channels: 1, Samples: []int16{2, -2}}
	assert.Equal(t, []byte{2, 0, 2, 0, 0, 0, 0, 0, 0xfe, 0xff, 0xfe, 0xff, 0xfe, 0xff, 0xfe, 0xff}, mono.Stereo(2000))
	stereo := asset.Sound{Rate: 1000, Channels: 2, Samples: []int16{1, 2, 3, 4}}
	assert.Equal(t, []byte{1, 0, 2, 0, 3, 0, 4, 0}, stereo.Stereo(1000))
}

const fontText = `{"name": "tiny", "glyphHeight": 4, "tracking": 1, "baseline": 3,
	"chars": [{"char": "é", "w": 1}, {"char": "i", "x": 7, "w": 1}, {"char": "é", "x": 2, "w": 3}]}`

func TestFont(t *testing.T) {
	l := files{"f.json": fontText, "a.png": blank(8, 4), "b.png": blank(9, 4)}.loader()

	font := ready(t, l.Font("f.json", "a.png"))
	assert.Equal(t, map[rune]image.Rectangle{'é': image.Rect(2, 0, 5, 4), 'i': image.Rect(7, 0, 8, 4)}, font.Glyphs)
	assert.Equal(t, 6.0, font.Width("i\néi?"))
	assert.Same(t, font, ready(t, l.Font("./f.json", "a.png")))
	assert.Equal(t, 9, ready(t, l.Font("f.json", "b.png")).Image.Bounds().Dx())
	assert.EqualError(t, failure(t, l.Font("f.json", "c.png")), "f.json: its image: c.png: file does not exist")

	for text, want := range map[string]string{
		`{"chars": []}`:                                        "glyphHeight: is missing",
		`{"glyphHeight": 0, "chars": []}`:                      "glyphHeight: want a whole number from 1",
		`{"glyphHeight": 4, "chars": {}}`:                      "chars: want a list",
		`{"glyphHeight": 4, "chars": [{"char": "ab"}]}`:        "want one code point",
		`{"glyphHeight": 4, "chars": [{"char": "a", "y": 1}]}`: "outside the 8x4 image",
	} {
		assert.ErrorContains(t, failure(t, files{"f.json": text, "a.png": blank(8, 4)}.loader().Font("f.json", "a.png")), want)
	}
}

func TestPalette(t *testing.T) {
	load := func(text string) *asset.Handle[*asset.Palette] { return files{"p": text}.loader().Palette("p") }

	h := load(`{"format": 2, "name": "dusk", "colors": [" #FF0001 ", "#f00", 7, "ff0001", "#ff0001", "#0000ggg"]}`)
	palette := ready(t, h)
	assert.Equal(t, "dusk", palette.Name)
	assert.Equal(t, []byte{255, 0, 1, 255, 255, 0, 1, 255}, palette.Image().Pix)
	assert.Equal(t, image.Rect(0, 0, 2, 1), palette.Image().Bounds())
	assert.Len(t, h.Warnings(), 5)

	assert.Len(t, ready(t, load(`{"colors": [0`+strings.Repeat(`, "#000000"`, 300)+`]}`)).Colors, 256)
	for _, text := range []string{`[]`, `null`, `7`, `{"colors": "red", "name": 1, "format": 1e999}`} {
		assert.Equal(t, &asset.Palette{}, ready(t, load(text)))
	}
	assert.ErrorContains(t, failure(t, load("some words")), "p:1:1: not valid JSON")
}

const cubeText = "TITLE \"x\"\n# note\n lut_3d_size 2\nDOMAIN_MIN 0 0 0\n\n" +
	"0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n-1 .5 2e0 9\n1 1 1\n"

func TestLUT(t *testing.T) {
	for _, text := range []string{
		cubeText, "\ufeff" + strings.ReplaceAll(cubeText, "\n", "\r\n"), strings.ReplaceAll(cubeText, "\n", "\r"),
		testgame.UTF16(binary.BigEndian, cubeText),
	} {
		lut := ready(t, files{"a.CUBE": text}.loader().LUT("a.CUBE"))
		assert.Equal(t, image.Rect(0, 0, 4, 2), lut.Strip.Bounds())
		assert.Equal(t, color.NRGBA{R: 0, G: 128, B: 255, A: 255}, lut.Strip.NRGBAAt(2, 1))
		assert.Equal(t, color.NRGBA{R: 255, B: 255, A: 255}, lut.At(1, 0, 1))
	}

	strip := image.NewNRGBA64(image.Rect(0, 0, 9, 3))
	strip.SetNRGBA64(7, 2, color.NRGBA64{R: 0xC8C8, G: 0x6464})
	assert.Equal(t, color.NRGBA{R: 200, G: 100}, ready(t, files{"a.png": encoded(strip)}.loader().LUT("a.png")).At(1, 2, 2))
	assert.ErrorContains(t, failure(t, files{"a.png": blank(8, 3)}.loader().LUT("a.png")), "a.png: the image is 8x3")

	for text, want := range map[string]string{
		"0 0 0":              "a.cube: there is no LUT_3D_SIZE",
		"\nLUT_3D_SIZE 66":   `a.cube:2: LUT_3D_SIZE is "66"; want 2 to 65`,
		cubeText + "1 1 1\n": "needs 8 entries, and the file has 9",
		strings.Replace(cubeText, "1 1 0", "1 1 NaN", 1): `has 7; line 9, "1 1 NaN", does not count`,
	} {
		assert.ErrorContains(t, failure(t, files{"a.cube": text}.loader().LUT("a.cube")), want)
	}
}

func kage(lines ...string) string {
	return fmt.Sprintf("//kage:unit pixels\npackage main\n%s\nvar Glow float\nvar Tint vec2\n"+
		"func Fragment(dst vec4, src vec2, color vec4) vec4 { return color * Glow }\n", strings.Join(lines, "\n"))
}

func TestShader(t *testing.T) {
	load := func(text string) *asset.Handle[*asset.Shader] { return files{"a.kage": text}.loader().Shader("a.kage") }
	assert.Equal(t, &asset.Shader{Family: asset.Sprite2D, Source: []byte(kage())}, ready(t, load("\ufeff"+kage())))
	assert.Equal(t, kage(), string(ready(t, load(testgame.UTF16(binary.LittleEndian, kage()))).Source))

	h := load(kage("// @shader mesh3d", "// @uniform glow: f32 = 1", "  //@uniform Tint : vec2<f32> = .5, -2\r", "// @shader post",
		"// @uniform glow: f32 = 0.25", "const a = 1 // @shader nonsense", "// @uniform spare: f32 = 3"))
	shader := ready(t, h)
	assert.Equal(t, asset.Post, shader.Family)
	assert.Equal(t, asset.Knob{Name: "glow", Uniform: "Glow", Default: []float32{0.25}}, shader.Knobs[0])
	assert.Equal(t, map[string]any{"Glow": []float32{0.25}, "Tint": []float32{0.5, -2}, "Spare": []float32{3}}, shader.Uniforms())
	assert.Equal(t, []string{"a.kage: knob spare does nothing; declare var Spare float"}, h.Warnings())

	for text, want := range map[string]string{
		kage("// @shader water"):                     `a.kage:3: unknown shader family "water"`,
		kage("// @shader mesh3d"):                    "has no Fragment function, but func Effect(",
		kage("// @uniform glow f32 = 1"):             "malformed knob",
		kage("// @uniform glow: i32 = 1"):            `unknown type "i32"`,
		kage("// @uniform tint: vec2<f32> = 1"):      "takes 2 numbers, not 1",
		kage("// @uniform glow: f32 = bright"):       `"bright" is not a number`,
		kage("// @uniform glow: vec2<f32> = 1, 2"):   `needs var Glow vec2, but the variable is "float"`,
		kage("// @glsl"):                             "compiles only Kage",
		kage("func Vertex() {}"):                     "Vertex function is not supported",
		kage("var = 1"):                              "a.kage:3:5: not valid Kage",
		"package main":                               "no Fragment function",
		"fn effect(c: vec4<f32>) -> vec4<f32> { c }": "compiles only Kage",
	} {
		assert.ErrorContains(t, failure(t, load(text)), want)
	}
	for _, name := range []string{"a.wgsl", "a.glsl"} {
		require.ErrorIs(t, failure(t, files{name: kage()}.loader().Load(name)), asset.ErrUnsupported)
	}
}
