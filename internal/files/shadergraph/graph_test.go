package shadergraph_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/shadergraph"
	"github.com/sameframe/sameframe/internal/files/shadergraph/graphtest"
)

type (
	with = graphtest.With
	vec  = []float64
)

func n(kind string, inputs with) *graphtest.Node { return graphtest.N(kind, inputs) }

func sprite(color any) string { return graphtest.File("sprite2d", graphtest.Color(color)) }
func mesh(color any) string   { return graphtest.File("mesh3d", graphtest.Color(color)) }
func moved(to any) string     { return graphtest.File("mesh3d", graphtest.Position(to)) }

// raw is a graph of nodes, each "id:type", and of edges, each "from>to.in".
func raw(nodes, edges string) string {
	var nodeList, edgeList []string
	for node := range strings.FieldsSeq(nodes) {
		id, kind, _ := strings.Cut(node, ":")
		nodeList = append(nodeList, fmt.Sprintf(`{"id": %q, "type": %q}`, id, kind))
	}
	for edge := range strings.FieldsSeq(edges) {
		from, rest, _ := strings.Cut(edge, ">")
		to, in, _ := strings.Cut(rest, ".")
		edgeList = append(edgeList, fmt.Sprintf(`{"from": %q, "out": "value", "to": %q, "in": %q}`, from, to, in))
	}
	return fmt.Sprintf(`{"kind": "shadergraph", "target": "sprite2d", "nodes": [%s], "edges": [%s]}`, strings.Join(nodeList, ","), strings.Join(edgeList, ","))
}

func compile(t *testing.T, text string) (*shadergraph.Shader, *jsondoc.Doc) {
	doc, err := jsondoc.Parse("a.shader", []byte(text))
	require.NoError(t, err)
	return shadergraph.Compile(doc), doc
}

// chain is a graph of count nodes in one line.
func chain(count int) string {
	node := n("surface", nil)
	for range count - 2 {
		node = n("add", with{"a": node, "b": node})
	}
	return sprite(node)
}

