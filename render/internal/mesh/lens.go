package mesh

import (
	"cmp"
	"math"

	"github.com/sameframe/sameframe/asset"
)

// Camera has the fields and defaults of render.Camera3D.
type Camera struct {
	At, Target, Up asset.Vec3
	FOV, Height    float64
	Near, Far      float64
}

// Lens is a camera aimed at an image of a given size.
//
// It maps the world to lens space, where z is the distance in front of the
// camera, and x and y are pixels right and down from the image's middle: at a
// distance of 1, or at any distance if the lens is orthographic.
type Lens struct {
	At, Right, Up, Forward asset.Vec3
	// Focal is the pixels that one unit covers in lens space.
	Focal                 float64
	HalfWidth, HalfHeight float64
	Near, Far             float64
	Orthographic          bool

	fromWorld Matrix
}

// Lens aims the camera at an image of width by height pixels.
func (c Camera) Lens(width, height int) Lens {
	l := Lens{
		At: c.At, Forward: Unit(Sub(c.Target, c.At), asset.Vec3{Z: -1}),
		HalfWidth: float64(width) / 2, HalfHeight: float64(height) / 2,
		Near: cmp.Or(c.Near, 0.1), Far: cmp.Or(c.Far, 1000), Orthographic: c.Height != 0,
	}
	// Looking straight along Up, any other direction has to serve.
	for _, up := range [...]asset.Vec3{c.Up, {Y: 1}, {Z: l.Forward.Y}} {
		if right := Cross(l.Forward, Unit(up, up)); Dot(right, right) > 1e-18 {
			l.Right = Unit(right, right)
			break
		}
	}
	l.Up = Cross(l.Right, l.Forward)
	if l.Orthographic {
		l.Focal = float64(height) / c.Height
	} else {
		l.Focal = l.HalfHeight / math.Tan(cmp.Or(c.FOV, 60)*math.Pi/360)
	}
	for i, axis := range [...]asset.Vec3{Scale(l.Right, l.Focal), Scale(l.Up, -l.Focal), l.Forward} {
		l.fromWorld[i] = [4]float64{axis.X, axis.Y, axis.Z, -Dot(axis, c.At)}
	}
	return l
}

// Usable is false if the camera's numbers make no picture.
func (l *Lens) Usable() bool {
	sum := l.fromWorld[0][3] + l.fromWorld[1][3] + l.fromWorld[2][3]
	return math.Abs(sum) < math.MaxFloat64 && l.Focal > 1e-6 && l.Near < l.Far && (l.Near > 0 || l.Orthographic)
}

// Project returns a point's pixel from the image's corner, and whether it is between the near and far planes.
func (l *Lens) Project(p asset.Vec3) (x, y float64, inRange bool) {
	p = l.fromWorld.Point(p)
	w := 1.0
	if !l.Orthographic {
		w = max(p.Z, l.Near)
	}
	return l.HalfWidth + p.X/w, l.HalfHeight + p.Y/w, p.Z >= l.Near && p.Z <= l.Far
}
