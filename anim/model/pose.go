package model

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// PoseOf returns a node's transform to the world on this tick; its At is where
// the node is. It costs only the node and its ancestors. It panics if the
// entity has no model, or one without that node.
func PoseOf(w *sim.World, e sim.Entity, node Node) fixed.Transform {
	m, placed := libraryOf(w).stand(w, e)
	if m == nil {
		panic(fmt.Sprintf("model: PoseOf: entity %v has no model; call model.Place", e))
	}
	pose := m.pose(w, e, placed)
	return m.rig.PoseOf(must(m.index(node.name)), &pose)
}

// AppendPoses appends what [PoseOf] gives for each of [Model.Nodes], and
// nothing for an entity with no model. It allocates only to grow poses.
func AppendPoses(poses []fixed.Transform, w *sim.World, e sim.Entity) []fixed.Transform {
	m, placed := libraryOf(w).stand(w, e)
	if m == nil {
		return poses
	}
	pose := m.pose(w, e, placed)
	return m.rig.AppendPoses(poses, &pose)
}

func (m *Model) pose(w *sim.World, e sim.Entity, placed Placement) gltf.Pose {
	pose := gltf.Pose{Root: placed.Transform(), Moment: m.moment(anim.ClipOf(w, e), anim.TimeOf(w, e))}
	clip, time, share := FadeOf(w, e)
	pose.Held, pose.HeldShare = m.moment(clip, time), share
	return pose
}
