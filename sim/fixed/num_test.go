package fixed_test

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	one  = fixed.One
	half = fixed.Half
)

func TestArithmetic(t *testing.T) {
	tests := []struct {
		name      string
		got, want fixed.Num
	}{
		{"least whole number", fixed.Int(math.MinInt32), fixed.Min},
		{"unsigned whole number", fixed.Int(uint8(200)), 200 * one},
		{"ratio rounds down", fixed.Ratio(1, 3), 0x55555555},
		{"ratio rounds up", fixed.Ratio(-2, 3), -0xAAAAAAAB},
		{"ratio of huge numbers", fixed.Ratio[uint64](3<<62, 1<<63), one + half},
		{"ratio of the least int8", fixed.Ratio[int8](-128, -1), 128 * one},
		{"half a step goes up", fixed.Epsilon.Mul(half), 1},
		{"minus half a step goes down", fixed.Epsilon.Mul(-half), -1},
		{"under half a step vanishes", fixed.Epsilon.Mul(-half + 1), 0},
		{"half a step by division", fixed.Num(-5).Div(2 * one), -3},
		{"product at the low end", fixed.Min.Mul(one), fixed.Min},
		{"quotient at the low end", fixed.Min.Div(one), fixed.Min},
		{"absolute value", (-half).Abs(), half},
		{"exact root", (6*one + one/4).Sqrt(), 2*one + half},
		{"root of 2", (2 * one).Sqrt(), 0x16A09E668},
		{"root of 0", fixed.Num(0).Sqrt(), 0},
		{"lerp across the whole range", fixed.Lerp(-fixed.Max, fixed.Max, half), 0},
		{"lerp rounds its result, not its step", fixed.Lerp(3, 2, half), 3},
		{"lerp goes past the end", fixed.Lerp(one, 2*one, 3*one), 4 * one},
		{"clamp low", fixed.Clamp(-one, 0, half), 0},
		{"clamp high", fixed.Clamp(one, 0, half), half},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { assert.Equal(t, int64(tt.want), int64(tt.got)) })
	}
}

func TestWholeNumbers(t *testing.T) {
	for quarters := -12; quarters <= 12; quarters++ {
		for nudge := range fixed.Num(3) {
			n := fixed.Ratio(quarters, 4) + nudge - 1
			f := float64(quarters)/4 + float64(nudge-1)/(1<<32)
			assert.Equal(t, f, n.Float64())
			assert.Equal(t, int32(math.Floor(f)), n.Floor(), f)
			assert.Equal(t, int32(math.Ceil(f)), n.Ceil(), f)
			assert.Equal(t, int32(math.Round(f)), n.Round(), f)
		}
	}
	assert.Equal(t, []int32{-1, 0, 1}, []int32{fixed.Min.Sign(), fixed.Num(0).Sign(), half.Sign()})
}

func TestMisusePanics(t *testing.T) {
	const overflow = "fixed: overflow: the result is outside -2147483648 to 2147483647.9999999998"
	tests := []struct {
		name string
		call func()
		want string
	}{
		{"large whole number", func() { fixed.Int(int64(1) << 31) }, overflow},
		{"small whole number", func() { fixed.Int(int64(-1)<<31 - 1) }, overflow},
		{"unsigned with the top bit set", func() { fixed.Int(uint64(math.MaxUint64)) }, overflow},
		{"product", func() { (65536 * one).Mul(32768 * one) }, overflow},
		{"quotient", func() { one.Div(1) }, overflow},
		{"absolute value", func() { fixed.Min.Abs() }, overflow},
		{"ceiling", func() { fixed.Max.Ceil() }, overflow},
		{"length", func() { fixed.Vec{X: fixed.Max, Y: fixed.Max}.Len() }, overflow},
		{"division by zero", func() { one.Div(0) }, "fixed: division by zero"},
		{"negative root", func() { (-half).Sqrt() }, "fixed: square root of the negative number -0.5"},
		{"crossed bounds", func() { fixed.Clamp(0, one, half) }, "fixed: Clamp's low bound 1 is above its high bound 0.5"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { assert.PanicsWithValue(t, tt.want, tt.call) })
	}
}

