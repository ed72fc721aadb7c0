package replay_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// A recording catches a change to the rules.
func Example() {
	game := func(damage int32) *sim.Game {
		g := sim.NewGame(sim.Config{Name: "bag", Rate: 60, Players: 1, Buttons: []string{"punch"}})
		total := sim.NewSingleton[int32](g, "damage")
		g.System("punch", func(w *sim.World) { *total.Get(w) += damage * int32(w.Input(0)) })
		return g
	}
	w, err := game(3).NewWorld(sim.Match{})
	check(err)
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, w)
	check(err)
	for _, input := range []sim.Input{0, 0, 1} {
		w.Step(input)
		check(writer.Record())
	}
	check(writer.Close())

	_, err = replay.Verify(game(4), &file, replay.Options{})
	fmt.Println(err)
	// Output:
	// the game parts from the recording at tick 3
	//   damage: want 3, got 4
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
