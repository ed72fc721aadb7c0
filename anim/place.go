package anim

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// maxAttachDepth bounds a chain of attachments.
const maxAttachDepth = 64

// Placement is where an entity's frames stand in the game's world, in pixels,
// with +y down.
type Placement struct {
	// At is where the pivot stands.
	At    fixed.Vec
	Pivot Pivot
	// FlipX mirrors the frame and its slices about the pivot, to face left.
	FlipX bool
}

// placement is an entity's row. With a Parent, Local is relative to the parent's
// Slice. Field names are part of the snapshot format.
type placement struct {
	Local  Placement
	Parent sim.Entity
	Slice  sim.Name
}

// Place puts an entity in the world, detaching it if it was attached. An entity
// that was never placed has its canvas's corner at the origin.
func Place(w *sim.World, e sim.Entity, p Placement) {
	(*core.World)(w).Edit("anim.Place")
	needLibrary(w).placements.Set(w, e, placement{Local: p})
}

// Attach makes an entity follow the point of another's slice, frame by frame.
// local.At is an offset from that point. When the parent is mirrored, so are the
// offset and the entity. It panics on a cycle, or more than 64 entities above e.
func Attach(w *sim.World, e, parent sim.Entity, slice sim.Name, local Placement) {
	(*core.World)(w).Edit("anim.Attach")
	l := needLibrary(w)
	if !w.Alive(parent) || slice == 0 {
		panic(fmt.Sprintf("anim: Attach: entity %v needs a living parent and a slice; it got %v and %q", e, parent, w.Game().Text(slice)))
	}
	for above, depth := parent, 1; above != (sim.Entity{}); depth++ {
		if above == e || depth > maxAttachDepth {
			panic(fmt.Sprintf("anim: Attach: attaching %v to %v makes a cycle, or a chain more than %d deep", e, parent, maxAttachDepth))
		}
		row := peek(w, l.placements, above)
		if row == nil {
			break
		}
		above = row.Parent
	}
	l.placements.Set(w, e, placement{local, parent, slice})
}

// PlacementOf returns where an entity stands, following attachments. It reports
// false if the entity was never placed, or hangs on a parent that is gone, a
// slice that the parent's frame lacks, or a chain that has grown past 64 deep.
func PlacementOf(w *sim.World, e sim.Entity) (Placement, bool) {
	l := libraryOf(w)
	if l == nil {
		return Placement{}, false
	}
	row := peek(w, l.placements, e)
	if row == nil {
		return Placement{}, false
	}
	return l.resolve(w, row, 0)
}

func (l *library) resolve(w *sim.World, row *placement, depth int) (Placement, bool) {
	p := row.Local
	if row.Parent == (sim.Entity{}) {
		return p, true
	}
	parent, ok := l.stand(w, row.Parent, depth+1)
	if !ok {
		return Placement{}, false
	}
	key := parent.sheet.key(row.Slice, parent.frame)
	if key == nil {
		return Placement{}, false
	}
	p.At, p.FlipX = parent.toWorld(key.point().Add(p.At)), p.FlipX != parent.FlipX
	return p, true
}

// standing is a frame at its place in the world.
type standing struct {
	Placement
	sheet *Sheet
	frame int
	// origin is the pivot, in pixels of the canvas.
	origin fixed.Vec
}

func (l *library) stand(w *sim.World, e sim.Entity, depth int) (standing, bool) {
	c, ok := read(w, e)
	if !ok || depth > maxAttachDepth {
		return standing{}, false
	}
	s := standing{sheet: c.timeline.sheet, frame: c.frame()}
	if row := peek(w, l.placements, e); row != nil {
		s.Placement, ok = l.resolve(w, row, depth)
	}
	s.origin = s.Pivot.On(s.sheet, s.frame)
	return s, ok
}

func (s *standing) toWorld(onCanvas fixed.Vec) fixed.Vec {
	offset := onCanvas.Sub(s.origin)
	if s.FlipX {
		offset.X = -offset.X
	}
	return s.At.Add(offset)
}

// PointOf returns where the point of an entity's slice is in the world on this
// tick, such as the hand that a fireball leaves from. It reports false if the
// frame lacks the slice.
func PointOf(w *sim.World, e sim.Entity, slice sim.Name) (fixed.Vec, bool) {
	if s, ok := libraryOf(w).stand(w, e, 0); ok {
		if key := s.sheet.key(slice, s.frame); key != nil {
			return s.toWorld(key.point()), true
		}
	}
	return fixed.Vec{}, false
}
