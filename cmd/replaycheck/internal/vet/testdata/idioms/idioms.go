// Package idioms holds more of the ways in which Go programs come by their values, faulty and sound.
package idioms

import (
	"bufio"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"math/big"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type state struct {
	N int64
	L [4]int64
	V fixed.Num
}

func add(g *sim.Game, value func() int64) {
	s := sim.NewSingleton[state](g, "s")
	g.System("add", func(w *sim.World) { s.Get(w).N += value() })
}

var costs = map[string]int64{"a": 1, "b": 1, "c": 2}

type Option func(*cfg)
type cfg struct {
	a, b int64
	list []int64
	m    map[string]int64
}

func withA(n int64) Option { return func(c *cfg) { c.a = n } }
func withB(n int64) Option { return func(c *cfg) { c.b = n } }

type box[T any] struct{ v T }

func (b *box[T]) set(v T) { b.v = v }
func (b *box[T]) get() T  { return b.v }
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
func env(k string, d int64) int64 {
	if s, ok := os.LookupEnv(k); ok { // want os.LookupEnv
		return int64(must(strconv.Atoi(s)))
	}
	return d
}

var clock = time.Now

type lvl int64

func (l *lvl) Set(s string) error { *l = lvl(len(s)); return nil }
func (l *lvl) String() string     { return "" }

var level lvl

func init() { flag.Var(&level, "l", "") } // want flag.Var
var ff int64

func init() { flag.Func("f", "", func(string) error { ff = 1; return nil }) } // want flag.Func

func Sources(g *sim.Game) {
	c := &cfg{}
	for _, o := range []Option{withA(env("A", 1)), withB(2)} {
		o(c)
	}
	add(g, func() int64 { return c.a })
	var b box[int64]
	b.set(clock().Unix()) // want time.Now
	add(g, b.get)
	add(g, func() int64 { return int64(level) + ff })
	files, _ := filepath.Glob("*") // want Glob
	add(g, func() int64 { return int64(len(files)) })
	rows, _ := csv.NewReader(must(os.Open("a"))).ReadAll() // want os.Open
	var list []int64
	for _, r := range rows {
		list = append(list, must(strconv.ParseInt(r[0], 10, 64)))
	}
	add(g, func() int64 { return list[0] })
	var d cfg
	json.NewDecoder(must(os.Open("b"))).Decode(&d) // want os.Open
	add(g, func() int64 { return d.m["a"] })
	ch := make(chan int64, 1)
	go func() { ch <- rand.Int63() }() // want rand.Int63
	got := <-ch
	add(g, func() int64 { return got })
	r := rand.New(rand.NewSource(1))
	r.Seed(time.Now().Unix()) // want time.Now
	p := r.Perm(4)
	add(g, func() int64 { return int64(p[0]) })
	var sb strings.Builder
	sb.WriteString(os.Getenv("Q")) // want Getenv
	txt := sb.String()
	add(g, func() int64 { return int64(len(txt)) })
	n := new(big.Int)
	n.SetString(os.Getenv("Q"), 10) // want Getenv
	add(g, n.Int64)
	var anyv any = os.Getpid() // want Getpid
	add(g, func() int64 { return int64(anyv.(int)) })
	buf := make([]byte, 4)
	f, _ := os.Open("/dev/urandom") // want os.Open
	f.Read(buf)
	add(g, func() int64 { return int64(buf[0]) })
	var sm sync.Map
	sm.Store("a", time.Now().Unix()) // want time.Now
	add(g, func() int64 { v, _ := sm.Load("a"); return v.(int64) })
	var ks []int64
	sm2 := &sync.Map{}
	sm2.Range(func(k, v any) bool { ks = append(ks, 1+k.(int64)); return true }) // want Range
	add(g, func() int64 { return ks[0] })
	rk := reflect.ValueOf(costs).MapKeys()[0].String() // want MapKeys
	add(g, func() int64 { return costs[rk] })
	m2 := map[string]int64{}
	maps.Copy(m2, map[string]int64{"a": time.Now().Unix()}) // want time.Now
	add(g, func() int64 { return m2["a"] })
	dst := make([]int64, 1)
	copy(dst, []int64{rand.Int63()}) // want rand
	add(g, func() int64 { return dst[0] })
	var dd int64
	func() { defer func() { dd = rand.Int63() }() }() // want rand
	add(g, func() int64 { return dd })
	nm := g.Name(os.Getenv("USER")) // want Getenv
	add(g, func() int64 { return int64(nm) })
	var cnt int64
	filepath.WalkDir(".", func(string, os.DirEntry, error) error { cnt++; return nil }) // want WalkDir
	add(g, func() int64 { return cnt })
	var k int64
	switch os.Getenv("M") { // want Getenv
	case "a":
		k = 1
	}
	add(g, func() int64 { return k })
	start := time.Now() // want time.Now
	add(g, func() int64 { return start.Unix() })
	or := cmp.Or(os.Getenv("Z"), "x") // want Getenv
	add(g, func() int64 { return int64(len(or)) })
	sorted := []int64{1, 2}
	sort.Slice(sorted, func(i, j int) bool { return rand.Intn(2) == 0 }) // want rand
	add(g, func() int64 { return sorted[0] })
	line, _ := bufio.NewReader(os.Stdin).ReadString(0) // want Stdin
	add(g, func() int64 { return int64(len(line)) })
	st := sim.NewSingleton[state](g, "t")
	arr := []int64{rand.Int63()} // want rand
	g.System("copy", func(w *sim.World) { copy(st.Get(w).L[:], arr) })
	ev := sim.NewEvent[state](g, "e")
	e1 := state{N: rand.Int63()} // want rand
	g.System("emit", func(w *sim.World) { ev.Emit(w, e1) })
	tb := sim.NewTable[state](g, "tb")
	lim := rand.Int63() // want rand
	g.System("loop", func(w *sim.World) {
		for _, r := range tb.All(w) {
			if r.N > lim {
				break
			}
			r.N++
		}
	})
	off := rand.Int63() > 0 // want rand
	g.System("early", func(w *sim.World) {
		if off {
			return
		}
		for _, r := range tb.All(w) {
			bump(r)
		}
	})
	idx := rand.Intn(4) // want rand
	g.System("idx", func(w *sim.World) { st.Get(w).L[idx] = 1 })
	bad := rand.Intn(4) // want rand
	g.Setup(func(w *sim.World, m sim.Match) error {
		if m.Players > bad {
			return fmt.Errorf("x")
		}
		return nil
	})
}
func bump(r *state) { r.N++ }

var names []string
var ids = map[string]int{}

func intern(n string) int {
	if id, ok := ids[n]; ok {
		return id
	}
	ids[n] = len(names)
	names = append(names, n)
	return ids[n]
}
func init() {
	for k := range costs { // want range
		intern(k)
	}
}

type item struct {
	name string
	cost int64
}

func Orders(g *sim.Game) {
	add(g, func() int64 { return int64(ids["a"]) })
	var items []item
	for k, v := range costs { // want range
		items = append(items, item{k, v})
	}
	add(g, func() int64 { return items[0].cost })
	var best string
	var bv int64
	for k, v := range costs { // want range
		if v > bv {
			best, bv = k, v
		}
	}
	add(g, func() int64 { return int64(len(best)) })
	r := rand.New(rand.NewSource(1))
	rolls := map[string]int64{}
	for k := range costs { // want range
		rolls[k] = r.Int63()
	}
	add(g, func() int64 { return rolls["a"] })
	var b bytes.Buffer
	for k := range costs { // want range
		fmt.Fprint(&b, k)
	}
	h := b.Bytes()
	add(g, func() int64 { return int64(h[0]) })
	var fs float64
	for _, v := range map[string]float64{"a": 1} { // want range
		fs += v
	}
	fi := int64(fs)
	add(g, func() int64 { return fi })
	joined := strings.Join(slices.Collect(maps.Keys(costs)), "") // want maps.Keys
	add(g, func() int64 { return int64(joined[0]) })
	var arr [3]int64
	i := 0
	for _, v := range costs { // want range
		arr[i] = v
		i++
	}
	add(g, func() int64 { return arr[0] })
	c := cfg{}
	for _, v := range costs { // want range
		c.list = append(c.list, v)
	}
	add(g, func() int64 { return c.list[0] })
	var fns []func() int64
	for _, v := range costs { // want range
		fns = append(fns, func() int64 { return v })
	}
	add(g, fns[0])
	s := sim.NewSingleton[state](g, "s")
	g.System("x", func(w *sim.World) {
		for k := range costs { // want range
			defer func() { s.Get(w).N = costs[k] }()
		}
	})
	g.System("y", func(w *sim.World) {
		n := 0
		var won []string
		for k := range costs { // want range
			n++
			if n > 2 {
				continue
			}
			won = append(won, k)
		}
		slices.Sort(won)
		for _, v := range costs { // want range
			s.Get(w).V = s.Get(w).V.Mul(fixed.Int(v))
		}
		for _, v := range costs { // want range
			s.Get(w).N /= v
			s.Get(w).N++
		}
		p := s.Get(w)
		for _, v := range costs { // want range
			p.N += v
			if full(*p) {
				p.L[0] += v
			}
		}
		seen := map[int64]bool{}
		for k, v := range costs { // want range
			if seen[v] {
				continue
			}
			seen[v] = true
			won = append(won, k)
		}
		slices.Sort(won)
		first := true
		for _, v := range costs { // want range
			if first {
				p.N += v
				first = false
			}
		}
		out := map[string]int64{}
		for k, v := range costs { // want range
			out[k[:1]] = v
		}
		for k, v := range costs { // want range
			k = strings.ToLower(k)
			out[k] = v
		}
		for k, v := range out { // want range
			out[k] = v + out["a"]
		}
		ks := firstTwo(costs)
		slices.Sort(ks)
		var budget int64 = 3
		for _, v := range costs { // want range
			if v <= budget {
				budget -= v
			}
		}
		for _, v := range costs { // want range
			p.N = v - p.N
		}
		for _, v := range costs { // want range
			q := &p.N
			p.N += v
			p.L[1] += *q
		}
	})
}
func full(s state) bool { return s.N > 3 }
func firstTwo(m map[string]int64) []string {
	var all []string
	for k := range m { // want range
		all = append(all, k)
	}
	return all[:2]
}

//go:embed idioms.go
var embedded []byte

type Move struct {
	Name   string
	Damage int64
}

var moves = map[string]*Move{}
var moveList []*Move

func init() {
	var list []*Move
	if err := json.Unmarshal(embedded, &list); err != nil {
		log.Fatal(err)
	}
	for _, m := range list {
		moves[m.Name] = m
	}
	for _, m := range moves {
		moveList = append(moveList, m)
	}
	slices.SortFunc(moveList, func(a, b *Move) int { return cmp.Compare(a.Name, b.Name) })
}

type stats struct {
	draws int
	last  time.Time
}

var st stats

func Draw()           { st.draws++; st.last = time.Now(); fmt.Println(moves["a"].Damage) }
func Names() []string { return slices.Collect(maps.Keys(moves)) }
func total[K comparable, V ~int64](m map[K]V) (t V) {
	for _, v := range m {
		t += v
	}
	return
}
func sortedKeys[M ~map[K]V, K cmp.Ordered, V any](m M) []K {
	keys := make([]K, 0, len(m))
	for k := range m {
		keys = append(keys, k)
	}
	slices.Sort(keys)
	return keys
}
func sortedOf(l []string) []string { sort.Strings(l); return l }
func keysOf(m map[string]int64) (out []string) {
	for k := range m {
		out = append(out, k)
	}
	return out
}
func all(m map[string]int64, f func(int64) bool) bool {
	for _, v := range m {
		if !f(v) {
			return false
		}
	}
	return true
}
func each(m map[string]int64, f func(string, int64)) {
	for k, v := range m {
		f(k, v)
	}
}

type byName []string

func (b byName) Len() int           { return len(b) }
func (b byName) Less(i, j int) bool { return b[i] < b[j] }
func (b byName) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
func Sound(g *sim.Game) {
	s := sim.NewSingleton[state](g, "s")
	logger := log.New(os.Stderr, os.Getenv("P"), 0)
	add(g, func() int64 {
		logger.Print("x")
		return moveList[0].Damage + total(costs) + costs[sortedKeys(costs)[0]]
	})
	byCost := map[int64][]string{}
	for _, k := range sortedKeys(costs) {
		byCost[costs[k]] = append(byCost[costs[k]], k)
	}
	add(g, func() int64 { return int64(len(byCost[1][0])) })
	tabs := map[string]*sim.Table[state]{}
	for k := range costs {
		tabs[k] = sim.NewTable[state](g, k)
		g.Data(k, []byte(k))
	}
	g.System("z", func(w *sim.World) {
		p := s.Get(w)
		tabs["a"].Set(w, w.Spawn(), state{})
		p.N += costs[sortedOf(keysOf(costs))[0]]
		if all(costs, func(v int64) bool { return v > 0 }) {
			p.N++
		}
		each(costs, func(_ string, v int64) { p.N += v })
		ks := keysOf(costs)
		sort.Sort(byName(ks))
		p.N += int64(len(keysOf(costs)))
		lo := int64(math.MaxInt64)
		for _, v := range costs {
			if v >= lo {
				continue
			}
			lo = v
		}
		cp := make(map[string]int64, len(costs))
		for k, v := range costs {
			cp[k] = v
		}
		for k := range cp {
			cp[k]++
		}
		for k := range cp {
			delete(cp, k)
		}
		for _, v := range costs {
			s.Get(w).N += v
			s.Get(w).V += fixed.Int(v)
		}
		for k, v := range map[int]int64{1: 2} {
			p.L[k] += v
		}
		for k, v := range map[int]int64{1: 2} {
			p.L[k] = v
		}
		for k := range costs {
			if m, ok := moves[k]; ok {
				p.N += m.Damage
			}
		}
		var mask uint64
		for _, v := range costs {
			mask |= 1 << v
		}
		for _, inner := range map[int]map[string]int64{} {
			for _, v := range inner {
				p.N += v
			}
		}
		var least string
		for k := range costs {
			if least == "" || k < least {
				least = k
			}
		}
		ok := true
		for _, v := range costs {
			ok = ok && v > 0
		}
		for _, v := range costs {
			if v > 0 {
				p.N += v
			} else {
				p.N--
			}
		}
		for _, v := range costs {
			if v < 0 {
				panic("neg")
			}
		}
		vals := slices.Collect(maps.Values(costs))
		sort.Slice(vals, func(i, j int) bool { return vals[i] > vals[j] })
		var hp state
		for _, m := range moves {
			hp.N += m.Damage
		}
		t := Move{}
		for _, m := range moves {
			t.Damage += m.Damage
		}
		for k, v := range maps.All(costs) {
			p.N += v * int64(len(k))
		}
		for _, v := range costs {
			p.N += v * int64(w.Tick())
		}
		ks2 := make([]string, 0)
		for k := range costs {
			ks2 = append(ks2, k)
		}
		for k := range cp {
			ks2 = append(ks2, k)
		}
		if len(ks2) == 0 {
			return
		}
		slices.Sort(ks2)
		ks2 = slices.Compact(ks2)
		p.N += costs[ks2[0]] + lo
	})
}
