package sheetfile_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
)

// withImage loads art/sheet beside a 100x40 image, of which only the header is there.
func withImage(t *testing.T, text string) (*sheetfile.File, error) {
	t.Helper()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 100, 40))))
	files := fstest.MapFS{"art/sheet": {Data: []byte(text)}, "art/a.png": {Data: picture.Bytes()[:33]}}
	return sheetfile.Load(files, "art/sheet", sheetfile.Options{})
}

func atlas(members string) string {
	return `{"kind": "atlas", "format": 1, "texture": "a.png", ` + members + `}`
}

func played(members string) string {
	return atlas(`"packed": {"c": {"x": 1, "y": 0, "w": 1, "h": 1}, "b": {"x": 2, "y": 0, "w": 1, "h": 1},
		"a": {"x": 3, "y": 0, "w": 1, "h": 1}}, "sequences": {"s": {` + members + `}}`)
}

func TestAtlasGrids(t *testing.T) {
	tests := []struct {
		name, grid string
		cells      int
		last       anim.Rect
	}{
		{"by count", `"columns": 4, "rows": 2`, 8, anim.Rect{X: 75, Y: 20, W: 25, H: 20}},
		{"by size", `"frameWidth": 30, "frameHeight": 40`, 3, anim.Rect{X: 60, W: 30, H: 40}},
		{"by both", `"frameWidth": 10, "columns": 2, "frameHeight": 10, "rows": 3, "count": 5`, 5, anim.Rect{Y: 20, W: 10, H: 10}},
		{"with gaps", `"columns": 3, "frameHeight": 16, "margin": 2, "spacing": 3`, 6, anim.Rect{X: 68, Y: 21, W: 30, H: 16}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			file, err := withImage(t, atlas(`"grid": {`+tt.grid+`}`))

			require.NoError(t, err)
			require.Equal(t, tt.cells, file.Cells)
			assert.Equal(t, tt.last, file.Sheet.Spec().Frames[tt.cells-1].Rect)
			assert.Equal(t, []string{"art/a.png"}, file.Images)
		})
	}
}

func TestAtlasSequences(t *testing.T) {
	tests := []struct {
		name, members, xs string
		loops             bool
		warning           string
	}{
		{"indices and names", `"frames": [0, "a", 0, "b"]`, "1312", true, ""},
		{"unknown name", `"frames": ["z", 1]`, "2", true, `unknown frame name "z"`},
		{"no loop", `"frames": [0, 1], "loop": false`, "12", false, ""},
		{"repeat counts extra passes", `"frames": [0, 1], "repeat": 2`, "121212", false, ""},
		{"repeat overrides loop", `"frames": [0, 1], "loop": false, "repeat": -5`, "12", true, ""},
		{"endless yoyo", `"frames": [0, 1, 2], "yoyo": true`, "1232", true, ""},
		{"yoyo", `"frames": [0, 1, 2], "yoyo": true, "repeat": 2`, "1232123", false, ""},
		{"yoyo of one frame", `"frames": [2], "yoyo": true, "repeat": 1`, "33", false, ""},
		{"known next", `"frames": [0], "repeat": 0, "next": "s"`, "1", false, ""},
		{"unknown next", `"frames": [0], "repeat": 0, "next": "z"`, "1", false, `there is no sequence "z"`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			file, err := withImage(t, played(tt.members))

			require.NoError(t, err)
			frames, _ := sequence(t, file.Sheet, "s")
			xs := ""
			for _, frame := range frames {
				xs += fmt.Sprint(frame.Rect.X)
				assert.Equal(t, anim.Time(58_800_000), frame.Duration)
			}
			assert.Equal(t, tt.xs, xs)
			assert.Equal(t, tt.loops, file.Sheet.Spec().Tags[0].Repeat == 0)
			assertWarns(t, file, tt.warning)
		})
	}
}

func TestAtlasFPSRoundsToFlicks(t *testing.T) {
	file, err := withImage(t, played(`"frames": [0], "fps": 29.97, "next": "s"`))

	require.NoError(t, err)
	d := file.Sheet.Spec()
	assert.Equal(t, anim.Time(23_543_544), d.Frames[3].Duration) // 705,600,000 / 29.97 = 23,543,543.54
	assert.Equal(t, []anim.Tag{{Name: "s", From: 4, To: 4, Next: "s"}}, d.Tags)
}

func turtle(sprite, sequence string) string {
	return `{"version": 1, "texture": "art/a.png",
		"sprites": [{"name": "cat", "x": 20, "y": 8, "width": 5, "height": 6, "animations": ["walk"]` + sprite + `}],
		"animations": [{"name": "walk", "sequence": {"width": 24, "height": 16` + sequence + `}},
			{"name": "unused", "sequence": {"width": 1, "height": 1, "start": 0, "count": 2000000000}}]}`
}

