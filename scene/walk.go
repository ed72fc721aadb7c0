package scene

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Placement is the parent of a scene's root. The zero Placement leaves the scene as it is.
type Placement struct {
	At fixed.Vec3
	// Rotation is in radians about each axis, applied in the order z, x, y. 2D uses only z.
	Rotation fixed.Vec3
	// Scale is 1 on each axis that is zero.
	Scale fixed.Vec3
}

// Box is one object of a scene, where it stands in the world.
type Box struct {
	ID, Name string
	// Index counts the boxes of a walk from 0. Parent is that of the box above, or -1.
	Index, Parent int
	// Transform is for 3D, with +y up, and Flat for 2D, with +y down.
	Transform fixed.Transform
	Flat      Flat
	// Visible is false, and ScreenSpace true, if they are so for this box or any above.
	Visible, ScreenSpace bool
	Components           []Component
	// Fields is the box as the file has it, with whatever an editor has added.
	Fields Value
}

// Component is one thing that a box is or has, such as a mesh, a collider or a script.
type Component struct {
	// Type is in lower case.
	Type string
	Value
}

// Component returns the box's first component of a type, such as "physics3d".
// Without one it reports false, and every field reads as its fallback.
func (b Box) Component(kind string) (Component, bool) {
	for _, c := range b.Components {
		if c.Type == kind {
			return c, true
		}
	}
	return Component{}, false
}

// Flat is a transform in 2D. Down a tree, angles add and scales multiply.
type Flat struct {
	At    fixed.Vec
	Angle fixed.Num // in radians, clockwise
	Scale fixed.Vec
}

// Apply returns a point scaled, turned, and then moved.
func (f Flat) Apply(point fixed.Vec) fixed.Vec {
	return fixed.Vec{X: point.X.Mul(f.Scale.X), Y: point.Y.Mul(f.Scale.Y)}.Rotate(f.Angle).Add(f.At)
}

// pose is a composed transform, both ways.
type pose struct {
	space fixed.Transform
	flat  Flat
}

func (p *pose) child(t scenedoc.Transform) pose {
	turn := fixed.AxisAngle(fixed.Vec3{Y: fixed.One}, t.Rotation.Y).
		Mul(fixed.AxisAngle(fixed.Vec3{X: fixed.One}, t.Rotation.X)).
		Mul(fixed.AxisAngle(fixed.Vec3{Z: fixed.One}, t.Rotation.Z))
	return pose{p.space.Mul(fixed.NewTransform(t.At, turn, t.Scale)), Flat{
		At:    p.flat.Apply(fixed.Vec{X: t.At.X, Y: t.At.Y}),
		Angle: p.flat.Angle + t.Rotation.Z,
		Scale: fixed.Vec{X: p.flat.Scale.X.Mul(t.Scale.X), Y: p.flat.Scale.Y.Mul(t.Scale.Y)},
	}}
}

// Walk yields every box in file order, so each comes after its parent. It is
// for definition and set-up: it allocates, and reads each number from its text.
//
// A scene stays within 2²⁰ units, so only a placement that scales it by over a thousand can overflow, and panic.
func (s *Scene) Walk(placement Placement) iter.Seq[Box] {
	return func(yield func(Box) bool) {
		const one = fixed.One
		scale := fixed.Vec3{X: cmp.Or(placement.Scale.X, one), Y: cmp.Or(placement.Scale.Y, one), Z: cmp.Or(placement.Scale.Z, one)}
		origin := pose{fixed.Identity(), Flat{Scale: fixed.Vec{X: one, Y: one}}}
		// The placement comes first, where the root's parent of -1 finds it.
		poses := []pose{origin.child(scenedoc.Transform{At: placement.At, Rotation: placement.Rotation, Scale: scale})}
		for i, b := range s.document().Boxes {
			p := poses[b.Parent+1].child(b.Transform)
			poses = append(poses, p)
			box := Box{
				ID: b.Get("id").TextOr(""), Name: b.Get("name").TextOr(""), Index: i, Parent: b.Parent,
				Transform: p.space, Flat: p.flat, Visible: b.Visible, ScreenSpace: b.ScreenSpace, Fields: Value(b.Value),
			}
			for _, c := range b.Components {
				box.Components = append(box.Components, Component{c.Type, Value(c.Value)})
			}
			if !yield(box) {
				return
			}
		}
	}
}

// Box returns the first box of that name, with the scene at the origin. For an
// unknown one, the error lists those that exist.
func (s *Scene) Box(name string) (Box, error) {
	var names []string
	for box := range s.Walk(Placement{}) {
		if box.Name == name {
			return box, nil
		}
		names = append(names, box.Name)
	}
	return Box{}, fmt.Errorf("%s has no box %q; its boxes are %s", say.Text(s.document().Path), name, say.Known(names))
}

// MustBox is [Scene.Box], but panics for an unknown box.
func (s *Scene) MustBox(name string) Box {
	box, err := s.Box(name)
	if err != nil {
		panic(fmt.Errorf("scene: %w", err))
	}
	return box
}
