package core

import (
	"bytes"
	"slices"
)

// SameState reports whether two worlds of one game agree on all that the state
// hash covers. It is several times as fast as hashing one of them.
func (w *World) SameState(other *World) bool {
	return w.tick == other.tick && w.rand == other.rand && w.match.digest == other.match.digest && slices.Equal(w.Inputs(), other.Inputs()) &&
		slices.Equal(w.entities.slots, other.entities.slots) && slices.Equal(w.entities.free, other.entities.free) &&
		slices.EqualFunc(w.stores, other.stores, func(a, b store) bool { return a.equal(b, &w.scratch, &other.scratch) })
}

func (c *Column[T]) equal(other store, scratch, otherScratch *[]byte) bool {
	o := other.(*Column[T])
	a, b := &c.main, &o.main
	if c.dead+c.spilled+o.dead+o.spilled > 0 {
		a, b = new(c.Living()), new(o.Living())
	}
	if !slices.Equal(a.Owners, b.Owners) {
		return false
	}
	if len(a.Rows) == 0 || c.layout.SameMemory(a.Rows, b.Rows) {
		return true
	}
	// It may be only their padding that differs.
	for from := 0; from < len(a.Rows); from += BlockRows {
		to := min(from+BlockRows, len(a.Rows))
		if !bytes.Equal(c.layout.Bytes(a.Rows[from:to], scratch), c.layout.Bytes(b.Rows[from:to], otherScratch)) {
			return false
		}
	}
	return true
}
