package vet_test

import (
	"log"
	"time"

	"github.com/sameframe/sameframe/sim"
)

// A system may read the clock, with a reason, if no state depends on it.
func Example_silence() {
	g := sim.NewGame(sim.Config{Name: "example", Rate: 60, Players: 1})
	g.System("profile", func(*sim.World) {
		//sameframe:ignore only the profiler reads it
		started := time.Now()
		log.Print(started)
	})
}
