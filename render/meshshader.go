package render

import (
	"cmp"
	_ "embed" // for the built-in shader
	"fmt"
	"math"
	"regexp"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

//go:embed mesh.kage
var meshSource string

const builtInEffect = `package main

func Effect(surface, paint vec4, uv vec2, normal, position, view, light, emissive vec3) vec4 {
	return vec4(surface.rgb*light+emissive, surface.a)
}
`

// meshStage is a use of mesh.kage, which is compiled once for each.
type meshStage int

const (
	solidDepth meshStage = iota
	cutOutDepth
	meshColor
)

// meshProgramKey has no effect for the built-in look.
type meshProgramKey struct {
	effect *asset.Shader
	stage  meshStage
}

var unitDirective = regexp.MustCompile(`(?m)^[ \t]*//kage:unit\b.*`)

// program returns nil if the effect does not compile. name is for the warning.
func (s *Space) program(key meshProgramKey, name string) *program {
	p, known := s.programs[key]
	if known {
		return p
	}
	whole := asset.Shader{Source: []byte(builtInEffect)}
	if key.effect != nil {
		whole = *key.effect
	}
	// Everything is added at the end, so that an error has its line in the user's file.
	whole.Source = fmt.Appendf(unitDirective.ReplaceAll(whole.Source, nil), "\n//kage:unit pixels\nconst meshStage = %d\n%s", key.stage, meshSource)
	p, err := compile(&whole)
	switch {
	case err == nil:
		s.uniforms.bind(p.uniforms)
	case key.effect == nil:
		panic("render: a built-in shader does not compile: " + err.Error())
	default:
		s.r.warn("shader %q does not compile: %s", name, say.Text(err.Error()))
	}
	s.programs[key] = p
	return p
}

const maxLamps = 8

// meshUniforms are the variables of mesh.kage, which explains them.
type meshUniforms struct {
	viewUniforms
	surfaceUniforms
}

type viewUniforms struct {
	eye, right, down, forward, corner [3]float32
	perspective, fine, lampCount      [1]float32
	depth, fog                        [2]float32
	ambient, fogColor                 [3]float32
	lamps                             [maxLamps * 12]float32
	// lit is whether any light was given.
	lit bool
}

type surfaceUniforms struct {
	tint                                                [4]float32
	emissive, glow                                      [3]float32
	textures, wrap                                      [2]float32
	nearest, cutoff, transparent, fade, additive, unlit [1]float32
}

// blended is whether the surface lets through what is behind it, and so writes no depth.
func (u *surfaceUniforms) blended() bool { return u.transparent[0] == 1 || u.fade[0] < 1 }

// bind makes a program's variables slices of u, so that setting them allocates nothing.
func (u *meshUniforms) bind(uniforms map[string]any) {
	for name, values := range map[string][]float32{
		"Eye": u.eye[:], "Right": u.right[:], "Down": u.down[:], "Forward": u.forward[:], "Corner": u.corner[:],
		"Perspective": u.perspective[:], "Fine": u.fine[:], "Depth": u.depth[:],
		"Ambient": u.ambient[:], "LampCount": u.lampCount[:], "Lamps": u.lamps[:], "Fog": u.fog[:], "FogColor": u.fogColor[:],
		"Tint": u.tint[:], "Emissive": u.emissive[:], "Glow": u.glow[:], "Textures": u.textures[:], "Wrap": u.wrap[:],
		"Nearest": u.nearest[:], "Cutoff": u.cutoff[:],
		"Transparent": u.transparent[:], "Fade": u.fade[:], "Additive": u.additive[:], "Unlit": u.unlit[:],
	} {
		uniforms["Mesh"+name] = values
	}
}

// start sets the camera, with no lights.
func (u *viewUniforms) start(lens *mesh.Lens) {
	right, down := mesh.Scale(lens.Right, 1/lens.Focal), mesh.Scale(lens.Up, -1/lens.Focal)
	*u = viewUniforms{
		eye: floats(lens.At), right: floats(right), down: floats(down), forward: floats(lens.Forward),
		corner:      floats(mesh.Add(mesh.Scale(right, -lens.HalfWidth), mesh.Scale(down, -lens.HalfHeight))),
		perspective: flag(!lens.Orthographic),
	}
}

// light adds a light to the view.
func (s *Space) light(l Light) {
	u := &s.uniforms
	u.lit = true
	color := channels(orWhite(l.Color))
	for i := range color {
		color[i] *= float32(orOne(l.Intensity))
	}
	if l.Kind == AmbientLight {
		for i := range color {
			u.ambient[i] += color[i]
		}
		return
	}
	count := int(u.lampCount[0])
	if count == maxLamps {
		s.r.warn("a view has more than %d lamps; only the first %[1]d shine", maxLamps)
		return
	}
	// No cosine is below these, so a point light has no edge.
	reach, outer, inner := 0.0, -3.0, -2.0
	if l.Kind != DirectionalLight {
		reach = max(cmp.Or(l.Range, 10), 1e-9)
	}
	if l.Kind == SpotLight {
		angle := min(math.Abs(cmp.Or(l.Angle, math.Pi/6)), math.Pi)
		inner = math.Cos(angle * (1 - min(max(l.Penumbra, 0), 1)))
		outer = min(math.Cos(angle), inner-1e-6)
	}
	at, aim := floats(l.At), floats(mesh.Unit(l.Direction, asset.Vec3{Z: -1}))
	*(*[12]float32)(u.lamps[12*count:]) = [12]float32{
		at[0], at[1], at[2], float32(reach), color[0], color[1], color[2], float32(outer), aim[0], aim[1], aim[2], float32(inner),
	}
	u.lampCount[0]++
}

// depthLevels is what four channels of 8 bits add up to.
const depthLevels = 1020

// finishView sets what is known only once everything is in the space.
func (s *Space) finishView() {
	u, lens := &s.uniforms, &s.frame.Lens
	if !u.lit {
		s.light(Light{Intensity: 1.2, Direction: mesh.Add(lens.Forward, mesh.Sub(mesh.Scale(lens.Right, 0.5), mesh.Scale(lens.Up, 0.8)))})
		s.light(Light{Kind: AmbientLight, Intensity: 0.5})
	}
	nearest, farthest := s.frame.Depths()
	u.depth = [2]float32{farthest, depthLevels / (farthest - nearest)}
	if fog := s.view.Fog; fog.Near != 0 || fog.Far != 0 {
		u.fogColor, u.fog = channels(fog.Color), [2]float32{float32(fog.Near), float32(1 / max(fog.Far-fog.Near, 1e-6))}
	}
}

func floats(v asset.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func channels(c asset.Color) [3]float32 { return [3]float32{float32(c.R), float32(c.G), float32(c.B)} }

func flag(set bool) [1]float32 {
	if set {
		return [1]float32{1}
	}
	return [1]float32{}
}
