package puppet_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func deg(n int) fixed.Num { return fixed.Degrees(fixed.Int(n)) }

func xy(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func newGame() *sim.Game { return sim.NewGame(sim.Config{Name: "show", Rate: 60, Players: 1}) }

// sample returns a file of testdata, with pairs of old and new text replaced.
func sample(t testing.TB, name string, edits ...string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	text := string(data)
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, text, edits[i])
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	return []byte(text)
}

func impRig(t testing.TB, edits ...string) *puppet.Rig {
	t.Helper()
	rig, err := puppet.ParseRig("imp.rig.json", sample(t, "imp.rig.json", edits...))
	require.NoError(t, err)
	return rig
}

func waveOf(t testing.TB, rig *puppet.Rig, edits ...string) *puppet.Animation {
	t.Helper()
	wave, err := puppet.ParseAnimation(rig, "wave.anim.json", sample(t, "wave.anim.json", edits...))
	require.NoError(t, err)
	return wave
}

// holding returns a second-long animation that keeps one bone at one angle.
func holding(t testing.TB, rig *puppet.Rig, name, track, bone string, degrees int) *puppet.Animation {
	t.Helper()
	a, err := puppet.NewAnimation(rig, puppet.AnimationSpec{
		Name: name, Track: track, Duration: anim.Second,
		Keyframes: []puppet.Keyframe{{Angles: map[string]fixed.Num{bone: deg(degrees)}}},
	})
	require.NoError(t, err)
	return a
}

// scene is a game with an imp, which start spawns at (100, 50).
type scene struct {
	*puppet.Stage
	t                testing.TB
	game             *sim.Game
	rig              *puppet.Rig
	wave, point, nod *puppet.Animation
	twist            *puppet.Callback
	// refusal is what twist's latest write returned.
	refusal error
	w       *sim.World
	e       sim.Entity
}

func newScene(t testing.TB, rigEdits ...string) *scene {
	t.Helper()
	s := &scene{t: t, game: newGame(), rig: impRig(t, rigEdits...)}
	s.Stage = puppet.NewStage(s.game)
	s.wave = waveOf(t, s.rig)
	s.point, s.nod = holding(t, s.rig, "point", "arms", "hand", 5), holding(t, s.rig, "nod", "neck", "head", 15)
	s.Install(s.rig, s.wave, s.point, s.nod)
	s.twist = s.NewCallback("twist", func(p puppet.Writer, _ anim.Time) { s.refusal = p.WriteBone("hand", deg(45)) })
	return s
}

func (s *scene) start() *scene {
	s.t.Helper()
	var err error
	s.w, err = s.game.NewWorld(sim.Match{})
	require.NoError(s.t, err)
	s.e = s.Spawn(s.w, s.rig, xy(100, 50))
	return s
}

func (s *scene) runTo(tick sim.Tick) {
	for s.w.Tick() < tick {
		s.w.Step(0)
	}
}

func (s *scene) angleIs(bone string, degrees float64) {
	s.t.Helper()
	assert.InDelta(s.t, degrees, s.PoseOf(s.w, s.e, bone).Angle.InDegrees().Float64(), 0.001, bone)
}

func (s *scene) jointIs(bone string, x, y float64) {
	s.t.Helper()
	at := s.PoseOf(s.w, s.e, bone).Position
	assert.InDeltaSlice(s.t, []float64{x, y}, []float64{at.X.Float64(), at.Y.Float64()}, 0.001, bone)
}
