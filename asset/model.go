package asset

import (
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Model is what a glTF file shows. Game rules read the same file with package anim/model.
type Model struct {
	// Nodes and Parts are in file order.
	Nodes     []Node
	Parts     []Part
	Skeletons []*Skeleton
	Clips     map[string]Clip

	rig *gltf.Rig
}

// Node is a joint, a place for a mesh, or only a point.
type Node struct {
	// Name is unique: an unnamed node is #index, and a repeated name becomes name#index.
	Name string
	// Parent and Children index Model.Nodes. A root's Parent is -1.
	Parent   int
	Children []int
	// Transform is from the parent, at rest.
	Transform        fixed.Transform
	HasMesh, Skinned bool

	morphWeights []float32
}

// Part is one shape in one surface.
type Part struct {
	// Name is its node's, or else its mesh's. It and Material are "" if the file gives none.
	Name, Material string
	// Node places the part, unless it has a Skeleton.
	Node     int
	Geometry *Geometry
	Surface  Surface
	Skeleton *Skeleton
}

// Skeleton is the joints that bend a part. A vertex moves by each joint's pose times its inverse bind.
type Skeleton struct {
	Name         string
	Joints       []int // in Model.Nodes
	InverseBinds []fixed.Transform
}

// Clip is one of a model's animations.
type Clip struct {
	// Duration is the time of its last key.
	Duration anim.Time

	index int
}

// AppendPoses appends each node's transform from the model's origin, at a time
// in a clip. With a clip that the model lacks, such as "", it is the rest pose.
func (m *Model) AppendPoses(poses []fixed.Transform, clip string, time anim.Time) []fixed.Transform {
	if m.rig == nil {
		return poses
	}
	rest := gltf.Moment{Clip: gltf.None}
	pose := gltf.Pose{Root: fixed.Identity(), Moment: rest, Held: rest}
	if c, found := m.Clips[clip]; found {
		pose.Moment = gltf.Moment{Clip: c.index, Time: int64(time)}
	}
	return m.rig.AppendPoses(poses, &pose)
}

// AppendMorphWeights appends the weight of each [Morph] of a node's parts, as [Model.AppendPoses] would pose it.
func (m *Model) AppendMorphWeights(weights []float32, node int, clip string, time anim.Time) []float32 {
	rest := m.Nodes[node].morphWeights
	c, found := m.Clips[clip]
	if !found || len(rest) == 0 {
		return append(weights, rest...)
	}
	track := m.rig.Clips[c.index].Track(node)
	if track == nil || track.Weights == nil {
		return append(weights, rest...)
	}
	sampled := make([]fixed.Num, gltf.MaxTargets)[:len(rest)]
	track.Weights.Sample(sampled, int64(time))
	for _, weight := range sampled {
		weights = append(weights, float32(weight.Float64()))
	}
	return weights
}

// Shading is where a model's normals come from.
type Shading uint8

// The kinds of shading.
const (
	ShadingAuto   Shading = iota // the file's normals, or flat where it has none
	ShadingSmooth                // rounded across every edge
	ShadingFlat                  // each triangle by itself
)

// modelRequest is what the options of [Loader.Model] ask for.
type modelRequest struct {
	node       string
	shading    Shading
	untextured bool
}

// Subtree has [Loader.Model] keep only the parts of one node and those below it, where they stand in the file.
func Subtree(node string) Option { return func(r *request) { r.model.node = node } }

// Shaded has [Loader.Model] make the normals another way.
func Shaded(shading Shading) Option { return func(r *request) { r.model.shading = shading } }

// Untextured has [Loader.Model] leave the pictures unread.
func Untextured() Option { return func(r *request) { r.model.untextured = true } }

// Model loads a .gltf or .glb file. It is ready only with its buffers and pictures.
// The same file with other options is another model, unless [Key] says otherwise.
func (l *Loader) Model(name string, options ...Option) *Handle[*Model] {
	var r request
	for _, option := range options {
		option(&r)
	}
	if clean, err := resolve(name); err == nil && r.key == "" && r.model != (modelRequest{}) {
		key := clean + "#" + r.model.node
		if r.model.shading != ShadingAuto || r.model.untextured {
			key += fmt.Sprintf("\x00%d %t", r.model.shading, r.model.untextured)
		}
		options = append(slices.Clip(options), Key(key))
	}
	return load(l, modelKind, name, options, func(j *job) (*Model, error) { return j.readModel(r.model) })
}

const modelKind = "model"

var errModel = fmt.Errorf("a glTF model is %w as this kind of asset; load it with Loader.Model", ErrUnsupported)

func isModel(name string) bool { return extension(name) == ".gltf" || extension(name) == ".glb" }
