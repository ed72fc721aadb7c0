package scene_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/scene"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func document(root string) string { return `{"format": "nacatamalon-scene", "root": ` + root + `}` }

func load(name, text string) (*scene.Scene, error) {
	return scene.Load(fstest.MapFS{name: {Data: []byte(text)}}, name)
}

func mustLoad(t *testing.T, name, text string) *scene.Scene {
	t.Helper()
	s, err := load(name, text)
	require.NoError(t, err)
	return s
}

func boxes(s *scene.Scene) []scene.Box { return slices.Collect(s.Walk(scene.Placement{})) }

func xy(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func TestFlatTransformsCompose(t *testing.T) {
	s := mustLoad(t, "a.scene.json", document(`{"transform": {"x": 10, "scaleY": -3},
		"children": [{"transform": {"x": 1, "y": 1, "rotation": 0.25, "scaleX": 4}}]}`))

	got := slices.Collect(s.Walk(scene.Placement{
		At: fixed.Vec3{X: fixed.Int(100), Y: fixed.Int(50)}, Rotation: fixed.Vec3{Z: fixed.Pi / 2}, Scale: fixed.Vec3{X: 2 * fixed.One, Y: 2 * fixed.One},
	}))

	assert.Equal(t, scene.Flat{At: xy(100, 70), Angle: fixed.Pi / 2, Scale: xy(2, -6)}, got[0].Flat)
	assert.Equal(t, scene.Flat{At: xy(106, 72), Angle: fixed.Pi/2 + fixed.One/4, Scale: xy(8, -6)}, got[1].Flat)
}

func TestTransformsTurnAboutZThenXThenY(t *testing.T) {
	s := mustLoad(t, "a.scene", document(`{"transform": {"z": 7, "rotation": 0.3, "rotationX": 0.5, "rotationY": 0.9, "scaleX": 2, "scaleZ": -1},
		"children": [{"name": "tip", "transform": {"x": 1, "y": 2, "z": 3}}]}`))
	turn := func(a, b, angle float64) (float64, float64) {
		sin, cos := math.Sincos(angle)
		return a*cos - b*sin, a*sin + b*cos
	}
	x, y, z := 2.0, 2.0, -3.0
	x, y = turn(x, y, 0.3)
	y, z = turn(y, z, 0.5)
	z, x = turn(z, x, 0.9)

	at := s.MustBox("tip").Transform.At

	assert.InDeltaSlice(t, []float64{x, y, z + 7}, []float64{at.X.Float64(), at.Y.Float64(), at.Z.Float64()}, 1e-7)
	_, err := s.Box("top")
	assert.EqualError(t, err, `a.scene has no box "top"; its boxes are "", "tip"`)
}

func TestWalkGivesParentsFirstWithTheirData(t *testing.T) {
	s := mustLoad(t, "a.scene.json", document(`{"id": "r", "children": [
		{"id": "a", "visible": false, "screenSpace": true, "children": [{"id": "b", "visible": true}]},
		{"id": "c", "note": "kept", "components": [{"type": "Physics3D", "collider": {"size": [1, "2"]}, "mask": 4294967295, "half": 0.5},
			{"type": "script", "props": {"b": true, "a": {"y": 3}}}]}]}`))

	var got []string
	for _, b := range boxes(s) {
		got = append(got, fmt.Sprint(b.ID, b.Index, b.Parent, b.Visible, b.ScreenSpace))
	}

	assert.Equal(t, []string{"r0 -1 true false", "a1 0 false true", "b2 1 false true", "c3 0 true false"}, got)
	last, nines := boxes(s)[3], fixed.Vec3{X: 9, Y: 9, Z: 9}
	assert.Equal(t, "kept", last.Fields.Get("note").TextOr(""))
	body, _ := last.Component("physics3d")
	assert.Equal(t, fixed.Vec3{X: fixed.One, Y: 9, Z: 9}, body.Get("collider").Get("size").Vec3Or(nines))
	assert.Equal(t, []int64{1<<32 - 1, 7}, []int64{body.Get("mask").IntOr(7), body.Get("half").IntOr(7)})
	var keys []string
	for key := range last.Components[1].Get("props").Members() {
		keys = append(keys, key)
	}
	assert.Equal(t, []string{"a", "b"}, keys)
	assert.Equal(t, fixed.Vec3{X: 9, Y: 3 * fixed.One, Z: 9}, last.Components[1].Get("props").Get("a").Vec3Or(nines))
	none, ok := last.Component("mesh")
	assert.False(t, ok || none.Get("a").Get("b").Exists())
}

func TestABoxIsItsRootsFirstChildOrElseTheRoot(t *testing.T) {
	parent := document(`{"id": "root", "transform": {"x": 5}, "children": [{"id": "first"}, {"id": "second"}]}`)
	for text, want := range map[string]string{parent: "first", `{"box": ` + parent + `}`: "first", document(`{"id": "root"}`): "root"} {
		got := boxes(mustLoad(t, "Post.BOX", text))

		require.Len(t, got, 1)
		assert.Equal(t, want, got[0].ID)
		assert.Equal(t, fixed.Identity(), got[0].Transform)
	}
}

func TestOddDocumentsWarn(t *testing.T) {
	for _, tt := range []struct {
		text, want string
		boxes      int
	}{
		{`{"format": "tiled", "root": {}}`, `a.scene:1:1: the scene opens empty: its format is "tiled", not "nacatamalon-scene"`, 0},
		{`{"format": "nacatamalon-scene", "version": 2, "root": {}}`, `version: version 2 is newer than 1`, 1},
		{document(`{"transform": {"x": "5"}}`), `root.transform.x: want a number, found "5"; using the default`, 1},
		{document(`{"children": {}}`), `root.children: want a list`, 1},
		{document(`{"children": [3, {}]}`), `root.children[0]: want a box, found 3`, 2},
	} {
		s := mustLoad(t, "a.scene", tt.text)

		require.Len(t, s.Warnings(), 1)
		assert.Contains(t, s.Warnings()[0], tt.want)
		assert.Len(t, boxes(s), tt.boxes)
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int, members string) string {
		return document(strings.Repeat(`{`+members+`"children": [`, depth) + strings.Repeat(`]}`, depth))
	}
	many := func(key string, count int) string {
		return `{"` + key + `": [` + strings.Repeat("{},", count-1) + `{}]}`
	}
	assert.Len(t, boxes(mustLoad(t, "a.scene", nested(64, ""))), 64)
	assert.Len(t, boxes(mustLoad(t, "a.scene", document(many("children", 65535)))), 65536)

	for want, text := range map[string]string{
		`children[0]: is past the limit of 64 boxes deep`:         nested(65, ""),
		`root.children[65535]: is past the limit of 65536 boxes`:  document(many("children", 65536)),
		`root.components[262144]: is past the limit`:              document(many("components", 262145)),
		`root.children[0].children[0].transform: scales and`:      nested(3, `"transform": {"scaleZ": 200}, `),
		`root.children[0].transform: scales and offsets`:          nested(2, `"transform": {"x": 600000}, `),
		`root.transform.rotation: 1e99 is beyond the limit`:       document(`{"transform": {"rotation": 1e99}}`),
		`root.components[0].transform.y: -2000000 is beyond the `: document(`{"components": [{"transform": {"y": -2000000}}]}`),
		`want an object, found a list`:                            `[]`,
	} {
		_, err := load("a.scene", text)

		require.ErrorContains(t, err, want)
		assert.Regexp(t, `^a\.scene:1:\d+: `, err.Error())
	}
}

func TestTheDigestCoversWhatRulesCanRead(t *testing.T) {
	digest := func(text string) uint64 {
		g := sim.NewGame(sim.Config{Name: "stage", Rate: 60, Players: 1})
		scene.Install(g, mustLoad(t, "a.scene", text))
		require.NoError(t, g.Err())
		data := (*core.Game)(g).Data()
		require.Equal(t, "scene a.scene", data[0].Name)
		return data[0].Digest
	}
	const root = `{"name": "é", "transform": {"x": 1.5, "y": 0}, "components": [{"type": "script", "props": {"on": true}}]}`
	want := digest(document(root))

	assert.Equal(t, want, digest("\ufeff"+`{"assets": [{"type": "texture", "key": "a"}], "format": "nacatamalon-scene",`+"\r\n"+
		`"root": {"components": [{"props": {"on": true}, "type": "script"}], "transform": {"y": -0.0, "x": 15e-1}, "name": "\u00e9"}}`))
	for _, edit := range [][2]string{{"1.5", "1.500001"}, {"true", "false"}, {"true", `"true"`}, {"é", "e"}} {
		assert.NotEqual(t, want, digest(document(strings.Replace(root, edit[0], edit[1], 1))), edit)
	}
}
