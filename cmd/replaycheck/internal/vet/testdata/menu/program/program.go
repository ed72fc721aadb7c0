// Command program sets up the rules, and then meddles with them.
package main

import (
	"flag"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/menu"
	"github.com/sameframe/sameframe/sim"
)

type window struct{ rules *menu.Rules }

func (w *window) Update() {
	if w.rules == nil {
		w.rules = menu.New()
	}
	w.rules.Bonus++ // want outside definition
}

func main() {
	quiet := flag.Bool("quiet", false, "")
	if *flag.Bool("version", false, "") {
		return
	}
	menu.Level = *flag.Int64("level", 1, "") // want flag.Int64
	menu.Constant = 4
	rules := menu.New()
	world, _ := rules.Game.NewWorld(sim.Match{})
	for !*quiet {
		world.Step()
		rules.Tuned++ // want outside definition
	}
}
