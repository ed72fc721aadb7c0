// Package menu holds rules that read what menus and drawing code write, and rules that do not.
package menu

import (
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/menu/options"
	"github.com/sameframe/sameframe/sim"
)

type state struct{ N int64 }

type Camera struct{ X, Shake int64 }

func (c *Camera) Pan(x int64) {
	c.X += x // want outside definition
	c.Shake = 3
}

type vec struct{ X, Y int64 }

func newVec(x int64) *vec { return &vec{X: x} }

func (v *vec) Scale(n int64) { v.X *= n }

type Rules struct {
	Game   *sim.Game
	Camera Camera
	OnKey  func()
	Bonus  int64

	speed, volume, Tuned int64
	loaded               struct{ Moves map[string]*vec }
}

func (r *Rules) SetSpeed(n int64)  { store(&r.speed, n) }
func (r *Rules) SetVolume(n int64) { r.volume = n }
func (r *Rules) Cheat()            { r.loaded.Moves["jab"].X = 99 } // want outside definition
func (r *Rules) Relabel()          { r.loaded.Moves["jab"].Y = 99 }

func store(p *int64, n int64) { *p = n } // want outside definition

var (
	frames, drawn, polled, timed, copied int64
	Level, Constant                      int64
	unlocked                             = map[string]bool{}
	order                                = []int64{2, 1}
	zoom                                 atomic.Int64
	current                              atomic.Pointer[vec]
	rule                                 = func(*sim.World) {}
	squares, cubes, parallel             []int64
	once                                 sync.Once
)

func Draw() {
	frames++ // want package variable menu.frames
	drawn++
	slices.Sort(order) // want outside definition
	own := slices.Clone(Squares())
	own[0] = cube(1)
	newVec(1).X++
}

func Unlock(name string) { unlocked[name] = true } // want outside definition
func Zoom()              { zoom.Add(1) }           // want menu.zoom
func Swap()              { current.Store(&vec{}) } // want menu.current
func Pick(n int64)       { copied = n }            // want menu.copied

func Sudden() {
	rule = func(w *sim.World) { w.Spawn() } // want menu.rule
}

func Squares() []int64 {
	once.Do(func() { squares = []int64{0, 1, 4} })
	return squares
}

func cube(n int) int64 {
	if cubes == nil {
		makeCubes()
	}
	return cubes[n]
}

func makeCubes() { cubes = []int64{0, 1, 8} }

func Register(n int64) { order = append(order, n) }

func init() {
	Register(3)
	go func() {
		for {
			polled++ // want menu.polled
		}
	}()
	time.AfterFunc(time.Second, func() { timed = 1 }) // want menu.timed
}

func init() {
	var wait sync.WaitGroup
	wait.Go(func() { parallel = []int64{1} })
	wait.Wait()
}

func New() *Rules {
	g := sim.NewGame(sim.Config{})
	r := &Rules{Game: g}
	r.speed = 2
	_ = json.Unmarshal([]byte("{}"), &r.loaded)
	var paused int64
	r.OnKey = func() { paused = 1 } // want outside definition writes to captured variable paused
	Squares()
	s, up, picked := sim.NewSingleton[state](g, "s"), newVec(cube(1)), copied
	g.System("play", func(w *sim.World) {
		n := &s.Get(w).N
		*n += r.speed + r.Camera.X + r.Bonus + r.Tuned + r.loaded.Moves["jab"].X + paused + picked + up.X
		*n += frames + polled + timed + Level + Constant + order[0] + zoom.Load() + current.Load().Y
		*n += squares[1] + cubes[1] + parallel[0] + options.Lives()
		if options.Easy || unlocked["all"] {
			rule(w)
		}
	})
	return r
}

// Plugin is made by a caller that is not checked.
type Plugin struct{ power, color int64 }

func (p *Plugin) Install(g *sim.Game) {
	s := sim.NewSingleton[state](g, "plugin")
	g.System("plugin", func(w *sim.World) { s.Get(w).N += p.power })
}

func (p *Plugin) Boost() { p.power++ } // want outside definition
func (p *Plugin) Tint()  { p.color++ }
