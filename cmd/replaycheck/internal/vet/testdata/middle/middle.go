// Package middle stands between the game and lib, which the game does not import.
package middle

import (
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/lib"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	Gravity fixed.Num = 9
	Drag              = fixed.One / 100
)

type Counter = lib.Counter

type Mixer interface{ Mix() }

func Count() { lib.Count(); lib.Quiet(1) }

func NewMixer() Mixer { return lib.Blend{} }

func Each(list []int, visit func(int)) { lib.Each(list, visit) }

func Add(g *sim.Game, name string, run func(*sim.World)) { g.System(name, run) }

func Install(g *sim.Game, score *Counter) {
	g.System("plugin", func(*sim.World) {
		score.N++ // want write to .*in system "plugin"
	})
}

func Plugin() func(*sim.Game) {
	return func(g *sim.Game) {
		g.System("never installed", func(*sim.World) { time.Now() }) // want time.Now
	}
}

func Keys(m map[int]int) []int { lib.Any(m); return lib.Keys(m) }
