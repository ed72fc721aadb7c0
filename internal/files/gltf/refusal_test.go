package gltf_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/sim/fixed"
)

func repeated(item string, count int) string { return strings.Repeat(item+",", count-1) + item }

// chain is nodes with these members, each the parent of the next.
func chain(count int, members string) string {
	var nodes strings.Builder
	for i := 1; i < count; i++ {
		fmt.Fprintf(&nodes, `{%s, "children": [%d]},`, members, i)
	}
	return `"nodes": [` + nodes.String() + `{` + members + `}]`
}

func TestDamagedAndCraftedModelsAreRefused(t *testing.T) {
	nan, second := float32(math.NaN()), []float32{0, 1}
	plain := func(members string) func(*builder) []byte { return func(b *builder) []byte { return b.Text(members) } }
	keyed := func(path string, times []float32, values ...float32) func(*builder) []byte {
		return func(b *builder) []byte { return b.Text(oneClip(b.Clip("", 0, path, times, values...))) }
	}
	edited := func(file func(*builder) []byte, old, with string) func(*builder) []byte {
		return func(b *builder) []byte { return bytes.Replace(file(b), []byte(old), []byte(with), 1) }
	}
	moving := keyed("translation", second, 0, 0, 0, 1, 1, 1)
	binary := func(b *builder) []byte { return b.Binary(`"nodes": []`) }
	zeros := func(count int, members string) func(*builder) []byte {
		return func(b *builder) []byte {
			b.Accessor(fmt.Sprintf(`"type": "VEC3", "componentType": 5126, "count": %d`, count))
			b.Floats("VEC3", 0, nan, 0)
			testmodel.Add(b, "SCALAR", `"componentType": 5121`, []uint8{0, 1, 3})
			testmodel.Add(b, "VEC4", `"componentType": 5121`, bytes.Repeat([]byte{1}, 12))
			return b.Text(members)
		}
	}
	const position = `"attributes": {"POSITION": 0}`

	for want, write := range map[string]func(*builder) []byte{
		`asset.version: glTF "1.0" is not supported`:              edited(moving, `"2.0"`, `"1.0"`),
		`asset: is missing, so this is not a glTF model`:          edited(moving, `"asset"`, `"other"`),
		`extensionsRequired[0]: the model requires the extension`: plain(`"extensionsRequired": ["KHR_draco_mesh_compression"]`),
		`Git LFS pointer`:                                  func(*builder) []byte { return []byte("version https://git-lfs.github.com/spec/v1\n") },
		`byte 4: binary glTF version 1`:                    edited(binary, "glTF\x02", "glTF\x01"),
		`byte 6: the file ends inside its header`:          func(b *builder) []byte { return binary(b)[:6] },
		`byte 8: the file is cut short, at 40 of`:          func(b *builder) []byte { return binary(b)[:40] },
		`byte 12: a chunk runs past the end`:               edited(binary, "\x00JSON", "\xffJSON"),
		`byte 12: the file has no JSON chunk`:              edited(binary, "JSON", "YAML"),
		`buffers[0].byteLength: says 99 bytes, but`:        edited(moving, `"byteLength": 32`, `"byteLength": 99`),
		`buffers[0].uri: the data URI is not base64`:       edited(moving, `base64,`, `base64,*`),
		`bufferViews[1]: ends at byte 33, past the 32`:     edited(moving, `"byteOffset": 8`, `"byteOffset": 9`),
		`accessors[0]: ends at byte 8589934588, past`:      edited(moving, `"count": 2`, `"count": 2147483647`),
		`accessors[1]: has elements of 12 bytes`:           edited(moving, `"byteLength": 24`, `"byteLength": 24, "byteStride": 4`),
		`accessors[0].count: want a whole number from 0`:   edited(moving, `"count": 2`, `"count": -1`),
		`accessors[0].componentType: want 5120`:            edited(moving, `5126`, `5124`),
		`sparse.indices: entry 0 replaces element 128 of`:  edited(moving, `"count": 2`, `"count": 2, "sparse": {"count": 1, "values": {"bufferView": 0}, "indices": {"bufferView": 0, "byteOffset": 6, "componentType": 5121}}`),
		`samplers[0].output: there is no accessor 7`:       edited(moving, `"output": 1`, `"output": 7`),
		`samplers[0].interpolation: want STEP`:             edited(moving, `"output": 1`, `"output": 1, "interpolation": "SMOOTH"`),
		`output: has 2 values for 2 key times; want 6`:     edited(moving, `"output": 1`, `"output": 1, "interpolation": "CUBICSPLINE"`),
		`a rotation channel needs VEC4`:                    edited(moving, `translation`, `rotation`),
		`channels[0].target.node: there is no node 1`:      edited(moving, `"node": 0`, `"node": 1`),
		`accessors[0]: key 0 has a negative time`:          keyed("weights", []float32{-1e-40}, 0),
		`accessors[0]: key 2 is no later than`:             keyed("weights", []float32{0, 1, 1}, 0, 0, 0),
		`accessors[0]: key 0 is later than the limit`:      keyed("weights", []float32{1e30}, 0),
		`accessors[0]: element 1 is NaN or infinite`:       keyed("weights", []float32{0, float32(math.Inf(1))}, 0, 0),
		`accessors[1]: element 1 is NaN or infinite`:       keyed("scale", second, 1, 1, 1, 1, nan, 1),
		`accessors[1]: element 0 is beyond`:                keyed("translation", []float32{0}, 0, 3e38, 0),
		`input: key times must be one or more floats`:      keyed("weights", nil),
		`nodes[0].children[0]: there is no node -1`:        plain(`"nodes": [{"children": [-1]}]`),
		`nodes[1].children[0]: node 2 is already a child`:  plain(`"nodes": [{"children": [2]}, {"children": [2]}, {}]`),
		`nodes[1]: node "#1" is in a cycle`:                plain(`"nodes": [{}, {"children": [2]}, {"children": [1]}]`),
		`nodes[0]: node "self" is in a cycle`:              plain(`"nodes": [{"name": "self", "children": [0]}]`),
		`nodes[0].scale: has 2 numbers; want 3`:            plain(`"nodes": [{"scale": [1, 1]}]`),
		`nodes[0].translation[1]: 1e999 is beyond`:         plain(`"nodes": [{"translation": [0, 1e999, 0]}]`),
		`nodes[0].mesh: there is no mesh 0`:                plain(`"nodes": [{"mesh": 0}]`),
		`scenes[0].nodes[0]: there is no node 3`:           plain(`"scenes": [{"nodes": [3]}]`),
		`skins[0].joints[0]: there is no node 0`:           plain(`"skins": [{"joints": [0]}]`),
		`textures[0].source: there is no image 0`:          plain(`"textures": [{"source": 0}]`),
		`nodes: has 4097 nodes, above the limit of 4096`:   plain(`"nodes": [` + repeated("{}", 4097) + `]`),
		`has 4097 clips, above the limit of 4096`:          plain(`"animations": [` + repeated("{}", 4097) + `]`),
		`nodes[64]: node "#64" is 65 deep`:                 plain(chain(65, `"name": ""`)),
		`nodes[20]: scales and offsets could carry`:        plain(chain(30, `"scale": [1, -2, 1]`)),
		`nodes[1]: scales and offsets could carry`:         plain(chain(2, `"translation": [0, 0, 600000]`)),
		`nodes[2]: scales and offsets could carry`:         plain(chain(3, `"matrix": [1,0,0,0, 200,1,0,0, 0,0,1,0, 0,0,0,1]`)),
		`nodes[0]: scales and offsets could carry`:         keyed("scale", second, 1, 1, 1, 1, 2e6, 1),
		`accessors[1]: the curve before key 1 is steep`:    edited(keyed("scale", []float32{0, 1000}, 0, 0, 0, 1, 1, 1, 1e7, 0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 0), `"output": 1`, `"output": 1, "interpolation": "CUBICSPLINE"`),
		`indices: index 2 is vertex 3 of only 3`:           zeros(3, onePrimitive(position+`, "indices": 2`)),
		`accessors[1]: element 0 is NaN`:                   zeros(3, onePrimitive(`"attributes": {"POSITION": 1}, "mode": 5`)),
		`NORMAL: has 1 elements for 3 positions`:           zeros(3, onePrimitive(`"attributes": {"POSITION": 0, "NORMAL": 1}`)),
		`material: there is no material 0`:                 zeros(3, onePrimitive(position+`, "material": 0`)),
		`nodes[0].skin: mesh 0 uses joint 1, but`:          zeros(3, `"skins": [{"joints": [0]}], `+strings.Replace(onePrimitive(`"attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 3}`), "{", `{"skin": 0, `, 1)),
		`POSITION: takes the model past the limit of 1048`: zeros(math.MaxInt32, onePrimitive(position)),
		`nodes[349]: takes the model past the limit of`:    zeros(3000, `"meshes": [{"primitives": [{`+position+`}]}], "nodes": [`+repeated(`{"mesh": 0}`, 400)+`]`),
		`targets: takes the model past the limit of 5000`:  zeros(99_999, onePrimitive(position+`, "targets": [%s]`, repeated(`{"POSITION": 0}`, 256))),
		`channels[4]: takes the model past the limit of 4194304 keys`: func(b *builder) []byte {
			b.Accessor(`"type": "SCALAR", "componentType": 5126, "count": 1000000`)
			return b.Text(oneClip(`{"samplers": [{"input": 0, "output": 0}], "channels": [` + repeated(`{"sampler": 0, "target": {"node": 0, "path": "weights"}}`, 9) + `]}`))
		},
	} {
		data := write(&builder{})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)

		_, _, err := read(data)

		runtime.ReadMemStats(&after)
		require.ErrorContains(t, err, want)
		assert.Regexp(t, `^art/m\.gltf:(\d+:\d+: | byte \d+: | this is)`, err.Error())
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(16<<20), want)
	}
}

func TestAModelAtItsLimitsPoses(t *testing.T) {
	// Turns by matrices must not count as growth, however many are chained.
	var b builder
	file, _ := mustRead(t, b.Text(chain(64, `"matrix": [0.6,0.8,0,0, -0.8,0.6,0,0, 0,0,1,0, 0,0,16000,1]`)))

	poses := file.Rig.AppendPoses(nil, &gltf.Pose{Root: fixed.Identity(), Moment: gltf.Moment{Clip: gltf.None}})

	assert.Equal(t, fixed.Vec3{Z: fixed.Int(64 * 16000)}, poses[63].At)
	assert.InDelta(t, math.Cos(64*math.Atan2(0.8, 0.6)), poses[63].X.X.Float64(), 1e-7)
}
