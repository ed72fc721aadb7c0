// Package framedata measures a fighter's moves in ticks, for the overlay.
package framedata

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
)

// Phase is what a tick of a move is for.
type Phase uint8

// The phases. A clip with no hitbox is Harmless throughout.
const (
	Harmless Phase = iota
	Startup
	Active
	Recovery
)

// Move is the clip that a fighter plays.
type Move struct {
	Name string
	// Ticks has an entry for each tick of the clip, and Now is the one shown.
	Ticks []Phase
	Now   int
}

const tick = anim.Second / duel.Rate

// Of measures an entity's clip.
func Of(w *sim.World, e sim.Entity) Move {
	line, err := anim.FindClip(w, anim.ClipOf(w, e))
	if err != nil {
		return Move{}
	}
	// An edited sheet may hold a frame for hours, and the overlay has room for seconds.
	const longest = 10 * duel.Rate
	m := Move{Name: line.Tag().Name, Ticks: make([]Phase, min(max(line.Cycle()/tick, 1), longest))}
	m.Now = min(int(anim.TimeOf(w, e)/tick), len(m.Ticks)-1)
	hit, _ := line.Sheet().Slice("hit")
	for i := range m.Ticks {
		if _, live := hit.KeyAt(line.FrameAt(anim.Time(i) * tick)); live {
			m.Ticks[i] = Active
		}
	}
	if first := slices.Index(m.Ticks, Active); first >= 0 {
		for i, phase := range m.Ticks {
			if i < first {
				m.Ticks[i] = Startup
			} else if phase != Active {
				m.Ticks[i] = Recovery
			}
		}
	}
	return m
}

// Count returns how many ticks are in a phase.
func (m Move) Count(phase Phase) (ticks int) {
	for _, p := range m.Ticks {
		if p == phase {
			ticks++
		}
	}
	return ticks
}

// Advantage measures how much sooner an attacker is free than the defender.
type Advantage struct {
	// Attacker and Ticks are the last result, if Known.
	Attacker, Ticks int
	Known           bool

	measuring bool
	freeAt    [2]sim.Tick
}

// Contact starts a measurement, when a side is hit or blocks.
func (a *Advantage) Contact(defender int) { *a = Advantage{Attacker: 1 - defender, measuring: true} }

// Observe is called after each tick.
func (a *Advantage) Observe(d *duel.Duel, w *sim.World) {
	if !a.measuring {
		return
	}
	for side, at := range a.freeAt {
		if at == 0 && d.Free(w, side) {
			a.freeAt[side] = w.Tick()
		}
	}
	if a.freeAt[0] != 0 && a.freeAt[1] != 0 {
		a.Ticks, a.Known, a.measuring = int(a.freeAt[1-a.Attacker]-a.freeAt[a.Attacker]), true, false
	}
}