func TestEachRefusalNamesItsNode(t *testing.T) {
	knob := func(name, kind string) *graphtest.Node { return n("uniform", with{".name": name, ".type": kind}) }
	two, three := vec{1, 2}, vec{1, 2, 3}
	tests := map[string]string{
		`want an object`:                                   `[]`,
		`kind: want "shadergraph"`:                         `{"kind": "atlas"}`,
		`format 2 is newer`:                                `{"kind": "shadergraph", "format": 2}`,
		`target: want sprite2d or mesh3d`:                  `{"kind": "shadergraph", "target": "post"}`,
		`nodes[0].id: want a name`:                         raw(":uv", ""),
		`nodes[0].type: want a name`:                       raw("a:", ""),
		`nodes[1]: node "a": an earlier node has this id`:  raw("a:uv a:time", ""),
		`edges[0].in: want a name`:                         raw("a:uv b:sin", "a>b."),
		`edges[0].from: there is no node "gone"`:           raw("a:uv", "gone>a.a"),
		`edges[0].to: there is no node "gone"`:             raw("a:uv", "a>gone.a"),
		`edges[1]: node "b": input "a" has two edges`:      raw("a:uv b:sin", "a>b.a a>b.a"),
		`node "b": is in a cycle of 2 nodes, through "c"`:  raw("o:output.color b:sin c:cos", "b>o.color c>b.a b>c.a"),
		`node "b": is in a cycle of 1 nodes`:               raw("o:output.color b:sin", "b>o.color b>b.a"),
		`node "o": an output.color has no output`:          raw("o:output.color", "o>o.color"),
		`node "p": node "o" is an output.color too`:        raw("o:output.color p:output.color", ""),
		`node "o": unknown type "output.normal"`:           raw("o:output.normal a:uv", "a>o.normal"),
		`node "o": has no input "colour"`:                  raw("o:output.color a:surface", "a>o.colour"),
		`node "sin1": has no input "x"; its inputs are: a`: sprite(n("sin", with{"x": 1})),
		`node "wobble1": unknown type "wobble"`:            sprite(n("wobble", nil)),
		`node "surface1": has no output "rgb"`:             sprite(n("surface:rgb", nil)),
		`node "split1": has no output "z"`:                 sprite(n("split:z", with{"value": two})),
		`node "split1": has no output "value"`:             sprite(n("split", with{"value": two})),
		`node "add1": input "a" is a vec2, and another`:    sprite(n("add", with{"a": two, "b": three})),
		`node "mix1": input "t" is a vec2, and another`:    sprite(n("mix", with{"a": three, "t": two})),
		`node "dot1": input "b" takes a vector`:            sprite(n("dot", with{"a": two, "b": 1})),
		`node "length1": input "a" takes a vector`:         sprite(n("length", with{"a": 1})),
		`node "cross1": input "a" takes a vec3, not a`:     sprite(n("cross", with{"a": two, "b": two})),
		`node "vec31": input "y" takes a float, not a`:     sprite(n("vec3", with{"y": two})),
		`node "fbm1": input "pos" takes a vec2 or a vec3`:  sprite(n("fbm", with{"pos": 1})),
		`node "swizzle1": the mask "xz" does not fit`:      sprite(n("swizzle", with{"value": two, ".mask": "xz"})),
		`node "swizzle1": the mask "xg" does not fit`:      sprite(n("swizzle", with{"value": two, ".mask": "xg"})),
		`node "swizzle1": the mask "xxxxx" does not fit`:   sprite(n("swizzle", with{"value": two, ".mask": "xxxxx"})),
		`node "output.color0": takes a vec4 or a vec3`:     sprite(two),
		`node "output.position0": takes a vec3, not a`:     moved(1),
		`node "uniform1": a knob cannot be named "time"`:   sprite(knob("time", "f32")),
		`cannot be named "resolution"`:                     sprite(knob("resolution", "f32")),
		`node "uniform1": unknown knob type "mat4"`:        sprite(knob("a", "mat4")),
		`node "uniform3": knob "k" is a vec3 here and a`:   sprite(n("add", with{"a": knob("k", "f32"), "b": knob("k", "vec3<f32>")})),
		`node "const.vec31": want a number, found "1"`:     sprite(n("const.vec3", with{".value": []string{"1"}})),
		`node "const.vec31": 1e+30 is beyond the limit`:    sprite(vec{1e30, 0, 0}),
		`node "surface1024": the graph has more than`:      chain(shadergraph.MaxNodes + 1),
	}
	for _, kind := range strings.Fields("shine envUv mapSample") {
		tests[fmt.Sprintf(`node "%s1": the type %[1]q is not supported`, kind)] = mesh(n(kind, nil))
	}
	for _, kind := range strings.Fields("normalize length distance dot cross reflect clamp step smoothstep combine.rgba swizzle split simplexNoise fbm cellularNoise celShade") {
		tests[fmt.Sprintf(`node "%s1": input "`, kind)] = sprite(n(kind, nil))
	}
	for _, stage := range []struct {
		name, kinds string
		graph       func(any) string
	}{
		{"a sprite's colour", "worldNormal worldPos viewDir light emissive fresnel vertexPosition vertexNormal vertexColor", sprite},
		{"a mesh's colour", "vertexPosition vertexNormal", mesh},
		{"a mesh's position", "surface textureSample worldNormal worldPos viewDir light emissive fresnel", moved},
	} {
		for kind := range strings.FieldsSeq(stage.kinds) {
			tests[fmt.Sprintf(`node "%s1": %[1]q cannot be used for %s`, kind, stage.name)] = stage.graph(n(kind, nil))
		}
	}
	for want, text := range tests {
		_, doc := compile(t, text)
		if assert.ErrorContains(t, doc.Err(), want) {
			assert.Regexp(t, `^a\.shader:\d+:\d+: `, doc.Err().Error())
		}
	}
}

func TestTheLargestGraphBuildsEachNodeOnce(t *testing.T) {
	shader, doc := compile(t, chain(shadergraph.MaxNodes))

	require.NoError(t, doc.Err())
	assert.Equal(t, shadergraph.MaxNodes-2, strings.Count(string(shader.Kage), " + v"))
}

func TestOnlyWhatReachesAnOutputIsBuilt(t *testing.T) {
	loose := []*graphtest.Node{n("uniform", nil), n("dot", nil), n("light", nil), n("wobble", nil), graphtest.Position(n("fresnel", nil))}

	shader, doc := compile(t, graphtest.File("sprite2d", append(loose, n("output.color", nil))...))

	require.NoError(t, doc.Err())
	assert.Equal(t, &shadergraph.Shader{}, shader)
	require.Len(t, doc.Warnings(), 1)
	assert.Contains(t, doc.Warnings()[0], `node "wobble3" has the unknown type "wobble"`)
}

