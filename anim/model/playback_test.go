package model_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

const tick = anim.Second / 60

func v3(x, y, z float64) fixed.Vec3 {
	num := func(f float64) fixed.Num { return fixed.Num(math.Round(f * float64(fixed.One))) }
	return fixed.Vec3{X: num(x), Y: num(y), Z: num(z)}
}

func assertNear(t *testing.T, want, got fixed.Vec3) {
	t.Helper()
	assert.InDeltaSlice(t, floats(want), floats(got), 1e-6, "got %v", got)
}

// leverFile is a root, and a tip one unit along its x. In a second, "slide" moves the
// root 60 units along x, and "turn" turns it a quarter about z. "nod" lasts three ticks.
func leverFile(b *testmodel.Builder, extra string) string {
	second := []float32{0, 1}
	return `"nodes": [{"name": "root", "children": [1]` + extra + `}, {"name": "tip", "translation": [1, 0, 0]}], "animations": [` + strings.Join([]string{
		b.Clip("slide", 0, "translation", second, 0, 0, 0, 60, 0, 0),
		b.Clip("turn", 0, "rotation", second, 0, 0, 0, 1, 0, 0, 1, 1),
		b.Clip("nod", 0, "translation", []float32{0, 2.5 / 60}, 0, 5, 0, 0, 7.5, 0),
	}, ",") + "]"
}

func load(file []byte, options model.Options) (*model.Model, error) {
	return model.Load(fstest.MapFS{"lever.gltf": {Data: file}}, "lever.gltf", options)
}

func lever(t testing.TB, volumes ...model.Volume) *model.Model {
	t.Helper()
	var b testmodel.Builder
	m, err := load(b.Text(leverFile(&b, "")), model.Options{Name: "lever", Volumes: volumes})
	require.NoError(t, err)
	return m
}

func curves(t testing.TB, volumes ...model.Volume) *model.Model {
	t.Helper()
	return model.MustLoad(os.DirFS("../../testdata/poses"), "made-curves.gltf", model.Options{Volumes: volumes})
}

func TestAModelIsASheet(t *testing.T) {
	m := lever(t)
	w, e := stage(t, m)
	tip := func() fixed.Vec3 { return model.PoseOf(w, e, m.MustNode("tip")).At }
	assert.Equal(t, []anim.Tag{{Name: "slide", From: 1, To: 60}, {Name: "turn", From: 61, To: 120}, {Name: "nod", From: 121, To: 123}}, m.Sheet().Spec().Tags)
	assert.Equal(t, v3(1, 0, 0), tip(), "with no clip it rests")

	anim.Play(w, e, m.MustClip("slide"))
	step(w, 10)
	assert.Equal(t, 10, anim.PositionOf(w, e))
	assert.True(t, anim.Entered(w, e, 11))
	assertNear(t, v3(11, 0, 0), tip())

	anim.Freeze(w, e, 5)
	step(w, 6)
	assertNear(t, v3(12, 0, 0), tip())

	anim.SetSpeed(w, e, anim.Times(1, 4))
	step(w, 1)
	assertNear(t, v3(12.25, 0, 0), tip())

	anim.Play(w, e, m.MustClip("nod"))
	step(w, 4)
	assertNear(t, v3(1, 6, 0), tip())

	anim.PlayOnce(w, e, m.MustClip("nod"))
	step(w, 9)
	assertNear(t, v3(1, 7.5, 0), tip())

	anim.Play(w, e, m.MustClip(""))
	step(w, 60)
	assertNear(t, v3(1, 0, 0), tip())
	step(w, 30)
	assertNear(t, v3(math.Sqrt2/2, math.Sqrt2/2, 0), tip())
}

