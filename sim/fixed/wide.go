package fixed

import "math/bits"

// wide is an exact Q64.64 product in two's complement, so that a sum of
// products is rounded once and overflows only if its result does.
type wide struct{ hi, lo uint64 }

func product(a, b Num) wide {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return wide{hi - uint64(a>>63&b+b>>63&a), lo}
}

func (w wide) add(v wide) wide {
	lo, carry := bits.Add64(w.lo, v.lo, 0)
	return wide{w.hi + v.hi + carry, lo}
}

func (w wide) sub(v wide) wide {
	lo, borrow := bits.Sub64(w.lo, v.lo, 0)
	return wide{w.hi - v.hi - borrow, lo}
}

func (w wide) round() Num {
	// Just under a half for negative numbers sends their halves away from zero too.
	return w.floorAfterAdding(uint64(Half) - w.hi>>63)
}

func (w wide) ceil() Num { return w.floorAfterAdding(uint64(One - 1)) }

func (w wide) floorAfterAdding(bias uint64) Num {
	lo, carry := bits.Add64(w.lo, bias, 0)
	hi := w.hi + carry
	if hi+1<<31 >= 1<<32 {
		panic(overflow)
	}
	return Num(hi<<fractionBits | lo>>fractionBits)
}

// sqrt takes w as unsigned.
func (w wide) sqrt() Num {
	if w.hi >= 1<<62 {
		panic(overflow)
	}
	length := bits.Len64(w.lo)
	if w.hi != 0 {
		length = 64 + bits.Len64(w.hi)
	}
	if length == 0 {
		return 0
	}
	// Newton's method, started above the root, falls to its floor.
	root := uint64(1) << ((length + 1) / 2)
	for {
		other, _ := bits.Div64(w.hi, w.lo, root)
		if other >= root {
			break
		}
		root = (root + other) / 2
	}
	hi, lo := bits.Mul64(root, root)
	if rest := w.sub(wide{hi, lo}); rest.lo > root {
		root++
	}
	return signed(root, false)
}
