package mesh

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

// Billboard is a blended rectangle that faces the camera.
type Billboard struct {
	// At is its middle.
	At            asset.Vec3
	Width, Height float64
	// Angle is in radians, clockwise on the screen.
	Angle float64
	// UV is the texture position of its top left, top right, bottom right and bottom left corners.
	UV [4][2]float32
	// Color has straight alpha.
	Color [4]float32
}

// AddBillboard adds a billboard, if it can be seen.
func (f *Frame[V]) AddBillboard(look int, b *Billboard) {
	w := writer[V]{list: &f.blended, view: f.Lens.frustum()}
	at := f.Lens.fromWorld.Point(b.At)
	z := float32(at.Z)
	if !(z >= w.view.near && z <= w.view.far) {
		return
	}
	sin, cos := math.Sincos(b.Angle)
	var corners [4]corner
	all, some := ^uint32(0), uint32(0)
	for i, sign := range [...][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		x, y, c := sign[0]*b.Width*f.Lens.Focal/2, sign[1]*b.Height*f.Lens.Focal/2, &corners[i]
		c.x, c.y, c.z = float32(at.X+x*cos-y*sin), float32(at.Y+x*sin+y*cos), z
		c.traits = traits{b.UV[i], b.Color, narrow(Scale(f.Lens.Forward, -1))}
		w.view.place(&c.point)
		beyond := w.view.offScreen(&c.point)
		all, some = all&beyond, some|beyond
	}
	if all != 0 || some&unusable != 0 {
		return
	}
	s := w.open(look, ownSpan)
	w.base, s.distance = s.firstVertex, z
	w.fan(corners[:])
	w.close()
	f.nearest, f.farthest = min(f.nearest, z), max(f.farthest, z)
}
