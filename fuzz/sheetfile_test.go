package fuzz_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// FuzzJSONDoc holds the reader to encoding/json on all that both accept.
func FuzzJSONDoc(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -0.5e+3, true, null], "a": {"\u00e9\ud83d\ude00": "\n"}}`, "\ufeff[\"a\r\n\"]", `[1,]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		decode := func(text []byte) (value any) {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			require.NoError(t, decoder.Decode(&value))
			return value
		}
		doc, err := jsondoc.Parse("f.json", data)
		strict := json.Valid(data) && utf8.Valid(data)
		if err != nil {
			if strict {
				require.ErrorContains(t, err, "limit")
			}
			return
		}
		got := decode(doc.Root().AppendJSON(nil))
		if strict {
			require.Equal(t, decode(data), got)
		}
	})
}

func FuzzSheetFile(f *testing.F) {
	names, err := filepath.Glob("../anim/sheetfile/testdata/*.json")
	require.NoError(f, err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		require.NoError(f, err)
		f.Add(data, false)
	}
	for _, seed := range []string{
		`{"textures":[{"size":{"w":8,"h":8},"frames":{"a":{"frame":{"x":0,"y":0,"w":4,"h":8},"rotated":true}}}]}`,
		`{"kind":"atlas","format":1,"texture":"a","grid":{"columns":2,"frameHeight":8,"margin":1,"spacing":2},
			"sequences":{"s":{"frames":[0,1,3],"fps":7.5,"yoyo":true,"repeat":2,"next":"s"}}}`,
		`{"kind":"atlas","format":1,"texture":"a","packed":{"a":{"x":0,"y":0,"w":4,"h":8}},"sequences":{"s":{"frames":["a","b"]}}}`,
		`{"texture":"a","sprites":[{"name":"s","x":1,"y":2,"width":3,"height":4,"animations":["a","b"]}],
			"animations":[{"name":"a","sequence":{"width":8,"height":8,"start":1,"count":9}}]}`,
	} {
		f.Add([]byte(seed), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, snap bool) {
		file, err := sheetfile.Parse("f.json", data, sheetfile.Options{
			Name: "f", Rate: 60, Snap: snap,
			ImageSize: func(string) (int, int, error) { return 64, 64, nil },
		})
		if err != nil {
			require.Regexp(t, `^f\.json:`, err.Error())
			return
		}
		d := file.Sheet.Spec()
		require.Len(t, file.Images, len(d.Pages))
		require.True(t, file.Cells >= 1 && file.Cells <= len(d.Frames))
		for _, frame := range d.Frames {
			require.False(t, snap && frame.Duration%(anim.Second/60) != 0, "a snapped frame lasts whole ticks")
		}
	})
}
