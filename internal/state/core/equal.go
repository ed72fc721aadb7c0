package core

import "slices"

// SameState reports whether two worlds of one game have the same state hash. It
// is far quicker than hashing both, as equal states are nearly always equal memory.
func (w *World) SameState(other *World) bool { return w.sameMemory(other) || w.Hash() == other.Hash() }

func (w *World) sameMemory(other *World) bool {
	return w.tick == other.tick && w.rand == other.rand && w.match.digest == other.match.digest && w.inputs == other.inputs &&
		slices.Equal(w.entities.slots, other.entities.slots) && slices.Equal(w.entities.free, other.entities.free) &&
		slices.EqualFunc(w.stores, other.stores, store.sameMemory)
}

func (c *Column[T]) sameMemory(other store) bool {
	a, b := c.Living(), other.(*Column[T]).Living()
	return slices.Equal(a.Owners, b.Owners) && c.layout.SameMemory(a.Rows, b.Rows)
}
