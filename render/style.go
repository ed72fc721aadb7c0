package render

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Style is how something is drawn. The zero Style draws it as it is. Flips,
// scale and angle work about the pivot, in that order.
type Style struct {
	// Layer is lower for what is further back. It orders what one call draws, or
	// all that is drawn in [Renderer.Layered]. Ties keep their order.
	Layer  int
	Hidden bool

	// OffsetX and OffsetY move it, in the world's pixels.
	OffsetX, OffsetY float64
	// FlipX undoes the FlipX of an entity's placement, if that is set too.
	FlipX, FlipY bool
	// ScaleX and ScaleY are 1 if zero.
	ScaleX, ScaleY float64
	// Angle is in radians, clockwise.
	Angle float64

	// Color multiplies each pixel, to tint or fade.
	Color ebiten.ColorScale
	// Additive adds light in place of covering what is behind.
	Additive bool
	// Smooth filters linearly, and does not snap upright pictures to whole
	// pixels. A Material written in Kage does its own filtering.
	Smooth bool
	// Recolor applies first, then Material.
	Recolor  Recolor
	Material *Material
}

// affine maps (x, y) to (a*x + b*y + tx, c*x + d*y + ty).
type affine struct{ a, b, c, d, tx, ty float64 }

func (m *affine) apply(x, y float64) (float64, float64) {
	return m.a*x + m.b*y + m.tx, m.c*x + m.d*y + m.ty
}

// within returns the map that applies inner first, then m.
func (m *affine) within(inner affine) affine {
	x, y := m.apply(inner.tx, inner.ty)
	return affine{
		m.a*inner.a + m.b*inner.c, m.a*inner.b + m.b*inner.d,
		m.c*inner.a + m.d*inner.c, m.c*inner.b + m.d*inner.d, x, y,
	}
}

// placed scales, then turns, then moves.
func placed(x, y, scaleX, scaleY, angle float64) affine {
	if angle == 0 {
		return affine{a: scaleX, d: scaleY, tx: x, ty: y}
	}
	sin, cos := math.Sincos(angle)
	return affine{cos * scaleX, -sin * scaleY, sin * scaleX, cos * scaleY, x, y}
}

// transform maps offsets from a pivot, which stands at (x, y) in the world, onto the target.
func (r *Renderer) transform(x, y float64, s *Style) affine {
	zoom := orOne(r.Camera.Zoom)
	scaleX, scaleY := orOne(s.ScaleX)*zoom, orOne(s.ScaleY)*zoom
	if s.FlipX {
		scaleX = -scaleX
	}
	if s.FlipY {
		scaleY = -scaleY
	}
	x, y = r.Camera.ToScreen(x+s.OffsetX, y+s.OffsetY)
	return placed(x+r.batch.left, y+r.batch.top, scaleX, scaleY, s.Angle)
}
