package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// aloneVariable marks a process that runs one test, with no game loop around it.
const aloneVariable = "RENDER_TEST_ALONE"

// TestMain runs the tests inside a frame, as pixels can be read only there.
func TestMain(m *testing.M) {
	if os.Getenv(aloneVariable) != "" {
		os.Exit(m.Run())
	}
	code := 1
	err := ebiten.RunGame(&render.Runner{Width: 8, Height: 8, OnFrame: func() error {
		code = m.Run()
		return ebiten.Termination
	}})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// alone reports whether the test has a process to itself. If not, it runs the test in one.
func alone(t *testing.T, env ...string) bool {
	t.Helper()
	if os.Getenv(aloneVariable) != "" {
		return true
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=1m")
	cmd.Env = append(append(os.Environ(), aloneVariable+"=1"), env...)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Contains(t, string(out), "--- PASS: "+t.Name())
	return false
}

// ink is the colour that a character stands for in a picture: none for '.', and else one of its own.
func ink(char byte) color.NRGBA {
	switch char {
	case '.':
		return color.NRGBA{}
	case '#':
		return color.NRGBA{255, 255, 255, 255}
	}
	return color.NRGBA{char, 255 - char, 7, 255}
}

// art makes an image of rows of characters, with spaces between the rows.
func art(text string) *image.NRGBA {
	rows := strings.Fields(text)
	img := image.NewNRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
	for y, row := range rows {
		for x := range len(row) {
			img.SetNRGBA(x, y, ink(row[x]))
		}
	}
	return img
}

func picture(text string) render.Picture { return asset.Of[image.Image]("art.png", art(text)) }

func encoded(t testing.TB, text string) *fstest.MapFile {
	var out bytes.Buffer
	require.NoError(t, png.Encode(&out, art(text)))
	return &fstest.MapFile{Data: out.Bytes()}
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

// seen is the reverse of art, with '?' for any other colour.
func seen(img *ebiten.Image) string {
	area := img.Bounds()
	pixels := make([]byte, 4*area.Dx()*area.Dy())
	img.ReadPixels(pixels)
	var text []byte
	for i := 0; i < len(pixels); i += 4 {
		if i > 0 && i/4%area.Dx() == 0 {
			text = append(text, ' ')
		}
		char := byte('?')
		for _, candidate := range []byte{'.', '#', pixels[i]} {
			if ink(candidate) == (color.NRGBA{pixels[i], pixels[i+1], pixels[i+2], pixels[i+3]}) {
				char = candidate
			}
		}
		text = append(text, char)
	}
	return string(text)
}

// assertDraws draws on a clear image of want's size.
func assertDraws(t *testing.T, want string, draw func(dst *ebiten.Image)) {
	t.Helper()
	size := art(want).Bounds().Size()
	dst := ebiten.NewImage(size.X, size.Y)
	draw(dst)
	assert.Equal(t, strings.ReplaceAll(want, " ", "\n"), strings.ReplaceAll(seen(dst), " ", "\n"))
}

// assertColor allows for the graphics card's rounding.
func assertColor(t *testing.T, want color.RGBA, img *ebiten.Image, x int) {
	t.Helper()
	got := img.RGBA64At(x, 0)
	assert.InDeltaSlice(t, []uint8{want.R, want.G, want.B, want.A}, []uint16{got.R >> 8, got.G >> 8, got.B >> 8, got.A >> 8}, 1, "pixel %d is %v", x, img.At(x, 0))
}

func newRenderer() (*render.Renderer, *[]string) {
	var warnings []string
	return render.New(render.Options{Warn: func(message string) { warnings = append(warnings, message) }}), &warnings
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vec(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func sheetOf(w, h int32, slices []anim.Slice, frames ...anim.Frame) *anim.Sheet {
	return must(anim.NewSheet(anim.SheetSpec{
		Name: "art", Pages: []anim.Page{{Image: "art.png", Size: anim.Size{W: w, H: h}}}, Frames: frames, Slices: slices, Lenient: true,
	}))
}

// strip is a sheet of one-pixel frames of 100 ms.
func strip(frames int, tags ...anim.Tag) *anim.Sheet {
	return must(anim.NewGrid("strip", anim.Grid{ImageWidth: frames, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1, Tags: tags}))
}

func worldOf(sheets ...*anim.Sheet) *sim.World {
	g := sim.NewGame(sim.Config{Name: "still", Rate: 60, Players: 1})
	anim.Install(g, sheets...)
	return must(g.NewWorld(sim.Match{}))
}

func show(w *sim.World, sheet *anim.Sheet, frame int, p anim.Placement) sim.Entity {
	e := w.Spawn()
	anim.Play(w, e, sheet.MustClip(""))
	anim.Seek(w, e, frame)
	anim.Place(w, e, p)
	return e
}

type gatedFS struct {
	files fs.FS
	gate  chan struct{}
}

func (g gatedFS) Open(name string) (fs.File, error) {
	<-g.gate
	return g.files.Open(name)
}

// slowLoader loads nothing until arrive is called, which waits for everything.
func slowLoader(t *testing.T, files fstest.MapFS) (loader *asset.Loader, arrive func()) {
	gate := make(chan struct{})
	loader = asset.NewLoader(gatedFS{files, gate}, asset.Options{})
	return loader, func() {
		close(gate)
		_ = loader.Wait(t.Context()) // Some tests want failures.
	}
}
