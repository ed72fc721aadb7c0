package sim_test

import (
	"fmt"
	"log"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// A game is declared once. A rollback is then a copy and some steps.
func Example() {
	const right sim.Input = 1
	type runner struct{ X fixed.Num }

	g := sim.NewGame(sim.Config{Name: "race", Rate: 60, Players: 1, Buttons: []string{"right"}})
	runners := sim.NewTable[runner](g, "runner")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		runners.Set(w, w.Spawn(), runner{})
		return nil
	})
	g.System("run", func(w *sim.World) {
		for _, r := range runners.All(w) {
			if w.Input(0)&right != 0 {
				r.X += fixed.Ratio(3, 2)
			}
		}
	})

	confirmed, err := g.NewWorld(sim.Match{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	predicted := confirmed.Clone()
	predicted.Step(0) // a wrong guess
	confirmed.Step(right)
	fmt.Println("same:", predicted.Hash() == confirmed.Hash())

	predicted.CopyFrom(confirmed)
	for e, r := range runners.All(predicted) {
		fmt.Println("entity", e, "is at", r.X)
	}
	// Output:
	// same: false
	// entity 1.1 is at 1.5
}
