package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

// ModelStyle is how a model or a mesh is drawn. The zero ModelStyle draws it as it is.
type ModelStyle struct {
	// Color multiplies the surface, to tint or fade it. Glow is added after lighting, as for the flash of a hit.
	Color ebiten.ColorScale
	Glow  asset.Color
	// Recolor changes the base texture.
	Recolor Recolor
	// Hide names nodes of a model that are not drawn, along with all below them.
	Hide []string
	// Material has a mesh3d shader. The alpha that it returns counts only on a
	// surface that is transparent or has a cutoff, which the next two give to every part.
	Material    *Material
	Transparent bool
	AlphaCutoff float64
}

// Space is what a [Renderer.View] shows. It may be used only until the function that was given it returns.
type Space struct {
	r    *Renderer
	open bool
	view View
	// size is that of the image drawn on.
	size     image.Point
	frame    mesh.Frame[ebiten.Vertex]
	uniforms meshUniforms
	looks    []look
	// knobs holds the values of the looks' materials, as they were when drawn.
	knobs []float32
	// joints is working memory for one part.
	joints []mesh.Matrix
	posing posing

	programs map[meshProgramKey]*program
	textures map[textureKey]*ebiten.Image
	canvases []canvas
}

func newSpace(r *Renderer) *Space {
	return &Space{
		r: r, programs: map[meshProgramKey]*program{}, textures: map[textureKey]*ebiten.Image{},
		posing: posing{costumes: map[costume][]int{}},
	}
}

func (r *Renderer) openSpace() *Space {
	if r.space == nil {
		r.space = newSpace(r)
	}
	if r.batch.depth > 0 || r.space.open {
		panic("render: View makes a picture of its own; call it outside Layered and any other View")
	}
	r.space.open = true
	return r.space
}

func (s *Space) close() { s.open = false }

// start empties the space.
func (s *Space) start(view *View, lens mesh.Lens, size image.Point) {
	// Lights is left out, so that the caller's slice need not be on the heap.
	s.view = View{Camera: view.Camera, Fog: view.Fog, Antialias: view.Antialias}
	s.size, s.looks, s.knobs = size, s.looks[:0], s.knobs[:0]
	s.frame.Start(lens)
	s.uniforms.start(&lens)
	for _, light := range view.Lights {
		s.light(light)
	}
}

// look is all that triangles must share to be drawn in one call.
type look struct {
	surfaceUniforms
	texture, emissiveTexture *ebiten.Image
	// cutOut draws the depth of a surface with holes, and is nil for any other.
	color, cutOut *program
	// knobs is where the material's values start in Space.knobs.
	knobs int
}

// Mesh draws one shape: made in code, or a part of a model, unposed. It keeps
// nothing of geometry, which may change from one call to the next.
func (s *Space) Mesh(geometry *asset.Geometry, surface asset.Surface, transform Transform, style ModelStyle) {
	m := transform.matrix()
	s.mesh(geometry, &surface, &m, &style)
}

func (s *Space) mesh(geometry *asset.Geometry, surface *asset.Surface, m *mesh.Matrix, style *ModelStyle) {
	s.mustBeOpen()
	if geometry == nil {
		return
	}
	if err := mesh.Check(geometry); err != nil {
		s.r.warn("a geometry is not drawn: %v", err)
		return
	}
	s.joints = append(s.joints[:0], *m)
	s.part(&mesh.Instance{Geometry: geometry, Joints: s.joints}, surface, style)
}

// part adds an instance that has its pose, and a geometry that was checked here or by the loader.
func (s *Space) part(in *mesh.Instance, surface *asset.Surface, style *ModelStyle) {
	l, visible := s.surfaceLook(surface, style)
	if !visible {
		return
	}
	in.Look, in.Blended, in.DoubleSided = s.addLook(&l, style.Material), l.blended(), surface.DoubleSided
	if mover := s.r.mover(style.Material, s.size); mover != nil {
		in.Mover = mover
	}
	s.frame.Add(in)
}

func (s *Space) mustBeOpen() {
	if !s.open {
		panic("render: a Space was used outside its View; draw inside the function that is given it")
	}
}

