package anim_test

import (
	"fmt"
	"log"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

// A jab connects on its third frame, and freezes for four ticks of hitstop.
func Example() {
	hero, err := anim.NewGrid("hero", anim.Grid{
		ImageWidth: 128, ImageHeight: 32, FrameWidth: 32, FrameHeight: 32, Duration: 50 * anim.Millisecond,
		Tags: []anim.Tag{{Name: "jab", From: 1, To: 4}},
	})
	if err != nil {
		log.Fatal(err)
	}
	g := sim.NewGame(sim.Config{Name: "jab", Rate: 60, Players: 1})
	anim.Install(g, hero)
	g.Setup(func(w *sim.World, _ sim.Match) error {
		anim.PlayOnce(w, w.Spawn(), hero.MustClip("jab"))
		return nil
	})
	g.System("hit", func(w *sim.World) {
		for e := range anim.All(w) {
			if anim.Entered(w, e, 3) {
				anim.Freeze(w, e, 4)
			}
		}
	})

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	for range 15 {
		w.Step(0)
		for _, shown := range anim.All(w) {
			fmt.Print(shown.Frame)
		}
	}
	// Output: 112223333333444
}
