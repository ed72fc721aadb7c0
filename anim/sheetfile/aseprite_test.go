package sheetfile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/tests/ratio"
)

const cell = `"frame": {"x": 0, "y": 0, "w": 8, "h": 6}`

// aseprite is a sheet of three frames, with more members in the first frame and in meta.
func aseprite(frame, meta string) string {
	return `{"frames": [{` + cell + frame + `}, {` + cell + `}, {` + cell + `}],
"meta": {"image": "a.png", "size": {"w": 16, "h": 6}` + meta + `}}`
}

func tagged(tags string) string { return aseprite("", `, "frameTags": [`+tags+`]`) }

func parse(t testing.TB, text string) *sheetfile.File {
	t.Helper()
	file, err := sheetfile.Parse("art/a.json", []byte(text), sheetfile.Options{})
	require.NoError(t, err)
	return file
}

func sequence(t *testing.T, sheet *anim.Sheet, tag string) (frames []anim.Frame, numbers string) {
	t.Helper()
	timeline, err := sheet.Timeline(tag)
	require.NoError(t, err)
	for position := range timeline.Len() {
		frame, _ := sheet.Frame(timeline.Frame(position))
		frames, numbers = append(frames, frame), numbers+fmt.Sprint(timeline.Frame(position))
	}
	return frames, numbers
}

func assertWarns(t *testing.T, file *sheetfile.File, want string) {
	t.Helper()
	if want == "" {
		assert.Empty(t, file.Warnings)
	} else if assert.Len(t, file.Warnings, 1) {
		assert.Contains(t, file.Warnings[0], want)
	}
}

func TestFrames(t *testing.T) {
	tests := []struct {
		name, members string
		change        func(*anim.Frame)
		warning       string
	}{
		{"no duration is 100 ms", "", func(*anim.Frame) {}, ""},
		{"the last repeated member wins", `, "duration": 5, "duration": 7`, func(f *anim.Frame) { f.Duration = 7 * anim.Millisecond }, ""},
		{"booleans as strings", `, "rotated": "false", "trimmed": "true"`, func(*anim.Frame) {}, ""},
		{"a fractional pivot is ignored", `, "pivot": {"x": 0.5, "y": 0.5}`, func(*anim.Frame) {}, ""},
		{"rotated is stored on its side", `, "rotated": "true"`, func(f *anim.Frame) { f.Rotated = true }, "frame 1 (6x8 at 0,0) reaches outside the 16x6 image"},
		{"trimmed", `, "spriteSourceSize": {"x": 3, "y": 5, "w": 8, "h": 6}, "sourceSize": {"w": 20, "h": 30}`,
			func(f *anim.Frame) { f.Offset, f.Canvas = anim.Point{X: 3, Y: 5}, anim.Size{W: 20, H: 30} }, ""},
		{"inner padding of 2", `, "spriteSourceSize": {"x": 3, "y": 1, "w": 4, "h": 2}, "sourceSize": {"w": 20, "h": 30}`,
			func(f *anim.Frame) { f.Offset, f.Canvas = anim.Point{X: 1, Y: -1}, anim.Size{W: 20, H: 30} }, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			want := anim.Frame{Rect: anim.Rect{W: 8, H: 6}, Canvas: anim.Size{W: 8, H: 6}, Duration: 100 * anim.Millisecond}
			tt.change(&want)

			file := parse(t, aseprite(tt.members, `, "scale": 0.5`))

			assert.Equal(t, want, file.Sheet.Spec().Frames[0])
			assertWarns(t, file, tt.warning)
		})
	}
}

func TestTags(t *testing.T) {
	tests := []struct{ name, members, want, warning string }{
		{"no direction", ``, "123", ""},
		{"letter case", `, "direction": "PingPong"`, "1232", ""},
		{"unknown direction", `, "direction": "sideways"`, "123", `unknown direction "sideways"`},
		{"repeat as a string", `, "direction": "reverse", "repeat": "2"`, "321321", ""},
		{"repeat as a number", `, "direction": "pingpong_reverse", "repeat": 3`, "3212321", ""},
		{"duplicate name", `}, {"name": "t", "from": 1, "to": 1`, "123", `meta.frameTags[1]: duplicate tag name "t"`},
		{"empty name", `}, {"name": "", "from": 1, "to": 1`, "123", "no name is left out"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			file := parse(t, tagged(`{"name": "t", "from": 0, "to": 2`+tt.members+`}`))

			_, got := sequence(t, file.Sheet, "t")
			assert.Equal(t, tt.want, got)
			assertWarns(t, file, tt.warning)
		})
	}
}

