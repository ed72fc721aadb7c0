package shadergraph

import (
	"math"
	"strings"
)

// vector holds a value of 1 to 4 numbers. The rest are 0.
type vector [4]float64

// stages is a set of the places where a graph runs.
type stages uint8

const (
	spriteColor stages = 1 << iota
	meshColor
	meshPosition
)

type input struct {
	name string
	// size is what the input takes, or 0 for the size of the widest input.
	size     int
	optional bool
	fallback float64
}

// kind is a type of node.
type kind struct {
	inputs []input
	params []string
	// vectorsOnly refuses floats, which otherwise spread over the vector that is wanted.
	vectorsOnly bool
	// only is where it may be used; 0 is anywhere.
	only stages
	// size is that of the result, or 0 for that of the inputs.
	size int
	// kage is the expression, with %[1]s for the first input's variable, and so on.
	kage string
	// run computes the same on the CPU. It is nil for a node that the position stage refuses.
	run func(m *Mover) vector
	// perVertex marks what is read from the vertex.
	perVertex bool
	// build replaces the plain step, for a node that depends on its parameters or on its input's size.
	build func(b *builder, n *node, args []int, out string) int
}

func required(name string) input { return input{name: name} }

func optional(name string, fallback float64) input {
	return input{name: name, optional: true, fallback: fallback}
}

func scalar(name string, fallback float64) input {
	return input{name: name, size: 1, optional: true, fallback: fallback}
}

// catalog returns the kinds by their type, in lower case.
func catalog() map[string]*kind {
	kinds := map[string]*kind{}
	for _, group := range []map[string]*kind{sources(), arithmetic(), geometry(), patterns()} {
		for typeName, k := range group {
			kinds[strings.ToLower(typeName)] = k
		}
	}
	return kinds
}

func sources() map[string]*kind {
	const anyColor = spriteColor | meshColor
	lighting := func(parameter string) *kind { return &kind{only: meshColor, size: 3, kage: parameter} }
	constant := func(fallback ...float64) *kind {
		return &kind{params: []string{"value"}, build: func(b *builder, n *node, _ []int, _ string) int {
			return b.constant(readValue(n, len(fallback), fallback))
		}}
	}
	return map[string]*kind{
		"uv":         {size: 2, kage: "uv", perVertex: true, run: func(m *Mover) vector { return widen(m.uv[:]) }},
		"time":       {size: 1, kage: SecondsUniform, run: func(m *Mover) vector { return vector{m.frame.Seconds} }},
		"resolution": {size: 2, kage: ResolutionUniform, run: func(m *Mover) vector { return vector{m.frame.Width, m.frame.Height} }},
		"surface":    {only: anyColor, size: 4, kage: "surface"},
		"textureSample": {
			only: anyColor, inputs: []input{{name: "uv", size: 2, optional: true}}, size: 4, kage: "TextureAt(%[1]s)",
		},
		"worldNormal": lighting("normal"),
		"worldPos":    lighting("position"),
		"viewDir":     lighting("view"),
		"light":       lighting("light"),
		"emissive":    lighting("emissive"),

		"vertexPosition": {only: meshPosition, size: 3, perVertex: true, run: func(m *Mover) vector { return widen(m.position[:]) }},
		"vertexNormal":   {only: meshPosition, size: 3, perVertex: true, run: func(m *Mover) vector { return widen(m.normal[:]) }},
		"vertexColor": {
			only: meshColor | meshPosition, size: 4, kage: "paint", perVertex: true, run: func(m *Mover) vector { return widen(m.paint[:]) },
		},

		"uniform":     {params: []string{"name", "type", "value"}, build: (*builder).knob},
		"const.float": constant(1),
		"const.vec2":  constant(0, 0),
		"const.vec3":  constant(0, 0, 0),
		"const.vec4":  constant(0, 0, 0, 1),
		"const.color": constant(1, 1, 1, 1),
	}
}

