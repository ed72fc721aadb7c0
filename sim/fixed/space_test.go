package fixed_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim/fixed"
)

func xyz(x, y, z int) fixed.Vec3 {
	return fixed.Vec3{X: fixed.Int(x), Y: fixed.Int(y), Z: fixed.Int(z)}
}

func assertAt(t *testing.T, x, y, z float64, got fixed.Vec3) {
	t.Helper()
	assert.InDeltaSlice(t, []float64{x, y, z}, []float64{got.X.Float64(), got.Y.Float64(), got.Z.Float64()}, 1e-7, "got %v", got)
}

func TestVec3(t *testing.T) {
	v, u := xyz(2, -3, 6), xyz(1, 4, 8)

	assert.Equal(t, []fixed.Vec3{xyz(3, 1, 14), xyz(1, -7, -2), xyz(-2, 3, -6), xyz(-48, -10, 11), xyz(0, 11, 10)},
		[]fixed.Vec3{v.Add(u), v.Sub(u), v.Neg(), v.Cross(u), v.Lerp(u, 2*one)})
	assert.Equal(t, []fixed.Num{38 * one, 7 * one, 700_000_000 * one}, []fixed.Num{v.Dot(u), v.Len(), v.Scale(100_000_000 * one).Len()})
	for _, size := range []fixed.Num{fixed.Epsilon, one, 300_000_000 * one} {
		assertAt(t, 2./7, -3./7, 6./7, v.Scale(size).Unit())
	}
	assert.Zero(t, fixed.Vec3{}.Unit())
	assert.Equal(t, "(2, -3, 6)", v.String())
}

func TestQuat(t *testing.T) {
	aboutZ, aboutX := fixed.AxisAngle(xyz(0, 0, 5), fixed.Pi/2), fixed.AxisAngle(xyz(1, 0, 0), fixed.Pi/2)

	assertAt(t, -2, 1, 3, aboutZ.Rotate(xyz(1, 2, 3)))
	assertAt(t, 2, -1, 3, aboutZ.Inverse().Rotate(xyz(1, 2, 3)))
	assertAt(t, -2, -3, 1, aboutX.Mul(aboutZ).Rotate(xyz(1, 2, 3)))
	assertAt(t, 3, 1, 2, fixed.AxisAngle(xyz(1, 1, 1), 2*fixed.Pi/3).Rotate(xyz(1, 2, 3)))
	assert.Equal(t, fixed.Quat{W: one}, fixed.Quat{}.Unit())
	assert.Equal(t, fixed.Quat{W: one}, fixed.AxisAngle(fixed.Vec3{}, one))
	assert.Equal(t, "(0.5, -0.5, 0.5, 0.5)", fixed.Quat{X: 3, Y: -3, Z: 3, W: 3}.Unit().String())
}

func TestSlerpTurnsEvenlyAndTheShortWay(t *testing.T) {
	turned := func(degrees int) fixed.Quat { return fixed.AxisAngle(xyz(0, 0, 1), fixed.Degrees(fixed.Int(degrees))) }
	for _, tt := range []struct{ from, to, atAQuarter int }{{10, 170, 50}, {10, 330, 0}, {10, 198, -33}, {40, 40, 40}, {0, 360, 0}} {
		sin, cos := math.Sincos(float64(tt.atAQuarter) * math.Pi / 180)
		from, to := turned(tt.from), turned(tt.to)

		assertAt(t, cos, sin, 0, from.Slerp(to, one/4).Rotate(xyz(1, 0, 0)))
		assert.Equal(t, from, from.Slerp(to, 0))
		assert.Equal(t, to.Rotate(xyz(1, 2, 3)), from.Slerp(to, one).Rotate(xyz(1, 2, 3)))
	}
}

func TestTransformScalesThenTurnsThenMoves(t *testing.T) {
	parent := fixed.NewTransform(xyz(10, 0, 0), fixed.AxisAngle(xyz(0, 0, 1), fixed.Pi/2), xyz(2, -1, 3))
	child := fixed.NewTransform(xyz(0, 1, 0), fixed.Quat{W: one}, xyz(1, 1, 5))

	assertAt(t, 11, 2, 3, parent.Apply(xyz(1, 1, 1)))
	assertAt(t, 12, 2, 15, parent.Mul(child).Apply(xyz(1, 1, 1)))
	assert.Equal(t, parent, fixed.Identity().Mul(parent))
	assert.Panics(t, func() { fixed.Transform{X: xyz(1<<16, 0, 0)}.Mul(fixed.Transform{X: xyz(1<<15, 0, 0)}) })
}

// Small numbers take a shorter way than large ones, and both must round the exact sum once.
func TestProductsAreExactAtEverySize(t *testing.T) {
	exact := func(a, b fixed.Vec3) fixed.Num {
		sum := new(big.Int)
		for _, pair := range [][2]fixed.Num{{a.X, b.X}, {a.Y, b.Y}, {a.Z, b.Z}} {
			sum.Add(sum, new(big.Int).Mul(big.NewInt(int64(pair[0])), big.NewInt(int64(pair[1]))))
		}
		sum.Add(sum, big.NewInt(int64(sum.Sign())*int64(half)))
		return fixed.Num(sum.Quo(sum, big.NewInt(int64(one))).Int64())
	}
	random := rand.New(rand.NewPCG(3, 4))
	edges := []fixed.Num{0, 1, -1, 3, half, -half, one, 2048*one - 1, -2048 * one, 0xffff, -0xffff}
	for i := range 20_000 {
		num := func() fixed.Num {
			if i%2 == 0 {
				return edges[random.IntN(len(edges))]
			}
			return fixed.Num(random.Int64()-1<<62) >> (16 + i%9)
		}
		vec := func() fixed.Vec3 { return fixed.Vec3{X: num(), Y: num(), Z: num()} }
		a, v, factor := fixed.Transform{X: vec(), Y: vec(), Z: vec()}, vec(), num()
		want := fixed.Vec3{
			X: exact(fixed.Vec3{X: a.X.X, Y: a.Y.X, Z: a.Z.X}, v),
			Y: exact(fixed.Vec3{X: a.X.Y, Y: a.Y.Y, Z: a.Z.Y}, v),
			Z: exact(fixed.Vec3{X: a.X.Z, Y: a.Y.Z, Z: a.Z.Z}, v),
		}

		require.Equal(t, fixed.Transform{X: want, Y: want, Z: want, At: want}, a.Mul(fixed.Transform{X: v, Y: v, Z: v, At: v}))
		require.Equal(t, want, a.Apply(v))
		require.Equal(t, fixed.Vec3{X: v.X.Mul(factor), Y: v.Y.Mul(factor), Z: v.Z.Mul(factor)}, v.Scale(factor))
	}
}
