// Package roster is the frozen game with two more sheets: one that is first played
// on tick 100, and one that never is. v2.replay was made with it, so it never changes.
package roster

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/compat/frozen"
)

// Game defines the rules.
func Game() (*sim.Game, error) {
	g, err := frozen.Game()
	if err != nil {
		return nil, err
	}
	grid := anim.Grid{
		ImageWidth: 64, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16, Duration: 90 * anim.Millisecond,
		Tags: []anim.Tag{{Name: "wave", From: 2, To: 4, Repeat: 2, Next: "bow"}, {Name: "bow", From: 1, To: 2, Direction: anim.Reverse, Data: "low"}},
		Slices: []anim.Slice{
			{Name: "hat", Data: "felt", Keys: []anim.SliceKey{{Frame: 2, Bounds: anim.Rect{X: -1, Y: 2, W: 300, H: 4}, Center: anim.Rect{W: 1, H: 1}, HasCenter: true}}},
			{Name: "foot", Keys: []anim.SliceKey{{Frame: 1, Bounds: anim.Rect{W: 2, H: 2}, Pivot: anim.Point{X: 1}, HasPivot: true}}},
		},
	}
	late, err := anim.NewGrid("late", grid)
	if err != nil {
		return nil, err
	}
	absent, err := anim.NewGrid("absent", grid)
	if err != nil {
		return nil, err
	}
	anim.Install(g, late, absent)
	bow := late.MustClip("bow")
	g.System("arrive", func(w *sim.World) {
		if w.Tick() == 100 {
			anim.Play(w, w.Spawn(), bow)
		}
	})
	return g, g.Err()
}
