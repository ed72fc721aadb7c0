package shadergraph

import (
	_ "embed" // for the Kage that every graph shares
	"fmt"
	"strconv"
	"strings"
)

var (
	//go:embed sprite.kage
	spriteKage string
	//go:embed noise.kage
	noiseKage string
)

// writeKage gives each step a variable. Every step leads to the result, so none is unused, which Kage refuses.
func writeKage(shader *Shader, color *Stage) []byte {
	out := fmt.Appendf(nil, "//kage:unit pixels\npackage main\n\nvar %s float\nvar %s vec2\n", SecondsUniform, ResolutionUniform)
	for _, knob := range shader.Knobs {
		out = fmt.Appendf(out, "var %s %s\n", knob.Uniform, typeName(len(knob.Default)))
	}
	if shader.Mesh {
		out = append(out, "\nfunc Effect(surface, paint vec4, uv vec2, normal, position, view, light, emissive vec3) vec4 {\n"...)
	} else {
		out = append(out, "\nfunc graphColor(surface vec4, uv vec2) vec4 {\n"...)
	}
	for i, s := range color.steps {
		var variables []any
		for _, arg := range s.args {
			variables = append(variables, fmt.Sprint("v", arg))
		}
		out = fmt.Appendf(out, "\tv%d := %s\n", i, fmt.Sprintf(s.kage, variables...))
	}
	out = fmt.Appendf(out, "\treturn clamp(v%d, 0.0, 1.0)\n}\n", color.result)
	if !shader.Mesh {
		out = append(out, spriteKage...)
	}
	if color.noisy {
		out = append(out, noiseKage...)
	}
	return out
}

// literal has a point, or Kage would take it for an int.
func literal(number float64) string {
	text := strconv.FormatFloat(float64(float32(number)), 'f', -1, 32)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
