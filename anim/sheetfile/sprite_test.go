package sheetfile_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	ase "github.com/sameframe/sameframe/internal/files/ase/asetest"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/sim"
)

var update = flag.Bool("update", false, "write the .aseprite files in testdata again")

func solid(w, h int, color ...byte) []byte { return slices.Repeat(color, w*h) }

// knight has one of everything that an export lists. testdata/knight.json is
// written as Aseprite's exporter would write it.
func knight() []byte {
	properties := ase.Properties(
		ase.Pack("stun", 4, -12), ase.Pack("damage", 3, uint8(200)), ase.Pack("low", 1, true),
		ase.Pack("big", 9, uint64(math.MaxUint64)), ase.Pack("small", 8, int64(math.MinInt64)), ase.Pack("tiny", 2, int8(-1)),
		ase.Pack("push", 11, float32(0.1)), ase.Pack("third", 12, 1.0/3), ase.Pack("far", 12, 1234567.0), ase.Pack("range", 12, math.Inf(1)),
		ase.Pack("say", 13, `"ha" \ <b>`), ase.Pack("at", 14, int32(1), int32(2)),
		ase.Pack("list", 17, uint32(2), 0, 13, "a", 6, int32(7)), ase.Pack("on", 18, uint32(1), "block", 6, int32(-3)),
	)
	extension := ase.Pack(uint32(2), uint32(7), uint32(1), "v", 5, 2, uint32(0), uint32(1), "z", 1, false)
	return ase.Sprite{W: 8, H: 6}.File(
		ase.Frame(83,
			ase.Chunk(0x2008, uint32(1), make([]byte, 8), uint32(7), uint8(2), make([]byte, 7), "team/tool"),
			ase.Text("the sprite's own, which is not exported"),
			ase.Tags(ase.Tag{Name: "sway", From: 2, To: 3, Direction: 3}, ase.Tag{Name: "jab", To: 1, Repeat: 2}, ase.Tag{Name: "rest", From: 3, To: 3}),
			ase.Chunk(0x2020, uint32(3), "one\r\ntwo", []byte{1, 2, 3, 255}), properties,
			ase.Layer{Name: "body", Type: ase.Group}.Chunk(),
			ase.Layer{Name: "ink", Depth: 1, Opacity: 200, Blend: 1}.Chunk(), ase.Text("lines"),
			ase.Layer{Name: "sketch", Hidden: true}.Chunk(),
			ase.Chunk(0x7777, "a chunk from the future"),
			ase.Cel{Layer: 1}.Pixels(2, 2, solid(2, 2, 255, 0, 0, 255)), ase.Text("step"),
			ase.Slice("hit", 0, []int32{1, -1, 2, 3, 4}, []int32{2, 0, 0, 0, 0}),
			ase.Chunk(0x2020, uint32(4), uint32(4+len(extension)), extension),
			ase.Slice("origin", ase.HasCenter|ase.HasPivot, []int32{0, 0, 0, 8, 6, 1, 1, 2, 2, 4, 6}, []int32{3, 0, 0, 8, 6, 0, 0, 0, 0, 3, 6}),
		),
		ase.Frame(33, ase.Cel{Layer: 1, Z: -1}.Link(0)),
		ase.Frame(0),
		ase.Frame(65535),
	)
}

// move is a figure that stands still, with a hitbox on its second frame.
func move(frames int) []byte {
	first := ase.Frame(50, ase.Layer{Name: "body"}.Chunk(), ase.Cel{X: 2}.Pixels(4, 8, solid(4, 8, 200, 80, 40, 255)),
		ase.Slice("origin", ase.HasPivot, []int32{0, 2, 0, 4, 8, 2, 8}), ase.Slice("hit", 0, []int32{1, 6, 2, 2, 2}, []int32{2, 0, 0, 0, 0}))
	return ase.Sprite{W: 8, H: 8}.File(append([][]byte{first}, slices.Repeat([][]byte{ase.Frame(50, ase.Cel{X: 2}.Link(0))}, frames-1)...)...)
}

func TestTheSpritesInTestdataAreThoseWrittenHere(t *testing.T) {
	for name, data := range map[string][]byte{"knight.aseprite": knight(), "jab.aseprite": move(3), "kick.aseprite": move(4)} {
		if *update {
			require.NoError(t, os.WriteFile("testdata/"+name, data, 0o644))
		}
		written, err := sheetfile.Parse(name, data, sheetfile.Options{})
		require.NoError(t, err)
		stored, err := sheetfile.Load(os.DirFS("testdata"), name, sheetfile.Options{})
		require.NoError(t, err)
		assert.Equal(t, written.Sheet.Spec(), stored.Sheet.Spec(), "run this test with -update")
	}
}

func fingerprint(t *testing.T, sheet *anim.Sheet) manifest.Sheet {
	t.Helper()
	g := sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 1})
	anim.Install(g, sheet)
	return manifest.Of(g).Sheets[0].Stub()
}

