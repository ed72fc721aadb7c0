package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
)

type object = map[string]any

// glb builds a binary glTF file.
type glb struct {
	buffer           []byte
	views, accessors []object
	err              error
}

// glTF's component types.
const (
	unsignedByte  = 5121
	short         = 5122
	unsignedShort = 5123
	float         = 5126
)

// store adds an accessor, and returns its index.
func store[T any](g *glb, values []T, shape string, component int, more object) int {
	start := len(g.buffer)
	buffer, err := binary.Append(g.buffer, binary.LittleEndian, values)
	g.views = append(g.views, object{"buffer": 0, "byteOffset": start, "byteLength": len(buffer) - start})
	g.buffer, g.err = append(buffer, make([]byte, -len(buffer)&3)...), errors.Join(g.err, err)
	accessor := object{"bufferView": len(g.views) - 1, "count": len(values), "type": shape, "componentType": component}
	for name, value := range more {
		accessor[name] = value
	}
	g.accessors = append(g.accessors, accessor)
	return len(g.accessors) - 1
}

func (g *glb) mesh(m *mesh, skinned bool) object {
	low, high := m.positions[0], m.positions[0]
	for _, p := range m.positions {
		for axis := range p {
			low[axis], high[axis] = min(low[axis], p[axis]), max(high[axis], p[axis])
		}
	}
	attributes := object{
		"POSITION": store(g, m.positions, "VEC3", float, object{"min": low, "max": high}),
		"COLOR_0":  store(g, m.colors, "VEC4", unsignedShort, object{"normalized": true}),
	}
	if skinned {
		attributes["JOINTS_0"] = store(g, m.joints, "VEC4", unsignedByte, nil)
		attributes["WEIGHTS_0"] = store(g, m.weights, "VEC4", unsignedByte, object{"normalized": true})
	}
	return object{"primitives": []object{{"attributes": attributes, "indices": store(g, m.indices, "SCALAR", unsignedShort, nil)}}}
}

func (g *glb) encode(document object, roots ...int) ([]byte, error) {
	document["asset"], document["scene"], document["scenes"] = object{"version": "2.0"}, 0, []object{{"nodes": roots}}
	document["buffers"], document["bufferViews"], document["accessors"] = []object{{"byteLength": len(g.buffer)}}, g.views, g.accessors
	text, err := json.Marshal(document)
	text = append(text, "   "[:-len(text)&3]...)
	size := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	return slices.Concat([]byte("glTF"), size(2), size(28+len(text)+len(g.buffer)),
		size(len(text)), []byte("JSON"), text, size(len(g.buffer)), []byte("BIN\x00"), g.buffer), errors.Join(g.err, err)
}

type fighter struct {
	skeleton
	mesh  mesh
	clips []clip
}

// The nodes that follow the bones. Nothing hangs on the travel node: the rules read it, and move the whole fighter.
const (
	travelNode = int(boneCount) + iota
	bodyNode
)

func (f fighter) encode() ([]byte, error) {
	var g glb
	var nodes, animations []object
	var joints []int
	var unbind [][16]float32
	for b := range boneCount {
		node := object{"name": boneNames[b], "translation": rounded(f.skeleton[b])}
		var children []bone
		for child := chest; child < boneCount; child++ {
			if parents[child] == b {
				children = append(children, child)
				node["children"] = children
			}
		}
		at := rounded(f.rest(b).scale(-1))
		nodes, joints = append(nodes, node), append(joints, int(b))
		unbind = append(unbind, [16]float32{0: 1, 5: 1, 10: 1, 12: at[0], 13: at[1], 14: at[2], 15: 1})
	}
	for _, c := range f.clips {
		animations = append(animations, g.animation(&f.skeleton, c))
	}
	return g.encode(object{
		"nodes":      append(nodes, object{"name": "travel"}, object{"name": "body", "mesh": 0, "skin": 0}),
		"meshes":     []object{g.mesh(&f.mesh, true)},
		"skins":      []object{{"joints": joints, "inverseBindMatrices": store(&g, unbind, "MAT4", float, nil)}},
		"animations": animations,
	}, int(hips), travelNode, bodyNode)
}

func (g *glb) animation(s *skeleton, c clip) object {
	var seconds []float32
	var hipsPath, travelPath [][3]float32
	var turns [boneCount][][4]int16
	for _, k := range c.sample() {
		seconds = append(seconds, float32(k.tick)/60)
		hipsPath, travelPath = append(hipsPath, rounded(k.pose[hipsAt])), append(travelPath, rounded(k.pose[travelled]))
		for b, local := range s.solve(k.pose) {
			var packed [4]int16
			for i, part := range local.quaternion() {
				packed[i] = int16(math.Round(part * math.MaxInt16))
			}
			turns[b] = append(turns[b], packed)
		}
	}
	times := store(g, seconds, "SCALAR", float, object{"min": seconds[:1], "max": seconds[len(seconds)-1:]})
	var samplers, channels []object
	channel := func(node int, path string, values int) {
		channels = append(channels, object{"sampler": len(samplers), "target": object{"node": node, "path": path}})
		samplers = append(samplers, object{"input": times, "output": values})
	}
	channel(int(hips), "translation", store(g, hipsPath, "VEC3", float, nil))
	channel(travelNode, "translation", store(g, travelPath, "VEC3", float, nil))
	for b := range turns {
		channel(b, "rotation", store(g, turns[b], "VEC4", short, object{"normalized": true}))
	}
	return object{"name": c.name, "samplers": samplers, "channels": channels}
}

// prop is a mesh that a scene can place by its name.
type prop struct {
	name string
	draw func(pen)
}

func encodeProps(props []prop) ([]byte, error) {
	var g glb
	var nodes, meshes []object
	var roots []int
	for i, p := range props {
		var m mesh
		p.draw(m.pen())
		nodes, meshes, roots = append(nodes, object{"name": p.name, "mesh": i}), append(meshes, g.mesh(&m, false)), append(roots, i)
	}
	return g.encode(object{"nodes": nodes, "meshes": meshes}, roots...)
}
