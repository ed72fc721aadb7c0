package duel_test

import (
	"fmt"
	"log"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
)

// The first player walks up to the second, and throws a heavy punch.
func Example() {
	d, err := duel.New()
	if err != nil {
		log.Fatal(err)
	}
	w, err := d.Game.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	for w.Tick() < 200 {
		input := duel.Right
		if w.Tick() >= 130 {
			input = duel.Heavy
		}
		w.Step(input, 0)
		for cue := range d.Cues.All(w) {
			if cue.Kind == duel.CueHit {
				victim := d.Fighters.Get(w, d.Bout.Get(w).Fighters[cue.Side])
				fmt.Printf("tick %d: side %d takes %d and has %d left\n", w.Tick(), cue.Side, cue.Damage, victim.Health)
			}
		}
	}
	// Output: tick 141: side 1 takes 14 and has 86 left
}
