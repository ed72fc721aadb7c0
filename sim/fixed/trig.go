package fixed

import "math/bits"

// Pi is π rounded down, which makes it a multiple of 8 steps: Pi/2, Pi/4 and
// 2*Pi are exact, and so are the sines and cosines of right angles.
const Pi Num = 13493037704

const (
	sineStepBits = 8 // sineTable has an entry every 1/256 radian
	atanStepBits = 7 // atanTable has an entry every 1/128

	// turnShortfall is how far 2*Pi falls short of 2π, in 2^-64 radians.
	turnShortfall = 4484108710
)

// Degrees returns the angle of d degrees, in radians.
func Degrees(d Num) Num { return scaled(d, Pi, 180*One) }

// InDegrees returns the angle n, given in radians, in degrees.
func (n Num) InDegrees() Num { return scaled(n, 180*One, Pi) }

// WrapAngle returns the same direction as an angle above -Pi and at most Pi.
func WrapAngle(angle Num) Num {
	if angle > Pi || angle <= -Pi {
		angle %= 2 * Pi
		if angle > Pi {
			angle -= 2 * Pi
		} else if angle <= -Pi {
			angle += 2 * Pi
		}
	}
	return angle
}

// Sin returns the sine of an angle in radians, within 1e-6.
func Sin(angle Num) Num {
	sin, _ := SinCos(angle)
	return sin
}

// Cos returns the cosine of an angle in radians, within 1e-6.
func Cos(angle Num) Num {
	_, cos := SinCos(angle)
	return cos
}

// SinCos returns both [Sin] and [Cos] for the price of one. Within a hundred
// turns of zero, angles mirrored in either axis give exactly mirrored results.
func SinCos(angle Num) (sin, cos Num) {
	// Each mask is 0 or all ones; v^mask-mask negates v without a branch to mispredict.
	sinSign := angle >> 63
	x := (angle ^ sinSign) - sinSign
	if uint64(x) > uint64(Pi) {
		x = withinHalfTurn(uint64(x))
		sinSign ^= x >> 63
		x = max(x, -x)
	}
	cosSign := (Pi/2 - x) >> 63
	x = min(x, Pi-x)
	swap := (Pi/4 - x) >> 63
	x = min(x, Pi/2-x)

	// Two terms of Taylor's series from the nearest entry leave an error of about 1e-9.
	const shift = fractionBits - sineStepBits
	index := (x + 1<<(shift-1)) >> shift
	d := x - index<<shift
	s, c := Num(sineTable[index][0]), Num(sineTable[index][1])
	bend := d * d >> (fractionBits + 1)
	sin = s + (c*d-s*bend+Half)>>fractionBits
	cos = c - (s*d+c*bend+Half)>>fractionBits

	swap &= sin ^ cos
	return (sin ^ swap ^ sinSign) - sinSign, (cos ^ swap ^ cosSign) - cosSign
}

func withinHalfTurn(angle uint64) Num {
	turns := angle / uint64(2*Pi)
	// The drift is made up 256 steps at a time, so the first turns repeat exactly.
	drift := turns * turnShortfall >> fractionBits &^ 255
	x := Num(angle-turns*uint64(2*Pi)) - Num(drift)
	if x > Pi {
		x -= 2 * Pi
	}
	return x
}

// Atan2 returns the direction of (x, y) within 1e-5 radians, above -Pi and at
// most Pi. It is 0 for (0, 0).
func Atan2(y, x Num) Num {
	rise, run := magnitude(y), magnitude(x)
	if rise|run == 0 {
		return 0
	}
	slope := Ratio(min(rise, run), max(rise, run))

	// atan(t) = atan(t0) + atan((t-t0) / (1+t*t0)), and the last is too small to differ from its argument.
	const shift = fractionBits - atanStepBits
	index := (slope + 1<<(shift-1)) >> shift
	angle := Num(atanTable[index]) + (slope-index<<shift)<<fractionBits/(One+slope*index>>atanStepBits)

	if rise > run {
		angle = Pi/2 - angle
	}
	if x < 0 {
		angle = Pi - angle
	}
	if y < 0 && angle != Pi {
		angle = -angle
	}
	return angle
}

// scaled returns n*num/den, rounded once, for positive num and den.
func scaled(n, num, den Num) Num {
	hi, lo := bits.Mul64(magnitude(n), uint64(num))
	return quotient(hi, lo, uint64(den), n < 0)
}
