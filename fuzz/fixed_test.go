package fuzz_test

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim/fixed"
)

func fixedExact(n fixed.Num) *big.Rat { return big.NewRat(int64(n), 1<<32) }

// fixedNearest rounds halves away from zero, as big.Rat.FloatString does.
func fixedNearest(r *big.Rat) (fixed.Num, bool) {
	steps, err := strconv.ParseInt(new(big.Rat).Mul(r, big.NewRat(1<<32, 1)).FloatString(0), 10, 64)
	return fixed.Num(steps), err == nil
}

func fixedCheck(t *testing.T, name string, exact *big.Rat, call func() fixed.Num) {
	t.Helper()
	if want, fits := fixedNearest(exact); fits {
		require.Equal(t, int64(want), int64(call()), name)
	} else {
		require.Panics(t, func() { call() }, name)
	}
}

func fixedRoot(square *big.Rat) *big.Rat {
	f := new(big.Float).SetPrec(300).SetRat(square)
	root, _ := f.Sqrt(f).Rat(nil)
	return root
}

func FuzzFixedArithmetic(f *testing.F) {
	edges := []int64{0, 1, -3, 1 << 31, -1 << 32, 0x1234_5678_9abc, math.MaxInt64, math.MinInt64}
	for i, a := range edges {
		for j, b := range edges {
			f.Add(a, b, edges[(i+j)%len(edges)], uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, rawA, rawB, rawC int64, spread uint8) {
		// The fuzzer favours small integers; multiplying reaches the other magnitudes.
		grow := func(raw int64) fixed.Num { return fixed.Num(raw<<(spread%64) + raw*int64(spread)) }
		a, b, c := grow(rawA), grow(rawB), grow(rawC)
		mul := func(x, y fixed.Num) *big.Rat { return new(big.Rat).Mul(fixedExact(x), fixedExact(y)) }
		add := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Add(x, y) }
		sub := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }
		v, u := fixed.Vec{X: a, Y: b}, fixed.Vec{X: c, Y: a}

		fixedCheck(t, "Mul", mul(a, b), func() fixed.Num { return a.Mul(b) })
		fixedCheck(t, "Lerp", add(fixedExact(a), sub(mul(b, c), mul(a, c))), func() fixed.Num { return fixed.Lerp(a, b, c) })
		fixedCheck(t, "Dot", add(mul(a, c), mul(b, a)), func() fixed.Num { return v.Dot(u) })
		fixedCheck(t, "Cross", sub(mul(a, a), mul(b, c)), func() fixed.Num { return v.Cross(u) })
		fixedCheck(t, "Len", fixedRoot(add(mul(a, a), mul(b, b))), v.Len)
		if b != 0 {
			fixedCheck(t, "Div", new(big.Rat).Quo(fixedExact(a), fixedExact(b)), func() fixed.Num { return a.Div(b) })
		}
		if a >= 0 {
			fixedCheck(t, "Sqrt", fixedRoot(fixedExact(a)), a.Sqrt)
		}
		for decimals := 0; ; decimals++ {
			text := fixedExact(a).FloatString(decimals)
			exact, _ := new(big.Rat).SetString(text)
			if back, fits := fixedNearest(exact); fits && back == a {
				require.Equal(t, text, a.String())
				break
			}
		}
	})
}

func FuzzFixedParse(f *testing.F) {
	for _, seed := range []string{"0", "-1.25", ".5e1", "7.E-3", "2147483647.9999999999", "0.000000000116415321826934814453125", "1e"} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?(\d+))?$`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := fixed.Parse(text)
		match := decimal.FindStringSubmatch(text)
		if match == nil {
			require.ErrorIs(t, err, strconv.ErrSyntax)
			return
		}
		require.NotErrorIs(t, err, strconv.ErrSyntax)
		if len(match[1]) > 3 {
			return // math/big would build the whole power of ten
		}
		exact, _ := new(big.Rat).SetString(text)
		if want, fits := fixedNearest(exact); fits {
			require.NoError(t, err)
			require.Equal(t, int64(want), int64(got))
		} else {
			require.ErrorIs(t, err, strconv.ErrRange)
		}
	})
}
