package sim_test

import (
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// body is 40 bytes with no padding.
type body struct {
	At, Velocity  fixed.Vec
	Health, Flags int32
}

// gappy is 40 bytes in memory, of which 28 are fields.
type gappy struct {
	Team   uint8
	At     fixed.Vec
	Alive  bool
	Health int32
	Combo  int16
	Timer  int32
}

// handleBytes is what each entity adds to its row: its handle and its allocator slot.
const handleBytes = 8 + 4

func crowd[T any](b *testing.B, n int) (*sim.World, *sim.Table[T]) {
	g := newGame()
	table := sim.NewTable[T](g, "row")
	w := newWorld(b, g)
	var zero T
	for range n {
		table.Set(w, w.Spawn(), zero)
	}
	w.Step(0)
	return w, table
}

// filled is n bytes that the operating system has really mapped.
func filled(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(i)
	}
	return b
}

func BenchmarkRatioCopyFrom(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, _ := crowd[body](b, n)
		copied := w.Clone()
		from, to := filled(n*(40+handleBytes)), filled(n*(40+handleBytes))
		ratio.AtMost(b, 2, func() { copied.CopyFrom(w) }, func() { copy(to, from) })
	})
}

func BenchmarkRatioStateHash(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, _ := crowd[body](b, n)
		bytes := filled(n * (40 + handleBytes))
		ratio.AtMost(b, 2, func() { w.Hash() }, func() { xxh3.Hash(bytes) })
	})
}

func BenchmarkRatioStateHashPadded(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, _ := crowd[gappy](b, n)
		bytes := filled(n * (28 + handleBytes))
		ratio.AtMost(b, 6, func() { w.Hash() }, func() { xxh3.Hash(bytes) })
	})
}

func moveTable(w *sim.World, table *sim.Table[body]) {
	for _, row := range table.All(w) {
		row.At.X += row.Velocity.X
		row.At.Y += row.Velocity.Y
	}
}

func moveSlice(rows []body) {
	for i := range rows {
		row := &rows[i]
		row.At.X += row.Velocity.X
		row.At.Y += row.Velocity.Y
	}
}

func BenchmarkRatioIterate(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, table := crowd[body](b, n)
		rows := make([]body, n)
		ratio.AtMost(b, 1.5, func() { moveTable(w, table) }, func() { moveSlice(rows) })
	})
}