func TestSlices(t *testing.T) {
	const bounds = `"bounds": {"x": -1, "y": 2, "w": 3, "h": 4}`
	file := parse(t, aseprite("", `, "slices": [
		{"name": "hit", "data": "high", "color": "#ff0000ff", "properties": {"damage": 7}, "keys": [
			{"frame": 9, `+bounds+`, "pivot": {"x": 1, "y": 2}},
			{"frame": 1, `+bounds+`, "pivot": {"x": 9, "y": 9}},
			{"frame": 1, `+bounds+`, "center": {"x": 1, "y": 1, "w": 1, "h": 2}}]},
		{"name": "hit"}]`))

	area := anim.Rect{X: -1, Y: 2, W: 3, H: 4}
	assert.Equal(t, []anim.Slice{
		{Name: "hit", Data: "high", Keys: []anim.SliceKey{
			{Frame: 2, Bounds: area, HasCenter: true, Center: anim.Rect{X: 1, Y: 1, W: 1, H: 2}},
			{Frame: 10, Bounds: area, HasPivot: true, Pivot: anim.Point{X: 1, Y: 2}},
		}},
		{Name: "hit"},
	}, file.Sheet.Spec().Slices)
	assert.Equal(t, []sheetfile.UserData{{Text: "high", Color: "#ff0000ff", Properties: []byte(`{"damage":7}`)}, {}}, file.SliceData)
	assertWarns(t, file, "not in rising frame order")
}

func TestLayersKeepRawNewlines(t *testing.T) {
	file := parse(t, aseprite("", `, "layers": [{"name": "g"},
		{"name": "ink", "group": "g", "opacity": 9, "blendMode": "normal", "cels": [{"frame": 1, "zIndex": -1, "data": "a`+"\n\t"+`b"}]}]`))

	assert.Equal(t, []sheetfile.Layer{
		{Name: "g", Opacity: 255},
		{Name: "ink", Group: "g", Opacity: 9, BlendMode: "normal", Cels: []sheetfile.Cel{{Frame: 2, ZIndex: -1, Data: sheetfile.UserData{Text: "a\n\tb"}}}},
	}, file.Layers)
}

func TestFramesAreNumberedAcrossPages(t *testing.T) {
	file := parse(t, `{"textures": [
		{"image": "p0.png", "size": {"w": 8, "h": 6}, "frames": [{"filename": "z", `+cell+`}, {"filename": "y", `+cell+`}]},
		{"image": "C:\\me\\p1.png", "size": {"w": 9, "h": 7}, "frames": {"x": {`+cell+`}}}]}`)

	var got string
	d := file.Sheet.Spec()
	for _, frame := range d.Frames {
		got += fmt.Sprint(frame.Name, frame.Page)
	}
	assert.Equal(t, "z0y0x1", got)
	assert.Equal(t, anim.Size{W: 9, H: 7}, d.Pages[1].Size)
	assert.Equal(t, []string{"art/p0.png", "art/p1.png"}, file.Images)
	assert.Equal(t, sheetfile.TexturePacker, file.Format)
}

func TestTheNameIsTheCallersElseTheImage(t *testing.T) {
	assert.Equal(t, "a.png", parse(t, aseprite("", "")).Sheet.Name())
	assert.Equal(t, "hero", sheetfile.MustLoadSheet(os.DirFS("testdata"), "made-bom.json", sheetfile.Options{Name: "hero"}).Name())
	assert.Panics(t, func() { sheetfile.MustLoadSheet(os.DirFS("testdata"), "none.json", sheetfile.Options{}) })
}

