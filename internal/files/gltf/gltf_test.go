package gltf_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/sim/fixed"
)

type builder = testmodel.Builder

// read reads both halves of art/m.gltf. Beside it is "a b.bin", which holds the float 2.
func read(data []byte) (*gltf.File, *gltf.Shapes, error) {
	file, err := gltf.Load(fstest.MapFS{"art/m.gltf": {Data: data}, "art/a b.bin": {Data: []byte{0, 0, 0, 0x40}}}, "art/m.gltf")
	if err != nil {
		return nil, nil, err
	}
	shapes, err := file.Shapes()
	return file, shapes, err
}

func mustRead(t *testing.T, data []byte) (*gltf.File, *gltf.Shapes) {
	t.Helper()
	file, shapes, err := read(data)
	require.NoError(t, err)
	return file, shapes
}

func oneClip(clip string) string { return `"nodes": [{}], "animations": [` + clip + `]` }

func onePrimitive(members string, args ...any) string {
	return `"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{` + fmt.Sprintf(members, args...) + `}]}]`
}

func where(file *gltf.File, node int, seconds float64) []float64 {
	at := file.Rig.PoseOf(node, &gltf.Pose{Root: fixed.Identity(), Moment: gltf.Moment{Time: int64(seconds * gltf.Second)}}).At
	return []float64{at.X.Float64(), at.Y.Float64(), at.Z.Float64()}
}

func TestFloatsAreConvertedExactlyFromTheirBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float32{0, 0x1p-33, -0x1p-33, 0x1.fffffep-34, 0x3p-33, math.SmallestNonzeroFloat32, 0.1, -1 << 19, 1}
	var times []float32
	for key := range 1000 {
		times = append(times, float32(key))
	}
	for len(values) < 3*len(times) {
		values = append(values, float32(math.Ldexp(random.Float64()-0.5, random.IntN(60)-42)))
	}
	var b builder

	file, _ := mustRead(t, b.Text(oneClip(b.Clip("", 0, "translation", times, values...))))

	for i, got := range file.Rig.Clips[0].Tracks[0].Translation.Values {
		want := new(big.Rat).SetFloat64(float64(values[i]) * (1 << 32))
		require.EqualValues(t, jsondoc.Round(want).Int64(), got, "%g", values[i])
	}
}

func TestTimesMoveOntoTheGrid(t *testing.T) {
	const flicksPerMicrosecond = 705.6
	times := []float32{float32(math.Copysign(0, -1)), 2. / 60, 0.5 + 9e-6, 1 + 12e-6, 3000 + 1./60}
	var b builder

	file, _ := mustRead(t, b.Text(oneClip(b.Clip("", 0, "weights", times, 1, 2, 3, 4, 5))))

	got := file.Rig.Clips[0].Tracks[0].Weights.Times
	assert.Equal(t, []int64{0, gltf.Second / 30, gltf.Second / 2}, got[:3])
	assert.InDelta(t, gltf.Second+12*flicksPerMicrosecond, got[3], 50)
	assert.EqualValues(t, 3000*gltf.Second+gltf.Second/60, got[4])
	assert.EqualValues(t, 180001, file.Rig.Clips[0].Ticks(60), "morph weights count towards a clip's length")
}

func TestEachChannelHoldsOutsideItsOwnKeys(t *testing.T) {
	var b builder
	var samplers, channels []string
	for node, times := range [][]float32{{0, 4}, {2, 3}, {0, 0.5}} {
		samplers = append(samplers, fmt.Sprintf(`{"input": %d, "output": %d}`, b.Floats("SCALAR", times...), b.Floats("VEC3", 10, 0, 0, 14, 0, 0)))
		channels = append(channels, fmt.Sprintf(`{"sampler": %d, "target": {"node": %[1]d, "path": "translation"}}`, node))
	}

	file, _ := mustRead(t, b.Text(fmt.Sprintf(`"nodes": [{"children": [1]}, {"children": [2]}, {}], "animations": [{"samplers": [%s], "channels": [%s]}]`,
		strings.Join(samplers, ","), strings.Join(channels, ","))))

	assert.Equal(t, []float64{11 + 10 + 14, 0, 0}, where(file, 2, 1))
}

func TestTheExactDotProductDecidesAHalfTurn(t *testing.T) {
	for w, wantY := range map[float32]float64{1e-30: 1, 0: 1, -1e-30: -1} {
		var b builder
		file, _ := mustRead(t, b.Text(`"nodes": [{"children": [1]}, {"translation": [1, 0, 0]}], "animations": [`+
			b.Clip("", 0, "rotation", []float32{0, 1}, 0, 0, 0, 0.5, 0, 0, 3, w)+`]`))

		assert.InDeltaSlice(t, []float64{0, wantY, 0}, where(file, 1, 0.5), 1e-6, "w is %g", w)
	}
}

