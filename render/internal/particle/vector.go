package particle

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

// vector is x, y and z. A 2D effect leaves z at 0.
type vector [3]float64

func vectorOf(v asset.Vec3) vector { return vector{v.X, v.Y, v.Z} }

func (v vector) plus(w vector) vector { return vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

func (v vector) times(k float64) vector { return vector{v[0] * k, v[1] * k, v[2] * k} }

func (v vector) length() float64 { return math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]) }

func (v vector) cross(w vector) vector {
	return vector{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

// axes is a linear map: where it takes x, y and z.
type axes [3]vector

func unturned() axes { return axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

func (a *axes) apply(v vector) vector {
	return a[0].times(v[0]).plus(a[1].times(v[1])).plus(a[2].times(v[2]))
}

// around returns axes of length 1 at right angles, with z along heading, or up if that is zero.
func around(heading vector) axes {
	z := vector{0, 1, 0}
	if length := heading.length(); length > 0 {
		z = heading.times(1 / length)
	}
	x := z.cross(vector{1, 0, 0})
	if math.Abs(z[0]) > 0.5 {
		x = z.cross(vector{0, 1, 0})
	}
	x = x.times(1 / x.length())
	return axes{x, z.cross(x), z}
}
