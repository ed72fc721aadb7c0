package shadergraph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// maxNumber bounds a parameter, because Ebitengine writes whole floats through an int64.
const maxNumber = 1e18

const maxOctaves = 8

func param(n *node, key string) jsondoc.Value { return n.Get("params").Get(key) }

// textParam takes a blank as the default, as editors save one.
func textParam(n *node, key, fallback string) string {
	v := param(n, key)
	if v.Exists() && v.Kind() != jsondoc.String {
		v.Fail("node %.80q: want a string, found %s", n.id, v)
	}
	return cmp.Or(v.Label(), fallback)
}

func readNumber(n *node, v jsondoc.Value) float64 {
	if v.Kind() != jsondoc.Number {
		v.Fail("node %.80q: want a number, found %s", n.id, v)
		return 0
	}
	number := v.Float()
	if math.Abs(number) > maxNumber {
		v.Fail("node %.80q: %s is beyond the limit of %g", n.id, v, maxNumber)
	}
	return number
}

// readValue cuts the value parameter to size, or repeats its last number.
func readValue(n *node, size int, fallback []float64) []float64 {
	var numbers []float64
	switch v := param(n, "value"); {
	case v.Kind() == jsondoc.Number:
		numbers = []float64{readNumber(n, v)}
	case v.Kind() == jsondoc.List && v.Len() > 0:
		for i, item := range v.Items() {
			if i < size {
				numbers = append(numbers, readNumber(n, item))
			}
		}
	case v.Exists():
		v.Warn("node %.80q: want a number or a list of numbers, found %s; using %v", n.id, v, fallback)
	}
	if numbers == nil {
		numbers = slices.Clone(fallback)
	}
	for len(numbers) < size {
		numbers = append(numbers, numbers[len(numbers)-1])
	}
	return numbers
}

func (b *builder) knob(n *node, _ []int, _ string) int {
	name := textParam(n, "name", "param")
	if name == "time" || name == "resolution" {
		return b.refuse(n, "a knob cannot be named %[1]q; rename it, or use a %[1]s node", name)
	}
	typeText := strings.ToLower(strings.Join(strings.Fields(textParam(n, "type", "f32")), ""))
	size := slices.Index([]string{"f32", "vec2", "vec3", "vec4"}, strings.TrimSuffix(typeText, "<f32>")) + 1
	if size == 0 {
		return b.refuse(n, "unknown knob type %.40q; use f32, vec2<f32>, vec3<f32> or vec4<f32>", typeText)
	}
	offset := 0
	for _, knob := range b.shader.Knobs {
		if knob.Name != name {
			offset += len(knob.Default)
		} else if len(knob.Default) != size {
			return b.refuse(n, "knob %.80q is a %s here and a %s in another node; give it one type", name, typeName(size), typeName(len(knob.Default)))
		} else {
			return b.readKnob(knob, offset)
		}
	}
	knob := Knob{Name: name, Uniform: fmt.Sprint("Knob", len(b.shader.Knobs))}
	for _, number := range readValue(n, size, []float64{1}) {
		knob.Default = append(knob.Default, float32(number))
	}
	b.shader.Knobs = append(b.shader.Knobs, knob)
	return b.readKnob(knob, offset)
}

func (b *builder) readKnob(knob Knob, offset int) int {
	size := len(knob.Default)
	return b.add(step{size: size, kage: knob.Uniform, run: func(m *Mover) vector { return widen(m.frame.Knobs[offset:][:size]) }})
}

func (b *builder) swizzle(n *node, args []int, _ string) int {
	mask, size := strings.ToLower(strings.TrimSpace(textParam(n, "mask", "xy"))), b.steps[args[0]].size
	for _, letters := range []string{"xyzw"[:size], "rgba"[:size]} {
		if len(mask) < 1 || len(mask) > 4 || strings.Trim(mask, letters) != "" {
			continue
		}
		var lanes []int
		for _, letter := range mask {
			lanes = append(lanes, strings.IndexRune(letters, letter))
		}
		return b.pick(args[0], lanes)
	}
	return b.refuse(n, "the mask %.40q does not fit a %s; use 1 to 4 letters of %s, or of %s", mask, typeName(size), "xyzw"[:size], "rgba"[:size])
}

func (b *builder) split(n *node, args []int, out string) int {
	size := b.steps[args[0]].size
	outputs := []string{"x", "y", "z", "w"}[:size]
	lane := slices.Index(outputs, out)
	if lane < 0 {
		return b.refuse(n, "has no output %.80q; those of a %s are %s", out, typeName(size), strings.Join(outputs, ", "))
	}
	return b.pick(args[0], []int{lane})
}

func (b *builder) fbm(n *node, args []int, _ string) int {
	octaves := 4
	if v := param(n, "octaves"); v.Exists() {
		asked := readNumber(n, v)
		octaves = int(min(max(math.Round(asked), 1), maxOctaves))
		if float64(octaves) != asked {
			v.Warn("node %.80q: want a whole number from 1 to %d, found %s; using %d", n.id, maxOctaves, v, octaves)
		}
	}
	return b.noise(n, args[0], fmt.Sprintf("graphFbm(%%[1]s, %d)", octaves), func(at vector) float64 { return fbm(at, octaves) })
}

func (b *builder) noise(n *node, at int, kage string, f func(vector) float64) int {
	switch size := b.steps[at].size; size {
	case 2:
		at = b.add(step{size: 3, args: []int{at}, kage: "vec3(%[1]s, 0.0)", run: func(m *Mover) vector { return m.in[0] }})
	case 1, 4:
		return b.refuse(n, `input "pos" takes a vec2 or a vec3, not a %s`, typeName(size))
	}
	b.noisy = true
	return b.add(step{size: 1, args: []int{at}, kage: kage, run: func(m *Mover) vector { return vector{f(m.in[0])} }})
}
