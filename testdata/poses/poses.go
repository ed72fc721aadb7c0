// Package poses is a game that folds every kind of 3D arithmetic into one number, to compare between machines.
package poses

import (
	"embed"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/scene"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

//go:embed made-curves.gltf yard.scene.json
var files embed.FS

// Ticks is long enough for each arm to play every clip to its end.
const Ticks = 10 * ticksPerClip

const ticksPerClip = 70

// Tally is what the match has seen so far.
type Tally struct {
	Hash     uint64
	Overlaps int32
}

func (t *Tally) add(vectors ...fixed.Vec3) {
	for _, v := range vectors {
		for _, n := range [...]fixed.Num{v.X, v.Y, v.Z} {
			t.Hash = (t.Hash ^ uint64(n) ^ t.Hash>>29) * 0x100000001b3
		}
	}
}

// Game returns the game. It takes no notice of its inputs.
func Game() (*sim.Game, error) {
	g, _ := Define()
	return g, g.Err()
}

// Define returns the game and its tally.
func Define() (*sim.Game, *sim.Singleton[Tally]) {
	g := sim.NewGame(sim.Config{Name: "poses", Rate: 60, Players: 1, Buttons: []string{"none"}})
	arm := model.MustLoad(files, "made-curves.gltf", model.Options{Name: "arm", Volumes: []model.Volume{
		{Name: "forearm", A: model.End{Node: "elbow"}, B: model.End{Node: "finger", Offset: fixed.Vec3{Z: fixed.Half}}, Radius: fixed.One / 3},
	}})
	yard := scene.MustLoad(files, "yard.scene.json")
	model.Install(g, arm)
	scene.Install(g, yard)
	tags, forearm, hand := arm.Sheet().Spec().Tags, arm.MustVolumeID("forearm"), arm.MustNode("hand")
	tally, arms := sim.NewSingleton[Tally](g, "tally"), sim.NewTable[int32](g, "arm")

	g.Setup(func(w *sim.World, _ sim.Match) error {
		for box := range yard.Walk(scene.Placement{Rotation: fixed.Vec3{Z: fixed.One / 10}}) {
			t := box.Transform
			tally.Get(w).add(t.X, t.Y, t.Z, t.At, fixed.Vec3{X: box.Flat.At.X, Y: box.Flat.At.Y, Z: box.Flat.Angle})
			if spawn, ok := box.Component("script"); ok {
				e, props := w.Spawn(), spawn.Get("props")
				arms.Set(w, e, int32(box.Index))
				model.Place(w, e, arm, model.Placement{At: t.At, Yaw: props.Get("yaw").NumOr(0), Scale: 9 * fixed.One / 10, Mirror: props.Get("mirror").BoolOr(false)})
			}
		}
		return nil
	})
	g.System("play", func(w *sim.World) {
		if w.Tick()%ticksPerClip != 1 {
			return
		}
		for e, first := range arms.All(w) {
			model.Fade(w, e, anim.ClipOf(w, e), anim.TimeOf(w, e), 9)
			anim.PlayOnce(w, e, arm.MustClip(tags[(int(w.Tick())/ticksPerClip+int(*first))%len(tags)].Name))
		}
	})
	g.System("tally", func(w *sim.World) {
		t := tally.Get(w)
		var capsules []model.Capsule
		for e := range arms.All(w) {
			for _, pose := range model.AppendPoses(nil, w, e) {
				t.add(pose.X, pose.Y, pose.Z, pose.At)
			}
			t.add(model.PoseOf(w, e, hand).At, arm.Travel(anim.ClipOf(w, e), hand, 0, anim.TimeOf(w, e)))
			for c := range model.Capsules(w, e, forearm) {
				t.add(c.A, c.B)
				capsules = append(capsules, c)
			}
		}
		if capsules[0].Overlaps(capsules[1]) {
			t.Overlaps++
		}
	})
	return g, tally
}
