package order

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

func use(g *sim.Game, value func() int64) {
	s := sim.NewSingleton[row](g, "s")
	g.System("use", func(w *sim.World) { s.Get(w).N += value() })
}

type move struct{ id, damage, total int64 }

func (m *move) prepare() { m.total = m.damage * 2 }

func compile(damage int64) (*move, error) {
	if damage < 0 {
		return nil, errors.New("negative")
	}
	m := &move{damage: damage}
	m.prepare()
	return m, nil
}

type registry struct {
	byName map[string]*move
	list   []string
	next   int64
}

func (r *registry) put(name string, m *move) { r.byName[name] = m }
func (r *registry) enlist(name string)       { r.list = append(r.list, name) }
func (r *registry) nextID() int64            { r.next++; return r.next }

var (
	shuffled = slices.Collect(maps.Keys(costs)) // want maps.Keys visits a map .*a step depends on it at definition.go
	arranged = slices.Collect(maps.Keys(costs))
	numbers  = map[string]int64{"a": 1, "b": 2}
	spelled  = map[int64]string{}
	roster   []string
)

func enrol(name string) { roster = append(roster, name) }

func init() {
	sort.Strings(arranged)
	for name, n := range numbers {
		spelled[n] = name
		enrol(name)
	}
	slices.Sort(roster)
}

func anyKey() string {
	for k := range costs { // want range visits a map
		return k
	}
	return ""
}

func listed() []string {
	var all []string
	for k := range costs { // want range visits a map
		all = append(all, k)
	}
	return all
}

func Varying(g *sim.Game, systems map[string]func(*sim.World)) {
	r := &registry{byName: map[string]*move{}}
	for name := range costs { // want range visits a map
		r.put(name, &move{id: r.nextID()})
	}
	for name := range costs { // want range visits a map
		r.enlist(name)
	}
	var last, id int64
	for _, cost := range costs { // want range visits a map
		last = cost
	}
	ids := map[string]int64{}
	for name := range maps.Keys(costs) { // want maps.Keys
		ids[name] = id
		id++
	}
	indexes := map[string]int{}
	for i, name := range listed() {
		indexes[name] = i
	}
	first, kept := anyKey(), last
	use(g, func() int64 {
		return r.byName["a"].id + kept + ids["a"] + int64(indexes["a"]+len(r.list[0]+first+shuffled[0]))
	})
	for name, run := range systems { // want range visits a map .*systems depend on it
		g.System(name, run)
	}
	for name := range costs { // want range visits a map .*systems depend on it
		use(g, func() int64 { return costs[name] })
	}
	var text []byte
	for name := range costs { // want range visits a map .*definition depends on it
		text = fmt.Appendln(text, name)
	}
	g.Data("costs", text)
}

func Steady(g *sim.Game, sheet *anim.Sheet) error {
	r := &registry{byName: map[string]*move{}}
	moves, clips := map[sim.Name]*move{}, map[string]anim.Clip{}
	var total int64
	var labels []string
	for name, cost := range costs {
		m, err := compile(cost)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		moves[g.Name(name)], clips[name] = m, sheet.MustClip(name)
		r.put(name, m)
		total += cost
		labels = append(labels, name)
	}
	fmt.Println(labels[0], keys(costs))
	for _, m := range moves {
		m.prepare()
	}
	ids, sorted := map[string]int64{}, names(costs)
	slices.Sort(sorted)
	for _, name := range sorted {
		ids[name] = r.nextID()
		g.System(name, func(w *sim.World) { anim.Play(w, w.Spawn(), clips[name]) })
	}
	use(g, func() int64 {
		return moves[0].total + r.byName["a"].damage + total + ids["a"] + int64(len(arranged[0]+spelled[1]+roster[0]))
	})
	return nil
}
