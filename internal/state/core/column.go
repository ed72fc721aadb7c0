package core

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sameframe/sameframe/internal/state/layout"
)

// store is a world's rows of one table, whatever their type.
type store interface {
	remove(w *World, e Entity) bool
	Len() int
	settle()
	equal(other store, scratch, otherScratch *[]byte) bool
	commit(version uint64)
	// With trust, copyFrom skips the parts whose stamps show no change.
	copyFrom(source store, trust bool)
	// raw returns the living rows in one call, as a call for each thing would cost more than hashing a small table.
	raw() (owners []Entity, memory []byte, count int, plan *layout.Plan, s *stamps)
	// live makes the living rows available to canonical, and returns their owners and number.
	live() (owners []Entity, count int)
	canonical(from, to int, scratch *[]byte) []byte
	load(owners []Entity, canonical []byte) error
}

// Segment is a run of rows that never moves during a system. A dead row's owner is zero.
type Segment[T any] struct {
	Owners []Entity
	Rows   []T
}

// spillRows is the size of the first spill segment; each next one is twice the last.
const spillRows = 16

// Column is a world's rows of one table.
//
// Rows that do not fit the main segment's capacity go to spill segments until
// the system ends, because growing the main one would move rows that the
// system still points at.
type Column[T any] struct {
	main   Segment[T]
	spills []Segment[T]
	// spilled counts the rows in spills.
	spilled int
	// dead counts the removed rows that have yet to be closed up, and firstDead is the lowest.
	dead, firstDead int
	// positions[i] is one more than the row of the entity with index i, or 0.
	positions []uint32
	stamps    stamps
	singleton bool
	layout    *layout.Layout[T]
	// view is what live found: main itself, or a gathered copy.
	view     []T
	gathered Segment[T]
}

// Len is the number of living rows.
func (c *Column[T]) Len() int { return len(c.main.Owners) + c.spilled - c.dead }

// AnyDead reports whether some row has been removed and not yet closed up.
func (c *Column[T]) AnyDead() bool { return c.dead != 0 }

// First returns the first segment and the number of rows in later ones. The caller may write to any row.
func (c *Column[T]) First() (first Segment[T], rest int) {
	c.stamps.blocks = c.stamps.blocks[:0]
	return c.main, c.spilled
}

// Later returns up to rest rows of spill segment i, and how many remain after it.
func (c *Column[T]) Later(i, rest int) (Segment[T], int) {
	s := c.spills[i]
	n := min(len(s.Owners), rest)
	return Segment[T]{s.Owners[:n], s.Rows[:n]}, rest - n
}

// Get returns e's row, or nil.
func (c *Column[T]) Get(e Entity) *T {
	if s, at := c.Locate(e); s != nil && s.Owners[at] == e {
		c.stamps.forgetRow(at)
		return &s.Rows[at]
	}
	return nil
}

// Peek is Get for a caller that only reads.
func (c *Column[T]) Peek(e Entity) *T {
	if s, at := c.Locate(e); s != nil && s.Owners[at] == e {
		return &s.Rows[at]
	}
	return nil
}

// PeekAll is sim.Table.All for a caller that only reads.
func (c *Column[T]) PeekAll() iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		segment, rest := c.main, c.spilled
		for next := 0; ; next++ {
			for i, e := range segment.Owners {
				if e.Index() != 0 && !yield(e, &segment.Rows[i]) {
					return
				}
			}
			if rest == 0 {
				return
			}
			segment, rest = c.Later(next, rest)
		}
	}
}

// Locate finds the row of whichever entity is in e's slot, or returns nil. It
// must stay small enough to inline, as a call would slow the whole loop of a join.
func (c *Column[T]) Locate(e Entity) (s *Segment[T], at uint) {
	if slot := uint(e.Index()); slot < uint(len(c.positions)) && c.positions[slot] != 0 {
		s, at = &c.main, uint(c.positions[slot]-1)
		for i := 0; at >= uint(len(s.Owners)); i++ {
			at -= uint(len(s.Owners))
			s = &c.spills[i]
		}
	}
	return s, at
}

func (c *Column[T]) add(w *World, e Entity) *T {
	s := &c.main
	if len(s.Owners) == min(cap(s.Owners), cap(s.Rows)) {
		s = c.spillWithRoom()
		c.spilled++
		w.unsettled = true
	}
	var zero T
	c.stamps.owners = stamp{}
	s.Owners, s.Rows = append(s.Owners, e), append(s.Rows, zero)
	c.setPosition(e, len(c.main.Owners)+c.spilled-1)
	return &s.Rows[len(s.Rows)-1]
}

func (c *Column[T]) spillWithRoom() *Segment[T] {
	if n := len(c.spills); n > 0 && len(c.spills[n-1].Owners) < cap(c.spills[n-1].Owners) {
		return &c.spills[n-1]
	}
	size := spillRows << len(c.spills)
	c.spills = append(c.spills, Segment[T]{make([]Entity, 0, size), make([]T, 0, size)})
	return &c.spills[len(c.spills)-1]
}

func (c *Column[T]) setPosition(e Entity, row int) {
	if missing := int(e.Index()) + 1 - len(c.positions); missing > 0 {
		c.positions = slices.Grow(c.positions, missing)[:e.Index()+1]
		clear(c.positions[len(c.positions)-missing:])
	}
	c.positions[e.Index()] = uint32(row + 1)
}

func (c *Column[T]) remove(w *World, e Entity) bool {
	s, at := c.Locate(e)
	if s == nil || s.Owners[at] != e {
		return false
	}
	if row := int(c.positions[e.Index()] - 1); c.dead == 0 || row < c.firstDead {
		c.firstDead = row
		c.stamps.forgetRowsFrom(row)
		c.stamps.owners = stamp{}
	}
	s.Owners[at] = Entity{}
	c.positions[e.Index()] = 0
	c.dead++
	w.unsettled = true
	return true
}

