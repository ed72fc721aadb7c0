package asset_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	ase "github.com/sameframe/sameframe/internal/files/ase/asetest"
	"github.com/sameframe/sameframe/internal/tests/ratio"
)

// limb is a shaded, dithered oval that moves from frame to frame, cut to its bounds as Aseprite cuts a cel.
func limb(frame, layer int, palette color.Palette) *image.Paletted {
	angle := float64(frame)/5 + float64(layer)
	middle, radius := image.Pt(64+int(18*math.Cos(angle)), 64+int(14*math.Sin(angle))), image.Pt(36-4*layer, 48-7*layer)
	picture := image.NewPaletted(image.Rectangle{Min: middle.Sub(radius), Max: middle.Add(radius)}, palette)
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if distance := math.Hypot(float64(x-middle.X)/float64(radius.X), float64(y-middle.Y)/float64(radius.Y)); distance < 1 {
				shade := uint8(distance*4 + float64((x+y)%2)/3 + math.Sin(float64(x*y+frame)/90)/2 + 1)
				picture.SetColorIndex(x, y, 1+uint8(8*layer)+shade)
			}
		}
	}
	return picture
}

func inRGBA(picture image.Image) *image.NRGBA {
	out := image.NewNRGBA(picture.Bounds())
	draw.Draw(out, out.Rect, picture, out.Rect.Min, draw.Src)
	return out
}

// fighterFiles is 120 frames of 128x128 on five layers, as a sprite and as its export.
func fighterFiles(depth int) (sprite []byte, picture, export string) {
	const frames, layers, side, columns = 120, 5, 128, 12
	palette, entries := color.Palette{color.NRGBA{}}, [][4]byte{{}}
	for i := range uint8(8 * layers) {
		entry := color.NRGBA{R: 250 - 30*(i%8), G: 40 * (i / 8), B: 20 * (i % 8), A: 255}
		palette, entries = append(palette, entry), append(entries, [4]byte{entry.R, entry.G, entry.B, entry.A})
	}
	sheet := image.NewPaletted(image.Rect(0, 0, columns*side, frames/columns*side), palette)
	var stored [][]byte
	var tags []ase.Tag
	var keys [][]int32
	var frameText, tagText, keyText []string
	for frame := range frames {
		frameText = append(frameText, fmt.Sprintf(`{"filename": "hero %d.aseprite", "frame": {"x": %d, "y": %d, "w": 128, "h": 128}, "rotated": false, "trimmed": false, `+
			`"spriteSourceSize": {"x": 0, "y": 0, "w": 128, "h": 128}, "sourceSize": {"w": 128, "h": 128}, "duration": 83}`, frame, frame%columns*side, frame/columns*side))
		keys = append(keys, []int32{int32(frame), 1, 2, 3, 4})
		keyText = append(keyText, fmt.Sprintf(`{"frame": %d, "bounds": {"x": 1, "y": 2, "w": 3, "h": 4}}`, frame))
		if frame%6 == 0 {
			tags = append(tags, ase.Tag{Name: fmt.Sprint("move", frame), From: frame, To: frame + 5})
			tagText = append(tagText, fmt.Sprintf(`{"name": "move%d", "from": %[1]d, "to": %d, "direction": "forward"}`, frame, frame+5))
		}
	}
	for frame := range frames {
		var chunks [][]byte
		if frame == 0 {
			chunks = append(chunks, ase.Palette(0, entries...), ase.Tags(tags...), ase.Slice("hurt", 0, keys...))
		}
		for layer := range layers {
			if frame == 0 {
				chunks = append(chunks, ase.Layer{}.Chunk())
			}
			cel := limb(frame, layer, palette)
			pixels := cel.Pix
			if depth == 32 {
				pixels = inRGBA(cel).Pix
			}
			chunks = append(chunks, ase.Cel{Layer: layer, X: cel.Rect.Min.X, Y: cel.Rect.Min.Y}.Pixels(cel.Rect.Dx(), cel.Rect.Dy(), pixels))
			corner := cel.Rect.Min.Add(image.Pt(frame%columns, frame/columns).Mul(side))
			for i, index := range cel.Pix {
				if index != 0 {
					sheet.SetColorIndex(corner.X+i%cel.Stride, corner.Y+i/cel.Stride, index)
				}
			}
		}
		stored = append(stored, ase.Frame(83, chunks...))
	}
	if picture = encoded(sheet); depth == 32 {
		picture = encoded(inRGBA(sheet))
	}
	return ase.Sprite{W: side, H: side, Depth: depth}.File(stored...), picture, fmt.Sprintf(`{"frames": [%s], "meta": {"frameTags": [%s], "slices": [{"name": "hurt", "keys": [%s]}]}}`,
		strings.Join(frameText, ","), strings.Join(tagText, ","), strings.Join(keyText, ","))
}

// Loading a sprite, against only decoding its export with the standard library.
func BenchmarkRatioAseprite(b *testing.B) {
	b.Run("RGBA", func(b *testing.B) { benchmarkAseprite(b, 32) })
	b.Run("indexed", func(b *testing.B) { benchmarkAseprite(b, 8) })
}

func benchmarkAseprite(b *testing.B, depth int) {
	type rect struct{ X, Y, W, H int }
	type export struct {
		Frames []struct {
			Filename                            string
			Frame, SpriteSourceSize, SourceSize rect
			Duration                            int
		}
		Meta struct {
			FrameTags []struct {
				Name, Direction string
				From, To        int
			}
			Slices []struct {
				Name string
				Keys []struct {
					Frame  int
					Bounds rect
				}
			}
		}
	}
	sprite, picture, text := fighterFiles(depth)
	art := fstest.MapFS{"hero.aseprite": {Data: sprite}}
	ratio.AtMost(b, 2, func() {
		_, err := asset.NewLoader(art, asset.Options{}).Sheet("hero.aseprite").Wait(b.Context())
		require.NoError(b, err)
	}, func() {
		_, err := png.Decode(strings.NewReader(picture))
		require.NoError(b, err)
		require.NoError(b, json.Unmarshal([]byte(text), new(export)))
	})
}
