package render

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mesh"
	"github.com/sameframe/sameframe/render/internal/particle"
)

// Solid is a box along the axes that 3D particles collide with. Any side may be at infinity.
type Solid struct{ Min, Max asset.Vec3 }

// Floor returns the solid of everything below a height.
func Floor(y float64) Solid {
	far := math.Inf(1)
	return Solid{asset.Vec3{X: -far, Y: -far, Z: -far}, asset.Vec3{X: far, Y: y, Z: far}}
}

// Start3D is [Effects.Start] for a 3D effect, which [Space.Effects] draws.
func (fx *Effects) Start3D(effect *asset.Handle[*asset.Particles], at asset.Vec3) *Emitter {
	return (*Emitter)(fx.system.Start3D(effect, at))
}

// SetSolids3D gives the boxes and floors that 3D particles with a collision rule meet.
func (fx *Effects) SetSolids3D(solids ...Solid) {
	fx.system.Solids3D = fx.system.Solids3D[:0]
	for _, s := range solids {
		fx.system.Solids3D = append(fx.system.Solids3D, particle.Solid{
			Low: [3]float64{s.Min.X, s.Min.Y, s.Min.Z}, High: [3]float64{s.Max.X, s.Max.Y, s.Max.Z},
		})
	}
}

// Place moves, turns and scales the emitter, in place of MoveTo and Aim. The whole
// transform places a birth. Only its rotation turns the heading, and its mean scale
// multiplies speed and size. A child effect takes the rotation alone.
func (e *Emitter) Place(t Transform) {
	e.inner().Place(t.matrix(), [3]bool{t.Scale.X < 0, t.Scale.Y < 0, t.Scale.Z < 0})
}

// Effects draws every running 3D effect, as squares that face the camera. They are
// unlit, hidden by what is solid, and blended from far to near.
//
// Of the style, only Hidden, Color, Additive, Smooth and Recolor apply.
func (s *Space) Effects(fx *Effects, style Style) {
	s.r.warnOfRefused(fx)
	for _, e := range fx.system.Emitters() {
		s.Emitter((*Emitter)(e), style)
	}
}

// Emitter is [Space.Effects] for one effect and its children.
func (s *Space) Emitter(e *Emitter, style Style) {
	s.mustBeOpen()
	if style.Hidden || !e.inner().ThreeD() {
		return
	}
	style.Color.ScaleWithColorScale(premultiplied(e.inner().Tint()))
	if effect, ready := e.inner().Effect().Get(); ready && style.Color.A() > 0 {
		s.particles(e.inner(), effect, &style)
	}
	for _, child := range e.inner().Children() {
		if child != nil {
			s.Emitter((*Emitter)(child), style)
		}
	}
}

func (s *Space) particles(e *particle.Emitter, effect *asset.Particles, style *Style) {
	frames := s.r.framesOf(e.Effect().Path(), effect)
	if frames == nil && (effect.Texture != nil || effect.Atlas != nil) {
		return
	}
	fade := style.Color.A()
	tint := [4]float32{style.Color.R() / fade, style.Color.G() / fade, style.Color.B() / fade, fade}
	var current *ebiten.Image
	look := -1
	for p := range e.Looks(effect) {
		// Spin is counter-clockwise where +y is up.
		b := mesh.Billboard{At: asset.Vec3{X: p.X, Y: p.Y, Z: p.Z}, Width: p.Size, Height: p.Size, Angle: -p.Angle}
		for i, channel := range [...]float64{p.Color.R, p.Color.G, p.Color.B, p.Color.A} {
			b.Color[i] = float32(channel) * tint[i]
		}
		var texture *ebiten.Image
		if frames != nil {
			var g region
			var canvas image.Point
			if texture, g, canvas = s.r.locate(frameAt(frames, p.Age), style.Recolor); texture == nil {
				continue
			}
			s.fit(&b, texture.Bounds(), g, canvas)
		}
		if look < 0 || texture != current {
			current, look = texture, s.unlit(texture, style.Additive || effect.Additive, style.Smooth)
		}
		s.frame.AddBillboard(look, &b)
	}
}

// fit makes a billboard as wide as a frame's canvas show the frame's region, which may be trimmed and rotated.
func (s *Space) fit(b *mesh.Billboard, texture image.Rectangle, g region, canvas image.Point) {
	pixel := b.Width / float64(canvas.X)
	b.Width, b.Height = float64(g.w)*pixel, float64(g.h)*pixel
	offCentre := placed(0, 0, pixel/2, pixel/2, b.Angle)
	right, down := offCentre.apply(float64(2*g.offsetX+g.w)-float64(canvas.X), float64(2*g.offsetY+g.h)-float64(canvas.Y))
	b.At = mesh.Add(b.At, mesh.Sub(mesh.Scale(s.frame.Lens.Right, right), mesh.Scale(s.frame.Lens.Up, down)))

	w, h, turn := g.w, g.h, 0
	if g.rotated {
		w, h, turn = h, w, 1
	}
	stored := [4][2]int32{{0, 0}, {w, 0}, {w, h}, {0, h}}
	for i := range b.UV {
		corner := image.Pt(int(g.x+stored[(i+turn)%4][0]), int(g.y+stored[(i+turn)%4][1])).Sub(texture.Min)
		b.UV[i] = [2]float32{float32(corner.X) / float32(texture.Dx()), float32(corner.Y) / float32(texture.Dy())}
	}
}
