package render_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/asset"
	ase "github.com/sameframe/sameframe/internal/files/ase/asetest"
	"github.com/sameframe/sameframe/render"
)

// spriteFile has a frame for each picture, which is 2 by 1.
func spriteFile(pictures ...string) *fstest.MapFile {
	var frames [][]byte
	chunks := [][]byte{ase.Layer{}.Chunk()}
	for _, text := range pictures {
		frames = append(frames, ase.Frame(100, append(chunks, ase.Cel{}.Pixels(2, 1, art(text).Pix))...))
		chunks = nil
	}
	return &fstest.MapFile{Data: ase.Sprite{W: 2, H: 1}.File(frames...)}
}

func TestMergedSpritesAreDrawnAndReloaded(t *testing.T) {
	files := fstest.MapFS{"moves/idle.aseprite": spriteFile("ab"), "moves/jab.aseprite": spriteFile("cd", "ef")}
	moves := []string{"moves/idle.aseprite", "moves/jab.aseprite"}
	load := func() *anim.Sheet {
		return must(sheetfile.LoadMerged(files, moves, sheetfile.Options{Name: "hero"})).Sheet
	}
	hero, loader := load(), asset.NewLoader(files, asset.Options{})
	w := worldOf(hero)
	e := show(w, hero, 3, anim.Placement{})
	r := render.New(render.Options{Assets: loader, Warn: func(message string) { t.Error(message) }})
	draw := func(dst *ebiten.Image) { r.World(dst, w, nil) }
	draw(ebiten.NewImage(1, 1)) // which asks for the pictures
	require.NoError(t, loader.Wait(t.Context()))
	assertDraws(t, "ef", draw)

	files["moves/jab.aseprite"] = spriteFile("cd", "gh", "ij")
	hero = load()
	pictures := must(asset.NewLoader(files, asset.Options{}).MergedSheet("hero", moves...).Wait(t.Context()))
	require.NoError(t, anim.Replace(w.Game(), hero, w))
	require.NoError(t, r.Bind(hero, pictures.Pages...))

	assertDraws(t, "gh", draw)
	anim.Seek(w, e, 4)
	assertDraws(t, "ij", draw)
}

func TestOnlyThePictureOfAnExportedFrameIsDrawn(t *testing.T) {
	const ringed = ".......... .......... ..xxxxxx.. ..xabcdx.. ..xefghx.. ..xijklx.. ..xmnopx.. ..xxxxxx.. .......... .........."
	tools := os.DirFS("../anim/sheetfile/testdata/tools")
	files := fstest.MapFS{
		"extrude-padding.json": {Data: must(fs.ReadFile(tools, "extrude-padding.json"))}, "extrude-padding.png": encoded(t, ringed),
	}
	extruded := must(asset.NewLoader(files, asset.Options{}).Sheet("extrude-padding.json").Wait(t.Context()))
	blank := must(asset.NewLoader(tools, asset.Options{}).Sheet("blank-frame.json").Wait(t.Context()))
	r, warnings := newRenderer()
	for _, sheet := range []*asset.Sheet{extruded, blank} {
		must(sheet.Pages[0].Wait(t.Context()))
		require.NoError(t, r.Bind(sheet.Sheet, sheet.Pages...))
	}
	w := worldOf(extruded.Sheet, blank.Sheet)
	show(w, extruded.Sheet, 1, anim.Placement{At: vec(-5, -5)})
	show(w, blank.Sheet, 2, anim.Placement{})

	assertDraws(t, "...... .abcd. .efgh. .ijkl. .mnop. ......", func(dst *ebiten.Image) {
		r.World(dst, w, nil)
		r.Sprite(dst, must(r.Frame(blank.Sheet, 2)), 0, 0, render.Style{})
	})
	assert.Empty(t, *warnings)
}