func TestOddParametersWarn(t *testing.T) {
	for want, node := range map[string]*graphtest.Node{
		`params.valeu: unknown member`:                  n("const.vec3", with{".valeu": 1}),
		`params.a: ignored: this type of node has no`:   n("sin", with{".a": 1}),
		`found "#f00"; using [1 1 1 1]`:                 n("const.color", with{".value": "#f00"}),
		`a whole number from 1 to 8, found 20; using 8`: n("fbm", with{"pos": vec{0, 0}, ".octaves": 20}),
	} {
		_, doc := compile(t, sprite(n("mul", with{"a": n("length", with{"a": n("swizzle", with{"value": node, ".mask": "xx"})}), "b": vec{1, 1, 1}})))

		require.NoError(t, doc.Err())
		assert.Contains(t, strings.Join(doc.Warnings(), "\n"), want)
	}
}

func TestBothStagesShareKnobsAndNoNameReachesTheKage(t *testing.T) {
	const sly = "x float }\nfunc injected() {"
	first := n("uniform", with{".name": sly, ".type": "vec3<f32>", ".value": vec{1, 2}})
	second := n("uniform", with{".value": vec{5, 6}})
	shader, doc := compile(t, graphtest.File("mesh3d", graphtest.Color(first), graphtest.Position(n("mul", with{"a": second, "b": first}))))
	require.NoError(t, doc.Err())

	assert.Equal(t, []shadergraph.Knob{
		{Name: sly, Uniform: "Knob0", Default: []float32{1, 2, 2}}, {Name: "param", Uniform: "Knob1", Default: []float32{5}},
	}, shader.Knobs)
	assert.NotContains(t, string(shader.Kage), "injected")
	var m shadergraph.Mover
	m.Begin(shader.Position, shadergraph.Frame{Knobs: []float32{1, 2, 3, 10}})
	assert.Equal(t, [3]float32{10, 20, 30}, m.Move([3]float32{}, [3]float32{}, [2]float32{}, [4]float32{}))
}

func TestThePositionStageReadsItsVertexAndFrame(t *testing.T) {
	pick := func(kind, mask string) *graphtest.Node {
		return n("swizzle", with{"value": n(kind, nil), ".mask": mask})
	}
	for node, want := range map[*graphtest.Node][3]float32{
		n("vertexPosition", nil):                            {1, 2, 3},
		n("vertexNormal", nil):                              {4, 5, 6},
		pick("uv", "xyx"):                                   {7, 8, 7},
		pick("vertexColor", "rba"):                          {9, 11, 12},
		pick("time", "xxx"):                                 {13, 13, 13},
		pick("resolution", "xyx"):                           {14, 15, 14},
		n("div", with{"a": n("vertexNormal", nil), "b": 0}): {1, 2, 3},
		n("sqrt", with{"a": vec{1, -1, 1}}):                 {1, 2, 3},
	} {
		shader, doc := compile(t, moved(node))
		require.NoError(t, doc.Err())
		var m shadergraph.Mover
		move := func() [3]float32 {
			m.Begin(shader.Position, shadergraph.Frame{Seconds: 13, Width: 14, Height: 15})
			m.Move([3]float32{}, [3]float32{}, [2]float32{}, [4]float32{})
			return m.Move([3]float32{1, 2, 3}, [3]float32{4, 5, 6}, [2]float32{7, 8}, [4]float32{9, 10, 11, 12})
		}

		assert.Equal(t, want, move())
		assert.Zero(t, testing.AllocsPerRun(3, func() { move() }))
	}
}

// FuzzGraph holds that a refusal has its place, and that what is accepted parses and runs.
func FuzzGraph(f *testing.F) {
	wave := n("mix", with{
		"a": n("fbm", with{"pos": n("uv", nil), ".octaves": 2}), "t": n("split:y", with{"value": n("vertexColor", nil)}),
		"b": n("swizzle", with{"value": n("uniform", with{".name": "k", ".type": "vec2<f32>", ".value": vec{1, 2}}), ".mask": "xyx"}),
	})
	f.Add(graphtest.File("mesh3d", graphtest.Color(wave), graphtest.Position(wave)))
	f.Add(raw("o:output.color a:textureSample b:div", "b>o.color a>b.a"))
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := jsondoc.Parse("a.shader", []byte(text))
		if err != nil {
			return
		}
		shader := shadergraph.Compile(doc)
		if doc.Err() != nil {
			require.Regexp(t, `^a\.shader:\d+:\d+: `, doc.Err().Error())
			return
		}
		if shader.Kage != nil {
			_, err := parser.ParseFile(token.NewFileSet(), "", shader.Kage, 0)
			require.NoError(t, err)
		}
		if shader.Position != nil {
			var m shadergraph.Mover
			m.Begin(shader.Position, shadergraph.Frame{Knobs: make([]float32, 4*len(shader.Knobs))})
			require.NotContains(t, fmt.Sprint(m.Move([3]float32{1}, [3]float32{}, [2]float32{}, [4]float32{})), "N")
		}
	})
}
