package fixed_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim/fixed"
)

// anySize spreads its results over every magnitude.
func anySize(r *rand.Rand) fixed.Num { return fixed.Num(r.Uint64()) >> r.UintN(64) }

func TestSinCosAccuracy(t *testing.T) {
	worst := 0.0
	check := func(angle fixed.Num) {
		// A float64 cannot hold all of a large angle, so its two parts are added by the sum formulas.
		s1, c1 := math.Sincos(float64(angle >> 32))
		s2, c2 := math.Sincos((angle & (one - 1)).Float64())
		worst = max(worst,
			math.Abs(fixed.Sin(angle).Float64()-(s1*c2+c1*s2)),
			math.Abs(fixed.Cos(angle).Float64()-(c1*c2-s1*s2)))
	}
	for angle := -7 * one; angle < 7*one; angle += 300_007 {
		check(angle)
	}
	assert.Less(t, worst, 5e-9, "within a turn")
	t.Logf("worst error within a turn: %.2g", worst)

	r := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		check(anySize(r))
	}
	check(fixed.Min)
	check(fixed.Max)
	assert.Less(t, worst, 1e-6)
	t.Logf("worst error anywhere: %.2g", worst)
}

func TestAtan2Accuracy(t *testing.T) {
	worst := 0.0
	r := rand.New(rand.NewPCG(3, 4))
	for range 300_000 {
		y, x := anySize(r), anySize(r)
		got := fixed.Atan2(y, x)
		if got <= -fixed.Pi || got > fixed.Pi {
			require.Failf(t, "out of range", "Atan2(%v, %v) = %v", y, x, got)
		}
		worst = max(worst, math.Abs(math.Remainder(got.Float64()-math.Atan2(y.Float64(), x.Float64()), 2*math.Pi)))
	}
	assert.Less(t, worst, 1e-7)
	t.Logf("worst error: %.2g", worst)
}

func TestRightAnglesAreExact(t *testing.T) {
	axes := []fixed.Vec{{X: one}, {Y: one}, {X: -one}, {Y: -one}}
	for quarter := -400; quarter <= 400; quarter++ {
		angle := fixed.Degrees(fixed.Int(90 * quarter))
		want := axes[quarter&3]
		require.Equal(t, want, fixed.Vec{X: fixed.Cos(angle), Y: fixed.Sin(angle)}, quarter)
		require.Equal(t, fixed.WrapAngle(angle), want.Angle(), quarter)
		require.Equal(t, fixed.Int(90*quarter), angle.InDegrees())
	}
	assert.Equal(t, -3*fixed.Pi/4, fixed.Atan2(fixed.Min, fixed.Min))
	assert.Zero(t, fixed.Atan2(0, 0))
	assert.InDelta(t, math.Pi, fixed.Pi.Float64(), 2e-10)
}

func TestMirroredAnglesGiveMirroredResults(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 20_000 {
		angle := fixed.Num(r.Int64N(int64(190 * fixed.Pi)))
		if i < 16 {
			angle = fixed.Num(i) * fixed.Pi / 8
		}
		v := fixed.Vec{X: 7 * one, Y: angle}
		turned := v.Rotate(angle)
		require.Equal(t, fixed.Vec{X: turned.X, Y: -turned.Y}, fixed.Vec{X: v.X, Y: -v.Y}.Rotate(-angle))
		require.Equal(t, fixed.Sin(angle), fixed.Sin(fixed.Pi-angle))
		require.Equal(t, -fixed.Cos(angle), fixed.Cos(fixed.Pi-angle))
	}
}

func BenchmarkSinCos(b *testing.B) {
	angle := fixed.Num(0)
	for b.Loop() {
		angle = fixed.WrapAngle(angle + one)
		fixed.SinCos(angle)
	}
}
