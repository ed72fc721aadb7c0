package fixed

// narrow is a sum of up to three products, like wide, for numbers from -2048 up to 2048.
// Nearly every number in a pose is one, and they need no 128-bit arithmetic: an estimate
// gives the result to within half a unit, and the sum's low 64 bits hold its exact fraction.
type narrow struct{ estimate, low Num }

const narrowLimit = 2048 * One

// narrowness is below 2*narrowLimit just if every part of v suits narrow. So is that of several, joined by |.
func (v Vec3) narrowness() uint64 {
	return uint64((v.X + narrowLimit) | (v.Y + narrowLimit) | (v.Z + narrowLimit))
}

func narrowProduct(a, b Num) narrow { return narrow{(a >> 16) * (b >> 16), a * b} }

func (n narrow) add(m narrow) narrow { return narrow{n.estimate + m.estimate, n.low + m.low} }
func (n narrow) sub(m narrow) narrow { return narrow{n.estimate - m.estimate, n.low - m.low} }

// round gives the same bits as wide's.
func (n narrow) round() Num {
	low := n.low + Half
	result := n.estimate + Num(int32(low>>fractionBits-n.estimate))
	if uint32(low) == 0 && result <= 0 {
		result-- // a negative half goes away from zero
	}
	return result
}
