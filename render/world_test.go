package render_test

import (
	"image"
	"image/color"
	"math"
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

// The picture "abc def" is stored upright, and to its right a quarter turn clockwise.
const packed = "abcda defeb xxxfc"

func packedSheet() *anim.Sheet {
	upright, turned := anim.Rect{W: 3, H: 2}, anim.Rect{X: 3, W: 3, H: 2}
	canvas, offset := anim.Size{W: 4, H: 4}, anim.Point{X: 1, Y: 2}
	return sheetOf(5, 3,
		[]anim.Slice{{Name: "hand", Keys: []anim.SliceKey{
			{Frame: 1, Bounds: anim.Rect{X: 1, W: 2, H: 2}, Pivot: anim.Point{X: 1, Y: 1}, HasPivot: true},
			{Frame: 2, Bounds: anim.Rect{W: 2, H: 2}},
		}}},
		anim.Frame{Rect: upright},
		anim.Frame{Rect: turned, Rotated: true},
		anim.Frame{Rect: upright, Canvas: canvas, Offset: offset},
		anim.Frame{Rect: turned, Rotated: true, Canvas: canvas, Offset: offset},
		anim.Frame{Rect: anim.Rect{X: 3, Y: 1, W: 3, H: 2}},
		anim.Frame{Rect: anim.Rect{X: 4, Y: 1, W: 3, H: 2}, Rotated: true},
	)
}

func TestWorldPlacesFrames(t *testing.T) {
	sheet := packedSheet()
	feet := anim.Pivot{At: fixed.Vec{X: fixed.Half, Y: fixed.One}}
	hand := must(sheet.Pivot("hand", 1))
	tests := []struct {
		name   string
		frame  int
		at     anim.Placement
		style  render.Style
		camera render.Camera
		want   string
	}{
		{name: "corner pivot", frame: 1, at: anim.Placement{At: vec(1, 1)}, want: "..... .abc. .def. ....."},
		{name: "flipped about the corner", frame: 1, at: anim.Placement{At: vec(3, 0), FlipX: true}, want: "cba. fed."},
		{name: "two flips cancel", frame: 1, at: anim.Placement{FlipX: true}, style: render.Style{FlipX: true}, want: "abc def"},
		{name: "upside down", frame: 1, at: anim.Placement{At: vec(0, 2)}, style: render.Style{FlipY: true}, want: "def abc ..."},
		{name: "half a pixel snaps right", frame: 1, at: anim.Placement{At: vec(2, 2), Pivot: feet}, want: ".abc. .def. ....."},
		{name: "slice pivot (2,1)", frame: 1, at: anim.Placement{At: vec(3, 2), Pivot: hand}, want: "..... .abc. .def."},
		{name: "slice pivot flipped", frame: 1, at: anim.Placement{At: vec(3, 2), Pivot: hand, FlipX: true}, want: "..... ..cba ..fed"},
		{name: "slice pivot follows the frame to (1,1)", frame: 2, at: anim.Placement{At: vec(3, 2), Pivot: hand}, want: "..... ..abc ..def"},
		{name: "stored rotated", frame: 2, want: "abc. def. ...."},
		{name: "trimmed", frame: 3, want: ".... .... .abc .def"},
		{name: "trimmed, pivot on the canvas", frame: 3, at: anim.Placement{At: vec(2, 2), Pivot: feet}, want: ".abc .def ...."},
		{name: "trimmed and flipped", frame: 3, at: anim.Placement{At: vec(2, 2), Pivot: feet, FlipX: true}, want: "cba. fed. ...."},
		{name: "trimmed, rotated and flipped", frame: 4, at: anim.Placement{At: vec(2, 2), Pivot: feet, FlipX: true}, want: "cba. fed. ...."},
		{name: "reaching outside the page", frame: 5, want: "eb. fc."},
		{name: "rotated and outside the page", frame: 6, want: "... bc."},
		{name: "a quarter turn", frame: 1, at: anim.Placement{At: vec(2, 0)}, style: render.Style{Angle: math.Pi / 2}, want: "da. eb. fc."},
		{name: "flipped, then turned", frame: 1, at: anim.Placement{At: vec(2, 3), FlipX: true}, style: render.Style{Angle: math.Pi / 2}, want: "fc. eb. da."},
		{name: "scaled and offset", frame: 1, style: render.Style{ScaleX: 2, OffsetY: 1}, want: "...... aabbcc ddeeff"},
		{name: "camera", frame: 1, at: anim.Placement{At: vec(100, 50)}, camera: render.Camera{X: 101, Y: 50, Zoom: 2}, want: "bbcc. bbcc. eeff."},
		{name: "last pixel in sight", frame: 1, at: anim.Placement{At: vec(-2, -1)}, want: "f. .."},
		{name: "first pixel in sight", frame: 1, at: anim.Placement{At: vec(1, 1)}, want: ".. .a"},
		{name: "flipped into sight", frame: 1, at: anim.Placement{At: vec(4, 0), FlipX: true}, want: ".c .f"},
		{name: "hidden", frame: 1, style: render.Style{Hidden: true}, want: "... ..."},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r, warnings := newRenderer()
			require.NoError(t, r.Bind(sheet, picture(packed)))
			w := worldOf(sheet)
			show(w, sheet, tt.frame, tt.at)
			r.Camera = tt.camera

			assertDraws(t, tt.want, func(dst *ebiten.Image) { r.World(dst, w, func(sim.Entity) render.Style { return tt.style }) })
			assert.Empty(t, *warnings)
		})
	}
}

