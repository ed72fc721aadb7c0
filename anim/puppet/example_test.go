package puppet_test

import (
	"fmt"
	"log"
	"os"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func Example() {
	files := os.DirFS("testdata") // a game would embed them
	imp, err := puppet.LoadRig(files, "imp.rig.json")
	if err != nil {
		log.Fatal(err)
	}
	wave, err := puppet.LoadAnimation(imp, files, "wave.anim.json")
	if err != nil {
		log.Fatal(err)
	}

	g := sim.NewGame(sim.Config{Name: "show", Rate: 60, Players: 1})
	stage := puppet.NewStage(g)
	stage.Install(imp, wave)
	g.Setup(func(w *sim.World, _ sim.Match) error {
		e := stage.Spawn(w, imp, fixed.Vec{X: fixed.Int(100), Y: fixed.Int(50)})
		stage.Play(w, e, wave)
		stage.LookAt(w, e, fixed.Vec{X: fixed.Int(136), Y: fixed.Int(90)})
		return nil
	})

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	for range 15 {
		w.Step(0)
	}
	for e := range stage.All(w) {
		for bone, pose := range stage.Parts(w, e) {
			fmt.Println(bone.ID, pose.Position, pose.Angle.InDegrees().Round())
		}
		fmt.Println("elbow", stage.PoseOf(w, e, "arm").Point(fixed.Vec{X: fixed.Int(5)}))
	}
	// Output:
	// body (100, 50) 0
	// arm (100, 58) 90
	// hand (100, 68) 80
	// head (106, 50) 53
	// elbow (100, 63)
}

func ExampleStage_NewCallback() {
	imp, err := puppet.LoadRig(os.DirFS("testdata"), "imp.rig.json")
	if err != nil {
		log.Fatal(err)
	}
	g := sim.NewGame(sim.Config{Name: "show", Rate: 60, Players: 1})
	stage := puppet.NewStage(g)
	stage.Install(imp)
	sway := stage.NewCallback("sway", func(p puppet.Writer, _ anim.Time) {
		phase := fixed.Ratio(p.World().Tick(), 20)
		_ = p.WriteBone("hand", fixed.Sin(phase)/4) // gives way to animations
	})

	w, err := g.NewWorld(sim.Match{})
	if err != nil {
		log.Fatal(err)
	}
	e := stage.Spawn(w, imp, fixed.Vec{})
	stage.SetCallback(w, e, sway)
	for range 20 {
		w.Step(0)
	}
	// The arm rests at 30 degrees, and sin(1)/4 radians is 12 more.
	fmt.Println(stage.PoseOf(w, e, "hand").Angle.InDegrees().Round())
	// Output: 42
}
