package shadergraph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// step computes one value from earlier ones. A value is known by its step's index.
type step struct {
	size      int
	args      []int
	kage      string
	run       func(m *Mover) vector
	perVertex bool
}

// Stage is the steps that lead to one output.
type Stage struct {
	steps  []step
	result int
	noisy  bool
}

type port struct {
	node *node
	out  string
}

// builder turns the nodes that reach one output into steps. After a mistake it
// goes on with a placeholder, as jsondoc's accessors do.
type builder struct {
	Stage
	doc    *jsondoc.Doc
	kinds  map[string]*kind
	shader *Shader
	stage  stages
	built  map[port]int
	// open is the nodes whose inputs are being built, from the output down.
	open []*node
}

func newBuilder(doc *jsondoc.Doc, kinds map[string]*kind, shader *Shader, stage stages) *builder {
	return &builder{doc: doc, kinds: kinds, shader: shader, stage: stage, built: map[port]int{}}
}

// output returns nil if the node is missing or not wired.
func (b *builder) output(n *node, inputName string) *Stage {
	if n == nil || len(n.wires) == 0 {
		return nil
	}
	checkWires(n, []input{required(inputName)})
	b.result = b.value(n.wires[0])
	switch size := b.steps[b.result].size; {
	case b.stage == meshPosition && size != 3:
		n.fail("takes a vec3, not a %s", typeName(size))
	case size == 3 && b.stage != meshPosition:
		b.result = b.add(step{size: 4, args: []int{b.result}, kage: "vec4(%[1]s, 1.0)"})
	case size < 3:
		n.fail("takes a vec4 or a vec3, not a %s; put a combine.rgba or vec3 node before it", typeName(size))
	}
	stage := b.Stage // A copy lets go of the file.
	return &stage
}

func typeName(size int) string { return [...]string{"float", "vec2", "vec3", "vec4"}[size-1] }

func (b *builder) add(s step) int {
	for _, arg := range s.args {
		s.perVertex = s.perVertex || b.steps[arg].perVertex
	}
	b.steps = append(b.steps, s)
	return len(b.steps) - 1
}

func (b *builder) refuse(n *node, format string, args ...any) (placeholder int) {
	n.fail(format, args...)
	return b.constant([]float64{0})
}

// value builds the output that a wire comes from, once.
func (b *builder) value(w wire) int {
	at := port{w.from, w.out}
	if _, built := b.built[at]; !built {
		b.built[at] = b.node(w.from, w.out)
	}
	return b.built[at]
}

func (b *builder) node(n *node, out string) int {
	k, known := b.kinds[n.typeName]
	switch start := slices.Index(b.open, n); {
	case b.doc.Err() != nil:
		return b.constant([]float64{0})
	case start >= 0:
		return b.refuse(n, "is in a cycle of %d nodes, through %.80q; remove one of its edges", len(b.open)-start, b.open[len(b.open)-1].id)
	case n.typeName == colorOutput || n.typeName == positionOutput:
		return b.refuse(n, "an %s has no output; remove the edge from it", n.typeName)
	case slices.Contains([]string{"shine", "envuv", "mapsample"}, n.typeName):
		return b.refuse(n, "the type %s is not supported: there are no highlights, reflections or extra maps", n.Get("type"))
	case !known:
		return b.refuse(n, "unknown type %s", n.Get("type"))
	case k.only != 0 && k.only&b.stage == 0:
		return b.refuse(n, "%s cannot be used for %s; it is for %s", n.Get("type"), b.stage, k.only)
	case out != "value" && n.typeName != "split":
		return b.refuse(n, `has no output %.80q; its output is "value"`, out)
	}
	if !n.reached {
		n.reached = true
		checkWires(n, k.inputs)
		warnUnknown(n.Get("params"), k.params...)
	}
	args := b.inputs(n, k)
	if k.build != nil {
		return k.build(b, n, args, out)
	}
	size := b.fit(n, k, args)
	return b.add(step{size: cmp.Or(k.size, size), args: args, kage: k.kage, run: k.run, perVertex: k.perVertex})
}

func (s stages) String() string {
	var names []string
	for i, name := range []string{"a sprite's colour", "a mesh's colour", "a mesh's position"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func checkWires(n *node, inputs []input) {
	var names []string
	for _, in := range inputs {
		names = append(names, in.name)
	}
	for _, w := range n.wires {
		if !slices.Contains(names, w.in) {
			w.Fail("node %.80q: has no input %.80q; its inputs are: %s", n.id, w.in, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
}

func (b *builder) inputs(n *node, k *kind) (args []int) {
	b.open = append(b.open, n)
	for _, in := range k.inputs {
		switch w, wired := n.wireInto(in.name); {
		case wired:
			args = append(args, b.value(w))
		case !in.optional:
			args = append(args, b.refuse(n, "input %q has no default; wire it", in.name))
		case in.name == "uv":
			args = append(args, b.add(step{size: 2, kage: "uv"}))
		default:
			args = append(args, b.constant([]float64{in.fallback}))
		}
	}
	b.open = b.open[:len(b.open)-1]
	return args
}

// fit checks the sizes of a node's arguments, spreads its floats, and returns the widest size.
func (b *builder) fit(n *node, k *kind, args []int) (widest int) {
	for _, arg := range args {
		widest = max(widest, b.steps[arg].size)
	}
	for i, in := range k.inputs {
		size, want := b.steps[args[i]].size, cmp.Or(in.size, widest)
		switch {
		case size == 1 && k.vectorsOnly:
			n.fail("input %q takes a vector, not a float", in.name)
		case size == want:
		case size == 1:
			args[i] = b.pick(args[i], make([]int, want))
		case in.size != 0:
			n.fail("input %q takes a %s, not a %s", in.name, typeName(want), typeName(size))
		default:
			n.fail("input %q is a %s, and another a %s; make the vectors one size, as with a swizzle", in.name, typeName(size), typeName(want))
		}
	}
	return widest
}

// pick makes a value of another's lanes.
func (b *builder) pick(from int, lanes []int) int {
	kage := typeName(len(lanes)) + "(%[1]s)"
	if b.steps[from].size > 1 {
		kage = "%[1]s."
		for _, lane := range lanes {
			kage += "xyzw"[lane:][:1]
		}
	}
	return b.add(step{size: len(lanes), args: []int{from}, kage: kage, run: func(m *Mover) (out vector) {
		for i, lane := range lanes {
			out[i] = m.in[0][lane]
		}
		return out
	}})
}

// constant gets a variable of its own, since Kage's compiler panics on dividing by a constant zero.
func (b *builder) constant(numbers []float64) int {
	var value vector
	copy(value[:], numbers)
	literals := make([]string, len(numbers))
	for i, number := range numbers {
		literals[i] = literal(number)
	}
	kage := fmt.Sprintf("%s(%s)", typeName(len(numbers)), strings.Join(literals, ", "))
	return b.add(step{size: len(numbers), kage: kage, run: func(*Mover) vector { return value }})
}