func TestWorldFollowsAttachmentsAndSkipsTheUnplaced(t *testing.T) {
	body, gem := packedSheet(), strip(1)
	r, warnings := newRenderer()
	require.NoError(t, r.Bind(body, picture(packed)))
	require.NoError(t, r.Bind(gem, picture("g")))
	w := worldOf(body, gem)
	parent := show(w, body, 1, anim.Placement{At: vec(1, 0)})
	anim.Attach(w, show(w, gem, 1, anim.Placement{}), parent, body.MustSliceID("hand"), anim.Placement{})
	anim.Play(w, w.Spawn(), gem.MustClip(""))

	assertDraws(t, ".abc .deg", func(dst *ebiten.Image) { r.World(dst, w, nil) })
	assert.Empty(t, *warnings)
	w.Despawn(parent)
	assertDraws(t, ".... ....", func(dst *ebiten.Image) { r.World(dst, w, nil) })
	assert.Equal(t, []string{"nothing is drawn, as no animated entity has a place; call anim.Place"}, *warnings)
}

func TestLayers(t *testing.T) {
	sheet := strip(3)
	r, _ := newRenderer()
	require.NoError(t, r.Bind(sheet, picture("abc")))
	w := worldOf(sheet)
	styles := map[sim.Entity]render.Style{
		show(w, sheet, 1, anim.Placement{}): {Layer: 2},
		show(w, sheet, 2, anim.Placement{}): {ScaleX: 4},
		show(w, sheet, 3, anim.Placement{}): {ScaleX: 3},
	}
	world := func(dst *ebiten.Image) { r.World(dst, w, func(e sim.Entity) render.Style { return styles[e] }) }
	both := func(dst *ebiten.Image) {
		r.Fill(dst, render.Rect{W: 2, H: 1}, ink('x'), render.Style{Layer: 1})
		world(dst)
	}

	assertDraws(t, "accb", world)
	assertDraws(t, "accb", both)
	assertDraws(t, "axcb", func(dst *ebiten.Image) { r.Layered(dst, func() { both(dst) }) })
	assert.PanicsWithValue(t, "render: drawing on a second image inside Layered or a style function; finish one image first", func() {
		r.Layered(ebiten.NewImage(1, 1), func() { world(ebiten.NewImage(1, 1)) })
	})
	assertDraws(t, "accb", world)
}

func TestDrawingOnPartOfAnImage(t *testing.T) {
	r, _ := newRenderer()
	assertDraws(t, ".... ..ab ....", func(dst *ebiten.Image) {
		r.Sprite(dst.SubImage(image.Rect(2, 1, 4, 2)).(*ebiten.Image), render.Whole(picture("abc def")), 0, 0, render.Style{})
	})
}

