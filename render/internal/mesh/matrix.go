package mesh

import (
	"math"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Matrix is an affine map of space: three rows, each ending in its translation.
type Matrix [3][4]float64

// Identity returns the map that changes nothing.
func Identity() Matrix { return Matrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}} }

// FromFixed converts a transform of the simulation's.
func FromFixed(t *fixed.Transform) Matrix {
	return Matrix{
		{t.X.X.Float64(), t.Y.X.Float64(), t.Z.X.Float64(), t.At.X.Float64()},
		{t.X.Y.Float64(), t.Y.Y.Float64(), t.Z.Y.Float64(), t.At.Y.Float64()},
		{t.X.Z.Float64(), t.Y.Z.Float64(), t.Z.Z.Float64(), t.At.Z.Float64()},
	}
}

// Vector converts a vector of the simulation's.
func Vector(v fixed.Vec3) asset.Vec3 {
	return asset.Vec3{X: v.X.Float64(), Y: v.Y.Float64(), Z: v.Z.Float64()}
}

// Compose scales, turns about z, x and y by the angles, in that order, and then moves.
func Compose(at, angles, scale asset.Vec3) Matrix {
	sx, cx := math.Sincos(angles.X)
	sy, cy := math.Sincos(angles.Y)
	sz, cz := math.Sincos(angles.Z)
	return Matrix{
		{(cy*cz + sy*sx*sz) * scale.X, (sy*sx*cz - cy*sz) * scale.Y, sy * cx * scale.Z, at.X},
		{cx * sz * scale.X, cx * cz * scale.Y, -sx * scale.Z, at.Y},
		{(cy*sx*sz - sy*cz) * scale.X, (sy*sz + cy*sx*cz) * scale.Y, cy * cx * scale.Z, at.Z},
	}
}

// Mul returns the map that applies inner first, then m.
func (m *Matrix) Mul(inner *Matrix) (out Matrix) {
	for i := range m {
		a, b, c := m[i][0], m[i][1], m[i][2]
		out[i][0] = a*inner[0][0] + b*inner[1][0] + c*inner[2][0]
		out[i][1] = a*inner[0][1] + b*inner[1][1] + c*inner[2][1]
		out[i][2] = a*inner[0][2] + b*inner[1][2] + c*inner[2][2]
		out[i][3] = a*inner[0][3] + b*inner[1][3] + c*inner[2][3] + m[i][3]
	}
	return out
}

// Point maps a point.
func (m *Matrix) Point(p asset.Vec3) asset.Vec3 {
	return Add(m.Direction(p), asset.Vec3{X: m[0][3], Y: m[1][3], Z: m[2][3]})
}

// Direction maps a vector, which translation does not move.
func (m *Matrix) Direction(v asset.Vec3) asset.Vec3 {
	return asset.Vec3{X: Dot(m.row(0), v), Y: Dot(m.row(1), v), Z: Dot(m.row(2), v)}
}

func (m *Matrix) row(i int) asset.Vec3 { return asset.Vec3{X: m[i][0], Y: m[i][1], Z: m[i][2]} }

// normals returns the map that keeps normals square to their surface under
// uneven scale, of about unit size, and whether m mirrors.
func (m *Matrix) normals() (out [9]float32, mirrors bool) {
	x, y, z := Cross(m.row(1), m.row(2)), Cross(m.row(2), m.row(0)), Cross(m.row(0), m.row(1))
	size := math.Sqrt((Dot(x, x) + Dot(y, y) + Dot(z, z)) / 3)
	if size == 0 {
		return out, false
	}
	if mirrors = Dot(m.row(0), x) < 0; mirrors {
		size = -size
	}
	for i, row := range [...]asset.Vec3{x, y, z} {
		*(*[3]float32)(out[3*i:]) = narrow(Scale(row, 1/size))
	}
	return out, mirrors
}

// Add returns a + b.
func Add(a, b asset.Vec3) asset.Vec3 { return asset.Vec3{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z} }

// Sub returns a - b.
func Sub(a, b asset.Vec3) asset.Vec3 { return asset.Vec3{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z} }

// Scale returns v times k.
func Scale(v asset.Vec3, k float64) asset.Vec3 { return asset.Vec3{X: v.X * k, Y: v.Y * k, Z: v.Z * k} }

// Dot returns the dot product.
func Dot(a, b asset.Vec3) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the right-handed cross product.
func Cross(a, b asset.Vec3) asset.Vec3 {
	return asset.Vec3{X: a.Y*b.Z - a.Z*b.Y, Y: a.Z*b.X - a.X*b.Z, Z: a.X*b.Y - a.Y*b.X}
}

// Unit returns v at length 1, or fallback if it has no length.
func Unit(v, fallback asset.Vec3) asset.Vec3 {
	if length := math.Sqrt(Dot(v, v)); length > 0 {
		return Scale(v, 1/length)
	}
	return fallback
}

func narrow(v asset.Vec3) [3]float32 { return [3]float32{float32(v.X), float32(v.Y), float32(v.Z)} }

func widen(v [3]float32) asset.Vec3 {
	return asset.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
