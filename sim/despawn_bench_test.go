package sim_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
)

// picks chooses different places among n for each tick, the same for both sides of a ratio.
type picks struct {
	random *rand.Rand
	order  []int
	count  int
}

func newPicks(n, count int) *picks {
	random := rand.New(rand.NewPCG(1, 2))
	return &picks{random, random.Perm(n), count}
}

func (p *picks) tick() []int {
	for i := range p.count {
		j := i + p.random.IntN(len(p.order)-i)
		p.order[i], p.order[j] = p.order[j], p.order[i]
	}
	return p.order[:p.count]
}

// replacing returns a tick that despawns count of n entities, and spawns as many.
func replacing(b *testing.B, n, count int) func() {
	g := newGame()
	table := sim.NewTable[body](g, "row")
	entities, doomed := make([]sim.Entity, n), newPicks(n, count)
	g.System("replace", func(w *sim.World) {
		for _, i := range doomed.tick() {
			w.Despawn(entities[i])
			entities[i] = w.Spawn()
			table.Set(w, entities[i], body{})
		}
	})
	w := newWorld(b, g)
	for i := range entities {
		entities[i] = w.Spawn()
		table.Set(w, entities[i], body{})
	}
	return func() { w.Step(0) }
}

// ordered is a table by hand: rows in the order added, their owners, and each owner's row.
type ordered struct {
	rows          []body
	owners, rowOf []uint32
}

func newOrdered(n int) *ordered {
	o := &ordered{rowOf: make([]uint32, n)}
	for owner := range n {
		o.add(owner)
	}
	return o
}

func (o *ordered) add(owner int) {
	o.rowOf[owner] = uint32(len(o.rows))
	o.rows, o.owners = append(o.rows, body{}), append(o.owners, uint32(owner))
}

func (o *ordered) delete(owner int) {
	row := int(o.rowOf[owner])
	o.rows, o.owners = slices.Delete(o.rows, row, row+1), slices.Delete(o.owners, row, row+1)
	rowOf := o.rowOf
	for i, later := range o.owners[row:] {
		rowOf[later] = uint32(row + i)
	}
}

// sweep deletes many in one pass.
func (o *ordered) sweep(doomed []int) {
	const gone = ^uint32(0)
	rows, owners, rowOf, kept := o.rows, o.owners, o.rowOf, 0
	for _, owner := range doomed {
		owners[rowOf[owner]] = gone
	}
	for i, owner := range owners {
		if owner != gone {
			rows[kept], owners[kept], rowOf[owner] = rows[i], owner, uint32(kept)
			kept++
		}
	}
	o.rows, o.owners = rows[:kept], owners[:kept]
}

func BenchmarkRatioDespawnOne(b *testing.B) {
	const n = 10_000
	o, doomed := newOrdered(n), newPicks(n, 1)
	ratio.AtMost(b, 2, replacing(b, n, 1), func() {
		owner := doomed.tick()[0]
		o.delete(owner)
		o.add(owner)
	})
}

func BenchmarkRatioDespawnTenth(b *testing.B) {
	const n = 10_000
	o, doomed := newOrdered(n), newPicks(n, n/10)
	ratio.AtMost(b, 3, replacing(b, n, n/10), func() {
		owners := doomed.tick()
		o.sweep(owners)
		for _, owner := range owners {
			o.add(owner)
		}
	})
}