func TestASpriteIsTheSheetThatItsExportIs(t *testing.T) {
	exported, err := sheetfile.Load(os.DirFS("testdata"), "knight.json", sheetfile.Options{})
	require.NoError(t, err)

	direct, err := sheetfile.Parse("knight.aseprite", knight(), sheetfile.Options{})

	require.NoError(t, err)
	want := exported.Sheet.Spec()
	want.Pages[0].Image = "knight.aseprite"
	assert.Equal(t, want, direct.Sheet.Spec())
	assert.Equal(t, fingerprint(t, exported.Sheet), fingerprint(t, direct.Sheet))
	assert.Equal(t, exported.TagData, direct.TagData)
	assert.Equal(t, exported.SliceData, direct.SliceData)
	assert.Equal(t, exported.Layers, direct.Layers)
	assert.Equal(t, exported.Cells, direct.Cells)
	assert.Empty(t, direct.Warnings)
	assert.True(t, json.Valid(direct.TagData[0].Properties))
}

func TestTheRulesReadNoPixels(t *testing.T) {
	data := ase.Sprite{W: 2, H: 2}.File(ase.Frame(50, ase.Layer{}.Chunk(), ase.Cel{}.Chunk(2, 2, 2, "not compressed at all")))

	_, err := sheetfile.Parse("a.ase", data, sheetfile.Options{})

	assert.NoError(t, err)
}

func TestALargeSpriteIsTrimmedAndPaged(t *testing.T) {
	frames := [][]byte{ase.Frame(50, ase.Layer{}.Chunk(), ase.Cel{X: -100, Y: 7}.Pixels(2200, 2100, make([]byte, 2200*2100))), ase.Frame(50)}
	frames = append(frames, ase.Frame(50, ase.Cel{X: 10, Y: 20}.Link(0)))

	file, err := sheetfile.Parse("art/big.ase", ase.Sprite{W: 3000, H: 3000, Depth: 8}.File(frames...), sheetfile.Options{})

	require.NoError(t, err)
	assert.Equal(t, []string{"art/big.ase", "art/big.ase#2"}, file.Images)
	canvas, duration := anim.Size{W: 3000, H: 3000}, 50*anim.Millisecond
	assert.Equal(t, []anim.Frame{
		{Name: "big 0.ase", Duration: duration, Canvas: canvas, Rect: anim.Rect{W: 2100, H: 2100}, Offset: anim.Point{Y: 7}},
		{Name: "big 1.ase", Duration: duration, Canvas: canvas, Rect: anim.Rect{X: 2100}},
		{Name: "big 2.ase", Duration: duration, Canvas: canvas, Rect: anim.Rect{W: 2200, H: 2100}, Offset: anim.Point{X: 10, Y: 20}, Page: 1},
	}, file.Sheet.Spec().Frames)
}

func TestASpriteIsCheckedAsAnExportIs(t *testing.T) {
	sprite := func(tags ...ase.Tag) []byte {
		return ase.Sprite{W: 1, H: 1}.File(ase.Frame(50, ase.Tags(tags...)), ase.Frame(50), ase.Frame(50))
	}
	_, err := sheetfile.Parse("a.ase", sprite(ase.Tag{Name: "jab", To: 3}), sheetfile.Options{})
	assert.EqualError(t, err, `a.ase: tag "jab" spans frames 1 to 4, and the sprite has 3; set its range in Aseprite`)

	assertWarns(t, parse(t, string(sprite(ase.Tag{Name: "a"}, ase.Tag{Name: "a", From: 1, To: 1}))), `duplicate tag name "a"`)

	nested := sprite(ase.Tag{Name: "a", To: 2}, ase.Tag{Name: "b", From: 1, To: 1, Repeat: 3})
	assertWarns(t, parse(t, string(nested)), "Options.NestedTags")
	file, err := sheetfile.Parse("a.ase", nested, sheetfile.Options{NestedTags: true})
	require.NoError(t, err)
	assert.Equal(t, "12223", cellsOf(t, file, "a"))
}

func TestASavedSpriteReloadsWithMoreFrames(t *testing.T) {
	before, after := parseAs(t, "jab.aseprite", move(3)).Sheet, parseAs(t, "jab.aseprite", move(5)).Sheet
	g := sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 1})
	anim.Install(g, before)
	w, err := g.NewWorld(sim.Match{Players: 1})
	require.NoError(t, err)

	require.NoError(t, anim.Replace(g, after, w))

	assert.Equal(t, 5, anim.Sheets(w)[0].Len())
}

func parseAs(t *testing.T, name string, data []byte) *sheetfile.File {
	t.Helper()
	file, err := sheetfile.Parse(name, data, sheetfile.Options{})
	require.NoError(t, err)
	return file
}