func TestASheetInUTF16Loads(t *testing.T) {
	assert.Len(t, sheetfile.MustLoadSheet(os.DirFS("testdata"), "utf16.json", sheetfile.Options{}).Spec().Frames, 2)
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"tag past the end", tagged(`{"name": "jab", "from": 0, "to": 3}`), `art/a.json:2:102: meta.frameTags[0].to: tag "jab" ends at 3, outside the file's frames 0 to 2`},
		{"tag ending at -1", tagged(`{"name": "jab", "from": 0, "to": -1}`), `tag "jab" ends at -1, before its start`},
		{"tag before the start", tagged(`{"name": "jab", "from": -1, "to": 0}`), `tag "jab" starts at -1`},
		{"bad dropped duplicate", tagged(`{"name": "a", "from": 0, "to": 0}, {"name": "a", "from": 7, "to": 7}`), `frameTags[1].from: tag "a"`},
		{"negative repeat", tagged(`{"name": "a", "from": 0, "to": 0, "repeat": "-1"}`), `tag "a" has a repeat of "-1"`},
		{"non-numeric repeat", tagged(`{"name": "a", "from": 0, "to": 0, "repeat": "two"}`), `has a repeat of "two"`},
		{"zero duration", aseprite(`, "duration": 0`, ""), "frames[0].duration: want a whole number from 1 to 65535, found 0"},
		{"long duration", aseprite(`, "duration": 65536`, ""), "from 1 to 65535"},
		{"odd flag", aseprite(`, "rotated": "yes"`, ""), "rotated: want true or false"},
		{"no frames", `{"frames": {}, "meta": {"size": {"w": 1, "h": 1}}}`, "frames: the sheet has no frames"},
		{"frames missing", `{"meta": {"size": {"w": 1, "h": 1}}}`, "frames: is missing"},
		{"no pages", `{"textures": []}`, "textures: the sheet has no frames"},
		{"no size", `{"frames": [{` + cell + `}], "meta": {}}`, "meta.size: is missing"},
		{"no name", aseprite("", `, "image": null`), "set Options.Name"},
		{"UTF-16 without a mark", "{\x00}\x00", "save the file as UTF-8"},
		{"some other JSON", `{"name": "x"}`, "not a sprite sheet"},
		{"a cut Aseprite document", "\x10\x02\x00\x00\xe0\xa5\x01\x00", "cut short"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			file, err := sheetfile.Parse("art/a.json", []byte(tt.text), sheetfile.Options{})

			assert.ErrorContains(t, err, tt.want)
			assert.ErrorContains(t, err, "art/a.json:")
			assert.Nil(t, file)
		})
	}
}

// longSheet is laid out as Aseprite writes it, with a tag over every ten frames.
func longSheet(frames int) []byte {
	var entries, tags []string
	for i := range frames {
		entries = append(entries, fmt.Sprintf(`
   "hero %d.aseprite": {
    "frame": { "x": %d, "y": %d, "w": 16, "h": 16 },
    "rotated": false,
    "trimmed": false,
    "spriteSourceSize": { "x": 0, "y": 0, "w": 16, "h": 16 },
    "sourceSize": { "w": 16, "h": 16 },
    "duration": 83
   }`, i, i%512*16, i/512*16))
		if i%10 == 9 {
			tags = append(tags, fmt.Sprintf(`{ "name": "move%d", "from": %d, "to": %d, "direction": "forward" }`, i/10, i-9, i))
		}
	}
	return fmt.Appendf(nil, `{ "frames": {%s}, "meta": { "image": "hero.png", "size": { "w": 8192, "h": 8192 }, "frameTags": [%s] } }`,
		strings.Join(entries, ","), strings.Join(tags, ",\n"))
}

func TestAHundredThousandFramesLoad(t *testing.T) {
	file, err := sheetfile.Parse("long.json", longSheet(100_000), sheetfile.Options{Rate: 60})

	require.NoError(t, err)
	last, err := file.Sheet.Frame(100_000)
	require.NoError(t, err)
	assert.Equal(t, anim.Rect{X: 159 * 16, Y: 195 * 16, W: 16, H: 16}, last.Rect)
	assert.Equal(t, "long.json: and 9900 more timing warnings", file.Warnings[len(file.Warnings)-1])
}

// One sheet of 100,000 frames against a hundred of 1,000: linear time gives 1.
func BenchmarkRatioLongSheet(b *testing.B) {
	long, short := longSheet(100_000), longSheet(1000)
	load := func(data []byte) {
		_, err := sheetfile.Parse("long.json", data, sheetfile.Options{Rate: 60, Snap: true})
		require.NoError(b, err)
	}
	ratio.AtMost(b, 1.5, func() { load(long) }, func() {
		for range 100 {
			load(short)
		}
	})
}