func TestManySpritesAreAllDrawn(t *testing.T) {
	const side = 140 // More vertices than a 16-bit index reaches.
	sheet := strip(3)
	r, _ := newRenderer()
	require.NoError(t, r.Bind(sheet, picture("abc")))
	w, want := worldOf(sheet), ""
	for i := range side * side {
		show(w, sheet, 1+i%3, anim.Placement{At: vec(i%side, i/side)})
		if i > 0 && i%side == 0 {
			want += " "
		}
		want += "abc"[i%3:][:1]
	}
	assertDraws(t, want, func(dst *ebiten.Image) { r.World(dst, w, nil) })
}

func TestTintAndAdditive(t *testing.T) {
	r, _ := newRenderer()
	dst := ebiten.NewImage(2, 1)
	dst.Fill(color.RGBA{100, 40, 0, 255})
	var half render.Style
	half.Color.ScaleAlpha(0.5)

	r.Fill(dst, render.Rect{W: 1, H: 1}, color.RGBA{0, 200, 100, 255}, half)
	r.Fill(dst, render.Rect{X: 1, W: 1, H: 1}, color.RGBA{0, 200, 100, 255}, render.Style{Additive: true})

	assertColor(t, color.RGBA{50, 120, 50, 255}, dst, 0)
	assertColor(t, color.RGBA{100, 240, 100, 255}, dst, 1)
}

func TestBindRefusesAndKeepsTheOldPicture(t *testing.T) {
	sheet := strip(2)
	loader, arrive := slowLoader(t, nil)
	missing := loader.Image("gone.png")
	arrive()
	r, _ := newRenderer()
	require.NoError(t, r.Bind(sheet, picture("ab")))

	assert.EqualError(t, r.Bind(sheet, picture("xyz")), `sheet "strip" was cut from an image of 2x1, but got 3x1 of "art.png"; export the two together`)
	assert.ErrorContains(t, r.Bind(sheet), "has 1 pages and got 0 pictures")
	assert.ErrorContains(t, r.Bind(sheet, nil), "nil picture")
	assert.ErrorContains(t, r.Bind(sheet, missing), "gone.png")
	assert.ErrorContains(t, r.BindWithin(sheet, picture("xyz"), image.Rect(2, 0, 4, 1)), "not inside")

	w := worldOf(sheet)
	show(w, sheet, 2, anim.Placement{})
	assertDraws(t, "b", func(dst *ebiten.Image) { r.World(dst, w, nil) })
}

func TestPicturesThatArriveLate(t *testing.T) {
	tests := []struct{ name, image, want, warning string }{
		{"the right size is drawn", "ab", "a", ""},
		{"the wrong size warns once", "abc", ".", "got 3x1"},
		{"a missing one is not drawn", "", ".", ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			files := fstest.MapFS{}
			if tt.image != "" {
				files["art.png"] = encoded(t, tt.image)
			}
			loader, arrive := slowLoader(t, files)
			var warnings []string
			r := render.New(render.Options{Assets: loader, Warn: func(m string) { warnings = append(warnings, m) }})
			sheet := sheetOf(2, 1, nil, anim.Frame{Rect: anim.Rect{W: 1, H: 1}})
			w := worldOf(sheet)
			show(w, sheet, 1, anim.Placement{})
			draw := func(dst *ebiten.Image) { r.World(dst, w, nil) }

			assertDraws(t, ".", draw)
			arrive()
			assertDraws(t, tt.want, draw)
			r.Release()
			assertDraws(t, tt.want, draw)

			if tt.warning == "" {
				assert.Empty(t, warnings)
			} else if assert.Len(t, warnings, 1) {
				assert.Contains(t, warnings[0], tt.warning)
			}
		})
	}
}

