package model

import (
	"cmp"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// With a model's own limit on its reach, these keep poses and capsules from overflowing.
const (
	maxScale    = 512 * fixed.One
	maxDistance = 1 << 28 * fixed.One
)

// Placement is where a model stands in the game's world.
type Placement struct {
	// At is where the model's origin stands.
	At fixed.Vec3
	// Yaw turns it about +y, in radians. A glTF model faces +z, and Pi/2 turns that to +x.
	Yaw fixed.Num
	// Scale is its size, up to 512. Zero means 1.
	Scale fixed.Num
	// Mirror negates x about At, after all else, so both sides have exactly the same reach.
	Mirror bool
}

// placement is an entity's row. Field names are part of the snapshot format.
type placement struct {
	Model sim.Name
	Placement
}

// Transform returns the transform from the model's space to the world's.
func (p Placement) Transform() fixed.Transform {
	scale := p.scale()
	sin, cos := fixed.SinCos(p.Yaw)
	sin, cos = sin.Mul(scale), cos.Mul(scale)
	t := fixed.Transform{X: fixed.Vec3{X: cos, Z: -sin}, Y: fixed.Vec3{Y: scale}, Z: fixed.Vec3{X: sin, Z: cos}, At: p.At}
	if p.Mirror {
		t.X.X, t.Z.X = -cos, -sin
	}
	return t
}

func (p Placement) scale() fixed.Num { return cmp.Or(p.Scale, fixed.One) }

func (p Placement) check() error {
	if p.Scale < 0 || p.Scale > maxScale {
		return fmt.Errorf("the scale is %v; use 0 to %v, and Mirror to flip a model", p.Scale, maxScale)
	}
	if min(p.At.X, p.At.Y, p.At.Z) < -maxDistance || max(p.At.X, p.At.Y, p.At.Z) > maxDistance {
		return fmt.Errorf("%v is beyond ±%v; keep models nearer the origin", p.At, maxDistance)
	}
	return nil
}

// Place gives an entity a model, and puts it in the world. Call it again to
// move the entity. Until it plays one of the model's clips, it has the rest pose.
func Place(w *sim.World, e sim.Entity, m *Model, p Placement) {
	(*core.World)(w).Edit("model.Place")
	l := libraryOf(w)
	if l == nil || m == nil || m.sheet == nil || l.models[m.sheet.ID()] == nil {
		panic("model: Place: the model is not installed; call model.Install while defining the game")
	}
	if err := p.check(); err != nil {
		panic(fmt.Errorf("model: Place: %w", err))
	}
	l.placements.Set(w, e, placement{m.sheet.ID(), p})
}

// PlacementOf returns where an entity stands. It reports false if the entity was never placed.
func PlacementOf(w *sim.World, e sim.Entity) (Placement, bool) {
	if l := libraryOf(w); l != nil {
		if row := peek(w, l.placements, e); row != nil {
			return row.Placement, true
		}
	}
	return Placement{}, false
}

// Of returns the model that an entity was placed with, or else the one whose clip it plays, or else nil.
func Of(w *sim.World, e sim.Entity) *Model {
	m, _ := libraryOf(w).stand(w, e)
	return m
}

// stand finds an entity's model and placement. One that was never placed stands at the origin.
func (l *library) stand(w *sim.World, e sim.Entity) (*Model, Placement) {
	if l == nil {
		return nil, Placement{}
	}
	if row := peek(w, l.placements, e); row != nil {
		return l.models[row.Model], row.Placement
	}
	return l.models[anim.ClipOf(w, e).Sheet], Placement{}
}

// peek reads a row without its counting as changed, which would have an online session copy and hash it again.
func peek[T any](w *sim.World, t *sim.Table[T], e sim.Entity) *T {
	return (*core.Table[T])(t).In((*core.World)(w)).Peek(core.Entity(e))
}
