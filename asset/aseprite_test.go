package asset_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/asset"
	ase "github.com/sameframe/sameframe/internal/files/ase/asetest"
	"github.com/sameframe/sameframe/internal/tests/testgame"
)

// canvasOf draws a frame on its canvas.
func canvasOf(t *testing.T, sheet *asset.Sheet, frame int) *image.NRGBA {
	t.Helper()
	f, err := sheet.Sheet.Frame(frame)
	require.NoError(t, err)
	page, canvas := ready(t, sheet.Pages[f.Page]), image.NewNRGBA(image.Rect(0, 0, int(f.Canvas.W), int(f.Canvas.H)))
	for y := range f.Rect.H {
		for x := range f.Rect.W {
			canvas.Set(int(f.Offset.X+x), int(f.Offset.Y+y), page.At(int(f.Rect.X+x), int(f.Rect.Y+y)))
		}
	}
	return canvas
}

func TestSpritesFromRealProjectsGiveTheirPictures(t *testing.T) {
	const dir = "../../shared/samples/aseprite"
	sprites, err := filepath.Glob(dir + "/*.aseprite")
	require.NoError(t, err)
	if len(sprites) == 0 {
		t.Skip("the third-party samples are not here")
	}
	loader, compared := asset.NewLoader(os.DirFS(dir), asset.Options{}), 0
	for _, sprite := range sprites {
		sheet, stem := ready(t, loader.Sheet(filepath.Base(sprite))), strings.TrimSuffix(sprite, ".aseprite")
		for frame := 1; frame <= sheet.Cells; frame++ {
			data, err := os.ReadFile(fmt.Sprintf("%s_%02d.png", stem, frame))
			if err != nil && frame == 1 {
				data, err = os.ReadFile(stem + ".png")
			}
			if err != nil {
				continue
			}
			want, err := png.Decode(bytes.NewReader(data))
			require.NoError(t, err)
			got := canvasOf(t, sheet, frame)
			require.Equal(t, want.Bounds(), got.Rect, sprite)
			for i := range len(got.Pix) / 4 {
				x, y := i%got.Rect.Dx(), i/got.Rect.Dx()
				if wanted := color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA); wanted != got.At(x, y) && wanted.A|got.NRGBAAt(x, y).A != 0 {
					require.Equal(t, wanted, got.At(x, y), "%s, frame %d at %d,%d", sprite, frame, x, y)
				}
			}
			compared++
		}
	}
	pictures, err := filepath.Glob(dir + "/*.png")
	require.NoError(t, err)
	assert.Len(t, pictures, compared)
}

// rgba spells pixels as letters: red, green, blue, white, and . for clear.
func rgba(letters string) (pixels []byte) {
	for _, letter := range letters {
		pixels = append(pixels, map[rune][]byte{
			'r': {255, 0, 0, 255}, 'g': {0, 255, 0, 255}, 'b': {0, 0, 255, 255}, 'w': {255, 255, 255, 255}, '.': {0, 0, 0, 0},
		}[letter]...)
	}
	return pixels
}

