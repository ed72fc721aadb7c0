package anim

import "fmt"

// Builder makes a sheet call by call, in any order. [Builder.Finish] checks it.
type Builder struct{ spec SheetSpec }

// NewBuilder starts a sheet on an image of that size.
func NewBuilder(name string, image Size) *Builder {
	return &Builder{SheetSpec{Name: name, Pages: []Page{{Size: image}}}}
}

// Frame adds the next frame. A duration of zero is 100 ms.
func (b *Builder) Frame(rect Rect, duration Time) *Builder {
	b.spec.Frames = append(b.spec.Frames, Frame{Rect: rect, Duration: duration})
	return b
}

// Tag names the frames from one to another, counted from 1.
func (b *Builder) Tag(name string, from, to int, direction Direction) *Builder {
	b.spec.Tags = append(b.spec.Tags, Tag{Name: name, From: from, To: to, Direction: direction})
	return b
}

// Slice adds a slice that is the same on every frame.
func (b *Builder) Slice(name string, bounds Rect) *Builder {
	return b.SliceKeys(name, "", SliceKey{Frame: 1, Bounds: bounds})
}

// PivotSlice is [Builder.Slice] with a pivot, measured from the corner of bounds.
func (b *Builder) PivotSlice(name string, bounds Rect, pivot Point) *Builder {
	return b.SliceKeys(name, "", SliceKey{Frame: 1, Bounds: bounds, Pivot: pivot, HasPivot: true})
}

// SliceKeys adds a slice that changes from frame to frame.
func (b *Builder) SliceKeys(name, data string, keys ...SliceKey) *Builder {
	b.spec.Slices = append(b.spec.Slices, Slice{Name: name, Data: data, Keys: keys})
	return b
}

// Finish checks what was added and returns the sheet.
func (b *Builder) Finish() (*Sheet, error) {
	for i, f := range b.spec.Frames {
		if lacksUnit(f.Duration) {
			return nil, fmt.Errorf("sheet %q: frame %d lasts %w", b.spec.Name, i+1, unitError(f.Duration))
		}
	}
	return NewSheet(b.spec)
}
