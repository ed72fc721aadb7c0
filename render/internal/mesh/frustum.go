package mesh

import "math"

// The sides of the view that a point can be beyond.
const (
	beyondLeft = 1 << iota
	beyondRight
	beyondTop
	beyondBottom
	beyondNear
	beyondFar
	// unusable marks a point that is not a number, or too far out to draw.
	unusable

	needsClipping = beyondNear | beyondFar | unusable
)

// maxPixel bounds a coordinate, so that the product of two is still a number.
const maxPixel = 1e18

// point is a vertex in lens space, and on the screen from its middle.
type point struct {
	x, y, z          float32
	screenX, screenY float32
	// perspective is 1/z, or 1 if the lens is orthographic.
	perspective float32
	beyond      uint32
	_           uint32 // Indexing is faster at 32 bytes.
}

// frustum is a lens in the precision of vertices.
type frustum struct {
	halfWidth, halfHeight, near, far float32
	orthographic                     bool
}

func (l *Lens) frustum() frustum {
	return frustum{float32(l.HalfWidth), float32(l.HalfHeight), float32(l.Near), float32(min(l.Far, maxPixel)), l.Orthographic}
}

// project puts points on the screen, and returns the least and the most distance of
// those in range. They are not visible if all are beyond one side.
func (view *frustum) project(points []point) (nearest, farthest float32, visible bool) {
	nearest, farthest = math.MaxFloat32, -math.MaxFloat32
	all, squareWidth, squareHeight := ^uint32(0), view.halfWidth*view.halfWidth, view.halfHeight*view.halfHeight
	for i := range points {
		p, beyond := &points[i], uint32(0)
		if z := p.z; z >= view.near && z <= view.far {
			if z < nearest {
				nearest = z
			}
			if z > farthest {
				farthest = z
			}
			if view.place(p); !(p.screenX*p.screenX <= squareWidth && p.screenY*p.screenY <= squareHeight) {
				beyond = view.offScreen(p)
			}
		} else {
			beyond = view.outOfRange(p)
		}
		p.beyond, all = beyond, all&beyond
	}
	return nearest, farthest, all == 0
}

func (view *frustum) place(p *point) {
	q := float32(1)
	if !view.orthographic {
		q /= p.z
	}
	p.screenX, p.screenY, p.perspective = p.x*q, p.y*q, q
}

// depth is a vertex's Custom3.
func (view *frustum) depth(p *point) float32 {
	if view.orthographic {
		return p.z
	}
	return p.perspective
}

func (view *frustum) outOfRange(p *point) uint32 {
	switch {
	case !(p.x*p.x+p.y*p.y+p.z*p.z < maxPixel*maxPixel):
		return unusable
	case p.z < view.near:
		return beyondNear
	}
	return beyondFar
}

func (view *frustum) offScreen(p *point) (beyond uint32) {
	x, y := p.screenX, p.screenY
	if !(x*x+y*y < maxPixel*maxPixel) {
		return unusable
	}
	if x < -view.halfWidth {
		beyond = beyondLeft
	} else if x > view.halfWidth {
		beyond = beyondRight
	}
	if y < -view.halfHeight {
		beyond |= beyondTop
	} else if y > view.halfHeight {
		beyond |= beyondBottom
	}
	return beyond
}
