package puppet

import (
	"fmt"
	"iter"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Spawn creates an entity that is a puppet in its rest pose. [sim.World.Despawn] removes it.
func (s *Stage) Spawn(w *sim.World, rig *Rig, position fixed.Vec) sim.Entity {
	s.mustPlace("Spawn", rig, position)
	e := w.Spawn()
	s.Add(w, e, rig, position)
	return e
}

// Add makes a living entity a puppet in its rest pose, in place of any that it was.
func (s *Stage) Add(w *sim.World, e sim.Entity, rig *Rig, position fixed.Vec) {
	r := s.mustPlace("Add", rig, position)
	s.Remove(w, e)
	s.bodies.Set(w, e, body{Rig: nameOf(rig.name), Shape: rig.shape, Position: position})
	copy(r.angleRows.add(w, e), rig.rest)
	r.trackRows.add(w, e)
}

func (s *Stage) mustPlace(call string, rig *Rig, position fixed.Vec) *role {
	if rig == nil {
		panic(fmt.Sprintf("puppet: %s: %v", call, errNoRig))
	}
	r := s.byRig[nameOf(rig.name)]
	if r == nil || r.Rig != rig {
		panic(fmt.Sprintf("puppet: %s: this rig %q is not installed; pass it to Stage.Install when defining the game", call, rig.name))
	}
	mustBeNear(call, position)
	return r
}

func mustBeNear(call string, point fixed.Vec) {
	if !bothWithin(point, maxPosition) {
		panic(fmt.Sprintf("puppet: %s: the point %v is beyond the limit of ±%v", call, point, maxPosition))
	}
}

// Remove takes the puppet from an entity and leaves the entity. It reports whether there was one.
func (s *Stage) Remove(w *sim.World, e sim.Entity) bool {
	b := s.bodies.Get(w, e)
	if b == nil {
		return false
	}
	r := s.byRig[b.Rig]
	r.angleRows.remove(w, e)
	r.trackRows.remove(w, e)
	s.running.Remove(w, e)
	return s.bodies.Remove(w, e)
}

// read returns the row of an entity that must be a puppet.
func (s *Stage) read(call string, w *sim.World, e sim.Entity) (*body, *role) {
	b := s.bodies.Get(w, e)
	if b == nil {
		if w.Alive(e) {
			panic(fmt.Sprintf("puppet: %s: entity %v is not a puppet; make it one with Stage.Add", call, e))
		}
		panic(fmt.Sprintf("puppet: %s: entity %v is despawned; check World.Alive before using a stored entity", call, e))
	}
	return b, s.byRig[b.Rig]
}

// write is read for a call that changes state, which a recorded or online world allows only in systems.
func (s *Stage) write(call string, w *sim.World, e sim.Entity) (*body, *role) {
	b, r := s.read(call, w, e)
	(*core.World)(w).Edit(call)
	return b, r
}

// Has reports whether an entity is a puppet.
func (s *Stage) Has(w *sim.World, e sim.Entity) bool { return s.bodies.Has(w, e) }

// RigOf returns an entity's rig, or nil if it is not a puppet.
func (s *Stage) RigOf(w *sim.World, e sim.Entity) *Rig {
	if b := s.bodies.Get(w, e); b != nil {
		return s.byRig[b.Rig].Rig
	}
	return nil
}

// All yields every puppet and its rig, in the order they were made.
func (s *Stage) All(w *sim.World) iter.Seq2[sim.Entity, *Rig] {
	return func(yield func(sim.Entity, *Rig) bool) {
		for e, b := range s.bodies.All(w) {
			if !yield(e, s.byRig[b.Rig].Rig) {
				return
			}
		}
	}
}

// PositionOf returns the point that the puppet's roots are attached to.
func (s *Stage) PositionOf(w *sim.World, e sim.Entity) fixed.Vec {
	b, _ := s.read("PositionOf", w, e)
	return b.Position
}

// MoveTo moves the puppet, and so all its bones, at once.
func (s *Stage) MoveTo(w *sim.World, e sim.Entity, position fixed.Vec) {
	mustBeNear("MoveTo", position)
	if b, _ := s.write("MoveTo", w, e); position != b.Position {
		b.Position, b.Facing = position, position.Sub(b.Position).Angle()
	}
}

// FacingOf returns the direction of the puppet's latest move, or 0 before any. It does not turn the rig.
func (s *Stage) FacingOf(w *sim.World, e sim.Entity) fixed.Num {
	b, _ := s.read("FacingOf", w, e)
	return b.Facing
}

// LookAt has the bones marked [Bone.LookAt] aim their +x at a point of the world, on every tick.
// They aim before animations apply, so animating an ancestor carries them off target.
func (s *Stage) LookAt(w *sim.World, e sim.Entity, target fixed.Vec) {
	mustBeNear("LookAt", target)
	b, _ := s.write("LookAt", w, e)
	b.Target, b.Looking = target, true
}

// StopLooking clears the look target.
func (s *Stage) StopLooking(w *sim.World, e sim.Entity) {
	b, _ := s.write("StopLooking", w, e)
	b.Target, b.Looking = fixed.Vec{}, false
}

// LookTargetOf returns the look target, and whether there is one.
func (s *Stage) LookTargetOf(w *sim.World, e sim.Entity) (target fixed.Vec, looking bool) {
	b, _ := s.read("LookTargetOf", w, e)
	return b.Target, b.Looking
}

// PoseOf returns where a bone is in the world. It works out the bone's chain of
// parents, so for many bones [Stage.AppendPoses] is faster.
func (s *Stage) PoseOf(w *sim.World, e sim.Entity, bone string) Pose {
	b, r := s.read("PoseOf", w, e)
	return r.joint("PoseOf", bone).pose(b.Position, r.angleRows.get(w, e))
}

// AppendPoses appends the pose of every bone to dst, in the order of [Rig.Bones].
func (s *Stage) AppendPoses(dst []Pose, w *sim.World, e sim.Entity) []Pose {
	b, r := s.read("AppendPoses", w, e)
	return r.appendPoses(dst, b.Position, r.angleRows.get(w, e))
}

// Parts yields a puppet's bones and their poses from back to front, for drawing.
func (s *Stage) Parts(w *sim.World, e sim.Entity) iter.Seq2[Bone, Pose] {
	return func(yield func(Bone, Pose) bool) {
		b, r := s.read("Parts", w, e)
		var room [maxBones]Pose
		poses := r.appendPoses(room[:0], b.Position, r.angleRows.get(w, e))
		for _, i := range r.backToFront {
			if !yield(r.bones[i], poses[i]) {
				return
			}
		}
	}
}
