// Package framedata measures a move in ticks, for the frame meter.
package framedata

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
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

// longest is the most ticks that are measured. A sheet may hold a frame for hours.
const longest = 600

// Move is the clip that an entity plays.
type Move struct {
	Name string
	// Ticks has an entry for each tick of the clip, and Now is the one shown.
	Ticks []Phase
	Now   int
}

// Of measures an entity's clip at its speed. A tick is active while any slice
// named hitbox is live. The move has no ticks if the entity has no clip.
func Of(w *sim.World, e sim.Entity, hitbox string) Move {
	line, err := anim.FindClip(w, anim.ClipOf(w, e))
	if err != nil {
		return Move{}
	}
	tick := anim.Second / anim.Time(w.Game().Config().Rate)
	if scaled := anim.SpeedOf(w, e).Scale(tick); scaled > 0 {
		tick = scaled
	}
	m := Move{Name: line.Tag().Name, Ticks: make([]Phase, min(max((line.Cycle()+tick-1)/tick, 1), longest))}
	m.Now = int(min(anim.TimeOf(w, e)/tick, anim.Time(len(m.Ticks)-1)))
	for _, slice := range line.Sheet().Spec().Slices {
		if slice.Name != hitbox {
			continue
		}
		for i := range m.Ticks {
			if _, live := slice.KeyAt(line.FrameAt(anim.Time(i) * tick)); live {
				m.Ticks[i] = Active
			}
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
