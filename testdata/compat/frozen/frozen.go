// Package frozen is the game that the files in the folder above were made with.
// It never changes: every release must compile it, and give the same hashes.
//
// It uses each part of the library that decides state.
package frozen

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	walk sim.Input = 1 << iota
	swing
)

const machineFile = `{"initial": "stand", "params": {"pace": 0, "attack": "trigger"},
 "states": {
  "stand": {"clip": "stand"},
  "walk": {"clip": "walk", "speedParam": "pace"},
  "swing": {"clip": "swing", "loop": false, "markers": [{"frame": 1, "name": "hit"}]}},
 "transitions": [
  {"from": ["stand", "walk"], "to": "swing", "when": {"attack": true}},
  {"from": "stand", "to": "walk", "when": {"pace": ["!=", 0]}},
  {"from": "walk", "to": "stand", "when": {"pace": 0}},
  {"from": "swing", "to": "stand", "onEnd": true}]}`

const rigFile = `{"name": "imp", "tracks": {"arms": ["arm"]}, "bones": [
 {"id": "body"},
 {"id": "arm", "parent": "body", "rest": {"y": 8, "angle": 30}},
 {"id": "hand", "parent": "arm", "rest": {"x": 10}},
 {"id": "head", "parent": "body", "rest": {"x": 6}, "look_at": true}]}`

const waveFile = `{"name": "wave", "track": "arms", "duration": 700, "loop": true, "keyframes": [
 {"t": 0, "bones": {"arm": {"angle": 0}}}, {"t": 250, "bones": {"arm": {"angle": 90}}}, {"t": 700, "bones": {"arm": {"angle": -60}}}]}`

type hero struct {
	Player uint8
	At     fixed.Vec
	Last   sim.Name
	Spark  sim.Entity
	Hits   [2]struct {
		Landed bool
		Damage int16
	}
}

type totals struct {
	Completed, Looped uint32
	Reach             fixed.Num
	Imp               sim.Entity
}

// Game defines the rules. A player who leaves makes a system panic, on purpose.
func Game() (*sim.Game, error) {
	sheet, err := anim.NewGrid("hero", anim.Grid{
		ImageWidth: 128, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16, Duration: 70 * anim.Millisecond,
		Tags: []anim.Tag{
			{Name: "stand", From: 1, To: 3, Direction: anim.PingPong},
			{Name: "walk", From: 2, To: 5, Direction: anim.Reverse},
			{Name: "swing", From: 6, To: 8},
			{Name: "spark", From: 1, To: 3, Direction: anim.PingPongReverse, Repeat: 3},
		},
		Slices: []anim.Slice{{Name: "hand", Keys: []anim.SliceKey{
			{Frame: 1, Bounds: anim.Rect{X: 9, Y: 5, W: 3, H: 2}},
			{Frame: 7, Bounds: anim.Rect{X: 14, Y: 4, W: 4, H: 4}, Pivot: anim.Point{X: 1, Y: 2}, HasPivot: true},
		}}},
	})
	if err != nil {
		return nil, err
	}
	rig, err := puppet.ParseRig("imp.rig.json", []byte(rigFile))
	if err != nil {
		return nil, err
	}
	wave, err := puppet.ParseAnimation(rig, "wave.anim.json", []byte(waveFile))
	if err != nil {
		return nil, err
	}

	g := sim.NewGame(sim.Config{Name: "frozen", Version: "1", Rate: 60, Players: 2, Buttons: []string{"walk", "swing"}})
	anim.Install(g, sheet)
	m, err := machine.Parse(g, "hero.machine.json", []byte(machineFile))
	if err != nil {
		return nil, err
	}
	heroes, sums := sim.NewTable[hero](g, "hero"), sim.NewSingleton[totals](g, "totals")
	pace, attack, hit := m.MustNumber("pace"), m.MustTrigger("attack"), m.MustMarker("hit")
	spark, hand, slash := sheet.MustClip("spark"), sheet.MustSliceID("hand"), g.Name("slash")
	completed, looped := anim.Completed(g), anim.Looped(g)
	g.Data("rules", []byte{1, 2, 3})
	stage := puppet.NewStage(g)
	stage.Install(rig, wave)
	sway := stage.NewCallback("sway", func(p puppet.Writer, _ anim.Time) {
		_ = p.WriteBone("hand", fixed.Sin(fixed.Ratio(p.World().Tick(), 20))/4)
	})

	g.Setup(func(w *sim.World, match sim.Match) error {
		for player := range match.Players {
			e := w.Spawn()
			heroes.Set(w, e, hero{Player: uint8(player), At: fixed.Vec{X: fixed.Int(len(match.Options) + len(match.Choices[player]))}})
			m.Add(w, e)
			anim.Watch(w, e, true)
		}
		imp := stage.Spawn(w, rig, fixed.Vec{X: fixed.Int(40), Y: fixed.Int(-9)})
		stage.Play(w, imp, wave)
		stage.SetCallback(w, imp, sway)
		sums.Get(w).Imp = imp
		return nil
	})
	g.System("control", func(w *sim.World) {
		for e, h := range heroes.All(w) {
			in := w.Input(int(h.Player))
			if in == sim.Disconnected {
				panic("a player left")
			}
			pace.Set(w, e, fixed.Ratio(3*int32(in&walk), 2))
			if in&walk != 0 {
				h.At = h.At.Add(fixed.Vec{X: fixed.One}.Rotate(w.Rand().Between(-fixed.Pi, fixed.Pi)))
			}
			if in&swing != 0 {
				attack.Fire(w, e)
			}
			anim.Place(w, e, anim.Placement{At: h.At, Pivot: anim.Pivot{At: fixed.Vec{X: fixed.Half, Y: fixed.One}}, FlipX: h.Player == 1})
			stage.LookAt(w, sums.Get(w).Imp, h.At)
		}
	})
	g.System("animate", m.Update)
	g.System("strike", func(w *sim.World) {
		for event := range m.Events().All(w) {
			if h := heroes.Get(w, event.Entity); event.Marker == hit {
				h.Hits[0], h.Last = h.Hits[1], slash
				h.Hits[1].Landed, h.Hits[1].Damage = true, int16(w.Rand().IntN(500)-250)
				w.Despawn(h.Spark)
				h.Spark = w.Spawn()
				anim.Play(w, h.Spark, spark)
				anim.SetSpeed(w, h.Spark, anim.Times(7, 3))
				anim.Watch(w, h.Spark, true)
				anim.Attach(w, h.Spark, event.Entity, hand, anim.Placement{})
				anim.Freeze(w, event.Entity, 4)
			}
		}
	})
	g.System("count", func(w *sim.World) {
		t := sums.Get(w)
		for event := range completed.All(w) {
			if t.Completed++; event.Clip == spark {
				w.Despawn(event.Entity)
			}
		}
		for range looped.All(w) {
			t.Looped++
		}
		for _, h := range heroes.All(w) {
			if p, ok := anim.PlacementOf(w, h.Spark); ok && anim.Entered(w, h.Spark, 2) {
				way := stage.PoseOf(w, t.Imp, "hand").Point(fixed.Vec{}).Sub(p.At)
				t.Reach += way.Len().Div(fixed.Int(7)) + way.Angle().Mul(fixed.Half)
			}
		}
	})
	return g, g.Err()
}
