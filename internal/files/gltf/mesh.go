package gltf

import (
	"math"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// Shapes is the half of a model that is only for show. Colours are linear, as in the file.
type Shapes struct {
	Meshes    []Mesh
	Materials []Material
	Images    []Image
	// Weights holds, for each node, the rest weights of its mesh's morph targets.
	Weights [][]float32
}

// Mesh is a shape in one or more surfaces.
type Mesh struct {
	Name       string
	Primitives []Primitive
}

// Primitive is triangles of one material. Each list of vertex data is nil or
// as long as Positions.
type Primitive struct {
	Indices   []uint32 // three for each triangle, anticlockwise from the front
	Material  int
	Positions [][3]float32
	Normals   [][3]float32 // nil means flat
	UVs       [][2]float32
	Colors    [][4]float32
	// Joints index the joints of the skin of any node that has the mesh. A vertex's Weights sum to 1.
	Joints  [][4]uint16
	Weights [][4]float32
	Targets []Target
}

// Target is a morph target: what to add to each vertex, times the target's weight.
type Target struct{ Positions, Normals [][3]float32 }

// MaxTargets is the most morph targets that a primitive has.
const MaxTargets = 256

const (
	maxTriangles = 1 << 21
	maxParts     = 1 << 16 // primitives, materials or images

	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

type shapeReader struct {
	*File
	Shapes
	decoded             map[*accessor][]float32
	vertices, triangles int64
	primitives          int
}

// Shapes reads the meshes, the materials and the pictures that they use.
func (f *File) Shapes() (*Shapes, error) {
	r, root := shapeReader{File: f, decoded: map[*accessor][]float32{}}, f.doc.Root()
	r.readMaterials(root)
	var restWeights [][]float32
	for _, v := range root.Get("meshes").Items() {
		mesh, targets := Mesh{Name: v.Get("name").Label()}, 0
		for _, primitive := range v.Get("primitives").Items() {
			if p := r.readPrimitive(primitive); len(p.Indices) > 0 {
				mesh.Primitives, targets = append(mesh.Primitives, p), max(targets, len(p.Targets))
			}
		}
		r.Meshes = append(r.Meshes, mesh)
		restWeights = append(restWeights, morphWeights(v, make([]float32, targets)))
	}
	r.Weights = make([][]float32, len(f.Rig.Nodes))
	r.vertices, r.triangles = 0, 0 // counted again as drawn, since many nodes may have one mesh
	for i, v := range root.Get("nodes").Items() {
		if n := f.Rig.Nodes[i]; n.Mesh != None {
			r.Weights[i] = morphWeights(v, slices.Clone(restWeights[n.Mesh]))
			r.checkUse(v, n)
		}
	}
	if err := f.doc.Err(); err != nil {
		return nil, err
	}
	shapes := r.Shapes // a copy, so that the file can be freed
	return &shapes, nil
}

// morphWeights overwrites weights with those that a mesh or a node lists.
func morphWeights(owner jsondoc.Value, weights []float32) []float32 {
	for i, v := range owner.Get("weights").Items() {
		if i < len(weights) {
			weights[i] = finite(v)
		}
	}
	return weights
}

func (r *shapeReader) checkUse(node jsondoc.Value, n Node) {
	for _, p := range r.Meshes[n.Mesh].Primitives {
		if !r.count(node, int64(len(p.Positions)), int64(len(p.Indices)/3)) || n.Skin == None {
			continue
		}
		for _, joints := range p.Joints {
			if joint, count := int(slices.Max(joints[:])), len(r.Skins[n.Skin].Joints); joint >= count {
				node.Get("skin").Fail("mesh %d uses joint %d, but the skin has %d; export the model again", n.Mesh, joint, count)
				return
			}
		}
	}
}

func (r *shapeReader) count(place jsondoc.Value, vertices, triangles int64) bool {
	r.vertices, r.triangles = r.vertices+vertices, r.triangles+triangles
	if r.vertices > MaxVertices || r.triangles > maxTriangles {
		place.Fail("takes the model past the limit of %d vertices or %d triangles; simplify or split it", MaxVertices, maxTriangles)
	}
	return r.doc.Err() == nil
}

func (r *shapeReader) readPrimitive(v jsondoc.Value) Primitive {
	if r.primitives++; r.primitives > maxParts {
		v.Fail("takes the model past the limit of %d primitives; join some", maxParts)
	}
	attributes, mode := v.Get("attributes").Need(jsondoc.Object), v.Get("mode").IntInOr(0, modeFan, modeTriangles)
	if mode < modeTriangles || !attributes.Get("POSITION").Exists() {
		v.Warn("points, lines and primitives without positions are left out; only triangles are drawn")
		return Primitive{}
	}
	positions := r.accessor(attributes.Get("POSITION"), "VEC3")
	if positions == nil {
		return Primitive{}
	}
	if positions.count > MaxVertices {
		r.count(attributes.Get("POSITION"), positions.count, 0)
		return Primitive{}
	}
	p := Primitive{Material: optionalIndex(v.Get("material"), len(r.Materials), "material")}
	p.Indices = r.readTriangles(v, mode, uint32(positions.count))
	s := vertexSource{shapeReader: r, listed: positions.count, used: compact(p.Indices, int(positions.count))}
	if !r.count(v, int64(len(s.used)), 0) {
		return Primitive{}
	}
	p.Positions = gather[[3]float32](s, attributes.Get("POSITION"), "VEC3")
	p.Normals = gather[[3]float32](s, attributes.Get("NORMAL"), "VEC3")
	p.UVs = gather[[2]float32](s, attributes.Get("TEXCOORD_0"), "VEC2")
	p.Colors = gather[[4]float32](s, attributes.Get("COLOR_0"), "VEC3", "VEC4")
	p.Joints, p.Weights = s.influences(attributes)
	if within(v.Get("targets"), MaxTargets, "morph targets") {
		r.afford(v.Get("targets"), 3*int64(v.Get("targets").Len())*int64(len(s.used)))
	}
	for _, target := range v.Get("targets").Items() {
		p.Targets = append(p.Targets, Target{gather[[3]float32](s, target.Get("POSITION"), "VEC3"), gather[[3]float32](s, target.Get("NORMAL"), "VEC3")})
	}
	return p
}

// readTriangles returns a primitive's indices as separate triangles.
func (r *shapeReader) readTriangles(primitive jsondoc.Value, mode int, vertices uint32) []uint32 {
	reference, count := primitive.Get("indices"), int64(vertices)
	var a *accessor
	if reference.Exists() {
		if a = r.accessor(reference, "SCALAR"); a == nil {
			return nil
		}
		if count = a.count; !a.component.unsigned() {
			reference.Fail("indices must be unsigned integers; export the model again")
		}
	}
	triangles := count / 3
	if mode != modeTriangles {
		triangles = max(count-2, 0)
	}
	if !r.count(primitive, 0, triangles) {
		return nil
	}
	list := r.words(a)
	if a == nil {
		list = sequence(int(count))
	}
	if i := slices.IndexFunc(list, func(index uint32) bool { return index >= vertices }); i >= 0 {
		reference.Fail("index %d is vertex %d of only %d; export the model again", i, list[i], vertices)
	}
	if r.doc.Err() != nil {
		return nil
	}
	if mode == modeTriangles {
		return list[:3*triangles]
	}
	indices := make([]uint32, 0, 3*triangles)
	for i := range triangles {
		if mode == modeFan {
			indices = append(indices, list[i+1], list[i+2], list[0])
		} else {
			indices = append(indices, list[i], list[i+1+i%2], list[i+2-i%2])
		}
	}
	return indices
}

func sequence(count int) []uint32 {
	list := make([]uint32, count)
	for i := range list {
		list[i] = uint32(i)
	}
	return list
}

// compact returns the vertices to keep, and renumbers the indices to match.
// Some exporters give every primitive the vertices of the whole model.
func compact(indices []uint32, vertices int) (used []uint32) {
	if vertices <= len(indices) {
		return sequence(vertices)
	}
	used = slices.Compact(slices.Sorted(slices.Values(indices)))
	for i, index := range indices {
		at, _ := slices.BinarySearch(used, index)
		indices[i] = uint32(at)
	}
	return used
}

// vertexSource reads the attributes of the vertices that one primitive uses.
type vertexSource struct {
	*shapeReader
	listed int64
	used   []uint32
}

// gather reads an optional attribute. Numbers that the file's elements lack are 1, as a colour's alpha is.
func gather[V [2]float32 | [3]float32 | [4]float32](s vertexSource, reference jsondoc.Value, kinds ...string) []V {
	if !reference.Exists() {
		return nil
	}
	a := s.accessor(reference, kinds...)
	if a == nil {
		return nil
	}
	if a.count != s.listed {
		reference.Fail("has %d elements for %d positions; export the model again", a.count, s.listed)
		return nil
	}
	floats := s.floats(a)
	if !s.spend(reference, int64(len(s.used)*a.width)) {
		return nil
	}
	out := make([]V, len(s.used))
	for i, vertex := range s.used {
		for j := range len(out[i]) {
			if out[i][j] = 1; j < a.width {
				out[i][j] = floats[int(vertex)*a.width+j]
			}
		}
	}
	return out
}

func (r *shapeReader) floats(a *accessor) []float32 {
	if floats, ok := r.decoded[a]; ok {
		return floats
	}
	words := r.words(a)
	floats := make([]float32, len(words))
	for i, word := range words {
		if a.component == float {
			floats[i] = math.Float32frombits(word)
		} else {
			num, den := a.ratio(word)
			floats[i] = float32(num) / float32(den)
		}
	}
	r.decoded[a] = floats
	return floats
}

func (s vertexSource) influences(attributes jsondoc.Value) ([][4]uint16, [][4]float32) {
	if extra := attributes.Get("JOINTS_1"); extra.Exists() {
		extra.Warn("influences past a vertex's first four are left out; limit them to four when exporting")
	}
	reference := attributes.Get("JOINTS_0")
	indices, weights := gather[[4]float32](s, reference, "VEC4"), gather[[4]float32](s, attributes.Get("WEIGHTS_0"), "VEC4")
	if indices == nil || weights == nil {
		return nil, nil
	}
	joints := make([][4]uint16, len(indices))
	for i := range joints {
		w, sum := &weights[i], 0.0
		for j := range w {
			w[j] = max(w[j], 0)
			sum += float64(w[j])
		}
		if sum == 0 {
			w[0], sum = 1, 1
		}
		for j, index := range indices[i] {
			// Exporters leave any number beside a weight of 0.
			if w[j] = float32(float64(w[j]) / sum); w[j] == 0 {
				continue
			}
			if index < 0 || index >= MaxNodes {
				reference.Fail("vertex %d uses joint %v, which no skin can have; export the model again", s.used[i], index)
				return nil, nil
			}
			joints[i][j] = uint16(index)
		}
	}
	return joints, weights
}