func TestUnboundSheetWarnsOnce(t *testing.T) {
	sheet := strip(1)
	r, warnings := newRenderer()
	w := worldOf(sheet)
	show(w, sheet, 1, anim.Placement{})
	draw := func(dst *ebiten.Image) { r.World(dst, w, nil) }

	assertDraws(t, ".", draw)
	assertDraws(t, ".", draw)
	assert.Equal(t, []string{`sheet "strip" is not drawn: it has no picture; call Renderer.Bind`}, *warnings)

	require.NoError(t, r.Bind(sheet, picture("a")))
	assertDraws(t, "a", draw)
}

func TestBindingOutlastsReplace(t *testing.T) {
	before := sheetOf(2, 1, nil, anim.Frame{Rect: anim.Rect{W: 1, H: 1}})
	r, _ := newRenderer()
	require.NoError(t, r.Bind(before, picture("ab")))
	w := worldOf(before)
	show(w, before, 1, anim.Placement{})
	other := w.Clone()
	assertDraws(t, "a", func(dst *ebiten.Image) { r.World(dst, w, nil) })

	require.NoError(t, anim.Replace(w.Game(), sheetOf(2, 1, nil, anim.Frame{Rect: anim.Rect{X: 1, W: 1, H: 1}}), w))

	assertDraws(t, "b", func(dst *ebiten.Image) { r.World(dst, w, nil) })
	assertDraws(t, "a", func(dst *ebiten.Image) { r.World(dst, other, nil) })
}

func TestUVAndBind(t *testing.T) {
	sheet := strip(2)
	r, _ := newRenderer()
	assert.Equal(t, render.UV{U0: 0.5, U1: 1, V1: 1}, must(r.UV(sheet, 2)))
	assert.Equal(t, render.UV{U0: 0.6, U1: 1, V1: 1}, must(r.UV(packedSheet(), 2)), "a rotated frame is stored 2x3")
	for _, frame := range []int{0, 3} {
		_, err := r.UV(sheet, frame)
		assert.Error(t, err)
		_, err = r.Frame(sheet, frame)
		assert.Error(t, err)
	}

	texture := picture("ab.. ..cd")
	for range 2 {
		require.NoError(t, r.BindWithin(sheet, texture, image.Rect(0, 0, 2, 1)))
		assert.Equal(t, render.UV{U0: 0.25, U1: 0.5, V1: 0.5}, must(r.UV(sheet, 2)), "each bind starts from the pixels")
	}
	early := must(r.Frame(sheet, 2))
	require.NoError(t, r.BindWithin(sheet, texture, image.Rect(2, 1, 4, 2)))

	assert.Equal(t, render.UV{U0: 0.75, V0: 0.5, U1: 1, V1: 1}, must(r.UV(sheet, 2)))
	assertDraws(t, "bd", func(dst *ebiten.Image) {
		r.Sprite(dst, early, 0, 0, render.Style{})
		r.Sprite(dst, must(r.Frame(sheet, 2)), 1, 0, render.Style{})
	})
}

func TestOddPictures(t *testing.T) {
	r, warnings := newRenderer()
	part := image.Rect(1, 1, 3, 2)
	for _, img := range []image.Image{art("abc def").SubImage(part), ebiten.NewImageFromImage(art("abc def")).SubImage(part)} {
		handle := asset.Of("part", img)
		require.NoError(t, r.Bind(strip(2), handle))
		assertDraws(t, "ef f.", func(dst *ebiten.Image) {
			r.Sprite(dst, render.Whole(handle), 0, 0, render.Style{})
			r.Sprite(dst, must(r.Frame(strip(2), 2)), 0, 1, render.Style{})
		})
	}
	assertDraws(t, ".", func(dst *ebiten.Image) {
		r.Sprite(dst, render.Sprite{}, 0, 0, render.Style{})
		r.Sprite(dst, render.Whole(picture("a")), math.NaN(), 0, render.Style{})
		r.Sprite(dst, render.Whole(asset.Of[image.Image]("long.png", image.NewNRGBA(image.Rect(0, 0, 100_000, 1)))), 0, 0, render.Style{})
	})
	assert.Equal(t, []string{`"long.png" is not drawn: it is 100000x1, and a side must be 1 to 16383 pixels`}, *warnings)
}
