package asset_test

import (
	"fmt"
	"image"
	"io/fs"
	"math"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/sim/fixed"
)

// tent has a mesh of two triangles, which face +z and +y and have vertices of their own.
func tent() string {
	return testmodel.File(`
"scenes": [{"nodes": [0, 3]}],
"nodes": [{"name": "camp", "children": [1, 2]}, {"name": "tent", "mesh": 0, "translation": [1, 2, 3]}, {"mesh": 0, "skin": 0}, {"name": "pole"}, {"name": "spare", "mesh": 0}],
"skins": [{"name": "rig", "joints": [3, 0]}],
"meshes": [{"name": "cloth", "weights": [0.25], "primitives": [
	{"attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 3}, "indices": 4, "material": 0, "targets": [{"POSITION": 1}]},
	{"attributes": {"POSITION": 0}, "mode": 1}]}],
"materials": [{"name": "canvas", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
	"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.002, 1, 0.5], "baseColorTexture": {"index": 0}}}],
"textures": [{"source": 0, "sampler": 0}, {"source": 1}],
"samplers": [{"wrapS": 33648, "wrapT": 33071, "magFilter": 9728}],
"images": [{"uri": "../art/the%20cloth.png"}, {"uri": "`+testmodel.DataURI([]byte(blank(2, 1)))+`"}],
"animations": [{"name": "flap", "samplers": [{"input": 5, "output": 5}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "weights"}}]}]`,
		testmodel.Of("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0),
		testmodel.Of("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 1, 0),
		testmodel.Of("VEC3", 0.2, 2, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
		testmodel.Of("VEC4", 0, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
		testmodel.Indices(0, 1, 2, 3, 4, 5), testmodel.Of("SCALAR", 0, 2))
}

func camp(text string) files {
	return files{"models/tent.gltf": text, "art/the cloth.png": blank(8, 4)}
}

func TestModelHasItsPartsNodesAndClips(t *testing.T) {
	l := camp(tent()).loader()
	h := l.Model("models/tent.gltf")
	m := ready(t, h)

	require.Len(t, m.Parts, 2, "the node outside the scene is not shown")
	rigid, skinned := m.Parts[0], m.Parts[1]
	assert.Equal(t, []string{"tent", "cloth", "canvas"}, []string{rigid.Name, skinned.Name, rigid.Material})
	assert.Same(t, rigid.Geometry, skinned.Geometry)
	assert.Nil(t, rigid.Skeleton)
	assert.Same(t, m.Skeletons[0], skinned.Skeleton)
	assert.Equal(t, []int{3, 0}, skinned.Skeleton.Joints)

	// Linear 0.5 is 0.7354 in sRGB, 0.2 is 0.4845, and 0.002 is on the straight part.
	s, g := rigid.Surface, rigid.Geometry
	assert.InDeltaSlice(t, []float64{0.7354, 0.02584, 1, 0.5, 1, 0.7354, 0}, []float64{s.Tint.R, s.Tint.G, s.Tint.B, s.Tint.A, s.Emissive.R, s.Emissive.G, s.Emissive.B}, 1e-4)
	assert.InDeltaSlice(t, []float32{0.4845, 1, 0, 1}, g.Colors[0][:], 1e-4)
	assert.Equal(t, image.Rect(0, 0, 2, 1), ready(t, s.EmissiveTexture).Bounds())
	s.Tint, s.Emissive, s.EmissiveTexture = asset.Color{}, asset.Color{}, nil
	assert.Equal(t, asset.Surface{
		Texture: l.Image("art/the cloth.png"), AlphaCutoff: 0.25, DoubleSided: true, Wrap: [2]asset.Wrap{asset.WrapMirror, asset.WrapClamp}, Nearest: true,
	}, s)
	assert.Equal(t, [4]uint16{1, 1, 0, 0}, g.Joints[0])
	assert.Equal(t, [4]float32{0.5, 0.5, 0, 0}, g.Weights[0])

	assert.Equal(t, []int{1, 2}, m.Nodes[0].Children)
	assert.Equal(t, []int{-1, 0}, []int{m.Nodes[0].Parent, m.Nodes[1].Parent})
	assert.Equal(t, "#2", m.Nodes[2].Name)
	assert.Equal(t, []bool{false, true, false, true}, []bool{m.Nodes[0].HasMesh, m.Nodes[1].HasMesh, m.Nodes[1].Skinned, m.Nodes[2].Skinned})
	assert.Equal(t, fixed.Int(3), m.Nodes[1].Transform.At.Z)
	assert.Equal(t, 2*anim.Second, m.Clips["flap"].Duration)
	assert.Equal(t, []float32{0.25}, m.AppendMorphWeights(nil, 1, "", 0))
	assert.Equal(t, []float32{0.5}, m.AppendMorphWeights(nil, 1, "flap", anim.Second/2))
	assert.Equal(t, []float32{0.25}, m.AppendMorphWeights(nil, 2, "flap", anim.Second/2))

	require.Len(t, h.Warnings(), 1)
	assert.Regexp(t, `^models/tent.gltf:10:2: meshes\[0\].primitives\[1\]: points, lines`, h.Warnings()[0])
	assert.Equal(t, h.Warnings(), l.Warnings())
}

func TestBlackThatIsClearIsNotWhite(t *testing.T) {
	m := ready(t, camp(strings.Replace(tent(), "0.5, 0.002, 1, 0.5", "0, 0, 0, 0", 1)).loader().Model("models/tent.gltf"))
	assert.NotZero(t, m.Parts[0].Surface.Tint)
	assert.InDelta(t, 0, m.Parts[0].Surface.Tint.A, 1e-9)
}

func TestModelOptions(t *testing.T) {
	const path = "models/tent.gltf"
	l := files{path: tent()}.loader()
	plain := asset.Untextured()
	m := ready(t, l.Model(path, plain))
	assert.Nil(t, m.Parts[0].Surface.Texture)
	assert.Zero(t, m.Parts[0].Surface.Emissive.R, "a glow that needs its picture")
	assert.Same(t, l.Model(path, plain), l.Model("./"+path, plain))

	assert.Nil(t, ready(t, l.Model(path, plain, asset.Shaded(asset.ShadingFlat))).Parts[0].Geometry.Normals)
	const slant = math.Sqrt2 / 2
	assert.Equal(t, [][3]float32{{0, slant, slant}, {0, slant, slant}, {0, 0, 1}, {0, slant, slant}, {0, 1, 0}, {0, slant, slant}},
		ready(t, l.Model(path, plain, asset.Shaded(asset.ShadingSmooth))).Parts[0].Geometry.Normals)

	for node, parts := range map[string]int{"camp": 2, "tent": 1, "spare": 1, "pole": 0} {
		assert.Len(t, ready(t, l.Model(path, plain, asset.Subtree(node))).Parts, parts, node)
	}
	assert.Regexp(t, `^models/tent.gltf: there is no node "Tent"; .*camp.*tent`, failure(t, l.Model(path, asset.Subtree("Tent"))))
	assert.Same(t, l.Model(path, plain, asset.Key("k")), l.Model(path, asset.Key("k")))
}

func TestModelIsReadyOnlyWithItsPictures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, disk := camp(tent()).gated("art/the cloth.png")
		h := l.Load("models/tent.gltf")
		synctest.Wait()
		assert.Equal(t, asset.Loading, h.State())
		assert.False(t, l.Progress().Done())

		close(disk.release)
		require.NoError(t, l.Wait(t.Context()))
		assert.Same(t, h, l.Model("models/tent.gltf"))
		assert.Equal(t, 1, disk.opens["models/tent.gltf"])
	})
}

func TestPackLoadsItsModelsAndKeepsThemInside(t *testing.T) {
	l := files{
		"p/pack.json":        `{"format": "nacatamalon-pack", "files": ["models/tent.GLTF", "tent.gltf"]}`,
		"p/models/tent.GLTF": tent(), "p/art/the cloth.png": blank(1, 1), "p/tent.gltf": tent(), "art/the cloth.png": blank(1, 1),
	}.loader()
	pack := ready(t, l.Pack("p"))

	assert.Len(t, ready(t, pack.Assets["models/tent.GLTF"].(*asset.Handle[*asset.Model])).Parts, 2)
	assert.Regexp(t, `^pack p: tent.gltf:\d+:\d+: images\[0\].uri: `, failure(t, pack.Assets["tent.gltf"]))
}

func TestDamagedModelIsRefusedWithItsPlace(t *testing.T) {
	embedded := testmodel.DataURI([]byte(blank(2, 1)))
	for _, tt := range []struct {
		old, damaged, want string
		is                 error
	}{
		{`"indices": 4`, `"indices": 40`, `primitives\[0\].indices: there is no accessor 40`, nil},
		{`"indices": 4`, `"indices": 5`, `primitives\[0\].indices: indices must be unsigned`, nil},
		{`"type": "VEC3", "count": 6`, `"type": "VEC3", "count": 5`, `primitives\[0\].indices: index 5 is vertex 5 of only 5`, nil},
		{`"type": "VEC3", "count": 6`, `"type": "VEC3", "count": 2000000000`, `accessors\[0\]`, nil},
		{`"NORMAL": 1`, `"NORMAL": 3`, `attributes.NORMAL: `, nil},
		{`"material": 0`, `"material": 1`, `material: there is no material 1`, nil},
		{`"joints": [3, 0]`, `"joints": [3]`, `nodes\[2\].skin: mesh 0 uses joint 1`, nil},
		{`"source": 1`, `"source": -1`, `textures\[1\].source: there is no image -1`, nil},
		{`"alphaCutoff": 0.25`, `"alphaCutoff": 1e99`, `alphaCutoff: `, nil},
		{"the%20cloth", "silk", `images\[0\]: art/silk.png: `, fs.ErrNotExist},
		{"../art", "../../art", `images\[0\].uri: `, nil},
		{embedded, testmodel.DataURI([]byte("no picture")), `images\[1\]: `, nil},
		{embedded, testmodel.DataURI([]byte(blank(2, 1))[:45]), `images\[1\]: the image is damaged`, nil},
		{embedded, testmodel.DataURI([]byte(claiming(8000, 8000))), `images\[1\]: the image is 8000x8000`, asset.ErrTooLarge},
	} {
		require.Contains(t, tent(), tt.old)
		err := failure(t, camp(strings.Replace(tent(), tt.old, tt.damaged, 1)).loader().Model("models/tent.gltf"))
		assert.Regexp(t, `^models/tent.gltf:\d+:\d+: .*`+tt.want, err)
		if tt.is != nil {
			assert.ErrorIs(t, err, tt.is)
		}
	}
}

func TestManyLargePicturesInOneModelAreRefusedUndecoded(t *testing.T) {
	list := func(format string) string {
		var items []string
		for i := range 5 {
			items = append(items, strings.ReplaceAll(format, "$", fmt.Sprint(i)))
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	text := testmodel.File(`"nodes": [{"mesh": 0}], "meshes": [{"primitives": `+list(`{"attributes": {"POSITION": 0}, "material": $}`)+`}],
		"materials": `+list(`{"emissiveTexture": {"index": $}}`)+`, "textures": `+list(`{"source": $}`)+`,
		"images": `+list(`{"uri": "`+testmodel.DataURI([]byte(claiming(8192, 4096)))+`"}`), testmodel.Of("VEC3", make([]float32, 9)...))

	err := failure(t, files{"a.gltf": text}.loader().Model("a.gltf"))

	assert.ErrorIs(t, err, asset.ErrTooLarge)
	assert.ErrorContains(t, err, "images[4]: the model's images together")
}

func TestModelAskedForAsAnotherKindSaysWhatToCall(t *testing.T) {
	err := failure(t, camp(tent()).loader().Sheet("models/tent.gltf"))
	assert.ErrorIs(t, err, asset.ErrUnsupported)
	assert.ErrorContains(t, err, "Loader.Model")
}
