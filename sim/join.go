package sim

import (
	"iter"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Pair is an entity's rows in the two tables of a [Join].
type Pair[A, B any] struct {
	A *A
	B *B
}

// Triple is an entity's rows in the three tables of a [Join3].
type Triple[A, B, C any] struct {
	A *A
	B *B
	C *C
}

// Join yields every entity that has a row in both tables, in the order of a. It
// gives just what a loop over a.All that calls b.Get would, also while rows are
// added and removed, and is faster.
//
// It visits all of a, so put the smaller table first. It is fastest when both
// tables hold the same entities in the same order.
func Join[A, B any](w *World, a *Table[A], b *Table[B]) iter.Seq2[Entity, Pair[A, B]] {
	// As in Table.All, one call of yield and no defer keep the caller's loop body inlined.
	return func(yield func(Entity, Pair[A, B]) bool) {
		first, second := a.core().In(w.core()), b.core().In(w.core())
		segment, rest := first.First()
		var dead core.Entity
		for next := 0; ; next++ {
			owners, rows := segment.Owners, segment.Rows[:len(segment.Owners)]
			mainB, _ := second.First()
			ownersB, rowsB := mainB.Owners, mainB.Rows[:len(mainB.Owners)]
			for i, e := range owners {
				if e == dead {
					continue
				}
				var rowB *B
				if i < len(ownersB) && ownersB[i] == e {
					rowB = &rowsB[i]
				} else if s, at := second.Locate(e); s != nil {
					rowB = &s.Rows[at]
				} else {
					continue
				}
				if !yield(Entity(e), Pair[A, B]{&rows[i], rowB}) {
					return
				}
			}
			if rest == 0 {
				return
			}
			segment, rest = first.Later(next, rest)
		}
	}
}

// Join3 is [Join] for three tables. It is written out, as building on Join is slower.
func Join3[A, B, C any](w *World, a *Table[A], b *Table[B], c *Table[C]) iter.Seq2[Entity, Triple[A, B, C]] {
	return func(yield func(Entity, Triple[A, B, C]) bool) {
		first, second, third := a.core().In(w.core()), b.core().In(w.core()), c.core().In(w.core())
		segment, rest := first.First()
		var dead core.Entity
		for next := 0; ; next++ {
			owners, rows := segment.Owners, segment.Rows[:len(segment.Owners)]
			mainB, _ := second.First()
			ownersB, rowsB := mainB.Owners, mainB.Rows[:len(mainB.Owners)]
			mainC, _ := third.First()
			ownersC, rowsC := mainC.Owners, mainC.Rows[:len(mainC.Owners)]
			for i, e := range owners {
				if e == dead {
					continue
				}
				var rowB *B
				if i < len(ownersB) && ownersB[i] == e {
					rowB = &rowsB[i]
				} else if s, at := second.Locate(e); s != nil {
					rowB = &s.Rows[at]
				} else {
					continue
				}
				var rowC *C
				if i < len(ownersC) && ownersC[i] == e {
					rowC = &rowsC[i]
				} else if s, at := third.Locate(e); s != nil {
					rowC = &s.Rows[at]
				} else {
					continue
				}
				if !yield(Entity(e), Triple[A, B, C]{&rows[i], rowB, rowC}) {
					return
				}
			}
			if rest == 0 {
				return
			}
			segment, rest = first.Later(next, rest)
		}
	}
}
