package fixed

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

const (
	wholeDigits = 10
	// A point halfway between two numbers has 33 decimals, so later ones cannot change the rounding.
	fractionDigits = fractionBits + 1
)

// Parse returns the number nearest to a decimal such as "-1.25" or "3e-2",
// halves away from zero. Its errors wrap [strconv.ErrSyntax] or [strconv.ErrRange].
func Parse(text string) (Num, error) {
	d, ok := scanDecimal(text)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a decimal number such as -1.25 or 3e-2: %w", text, strconv.ErrSyntax)
	}
	size, ok := d.size()
	if !ok || size > 1<<63 || size == 1<<63 && !d.negative {
		return 0, fmt.Errorf("%.40q is outside %v to %v: %w", text, Min, Max, strconv.ErrRange)
	}
	return signed(size, d.negative), nil
}

// decimal is 0.digits times ten to the power of point. The first digit is not 0.
type decimal struct {
	negative bool
	digits   string
	point    int64
}

func scanDecimal(text string) (d decimal, ok bool) {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, negative := cutSign(text[at+1:])
		if exponent == "" || !allDigits(exponent) {
			return d, false
		}
		for _, c := range exponent {
			d.point = min(d.point*10+int64(c-'0'), 1<<56)
		}
		if negative {
			d.point = -d.point
		}
		text = text[:at]
	}
	text, d.negative = cutSign(text)
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	d.digits = strings.TrimLeft(digits, "0")
	d.point += int64(len(d.digits) - len(fraction))
	return d, digits != "" && allDigits(digits)
}

func cutSign(text string) (rest string, negative bool) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

func allDigits(text string) bool { return strings.TrimLeft(text, "0123456789") == "" }

func (d decimal) size() (size uint64, ok bool) {
	if d.digits != "" && d.point > wholeDigits {
		return 0, false
	}
	var whole, halfSteps uint64
	for at := d.point - wholeDigits; at < d.point; at++ {
		whole = whole*10 + d.digit(at)
	}
	for at := d.point + fractionDigits - 1; at >= d.point; at-- {
		halfSteps = (halfSteps + d.digit(at)<<(fractionBits+1)) / 10
	}
	return whole<<fractionBits + (halfSteps+1)/2, whole <= 1<<31
}

func (d decimal) digit(at int64) uint64 {
	if at < 0 || at >= int64(len(d.digits)) {
		return 0
	}
	return uint64(d.digits[at] - '0')
}

// String returns the shortest decimal that [Parse] reads back as n.
func (n Num) String() string {
	text := make([]byte, 0, 24)
	if n < 0 {
		text = append(text, '-')
	}
	size := magnitude(n)
	text = strconv.AppendUint(text, size>>fractionBits, 10)
	fraction := size % uint64(One)
	if fraction == 0 {
		return string(text)
	}
	for scale := uint64(10); ; scale *= 10 {
		hi, lo := bits.Mul64(fraction, scale)
		digits := uint64(wide{hi, lo}.round())
		if uint64(Ratio(digits, scale)) == fraction {
			// Adding scale keeps the leading zeros, and its 1 becomes the point.
			point := len(text)
			text = strconv.AppendUint(text, scale+digits, 10)
			text[point] = '.'
			return string(text)
		}
	}
}

// MarshalJSON writes n as a decimal number.
func (n Num) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalJSON reads a decimal number as [Parse] does, never through a float.
func (n *Num) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	parsed, err := Parse(string(text))
	if err == nil {
		*n = parsed
	}
	return err
}
