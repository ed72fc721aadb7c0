package sheetfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/anim/sheetfile"
)

const oneFrameMeta = `{"frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}], "meta": {"size": {"w": 1, "h": 1}, `

// The entries are empty, so any other error would mean that one was read before they were counted.
func TestLongListsAreRefusedBeforeTheyAreRead(t *testing.T) {
	const sprite = `{"texture": "a.png", "sprites": [{"name": "a", "x": 0, "y": 0, "width": 1, "height": 1`
	list := "[" + strings.Repeat("{},", 1<<16) + "{}]"
	for what, text := range map[string]string{
		"tags":       sprite + `, "animations": ` + list + `}]}`,
		"slices":     oneFrameMeta + `"slices": ` + list + `}}`,
		"layers":     oneFrameMeta + `"layers": ` + list + `}}`,
		"sprites":    `{"texture": "a.png", "sprites": ` + list + `}`,
		"animations": sprite + `}], "animations": ` + list + `}`,
		"sequences": `{"kind": "atlas", "format": 1, "texture": "a.png", "grid": {"rows": 1, "columns": 1}, "sequences": {` +
			strings.Repeat(`"a": {},`, 1<<16) + `"a": {}}}`,
	} {
		t.Run(what, func(t *testing.T) {
			_, err := sheetfile.Parse("a.json", []byte(text), sheetfile.Options{
				ImageSize: func(string) (int, int, error) { return 1, 1, nil },
			})

			assert.ErrorContains(t, err, "more than the limit of 65536 "+what)
		})
	}
	_, err := sheetfile.Parse("a.json", []byte(oneFrameMeta+`"frameTags": `+list+`}}`), sheetfile.Options{})
	assert.ErrorContains(t, err, "more than the limit of 65536 tags")
	_, err = sheetfile.Parse("a.json", []byte(`{"textures": `+list+`}`), sheetfile.Options{})
	assert.ErrorContains(t, err, "more than the limit of 4096 pages")
}

func TestKeysAndPropertiesAreBounded(t *testing.T) {
	heavy := `{"name": "a", "properties": {"a": "` + strings.Repeat("x", 5<<20) + `"}}`
	for want, slices := range map[string]string{
		"limit of 262144 keys":         `{"name": "a", "keys": [` + strings.Repeat("{},", 1<<18) + `{}]}`,
		"limit of 8 MiB of properties": heavy + "," + heavy,
	} {
		_, err := sheetfile.Parse("a.json", []byte(oneFrameMeta+`"slices": [`+slices+`]}}`), sheetfile.Options{})

		assert.ErrorContains(t, err, want)
	}
}
