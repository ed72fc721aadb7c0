package sheetreport_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/sheetreport"
)

func report(t *testing.T, path string, o sheetreport.Options) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	require.NoError(t, sheetreport.Print(&out, &errs, path, o))
	return out.String(), errs.String()
}

func TestSheetsGiveTheirWantFiles(t *testing.T) {
	for name, dir := range map[string]string{
		"ours":                       "../../../../anim/sheetfile/testdata",
		"from real projects":         "../../../../../shared/samples/sheets",
		"sprites from real projects": "../../../../../shared/samples/aseprite",
	} {
		t.Run(name, func(t *testing.T) {
			wants, err := filepath.Glob(dir + "/*.want")
			require.NoError(t, err)
			if len(wants) == 0 && name != "ours" {
				t.Skip("the third-party samples are not here")
			}
			require.NotEmpty(t, wants)
			for _, want := range wants {
				t.Run(filepath.Base(want), func(t *testing.T) { checkWant(t, want) })
			}
		})
	}
}

func checkWant(t *testing.T, wantPath string) {
	want, err := os.ReadFile(wantPath)
	require.NoError(t, err)
	sheet := strings.TrimSuffix(wantPath, ".want") + ".json"
	if filepath.Base(filepath.Dir(wantPath)) == "aseprite" {
		sheet = strings.TrimSuffix(wantPath, ".want") + ".aseprite"
	}
	if strings.TrimSpace(string(want)) == "refuse" {
		var out bytes.Buffer
		require.ErrorContains(t, sheetreport.Print(&out, &out, sheet, sheetreport.Options{JSON: true}), filepath.Base(sheet))
		assert.Empty(t, out.String())
		return
	}
	for _, snap := range []bool{false, true} {
		out, _ := report(t, sheet, sheetreport.Options{JSON: true, Snap: snap})
		var wanted, got any
		require.NoError(t, json.Unmarshal(want, &wanted))
		require.NoError(t, json.Unmarshal([]byte(out), &got))
		assert.Equal(t, wanted, withKeysOf(wanted, got))
	}
}

// withKeysOf drops the keys of got that want lacks.
func withKeysOf(want, got any) any {
	switch got := got.(type) {
	case map[string]any:
		want, _ := want.(map[string]any)
		kept := map[string]any{}
		for key := range want {
			kept[key] = withKeysOf(want[key], got[key])
		}
		return kept
	case []any:
		want, _ := want.([]any)
		for i := range min(len(want), len(got)) {
			got[i] = withKeysOf(want[i], got[i])
		}
	}
	return got
}

func TestTextShowsFrameData(t *testing.T) {
	out, warnings := report(t, "testdata/jab.json", sheetreport.Options{Snap: true})

	assert.Empty(t, warnings)
	assert.Equal(t, `testdata/jab.json: aseprite sheet, 3 frames, 1 tag, 2 slices; 60 ticks a second, snapped to whole ticks
page 0: 96x32 jab.png

frame  rect                       ms   ticks
    1  32x32 at 0,0               67       4
    2  32x32 at 32,0              33       2
    3  32x32 at 64,0              83       5

slice "hurt": 1 key
  from frame 1: 12x30 at 8,2, pivot 6,30

slice "hit": 2 keys
  from frame 2: 12x4 at 20,8
  from frame 3: hidden

tag "jab": frames 1-3 forward, loops, 11 ticks
  ticks       frame  lasts
  1-4             1      4
  5-6             2      2
  7-11            3      5
  "hurt" is live throughout
  "hit" is live on ticks 5-6: start-up 4, active 2, recovery 5
`, out)
}

func TestUnsnappedTimelineIsWhatPlays(t *testing.T) {
	// The frames end at 67, 100 and 183 ms, and the fifth tick samples 66.7 ms.
	out, warnings := report(t, "testdata/jab.json", sheetreport.Options{})

	assert.Contains(t, out, "67    4.02")
	assert.Contains(t, out, `"hit" is live on ticks 6: start-up 5, active 1, recovery 5`)
	assert.Contains(t, warnings, `warning: testdata/jab.json: frame 2 (33ms at 60 Hz): the tick count varies between loops of tag "jab", from 1 to 2`)

	out, _ = report(t, "testdata/jab.json", sheetreport.Options{JSON: true, Snap: true, Rate: 30})
	assert.Contains(t, out, `{"name":"hit","startup":2,"active":1,"recovery":2,"live":[{"start":3,"ticks":1}]}`)
}

func TestImagesAreFoundForFormatsThatNeedThem(t *testing.T) {
	dir := t.TempDir()
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 8))))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "data"), 0o755))
	for name, text := range map[string]string{
		"a.png":        picture.String(),
		"data/a.atlas": `{"kind": "atlas", "format": 1, "texture": "../a.png", "grid": {"columns": 2, "rows": 1}, "sequences": {"s": {"frames": [1]}}}`,
		"data/a.json":  `{"texture": "a.png", "sprites": [{"name": "s", "x": 8, "y": 0, "width": 8, "height": 8}]}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}

	out, _ := report(t, filepath.Join(dir, "data/a.atlas"), sheetreport.Options{JSON: true})
	assert.Contains(t, out, `{"x":8,"y":0,"w":8,"h":8,"ms":83.333,"ticks":5,`)
	out, _ = report(t, filepath.Join(dir, "data/a.json"), sheetreport.Options{JSON: true})
	assert.Contains(t, out, `{"width":16,"height":8,"frames":[{"x":8,`)
}

func TestPrintRefuses(t *testing.T) {
	var out bytes.Buffer
	assert.ErrorContains(t, sheetreport.Print(&out, &out, "testdata/jab.json", sheetreport.Options{Rate: 59}), "59 ticks a second is not supported")
	assert.ErrorIs(t, sheetreport.Print(&out, &out, "testdata/none.json", sheetreport.Options{}), os.ErrNotExist)
	assert.ErrorContains(t, sheetreport.Print(&out, &out, "testdata", sheetreport.Options{}), "testdata: is a folder")
	assert.Empty(t, out.String())
}
