package layout

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/sameframe/sameframe/internal/schema"
)

const (
	moveSize = 16
	// maxMoves is where long runs make one copy per span the faster way.
	maxMoves = 64
)

type (
	block = [moveSize]byte
	move  struct{ from, to uintptr }
)

// planMoves covers the spans with whole blocks. A block may run past its span:
// moves go in rising order, so the next one overwrites the excess.
func planMoves(spans []schema.Span) []move {
	var moves []move
	for _, s := range spans {
		for at := 0; at < s.Len; at += moveSize {
			moves = append(moves, move{uintptr(s.From + at), uintptr(s.To + at)})
		}
	}
	if len(moves) > maxMoves && len(moves) > 4*len(spans) {
		return nil
	}
	return moves
}

func memoryOf[T any](rows []T, size int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*size)
}

// Bytes returns the canonical bytes of rows. They are either the rows' own
// memory or lie in *scratch, so read them before changing either.
func (l *Layout[T]) Bytes(rows []T, scratch *[]byte) []byte {
	memory := memoryOf(rows, l.memory)
	if l.size == l.memory && l.words == nil {
		return memory
	}
	size := len(rows) * l.size
	if len(*scratch) < size+moveSize {
		*scratch = make([]byte, 2*size+moveSize)
	}
	packed := (*scratch)[:size]
	if size == 0 {
		return packed
	}
	done := 0
	if l.moves != nil {
		// The last rows go span by span, since a block would read past the slice.
		done = max(0, len(rows)-(moveSize+l.memory-1)/l.memory)
		moveRows(*scratch, memory, l.moves, done, uintptr(l.size), uintptr(l.memory))
	}
	for i := done; i < len(rows); i++ {
		from, to := memory[i*l.memory:], packed[i*l.size:]
		for _, s := range l.spans {
			copy(to[s.To:s.To+s.Len], from[s.From:])
		}
	}
	l.reverseWords(packed)
	return packed
}

// moveRows is unrolled for the usual row sizes, where loop overhead would outweigh the moves.
func moveRows(packed, memory []byte, moves []move, count int, toStride, fromStride uintptr) {
	to, from := unsafe.Pointer(unsafe.SliceData(packed)), unsafe.Pointer(unsafe.SliceData(memory))
	switch len(moves) {
	case 2:
		a, b := moves[0], moves[1]
		for range count {
			a.apply(to, from)
			b.apply(to, from)
			to, from = unsafe.Add(to, toStride), unsafe.Add(from, fromStride)
		}
	case 3:
		a, b, c := moves[0], moves[1], moves[2]
		for range count {
			a.apply(to, from)
			b.apply(to, from)
			c.apply(to, from)
			to, from = unsafe.Add(to, toStride), unsafe.Add(from, fromStride)
		}
	case 4:
		a, b, c, d := moves[0], moves[1], moves[2], moves[3]
		for range count {
			a.apply(to, from)
			b.apply(to, from)
			c.apply(to, from)
			d.apply(to, from)
			to, from = unsafe.Add(to, toStride), unsafe.Add(from, fromStride)
		}
	default:
		for range count {
			for _, m := range moves {
				m.apply(to, from)
			}
			to, from = unsafe.Add(to, toStride), unsafe.Add(from, fromStride)
		}
	}
}

func (m move) apply(to, from unsafe.Pointer) {
	*(*block)(unsafe.Add(to, m.to)) = *(*block)(unsafe.Add(from, m.from))
}

// Unpack fills rows from their canonical bytes. The caller has checked that
// every bool is 0 or 1.
func (l *Layout[T]) Unpack(rows []T, packed []byte) {
	if l.words != nil {
		packed = slices.Clone(packed)
		l.reverseWords(packed)
	}
	memory := memoryOf(rows, l.memory)
	if l.size == l.memory {
		copy(memory, packed)
		return
	}
	for i := range rows {
		from, to := packed[i*l.size:], memory[i*l.memory:]
		for _, s := range l.spans {
			copy(to[s.From:s.From+s.Len], from[s.To:])
		}
	}
}

func (l *Layout[T]) reverseWords(packed []byte) {
	if l.words == nil {
		return
	}
	for ; len(packed) > 0; packed = packed[l.size:] {
		for _, w := range l.words {
			slices.Reverse(packed[w.at : w.at+w.size])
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