func TestTurtleBrains(t *testing.T) {
	for _, form := range []string{`, "frames": [2, 3, 4]`, `, "start": 2, "count": 3`} {
		file, err := withImage(t, turtle(`, "animations": ["walk", "fly", "walk"]`, form))

		require.NoError(t, err)
		still, _ := sequence(t, file.Sheet, "cat")
		walk, _ := sequence(t, file.Sheet, "cat/walk")
		var rects []anim.Rect
		for _, frame := range append(still, walk...) {
			rects = append(rects, frame.Rect)
			assert.Equal(t, 100*anim.Millisecond, frame.Duration)
		}
		assert.Equal(t, []anim.Rect{
			{X: 20, Y: 8, W: 5, H: 6}, {X: 68, Y: 8, W: 24, H: 16}, {X: 20, Y: 24, W: 24, H: 16}, {X: 44, Y: 24, W: 24, H: 16},
		}, rects)
		assertWarns(t, file, `sprite "cat" names the undefined animation "fly"`)
	}
}

func TestLoadRefuses(t *testing.T) {
	const grid, one = `"grid": {"columns": 1, "rows": 1}`, `, "frames": [0]`
	tests := []struct{ name, text, want string }{
		{"newer atlas", atlas(grid + `, "format": 1.5`), "format: 1.5 is newer"},
		{"no format", `{"kind": "atlas", "texture": "a.png", ` + grid + `}`, "format: is missing"},
		{"other kind", atlas(grid + `, "kind": "tiles"`), `kind: want "atlas"`},
		{"blank texture", atlas(grid + `, "texture": " "`), "texture: want the relative path"},
		{"absolute texture", atlas(grid + `, "texture": "/a.png"`), "texture: want the relative path"},
		{"texture outside the root", atlas(grid + `, "texture": "../../a.png"`), "outside the asset folder"},
		{"missing texture", atlas(grid + `, "texture": "b.png"`), `"art/b.png": file does not exist`},
		{"texture is no image", atlas(grid + `, "texture": "sheet"`), "not a PNG"},
		{"grid and packed", atlas(grid + `, "packed": {}`), "exactly one"},
		{"empty packed", atlas(`"packed": {}`), "no frames"},
		{"axis unsaid", atlas(`"grid": {"columns": 2}`), "give frameHeight, rows or both"},
		{"fractional cells", atlas(`"grid": {"columns": 3, "rows": 1}`), "grid.columns: 3 columns do not divide 100 pixels"},
		{"fractional size", atlas(`"grid": {"frameWidth": 2.5, "rows": 1}`), "want a whole number, found 2.5"},
		{"cell wider than the image", atlas(`"grid": {"frameWidth": 101, "rows": 1}`), "outside the 100x40 image"},
		{"count above the cells", atlas(`"grid": {"columns": 2, "rows": 1, "count": 3}`), "its 2 cells"},
		{"a million cells", atlas(`"grid": {"columns": 1000, "frameWidth": 1, "rows": 1000, "frameHeight": 1}`), "limit of 262144 frames"},
		{"index out of range", played(`"frames": [3]`), "sequences.s.frames[0]: want a whole number from 0 to 2"},
		{"empty sequence", played(`"frames": []`), "has no frames"},
		{"zero fps", played(`"frames": [0], "fps": 0`), "fps: want frames a second above 0"},
		{"fractional repeat", played(`"frames": [0], "repeat": 0.5`), "repeat: want a whole number"},
		{"newer TurtleBrains", `{"version": 2, "texture": "art/a.png", "sprites": []}`, "version: 2 is newer"},
		{"no sprites", `{"texture": "art/a.png"}`, "sprites: is missing"},
		{"repeated sprite", turtle(`}, {"name": "cat"`, one), `two sprites are named "cat"`},
		{"repeated animation", turtle("", one+`}}, {"name": "walk", "sequence": {`), `two animations are named "walk"`},
		{"zero size", turtle(`, "width": 0`, one), "sprites[0].width"},
		{"both forms", turtle("", one+`, "start": 0, "count": 1`), "either"},
		{"neither form", turtle("", ""), "either"},
		{"no cells", turtle("", `, "start": 0, "count": 0`), "sequence.count"},
		{"negative index", turtle("", `, "frames": [-1]`), "frames[0]"},
		{"cell below the image", turtle("", `, "frames": [6]`), "at 20,40 reaches outside"},
		{"cell right of the image", turtle(`, "x": 90`, one), "at 90,8 reaches outside"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := withImage(t, tt.text)

			assert.ErrorContains(t, err, tt.want)
			assert.ErrorContains(t, err, "art/sheet:")
		})
	}
}
