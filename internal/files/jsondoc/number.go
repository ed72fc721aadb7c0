package jsondoc

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// maxDigits bounds a number's length and exponent, and so the cost of exact arithmetic on it.
const maxDigits = 400

// Number returns a required number as written.
func (v Value) Number() string {
	if !v.is(Number) {
		return "0"
	}
	return string(v.raw())
}

// Rat returns a required number exactly. It is never nil.
func (v Value) Rat() *big.Rat {
	if !v.is(Number) {
		return new(big.Rat)
	}
	raw, exponent := v.raw(), 0
	if e := bytes.IndexAny(raw, "eE"); e >= 0 {
		exponent, _ = strconv.Atoi(string(raw[e+1:])) // an overflow gives the extreme, refused below
	}
	if len(raw) <= maxDigits && -maxDigits <= exponent && exponent <= maxDigits {
		if r, ok := new(big.Rat).SetString(string(raw)); ok {
			return r
		}
	}
	v.Want("a number of at most 400 digits")
	return new(big.Rat)
}

// Int returns a required whole number; 3.0 and 1e2 count. It must fit in 32
// bits, so that a file means the same on every machine.
func (v Value) Int() int { return v.IntIn(math.MinInt32, math.MaxInt32) }

// IntOr returns an optional whole number.
func (v Value) IntOr(fallback int) int {
	if !v.Exists() {
		return fallback
	}
	return v.Int()
}

// IntIn returns a required whole number from low to high. On failure it returns the one nearest 0.
func (v Value) IntIn(low, high int) int {
	n := v.Int64()
	if n < int64(low) || n > int64(high) {
		v.Want("a whole number from " + strconv.Itoa(low) + " to " + strconv.Itoa(high))
		return min(max(0, low), high)
	}
	return int(n)
}

// IntInOr returns an optional whole number from low to high.
func (v Value) IntInOr(low, high, fallback int) int {
	if !v.Exists() {
		return fallback
	}
	return v.IntIn(low, high)
}

// Int64 returns a required whole number of up to 64 bits.
func (v Value) Int64() int64 {
	if v.Kind() == Number {
		if n, err := strconv.ParseInt(string(v.raw()), 10, 64); err == nil {
			return n
		}
		if r := v.Rat(); r.IsInt() {
			return v.fit(r.Num())
		}
	}
	v.Want("a whole number")
	return 0
}

// Scaled returns a required number times unit, rounded to nearest with halves
// away from zero. No float is involved: Scaled(1<<32) gives Q32.32 bits.
func (v Value) Scaled(unit int64) int64 {
	r := v.Rat()
	return v.fit(Round(r.Mul(r, new(big.Rat).SetInt64(unit))))
}

// ScaledOr is [Value.Scaled] for an optional number. The fallback is already scaled.
func (v Value) ScaledOr(unit, fallback int64) int64 {
	if !v.Exists() {
		return fallback
	}
	return v.Scaled(unit)
}

// Round returns the integer nearest r, with halves away from zero.
func Round(r *big.Rat) *big.Int {
	n := new(big.Int).Lsh(r.Num(), 1)
	n.Add(n, new(big.Int).Mul(r.Denom(), big.NewInt(int64(r.Sign()))))
	return n.Quo(n, new(big.Int).Lsh(r.Denom(), 1))
}

func (v Value) fit(n *big.Int) int64 {
	if !n.IsInt64() {
		v.Fail("%s is out of range", v)
		return 0
	}
	return n.Int64()
}

// Float returns a required, finite number. It is for what is only shown, never for state.
func (v Value) Float() float64 {
	f, err := strconv.ParseFloat(v.Number(), 64)
	if err != nil {
		v.Fail("%s is out of range", v)
		return 0
	}
	return f
}

// FloatOr returns an optional number.
func (v Value) FloatOr(fallback float64) float64 {
	if !v.Exists() {
		return fallback
	}
	return v.Float()
}
