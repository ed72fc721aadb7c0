// Package game holds what vet must find, on the lines marked "want", and what it must not.
package game

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/middle"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type Row struct {
	X     fixed.Num
	N     int32
	List  [4]int32
	Count middle.Counter
}

type system func(*sim.World)

type rules struct {
	hook, draw system
	parts      []part
}

type part interface {
	Update()
	Draw()
}

type hero struct{}

func (hero) Update() { time.Now() } // want time.Now .*"interface" -> game.hero.Update
func (hero) Draw()   { time.Now() }

// menu is a part too, but no system is given one.
type menu struct{}

func (menu) Update() { time.Now() }
func (menu) Draw()   { time.Now() }

type inner struct{ n int }

func (i *inner) Update() { i.n++ } // want write to
func (i *inner) Draw()   { i.n++ }

type outer struct {
	_ int
	inner
}

type wrapped struct{ part }

type boss struct{}

func (boss) Update() { time.Now() } // want time.Now
func (boss) Draw()   {}

type ticker interface{ Tick() }

type byConstraint struct{}

func (byConstraint) Tick() { time.Now() } // want time.Now

type tocker interface{ Tock() }

type byBoxing struct{}

func (byBoxing) Tock() { time.Now() } // want time.Now

func tick[T ticker](t T) { t.Tick() }

func tock[T tocker](t T) { tocker(t).Tock() }

type pool[T any] struct{ items []T }

func (p *pool[T]) add(item T) { p.items = append(p.items, item) }

func (p *pool[T]) run(*sim.World) { time.Now() } // want time.Now

type byTime []int32

func (b byTime) Len() int           { return len(b) }
func (b byTime) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }
func (b byTime) Less(int, int) bool { return time.Now().IsZero() } // want time.Now

func named(*sim.World) { deep(3) }

func deep(n int) {
	if n > 0 {
		deep(n - 1)
	}
	time.Now() // want time.Now uses this machine's clock; count ticks with w.Tick\(\) \(reached from system "named" -> game.named -> game.deep\)
}

func (r *rules) method(w *sim.World) { r.hook(w) }

func (r *rules) expression(*sim.World) { time.Now() } // want time.Now

func factory(n int) (system, error) {
	time.Now()
	return func(*sim.World) { time.Now() }, nil // want time.Now
}

func logged(next system) system { return func(w *sim.World) { next(w) } }

func numbers() iter.Seq[int] {
	return func(yield func(int) bool) { yield(time.Now().Day()) } // want time.Now
}

var now = time.Now

var registry = map[string]system{}

func init() {
	registry["a"] = func(*sim.World) { time.Now() } // want time.Now
}

func Reach(g *sim.Game) {
	rows := sim.NewTable[Row](g, "row")
	g.Setup(func(*sim.World, sim.Match) error { time.Now(); return nil }) // want time.Now .*\(in set-up\)
	g.EndWhen(func(*sim.World) bool { return time.Now().IsZero() })       // want time.Now .*rule of EndWhen
	g.System("named", named)

	local := func(*sim.World) { time.Now() } // want time.Now
	g.System("local", local)

	r := &rules{parts: []part{hero{}, &outer{}, wrapped{boss{}}}}
	r.hook = func(*sim.World) { time.Now() } // want time.Now .*game.rules.method
	r.draw = func(*sim.World) { time.Now() }
	g.System("method", r.method)
	g.System("expression", func(w *sim.World) { f := (*rules).expression; f(r, w) })
	g.System("interface", func(*sim.World) {
		for _, p := range r.parts {
			p.Update()
		}
	})
	for _, p := range append([]part{menu{}}, r.parts...) {
		p.Draw()
	}

	for _, s := range slices.Clone([]struct {
		name      string
		run, draw system
	}{{
		"listed",
		func(*sim.World) { time.Now() }, // want time.Now .*a system added at reach.go
		func(*sim.World) { time.Now() },
	}}) {
		g.System(s.name, s.run)
	}
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		g.System(name, registry[name])
	}
	for s := range slices.Values([]system{func(*sim.World) { time.Now() }}) { // want time.Now
		g.System("iterated", s)
	}

	made, _ := factory(1)
	g.System("factory", made)
	g.System("decorated", logged(func(*sim.World) { time.Now() })) // want time.Now
	middle.Add(g, "helper", func(*sim.World) { time.Now() })       // want time.Now .*system "helper"
	add := g.System
	add("bound", func(*sim.World) { time.Now() }) // want time.Now .*system "bound"
	var adder interface {
		System(string, func(*sim.World))
	} = g
	adder.System("behind an interface", func(*sim.World) { time.Now() }) // want time.Now

	var systems, screens pool[system]
	systems.add(func(*sim.World) { time.Now() }) // want time.Now
	screens.add(func(*sim.World) { time.Now() })
	g.System("pooled", systems.items[0])
	g.System("generic method", systems.run)

	var boxed any = system(func(*sim.World) { time.Now() }) // want time.Now
	g.System("asserted", boxed.(system))

	mixer := middle.NewMixer()
	g.System("far", func(w *sim.World) {
		middle.Count()
		mixer.Mix()
		tick(byConstraint{})
		tock(byBoxing{})
		middle.Each(nil, func(int) { time.Now() }) // want time.Now
		now()                                      // want time.Now
		defer func() { time.Now() }()              // want time.Now
		for range numbers() {
			time.Now() // want time.Now
		}
		for _, row := range rows.All(w) {
			sort.Sort(byTime(row.List[:]))
			slices.SortFunc(row.List[:], func(_, _ int32) int { return time.Now().Day() }) // want time.Now
		}
	})
	middle.Each(nil, func(int) { time.Now() })

	puppet.NewStage(g).NewCallback("sway", func(puppet.Writer, anim.Time) { time.Now() }) // want time.Now .*callback "sway"

	var decoded system
	_ = json.Unmarshal(nil, &decoded)
	g.System("lost", decoded) // want cannot tell which function this system is
}
