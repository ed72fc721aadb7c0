package anim

import (
	"iter"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Box is an area of the world. It includes Min and excludes Max.
type Box struct{ Min, Max fixed.Vec }

// Overlaps reports whether two boxes share any area. Touching is not enough.
func (b Box) Overlaps(other Box) bool {
	return b.Min.X < other.Max.X && other.Min.X < b.Max.X && b.Min.Y < other.Max.Y && other.Min.Y < b.Max.Y
}

// Intersection returns the area that two boxes share, and whether they overlap.
func (b Box) Intersection(other Box) (Box, bool) {
	if !b.Overlaps(other) {
		return Box{}, false
	}
	return Box{
		fixed.Vec{X: max(b.Min.X, other.Min.X), Y: max(b.Min.Y, other.Min.Y)},
		fixed.Vec{X: min(b.Max.X, other.Max.X), Y: min(b.Max.Y, other.Max.Y)},
	}, true
}

// Center returns the middle of the box.
func (b Box) Center() fixed.Vec {
	return fixed.Vec{X: (b.Min.X + b.Max.X) / 2, Y: (b.Min.Y + b.Max.Y) / 2}
}

// SliceBox is a live slice's area in the world, and which slice that is.
type SliceBox struct {
	Box
	// Index is the slice's place in [SheetSpec.Slices], from 0.
	Index int
	// Data is the artist's text on the slice, such as "sweet".
	Data string
}

// Boxes yields the area in the world of each slice of that name that is live on
// the entity's frame: its hitboxes, say.
func Boxes(w *sim.World, e sim.Entity, slice sim.Name) iter.Seq[Box] {
	return func(yield func(Box) bool) {
		for live := range SliceBoxes(w, e, slice) {
			if !yield(live.Box) {
				return
			}
		}
	}
}

// SliceBoxes is [Boxes] for telling slices of one name apart. They come in the sheet's order.
func SliceBoxes(w *sim.World, e sim.Entity, slice sim.Name) iter.Seq[SliceBox] {
	return func(yield func(SliceBox) bool) {
		s, ok := libraryOf(w).stand(w, e, 0)
		if !ok {
			return
		}
		for _, same := range s.sheet.slices[slice] {
			if key := keyAt(same.Keys, s.frame); key != nil && !yield(SliceBox{s.box(key.Bounds), same.index, same.Data}) {
				return
			}
		}
	}
}

func (s *standing) box(r Rect) Box {
	from := s.toWorld(fixed.Vec{X: fixed.Int(r.X), Y: fixed.Int(r.Y)})
	to := s.toWorld(fixed.Vec{X: fixed.Int(r.X + r.W), Y: fixed.Int(r.Y + r.H)})
	if s.FlipX {
		from.X, to.X = to.X, from.X
	}
	return Box{from, to}
}