// lanewise is a node that works on each number of its inputs alone.
func lanewise(kage string, f func(a, b, c float64) float64, inputs ...input) *kind {
	return &kind{inputs: inputs, kage: kage, run: func(m *Mover) (out vector) {
		for i := range m.size {
			out[i] = f(m.in[0][i], m.in[1][i], m.in[2][i])
		}
		return out
	}}
}

func arithmetic() map[string]*kind {
	unary := func(kage string, f func(float64) float64, fallback float64) *kind {
		return lanewise(kage, func(a, _, _ float64) float64 { return f(a) }, optional("a", fallback))
	}
	binary := func(kage string, f func(a, b float64) float64, a, b input) *kind {
		return lanewise(kage, func(a, b, _ float64) float64 { return f(a, b) }, a, b)
	}
	a0, a1, b0, b1, value := optional("a", 0), optional("a", 1), optional("b", 0), optional("b", 1), required("value")
	return map[string]*kind{
		"add": binary("%[1]s + %[2]s", func(a, b float64) float64 { return a + b }, a0, b0),
		"sub": binary("%[1]s - %[2]s", func(a, b float64) float64 { return a - b }, a0, b0),
		"mul": binary("%[1]s * %[2]s", func(a, b float64) float64 { return a * b }, a1, b1),
		"div": binary("%[1]s / %[2]s", func(a, b float64) float64 { return a / b }, a1, b1),
		"min": binary("min(%[1]s, %[2]s)", math.Min, a0, b1),
		"max": binary("max(%[1]s, %[2]s)", math.Max, a0, b1),
		"pow": binary("pow(%[1]s, %[2]s)", math.Pow, optional("base", 1), optional("exp", 2)),
		"mod": binary("mod(%[1]s, %[2]s)", func(x, y float64) float64 { return x - y*math.Floor(x/y) }, optional("x", 0), optional("y", 1)),

		"abs":      unary("abs(%[1]s)", math.Abs, 0),
		"floor":    unary("floor(%[1]s)", math.Floor, 0),
		"fract":    unary("fract(%[1]s)", func(a float64) float64 { return a - math.Floor(a) }, 0),
		"sin":      unary("sin(%[1]s)", math.Sin, 0),
		"cos":      unary("cos(%[1]s)", math.Cos, 0),
		"sign":     unary("sign(%[1]s)", func(a float64) float64 { return atLeast(0, a) - atLeast(a, 0) }, 0),
		"sqrt":     unary("sqrt(%[1]s)", math.Sqrt, 1),
		"oneMinus": unary("1.0 - %[1]s", func(a float64) float64 { return 1 - a }, 0),
		"saturate": unary("clamp(%[1]s, 0.0, 1.0)", saturate, 0),

		"clamp": lanewise("clamp(%[1]s, %[2]s, %[3]s)", func(v, lo, hi float64) float64 { return min(max(v, lo), hi) },
			value, optional("lo", 0), optional("hi", 1)),
		"mix":  lanewise("mix(%[1]s, %[2]s, %[3]s)", mix, a0, b1, optional("t", 0.5)),
		"step": binary("step(%[1]s, %[2]s)", atLeast, optional("edge", 0.5), value),
		"smoothstep": lanewise("smoothstep(%[1]s, %[2]s, %[3]s)", func(from, to, v float64) float64 { return ease(saturate((v - from) / (to - from))) },
			optional("edge0", 0), optional("edge1", 1), value),
		"celShade": binary("floor(%[1]s * %[2]s) / %[2]s", func(v, steps float64) float64 { return math.Floor(v*steps) / steps },
			value, optional("steps", 3)),
	}
}

