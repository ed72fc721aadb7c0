package sim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestJoinYieldsTheEntitiesInBothTables(t *testing.T) {
	g := newGame()
	places := sim.NewTable[fixed.Vec](g, "place")
	speeds := sim.NewTable[fixed.Vec](g, "speed")
	g.System("move", func(w *sim.World) {
		for _, r := range sim.Join(w, speeds, places) {
			speed, place := r.A, r.B
			*place = place.Add(*speed)
		}
	})
	w := newWorld(t, g)
	rock, ball, wind := w.Spawn(), w.Spawn(), w.Spawn()
	places.Set(w, rock, fixed.Vec{X: fixed.One})
	places.Set(w, ball, fixed.Vec{X: fixed.One})
	speeds.Set(w, wind, fixed.Vec{X: fixed.Half})
	speeds.Set(w, ball, fixed.Vec{Y: fixed.Half})

	w.Step(0)

	assert.Equal(t, []fixed.Vec{{X: fixed.One}, {X: fixed.One, Y: fixed.Half}}, values(places, w))
}

// meddler adds and removes rows of three tables at random, also in the middle of a loop.
type meddler struct {
	random   *rand.Rand
	tables   [3]*sim.Table[int32]
	entities []sim.Entity
	visits   []visit
}

type visit struct {
	e       sim.Entity
	a, b, c int32
}

func (m *meddler) meddle(w *sim.World) {
	if len(m.entities) == 0 || m.random.IntN(3) == 0 {
		e := w.Spawn()
		m.entities = append(m.entities, e)
		for _, table := range m.tables {
			if m.random.IntN(8) > 0 {
				table.Set(w, e, m.random.Int32())
			}
		}
		return
	}
	e, table := m.entities[m.random.IntN(len(m.entities))], m.tables[m.random.IntN(3)]
	switch m.random.IntN(4) {
	case 0:
		w.Despawn(e)
	case 1:
		table.Remove(w, e)
	default:
		if w.Alive(e) {
			table.Set(w, e, m.random.Int32())
		}
	}
}

// visit reports whether the loop goes on.
func (m *meddler) visit(w *sim.World, e sim.Entity, a, b, c *int32) bool {
	m.visits = append(m.visits, visit{e, *a, *b, *c})
	for m.random.IntN(4) == 0 {
		m.meddle(w)
	}
	*a, *b, *c = *a+1, *b+2, *c+3
	return m.random.IntN(200) > 0
}

func meddled(t *testing.T, seed uint64, loop func(*meddler, *sim.World)) ([]visit, uint64) {
	g, m := newGame(), &meddler{random: rand.New(rand.NewPCG(seed, 0))}
	for i := range m.tables {
		m.tables[i] = sim.NewTable[int32](g, "abc"[i:i+1])
	}
	g.System("loop", func(w *sim.World) {
		for range m.random.IntN(60) {
			m.meddle(w)
		}
		loop(m, w)
	})
	w := newWorld(t, g)
	for range 12 {
		w.Step(0)
	}
	return m.visits, w.Hash()
}

func TestJoinsEqualALoopWithGet(t *testing.T) {
	loops := map[string][2]func(*meddler, *sim.World){
		"two": {func(m *meddler, w *sim.World) {
			for e, a := range m.tables[0].All(w) {
				if b := m.tables[1].Get(w, e); b != nil && !m.visit(w, e, a, b, new(int32)) {
					break
				}
			}
		}, func(m *meddler, w *sim.World) {
			for e, r := range sim.Join(w, m.tables[0], m.tables[1]) {
				if !m.visit(w, e, r.A, r.B, new(int32)) {
					break
				}
			}
		}},
		"three": {func(m *meddler, w *sim.World) {
			for e, a := range m.tables[0].All(w) {
				if b, c := m.tables[1].Get(w, e), m.tables[2].Get(w, e); b != nil && c != nil && !m.visit(w, e, a, b, c) {
					break
				}
			}
		}, func(m *meddler, w *sim.World) {
			for e, r := range sim.Join3(w, m.tables[0], m.tables[1], m.tables[2]) {
				if !m.visit(w, e, r.A, r.B, r.C) {
					break
				}
			}
		}},
	}
	for name, loop := range loops {
		for seed := range uint64(200) {
			want, wantHash := meddled(t, seed, loop[0])
			got, gotHash := meddled(t, seed, loop[1])
			require.NotEmpty(t, want)
			require.Equal(t, want, got, "%s tables, seed %d", name, seed)
			require.Equal(t, wantHash, gotHash, "%s tables, seed %d", name, seed)
		}
	}
}

func TestJoinRefusesATableOfAnotherGame(t *testing.T) {
	g := newGame()
	own, other := sim.NewTable[int32](g, "own"), sim.NewTable[int32](newGame(), "other")
	w := newWorld(t, g)

	assert.Contains(t, panicText(t, func() {
		for range sim.Join(w, own, other) {
			t.Error("a row")
		}
	}), `"other" belongs to another Game`)
}

func TestDespawnsKeepTheOrderHoweverDense(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, oneIn := range []int{1, 2, 3, 5, 20, 300} {
		g := newGame()
		table := sim.NewTable[int32](g, "row")
		w := newWorld(t, g)
		entities := make([]sim.Entity, 1000)
		for i := range entities {
			entities[i] = w.Spawn()
			table.Set(w, entities[i], int32(i))
		}
		for _, i := range random.Perm(len(entities))[:len(entities)/oneIn] {
			w.Despawn(entities[i])
		}

		w.Step(0)

		var want []int32
		for i, e := range entities {
			if w.Alive(e) {
				want = append(want, int32(i))
				require.Equal(t, int32(i), *table.Get(w, e))
			}
		}
		assert.Equal(t, want, values(table, w), "one in %d", oneIn)
	}
}
