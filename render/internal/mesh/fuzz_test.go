package mesh_test

import (
	"encoding/base64"
	"image"
	"math"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

// FuzzShownModel holds that whatever loads can be drawn, as triangles that Ebitengine takes.
func FuzzShownModel(f *testing.F) {
	seed := testmodel.File(`"nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {"mesh": 0, "scale": [-1, 2, 1], "translation": [0, 0, 1]}],
		"skins": [{"joints": [0, 1]}], "images": [{"uri": "a.png"}], "textures": [{"source": 0}],
		"materials": [{"alphaMode": "BLEND", "doubleSided": true, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
		"meshes": [{"weights": [0.5], "primitives": [
			{"mode": 5, "attributes": {"POSITION": 0, "NORMAL": 0, "COLOR_0": 1, "JOINTS_0": 1, "WEIGHTS_0": 1}, "targets": [{"POSITION": 0, "NORMAL": 0}]},
			{"material": 0, "indices": 2, "attributes": {"POSITION": 0}}]}],
		"animations": [{"name": "a", "samplers": [{"input": 3, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]`,
		testmodel.Of("VEC3", 0, 0, 3, 1, 0, 0, 0, 1, -9, 1, 1, 0), testmodel.Of("VEC4", 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0),
		testmodel.Indices(0, 1, 2, 3, 1, 2), testmodel.Of("SCALAR", 0, 1))
	// The buffer is an input of its own, since changes to base64 seldom survive decoding.
	embedded := regexp.MustCompile(`data:[^,]*,([^"]*)`)
	buffer, err := base64.StdEncoding.DecodeString(embedded.FindStringSubmatch(seed)[1])
	require.NoError(f, err)
	for shading := range uint8(3) {
		f.Add([]byte(embedded.ReplaceAllString(seed, "b.bin")), buffer, shading)
	}
	picture := testmodel.PNG(image.NewGray(image.Rect(0, 0, 1, 1)))

	f.Fuzz(func(t *testing.T, text, buffer []byte, shading uint8) {
		loader := asset.NewLoader(fstest.MapFS{"m.gltf": {Data: text}, "b.bin": {Data: buffer}, "a.png": {Data: picture}}, asset.Options{MaxPixels: 1 << 16})
		m, err := loader.Model("m.gltf", asset.Shaded(asset.Shading(shading%3))).Wait(t.Context())
		if err != nil {
			require.ErrorContains(t, err, "m.gltf:")
			require.NotContains(t, err.Error(), "panic while loading")
			return
		}
		var frame mesh.Frame[mesh.Vertex]
		frame.Start(mesh.Camera{At: asset.Vec3{X: 0.2, Y: 0.2, Z: 2}, Far: 8}.Lens(64, 64))
		poses := m.AppendPoses(nil, "a", anim.Second/2)
		for _, part := range m.Parts {
			require.NoError(t, mesh.Check(part.Geometry))
			in := mesh.Instance{
				Geometry: part.Geometry, Skinned: part.Skeleton != nil, Morphs: m.AppendMorphWeights(nil, part.Node, "a", anim.Second/2),
				Blended: part.Surface.Transparent, DoubleSided: part.Surface.DoubleSided,
			}
			nodes := []int{part.Node}
			if in.Skinned {
				nodes = part.Skeleton.Joints
			}
			for _, node := range nodes {
				in.Joints = append(in.Joints, mesh.FromFixed(&poses[node]))
			}
			frame.Add(&in)
		}
		for _, batch := range frame.Finish() {
			require.LessOrEqual(t, len(batch.Vertices), mesh.MaxVertices)
			require.Zero(t, len(batch.Indices)%3)
			for _, index := range batch.Indices {
				v := batch.Vertices[index]
				require.Less(t, math.Hypot(float64(v.DstX), float64(v.DstY)), math.MaxFloat32)
				require.InDelta(t, 4.05, 1/v.Custom3, 3.951, "the distance is between the near and far planes")
			}
		}
	})
}
