package sheetreport_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/sheetreport"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
)

// leverFile has a tip one unit along its root. Its clips are called "1" and "slide:fast".
func leverFile(t *testing.T, name string) string {
	var b testmodel.Builder
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, b.Binary(`"nodes": [{"name": "tip", "translation": [1, 0, 0]}, {"children": [0]}], "animations": [`+
		b.Clip("1", 1, "translation", []float32{0, 0.5}, 0, 0, 0, 0, 30, 0)+","+
		b.Clip("slide:fast", 1, "translation", []float32{0, 1}, 0, 0, 0, 60, 0, 0)+"]"), 0o600))
	return path
}

func TestAModelsClipsAndNodesAreListed(t *testing.T) {
	path := leverFile(t, "told-by-content.bin")

	stdout, stderr := report(t, path, sheetreport.Options{Rate: 30, Pose: "slide:fast:15"})

	assert.Equal(t, path+`: glTF model, 2 nodes, 2 clips, 0 triangles; 30 ticks a second

 clip   ticks  seconds  name
    0      15    0.500  "1"
    1      30    1.000  "slide:fast"

nodes on tick 15 of "slide:fast"
   30.0000     0.0000     0.0000  "#1"
   31.0000     0.0000     0.0000    "tip"
`, stdout)
	assert.Empty(t, stderr)
}

func TestPoseGivesEachNodeInFileOrder(t *testing.T) {
	path := leverFile(t, "lever.glb")
	for pose, tip := range map[string][]float64{
		":0":                       {1, 0, 0},
		"slide:fast:7":             {8, 0, 0},
		"0:7":                      {1, 7, 0},
		"1:7":                      {1, 7, 0}, // A name comes before an index.
		"0:31":                     {1, 30, 0},
		"0:9999999999999999999999": {1, 30, 0},
	} {
		stdout, _ := report(t, path, sheetreport.Options{JSON: true, Pose: pose})

		var got struct {
			Pose []struct {
				Name string
				At   []float64
			}
		}
		require.NoError(t, json.Unmarshal([]byte(stdout), &got))
		require.Len(t, got.Pose, 2)
		assert.Equal(t, []string{"tip", "#1"}, []string{got.Pose[0].Name, got.Pose[1].Name})
		assert.InDeltaSlice(t, tip, got.Pose[0].At, 1e-6, pose)
	}
}

func TestBadRequestsOfAModelPrintNothing(t *testing.T) {
	path := leverFile(t, "lever.glb")
	for want, o := range map[string]sheetreport.Options{
		`there is no clip "2"; give an index from 0 to 1, or one of "1", "slide:fast"`: {Pose: "2:0"},
		`want CLIP:TICK with a tick from 0, such as walk:12 or 0:12, found "0:-1"`:     {Pose: "0:-1"},
		`found "7"`:                           {Pose: "7"},
		`a model cannot be merged or retimed`: {Merge: []string{path}},
	} {
		var stdout bytes.Buffer

		err := sheetreport.Print(&stdout, io.Discard, path, o)

		assert.ErrorContains(t, err, path+": ")
		assert.ErrorContains(t, err, want)
		assert.Empty(t, stdout.String())
	}
}
