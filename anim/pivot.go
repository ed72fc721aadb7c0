package anim

import (
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Pivot is the point of a frame that stands on an entity's position. The zero
// Pivot is the top left corner.
type Pivot struct {
	// At is a fraction of the untrimmed canvas: (1/2, 1) is the bottom middle.
	At fixed.Vec
	// With a Slice, the pivot follows that slice from frame to frame, for as
	// long as the entity plays Sheet. Otherwise it stays at At.
	Sheet, Slice sim.Name
}

// Pivot returns a pivot that follows a slice, starting from where it is on a frame.
func (s *Sheet) Pivot(slice string, frame int) (Pivot, error) {
	id, err := s.needSlice(slice)
	if err == nil {
		_, err = s.Frame(frame)
	}
	if err != nil {
		return Pivot{}, err
	}
	return Pivot{At: s.PivotAt(id, frame), Sheet: s.id, Slice: id}, nil
}

// PivotAt returns a slice's point on a frame, as a fraction of the canvas, which
// it may lie outside. The point is the key's pivot, else the middle of its
// centre, else the middle of its bounds. Where there is no such slice or frame,
// it is (1/2, 1/2).
func (s *Sheet) PivotAt(slice sim.Name, frame int) fixed.Vec {
	key := s.key(slice, frame)
	if key == nil {
		return fixed.Vec{X: fixed.Half, Y: fixed.Half}
	}
	x, y := key.halfPixels()
	canvas := s.spec.Frames[frame-1].Canvas
	return fixed.Vec{X: fixed.Ratio(x, 2*canvas.W), Y: fixed.Ratio(y, 2*canvas.H)}
}

// key returns the key of the first slice of a name on a frame, or nil.
func (s *Sheet) key(slice sim.Name, frame int) *SliceKey {
	if same := s.slices[slice]; len(same) > 0 && frame <= s.Len() {
		return keyAt(same[0].Keys, frame)
	}
	return nil
}

// halfPixels is the key's point on the canvas, doubled so that a middle is whole.
func (k *SliceKey) halfPixels() (x, y int32) {
	x, y = 2*k.Bounds.X, 2*k.Bounds.Y
	switch {
	case k.HasPivot:
		return x + 2*k.Pivot.X, y + 2*k.Pivot.Y
	case k.HasCenter:
		return x + 2*k.Center.X + k.Center.W, y + 2*k.Center.Y + k.Center.H
	}
	return x + k.Bounds.W, y + k.Bounds.H
}

func (k *SliceKey) point() fixed.Vec {
	x, y := k.halfPixels()
	return fixed.Vec{X: fixed.Num(x) * fixed.Half, Y: fixed.Num(y) * fixed.Half}
}

func (p Pivot) follows(s *Sheet) bool { return p.Slice != 0 && p.Sheet == s.id }

// On returns the pivot's place on a frame, in pixels of the canvas. It panics if
// the sheet has no such frame.
func (p Pivot) On(s *Sheet, frame int) fixed.Vec {
	canvas := must(s.Frame(frame)).Canvas
	at := p.At
	if p.follows(s) {
		if key := s.key(p.Slice, frame); key != nil {
			return key.point()
		}
		at = fixed.Vec{X: fixed.Half, Y: fixed.Half}
	}
	return fixed.Vec{X: toPixels(at.X, canvas.W), Y: toPixels(at.Y, canvas.H)}
}

// toPixels rounds to a 4096th of a pixel, so that 3/10 of 20 is exactly 6.
func toPixels(fraction fixed.Num, size int32) fixed.Num {
	const grain = fixed.One / 4096
	return (fraction*fixed.Num(size) + grain/2) &^ (grain - 1)
}

// Reach returns the middle of the range that a pivot covers over the frames of a
// clip, and half that range's size, as fractions of the canvas. Culling with it
// holds for the whole clip.
func (t *Timeline) Reach(p Pivot) (middle, half fixed.Vec) {
	if !p.follows(t.sheet) {
		return p.At, fixed.Vec{}
	}
	low := t.sheet.PivotAt(p.Slice, t.tag.From)
	high := low
	for frame := t.tag.From + 1; frame <= t.tag.To; frame++ {
		at := t.sheet.PivotAt(p.Slice, frame)
		low = fixed.Vec{X: min(low.X, at.X), Y: min(low.Y, at.Y)}
		high = fixed.Vec{X: max(high.X, at.X), Y: max(high.Y, at.Y)}
	}
	return low.Add(high).Scale(fixed.Half), high.Sub(low).Scale(fixed.Half)
}
