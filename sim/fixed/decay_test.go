package fixed_test

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/sim/fixed"
)

func TestDecayAndEaseArriveWhereMulAndLerpRest(t *testing.T) {
	const drag, tenth = fixed.One * 97 / 100, fixed.One / 10
	start, target := fixed.Vec{X: fixed.Int(5), Y: fixed.Int(-5)}, fixed.Vec{X: fixed.Int(100), Y: fixed.Int(-100)}
	scaled, decayed, lerped, eased := start, start, start, start
	for range 1000 {
		scaled, decayed = scaled.Scale(drag), decayed.Decay(drag)
		lerped, eased = lerped.Lerp(target, tenth), eased.Ease(target, tenth)
	}
	assert.Equal(t, fixed.Vec{X: 16, Y: -16}, scaled)
	assert.NotEqual(t, target, lerped)
	assert.Zero(t, decayed)
	assert.Equal(t, target, eased)
}

func TestDecayAndEaseArriveIn3D(t *testing.T) {
	target := fixed.Vec3{X: fixed.One, Y: -fixed.Int(2), Z: fixed.Int(3)}
	decayed, eased := target, fixed.Vec3{}
	assert.Equal(t, fixed.Vec3{X: fixed.Half, Y: -fixed.One, Z: 3 * fixed.Half}, decayed.Decay(fixed.Half))
	for range 1000 {
		decayed, eased = decayed.Decay(fixed.One*97/100), eased.Ease(target, fixed.One/10)
	}
	assert.Zero(t, decayed)
	assert.Equal(t, target, eased)
}

func TestDecayAndEaseRoundTowardTheirTarget(t *testing.T) {
	// Quo rounds toward zero.
	truncated := func(n *big.Int, factor fixed.Num) *big.Int {
		return n.Quo(n.Mul(n, big.NewInt(int64(factor))), big.NewInt(int64(fixed.One)))
	}
	rapid.Check(t, func(t *rapid.T) {
		from, target := rapid.Int64().Draw(t, "from"), rapid.Int64().Draw(t, "target")
		share := fixed.Num(rapid.Int64Range(0, int64(fixed.One)).Draw(t, "share"))

		require.Equal(t, truncated(big.NewInt(from), share).Int64(), int64(fixed.Num(from).Decay(share)))
		left := truncated(new(big.Int).Sub(big.NewInt(from), big.NewInt(target)), fixed.One-share)
		require.Equal(t, left.Add(left, big.NewInt(target)).Int64(), int64(fixed.Ease(fixed.Num(from), fixed.Num(target), share)))
	})
	assert.Equal(t, fixed.Max, fixed.Ease(fixed.Max, fixed.Min, 0))
	assert.Equal(t, fixed.Min, fixed.Ease(fixed.Min, fixed.Max, 0))
}

func TestApproachStopsAtItsTarget(t *testing.T) {
	assert.Equal(t, fixed.Num(7), fixed.Approach(10, 0, 3))
	assert.Equal(t, fixed.Num(-7), fixed.Approach(-10, 0, 3))
	assert.Equal(t, fixed.Num(5), fixed.Approach(4, 5, 3))
	assert.Equal(t, fixed.Num(5), fixed.Approach(6, 5, 3))
	assert.Equal(t, fixed.Min+3, fixed.Approach(fixed.Min, fixed.Max, 3))
	assert.PanicsWithValue(t, "fixed: Approach's step -1 is negative", func() { fixed.Approach(0, 0, -fixed.One) })
}
