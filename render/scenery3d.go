package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

type placedMesh struct {
	*spot
	z           float64
	screenSpace bool
	geometry    *asset.Geometry
	surface     asset.Surface
	style       ModelStyle

	// model is set until it has arrived, for a mesh that is a part of one. source says which part.
	model  *asset.Handle[*asset.Model]
	source scenedoc.Value
	// rest is the part's node, or its joints, in the model's rest pose.
	rest    []mesh.Matrix
	skinned bool
	morphs  []float32
}

type placedLight struct {
	*spot
	Light
}

// Scenery draws the meshes and 3D particles of every copy, and adds their lights
// to the view's. If the view has no fog, it takes the first of theirs.
func (s *Space) Scenery(scenery *Scenery) {
	s.mustBeOpen()
	scenery.eachShown(s.r, func(c *Copy) {
		s.view.Fog = cmp.Or(s.view.Fog, c.fog)
		for _, l := range c.lights {
			l.At = l.space.Point(asset.Vec3{})
			s.light(l.Light)
		}
		for i := range c.meshes {
			s.placedMesh(c, &c.meshes[i])
		}
		for _, e := range c.emitters {
			if e.visible && e.inner().ThreeD() {
				s.Emitter(e.Emitter, Style{Smooth: e.smooth})
			}
		}
	})
}

func (s *Space) placedMesh(c *Copy, m *placedMesh) {
	if model, arrived := m.model.Get(); arrived {
		m.takePart(c, model)
	}
	if m.geometry == nil { // It is still loading, or was warned of.
		return
	}
	at := m.space
	if m.screenSpace {
		eye := s.view.Camera.matrix()
		at = eye.Mul(&at)
	}
	s.joints = s.joints[:0]
	for i := range m.rest {
		s.joints = append(s.joints, at.Mul(&m.rest[i]))
	}
	s.part(&mesh.Instance{Geometry: m.geometry, Joints: s.joints, Skinned: m.skinned, Morphs: m.morphs}, &m.surface, &m.style)
}

// matrix maps the camera's own space, in which it looks along -z, to the world.
func (c Camera3D) matrix() mesh.Matrix {
	z := mesh.Unit(mesh.Sub(c.At, c.Target), asset.Vec3{Z: 1})
	x := mesh.Unit(mesh.Cross(cmp.Or(c.Up, asset.Vec3{Y: 1}), z), asset.Vec3{X: 1})
	y := mesh.Cross(z, x)
	return mesh.Matrix{{x.X, y.X, z.X, c.At.X}, {x.Y, y.Y, z.Y, c.At.Y}, {x.Z, y.Z, z.Z, c.At.Z}}
}

func (b *builder) addMesh(v scenedoc.Value) {
	key, material := v.Get("geometry"), v.Get("material")
	m := placedMesh{
		spot: b.spot(v), z: v.Get("zIndex").FloatOr(0), screenSpace: b.document.Boxes[b.box].ScreenSpace,
		style: ModelStyle{Material: b.material(v)}, model: assetOf[*asset.Model](b, "geometry", key), source: b.parts[key.TextOr("")],
	}
	if m.model == nil {
		m.geometry, _ = assetOf[*asset.Geometry](b, "geometry", key).Get()
		m.rest, m.style.Color = []mesh.Matrix{mesh.Identity()}, premultiplied(tintOf(material))
		wrap := material.Get("wrap")
		m.surface = asset.Surface{
			Texture: b.picture(material.Get("texture")), Emissive: colorOr(material.Get("emissive"), 0),
			Nearest: !material.Get("smooth").BoolOr(true), Transparent: material.Get("transparent").BoolOr(false),
			Wrap: [2]asset.Wrap{wrapOf(cmp.Or(wrap.Get("u"), wrap)), wrapOf(cmp.Or(wrap.Get("v"), wrap))},
		}
	}
	b.meshes = append(b.meshes, m)
}

func wrapOf(v scenedoc.Value) asset.Wrap {
	switch v.Keyword() {
	case "clamp":
		return asset.WrapClamp
	case "mirror":
		return asset.WrapMirror
	}
	return asset.WrapRepeat
}

// takePart makes the mesh a part of a model, with that part's own surface, and where it stands in the file.
func (m *placedMesh) takePart(c *Copy, model *asset.Model) {
	path, name, skip := m.model.Path(), m.source.Get("node").TextOr(""), m.source.Get("occurrence").IntOr(0)
	m.model = nil
	i := slices.IndexFunc(model.Parts, func(p asset.Part) bool {
		if name != "" && p.Name != name {
			return false
		}
		skip--
		return skip < 0
	})
	if i < 0 {
		var names []string
		for _, part := range model.Parts {
			names = append(names, part.Name)
		}
		c.warn("a mesh is not drawn: model %q has no such part %q; its parts are %s", path, name, say.Known(names))
		return
	}
	part := &model.Parts[i]
	var p posing
	for _, pose := range model.AppendPoses(nil, "", 0) {
		p.nodes = append(p.nodes, mesh.FromFixed(&pose))
	}
	m.geometry, m.surface, m.morphs = part.Geometry, part.Surface, model.AppendMorphWeights(nil, part.Node, "", 0)
	if m.rest, m.skinned = []mesh.Matrix{p.nodes[part.Node]}, part.Skeleton != nil; m.skinned {
		m.rest = p.appendJoints(nil, part.Skeleton)
	}
}

func (b *builder) addLight(v scenedoc.Value) {
	// In a Light zero means a default, which here it must not.
	positive := func(key string, fallback float64) float64 { return max(v.Get(key).FloatOr(fallback), 1e-9) }
	kinds := map[string]LightKind{"point": PointLight, "spot": SpotLight, "ambient": AmbientLight}
	at, color := b.spot(v), colorOr(v.Get("color"), 1)
	color.A = 1
	turn := Transform{Rotation: at.local.Rotation}.matrix()
	b.lights = append(b.lights, placedLight{at, Light{
		Kind: kinds[v.Get("kind").Keyword()], Color: color, Intensity: positive("intensity", 1), Direction: turn.Direction(asset.Vec3{Z: -1}),
		Range: positive("range", 10), Angle: positive("angle", math.Pi/6), Penumbra: v.Get("penumbra").FloatOr(0.1),
	}})
}
