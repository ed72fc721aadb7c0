package model_test

import (
	"fmt"
	"os"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Two arms face each other, and one swings at the other.
func Example() {
	files := os.DirFS("../../testdata/poses") // a real game embeds its files
	g := sim.NewGame(sim.Config{Name: "arms", Rate: 60, Players: 1})

	arm := model.MustLoad(files, "made-curves.gltf", model.Options{Name: "arm", Rate: 60, Volumes: []model.Volume{
		{Name: "hurt", A: model.End{Node: "hip"}, B: model.End{Node: "hand"}, Radius: fixed.One / 4},
		{Name: "hit", A: model.End{Node: "hand"}, Radius: fixed.Half, Clip: "wide", From: 4, Ticks: 3},
	}})
	model.Install(g, arm)
	swing, hit, hurt := arm.MustClip("wide"), arm.MustVolumeID("hit"), arm.MustVolumeID("hurt")

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		panic(err)
	}
	attacker, victim := w.Spawn(), w.Spawn()
	model.Place(w, attacker, arm, model.Placement{})
	model.Place(w, victim, arm, model.Placement{At: fixed.Vec3{X: fixed.Int(4)}, Mirror: true})

	model.Fade(w, attacker, anim.ClipOf(w, attacker), anim.TimeOf(w, attacker), 3)
	anim.PlayOnce(w, attacker, swing)

	for range 10 {
		w.Step(0)
		for fist := range model.Capsules(w, attacker, hit) {
			for body := range model.Capsules(w, victim, hurt) {
				if fist.Flat().Overlaps(body.Flat()) {
					fmt.Println("hit on tick", anim.PositionOf(w, attacker), "of the swing")
				}
			}
		}
	}
	// Output:
	// hit on tick 4 of the swing
	// hit on tick 5 of the swing
	// hit on tick 6 of the swing
}