// surfaceLook is not visible if the surface has faded away, or a texture is still loading.
func (s *Space) surfaceLook(surface *asset.Surface, style *ModelStyle) (l look, visible bool) {
	fade, tint := style.Color.A(), orWhite(surface.Tint)
	if !(fade > 0) || loading(surface.Texture) || loading(surface.EmissiveTexture) {
		return l, false
	}
	l.surfaceUniforms = surfaceUniforms{
		tint: [4]float32{
			float32(tint.R) * style.Color.R() / fade, float32(tint.G) * style.Color.G() / fade,
			float32(tint.B) * style.Color.B() / fade, float32(tint.A),
		},
		emissive: channels(surface.Emissive), glow: channels(style.Glow),
		wrap:    [2]float32{float32(surface.Wrap[0]), float32(surface.Wrap[1])},
		nearest: flag(surface.Nearest), transparent: flag(surface.Transparent || style.Transparent), fade: [1]float32{min(fade, 1)},
		cutoff: [1]float32{float32(cmp.Or(style.AlphaCutoff, surface.AlphaCutoff))},
	}
	l.texture, l.textures[0] = s.texture(surface.Texture, style.Recolor)
	l.emissiveTexture, l.textures[1] = s.texture(surface.EmissiveTexture, Recolor{})
	return l, true
}

func loading(picture Picture) bool { return picture != nil && picture.State() == asset.Loading }

// addLook gives l its programs, and returns its number. Neighbours that are alike share one.
func (s *Space) addLook(l *look, material *Material) int {
	var (
		effect *asset.Shader
		name   string
	)
	if shader := s.r.shaderOf(material, asset.Mesh3D); shader != nil && shader.Source != nil {
		effect, name = shader, material.shader.Path()
	}
	if l.color = s.program(meshProgramKey{effect, meshColor}, name); l.color == nil {
		effect, l.color = nil, s.program(meshProgramKey{stage: meshColor}, "")
	}
	if l.cutoff[0] > 0 && !l.blended() {
		l.cutOut = s.program(meshProgramKey{effect, cutOutDepth}, name)
	}
	first := len(s.knobs)
	if effect != nil {
		s.knobs = s.r.appendValues(s.knobs, material, l.color, s.size)
	}
	if last := len(s.looks) - 1; last >= 0 {
		if l.knobs = s.looks[last].knobs; *l == s.looks[last] && slices.Equal(s.knobs[l.knobs:first], s.knobs[first:]) {
			s.knobs = s.knobs[:first]
			return last
		}
	}
	l.knobs = first
	s.looks = append(s.looks, *l)
	return len(s.looks) - 1
}

// The kinds of texture, as mesh.kage numbers them.
const (
	noTexture = iota
	straightTexture
	premultipliedTexture
)

// texture uploads with straight alpha, because a solid surface shows the colour even of a texel that has none.
func (s *Space) texture(picture Picture, recolor Recolor) (texture *ebiten.Image, kind float32) {
	source, _ := picture.Get()
	if source == nil {
		return nil, noTexture
	}
	key := textureKey{picture: picture}
	key.from, key.to = recolor.palettes()
	if own, _ := source.(*ebiten.Image); own != nil && key.to == nil {
		return own, premultipliedTexture
	}
	texture, known := s.textures[key]
	if !known {
		if size := source.Bounds().Size(); s.r.fits(picture.Path(), size) {
			texture = ebiten.NewImage(size.X, size.Y)
			if key.to != nil {
				texture.WritePixels(recolored(source, key.from, key.to).Pix)
			} else {
				texture.WritePixels(straightCopy(source).Pix)
			}
		}
		s.textures[key] = texture
	}
	if texture == nil {
		return nil, noTexture
	}
	return texture, straightTexture
}

// unlit returns the look of billboards. texture is premultiplied, and may be nil.
func (s *Space) unlit(texture *ebiten.Image, additive, smooth bool) int {
	s.mustBeOpen()
	l := look{texture: texture, surfaceUniforms: surfaceUniforms{
		tint: [4]float32{1, 1, 1, 1}, wrap: [2]float32{float32(asset.WrapClamp), float32(asset.WrapClamp)},
		nearest: flag(!smooth), transparent: flag(true), fade: [1]float32{1}, additive: flag(additive), unlit: flag(true),
	}}
	if texture != nil {
		l.textures[0] = premultipliedTexture
	}
	return s.addLook(&l, nil)
}
