package asset

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/say"
)

const maxShaderSize = 1 << 20

const effectSignature = "func Effect(surface, paint vec4, uv vec2, normal, position, view, light, emissive vec3) vec4"

// Family is what a shader is applied to.
type Family string

// The families.
const (
	Sprite2D Family = "sprite2d" // one sprite
	Post     Family = "post"     // the whole picture
	Mesh3D   Family = "mesh3d"   // a model's parts
)

// Shader is a Kage program with its knobs, as written or made from a node graph.
// Its syntax is checked; compiling is the renderer's job.
type Shader struct {
	Family Family
	// Source defines Fragment, or for [Mesh3D] Effect. A graph with no colour wired has none, and keeps the built-in look.
	Source []byte
	Knobs  []Knob // in the order they first appear
	// Position is nil but for a mesh3d graph with a position wired.
	Position *PositionStage
}

// Knob is a value that a game may change, declared by a line "// @uniform name: type = values",
// or by a graph's uniform node.
type Knob struct {
	Name    string    // as in the directive or the node
	Uniform string    // the Kage variable: Name with a capital first letter, or for a graph a generated one
	Default []float32 // 1 number for f32, 2 to 4 for a vector
}

// Uniforms returns a fresh map of the knobs' defaults by Kage variable, in the form Ebitengine takes.
func (s *Shader) Uniforms() map[string]any {
	uniforms := make(map[string]any, len(s.Knobs))
	for _, knob := range s.Knobs {
		uniforms[knob.Uniform] = slices.Clone(knob.Default)
	}
	return uniforms
}

var (
	errNotKage = fmt.Errorf("WGSL and GLSL are %w, because Ebitengine compiles only Kage; "+
		"write a .kage file with the same @shader and @uniform lines", ErrUnsupported)

	directivePattern = regexp.MustCompile(`^\s*//\s*@(\w+)(.*)`)
	knobPattern      = regexp.MustCompile(`^([\pL_][\pL\d_]*)\s*:([^=]+)=(.+)$`)
	foreignPattern   = regexp.MustCompile(`(?m)^\s*(#version\s|(@\w+\s+)?fn\s+\w+\s*\(|(void|vec4)\s+\w+\s*\()`)
)

// Shader loads a .kage file, or a .shader node graph.
func (l *Loader) Shader(name string, options ...Option) *Handle[*Shader] {
	return load(l, "shader", name, options, func(j *job) (*Shader, error) {
		if extension(j.path) == ".shader" {
			return j.readShaderGraph()
		}
		if slices.Contains([]string{".wgsl", ".glsl", ".frag", ".vert"}, extension(j.path)) {
			return nil, errNotKage
		}
		source, err := j.readText()
		if err != nil {
			return nil, err
		}
		if len(source) > maxShaderSize {
			return nil, fmt.Errorf("the shader is larger than the limit of %d MiB", maxShaderSize>>20)
		}
		reader := shaderReader{Shader: &Shader{Family: Sprite2D, Source: source}, places: map[string]int{}}
		number := 0
		for line := range strings.Lines(string(source)) {
			number++
			if err := reader.directive(line); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", j.name, number, err)
			}
		}
		return reader.Shader, j.checkKage(reader.Shader)
	})
}

type shaderReader struct {
	*Shader
	places map[string]int // a knob's index, by Kage variable
}

func (r *shaderReader) directive(line string) error {
	match := directivePattern.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	switch rest := strings.TrimSpace(match[2]); strings.ToLower(match[1]) {
	case "wgsl", "glsl":
		return errNotKage
	case "shader":
		r.Family = Family(strings.ToLower(rest))
		if r.Family != Sprite2D && r.Family != Post && r.Family != Mesh3D {
			return fmt.Errorf("unknown shader family %.40q; use sprite2d, mesh3d or post", rest)
		}
	case "uniform":
		knob, err := parseKnob(rest)
		if err != nil {
			return err
		}
		if place, repeated := r.places[knob.Uniform]; repeated {
			r.Knobs[place] = knob
		} else {
			r.places[knob.Uniform], r.Knobs = len(r.Knobs), append(r.Knobs, knob)
		}
	}
	return nil
}

func parseKnob(text string) (Knob, error) {
	match := knobPattern.FindStringSubmatch(text)
	if match == nil {
		return Knob{}, fmt.Errorf("malformed knob %.80q; write it as // @uniform name: vec2<f32> = 0, 1", text)
	}
	name, kind := match[1], strings.Join(strings.Fields(match[2]), "")
	count := slices.Index([]string{"f32", "vec2<f32>", "vec3<f32>", "vec4<f32>"}, kind) + 1
	if count == 0 {
		return Knob{}, fmt.Errorf("knob %s has the unknown type %.40q; use f32, vec2<f32>, vec3<f32> or vec4<f32>", name, kind)
	}
	first, size := utf8.DecodeRuneInString(name)
	knob := Knob{Name: name, Uniform: string(unicode.ToUpper(first)) + name[size:]}
	for field := range strings.SplitSeq(match[3], ",") {
		v, ok := parseDecimal(strings.TrimSpace(field))
		if !ok || math.Abs(v) > math.MaxFloat32 {
			return Knob{}, fmt.Errorf("knob %s: %.40q is not a number; put commas between the numbers", name, strings.TrimSpace(field))
		}
		knob.Default = append(knob.Default, float32(v))
	}
	if len(knob.Default) != count {
		return Knob{}, fmt.Errorf("knob %s is %s, which takes %d numbers, not %d", name, kind, count, len(knob.Default))
	}
	return knob, nil
}

// checkKage finds the mistakes that would otherwise show only while drawing. Kage has Go's syntax.
func (j *job) checkKage(shader *Shader) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", shader.Source, parser.SkipObjectResolution)
	if err != nil {
		if foreignPattern.Match(shader.Source) {
			return errNotKage
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			return fmt.Errorf("%s:%d:%d: not valid Kage: %s", j.name, list[0].Pos.Line, list[0].Pos.Column, say.Text(list[0].Msg))
		}
		return err
	}
	functions, variables := map[string]bool{}, map[string]string{}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			functions[decl.Name.Name] = true
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR && spec.Type != nil {
					kind := types.ExprString(spec.Type)
					for _, name := range spec.Names {
						variables[name.Name] = kind
					}
				}
			}
		}
	}
	switch {
	case functions["Vertex"]:
		return fmt.Errorf("a Vertex function is %w; to move vertices, use a .shader graph's output.position", ErrUnsupported)
	case shader.Family == Mesh3D && (!functions["Effect"] || functions["Fragment"]):
		return errors.New("a mesh3d shader has no Fragment function, but " + effectSignature)
	case shader.Family != Mesh3D && !functions["Fragment"]:
		return errors.New("the shader has no Fragment function; add one, or for an Effect function mark it // @shader mesh3d")
	}
	for _, knob := range shader.Knobs {
		want := [...]string{"float", "vec2", "vec3", "vec4"}[len(knob.Default)-1]
		if got, declared := variables[knob.Uniform]; !declared {
			j.warn("knob %s does nothing; declare var %s %s", knob.Name, knob.Uniform, want)
		} else if got != want {
			return fmt.Errorf("knob %s needs var %s %s, but the variable is %.40q", knob.Name, knob.Uniform, want, got)
		}
	}
	return nil
}
