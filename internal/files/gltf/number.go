package gltf

import (
	"math/big"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Second is in flicks, the unit of every time here.
const Second = 705_600_000

const (
	exponentMask = 0x7f800000
	maxValue     = 1 << 29 * fixed.One // leaves room for the length of four such numbers
	maxSeconds   = 1 << 20
)

// split returns the finite float32 with these bits as mantissa times two to the exponent.
func split(bits uint32) (mantissa int64, exponent int) {
	mantissa, exponent = int64(bits&(1<<23-1)), int(bits&exponentMask>>23)
	if exponent != 0 {
		mantissa |= 1 << 23
	}
	if bits>>31 != 0 {
		mantissa = -mantissa
	}
	return mantissa, max(exponent, 1) - 150
}

// scaleFloat returns a float32 times unit, halves away from zero, unless that is beyond ±limit.
func scaleFloat(bits uint32, unit, limit int64) (n int64, ok bool) {
	mantissa, exponent := split(bits)
	n = max(mantissa, -mantissa) * unit
	switch {
	case exponent < -60:
		n = 0
	case exponent < 0:
		n = (n + 1<<(-exponent-1)) >> -exponent
	case n > limit>>exponent:
		return 0, false
	default:
		n <<= exponent
	}
	if mantissa < 0 {
		return -n, n <= limit
	}
	return n, n <= limit
}

// snap moves a time onto a multiple of 1/6000 s that only a float's rounding kept it from.
// Otherwise a key at 2/60 s would fall just after tick 2.
func snap(t int64) int64 {
	const grid, slack = Second / 6000, Second / 100_000
	nearest := (t + grid/2) / grid * grid
	if max(t-nearest, nearest-t) <= slack+t>>22 {
		return nearest
	}
	return t
}

// values converts an accessor's words.
func (a *accessor) values(words []uint32) []fixed.Num {
	values := make([]fixed.Num, len(words))
	for i, word := range words {
		var ok bool
		if a.component == float {
			var n int64
			n, ok = scaleFloat(word, int64(fixed.One), int64(maxValue))
			values[i] = fixed.Num(n)
		} else if num, den := a.ratio(word); num/den <= int64(maxValue.Floor()) {
			values[i], ok = fixed.Ratio(num, den), true
		}
		if !ok {
			a.source.Fail("element %d is beyond ±%v; use larger units", i/a.width, maxValue)
			return nil
		}
	}
	return values
}

// exactDotSign returns the sign of the dot product of two elements, as the file has them.
func (a *accessor) exactDotSign(u, v []uint32) int {
	var sum, term big.Int
	for i := range u {
		if a.component == float {
			m, mExponent := split(u[i])
			n, nExponent := split(v[i])
			term.Lsh(term.SetInt64(m*n), uint(mExponent+nExponent+2*149))
		} else {
			m, _ := a.ratio(u[i])
			n, _ := a.ratio(v[i])
			term.Mul(big.NewInt(m), big.NewInt(n))
		}
		sum.Add(&sum, &term)
	}
	return sum.Sign()
}

// decimals reads a list of as many numbers as the fallback, which stands in for one that is left out.
func decimals(list jsondoc.Value, fallback ...fixed.Num) []fixed.Num {
	if !sized(list, len(fallback)) {
		return fallback
	}
	for i, v := range list.Items() {
		n, err := fixed.Parse(v.Number())
		if err != nil || n > maxValue || n < -maxValue {
			v.Fail("%s is beyond ±%v; use larger units", v, maxValue)
			break
		}
		fallback[i] = n
	}
	return fallback
}

// sized reports whether an optional list is there, and fails unless it then has count items.
func sized(list jsondoc.Value, count int) bool {
	if list.Exists() && list.Need(jsondoc.List).Len() != count {
		list.Fail("has %d numbers; want %d", list.Len(), count)
		return false
	}
	return list.Exists()
}

func vec3(n []fixed.Num) fixed.Vec3 { return fixed.Vec3{X: n[0], Y: n[1], Z: n[2]} }
func quat(n []fixed.Num) fixed.Quat { return fixed.Quat{X: n[0], Y: n[1], Z: n[2], W: n[3]} }

// matrix takes glTF's 16 numbers, which are by columns.
func matrix(n []fixed.Num) fixed.Transform {
	return fixed.Transform{X: vec3(n), Y: vec3(n[4:]), Z: vec3(n[8:]), At: vec3(n[12:])}
}
