package model_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const samples = "../../../shared/samples/models"

// wantedPose is three.js's answer: each node's position, and that of its point (1, 1, 1).
type wantedPose struct {
	Tick    sim.Tick
	At, Tip [][3]float64
}

type wanted struct {
	Rate  int
	Nodes []string
	Rest  wantedPose
	Clips []struct {
		Seconds float64
		Samples []wantedPose
	}
}

// stage returns a world with one entity that has the model.
func stage(t testing.TB, m *model.Model) (*sim.World, sim.Entity) {
	t.Helper()
	g := sim.NewGame(sim.Config{Name: "models", Rate: 60, Players: 1})
	model.Install(g, m)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	e := w.Spawn()
	model.Place(w, e, m, model.Placement{})
	return w, e
}

func step(w *sim.World, ticks int) {
	for range ticks {
		w.Step(0)
	}
}

func floats(v fixed.Vec3) []float64 { return []float64{v.X.Float64(), v.Y.Float64(), v.Z.Float64()} }

func checkWanted(t *testing.T, path string) {
	text, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".want")
	require.NoError(t, err)
	var want wanted
	require.NoError(t, json.Unmarshal(text, &want))
	m, err := model.Load(os.DirFS(filepath.Dir(path)), filepath.Base(path), model.Options{Rate: want.Rate})
	require.NoError(t, err)
	names, tags := m.Nodes(), m.Sheet().Spec().Tags
	require.Len(t, names, len(want.Nodes))
	require.Len(t, tags, len(want.Clips))
	for i, name := range want.Nodes {
		assert.Contains(t, names[i], name)
	}

	w, e := stage(t, m)
	check := func(clip string, want wantedPose) {
		for i, pose := range model.AppendPoses(nil, w, e) {
			tip := pose.Apply(fixed.Vec3{X: fixed.One, Y: fixed.One, Z: fixed.One})
			require.InDeltaSlice(t, want.At[i][:], floats(pose.At), 1e-4, "%s, tick %d, %s", clip, want.Tick, names[i])
			if want.Tip != nil {
				require.InDeltaSlice(t, want.Tip[i][:], floats(tip), 1e-4, "%s, tick %d, tip of %s", clip, want.Tick, names[i])
			}
			require.Equal(t, pose, model.PoseOf(w, e, m.MustNode(names[i])))
		}
	}
	check("rest", want.Rest)
	for i, clip := range want.Clips {
		tag := tags[i]
		assert.EqualValues(t, max(1, math.Ceil(clip.Seconds*60-1e-3)), tag.To-tag.From+1, "ticks of %s", tag.Name)
		for _, sample := range clip.Samples {
			anim.PlayOnce(w, e, m.MustClip(tag.Name))
			step(w, int(sample.Tick))
			check(tag.Name, sample)
		}
	}
}

func TestEveryKindOfCurveAgreesWithThreeJS(t *testing.T) {
	checkWanted(t, "../../testdata/poses/made-curves.gltf")
}

func TestSamplesAgreeWithThreeJS(t *testing.T) {
	files, err := filepath.Glob(samples + "/*.gl*")
	require.NoError(t, err)
	if len(files) == 0 {
		t.Skip("the samples folder is absent")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { checkWanted(t, file) })
	}
}
