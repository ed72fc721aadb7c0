package netplay_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/state/layout"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// flatPeer rolls back the usual way: its state is one block, which it saves and
// hashes after every tick that it runs. It spends nothing on a protocol.
type flatPeer[T any] struct {
	state  []T
	saved  [][]T
	sums   []uint64
	layout *layout.Layout[T]
	step   func(state []T, wind fixed.Vec)

	inputs          [2]func(sim.Tick) sim.Input
	remote, guessed int
	tick            sim.Tick
	steps           int
}

func newFlatPeer[T any](state []T, step func([]T, fixed.Vec), p pressure, player int) *flatPeer[T] {
	f := &flatPeer[T]{
		state: state, sums: make([]uint64, p.window+2), layout: layout.Must[T](), step: step,
		inputs: [2]func(sim.Tick) sim.Input{p.inputs(0), p.inputs(1)}, remote: 1 - player, guessed: p.guessed[player], tick: cycleTicks,
	}
	for range f.sums {
		f.saved = append(f.saved, append([]T(nil), state...))
	}
	return f
}

func (f *flatPeer[T]) update() {
	f.tick++
	known, from := f.tick-sim.Tick(f.guessed), f.tick
	remote := f.inputs[f.remote](known)
	if remote != f.inputs[f.remote](known-1) {
		from = known
		copy(f.state, f.saved[int(from-1)%len(f.saved)])
	}
	for tick := from; tick <= f.tick; tick++ {
		f.step(f.state, fixed.Vec{X: fixed.Num(f.inputs[1-f.remote](tick)), Y: fixed.Num(remote)})
		slot := int(tick) % len(f.saved)
		copy(f.saved[slot], f.state)
		var scratch []byte
		f.sums[slot] = xxh3.Hash(f.layout.Bytes(f.state, &scratch))
		f.steps++
	}
}

// walker is a body with the least that an animation needs: a counter.
type walker struct {
	body
	Frame int64
}

func stepBodies(bodies []body, wind fixed.Vec) {
	for i := range bodies {
		bodies[i].move(wind)
	}
}

func stepThinkers(bodies []body, wind fixed.Vec) {
	stepBodies(bodies, wind)
	for i := range bodies {
		bodies[i].think()
	}
}

func stepWalkers(walkers []walker, wind fixed.Vec) {
	for i := range walkers {
		walkers[i].move(wind)
		walkers[i].Frame++
	}
}

// flatUpdate returns an update of one flat peer. A churning crowd costs it no more than a steady one.
func (c crowd) flatUpdate(p pressure, player int) func() {
	switch {
	case c.animated:
		return newFlatPeer(make([]walker, c.entities), stepWalkers, p, player).update
	case c.heavy:
		return newFlatPeer(make([]body, c.entities), stepThinkers, p, player).update
	}
	return newFlatPeer(make([]body, c.entities), stepBodies, p, player).update
}

func (c crowd) flatCycle(p pressure) ratio.Cycle {
	first, second := c.flatUpdate(p, 0), c.flatUpdate(p, 1)
	return func(timed func(update func())) {
		for range cycleTicks {
			timed(first)
			timed(second)
		}
	}
}

func TestBothSidesOfTheRatiosGuessWrongAsOften(t *testing.T) {
	for _, tt := range []struct {
		pressure
		flatSteps int
	}{{everyday(), 375}, {deepRollbacks(), 2850}} {
		m := newCrowdMatch(t, crowd{entities: 1}, tt.pressure, nil)
		steps := 0
		for player, s := range []*netplay.Session{m.host, m.guest} {
			before := s.Stats()
			m.cycle()
			assert.EqualValues(t, cycleTicks, s.Stats().Tick-before.Tick)
			assert.EqualValues(t, tt.changes, s.Stats().Rollbacks-before.Rollbacks)
			t.Log(s.Stats().Resimulated - before.Resimulated)

			flat := newFlatPeer(make([]body, 1), stepBodies, tt.pressure, player)
			for range cycleTicks {
				flat.update()
			}
			steps += flat.steps
		}
		assert.Equal(t, tt.flatSteps, steps)
	}
}

// BenchmarkRatioOnline is the mean and the worst update of two peers.
func BenchmarkRatioOnline(b *testing.B) {
	for _, c := range []struct {
		name string
		crowd
		pressure
		target float64
	}{
		{"Bodies", crowd{entities: 10_000}, everyday(), 0.9},
		{"Heavy", crowd{entities: 1000, heavy: true}, everyday(), 1.1},
		{"Animated", crowd{entities: 10_000, animated: true}, everyday(), 1},
		{"Churning", crowd{entities: 10_000, animated: true, churning: true}, everyday(), 2},
		{"DeepRollback", crowd{entities: 10_000, animated: true}, deepRollbacks(), 0.5},
	} {
		b.Run(c.name, func(b *testing.B) {
			ratio.Mean(b, c.target, newCrowdMatch(b, c.crowd, c.pressure, nil).timeBoth, c.flatCycle(c.pressure))
		})
	}
}

// BenchmarkOnlineSmall is the mean update in worlds that are mostly protocol. The flat peer has none, so it is no baseline here.
func BenchmarkOnlineSmall(b *testing.B) {
	for _, c := range []crowd{{entities: 10}, {entities: 1000}} {
		b.Run(strconv.Itoa(c.entities), func(b *testing.B) {
			m := newCrowdMatch(b, c, everyday(), nil)
			for b.Loop() {
				m.cycle()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(2*cycleTicks*b.N), "ns/op")
		})
	}
}