func TestSpritesAreComposed(t *testing.T) {
	row := func(c ase.Cel, letters string) []byte { return c.Pixels(len(letters), 1, rgba(letters)) }
	still := func(s ase.Sprite, chunks ...[]byte) []byte { return s.File(ase.Frame(100, chunks...)) }
	layer, wide := ase.Layer{}.Chunk(), ase.Sprite{W: 4, H: 1}
	inner, faintGroup := ase.Layer{Depth: 1}.Chunk(), ase.Layer{Type: ase.Group, Opacity: 102}.Chunk()
	palette := ase.Palette(0, [4]byte{255, 0, 0, 255}, [4]byte{0, 255, 0, 255}, [4]byte{0, 0, 255, 255})
	indexed := ase.Sprite{W: 4, H: 1, Depth: 8, ClearIndex: 1}
	tiles, tilemap := ase.Tileset(2, 2, 2, rgba("...."+"rgbw")), ase.Layer{Type: ase.Tilemap}.Chunk()
	tests := []struct {
		name string
		file []byte
		want []byte // the last frame
	}{
		{"later layers cover earlier", still(wide, layer, layer, row(ase.Cel{Layer: 1, X: 1}, "g.g"), row(ase.Cel{}, "rrr")), rgba("rgrg")},
		{"cels are clipped", still(wide, layer, ase.Cel{X: -1, Y: -1}.Pixels(6, 3, rgba("wwwwww"+"wrgbrw"+"wwwwww"))), rgba("rgbr")},
		{"a raw cel", still(wide, layer, ase.Cel{X: 2}.Chunk(0, 2, 1, rgba("gb"))), rgba("..gb")},
		{"a linked cel", wide.File(ase.Frame(1, layer, row(ase.Cel{}, "rg")), ase.Frame(1, row(ase.Cel{}, "b")), ase.Frame(1, ase.Cel{X: 1}.Link(0))), rgba(".rg.")},
		{"hidden and reference layers", still(wide, ase.Layer{Type: ase.Group, Hidden: true}.Chunk(), inner, ase.Layer{Flags: ase.Reference}.Chunk(),
			row(ase.Cel{Layer: 1}, "r"), row(ase.Cel{Layer: 2}, ".g")), rgba("....")},
		{"a z-index ties in its own favour", still(wide, layer, layer, layer,
			row(ase.Cel{Z: 1}, "rr"), row(ase.Cel{Layer: 1}, "ggg"), row(ase.Cel{Layer: 2}, "b")), rgba("brg.")},
		{"a z-index counts groups and hidden layers", still(wide, layer, ase.Layer{Type: ase.Group, Hidden: true}.Chunk(), layer,
			row(ase.Cel{}, "rr"), row(ase.Cel{Layer: 2, Z: -1}, "g")), rgba("gr..")},
		{"nothing goes behind the background", still(wide, ase.Layer{Flags: ase.Background}.Chunk(), layer,
			row(ase.Cel{}, "wwww"), row(ase.Cel{Layer: 1, Z: -5}, "r")), rgba("rwww")},
		{"opacities multiply", still(ase.Sprite{W: 2, H: 1}, layer, ase.Layer{Opacity: 102}.Chunk(), row(ase.Cel{}, "r"), row(ase.Cel{Layer: 1, Opacity: 128}, "bb")),
			[]byte{204, 0, 51, 255, 0, 0, 255, 51}},
		{"a group's opacity applies once", still(ase.Sprite{W: 1, H: 1, IsolateGroups: true}, faintGroup, inner, inner,
			row(ase.Cel{Layer: 1}, "r"), row(ase.Cel{Layer: 2}, "b")), []byte{0, 0, 255, 102}},
		{"a group has no opacity unless the file says", still(wide, faintGroup, inner, row(ase.Cel{Layer: 1}, "r")), rgba("r...")},
		{"greyscale", still(ase.Sprite{W: 2, H: 1, Depth: 16}, layer, ase.Cel{}.Pixels(2, 1, []byte{9, 255, 70, 3})), []byte{9, 9, 9, 255, 70, 70, 70, 3}},
		{"indexed", still(indexed, palette, layer, ase.Cel{}.Pixels(4, 1, []byte{0, 1, 2, 99})), rgba("r.b.")},
		{"an indexed background has no clear colour", still(indexed, palette, ase.Layer{Flags: ase.Background}.Chunk(),
			ase.Cel{}.Pixels(4, 1, []byte{0, 1, 2, 1})), rgba("rgbg")},
		{"a palette that changes", indexed.File(ase.Frame(1, palette, layer, ase.Cel{}.Pixels(2, 1, []byte{0, 2})),
			ase.Frame(1, ase.Palette(2, [4]byte{255, 255, 255, 255}), ase.Cel{}.Link(0))), rgba("rw..")},
		{"indexed layers", still(ase.Sprite{W: 10, H: 1, Depth: 8, ClearIndex: 1}, palette, layer, layer, ase.Cel{}.Pixels(9, 1, make([]byte, 9)),
			ase.Cel{Layer: 1}.Pixels(10, 1, []byte{2, 1, 1, 2, 2, 1, 2, 1, 2, 1})), rgba("brrbbrbrb.")},
		{"a translucent palette entry", still(ase.Sprite{W: 1, H: 1, Depth: 8, ClearIndex: 1}, palette, ase.Palette(2, [4]byte{0, 0, 255, 51}), layer, layer,
			ase.Cel{}.Pixels(1, 1, []byte{0}), ase.Cel{Layer: 1}.Pixels(1, 1, []byte{2})), []byte{204, 0, 51, 255}},
		{"a 6-bit palette", still(indexed, ase.Chunk(0x11, 1, []byte{2, 1, 63, 0, 0}), layer, ase.Cel{}.Pixels(1, 1, []byte{2})), rgba("r...")},
		{"tiles", still(ase.Sprite{W: 12, H: 2}, tiles, tilemap,
			ase.Cel{}.Tiles(6, 1, 1, 1|ase.FlipX, 1|ase.FlipY, 1|ase.FlipDiagonal, 1|ase.FlipDiagonal|ase.FlipX, 77)),
			rgba("rggrbwrbbr.." + "bwwbrggwwg..")},
		{"a trimmed frame", ase.Sprite{W: 4096, H: 1}.File(append(slices.Repeat([][]byte{ase.Frame(1)}, 1024), ase.Frame(1, layer, row(ase.Cel{X: 4095}, "rg")))...),
			rgba(strings.Repeat(".", 4095) + "r")},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			h := files{"a.ase": string(tt.file)}.loader().Sheet("a.ase")

			sheet := ready(t, h)

			assert.Equal(t, tt.want, canvasOf(t, sheet, sheet.Cells).Pix)
			assert.Empty(t, h.Warnings())
		})
	}
}

