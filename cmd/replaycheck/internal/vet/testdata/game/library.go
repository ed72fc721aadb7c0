package game

import (
	"bytes"
	"container/list"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/middle"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type number interface{ ~int32 | ~int64 | ~float32 }

type point[T number] struct{ X, Y T }

func (p point[T]) area() T         { return product(p.X, p.Y) }
func (p point[T]) sum() T          { return p.X + p.Y*2 }
func (p point[T]) first() T        { return p.X }
func (p point[T]) step(*sim.World) { p.X++ }
func (p point[T]) Mix()            { p.X++ }

func product[T number](a, b T) T { return a * b }

func drift[T number](by T) func(*sim.World) { return func(*sim.World) { _ = by + by } }

func Generics(g *sim.Game) {
	var exact point[int32]
	var rounded point[float32]
	var scaled point[fixed.Num]
	var mixer middle.Mixer = rounded
	g.System("calls", func(*sim.World) {
		exact.area()
		rounded.first()
		scaled.sum()
		rounded.area() // want in game.product, float arithmetic
		scaled.area()  // want game.product multiplies or divides two fixed.Num
		mixer.Mix()    // want float arithmetic
	})
	g.System("method", rounded.step)       // want float arithmetic
	g.System("closure", drift[float32](1)) // want float arithmetic
	g.System("exact", drift[int32](1))
}

const unreachable = math.MinInt + 1

func Library(g *sim.Game) {
	scratch, text := make([]int32, 8), make([]byte, 8)
	var shared atomic.Pointer[move]
	var hooks sync.Map
	queue, kept := list.New(), sync.OnceValue(func() []int32 { return make([]int32, 1) })
	shared.Store(new(move))
	g.System("aliases", func(w *sim.World) {
		slices.Clip(scratch)[0]++            // want write to captured variable scratch
		bytes.TrimSpace(text)[0]++           // want write to captured variable text
		bytes.Fields(text)[0][0]++           // want write to captured variable text
		strconv.AppendInt(text[:0], 1, 10)   // want write to captured variable text
		shared.Load().Damage++               // want write to
		queue.Front().Value.(*move).Damage++ // want write to
		kept()[0]++                          // want write to
		slices.Grow(slices.Clone(scratch), 1)[0]++
		for own := range slices.Chunk(make([]int32, 4), 2) {
			own[0] += kept()[0]
		}
		hook, _ := hooks.Load("a")
		hook.(func())() // want cannot tell which function this calls

		dice := rand.New(rand.NewPCG(w.Rand().Uint64(), 0))
		dice.Uint()          // want width of int
		dice.NormFloat64()   // want works in floats
		bits.LeadingZeros(1) // want width of int
		_ = ^uint(0) >> 1    // want depends on this machine
		_ = unreachable      // want unreachable, made from math.MinInt
		_ = ^uint32(0) + uint32(bits.LeadingZeros64(dice.Uint64())+bits.OnesCount(1)+math.MaxInt32)
	})
	found, _ := hooks.Load("a")
	for _, run := range []func(*sim.World){func(*sim.World) {}, found.(func(*sim.World))} {
		g.System("one of two", run) // want cannot tell which function this system is
	}
	middle.Add(g, "wrapped", found.(func(*sim.World))) // want cannot tell which function this system is
	middle.Add(g, "optional", nil)
}