func TestAMachineDrivesAModel(t *testing.T) {
	m := lever(t)
	g := sim.NewGame(sim.Config{Name: "models", Rate: 60, Players: 1})
	model.Install(g, m)
	moves, err := machine.New(g, machine.Spec{
		Name: "moves", Initial: "nod",
		States:      []machine.StateSpec{{Name: "nod", Clip: "nod"}, {Name: "slide", Clip: "slide"}},
		Transitions: []machine.Transition{{From: []string{"nod"}, To: "slide", OnEnd: true}},
	})
	require.NoError(t, err)
	g.System("moves", moves.Update)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	e := w.Spawn()
	moves.Add(w, e)

	step(w, 3+7)

	assert.Same(t, m, model.Of(w, e), "an entity that was never placed has its clip's model")
	assertNear(t, v3(8, 0, 0), model.PoseOf(w, e, m.MustNode("tip")).At)
}

func TestPlacement(t *testing.T) {
	m := lever(t)
	w, e := stage(t, m)
	for _, tt := range []struct {
		placement model.Placement
		tip, z    fixed.Vec3
	}{
		{model.Placement{At: v3(1, 2, 3)}, v3(2, 2, 3), v3(0, 0, 1)},
		{model.Placement{Yaw: fixed.Pi / 2, Scale: 2 * fixed.One}, v3(0, 0, -2), v3(2, 0, 0)},
		{model.Placement{At: v3(5, 0, 0), Yaw: fixed.Pi / 2, Mirror: true}, v3(5, 0, -1), v3(-1, 0, 0)},
		{model.Placement{At: v3(5, 0, 0), Mirror: true}, v3(4, 0, 0), v3(0, 0, 1)},
	} {
		model.Place(w, e, m, tt.placement)

		pose := model.PoseOf(w, e, m.MustNode("tip"))

		assert.Equal(t, []fixed.Vec3{tt.tip, tt.z}, []fixed.Vec3{pose.At, pose.Z})
		got, _ := model.PlacementOf(w, e)
		assert.Equal(t, tt.placement, got)
	}
}

func TestBothSidesHaveExactlyTheSameReach(t *testing.T) {
	m := curves(t, model.Volume{Name: "fist", A: model.End{Node: "hand", Offset: v3(0.3, 0.1, 0.7)}, B: model.End{Node: "finger"}, Radius: fixed.Half})
	w, left := stage(t, m)
	right, fist := w.Spawn(), m.MustVolumeID("fist")
	p := model.Placement{At: v3(-3.3, 0.1, 0.2), Yaw: fixed.One, Scale: fixed.Ratio(7, 9)}
	model.Place(w, left, m, p)
	p.At.X, p.Mirror = v3(7.7, 0, 0).X, true
	model.Place(w, right, m, p)
	mirrored := func(v fixed.Vec3) fixed.Vec3 { return fixed.Vec3{X: p.At.X + v3(-3.3, 0, 0).X - v.X, Y: v.Y, Z: v.Z} }
	for _, tag := range m.Sheet().Spec().Tags {
		for _, e := range []sim.Entity{left, right} {
			model.Fade(w, e, anim.ClipOf(w, e), anim.TimeOf(w, e), 7)
			anim.Play(w, e, m.MustClip(tag.Name))
		}
		for range 60 {
			step(w, 1)
			l, r := slices.Collect(model.Capsules(w, left, fist))[0], slices.Collect(model.Capsules(w, right, fist))[0]
			require.Equal(t, model.Capsule{A: mirrored(l.A), B: mirrored(l.B), Radius: l.Radius}, r)
		}
	}
}

func TestFadeBlendsLocalValuesEvenly(t *testing.T) {
	m := lever(t)
	w, e := stage(t, m)
	// The held pose is a quarter turn at the origin. The playing one is unturned, 8 along, and frozen.
	model.Fade(w, e, m.MustClip("turn"), anim.Second, 4)
	anim.Play(w, e, m.MustClip("slide"))
	anim.SetTime(w, e, 8*tick)
	anim.Freeze(w, e, 100)

	for i, share := range []float64{1, 0.75, 0.5, 0.25, 0, 0} {
		sin, cos := math.Sincos(share * math.Pi / 2)
		assertNear(t, v3(8*(1-share)+cos, sin, 0), model.PoseOf(w, e, m.MustNode("tip")).At)
		assert.Equal(t, model.PoseOf(w, e, m.MustNode("tip")), model.AppendPoses(nil, w, e)[1], "tick %d", i)
		_, _, got := model.FadeOf(w, e)
		assert.InDelta(t, share, got.Float64(), 0)
		step(w, 1)
	}

	model.Fade(w, e, anim.Clip{}, 0, 2)
	step(w, 1)
	assertNear(t, v3(5, 0, 0), model.PoseOf(w, e, m.MustNode("tip")).At)
	model.Fade(w, e, anim.Clip{}, 0, 0)
	assertNear(t, v3(9, 0, 0), model.PoseOf(w, e, m.MustNode("tip")).At)
}

