package render

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/say"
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

// Set changes a knob, by the name in its @uniform line, for what is drawn from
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

// appendValues appends the value of each of the shader's knobs, in order.
func (m *Material) appendValues(dst []float32, shader *asset.Shader) []float32 {
	for _, knob := range shader.Knobs {
		if s := m.setting(knob.Name); s != nil && len(s.values) == len(knob.Default) {
			dst = append(dst, s.values...)
		} else {
			dst = append(dst, knob.Default...)
		}
	}
	return dst
}

// program is a compiled shader. The slices in uniforms are parts of values.
type program struct {
	source   *asset.Shader
	shader   *ebiten.Shader
	values   []float32
	uniforms map[string]any
}

func compile(source *asset.Shader) (*program, error) {
	shader, err := ebiten.NewShader(source.Source)
	if err != nil {
		return nil, err
	}
	p := &program{source, shader, (&Material{}).appendValues(nil, source), map[string]any{}}
	rest := p.values
	for _, knob := range source.Knobs {
		p.uniforms[knob.Uniform], rest = rest[:len(knob.Default)], rest[len(knob.Default):]
	}
	return p, nil
}

func (r *Renderer) spriteProgram(m *Material) *program { return r.program(m, asset.Sprite2D) }

// program returns nil if the built-in shader is to be used.
func (r *Renderer) program(m *Material, family asset.Family) *program {
	source, _ := m.shader.Get()
	if source == nil {
		return nil
	}
	if source.Family != family {
		r.warn("shader %q is not used: it is a %s shader; for this, mark it // @shader %s", m.shader.Path(), source.Family, family)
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
	if !m.checked {
		m.checked = true
		for _, s := range m.knobs {
			if err := s.check(source); err != nil {
				r.warn("shader %q: %v", m.shader.Path(), err)
			}
		}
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