func TestAnotherBlendModeIsDrawnAsNormalAndWarns(t *testing.T) {
	file := ase.Sprite{W: 1, H: 1}.File(ase.Frame(1, ase.Layer{Name: "shade", Blend: 1}.Chunk(), ase.Cel{}.Pixels(1, 1, rgba("g"))))
	h := files{"a.aseprite": string(file)}.loader().Sheet("a.aseprite")

	assert.Equal(t, rgba("g"), canvasOf(t, ready(t, h), 1).Pix)
	assert.Equal(t, []string{`a.aseprite: layer "shade" has the blend mode multiply, and is drawn as normal; merge it down to keep the look`}, h.Warnings())
}

func TestThePagesThatTheRulesNameLoadAsImages(t *testing.T) {
	// Each frame is as tall as a page, and too wide to share one.
	file := ase.Sprite{W: 2049, H: 2049, Depth: 8}.File(
		ase.Frame(1, ase.Layer{}.Chunk(), ase.Cel{}.Pixels(2049, 2049, make([]byte, 2049*2049))), ase.Frame(1, ase.Cel{X: 1}.Link(0)))
	rules, err := sheetfile.Parse("art/a.ASE", file, sheetfile.Options{})
	require.NoError(t, err)
	l := files{"art/a.ASE": string(file)}.loader()

	pages := rules.Sheet.Spec().Pages

	require.Len(t, pages, 2)
	for _, page := range pages {
		assert.Equal(t, image.Pt(int(page.Size.W), int(page.Size.H)), ready(t, l.Image(page.Image)).Bounds().Size())
	}
	assert.EqualError(t, failure(t, l.Image("art/a.ASE#3")), "art/a.ASE#3: the file's frames fill only 2 pages")
}

