package game

import (
	crypto "crypto/rand"
	"maps"
	"math"
	"math/bits"
	"math/rand"
	"os"
	"runtime"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/middle"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func Hazards(g *sim.Game) {
	table := int32(math.Sin(float64(time.Now().Day())) * 100)
	g.System("all", func(*sim.World) {
		floats(1, table)
		mapOrder(nil)
		outside(nil)
		wrongFixed(0, 0, 0)
		rightFixed(0, 0, 0)
		silenced(0, nil)
	})
}

func Draw(rows *sim.Table[Row], w *sim.World, sprites map[int]float64) {
	for _, row := range rows.All(w) {
		for i := range sprites {
			sprites[i] += row.X.Float64() * rand.Float64() * twice(1.5)
			total++
		}
	}
	go time.Now()
}

type seconds float32

func twice[T int32 | float64](n T) T { return n * 2 }

func floats(f float64, n int32) {
	_ = f*f + f           // want float arithmetic .*fixed.Num
	f += 1                // want float arithmetic
	f++                   // want float arithmetic
	_ = seconds(n)        // want conversion to a float
	_ = int32(f)          // want converting a float
	math.Sqrt(f)          // want math.Sqrt works in floats
	fixed.One.Float64()   // want fixed.Num.Float64
	_ = complex(f, f) * 2 // want float arithmetic
	twice(f)              // want float arithmetic
	twice(n)
	_ = n*int32(2.5*4) + math.MaxInt16
}

func keysOf[M ~map[K]V, K comparable, V any](m M) (keys []K) {
	for k := range m { // want range visits a map
		keys = append(keys, k)
	}
	return keys
}

func mapOrder(m map[int]int) {
	keysOf(m)
	for range maps.Values(m) {
	}
	for k := range maps.Keys(m) { // want maps.Keys visits a map .*slices.Sorted
		_ = k
	}
	_ = slices.Collect(maps.Values(m)) // want maps.Values visits a map

	slices.Sort(middle.Keys(m))
	var count middle.Counter
	for k := range m {
		count.Add(int32(k))
	}

	var early []int
	for k := range m { // want range visits a map
		early = append(early, k)
	}
	_ = early[0]
	slices.Sort(early)

	var few []int
	for k := range m { // want range visits a map
		if len(few) < 3 {
			few = append(few, k)
		}
	}
	slices.Sort(few)

	for range slices.Sorted(maps.Keys(m)) {
	}
	collected := slices.Collect(maps.Keys(m))
	slices.Sort(collected)
	var keys []int
	for k, v := range m {
		if v > 0 {
			keys = append(keys, k)
		}
	}
	sort.Ints(keys)
	indexed, i := make([]int, len(m)), 0
	for k := range m {
		indexed[i] = k
		i++
	}
	sort.Slice(indexed, func(a, b int) bool { return indexed[a] < indexed[b] })
}

var firstTime sync.Once

func outside(c chan int) {
	time.Since(time.Time{}) // want time.Since uses this machine's clock
	rand.Intn(3)            // want rand.Intn is randomness from outside the world; use w.Rand
	crypto.Text()           // want rand.Text is randomness
	os.Getenv("EASY")       // want os.Getenv depends on this machine
	_ = runtime.GOARCH      // want runtime.GOARCH depends on this machine
	_ = bits.UintSize       // want bits.UintSize depends on this machine
	_ = os.Args[0]          // want os.Args depends on this machine
	firstTime.Do(func() {}) // want package variable game.firstTime
	new(sync.Once).Do(func() {})
	go func() {}()                    // want a goroutine
	new(sync.WaitGroup).Go(func() {}) // want scheduler
	select {                          // want select picks
	case <-c:
	default:
	}
	c <- 1 // want a channel
	<-c    // want a channel
	_ = (3 * time.Second).Milliseconds()
}

const (
	speed   fixed.Num = 3
	slack             = 4 * fixed.Epsilon
	plain             = 5
	walking           = 3 * fixed.One / 2
)

func wrongFixed(a, b fixed.Num, n int32) {
	_ = a * b           // want use a.Mul\(b\)
	_ = a / b           // want use a.Div\(b\)
	a *= fixed.Half     // want use a.Mul\(b\)
	a /= b              // want use a.Div\(b\)
	_ = 2 / a           // want use a.Div\(b\)
	a += 1              // want 1 as a fixed.Num means 1/4294967296; use fixed.Int\(1\)
	a++                 // want use \+= fixed.One
	a--                 // want use -= fixed.One
	_ = a > 100         // want fixed.Int\(100\)
	_ = a - plain       // want fixed.Int\(5\)
	_ = a < (-2)        // want fixed.Int\(-2\)
	_ = fixed.Num(3)    // want fixed.Int\(3\)
	a = fixed.Num(n)    // want fixed.Int\(n\)
	a += speed          // want speed as a fixed.Num
	a += middle.Gravity // want middle.Gravity as a fixed.Num
	a.Mul(2)            // want fixed.Int\(2\)
	_ = fixed.Vec{X: 4} // want fixed.Int\(4\)
	_ = int32(a)        // want raw bits
}

func rightFixed(a, b fixed.Num, n int32) {
	_ = a*2 + 3*b - a/2 + a*-1 + a*plain + a/(2*plain) + a/10_000_000
	a *= 2
	a /= 3
	a >>= 1
	a += fixed.One + walking + slack + middle.Drag + fixed.Epsilon + 1<<32
	_ = a > 0 && b != 0
	_ = a*fixed.Num(n) + fixed.Num(n)*fixed.One + a/fixed.Num(n+1) + fixed.Num(n)<<32 + a*(fixed.Num(n)+1)
	_ = a.Mul(b).Div(fixed.Int(3)) + fixed.Ratio(1, 2)
	_ = int32(a/b) + int32(a>>32)
	_ = a / b * b
	_ = a % b
	_ = fixed.Num(int64(a))
	_ = fixed.Vec{X: 0}
}

func silenced(f float64, m map[int]float64) {
	_ = f * f //sameframe:ignore only printed
	//sameframe:ignore only printed
	_ = f * f
	_ = f * f // want float arithmetic

	//sameframe:ignore covers one finding of two
	_ = f * float64(rand.Int()) // want randomness

	//sameframe:ignore the float is only printed
	//sameframe:ignore and so is the number
	_ = f * float64(rand.Int())

	/* sameframe:ignore */ // want gives no reason
	_ = f * f              // want float arithmetic
}
