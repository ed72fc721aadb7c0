package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"io/fs"
	"path"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/cmd/game/internal/art"
)

// content undoes a PNG's compression, which may change between Go releases.
func content(t *testing.T, name string, data []byte) []byte {
	t.Helper()
	if path.Ext(name) != ".png" {
		return data
	}
	picture, err := png.Decode(bytes.NewReader(data))
	require.NoError(t, err)
	plain := image.NewNRGBA(picture.Bounds())
	draw.Draw(plain, plain.Rect, picture, image.Point{}, draw.Src)
	return plain.Pix
}

func TestCommittedArtIsWhatTheGeneratorMakes(t *testing.T) {
	if testing.Short() {
		t.Skip("draws every picture")
	}
	const fix = "run go generate ./cmd/game/internal/art"
	for name, data := range generate() {
		committed, err := fs.ReadFile(art.Files(""), name)
		require.NoError(t, err, fix)
		want, got := content(t, name, data), content(t, name, committed)
		require.Equal(t, len(want), len(got), "the size of %s; %s", name, fix)

		differing, allowed := 0, 0
		if runtime.GOARCH != "amd64" {
			allowed = len(want) / 100 // Fused multiply-add rounds some edges the other way.
		}
		for i := range want {
			if want[i] != got[i] {
				differing++
			}
		}
		assert.LessOrEqual(t, differing, allowed, "bytes that differ in %s; %s", name, fix)
	}
}

func TestPosesFitTheirSlices(t *testing.T) {
	file, err := sheetfile.Load(art.Files(""), "fighter.json", sheetfile.Options{Name: "fighter"})
	require.NoError(t, err)
	require.Len(t, poses(), file.Sheet.Len())
	sheet := fighterSheet()
	covered := func(frame anim.Rect, box anim.Rect) float64 {
		drawn := 0
		for i := range box.W * box.H {
			if sheet.NRGBAAt(int(frame.X+box.X+i%box.W), int(frame.Y+box.Y+i/box.W)).A > 0 {
				drawn++
			}
		}
		return float64(drawn) / float64(box.W*box.H)
	}

	definition := file.Sheet.Spec()
	for i, frame := range definition.Frames {
		for _, slice := range definition.Slices {
			if key, live := slice.KeyAt(i + 1); live && slice.Name != "origin" {
				assert.Greater(t, covered(frame.Rect, key.Bounds), 0.35, "the share of %s that frame %d fills", slice.Name, i+1)
			}
		}
	}
}