func TestParse(t *testing.T) {
	const halfStep = "0.000000000116415321826934814453125"
	zeros := strings.Repeat("0", 1<<20)
	tests := []struct {
		name, text string
		want       fixed.Num
		err        error
	}{
		{"plain", "-1.25", -one - one/4, nil},
		{"bare fraction", "+.5", half, nil},
		{"exponent", "25E-2", one / 4, nil},
		{"half a step", halfStep, 1, nil},
		{"minus half a step", "-" + halfStep, -1, nil},
		{"just under half a step", halfStep[:len(halfStep)-1] + "4999999", 0, nil},
		{"least", "-2147483648", fixed.Min, nil},
		{"zero with a huge exponent", "0e99999999999999999999999", 0, nil},
		{"vanishing", "1e-99999999999999999999999", 0, nil},
		{"a million zeros and their exponent", "1" + zeros + "e-1048576", one, nil},
		{"too large", "2147483648", 0, strconv.ErrRange},
		{"rounds to too large", "2147483647.99999999999", 0, strconv.ErrRange},
		{"would wrap", "4294967297", 0, strconv.ErrRange},
		{"huge exponent", "1e99999999999999999999999", 0, strconv.ErrRange},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := fixed.Parse(tt.text)
			require.ErrorIs(t, err, tt.err)
			assert.Equal(t, tt.want, got)
		})
	}
	for _, text := range []string{"", ".", "-", "+-1", "1e", "1e+", "e1", "1.2.3", "1,5", " 1", "0x10", "NaN", "1e1.5"} {
		_, err := fixed.Parse(text)
		assert.ErrorIs(t, err, strconv.ErrSyntax, "%q", text)
	}
}

func TestStringIsShortest(t *testing.T) {
	for _, text := range []string{"0", "-3", "0.1", "-0.007", "12.000000001", "0.0000000002", "-2147483648", "2147483647.9999999998"} {
		n, err := fixed.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, text, n.String())
	}
}

func TestJSONHoldsDecimals(t *testing.T) {
	var v fixed.Vec
	require.NoError(t, json.Unmarshal([]byte(`{"X": 2, "Y": -5e-1}`), &v))
	assert.Equal(t, fixed.Vec{X: 2 * one, Y: -half}, v)

	text, err := json.Marshal(v)
	require.NoError(t, err)
	assert.Equal(t, `{"X":2,"Y":-0.5}`, string(text))
	assert.ErrorIs(t, json.Unmarshal([]byte(`{"X": 1e10}`), &v), strconv.ErrRange)
}

func TestVec(t *testing.T) {
	v, u := fixed.Vec{X: 3 * one, Y: 4 * one}, fixed.Vec{X: -one, Y: 2 * one}
	assert.Equal(t, "(2, 6)", v.Add(u).String())
	assert.Equal(t, "(4, 2)", v.Sub(u).String())
	assert.Equal(t, "(-3, -4)", v.Neg().String())
	assert.Equal(t, "(1, 3)", v.Lerp(u, half).String())
	assert.Equal(t, 5*one, v.Dot(u))
	assert.Equal(t, 10*one, v.Cross(u))
	assert.Equal(t, "(-4, 3)", v.Rotate(fixed.Pi/2).String())
	assert.Equal(t, 500_000_000*one, v.Scale(100_000_000*one).Len(), "the square would overflow")
	assert.Equal(t, "(0.6, 0.8)", fixed.Vec{X: 3, Y: 4}.Unit().String(), "tiny")
	assert.Equal(t, "(0.6, 0.8)", v.Scale(500_000_000*one).Unit().String(), "longer than Max")
	assert.Zero(t, fixed.Vec{}.Unit())
}
