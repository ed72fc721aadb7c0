package explore

import "math/bits"

// Feature is something that a tick can show. Its top byte is its kind.
type Feature uint64

type kind uint8

// The kinds, most important first.
const (
	// block is a block of the game's code, or an operand of && or ||, that ran.
	block kind = iota
	frame
	transition
	event
	// declared is a choice or an option in play.
	declared
	// pairing is a whole set of choices and options.
	pairing
	// repeats is how often a block ran in one tick.
	repeats
	value
	// record is the highest or lowest value of a field so far.
	record
	// nearMiss is the closest that the two sides of a comparison have come.
	nearMiss
	// pairingBlock is a block that ran under one pairing.
	pairingBlock
	// pair is two coarse values that hold at once.
	pair
	// approach is the highest or lowest value that a lead ran with: see [leads].
	approach
)

const indexBits = 56

func newFeature(k kind, index uint64) Feature {
	return Feature(uint64(k)<<indexBits | index&(1<<indexBits-1))
}

func (f Feature) kind() kind { return kind(f >> indexBits) }

// Block returns the index of the counter that the feature stands for, if it is of that kind.
func (f Feature) Block() (index int, ok bool) { return int(f & (1<<31 - 1)), f.kind() == block }

// essential features are those that coverage reports. The kept replays reach every one that was found.
func (f Feature) essential() bool { return f.kind() <= declared }

// isRecord features keep the world that did best, and not the one that came first.
func (f Feature) isRecord() bool {
	return f.kind() == record || f.kind() == nearMiss || f.kind() == approach
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return high ^ low
}

// bucket keeps a number below exact, and otherwise its size and its next three bits.
func bucket(n, exact uint64) uint64 {
	if n < exact {
		return n
	}
	size := uint64(bits.Len64(n))
	return exact + size<<3 + n>>(size-4)&7
}