func geometry() map[string]*kind {
	a, b := required("a"), required("b")
	x, y, z := scalar("x", 0), scalar("y", 0), scalar("z", 0)
	gather := func(kage string, inputs ...input) *kind {
		return &kind{inputs: inputs, size: len(inputs), kage: kage, run: func(m *Mover) (out vector) {
			for i := range inputs {
				out[i] = m.in[i][0]
			}
			return out
		}}
	}
	return map[string]*kind{
		"normalize": {inputs: []input{a}, vectorsOnly: true, kage: "normalize(%[1]s)", run: func(m *Mover) vector {
			return vector{}.plus(m.in[0], 1/m.in[0].length())
		}},
		"length": {inputs: []input{a}, vectorsOnly: true, size: 1, kage: "length(%[1]s)", run: func(m *Mover) vector {
			return vector{m.in[0].length()}
		}},
		"distance": {inputs: []input{a, b}, vectorsOnly: true, size: 1, kage: "distance(%[1]s, %[2]s)", run: func(m *Mover) vector {
			return vector{m.in[0].plus(m.in[1], -1).length()}
		}},
		"dot": {inputs: []input{a, b}, vectorsOnly: true, size: 1, kage: "dot(%[1]s, %[2]s)", run: func(m *Mover) vector {
			return vector{m.in[0].dot(m.in[1])}
		}},
		"cross": {
			inputs: []input{{name: "a", size: 3}, {name: "b", size: 3}}, vectorsOnly: true, kage: "cross(%[1]s, %[2]s)",
			run: func(m *Mover) vector {
				a, b := m.in[0], m.in[1]
				return vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
			},
		},
		"reflect": {inputs: []input{required("i"), required("n")}, vectorsOnly: true, kage: "reflect(%[1]s, %[2]s)", run: func(m *Mover) vector {
			return m.in[0].plus(m.in[1], -2*m.in[0].dot(m.in[1]))
		}},
		"fresnel": {
			only: meshColor, inputs: []input{scalar("power", 3)}, size: 1,
			kage: "pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), %[1]s)",
		},

		"vec2": gather("vec2(%[1]s, %[2]s)", x, y),
		"vec3": gather("vec3(%[1]s, %[2]s, %[3]s)", x, y, z),
		"vec4": gather("vec4(%[1]s, %[2]s, %[3]s, %[4]s)", x, y, z, scalar("w", 1)),
		"combine.rgba": {
			inputs: []input{{name: "rgb", size: 3}, scalar("a", 1)}, size: 4, kage: "vec4(%[1]s, %[2]s)",
			run: func(m *Mover) vector { return vector{m.in[0][0], m.in[0][1], m.in[0][2], m.in[1][0]} },
		},
		"swizzle": {inputs: []input{required("value")}, params: []string{"mask"}, build: (*builder).swizzle},
		"split":   {inputs: []input{required("value")}, build: (*builder).split},
	}
}

func patterns() map[string]*kind {
	pos := []input{required("pos")}
	return map[string]*kind{
		"simplexNoise": {inputs: pos, build: func(b *builder, n *node, args []int, _ string) int {
			return b.noise(n, args[0], "graphNoise(%[1]s)", valueNoise)
		}},
		"cellularNoise": {inputs: pos, build: func(b *builder, n *node, args []int, _ string) int {
			return b.noise(n, args[0], "graphCells(%[1]s)", cellularNoise)
		}},
		"fbm": {inputs: pos, params: []string{"octaves"}, build: (*builder).fbm},
	}
}

func widen(numbers []float32) (v vector) {
	for i, number := range numbers {
		v[i] = float64(number)
	}
	return v
}

func (v vector) dot(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] + v[3]*w[3] }

func (v vector) length() float64 { return math.Sqrt(v.dot(v)) }

// plus returns v + w*times.
func (v vector) plus(w vector, times float64) vector {
	return vector{v[0] + w[0]*times, v[1] + w[1]*times, v[2] + w[2]*times, v[3] + w[3]*times}
}

func saturate(v float64) float64 { return min(max(v, 0), 1) }

func mix(a, b, t float64) float64 { return a + (b-a)*t }

func ease(t float64) float64 { return t * t * (3 - 2*t) }

// atLeast is Kage's step: 1 from edge on, and 0 below.
func atLeast(edge, v float64) float64 {
	if v < edge {
		return 0
	}
	return 1
}
