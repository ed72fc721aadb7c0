package snapshot_test

import (
	"fmt"
	"log"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func Example() {
	type round struct{ Seconds int32 }
	g := sim.NewGame(sim.Config{Name: "clock", Rate: 1, Players: 1})
	timer := sim.NewSingleton[round](g, "round")
	g.System("count", func(w *sim.World) { timer.Get(w).Seconds++ })
	w, err := g.NewWorld(sim.Match{})
	check(err)

	before, err := snapshot.Marshal(w)
	check(err)
	w.Step(0)
	after, err := snapshot.Marshal(w)
	check(err)

	differences, err := snapshot.Diff(before, after)
	check(err)
	for _, d := range differences {
		fmt.Println(d)
	}
	check(snapshot.Unmarshal(before, w))
	fmt.Println("back at tick", w.Tick())
	// Output:
	// round.Seconds: want 0, got 1
	// world.Tick: want 0, got 1
	// back at tick 0
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
