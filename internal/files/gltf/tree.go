package gltf

import (
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Rig is a model's node tree and clips. Nothing changes it, so it is safe for concurrent use.
type Rig struct {
	Nodes []Node // in file order
	Order []int  // every node, each after its parent
	Clips []Clip
}

// Node is a joint, a place for a mesh, or only a point.
type Node struct {
	Name     string // unique
	Parent   int
	Children []int
	// Rest is the transform from the parent's space, when no clip moves the node.
	Rest fixed.Transform
	// Local is Rest in parts. It is only the nearest to a matrix that shears.
	Local      Local
	Mesh, Skin int
	InScene    bool // false for a node that the file's scene does not show

	reach extent // from the model's space
}

// Local is a transform in the parts that clips key.
type Local struct {
	Translation fixed.Vec3
	Rotation    fixed.Quat
	Scale       fixed.Vec3
}

// Skin is the joints that bend a mesh. A vertex moves by each joint's pose times its inverse bind.
type Skin struct {
	Name         string
	Joints       []int // nodes
	InverseBinds []fixed.Transform
}

func (f *File) readNodes(root jsondoc.Value) {
	list := root.Get("nodes")
	if !within(list, MaxNodes, "nodes") {
		return
	}
	nodes, taken := make([]Node, list.Len()), names{}
	for i := range nodes {
		nodes[i].Parent = None
	}
	meshes, skins := root.Get("meshes").Len(), root.Get("skins").Len()
	for i, v := range list.Items() {
		n := &nodes[i]
		n.Name = taken.add(v.Need(jsondoc.Object).Get("name").Label(), i)
		n.Mesh, n.Skin = optionalIndex(v.Get("mesh"), meshes, "mesh"), optionalIndex(v.Get("skin"), skins, "skin")
		n.readTransform(v)
		for _, reference := range v.Get("children").Items() {
			child := index(reference, len(nodes), "node")
			if child == None {
				return
			}
			if other := nodes[child].Parent; other != None {
				reference.Fail("node %d is already a child of node %d; give it one parent", child, other)
			}
			nodes[child].Parent = i
			n.Children = append(n.Children, child)
		}
	}
	f.Rig.Nodes = nodes
	f.orderNodes(list)
	f.markScene(root)
}

func (n *Node) readTransform(v jsondoc.Value) {
	const one = fixed.One
	if m := v.Get("matrix"); m.Exists() {
		n.Rest = matrix(decimals(m, make([]fixed.Num, 16)...))
		n.Local = decompose(n.Rest)
		return
	}
	n.Local = Local{
		vec3(decimals(v.Get("translation"), 0, 0, 0)),
		quat(decimals(v.Get("rotation"), 0, 0, 0, one)).Unit(),
		vec3(decimals(v.Get("scale"), one, one, one)),
	}
	n.Rest = fixed.NewTransform(n.Local.Translation, n.Local.Rotation, n.Local.Scale)
}

// decompose splits a matrix, for the exporters that key a node which has one.
func decompose(t fixed.Transform) Local {
	scale := fixed.Vec3{X: t.X.Len(), Y: t.Y.Len(), Z: t.Z.Len()}
	x, y, z := t.X.Unit(), t.Y.Unit(), t.Z.Unit()
	if x.Cross(y).Dot(z) < 0 {
		x, scale.X = x.Neg(), -scale.X
	}
	// Each of these is the rotation times four of one of its own parts. The largest loses least.
	q, largest := fixed.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: fixed.One + x.X + y.Y + z.Z}, x.X+y.Y+z.Z
	if d := x.X - y.Y - z.Z; d > largest {
		q, largest = fixed.Quat{X: fixed.One + d, Y: x.Y + y.X, Z: z.X + x.Z, W: y.Z - z.Y}, d
	}
	if d := y.Y - x.X - z.Z; d > largest {
		q, largest = fixed.Quat{X: x.Y + y.X, Y: fixed.One + d, Z: y.Z + z.Y, W: z.X - x.Z}, d
	}
	if d := z.Z - x.X - y.Y; d > largest {
		q = fixed.Quat{X: z.X + x.Z, Y: y.Z + z.Y, Z: fixed.One + d, W: x.Y - y.X}
	}
	return Local{t.At, q.Unit(), scale}
}

// orderNodes walks down from the roots. Each node has one parent at most, so only a cycle keeps one out.
func (f *File) orderNodes(list jsondoc.Value) {
	if f.doc.Err() != nil {
		return
	}
	r := f.Rig
	depths := make([]int, len(r.Nodes))
	var visit func(node, depth int)
	visit = func(node, depth int) {
		depths[node] = depth
		r.Order = append(r.Order, node)
		for _, child := range r.Nodes[node].Children {
			visit(child, depth+1)
		}
	}
	for i := range r.Nodes {
		if r.Nodes[i].Parent == None {
			visit(i, 1)
		}
	}
	for i, v := range list.Items() {
		if depths[i] == 0 {
			v.Fail("node %.80q is in a cycle of parents, or below one; make the nodes a tree", r.Nodes[i].Name)
		} else if depths[i] > MaxDepth {
			v.Fail("node %.80q is %d deep, above the limit of %d; shorten the chain", r.Nodes[i].Name, depths[i], MaxDepth)
		}
	}
}

// markScene finds the nodes of the default scene, or else of the first. With no scenes, all are shown.
func (f *File) markScene(root jsondoc.Value) {
	nodes, scenes := f.Rig.Nodes, root.Get("scenes")
	count := scenes.Len()
	shown := max(optionalIndex(root.Get("scene"), max(count, 1), "scene"), 0)
	for i, scene := range scenes.Items() {
		for _, reference := range scene.Get("nodes").Items() {
			if node := index(reference, len(nodes), "node"); node != None && i == shown {
				nodes[node].InScene = true
			}
		}
	}
	for _, i := range f.Rig.Order {
		n := &nodes[i]
		n.InScene = n.InScene || count == 0 || n.Parent != None && nodes[n.Parent].InScene
	}
}

func (f *File) readSkins(root jsondoc.Value) {
	within(root.Get("skins"), MaxNodes, "skins")
	for _, v := range root.Get("skins").Items() {
		skin, joints := Skin{Name: v.Get("name").Label()}, v.Get("joints").Need(jsondoc.List)
		if !within(joints, MaxNodes, "joints") || !f.spend(joints, 16*int64(joints.Len())) {
			return
		}
		for _, joint := range joints.Items() {
			skin.Joints = append(skin.Joints, index(joint, len(f.Rig.Nodes), "node"))
			skin.InverseBinds = append(skin.InverseBinds, fixed.Identity())
		}
		if reference := v.Get("inverseBindMatrices"); reference.Exists() {
			a := f.accessor(reference, "MAT4")
			if a != nil && a.count > MaxNodes {
				reference.Fail("has %d matrices, above the limit of %d; export the model again", a.count, MaxNodes)
			}
			words := f.words(a)
			if len(words) < 16*len(skin.Joints) {
				reference.Fail("has %d matrices for %d joints; export the model again", len(words)/16, len(skin.Joints))
				return
			}
			values := a.values(words[:16*len(skin.Joints)])
			for i := range len(values) / 16 {
				skin.InverseBinds[i] = matrix(values[16*i:])
			}
		}
		f.Skins = append(f.Skins, skin)
	}
}
