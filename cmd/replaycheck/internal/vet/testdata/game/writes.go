package game

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/middle"
	"github.com/sameframe/sameframe/sim"
)

var total int32

type move struct {
	Damage int32
	Frames []int32
}

type config struct {
	rows   *sim.Table[Row]
	Moves  map[string]*move
	frames int
	list   []int32
}

func (c *config) count(*sim.World) { c.frames++ } // want write to

func (c config) copied(*sim.World) {
	c.frames++
	c.list[0]++ // want write to
}

type view struct {
	*Row
	move *move
}

func first[T any](p *T) *T { return p }

func raise(n *int32) { *n++ }

func counter() func() int32 {
	var n int32
	return func() int32 { n++; return n } // want write to captured variable n
}

func ownCounter() func() int32 {
	var n int32
	return func() int32 { n++; return n }
}

func Writes(g *sim.Game) {
	c := &config{rows: sim.NewTable[Row](g, "row"), list: make([]int32, 4)}
	_ = json.Unmarshal(nil, c)
	total++
	var (
		far     middle.Counter
		grid    [4][4]int32
		scratch []int32
		leader  *Row
		luck    sim.Rand
		hits    atomic.Int32
		log     strings.Builder
	)
	seen, next, dice := map[int32]bool{}, counter(), rand.New(rand.NewPCG(1, 2))
	jab := &move{Frames: []int32{1}}

	g.System("count", c.count)
	g.System("copied", c.copied)
	g.Setup(func(w *sim.World, _ sim.Match) error {
		leader = c.rows.Set(w, w.Spawn(), Row{}) // want write to captured variable leader
		return nil
	})
	g.System("wrong", func(*sim.World) {
		total = 1                    // want write to package variable game.total, which no rollback restores; keep it in a sim.Singleton
		grid[1][2]++                 // want write to captured variable grid
		seen[1] = true               // want write to captured variable seen
		delete(seen, 1)              // want write to captured variable seen
		clear(c.list)                // want write to captured variable c
		copy(c.list, grid[0][:])     // want write to
		scratch = append(scratch, 1) // want write to captured variable scratch
		_ = append(c.list[:0], 1)    // want write to
		c.Moves["jab"].Damage++      // want write to
		slices.Sort(c.list)          // want slices.Sort writes to
		sort.Slice(c.list, nil)      // want sort.Slice writes to
		hits.Add(1)                  // want atomic.Int32.Add writes to captured variable hits
		log.WriteString("x")         // want writes to captured variable log
		dice.IntN(6)                 // want draws from a generator outside the world.*w.Rand
		luck.IntN(6)                 // want draws from a generator outside the world, in captured variable luck
		alias := &jab.Frames[0]
		*alias = 2 // want write to captured variable jab
		v := view{move: jab}
		v.move.Damage++ // want write to captured variable jab
		far.Bump()
		next()
	})
	g.System("right", func(w *sim.World) {
		var sum int32
		add := func(n int32) { sum += n }
		for _, row := range c.rows.All(w) {
			add(row.N)
			sum++
			row.List[0]++
			row.Count.Add(first(jab).Damage)
			first(row).N++
			raise(&row.N)
			v := view{row, jab}
			v.N += v.move.Damage
		}
		ownCounter()()
		copied, cells := *jab, grid
		copied.Damage++
		cells[0][0]++
		for _, list := range [][]int32{slices.Clone(c.list), append([]int32(nil), c.list...), append(c.list[:0:0], c.list...)} {
			list[0]++
			slices.Sort(list)
		}
		moves := []*move{jab, c.Moves["jab"]}
		moves[0] = moves[1]
		slices.Reverse(moves)
		own := map[int32]*move{}
		own[hits.Load()] = jab
		var text strings.Builder
		text.WriteString(log.String())
		rand.New(rand.NewPCG(w.Rand().Uint64(), 0)).IntN(6)
		_ = leader
	})
}
