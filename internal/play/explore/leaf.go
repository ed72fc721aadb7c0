package explore

import (
	"encoding/binary"
	"math/bits"
)

// span is the range of some values.
type span struct {
	seen      bool
	low, high int64
}

// stretch widens the span, and reports which end moved.
func (s *span) stretch(v int64) (lower, higher bool) {
	if !s.seen {
		*s = span{true, v, v}
	}
	lower, higher = v < s.low, v > s.high
	s.low, s.high = min(s.low, v), max(s.high, v)
	return lower, higher
}

func (s *span) width() uint64 { return uint64(s.high - s.low) }

// end is 0 for the low one, and 1 for the high one.
func (s *span) end(v int64) uint64 { return min(uint64(v-s.low), 1) }

// leaf is one number in a table's rows, and what has been learnt of it.
type leaf struct {
	// id stands for the leaf, and group for its whole field.
	id, group    uint64
	offset, size int
	// spare is the bits of a word that are not the leaf's, and drop those that reading leaves out.
	spare, drop    uint8
	signed, entity bool
	// categorical leaves have no order, so each value stands for itself.
	categorical bool
	combined    bool

	span
	// lowHits and highHits count the returns to each end since it last moved. An end that holds is a limit of the game's.
	lowHits, highHits int
	// changes and noisyChanges are votes on whether it only follows the clock or the random state.
	changes, noisyChanges int
}

// read gives fixed point in quarters, and an entity only as whether there is one. row has spare bytes at its end.
func (l *leaf) read(row []byte) int64 {
	word := binary.LittleEndian.Uint64(row[l.offset:]) << (l.spare & 63)
	switch {
	case l.entity:
		return int64(min(word, 1))
	case l.signed:
		return int64(word) >> (l.drop & 63)
	}
	return int64(word >> (l.drop & 63))
}

// bucket is exact for small values, and a bucket for large ones.
func (l *leaf) bucket(v int64) uint64 {
	exact := uint64(64)
	if !l.combined {
		exact = 16
	}
	switch {
	case l.categorical || l.size == 1 && l.combined:
		return uint64(v)
	case v < 0:
		return ^bucket(-uint64(v), exact)
	}
	return bucket(uint64(v), exact)
}

// vote counts a change that stays near the tick, or leaps across a huge range, as noise.
func (l *leaf) vote(was, v, tick int64) {
	const earliest, hugeSpan = 256, 1 << 24
	nearTick := tick > earliest && v > tick-tick/4 && v < tick+tick/4
	leap := l.width() > hugeSpan && uint64(max(v, was)-min(v, was)) > l.width()/64 && v != 0 && was != 0
	if tick > earliest || leap {
		l.changes++
	}
	if nearTick || leap {
		l.noisyChanges++
	}
	if l.changes == 1<<20 {
		l.changes, l.noisyChanges = l.changes/2, l.noisyChanges/2
	}
}

func (l *leaf) noise() bool { return l.changes >= 16 && l.noisyChanges*3 > l.changes*2 }

func (l *leaf) countHit(v int64, lower, higher, quiet bool) {
	switch {
	case lower:
		l.lowHits = 0
	case higher:
		l.highHits = 0
	case quiet:
	case v == l.low:
		l.lowHits = min(l.lowHits+1, limitHits)
	case v == l.high:
		l.highHits = min(l.highHits+1, limitHits)
	}
}

// shift makes at most nine levels of the leaf's range, or is 0 if it has few values.
func (l *leaf) shift() int {
	const few = 16
	if l.categorical || l.width() <= few {
		return 0
	}
	return bits.Len64(l.width()) - 3
}
