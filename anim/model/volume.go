package model

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Volume is a named capsule that follows a model's nodes, such as a hitbox.
// Several volumes may share a name.
type Volume struct {
	Name string
	// A and B are the capsule's ends. B is on A's node if it names none, and
	// the zero B makes a sphere about A.
	A, B End
	// Radius is in the model's units. Only [Placement.Scale] scales it.
	Radius fixed.Num
	// Clip, if not empty, is the one clip in which the volume is live.
	Clip string
	// From is the first [anim.PositionOf] in that clip at which it is live,
	// and Ticks how many it is live for. Zero Ticks means until the clip ends.
	From, Ticks int
}

// End is a point that a node carries.
type End struct {
	Node string
	// Offset is in the node's own space, so it turns and scales with the node.
	Offset fixed.Vec3
}

// volume is a Volume with its names looked up and its defaults filled in.
type volume struct {
	Volume
	id           sim.Name
	clip         anim.Clip
	nodeA, nodeB int
}

func (m *Model) addVolumes(volumes []Volume) error {
	for i, spec := range volumes {
		v := volume{Volume: spec, id: nameOf(spec.Name)}
		if err := m.resolve(&v); err != nil {
			return fmt.Errorf("volume %d (%.80q): %w", i, spec.Name, err)
		}
		m.volumes = append(m.volumes, v)
	}
	return nil
}

func (m *Model) resolve(v *volume) (err error) {
	if err := core.CheckText(v.Name); err != nil {
		return fmt.Errorf("its name %w", err)
	}
	if v.Radius < 0 || v.Radius > gltf.MaxReach*fixed.One {
		return fmt.Errorf("its radius is %v; use 0 to %d", v.Radius, gltf.MaxReach)
	}
	v.B = cmp.Or(v.B, v.A)
	v.B.Node = cmp.Or(v.B.Node, v.A.Node)
	if v.nodeA, err = m.carrier(v.A); err != nil {
		return err
	}
	if v.nodeB, err = m.carrier(v.B); err != nil {
		return err
	}
	if v.Clip == "" {
		if v.From != 0 || v.Ticks != 0 {
			return errors.New("it has a span of ticks but no clip; set Clip")
		}
		return nil
	}
	if v.clip, err = m.Clip(v.Clip); err != nil {
		return err
	}
	length := int(m.rig.Clips[m.clips[v.clip.Tag]].Ticks(m.rate))
	if v.From < 0 || v.From >= length || v.Ticks < 0 || v.Ticks > length-v.From {
		return fmt.Errorf("it is live for %s from position %d, and clip %q has positions 0 to %d; keep it within them", say.Count(v.Ticks, "tick"), v.From, v.Clip, length-1)
	}
	v.Ticks = cmp.Or(v.Ticks, length-v.From)
	return nil
}

func (m *Model) carrier(end End) (node int, err error) {
	if node, err = m.index(end.Node); err == nil && !m.rig.Nodes[node].Carries(end.Offset) {
		err = fmt.Errorf("node %q could carry the offset %v past the limit of %d units; shorten it", end.Node, end.Offset, gltf.MaxReach)
	}
	return node, err
}

// VolumeID is how [Capsules] and state refer to the volumes of that name, or 0
// if there are none. It is the same in every model.
func (m *Model) VolumeID(name string) sim.Name {
	if !slices.ContainsFunc(m.volumes, func(v volume) bool { return v.Name == name }) {
		return 0
	}
	return nameOf(name)
}

// MustVolumeID is [Model.VolumeID], but panics for an unknown volume.
func (m *Model) MustVolumeID(name string) sim.Name {
	id := m.VolumeID(name)
	if id == 0 {
		var names []string
		for _, v := range m.volumes {
			names = append(names, v.Name)
		}
		slices.Sort(names)
		panic(fmt.Sprintf("model: model %q has no volume %q; its volumes are %s", m.sheet.Name(), name, say.Known(slices.Compact(names))))
	}
	return id
}

// Capsules yields the place in the world of each of the entity's volumes of
// that name that is live on this tick: its hitboxes, say.
func Capsules(w *sim.World, e sim.Entity, name sim.Name) iter.Seq[Capsule] {
	return func(yield func(Capsule) bool) { eachCapsule(w, e, name, yield) }
}

func eachCapsule(w *sim.World, e sim.Entity, name sim.Name, yield func(Capsule) bool) {
	m, placed := libraryOf(w).stand(w, e)
	if m == nil {
		return
	}
	clip, position, pose := anim.ClipOf(w, e), anim.PositionOf(w, e), m.pose(w, e, placed)
	for i := range m.volumes {
		v := &m.volumes[i]
		if v.id != name || v.Clip != "" && (v.clip != clip || position < v.From || position >= v.From+v.Ticks) {
			continue
		}
		a := m.rig.PoseOf(v.nodeA, &pose)
		b := a
		if v.nodeB != v.nodeA {
			b = m.rig.PoseOf(v.nodeB, &pose)
		}
		if !yield(Capsule{a.Apply(v.A.Offset), b.Apply(v.B.Offset), v.Radius.Mul(placed.scale())}) {
			return
		}
	}
}