// settle joins the segments and closes up dead rows, keeping their order.
func (c *Column[T]) settle() {
	for _, s := range c.spills {
		c.main.Owners, c.main.Rows = append(c.main.Owners, s.Owners...), append(c.main.Rows, s.Rows...)
	}
	c.spills, c.spilled = nil, 0
	if c.dead == 0 {
		return
	}
	if (len(c.main.Owners)-c.firstDead)/c.dead >= longRun {
		c.closeUpRuns()
	} else {
		c.closeUpRows()
	}
	kept := len(c.main.Owners) - c.dead
	c.main, c.dead = Segment[T]{c.main.Owners[:kept], c.main.Rows[:kept]}, 0
}

// longRun is the distance between dead rows from which one copy beats a move for each row.
const longRun = 4

func (c *Column[T]) closeUpRows() {
	owners, rows, positions, kept := c.main.Owners, c.main.Rows, c.positions, c.firstDead
	for i := kept + 1; i < len(owners); i++ {
		if e := owners[i]; e.Index() != 0 {
			owners[kept], rows[kept] = e, rows[i]
			kept++
			positions[e.Index()] = uint32(kept)
		}
	}
}

func (c *Column[T]) closeUpRuns() {
	owners, rows, kept := c.main.Owners, c.main.Rows, c.firstDead
	for from, left := kept+1, c.dead; left > 0; left-- {
		n := len(owners) - from
		if left > 1 {
			n = slices.Index(owners[from:], Entity{})
		}
		copy(owners[kept:], owners[from:from+n])
		copy(rows[kept:], rows[from:from+n])
		renumber(c.positions, owners[kept:kept+n], uint32(kept+1))
		kept, from = kept+n, from+n+1
	}
}

// renumber gives owners the positions from first on. Four at a time is twice as fast.
func renumber(positions []uint32, owners []Entity, first uint32) {
	for ; len(owners) > 4; owners, first = owners[4:], first+4 {
		positions[owners[0].Index()], positions[owners[1].Index()] = first, first+1
		positions[owners[2].Index()], positions[owners[3].Index()] = first+2, first+3
	}
	for i, e := range owners {
		positions[e.Index()] = first + uint32(i)
	}
}

// Living returns the living rows in order, to read. It moves none, so it is
// safe in the middle of a system or a loop.
func (c *Column[T]) Living() Segment[T] {
	if c.dead == 0 && c.spilled == 0 {
		return c.main
	}
	return *c.gather()
}

func (c *Column[T]) gather() *Segment[T] {
	g := &c.gathered
	g.Owners, g.Rows = g.Owners[:0], g.Rows[:0]
	g.appendLiving(c.main)
	for _, s := range c.spills {
		g.appendLiving(s)
	}
	return g
}

func (s *Segment[T]) appendLiving(from Segment[T]) {
	for i, e := range from.Owners {
		if e.Index() != 0 {
			s.Owners, s.Rows = append(s.Owners, e), append(s.Rows, from.Rows[i])
		}
	}
}

func (c *Column[T]) raw() ([]Entity, []byte, int, *layout.Plan, *stamps) {
	s := &c.main
	if c.dead+c.spilled > 0 {
		s = c.gather()
	}
	return s.Owners, c.layout.Memory(s.Rows), len(s.Rows), &c.layout.Plan, &c.stamps
}

func (c *Column[T]) live() ([]Entity, int) {
	s := c.Living()
	c.view = s.Rows
	return s.Owners, len(s.Rows)
}

func (c *Column[T]) canonical(from, to int, scratch *[]byte) []byte {
	return c.layout.Bytes(c.view[from:to], scratch)
}

func (c *Column[T]) copyFrom(source store, trust bool) {
	from := source.(*Column[T])
	s := from.Living()
	if !trust {
		c.stamps = stamps{blocks: c.stamps.blocks[:0]}
	}
	c.copyRows(s.Rows, from.stamps.blocks)
	if c.stamps.owners.same(from.stamps.owners) {
		return
	}
	c.main.Owners, c.stamps.owners = append(c.main.Owners[:0], s.Owners...), from.stamps.owners
	c.spills, c.spilled, c.dead = nil, 0, 0
	c.positions = append(c.positions[:0], from.positions...)
	if from.dead > 0 {
		for row, e := range s.Owners {
			c.setPosition(e, row)
		}
	}
}

// copyRows copies each run of changed blocks at once.
func (c *Column[T]) copyRows(rows []T, blocks []stamp) {
	own, first := c.stamps.blocks, 0
	for block := range min(len(own), len(blocks)) {
		if own[block].same(blocks[block]) {
			copy(own[first:block], blocks[first:])
			copy(c.main.Rows[first*BlockRows:block*BlockRows], rows[first*BlockRows:])
			first = block + 1
		}
	}
	c.main.Rows = append(c.main.Rows[:first*BlockRows], rows[first*BlockRows:]...)
	c.stamps.blocks = append(own[:first], blocks[first:]...)
}

// load fills an empty column.
func (c *Column[T]) load(owners []Entity, canonical []byte) error {
	if !c.singleton {
		c.main = Segment[T]{slices.Clone(owners), make([]T, len(owners))}
	}
	c.layout.FromBytes(c.main.Rows, canonical)
	c.positions = make([]uint32, highestIndex(owners)+1)
	for row, e := range owners {
		if c.positions[e.Index()] != 0 {
			return fmt.Errorf("entity %v has two rows", e)
		}
		c.positions[e.Index()] = uint32(row + 1)
	}
	return nil
}
