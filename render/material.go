package render

import (
	"fmt"
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/shadergraph"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render/internal/kage"
	"github.com/sameframe/sameframe/sim"
)

// Material is a shader with values for its knobs. Many may share one shader.
// While that is loading, or if it failed or does not compile, things are drawn
// as if they had no material.
type Material struct {
	shader *asset.Handle[*asset.Shader]
	knobs  []setting
	// revision rises with each change, so that a batch can tell.
	revision int
	// checked is false while knobs has a name or length that was not compared with the shader's.
	checked bool
}

type setting struct {
	name   string
	values []float32
}

// NewMaterial returns a material with every knob at its default.
func NewMaterial(shader *asset.Handle[*asset.Shader]) *Material { return &Material{shader: shader} }

// Set changes a knob, by the name in its @uniform line or uniform node, for what is drawn from
// now on. It works before the shader has arrived. An unknown knob, or the wrong
// number of values, is a warning when the material is drawn, and has no effect.
func (m *Material) Set(knob string, values ...float32) {
	s := m.setting(knob)
	if s == nil {
		m.knobs, m.checked = append(m.knobs, setting{name: knob}), false
		s = &m.knobs[len(m.knobs)-1]
	}
	if !slices.Equal(s.values, values) {
		m.checked = m.checked && len(s.values) == len(values)
		s.values = append(s.values[:0], values...)
		m.revision++
	}
}

func (m *Material) setting(name string) *setting {
	for i := range m.knobs {
		if m.knobs[i].name == name {
			return &m.knobs[i]
		}
	}
	return nil
}

// appendKnobs appends the value of each of the shader's knobs, in order.
func (m *Material) appendKnobs(dst []float32, shader *asset.Shader) []float32 {
	for _, knob := range shader.Knobs {
		if s := m.setting(knob.Name); s != nil && len(s.values) == len(knob.Default) {
			dst = append(dst, s.values...)
		} else {
			dst = append(dst, knob.Default...)
		}
	}
	return dst
}

// SetTime sets the seconds that a graph's time node gives from now on. Until it is
// first called, they are those of the tick of the world that was last drawn.
func (r *Renderer) SetTime(seconds float64) { r.graphs.seconds, r.graphs.timeIsSet = seconds, true }

// graphState is what node graphs need besides their knobs.
type graphState struct {
	seconds   float64
	timeIsSet bool
	mover     shadergraph.Mover
	knobs     []float32
}

// follow takes the time from a world that is drawn.
func (r *Renderer) follow(w *sim.World) {
	if !r.graphs.timeIsSet {
		r.graphs.seconds = float64(w.Tick()) / float64(w.Game().Config().Rate)
	}
}

// mover returns nil if the material moves no vertex. The result lasts until the next call.
func (r *Renderer) mover(m *Material, target image.Point) *shadergraph.Mover {
	shader := r.shaderOf(m, asset.Mesh3D)
	if shader == nil || shader.Position == nil {
		return nil
	}
	g := &r.graphs
	g.knobs = m.appendKnobs(g.knobs[:0], shader)
	g.mover.Begin((*shadergraph.Stage)(shader.Position), shadergraph.Frame{
		Seconds: g.seconds, Width: float64(target.X), Height: float64(target.Y), Knobs: g.knobs,
	})
	return &g.mover
}

// program is a compiled shader. The slices in uniforms are parts of values:
// the knobs, and for a graph the time, the resolution, and whether to filter.
type program struct {
	source   *asset.Shader
	shader   *ebiten.Shader
	values   []float32
	uniforms map[string]any
}

// appendValues appends what p.values is to hold for a material, up to the resolution.
func (r *Renderer) appendValues(dst []float32, m *Material, p *program, target image.Point) []float32 {
	return append(m.appendKnobs(dst, p.source), float32(r.graphs.seconds), float32(target.X), float32(target.Y))
}

func (p *program) setSmooth(smooth bool) {
	p.values[len(p.values)-1] = 0
	if smooth {
		p.values[len(p.values)-1] = 1
	}
}

// compile returns an error for every shader that would end the game, now or when it is first drawn.
func compile(source *asset.Shader) (p *program, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p, err = nil, fmt.Errorf("the Kage compiler failed: %v", cause)
		}
	}()
	checked, err := kage.Check(source.Source)
	if err != nil {
		return nil, err
	}
	p = &program{source: source, values: append((&Material{}).appendKnobs(nil, source), 0, 0, 0, 0), uniforms: map[string]any{}}
	rest := p.values
	for _, knob := range source.Knobs {
		if floats, found := checked.Uniforms[knob.Uniform]; found && floats != len(knob.Default) {
			return nil, fmt.Errorf("knob %q has %d numbers, and its variable %d", knob.Name, len(knob.Default), floats)
		}
		p.uniforms[knob.Uniform], rest = rest[:len(knob.Default)], rest[len(knob.Default):]
	}
	for name, values := range map[string][]float32{
		shadergraph.SecondsUniform: rest[:1], shadergraph.ResolutionUniform: rest[1:3], shadergraph.SmoothUniform: rest[3:],
	} {
		if checked.Uniforms[name] == len(values) && p.uniforms[name] == nil {
			p.uniforms[name] = values
		}
	}
	if p.shader, err = ebiten.NewShader(checked.Source); err != nil {
		return nil, err
	}
	return p, nil
}

// shaderOf returns a material's shader, or nil if it has none that is ready and of this family.
func (r *Renderer) shaderOf(m *Material, family asset.Family) *asset.Shader {
	if m == nil {
		return nil
	}
	source, _ := m.shader.Get()
	if source == nil {
		return nil
	}
	if source.Family != family {
		r.warn("shader %q is not used: it is a %s shader; for this, mark it // @shader %s", m.shader.Path(), source.Family, family)
		return nil
	}
	if !m.checked {
		m.checked = true
		for _, s := range m.knobs {
			if err := s.check(source); err != nil {
				r.warn("shader %q: %v", m.shader.Path(), err)
			}
		}
	}
	return source
}

// program returns nil if the built-in shader is to be used.
func (r *Renderer) program(m *Material, family asset.Family) *program {
	source := r.shaderOf(m, family)
	if source == nil || source.Source == nil {
		return nil
	}
	p, known := r.programs[source]
	if !known {
		var err error
		if p, err = compile(source); err != nil {
			r.warn("shader %q does not compile: %s", m.shader.Path(), say.Text(err.Error()))
		}
		r.programs[source] = p
	}
	return p
}

func (s setting) check(shader *asset.Shader) error {
	var names []string
	for _, knob := range shader.Knobs {
		if knob.Name != s.name {
			names = append(names, knob.Name)
		} else if len(knob.Default) != len(s.values) {
			return fmt.Errorf("knob %q takes %d numbers, not %d", s.name, len(knob.Default), len(s.values))
		} else {
			return nil
		}
	}
	return fmt.Errorf("there is no knob %q; its knobs are %s", s.name, say.Known(names))
}