func TestAMergedSheetMatchesThatOfTheRules(t *testing.T) {
	art, moves := os.DirFS("../anim/sheetfile/testdata"), []string{"jab.aseprite", "knight.aseprite", "kick.aseprite"}
	rules, err := sheetfile.LoadMerged(art, moves, sheetfile.Options{Name: "hero"})
	require.NoError(t, err)
	l := asset.NewLoader(art, asset.Options{})

	hero := ready(t, l.MergedSheet("hero", moves...))

	assert.Equal(t, rules.Sheet.Spec(), hero.Sheet.Spec())
	assert.Equal(t, color.NRGBA{R: 255, A: 200}, canvasOf(t, hero, 4).At(0, 0))
	assert.Equal(t, color.NRGBA{R: 200, G: 80, B: 40, A: 255}, canvasOf(t, hero, 11).At(2, 0))
	assert.Len(t, l.Warnings(), 2, "the knight's blend mode, and the tag that takes the jab's name, once each")
	assert.ErrorContains(t, failure(t, l.MergedSheet("hero", "jab.aseprite", "lost.ase")), "hero: lost.ase: ")
}

func TestACutSpriteIsRefusedByName(t *testing.T) {
	whole, err := os.ReadFile("../anim/sheetfile/testdata/knight.aseprite")
	require.NoError(t, err)
	for size := range whole {
		_, err := sheetfile.Parse("a.ase", whole[:size], sheetfile.Options{})
		require.Error(t, err)
		require.Regexp(t, `^a\.ase: .*the file is (cut short|empty, damaged)`, err.Error())
	}
}

func TestACraftedSpriteIsRefusedByNameInLittleMemory(t *testing.T) {
	layer, small := ase.Layer{Name: "ink"}.Chunk(), ase.Sprite{W: 2, H: 2}
	one := func(chunks ...[]byte) []byte { return small.File(ase.Frame(1, chunks...)) }
	dot, bomb := ase.Cel{}.Pixels(1, 1, rgba("r")), ase.Deflate(make([]byte, 4096*4096))
	linked := func(s ase.Sprite, frames int) []byte {
		s.Depth = 8
		first := ase.Frame(1, layer, ase.Cel{}.Chunk(2, 4096, 4096, bomb))
		return s.File(append([][]byte{first}, slices.Repeat([][]byte{ase.Frame(1, ase.Cel{}.Link(0))}, frames-1)...)...)
	}
	var nested [][]byte
	for depth := range 40 {
		nested = append(nested, ase.Layer{Type: ase.Group, Depth: depth}.Chunk())
	}
	endless := one(layer)
	binary.LittleEndian.PutUint32(endless[128+12:], 1<<32-1)
	flipped := one(layer, dot)
	flipped[len(flipped)-1] ^= 1
	tests := []struct {
		want     string
		file     []byte
		tooLarge bool
	}{
		{"the canvas is 65535x65535", ase.Sprite{W: 65535, H: 65535}.File(ase.Frame(1)), false},
		{"it has no frames", small.File(), false},
		{"its colours have 24 bits", ase.Sprite{W: 1, H: 1, Depth: 24}.File(ase.Frame(1)), false},
		{"chunk 2 of 4294967295 does not fit", endless, false},
		{"chunk 1 of 1 does not fit", one(make([]byte, 6)), false},
		{"claims to be 65535x65535", one(layer, ase.Cel{}.Chunk(2, 65535, 65535, bomb)), false},
		{`layer "ink": the file is damaged: it holds more pixels than it declares`, one(layer, ase.Cel{}.Chunk(2, 2, 2, bomb)), false},
		{"do not unpack: unexpected EOF", one(layer, ase.Cel{}.Pixels(2, 1, rgba("r"))), false},
		{"invalid checksum", flipped, false},
		{"frame 1: the file is damaged: the cel of layer \"ink\" links to frame 1", one(layer, ase.Cel{}.Link(0)), false},
		{"links to frame 2, which is not an earlier cel", small.File(ase.Frame(1, layer, ase.Cel{}.Link(1)), ase.Frame(1, ase.Cel{}.Link(0))), false},
		{"a cel is on layer 8", one(layer, ase.Cel{Layer: 7}.Link(0)), false},
		{"has two cels", one(layer, dot, dot), false},
		{"mixes tiles and pixels", one(layer, ase.Cel{}.Tiles(1, 1, 1)), false},
		{"in a group that is not there", one(layer, ase.Layer{Depth: 1}.Chunk()), false},
		{"limit of 32 groups", one(nested...), false},
		{"limit of 4096 layers", one(slices.Repeat([][]byte{layer}, 4097)...), false},
		{"uses tileset 0, which is not there", one(ase.Layer{Type: ase.Tilemap}.Chunk()), false},
		{"claims 4000000000 tiles", one(ase.Tileset(16383, 16383, 4e9, nil)), false},
		{"limit of 1048576 slice keys", one(ase.Chunk(0x2022, uint32(4e9), uint64(0), "hit")), false},
		{"properties nest deeper", one(layer, ase.Properties(slices.Repeat(ase.Pack("a", 18, uint32(1)), 200))), false},
		{"ends early", one(layer, ase.Properties(ase.Pack("a", 17, uint32(4e9), 1))), false},
		{"limit of 4096 pages", linked(ase.Sprite{W: 4096, H: 4096}, 5000), false},
		{"its frames come to 50331648 pixels", linked(ase.Sprite{W: 4096, H: 4096}, 3), true},
		{"its layers are too large", linked(small, 1000), true},
		{"its layers are too large", one(ase.Tileset(1, 1, 1, rgba("r")), ase.Layer{Type: ase.Tilemap}.Chunk(),
			ase.Cel{}.Chunk(3, 8192, 4096, 8, make([]byte, 26), bomb, bomb, bomb)), true},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			var err error

			allocated := testgame.Allocated(func() { err = failure(t, files{"a.ase": string(tt.file)}.loader().Sheet("a.ase")) })

			assert.ErrorContains(t, err, tt.want)
			assert.Regexp(t, `^a\.ase: `, err.Error())
			assert.Less(t, allocated, uint64(16<<20))
			if tt.tooLarge {
				assert.ErrorIs(t, err, asset.ErrTooLarge)
			}
		})
	}
}

