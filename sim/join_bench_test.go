package sim_test

import (
	"math/rand/v2"
	"testing"

	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// motion is the same three columns as tables and as parallel slices.
type motion struct {
	w                       *sim.World
	at, velocity, force     *sim.Table[fixed.Vec]
	ats, velocities, forces []fixed.Vec
}

// newMotion gives n entities a row in each table. If shuffled, each table has an order of its own.
func newMotion(b *testing.B, n int, shuffled bool) *motion {
	g := newGame()
	m := &motion{
		at: sim.NewTable[fixed.Vec](g, "at"), velocity: sim.NewTable[fixed.Vec](g, "velocity"), force: sim.NewTable[fixed.Vec](g, "force"),
		ats: make([]fixed.Vec, n), velocities: make([]fixed.Vec, n), forces: make([]fixed.Vec, n),
	}
	m.w = newWorld(b, g)
	entities, random := make([]sim.Entity, n), rand.New(rand.NewPCG(1, 2))
	for i := range entities {
		entities[i] = m.w.Spawn()
		m.ats[i].X, m.velocities[i].X, m.forces[i].X = 1, 2, 3
	}
	for _, table := range []*sim.Table[fixed.Vec]{m.at, m.velocity, m.force} {
		for _, e := range entities {
			table.Set(m.w, e, fixed.Vec{X: 1})
		}
		if shuffled {
			random.Shuffle(n, func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
		}
	}
	m.w.Step(0)
	return m
}

func (m *motion) joinTwo() {
	for _, r := range sim.Join(m.w, m.at, m.velocity) {
		r.A.X += r.B.X
		r.A.Y += r.B.Y
	}
}

func (m *motion) twoSlices() {
	ats, velocities := m.ats, m.velocities[:len(m.ats)]
	for i := range ats {
		ats[i].X += velocities[i].X
		ats[i].Y += velocities[i].Y
	}
}

func (m *motion) joinThree() {
	for _, r := range sim.Join3(m.w, m.at, m.velocity, m.force) {
		r.A.X += r.B.X + r.C.X
		r.A.Y += r.B.Y + r.C.Y
	}
}

func (m *motion) threeSlices() {
	ats, velocities, forces := m.ats, m.velocities[:len(m.ats)], m.forces[:len(m.ats)]
	for i := range ats {
		ats[i].X += velocities[i].X + forces[i].X
		ats[i].Y += velocities[i].Y + forces[i].Y
	}
}

func BenchmarkRatioJoinTwo(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		m := newMotion(b, n, false)
		ratio.AtMost(b, 2, m.joinTwo, m.twoSlices)
	})
}

func BenchmarkRatioJoinThree(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		m := newMotion(b, n, false)
		ratio.AtMost(b, 3, m.joinThree, m.threeSlices)
	})
}

// BenchmarkRatioJoinShuffled is a join at its worst: every row needs a look-up.
func BenchmarkRatioJoinShuffled(b *testing.B) {
	m := newMotion(b, 10_000, true)
	ratio.Cost(b, m.joinTwo, m.twoSlices)
}