func TestAKeyedMatrixKeepsItsOtherParts(t *testing.T) {
	// Each takes (1, 2, 3) to want. Between them they have every largest part of a rotation, and a mirror.
	for matrix, want := range map[string][]float64{
		"0,2,0,0, -3,0,0,0, 0,0,1,0":   {-6, 2, 3},
		"1,0,0,0, 0,-1,0,0, 0,0,-1,0":  {1, -2, -3},
		"-1,0,0,0, 0,0,1,0, 0,1,0,0":   {-1, 3, 2},
		"-2,0,0,0, 0,-1,0,0, 0,0,1,0":  {-2, -2, 3},
		"0,-1,0,0, -1,0,0,0, 0,0,1,0":  {-2, -1, 3},
		"-1,0,0,0, 0,-1,0,0, 0,0,-1,0": {-1, -2, -3},
	} {
		var b builder
		file, _ := mustRead(t, b.Text(`"nodes": [{"matrix": [`+matrix+`, 9,9,9,1], "children": [1]}, {"translation": [1, 2, 3]}], "animations": [`+
			b.Clip("", 0, "translation", []float32{0}, 0, 0, 0)+`]`))

		assert.InDeltaSlice(t, want, where(file, 1, 0), 1e-6, matrix)
	}
}

func TestNamesOrderAndScene(t *testing.T) {
	var b builder
	file, _ := mustRead(t, b.Text(`"nodes": [{"name": "a"}, {"name": "a", "children": [0]}, {"rotation": [0, 0, 0, 0]}, {"name": "a#1"}],
		"scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1]}], "animations": [{}, {"name": "x"}, {"name": "x"}]`))

	var names []string
	var shown []bool
	for _, n := range file.Rig.Nodes {
		names, shown = append(names, n.Name), append(shown, n.InScene)
	}
	for _, c := range file.Rig.Clips {
		names = append(names, c.Name)
	}
	assert.Equal(t, []string{"a", "a#1", "#2", "a#1#3", "#0", "x", "x#2"}, names)
	assert.Equal(t, []bool{true, true, false, false}, shown)
	assert.Equal(t, []int{1, 0, 2, 3}, file.Rig.Order)
	assert.Equal(t, fixed.Identity(), file.Rig.Nodes[2].Rest)
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	var b builder
	members := oneClip(b.Clip("", 0, "scale", []float32{0, 1}, 1, 2, 3, 4, 5, 6))
	want, _ := mustRead(t, b.Text(members))
	var sorted map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(b.Text(members), &sorted))
	reordered, err := json.MarshalIndent(sorted, "", "\t")
	require.NoError(t, err)
	padded := b.Binary(members + "  ")
	withChunk := append(bytes.Clone(padded), "\x01\x00\x00\x00XTRA!"...)
	withChunk[8], withChunk[9] = byte(len(withChunk)), byte(len(withChunk)>>8)

	for name, data := range map[string][]byte{
		"binary, though named .gltf": b.Binary(members),
		"with an unknown chunk":      withChunk,
		"padded with zeros":          bytes.Replace(padded, []byte("  }"), []byte("}\x00\x00"), 1),
		"BOM, CRLF and sorted keys":  append([]byte("\ufeff"), bytes.ReplaceAll(reordered, []byte("\n"), []byte("\r\n"))...),
		"a later minor version":      bytes.Replace(b.Text(members), []byte(`"2.0"`), []byte(`"2.1"`), 1),
	} {
		got, _, err := read(data)
		require.NoError(t, err, name)
		assert.Equal(t, want.Rig, got.Rig, name)
	}
}

func withBuffer(uri string) []byte {
	return fmt.Appendf(nil, `{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 4, "uri": %q}], "bufferViews": [{"buffer": 0, "byteLength": 4}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 1}],
		"nodes": [{}], "animations": [{"samplers": [{"input": 0, "output": 0}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]}`, uri)
}

func TestBuffersStayInsideTheRoot(t *testing.T) {
	for _, uri := range []string{"a%20b.bin", "a b.bin", "../art/./a%20b.bin", `..\art\a b.bin`, "data:;base64,AAAAQA==", "DATA:application/gltf-buffer;BASE64,AAAAQA"} {
		file, _ := mustRead(t, withBuffer(uri))
		assert.EqualValues(t, 2*gltf.Second, file.Rig.Clips[0].Duration, uri)
	}
	for _, uri := range []string{"../../a.bin", "..%2F..%2Fa.bin", "/art/a b.bin", `C:\a.bin`, "https://example.com/a.bin", "file:a.bin", ""} {
		_, _, err := read(withBuffer(uri))
		assert.ErrorContains(t, err, "buffers[0].uri: "+fmt.Sprintf("%q", uri)+" is outside the asset folder")
	}
	_, _, err := read(withBuffer("lost%1B.bin"))
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.NotContains(t, err.Error(), "\x1b")
}