func TestFadeBlendsScalesAndTurnsTheShortWay(t *testing.T) {
	var b testmodel.Builder
	// The held turn is 200 degrees about z, so the short way to rest goes on through 280.
	sin, cos := math.Sincos(100 * math.Pi / 180)
	m, err := load(b.Text(`"nodes": [{"children": [1]}, {"name": "tip", "translation": [1, 0, 0]}], "animations": [`+
		b.Clip("turned", 0, "rotation", []float32{0}, 0, 0, float32(sin), float32(cos))+","+
		b.Clip("grown", 0, "scale", []float32{0}, 5, 1, 1)+"]"), model.Options{})
	require.NoError(t, err)
	w, e := stage(t, m)
	model.Fade(w, e, m.MustClip("turned"), 0, 2)
	anim.Play(w, e, m.MustClip("grown"))

	step(w, 1)

	sin, cos = math.Sincos(280 * math.Pi / 180)
	assertNear(t, v3(3*cos, 3*sin, 0), model.PoseOf(w, e, m.MustNode("tip")).At)
}

func TestTravel(t *testing.T) {
	m := lever(t)
	tip := m.MustNode("tip")

	assertNear(t, v3(3, 0, 0), m.Travel(m.MustClip("slide"), tip, 2*tick, 5*tick))
	assertNear(t, v3(-1, 1, 0), m.Travel(m.MustClip("turn"), tip, -tick, 9*anim.Second))
}

func TestCapsulesAreLiveInTheirSpan(t *testing.T) {
	m := lever(t,
		model.Volume{Name: "hurt", A: model.End{Node: "root"}, B: model.End{Node: "tip"}, Radius: fixed.Half},
		model.Volume{Name: "hit", A: model.End{Node: "tip"}, B: model.End{Offset: v3(2, 0, 0)}, Radius: fixed.One, Clip: "slide", From: 2, Ticks: 2},
		model.Volume{Name: "hit", A: model.End{Node: "tip", Offset: v3(0, 1, 0)}, Radius: fixed.One, Clip: "slide", From: 3},
	)
	w, e := stage(t, m)
	model.Place(w, e, m, model.Placement{Scale: 2 * fixed.One})
	hits := func() []model.Capsule { return slices.Collect(model.Capsules(w, e, m.MustVolumeID("hit"))) }
	assert.Equal(t, []model.Capsule{{B: v3(2, 0, 0), Radius: fixed.One}}, slices.Collect(model.Capsules(w, e, m.VolumeID("hurt"))))

	anim.Play(w, e, m.MustClip("slide"))
	var counts []int
	for range 5 {
		counts = append(counts, len(hits()))
		step(w, 1)
	}
	assert.Equal(t, []int{0, 0, 1, 2, 1}, counts)

	anim.SetTime(w, e, 3*tick)
	assertNear(t, v3(8, 0, 0), hits()[0].A)
	assertNear(t, v3(12, 0, 0), hits()[0].B)
	assertNear(t, v3(8, 2, 0), hits()[1].A)
	assert.Equal(t, hits()[1].A, hits()[1].B)

	anim.Play(w, e, m.MustClip("turn"))
	step(w, 3)
	assert.Empty(t, hits())
	assert.Empty(t, slices.Collect(model.Capsules(w, w.Spawn(), m.VolumeID("hurt"))))
}