func FuzzAssetAseprite(f *testing.F) {
	knight, err := os.ReadFile("../anim/sheetfile/testdata/knight.aseprite")
	require.NoError(f, err)
	tiled := ase.Sprite{W: 5, H: 5, Depth: 8, IsolateGroups: true}.File(ase.Frame(1,
		ase.Palette(0, [4]byte{}, [4]byte{1, 2, 3, 4}), ase.Chunk(4, 1, []byte{0, 1, 9, 9, 9}), ase.Tileset(2, 1, 2, []byte{0, 0, 1, 1}),
		ase.Layer{Type: ase.Group, Opacity: 9}.Chunk(), ase.Layer{Type: ase.Tilemap, Depth: 1}.Chunk(), ase.Layer{}.Chunk(),
		ase.Cel{Layer: 1}.Tiles(2, 1, 1|ase.FlipDiagonal|ase.FlipX, 1), ase.Cel{Layer: 2}.Chunk(0, 2, 1, []byte{1, 1}),
	), ase.Frame(1, ase.Cel{Layer: 1, X: -1}.Link(0)))
	assetFuzz(f, "f.aseprite", (*asset.Loader).Sheet, func(t *testing.T, s *asset.Sheet) {
		for i, page := range s.Sheet.Spec().Pages {
			if picture, ready := s.Pages[i].Get(); ready && page.Image == "f.aseprite" {
				require.Equal(t, image.Pt(int(page.Size.W), int(page.Size.H)), picture.Bounds().Size())
			}
		}
	}, string(knight), string(tiled))
}
