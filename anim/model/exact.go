package model

import (
	"math/bits"

	"github.com/sameframe/sameframe/sim/fixed"
)

// exact is an integer in two's complement, low word first, with room for a sum
// of products of six numbers. Unlike a big.Int it does not allocate.
type exact [7]uint64

func exactProduct(a, b fixed.Num) exact {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	hi -= uint64(a>>63&b + b>>63&a)
	sign := uint64(int64(hi) >> 63)
	return exact{lo, hi, sign, sign, sign, sign, sign}
}

func exactDot(u, v fixed.Vec3) exact {
	return exactProduct(u.X, v.X).add(exactProduct(u.Y, v.Y)).add(exactProduct(u.Z, v.Z))
}

func (a exact) add(b exact) exact {
	var carry uint64
	for i := range a {
		a[i], carry = bits.Add64(a[i], b[i], carry)
	}
	return a
}

func (a exact) sub(b exact) exact {
	var borrow uint64
	for i := range a {
		a[i], borrow = bits.Sub64(a[i], b[i], borrow)
	}
	return a
}

func (a exact) neg() exact { return exact{}.sub(a) }

func (a exact) mul(b exact) (product exact) {
	if a.negative() {
		a, b = a.neg(), b.neg() // so that a's high words are zeros, and can be skipped
	}
	for i, word := range a {
		var carry uint64
		for j := 0; word != 0 && i+j < len(product); j++ {
			hi, lo := bits.Mul64(word, b[j])
			lo, first := bits.Add64(lo, carry, 0)
			lo, second := bits.Add64(lo, product[i+j], 0)
			product[i+j], carry = lo, hi+first+second
		}
	}
	return product
}

func (a exact) negative() bool { return int64(a[len(a)-1]) < 0 }

// between reports whether a is at least 0 and below limit.
func (a exact) between(limit exact) bool { return !a.negative() && a.sub(limit).negative() }