func TestBadVolumesAreRefused(t *testing.T) {
	tip := model.End{Node: "tip"}
	for want, v := range map[string]model.Volume{
		`its name is empty`:                          {A: tip},
		`no node "tap"; its nodes are "root", "tip"`: {Name: "v", A: tip, B: model.End{Node: "tap"}},
		`no clip "run"; its clips are `:              {Name: "v", A: tip, Clip: "run"},
		`its radius is -1`:                           {Name: "v", A: tip, Radius: -fixed.One},
		`a span of ticks but no clip`:                {Name: "v", A: tip, Ticks: 2},
		`clip "nod" has positions 0 to 2`:            {Name: "v", A: tip, Clip: "nod", From: 1, Ticks: 3},
		`past the limit of 1048576 units`:            {Name: "v", A: model.End{Node: "tip", Offset: fixed.Vec3{X: fixed.Min}}},
	} {
		var b testmodel.Builder
		_, err := load(b.Text(leverFile(&b, "")), model.Options{Volumes: []model.Volume{v}})
		assert.ErrorContains(t, err, "lever.gltf: volume 0")
		assert.ErrorContains(t, err, want)
	}
}

func TestClipsPastTheSheetsLimitAreRefused(t *testing.T) {
	var b testmodel.Builder
	_, err := load(b.Text(`"nodes": [{}], "animations": [`+b.Clip("age", 0, "scale", []float32{1e6}, 1, 1, 1)+`]`), model.Options{})

	assert.ErrorContains(t, err, `lever.gltf: animations[0]: clip "age" takes the clips past the limit of 1048576 ticks`)
}

func TestTheDigestCoversTheRulesAndNoMesh(t *testing.T) {
	digest := func(write func(*testmodel.Builder) []byte, volumes ...model.Volume) uint64 {
		m, err := load(write(&testmodel.Builder{}), model.Options{Volumes: volumes})
		require.NoError(t, err)
		w, _ := stage(t, m)
		data := (*core.Game)(w.Game()).Data()
		require.Equal(t, "model lever.gltf", data[0].Name)
		return data[0].Digest
	}
	plain := func(b *testmodel.Builder) []byte { return b.Text(leverFile(b, "")) }
	edited := func(old, with string) func(*testmodel.Builder) []byte {
		return func(b *testmodel.Builder) []byte { return []byte(strings.Replace(string(plain(b)), old, with, 1)) }
	}
	want := digest(plain)

	assert.Equal(t, want, digest(func(b *testmodel.Builder) []byte {
		mesh := fmt.Sprintf(`"meshes": [{"primitives": [{"attributes": {"POSITION": %d}}]}], `, b.Floats("VEC3", make([]float32, 9)...))
		return b.Binary(mesh + leverFile(b, `, "mesh": 0`))
	}), "a costume")
	assert.Equal(t, want, digest(edited("[1, 0, 0]", "[\r\n1.0, -0, 0e3]")))
	assert.NotEqual(t, want, digest(edited("[1, 0, 0]", "[1.000001, 0, 0]")))
	assert.NotEqual(t, want, digest(edited(`"input": 0,`, `"interpolation": "STEP", "input": 0,`)))
	assert.NotEqual(t, want, digest(edited(`"input": 0, "output": 1`, `"input": 0, "output": 5`)))
	assert.NotEqual(t, want, digest(plain, model.Volume{Name: "v", A: model.End{Node: "tip"}}))
}

func TestSnapshotsHoldPlacementsAndFades(t *testing.T) {
	m := lever(t)
	w, e := stage(t, m)
	model.Place(w, e, m, model.Placement{At: v3(1, 2, 3), Yaw: fixed.One, Mirror: true})
	model.Fade(w, e, m.MustClip("turn"), 20*tick, 9)
	anim.Play(w, e, m.MustClip("slide"))
	step(w, 4)

	saved, err := snapshot.Marshal(w)
	require.NoError(t, err)

	restored, _ := stage(t, lever(t))
	require.NoError(t, snapshot.Unmarshal(saved, restored))
	assert.Equal(t, model.AppendPoses(nil, w, e), model.AppendPoses(nil, restored, e))

	other, _ := stage(t, curves(t))
	assert.ErrorContains(t, snapshot.Unmarshal(saved, other), `"lever"`)
}

