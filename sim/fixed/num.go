package fixed

import (
	"math"
	"math/bits"
)

// Num is a signed Q32.32 fixed-point number.
type Num int64

const fractionBits = 32

// Common values and the ends of the range.
const (
	One     Num = 1 << fractionBits
	Half    Num = One / 2
	Epsilon Num = 1 // the step between neighbouring numbers
	Max     Num = math.MaxInt64
	Min     Num = math.MinInt64
)

const (
	overflow   = "fixed: overflow: the result is outside -2147483648 to 2147483647.9999999998"
	zeroDivide = "fixed: division by zero"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int returns the whole number n. It panics if n does not fit in an int32.
func Int[T integer](n T) Num {
	if int64(n) < math.MinInt32 || n > 0 && uint64(n) > math.MaxInt32 {
		panic(overflow)
	}
	return Num(n) << fractionBits
}

// Ratio returns num divided by den.
func Ratio[T integer](num, den T) Num {
	size := magnitude(num)
	return quotient(size>>fractionBits, size<<fractionBits, magnitude(den), (num < 0) != (den < 0))
}

// Mul returns n times m.
func (n Num) Mul(m Num) Num { return product(n, m).round() }

// Div returns n divided by m.
func (n Num) Div(m Num) Num { return Ratio(n, m) }

// Abs returns n without its sign.
func (n Num) Abs() Num { return signed(magnitude(n), false) }

// Sign returns -1, 0 or 1.
func (n Num) Sign() int32 { return int32(max(-1, min(n, 1))) }

// Floor returns the greatest whole number that is not above n.
func (n Num) Floor() int32 { return int32(n >> fractionBits) }

// Ceil returns the least whole number that is not below n.
func (n Num) Ceil() int32 { return n.floorAfterAdding(One - 1) }

// Round returns the nearest whole number, halves away from zero.
func (n Num) Round() int32 { return n.floorAfterAdding(Half + n>>63) }

func (n Num) floorAfterAdding(bias Num) int32 {
	if n > Max-bias {
		panic(overflow)
	}
	return (n + bias).Floor()
}

// Sqrt returns the square root of n.
func (n Num) Sqrt() Num {
	if n < 0 {
		panic("fixed: square root of the negative number " + n.String())
	}
	return product(n, One).sqrt()
}

// Float64 is for drawing only: floats that reach game state differ between machines.
func (n Num) Float64() float64 { return float64(n) / float64(One) }

// Lerp returns a when t is 0, b when t is [One], and the line through them elsewhere.
func Lerp(a, b, t Num) Num {
	return product(a, One).add(product(b, t)).sub(product(a, t)).round()
}

// Clamp returns the number from low to high that is nearest to n.
func Clamp(n, low, high Num) Num {
	if low > high {
		panic("fixed: Clamp's low bound " + low.String() + " is above its high bound " + high.String())
	}
	return max(low, min(n, high))
}

func magnitude[T integer](n T) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

func signed(size uint64, negative bool) Num {
	if negative && size <= 1<<63 {
		return Num(-size)
	}
	if size > math.MaxInt64 {
		panic(overflow)
	}
	return Num(size)
}

// quotient divides the 128-bit number hi:lo by den, giving a count of steps.
func quotient(hi, lo, den uint64, negative bool) Num {
	if den == 0 {
		panic(zeroDivide)
	}
	if hi >= den {
		panic(overflow)
	}
	size, rest := bits.Div64(hi, lo, den)
	if rest >= den-rest && size < math.MaxUint64 {
		size++
	}
	return signed(size, negative)
}