func TestPrimitives(t *testing.T) {
	positions := []float32{0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0}
	for members, want := range map[string][]float32{
		`"mode": 4`:               {0, 1, 2},
		`"mode": 5`:               {0, 1, 2, 1, 3, 2, 2, 3, 4},
		`"mode": 6`:               {1, 2, 0, 2, 3, 0, 3, 4, 0},
		`"indices": 1`:            {4, 1, 3},
		`"indices": 1, "mode": 5`: {4, 1, 3, 1, 0, 3},
	} {
		var b builder
		b.Floats("VEC3", positions...)
		testmodel.Add(&b, "SCALAR", `"componentType": 5121`, []uint8{4, 1, 3, 0})

		_, shapes := mustRead(t, b.Text(onePrimitive(`"attributes": {"POSITION": 0}, %s`, members)))

		var got []float32
		p := shapes.Meshes[0].Primitives[0]
		for _, index := range p.Indices {
			got = append(got, p.Positions[index][0])
		}
		assert.Equal(t, want, got, members)
	}
}

func TestAttributes(t *testing.T) {
	var b builder
	b.Floats("VEC3", 1, 2, 3, 0, 0, 0, 4, 5, 6, 0, 0, 0, 7, 8, 9)
	testmodel.Add(&b, "VEC3", `"componentType": 5120, "normalized": true`, []int8{-128, -127, 127, 0, 0, 0, 0, 0, 0})
	testmodel.Add(&b, "VEC4", `"componentType": 5123`, []uint16{1, 0, 999, 0, 0, 0, 0, 0, 0, 0, 0, 0})
	testmodel.Add(&b, "VEC4", `"componentType": 5121, "normalized": true`, []uint8{30, 10, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0})
	b.Accessor(`"type": "VEC3", "count": 3, "componentType": 5126,
		"sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 24}}`)
	text := string(b.Text(`"nodes": [{"mesh": 0, "skin": 0, "weights": [0.25]}, {"mesh": 0}], "skins": [{"joints": [0, 1]}], "meshes": [{"weights": [0.5], "primitives": [
		{"attributes": {"POSITION": 0, "COLOR_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 2}, "targets": [{"POSITION": 4}]}, {"attributes": {"POSITION": 0}, "mode": 0}]}]`))
	text = strings.NewReplacer(`"byteLength": 60`, `"byteLength": 60, "byteStride": 24`, `"count": 5`, `"count": 3`).Replace(text)

	file, shapes := mustRead(t, []byte(text))

	assert.Equal(t, []gltf.Primitive{{
		Indices: []uint32{0, 1, 2}, Material: gltf.None,
		Positions: [][3]float32{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
		Colors:    [][4]float32{{-1, -1, 1, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}},
		Joints:    [][4]uint16{{1, 0, 0, 0}, {}, {}},
		Weights:   [][4]float32{{0.75, 0.25}, {1}, {1}},
		Targets:   []gltf.Target{{Positions: [][3]float32{{}, {4, 5, 6}, {}}}},
	}}, shapes.Meshes[0].Primitives)
	assert.Equal(t, [][]float32{{0.25}, {0.5}}, shapes.Weights)
	assert.Regexp(t, `JOINTS_1: influences past .*\n.*primitives\[1\]: points, lines`, strings.Join(file.Warnings(), "\n"))
}

func TestMaterials(t *testing.T) {
	var b builder
	file, shapes := mustRead(t, b.Text(`"images": [{"uri": "../a%23.png"}, {"uri": "unused://"}], "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
		"textures": [{"source": 0, "sampler": 0}, {"source": 1}], "materials": [{"alphaMode": "MASK", "normalTexture": {"index": 1},
		"emissiveTexture": {"index": 1, "texCoord": 1}, "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0}}}]`))

	assert.Equal(t, []gltf.Material{{
		Color: [4]float32{1, 0.5, 0, 1}, Alpha: gltf.Mask, Cutoff: 0.5,
		Texture: gltf.Texture{WrapU: gltf.Clamp, WrapV: gltf.Mirror, Nearest: true}, EmissiveTexture: gltf.Texture{Image: gltf.None},
	}}, shapes.Materials)
	assert.Equal(t, "a#.png", shapes.Images[0].Path)
	assert.Regexp(t, `emissiveTexture: .*second UV set.*\n.*normalTexture: the texture is left out`, strings.Join(file.Warnings(), "\n"))
}
