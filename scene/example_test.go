package scene_test

import (
	"fmt"
	"testing/fstest"

	"github.com/sameframe/sameframe/scene"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// A real game embeds its pack.
var files = fstest.MapFS{"yard/Yard.scene.json": {Data: []byte(`{"format": "nacatamalon-scene", "root": {"children": [
	{"name": "spawn", "transform": {"x": -1.5}},
	{"name": "walls", "transform": {"y": 1}, "children": [
		{"transform": {"x": 6}, "components": [{"type": "physics3d", "collider": {"shape": "box", "size": [1, 2, 4]}}]}]}]}}`)}}

type Wall struct{ Min, Max fixed.Vec3 }

func Example() {
	g := sim.NewGame(sim.Config{Name: "yard", Rate: 60, Players: 2})
	walls := sim.NewTable[Wall](g, "wall")

	yard := scene.MustLoad(files, "yard/Yard.scene.json")
	scene.Install(g, yard)
	spawn := yard.MustBox("spawn").Transform.At

	g.Setup(func(w *sim.World, _ sim.Match) error {
		for box := range yard.Walk(scene.Placement{}) {
			if body, ok := box.Component("physics3d"); ok {
				half := body.Get("collider").Get("size").Vec3Or(fixed.Vec3{}).Scale(fixed.Half)
				walls.Set(w, w.Spawn(), Wall{box.Transform.Apply(half.Neg()), box.Transform.Apply(half)})
			}
		}
		return nil
	})

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		panic(err)
	}
	for _, wall := range walls.All(w) {
		fmt.Println("spawn at", spawn, "and a wall from", wall.Min, "to", wall.Max)
	}
	// Output: spawn at (-1.5, 0, 0) and a wall from (5.5, 0, -2) to (6.5, 2, 2)
}
