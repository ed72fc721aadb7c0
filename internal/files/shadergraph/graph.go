// Package shadergraph compiles a .shader node graph: its colour to Kage, and its
// position to steps that run on the CPU. No text from the file reaches the Kage.
package shadergraph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// The limits past which a graph is refused.
const (
	MaxNodes = 1024
	MaxEdges = 4 * MaxNodes
)

// The Kage variables that a renderer sets besides the knobs.
const (
	SecondsUniform = "GraphSeconds"
	// ResolutionUniform is a vec2; the others are floats.
	ResolutionUniform = "GraphResolution"
	// SmoothUniform is 1 for a sprite that is filtered linearly.
	SmoothUniform = "GraphSmooth"
)

const (
	colorOutput    = "output.color"
	positionOutput = "output.position"
)

// Shader is a compiled graph.
type Shader struct {
	Mesh bool
	// Kage defines Fragment for a sprite, and Effect for a mesh. It is nil if no colour is wired.
	Kage []byte
	// Position is nil if none is wired.
	Position *Stage
	Knobs    []Knob
}

// Knob is a uniform node's name, its Kage variable and its 1 to 4 numbers.
type Knob struct {
	Name, Uniform string
	Default       []float32
}

type node struct {
	jsondoc.Value
	id       string
	typeName string // in lower case
	wires    []wire
	reached  bool
}

// wire is an edge, kept at the node that it goes into.
type wire struct {
	jsondoc.Value
	from    *node
	out, in string
}

func (n *node) fail(format string, args ...any) {
	n.Fail("node %.80q: %s", n.id, fmt.Sprintf(format, args...))
}

func (n *node) wireInto(input string) (wire, bool) {
	if i := slices.IndexFunc(n.wires, func(w wire) bool { return w.in == input }); i >= 0 {
		return n.wires[i], true
	}
	return wire{}, false
}

// Compile notes mistakes and warnings in doc. The result is of use only if doc has no error.
func Compile(doc *jsondoc.Doc) *Shader {
	root := doc.Root().Need(jsondoc.Object)
	shader := &Shader{Mesh: readHead(root)}
	nodes := readNodes(root.Get("nodes"))
	readEdges(root.Get("edges"), nodes)
	color, position := findOutputs(nodes)

	kinds, colorStage := catalog(), spriteColor
	if shader.Mesh {
		colorStage = meshColor
	}
	colors := newBuilder(doc, kinds, shader, colorStage).output(color, "color")
	if shader.Mesh {
		shader.Position = newBuilder(doc, kinds, shader, meshPosition).output(position, "position")
	}
	if colors != nil && doc.Err() == nil {
		shader.Kage = writeKage(shader, colors)
	}
	for _, n := range nodes {
		if _, known := kinds[n.typeName]; !known && !n.reached && !strings.HasPrefix(n.typeName, "output.") {
			n.Warn("node %.80q has the unknown type %s, and reaches no output", n.id, n.Get("type"))
		}
	}
	return shader
}

func readHead(root jsondoc.Value) (mesh bool) {
	if kind := root.Get("kind"); kind.Keyword() != "shadergraph" {
		kind.Want(`"shadergraph"`)
	}
	if format := root.Get("format"); format.FloatOr(1) > 1 {
		format.Fail("format %s is newer than this program reads; save it as format 1", format)
	}
	target := root.Get("target")
	if target.Keyword() != "sprite2d" && target.Keyword() != "mesh3d" {
		target.Want("sprite2d or mesh3d")
	}
	warnUnknown(root, "kind", "format", "target", "nodes", "edges", "comments")
	return target.Keyword() == "mesh3d"
}

func warnUnknown(v jsondoc.Value, known ...string) {
	for _, unknown := range v.Unknown(known...) {
		if len(known) == 0 {
			unknown.Warn("ignored: this type of node has no parameters; wire a constant to its input")
		} else {
			unknown.Warn("unknown member, ignored; want one of %s", strings.Join(known, ", "))
		}
	}
}

func name(v jsondoc.Value) string {
	text := v.Label()
	if text == "" {
		v.Want("a name")
	}
	return text
}

func keyword(v jsondoc.Value) string { return strings.ToLower(strings.TrimSpace(name(v))) }

func readNodes(list jsondoc.Value) (nodes []*node) {
	taken := map[string]bool{}
	for i, v := range list.Items() {
		n := &node{Value: v.Need(jsondoc.Object), id: name(v.Get("id")), typeName: keyword(v.Get("type"))}
		if i == MaxNodes {
			n.fail("the graph has more than the limit of %d nodes", MaxNodes)
		}
		if taken[n.id] {
			n.fail("an earlier node has this id; rename one")
		}
		warnUnknown(v, "id", "type", "params", "pos")
		taken[n.id] = true
		nodes = append(nodes, n)
	}
	return nodes
}

func readEdges(list jsondoc.Value, nodes []*node) {
	byID := make(map[string]*node, len(nodes))
	for _, n := range nodes {
		byID[n.id] = n
	}
	find := func(id jsondoc.Value) *node {
		n := byID[name(id)]
		if n == nil {
			id.Fail("there is no node %s", id)
		}
		return n
	}
	for i, v := range list.Items() {
		if i == MaxEdges {
			v.Fail("the graph has more than the limit of %d edges", MaxEdges)
		}
		w := wire{Value: v.Need(jsondoc.Object), from: find(v.Get("from")), out: keyword(v.Get("out")), in: keyword(v.Get("in"))}
		to := find(v.Get("to"))
		if to == nil || w.from == nil {
			return
		}
		if _, taken := to.wireInto(w.in); taken {
			v.Fail("node %.80q: input %s has two edges; remove one", to.id, v.Get("in"))
		}
		warnUnknown(v, "from", "out", "to", "in")
		to.wires = append(to.wires, w)
	}
}

func findOutputs(nodes []*node) (color, position *node) {
	outputs := map[string]*node{}
	for _, n := range nodes {
		switch first := outputs[n.typeName]; {
		case first != nil:
			n.fail("node %.80q is an %s too; a graph has at most one", first.id, n.typeName)
		case n.typeName == colorOutput || n.typeName == positionOutput:
			outputs[n.typeName] = n
		case strings.HasPrefix(n.typeName, "output.") && len(n.wires) > 0:
			n.fail("unknown type %s; the outputs are %s and %s", n.Get("type"), colorOutput, positionOutput)
		}
	}
	return outputs[colorOutput], outputs[positionOutput]
}
