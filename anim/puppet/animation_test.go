package puppet_test

import (
	"math/big"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestSample(t *testing.T) {
	rig := impRig(t)
	wave, once := waveOf(t, rig), waveOf(t, rig, "true", "false")
	longWay := waveOf(t, rig, `"angle": 0`, `"angle": 350`, `"angle": 90`, `"angle": 10`)
	sparse := waveOf(t, rig, `"arm": {"angle": 90}`, `"hand": {"angle": 7}`)
	tests := []struct {
		name      string
		animation *puppet.Animation
		bone      string
		ms        anim.Time
		degrees   float64
	}{
		{"rising", wave, "arm", 125, 45},
		{"falling", wave, "arm", 500, 40},
		{"exactly the duration does not wrap", wave, "arm", 1000, -60},
		{"past the duration wraps", wave, "arm", 1100, 36},
		{"past the duration holds without a loop", once, "arm", 1100, -60},
		{"before the start", wave, "arm", -100, 0},
		{"not by the shortest arc", longWay, "arm", 125, 180},
		{"across a keyframe that omits the bone", sparse, "arm", 250, -15},
		{"before the bone's first key", sparse, "hand", 0, 7},
		{"after the bone's last key", sparse, "hand", 900, 7},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			angle, keyed := tt.animation.Sample(tt.bone, tt.ms*anim.Millisecond)
			require.True(t, keyed)
			assert.InDelta(t, tt.degrees, angle.InDegrees().Float64(), 1e-6)
		})
	}
	_, keyed := wave.Sample("hand", 0)
	assert.False(t, keyed)
}

func TestInterpolationRoundsToNearestWithHalvesAwayFromZero(t *testing.T) {
	rig := impRig(t)
	check := func(t require.TestingT, from, to, at, span int64) {
		a, err := puppet.NewAnimation(rig, puppet.AnimationSpec{
			Name: "swing", Track: "arms", Duration: anim.Time(span), Keyframes: []puppet.Keyframe{
				{Angles: map[string]fixed.Num{"arm": fixed.Num(from)}},
				{At: anim.Time(span), Angles: map[string]fixed.Num{"arm": fixed.Num(to)}},
			},
		})
		require.NoError(t, err)
		exact := big.NewRat(at, span)
		exact.Mul(exact, big.NewRat(to-from, 1)).Add(exact, big.NewRat(from, 1))
		want, err := strconv.ParseInt(exact.FloatString(0), 10, 64)
		require.NoError(t, err)

		got, _ := a.Sample("arm", anim.Time(at))
		require.Equal(t, want, int64(got))
	}
	for i := range int64(7 * 7 * 5) {
		check(t, i%7-3, i/7%7-3, i/49, 4)
	}
	rapid.Check(t, func(t *rapid.T) {
		angle := rapid.Int64Range(int64(deg(-1e6)), int64(deg(1e6)))
		span := rapid.Int64Range(1, int64(24*3600*anim.Second)).Draw(t, "span")
		check(t, angle.Draw(t, "from"), angle.Draw(t, "to"), rapid.Int64Range(0, span).Draw(t, "at"), span)
	})
}

func TestGoDefinitionsAreCheckedLikeFiles(t *testing.T) {
	_, err := puppet.NewRig(puppet.RigSpec{Name: "imp", Bones: []puppet.Bone{{ID: "a", Parent: "a"}}})
	require.ErrorContains(t, err, `rig "imp": bone "a" is its own ancestor`)
	_, err = puppet.NewRig(puppet.RigSpec{Name: "imp", Bones: make([]puppet.Bone, 257)})
	require.ErrorContains(t, err, "has 257 bones; the limit is 256")
	_, err = puppet.NewAnimation(impRig(t), puppet.AnimationSpec{Name: "wave", Track: "arms"})
	require.ErrorContains(t, err, `animation "wave": the duration is 0ms`)
	_, err = puppet.NewAnimation(nil, puppet.AnimationSpec{Name: "wave"})
	require.ErrorContains(t, err, "the rig is nil")
}
