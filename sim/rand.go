package sim

import (
	"fmt"
	"math/bits"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Rand is a world's random numbers: SplitMix64, started from the match's seed.
// It rolls back with the world.
type Rand core.Rand

// Rand returns the world's generator. Every draw changes the state, so code
// that only shows the world needs a generator of its own.
func (w *World) Rand() *Rand {
	w.core().Edit("Rand")
	return (*Rand)(w.core().Rand())
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 { return (*core.Rand)(r).Next() }

// IntN returns one of 0 to n-1, each as likely. It panics if n is not positive.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("sim: Rand.IntN(%d): n must be at least 1", n))
	}
	return int(r.below(uint64(n)))
}

// Between returns a number from low up to but not including high. It panics
// unless low is below high.
func (r *Rand) Between(low, high fixed.Num) fixed.Num {
	if low >= high {
		panic(fmt.Sprintf("sim: Rand.Between(%v, %v): low must be below high", low, high))
	}
	return low + fixed.Num(r.below(uint64(high)-uint64(low)))
}

// below scales a draw to 0..n-1, drawing again for the few values that would bias it.
func (r *Rand) below(n uint64) uint64 {
	for {
		scaled, remainder := bits.Mul64(r.Uint64(), n)
		if remainder >= n || remainder >= -n%n {
			return scaled
		}
	}
}
