// Package blind holds faults that vet does not find, under the headings that its manual gives them.
package blind

import (
	"cmp"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/blind/sizes"
	"github.com/sameframe/sameframe/sim"
)

type state struct{ N int64 }

func add(g *sim.Game, value func() int64) {
	s := sim.NewSingleton[state](g, "s")
	g.System("add", func(w *sim.World) { s.Get(w).N += value() })
}

var Speed, lives int64

func SetLives(n int64) { lives = n }

// Blind spot: Code that was not checked.
func Unchecked(g *sim.Game, seed int64) {
	SetLives(3)
	add(g, func() int64 { return Speed + lives + seed })
}

// Blind spot: Writes to a world outside a step.
func Draw(s *sim.Singleton[state], w *sim.World) { s.Get(w).N++ }

var games int64

func count() { games++ }

// Blind spot: Definition that runs again.
func Again(g *sim.Game) {
	count()
	add(g, func() int64 { return games })
}

func Menu() { count() }

// Blind spot: A program's choice of game.
func Launch() *sim.Game {
	if len(os.Args) > 1 {
		return with(1)
	}
	return with(2)
}

func with(n int64) *sim.Game {
	g := sim.NewGame(sim.Config{})
	add(g, func() int64 { return n })
	return g
}

// Blind spot: Data that is declared in part.
func Part(g *sim.Game) {
	text, _ := os.ReadFile("rules")
	g.Data("rules", text[:1])
	frames := sheetfile.MustLoadSheet(os.DirFS("."), "hero.json", sheetfile.Options{}).Len()
	add(g, func() int64 { return int64(text[1]) + int64(frames) })
}

func read(name string) []byte { return readFile(name) }

func readFile(name string) []byte {
	text, _ := os.ReadFile(name)
	return text
}

func Many(g *sim.Game) {
	for _, text := range [][]byte{read("1"), read("2"), read("3"), read("4"), read("5"), read("6"), read("7"), read("8"), read("9")} {
		g.Data("level", text)
	}
	last := read("10")
	add(g, func() int64 { return int64(last[0]) })
}

func unlocked() (int64, error) {
	if _, err := os.Stat("unlocked"); err != nil {
		return 0, err
	}
	return 1, nil
}

// Blind spot: Errors and panics.
func Errors(g *sim.Game) {
	bonus, _ := unlocked()
	strict := os.Getenv("STRICT") != ""
	add(g, func() int64 {
		if strict {
			panic("strict")
		}
		return bonus
	})
}

// Blind spot: Goroutines that definition waits for.
func Race(g *sim.Game) {
	done := make(chan int64)
	for i := range int64(2) {
		go func() { done <- i }()
	}
	winner := <-done
	add(g, func() int64 { return winner })
}

var costs = map[int]*state{0: {1}, 256: {1}}

var listed []int

func list() { listed = slices.Collect(maps.Keys(costs)) }

// Blind spot: Ties.
func Ties(g *sim.Game) {
	byCost := func(a, b int) int { return cmp.Compare(costs[a].N, costs[b].N) }
	add(g, func() int64 { return int64(slices.SortedFunc(maps.Keys(costs), byCost)[0]) })
}

// Blind spot: A sort that comes too late.
func Late(g *sim.Game) {
	list()
	first := listed[0]
	slices.Sort(listed)
	add(g, func() int64 { return int64(first) })
}

// Blind spot: Two ways to one place, in a map loop.
func Aliases(g *sim.Game) {
	add(g, func() int64 {
		var last [256]int
		var total, running int64
		alias := &total
		for k := range costs {
			last[uint8(k)] = k
			total += int64(k)
			running += *alias
		}
		return running + int64(last[0])
	})
}

// Blind spot: The width of int, and addresses.
func Width(g *sim.Game, n int) {
	add(g, func() int64 { return int64(n*n) + sizes.Huge + int64(len(fmt.Sprintf("%p", g))) })
}

type clock struct{}

func (clock) String() string { return time.Now().String() }

// Blind spot: Reflection, unsafe, assembly and cgo.
func Reflection(g *sim.Game) {
	var a, b int64
	reflect.ValueOf(&a).Elem().SetInt(time.Now().Unix())
	address := uintptr(unsafe.Pointer(&b))
	add(g, func() int64 {
		*(*int64)(unsafe.Pointer(address))++
		return a + b
	})
}

// Blind spot: The order of maps.DeleteFunc.
func DeleteOrder(g *sim.Game) {
	m, seen := map[int]int64{1: 1, 2: 2}, 0
	maps.DeleteFunc(m, func(int, int64) bool {
		seen++
		return seen == 1
	})
	add(g, func() int64 { return m[1] })
}

// Blind spot: Paths as values.
func Paths(g *sim.Game) {
	name := filepath.Join("moves", "jab")
	add(g, func() int64 { return int64(name[5]) })
}

// Blind spot: Library calls that it does not know.
func Library(g *sim.Game, log io.Writer, sum hash.Hash64) {
	var first sync.Mutex
	add(g, func() int64 {
		fmt.Fprint(log, "step")
		sum.Write([]byte("step"))
		if first.TryLock() {
			return int64(len(fmt.Sprint(clock{})))
		}
		return int64(sum.Sum64())
	})
}
