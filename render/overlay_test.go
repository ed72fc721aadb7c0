package render_test

import (
	"image"
	"image/color"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func TestTheBuiltinFontIsOutlined(t *testing.T) {
	r, _ := newRenderer()
	font, _ := render.BuiltinFont().Get()

	// The outline's colour is none of the test's inks.
	assertDraws(t, ".?..?. ?#??#? ?#?.?. ?#??#? ?#??#? ?#??#? ?#??#? .?#?#? ..?.?.", func(dst *ebiten.Image) {
		r.Text(dst, render.BuiltinFont(), "li", 0, 0, render.AlignLeft, render.Style{})
	})
	assert.Len(t, font.Glyphs, 95)
}

func TestBoxesAreWhereTheRulesHaveThem(t *testing.T) {
	r, _ := newRenderer()
	hit := anim.Slice{Name: "hit", Keys: []anim.SliceKey{{Frame: 1, Bounds: anim.Rect{X: 1, W: 3, H: 3}}}}
	sheet := sheetOf(4, 4, []anim.Slice{hit}, anim.Frame{Rect: anim.Rect{W: 4, H: 4}, Duration: anim.Second})
	w := worldOf(sheet)
	show(w, sheet, 1, anim.Placement{At: vec(5, 1), FlipX: true})

	assertDraws(t, "..... .###. .#?#. .###.", func(dst *ebiten.Image) {
		r.Boxes(dst, w, "hit", color.White)
		r.Boxes(dst, w, "hurt", color.Black)
		r.Boxes(dst, nil, "hit", color.Black)
	})
}

func TestTheFrameMeterHasACellForEachTick(t *testing.T) {
	r, _ := newRenderer()
	d := must(duel.New())
	w := must(d.Game.NewWorld(sim.Match{}))
	for range 3 * duel.Rate {
		w.Step(0, 0)
	}
	w.Step(duel.Light, 0)
	dst := ebiten.NewImage(176, 30)

	r.FrameMeter(dst, w, d.Bout.Get(w).Fighters[0], "hit", render.Rect{W: 176, H: 30})

	letters := map[color.Color]byte{
		color.RGBA{255, 255, 255, 255}: '|', color.RGBA{0x58, 0xe8, 0x88, 255}: 's', color.RGBA{255, 0x58, 0x50, 255}: 'a', color.RGBA{0x58, 0xb8, 255, 255}: 'r',
	}
	var cells []byte
	for x := 4; x < 176; x += 4 {
		if letter, ok := letters[dst.At(x, 15)]; ok {
			cells = append(cells, letter)
		}
	}
	assert.Equal(t, "|ssaaarrrrrrr", string(cells))
}

func TestNetworkStatsShowsTheFigures(t *testing.T) {
	r, _ := newRenderer()
	got, want := ebiten.NewImage(200, 42), ebiten.NewImage(200, 42)
	firstLine := image.Rect(0, 0, 200, 11)

	r.NetworkStats(got, netplay.Stats{Ping: 80400 * time.Microsecond, Jitter: 3 * time.Millisecond, Loss: 0.05}, render.Rect{W: 200, H: 42})

	want.Fill(color.Gray{1})
	r.Text(want, render.BuiltinFont(), "ping 80ms  jitter 3ms  loss 5%", 3, 1, render.AlignLeft, render.Style{})
	assert.Equal(t, seen(want.SubImage(firstLine).(*ebiten.Image)), seen(got.SubImage(firstLine).(*ebiten.Image)))
}