func TestImpossibleRowsAreNotRestored(t *testing.T) {
	m := lever(t)
	w, e := stage(t, m)
	model.Place(w, e, m, model.Placement{Scale: 0x12345678})
	model.Fade(w, e, m.MustClip("turn"), 0, 0x12345679)
	for table, want := range map[string]string{"model.placement": "the scale is -", "model.fade": "impossible fade"} {
		image, err := (*core.World)(w).Image()
		require.NoError(t, err)
		rows := image.Tables[slices.IndexFunc(image.Tables, func(t core.TableImage) bool { return t.Name == table })].Rows
		copy(rows[bytes.Index(rows, []byte{0x56, 0x34, 0x12}):], bytes.Repeat([]byte{0xff}, 7))

		_, err = (*core.World)(w.Clone()).Restore(image)

		assert.ErrorContains(t, err, want)
	}
}

func TestMistakes(t *testing.T) {
	m, other := lever(t), curves(t)
	w, e := stage(t, m)
	for want, misuse := range map[string]func(){
		`no node "tap"; its nodes are "root", "tip"`: func() { m.MustNode("tap") },
		`has no clip "run"`:                          func() { m.MustClip("run") },
		`has no volume "hit"`:                        func() { m.MustVolumeID("hit") },
		`model "lever" has no node "hand"`:           func() { model.PoseOf(w, e, other.MustNode("hand")) },
		`has no model; call model.Place`:             func() { model.PoseOf(w, w.Spawn(), m.MustNode("tip")) },
		`the model is not installed`:                 func() { model.Place(w, e, other, model.Placement{}) },
		`the scale is -1`:                            func() { model.Place(w, e, m, model.Placement{Scale: -fixed.One}) },
		`keep models nearer the origin`:              func() { model.Place(w, e, m, model.Placement{At: fixed.Vec3{Z: fixed.Min}}) },
		`is not one of the model of entity`:          func() { model.Fade(w, e, other.MustClip("wide"), 0, 3) },
		`the clip is not one of model "lever"`:       func() { m.Travel(other.MustClip("wide"), m.MustNode("tip"), 0, 0) },
	} {
		assert.Contains(t, fmt.Sprint(recovered(misuse)), want)
	}

	g := sim.NewGame(sim.Config{Name: "models", Rate: 30, Players: 1})
	model.Install(g, m, nil)
	assert.ErrorContains(t, g.Err(), "was loaded for 60 ticks a second, and the game runs at 30")
	assert.ErrorContains(t, g.Err(), "nil or zero model")
	g = sim.NewGame(sim.Config{Name: "models", Rate: 60, Players: 1})
	model.Install(g, m, m)
	assert.ErrorContains(t, g.Err(), `model "lever" is installed twice`)
}

func recovered(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}

func TestPosingDoesNotAllocate(t *testing.T) {
	m := curves(t, model.Volume{Name: "arm", A: model.End{Node: "elbow"}, B: model.End{Node: "finger"}, Radius: fixed.Half})
	w, e := stage(t, m)
	model.Fade(w, e, m.MustClip("wide"), 9*tick, 20)
	anim.Play(w, e, m.MustClip("tangents"))
	step(w, 5)
	poses, arm, hand := model.AppendPoses(nil, w, e), m.MustVolumeID("arm"), m.MustNode("hand")

	assert.Zero(t, testing.AllocsPerRun(10, func() {
		poses = model.AppendPoses(poses[:0], w, e)
		for c := range model.Capsules(w, e, arm) {
			if !c.Overlaps(model.Capsule{A: model.PoseOf(w, e, hand).At, Radius: fixed.One}) {
				t.Error("the hand is on the arm")
			}
		}
	}))
}
