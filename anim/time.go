package anim

import (
	"fmt"
	"math"
	"strconv"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Time is a count of flicks. A second has 705,600,000, so milliseconds and the
// usual tick rates are both exact.
type Time int64

// Units of time.
const (
	Second      Time = core.FlicksPerSecond
	Millisecond      = Second / 1000
)

// String gives the time in milliseconds, as a fraction where it is not whole: "250/3ms".
func (t Time) String() string {
	common := Time(gcd(int64(t), int64(Millisecond)))
	if common == Millisecond {
		return strconv.FormatInt(int64(t/common), 10) + "ms"
	}
	return fmt.Sprintf("%d/%dms", int64(t/common), int64(Millisecond/common))
}

// lacksUnit spots a bare number that was meant as milliseconds or ticks. As flicks it is too short ever to be seen.
func lacksUnit(duration Time) bool { return duration > 0 && duration < Millisecond/10 }

func unitError(duration Time) error {
	return fmt.Errorf("%d flicks, under a tenth of a millisecond; give it a unit, as in %[1]d*anim.Millisecond", int64(duration))
}

// Speed is a playback rate, as an exact ratio. The zero Speed holds still.
type Speed struct{ num, den int32 }

// Times returns the speed num/den, so Times(3, 2) is half as fast again. A
// speed of zero or less holds still: there is no backward play. It panics
// unless den is positive and both fit in 32 bits.
func Times(num, den int) Speed {
	if den <= 0 || den > math.MaxInt32 || num > math.MaxInt32 || num < -math.MaxInt32 {
		panic(fmt.Sprintf("anim: Times(%d, %d): the second number must be positive, and both must fit in 32 bits", num, den))
	}
	if num == 0 {
		return Speed{}
	}
	common := gcd(int64(num), int64(den))
	return Speed{int32(int64(num) / common), int32(int64(den) / common)}
}

// Ratio returns the speed in lowest terms.
func (s Speed) Ratio() (num, den int) { return int(s.num), int(max(s.den, 1)) }

// Scale returns how far playback at this speed goes in a tick of that length,
// rounded down.
func (s Speed) Scale(tick Time) Time {
	switch {
	case s.num <= 0 || s.den <= 0:
		return 0
	case s.num == s.den:
		return tick
	}
	return tick * Time(s.num) / Time(s.den)
}

func (s Speed) String() string {
	num, den := s.Ratio()
	if den == 1 {
		return fmt.Sprintf("x%d", num)
	}
	return fmt.Sprintf("x%d/%d", num, den)
}

// gcd is positive as long as b is.
func gcd(a, b int64) int64 {
	for a %= b; a != 0; {
		a, b = b%a, a
	}
	return max(b, -b)
}
