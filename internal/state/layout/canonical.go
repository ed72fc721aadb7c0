package layout

import (
	"bytes"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"

	"github.com/sameframe/sameframe/internal/state/schema"
)

const (
	// longRun is where one copy beats several fixed-size moves.
	longRun = 64
	// passBytes is how much is converted at a time, so that it stays in the fastest cache between moves.
	passBytes = 8 << 10
	// fewRows is too few to repay setting up a loop for each move.
	fewRows = 2
)

// planMoves covers the spans with moves of 1, 2, 4, 8 or 16 bytes. A move may
// run past its span, though not past its row: they go in rising order, so a
// later one overwrites the excess.
func planMoves(spans []schema.Span, size, memory int) []schema.Span {
	var moves []schema.Span
	for _, s := range spans {
		for s.Len > 0 {
			width := s.Len
			if width < longRun {
				width = min(16, 1<<bits.Len(uint(s.Len-1)))
				if s.To+width > size || s.From+width > memory {
					width /= 2
				}
			}
			moves = append(moves, schema.Span{From: s.From, To: s.To, Len: width})
			s = schema.Span{From: s.From + width, To: s.To + width, Len: s.Len - width}
		}
	}
	return moves
}

func memoryOf[T any](rows []T, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*size)
}

// SameMemory reports whether rows are equal down to their padding.
func (l *Layout[T]) SameMemory(a, b []T) bool {
	return bytes.Equal(memoryOf(a, l.memory), memoryOf(b, l.memory))
}

// Bytes returns the canonical bytes of rows. They are either the rows' own
// memory or lie in *scratch, so read them before changing either.
func (l *Layout[T]) Bytes(rows []T, scratch *[]byte) []byte {
	return l.Canonical(l.Memory(rows), len(rows), scratch)
}

// Memory returns the bytes that rows lie in, padding included.
func (l *Layout[T]) Memory(rows []T) []byte { return memoryOf(rows, l.memory) }

// Stride is the bytes that a row takes in memory.
func (l *Plan) Stride() int { return l.memory }

// Canonical is [Layout.Bytes] for the first count rows in a [Layout.Memory].
func (l *Plan) Canonical(memory []byte, count int, scratch *[]byte) []byte {
	if l.verbatim {
		return memory[:count*l.size]
	}
	return l.convert(memory, count, scratch)
}

func (l *Plan) convert(memory []byte, count int, scratch *[]byte) []byte {
	size := count * l.size
	if count == 1 && len(l.spans) == 1 && l.words == nil {
		return memory[l.spans[0].From:][:size]
	}
	if len(*scratch) < size {
		*scratch = make([]byte, 2*size)
	}
	canonical := (*scratch)[:size]
	switch {
	case size == 0:
	case count <= fewRows:
		for _, s := range l.spans {
			for i := range count {
				copy(canonical[i*l.size+s.To:][:s.Len], memory[i*l.memory+s.From:])
			}
		}
	default:
		for first := 0; first < count; first += l.passRows {
			l.pass(canonical[first*l.size:], memory[first*l.memory:], min(l.passRows, count-first))
		}
	}
	l.reverseWords(canonical)
	return canonical
}

// pass makes each move for all of some rows in turn, which keeps the loops tight.
func (l *Plan) pass(canonical, memory []byte, count int) {
	toStride, fromStride := uintptr(l.size), uintptr(l.memory)
	for _, m := range l.moves {
		to, from := unsafe.Pointer(&canonical[m.To]), unsafe.Pointer(&memory[m.From])
		switch m.Len {
		case 1:
			stride[[1]byte](to, from, toStride, fromStride, count)
		case 2:
			stride[[2]byte](to, from, toStride, fromStride, count)
		case 4:
			stride[[4]byte](to, from, toStride, fromStride, count)
		case 8:
			stride[[8]byte](to, from, toStride, fromStride, count)
		case 16:
			stride[[16]byte](to, from, toStride, fromStride, count)
		default:
			for i := range count {
				copy(canonical[i*l.size+m.To:][:m.Len], memory[i*l.memory+m.From:])
			}
		}
	}
}

// stride copies one W for each row. It never points past the last row, which the garbage collector forbids.
func stride[W any](to, from unsafe.Pointer, toStride, fromStride uintptr, count int) {
	for ; count > 4; count -= 4 {
		*(*W)(to) = *(*W)(from)
		*(*W)(unsafe.Add(to, toStride)) = *(*W)(unsafe.Add(from, fromStride))
		to, from = unsafe.Add(to, 2*toStride), unsafe.Add(from, 2*fromStride)
		*(*W)(to) = *(*W)(from)
		*(*W)(unsafe.Add(to, toStride)) = *(*W)(unsafe.Add(from, fromStride))
		to, from = unsafe.Add(to, 2*toStride), unsafe.Add(from, 2*fromStride)
	}
	for i := range uintptr(count) {
		*(*W)(unsafe.Add(to, i*toStride)) = *(*W)(unsafe.Add(from, i*fromStride))
	}
}

// FromBytes fills rows from their canonical bytes. The caller has checked that
// every bool is 0 or 1.
func (l *Layout[T]) FromBytes(rows []T, canonical []byte) {
	if l.words != nil {
		canonical = slices.Clone(canonical)
		l.reverseWords(canonical)
	}
	memory := memoryOf(rows, l.memory)
	if l.size == l.memory {
		copy(memory, canonical)
		return
	}
	for i := range rows {
		from, to := canonical[i*l.size:], memory[i*l.memory:]
		for _, s := range l.spans {
			copy(to[s.From:s.From+s.Len], from[s.To:])
		}
	}
}

func (l *Plan) reverseWords(canonical []byte) {
	if l.words == nil {
		return
	}
	for ; len(canonical) > 0; canonical = canonical[l.size:] {
		for _, w := range l.words {
			slices.Reverse(canonical[w.at : w.at+w.size])
		}
	}
}

// Must is Compile for the module's own types, which are known to be plain.
func Must[T any]() *Layout[T] {
	l, err := Compile[T]("", func(reflect.Type) schema.Kind { return "" })
	if err != nil {
		panic(err)
	}
	return l
}
