package machine_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
)

const heroMachine = `{
  "initial": "stand",
  "params": {"attack": "trigger"},
  "states": {
    "stand": {"clip": "stand"},
    "swing": {"clip": "swing", "loop": false, "markers": [{"frame": 1, "name": "hit"}]}
  },
  "transitions": [
    {"from": "stand", "to": "swing", "when": {"attack": true}},
    {"from": "swing", "to": "stand", "onEnd": true}
  ]
}`

func Example() {
	sheet, err := anim.NewGrid("hero", anim.Grid{
		ImageWidth: 80, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16,
		Tags: []anim.Tag{{Name: "stand", From: 1, To: 2}, {Name: "swing", From: 3, To: 5}},
	})
	if err != nil {
		log.Fatal(err)
	}
	g := sim.NewGame(sim.Config{Name: "example", Rate: 60, Players: 1})
	anim.Install(g, sheet)
	files := fstest.MapFS{"hero.machine.json": {Data: []byte(heroMachine)}} // A game would embed it.

	m, err := machine.Load(g, files, "hero.machine.json") // or machine.New(g, machine.Spec{...})
	if err != nil {
		log.Fatal(err)
	}
	attack, hit := m.MustTrigger("attack"), m.MustMarker("hit") // A typo fails here.

	hero := sim.NewSingleton[sim.Entity](g, "hero")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		*hero.Get(w) = w.Spawn()
		m.Add(w, *hero.Get(w))
		return nil
	})
	g.System("control", func(w *sim.World) {
		if w.Input(0) != 0 {
			attack.Fire(w, *hero.Get(w))
		}
	})
	g.System("animate", m.Update)
	g.System("combat", func(w *sim.World) {
		for event := range m.Events().All(w) {
			if event.Marker == hit {
				fmt.Println("tick", w.Tick(), "hits on frame", anim.FrameOf(w, event.Entity))
			}
		}
	})

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	for _, input := range [20]sim.Input{1} {
		w.Step(input)
		for event := range m.Events().All(w) {
			if event.Changed() {
				fmt.Println("tick", w.Tick(), "enters", g.Text(event.State.Name))
			}
		}
	}
	// Output:
	// tick 1 enters swing
	// tick 7 hits on frame 4
	// tick 19 enters stand
}
