package model_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestTouchingIsNotOverlapping(t *testing.T) {
	// Each pair of lines is exactly 5 apart.
	for name, ends := range map[string][4]fixed.Vec3{
		"two points":     {v3(0, 0, 0), v3(0, 0, 0), v3(3, 4, 0), v3(3, 4, 0)},
		"end to end":     {v3(-9, -1, 0), v3(0, 0, 0), v3(3, 0, 4), v3(7, 7, 7)},
		"end to middle":  {v3(-4, 3, 0), v3(8, -6, 0), v3(3, 4, 0), v3(9, 9, 9)},
		"side by side":   {v3(0, 0, 0), v3(4, -3, 12), v3(3, 4, 0), v3(11, -2, 24)},
		"crossing above": {v3(-4, 3, -1), v3(8, -6, 2), v3(3, 4, -7), v3(3, 4, 11)},
	} {
		for _, scale := range []fixed.Num{fixed.One, 1 << 12, 1 << 24 * fixed.One} {
			a := model.Capsule{A: ends[0].Scale(scale), B: ends[1].Scale(scale), Radius: 2 * scale}
			b := model.Capsule{A: ends[2].Scale(scale), B: ends[3].Scale(scale), Radius: 3 * scale}
			assert.False(t, a.Overlaps(b) || b.Overlaps(a), "%s, times %v", name, scale)
			a.Radius += fixed.Epsilon
			assert.True(t, a.Overlaps(b) && b.Overlaps(a), "%s, times %v", name, scale)
		}
	}
}

// searchDistance finds the distance between two capsules' lines by ternary search, as it is convex.
func searchDistance(c, d model.Capsule) float64 {
	least := func(f func(float64) float64) float64 {
		low, high := 0.0, 1.0
		for range 45 {
			if a, b := low+(high-low)/3, high-(high-low)/3; f(a) < f(b) {
				high = b
			} else {
				low = a
			}
		}
		return f(low)
	}
	a, u, v := floats(c.A.Sub(d.A)), floats(c.B.Sub(c.A)), floats(d.B.Sub(d.A))
	return math.Sqrt(least(func(t float64) float64 {
		return least(func(s float64) float64 {
			x, y, z := a[0]+t*u[0]-s*v[0], a[1]+t*u[1]-s*v[1], a[2]+t*u[2]-s*v[2]
			return x*x + y*y + z*z
		})
	}))
}

func TestOverlapsAgreesWithASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		point := func() fixed.Vec3 {
			if i%2 == 0 { // a small grid gives many lines that are parallel, or points
				return v3(float64(random.IntN(3)), float64(random.IntN(3)), float64(random.IntN(2)))
			}
			return v3(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		}
		a, b := model.Capsule{A: point(), B: point()}, model.Capsule{A: point(), B: point()}
		distance := searchDistance(a, b)

		a.Radius = v3(distance+1e-5, 0, 0).X
		require.True(t, a.Overlaps(b) && b.Overlaps(a), "%v and %v", a, b)
		a.Radius = v3(distance-1e-5, 0, 0).X
		require.False(t, a.Overlaps(b) || b.Overlaps(a), "%v and %v", a, b)
	}
}

func TestFlatAndBox(t *testing.T) {
	a := model.Capsule{A: v3(1, 2, 9), B: v3(-1, 3, 8), Radius: fixed.Half}
	b := model.Capsule{A: v3(1, 2, 0), B: v3(1, 2, 0), Radius: fixed.Half}

	assert.False(t, a.Overlaps(b))
	assert.True(t, a.Flat().Overlaps(b.Flat()))
	assert.Equal(t, anim.Box{Min: fixed.Vec{X: fixed.Int(-15), Y: fixed.Int(-35)}, Max: fixed.Vec{X: fixed.Int(15), Y: fixed.Int(-15)}}, a.Box(fixed.Int(10)))
}
