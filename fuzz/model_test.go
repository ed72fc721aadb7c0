package fuzz_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/scene"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// A model that loads poses without overflow, at the farthest and largest placement, and its meshes hold together.
func FuzzModel(f *testing.F) {
	curves, err := os.ReadFile("../testdata/poses/made-curves.gltf")
	require.NoError(f, err)
	f.Add(curves)
	var b testmodel.Builder
	b.Floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
	testmodel.Add(&b, "VEC4", `"componentType": 5121`, []uint8{0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0})
	testmodel.Add(&b, "SCALAR", `"componentType": 5123`, []uint16{0, 2, 1})
	f.Add(b.Binary(`"nodes": [{"mesh": 0, "skin": 0, "scale": [900, 1, -1], "children": [1]}, {"matrix": [0,9,0,0,1,0,0,0,0,0,1,0,700,0,0,1]}],
		"skins": [{"joints": [0, 1]}], "images": [{"bufferView": 1}], "textures": [{"source": 0}], "materials": [{"emissiveTexture": {"index": 0}}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1}, "indices": 2, "mode": 5, "material": 0, "targets": [{"NORMAL": 0}]}]}],
		"animations": [` + b.Clip("a", 1, "rotation", []float32{0, 0.1}, 0, 0, 0, 1, 1, 0, 0, 0) + "," + b.Clip("b", 0, "scale", []float32{0, 0.1}, 1, 1, 1, 0, 800, 1) + `]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		files := fstest.MapFS{"m.glb": {Data: data}}
		file, err := gltf.Load(files, "m.glb")
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "m.glb:"), err)
			return
		}
		if shapes, err := file.Shapes(); err == nil {
			checkMeshes(t, shapes)
		}
		var options model.Options
		for _, n := range file.Rig.Nodes {
			options.Volumes = []model.Volume{{Name: "last", A: model.End{Node: file.Rig.Nodes[0].Name}, B: model.End{Node: n.Name}, Radius: fixed.One}}
		}
		options.Rate = 1 // keeps the sheets of long clips small
		if m, err := model.Load(files, "m.glb", options); err == nil {
			poseEveryClip(t, m)
		}
	})
}

func checkMeshes(t *testing.T, shapes *gltf.Shapes) {
	for _, mesh := range shapes.Meshes {
		for _, p := range mesh.Primitives {
			require.Zero(t, len(p.Indices)%3)
			for _, index := range p.Indices {
				require.Less(t, int(index), len(p.Positions))
			}
			for _, length := range []int{len(p.Normals), len(p.UVs), len(p.Colors), len(p.Joints)} {
				require.Contains(t, []int{0, len(p.Positions)}, length)
			}
			for _, w := range p.Weights {
				require.InDelta(t, 1, w[0]+w[1]+w[2]+w[3], 1e-5)
			}
		}
	}
}

func poseEveryClip(t *testing.T, m *model.Model) {
	g := sim.NewGame(sim.Config{Name: "models", Rate: 1, Players: 1})
	model.Install(g, m)
	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		require.ErrorContains(t, err, "collide")
		return
	}
	e, names := w.Spawn(), m.Nodes()
	model.Place(w, e, m, model.Placement{At: fixed.Vec3{X: fixed.Int(1 << 28)}, Yaw: fixed.One, Scale: fixed.Int(512), Mirror: true})
	for _, tag := range m.Sheet().Spec().Tags {
		model.Fade(w, e, anim.ClipOf(w, e), anim.TimeOf(w, e), 3)
		anim.PlayOnce(w, e, m.MustClip(tag.Name))
		anim.SetSpeed(w, e, anim.Times(1, 17))
		for range 5 {
			w.Step(0)
			if poses := model.AppendPoses(nil, w, e); len(poses) > 0 {
				require.Equal(t, poses[len(poses)-1], model.PoseOf(w, e, m.MustNode(names[len(names)-1])))
			}
			for c := range model.Capsules(w, e, m.VolumeID("last")) {
				require.True(t, c.Overlaps(model.Capsule{A: c.B, B: c.B}))
			}
		}
	}
}

// A scene that loads walks without overflow, parents first.
func FuzzScene(f *testing.F) {
	yard, err := os.ReadFile("../testdata/poses/yard.scene.json")
	require.NoError(f, err)
	f.Add(yard, false)
	f.Add([]byte(`{"box": {"format": "nacatamalon-scene", "assets": [7], "root": {"children": [{"transform": {"scaleX": 1000, "rotation": 1e6},
		"visible": 0, "children": [null, {"transform": {"x": 1000, "scaleY": -1000}, "components": [{"type": "a", "transform": {"z": "1"}}, 3]}]}]}}}`), true)
	f.Fuzz(func(t *testing.T, data []byte, isBox bool) {
		name := map[bool]string{false: "a.scene.json", true: "a.box"}[isBox]
		s, err := scene.Load(fstest.MapFS{name: {Data: data}}, name)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), name+":"), err)
			return
		}
		g := sim.NewGame(sim.Config{Name: "scenes", Rate: 60, Players: 1})
		scene.Install(g, s)
		require.NoError(t, g.Err())
		for box := range s.Walk(scene.Placement{Rotation: fixed.Vec3{Z: fixed.One}, Scale: fixed.Vec3{X: fixed.Int(1000)}}) {
			require.Less(t, box.Parent, box.Index)
			for _, c := range box.Components {
				for _, field := range c.Members() {
					field.Vec3Or(fixed.Vec3{Y: fixed.Num(field.IntOr(0))})
				}
			}
		}
	})
}
