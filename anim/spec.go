package anim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Limits of a sheet.
const (
	// MaxFrames is the most frames in a sheet, and the most tags and slices.
	MaxFrames = 1 << 20
	// MaxDuration is the longest that one frame may last.
	MaxDuration = 600 * Second

	maxPixels       = 1 << 20
	maxRepeat       = 65535
	defaultDuration = 100 * Millisecond
)

// Rect is an area in pixels.
type Rect struct{ X, Y, W, H int32 }

// Point is a position in pixels.
type Point struct{ X, Y int32 }

// Size is a width and height in pixels.
type Size struct{ W, H int32 }

// Page is one image of a sheet. Most sheets have one.
type Page struct {
	// Image hints at the image's file. The simulation never reads it.
	Image string
	Size  Size
}

// Frame is one picture of a sheet, and how long it shows.
type Frame struct {
	// Rect is the picture's place in its page, and its upright size.
	Rect Rect
	// Duration is 100 ms if zero.
	Duration Time
	// Page indexes the sheet's pages.
	Page int
	// Rotated means that the page stores the picture a quarter turn clockwise,
	// so that it is Rect.H wide there.
	Rotated bool
	// Canvas is the untrimmed size, which slices and pivots are measured on.
	// It is Rect's size if zero.
	Canvas Size
	// Offset is where the picture lies on the canvas.
	Offset Point
	// Name is a label from the file. It may be empty or repeat.
	Name string
}

// Direction is the order in which a tag plays its frames.
type Direction uint8

// The directions, with their sequence for frames 2 to 5.
const (
	Forward         Direction = iota // 2 3 4 5
	Reverse                          // 5 4 3 2
	PingPong                         // 2 3 4 5 4 3
	PingPongReverse                  // 5 4 3 2 3 4
)

// String spells the direction as Aseprite does.
func (d Direction) String() string {
	if d > PingPongReverse {
		return fmt.Sprintf("direction %d", uint8(d))
	}
	return [...]string{"forward", "reverse", "pingpong", "pingpong_reverse"}[d]
}

// Tag names a span of frames.
type Tag struct {
	Name string
	// From and To are the first and last frame, counted from 1.
	From, To  int
	Direction Direction
	// Repeat, if above zero, is the passes to make before completing, even under
	// [Play]. Each leg of a ping-pong is one pass.
	Repeat int
	// Next is the tag that [PlayNext] goes on to, if any.
	Next string
	// Data is the artist's free text.
	Data string
}

// Slice is a named area that may move from frame to frame, such as a hitbox.
// Several slices may share a name.
type Slice struct {
	Name string
	// Data is the artist's free text.
	Data string
	// Keys are in rising frame order.
	Keys []SliceKey
}

// SliceKey is a slice's area from one frame until its next key.
type SliceKey struct {
	Frame int
	// Bounds is on the untrimmed canvas. With no width or height it hides the slice.
	Bounds Rect
	// Center is the middle part of a nine-slice, from the corner of Bounds.
	Center    Rect
	HasCenter bool
	// Pivot is a point, from the corner of Bounds.
	Pivot    Point
	HasPivot bool
}

// KeyAt returns the key in force on a frame. It reports false before the first
// key, and while the slice is hidden.
func (s Slice) KeyAt(frame int) (SliceKey, bool) {
	if key := keyAt(s.Keys, frame); key != nil {
		return *key, true
	}
	return SliceKey{}, false
}

func keyAt(keys []SliceKey, frame int) *SliceKey {
	low, high := 0, len(keys)
	for low < high {
		if middle := (low + high) / 2; keys[middle].Frame <= frame {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 || keys[low-1].Bounds.W == 0 || keys[low-1].Bounds.H == 0 {
		return nil
	}
	return &keys[low-1]
}

// SheetSpec is a sheet as a list of rectangles.
type SheetSpec struct {
	Name   string
	Pages  []Page
	Frames []Frame
	Tags   []Tag
	Slices []Slice
	// Lenient accepts what art tools really export: a frame that reaches outside
	// its page, a blank one with an empty Rect and a Canvas, and a slice with no keys.
	Lenient bool
}

func (d SheetSpec) clone() SheetSpec {
	d.Pages, d.Frames, d.Tags, d.Slices = slices.Clone(d.Pages), slices.Clone(d.Frames), slices.Clone(d.Tags), slices.Clone(d.Slices)
	for i := range d.Slices {
		d.Slices[i].Keys = slices.Clone(d.Slices[i].Keys)
	}
	return d
}

// check refuses a bad definition and fills in the defaults of a good one.
func (d *SheetSpec) check() error {
	if err := core.CheckText(d.Name); err != nil {
		return fmt.Errorf("its name %w", err)
	}
	if len(d.Pages) == 0 {
		return errors.New("it has no image size; give it a page")
	}
	for _, page := range d.Pages {
		if !page.Size.valid() {
			return fmt.Errorf("its image is %dx%d; each side must be 1 to %d", page.Size.W, page.Size.H, maxPixels)
		}
	}
	if len(d.Frames) == 0 {
		return errors.New("it has no frames; add at least one")
	}
	if max(len(d.Frames), len(d.Tags), len(d.Slices)) > MaxFrames {
		return fmt.Errorf("it has %d frames, %d tags and %d slices; the limit for each is %d", len(d.Frames), len(d.Tags), len(d.Slices), MaxFrames)
	}
	for i := range d.Frames {
		if err := d.checkFrame(&d.Frames[i]); err != nil {
			return fmt.Errorf("frame %d %w", i+1, err)
		}
	}
	for i, tag := range d.Tags {
		if err := core.CheckText(tag.Name); err != nil {
			return fmt.Errorf("the name of tag %d %w", i+1, err)
		}
		if err := d.checkTag(tag); err != nil {
			return fmt.Errorf("tag %q %w", tag.Name, err)
		}
	}
	for i, slice := range d.Slices {
		if err := core.CheckText(slice.Name); err != nil {
			return fmt.Errorf("the name of slice %d %w", i+1, err)
		}
		if err := d.checkSlice(slice); err != nil {
			return fmt.Errorf("slice %q %w", slice.Name, err)
		}
	}
	return nil
}

func (d *SheetSpec) checkFrame(f *Frame) error {
	if f.Duration == 0 {
		f.Duration = defaultDuration
	}
	stored := Size{f.Rect.W, f.Rect.H}
	if f.Canvas == (Size{}) {
		f.Canvas = stored
	}
	if f.Rotated {
		stored.W, stored.H = stored.H, stored.W
	}
	blank := d.Lenient && stored == Size{}
	switch {
	case f.Duration < 0 || f.Duration > MaxDuration:
		return fmt.Errorf("lasts %v; it must be positive and at most %v", f.Duration, MaxDuration)
	case !stored.valid() && !blank || !f.Canvas.valid():
		return fmt.Errorf("is %dx%d on a %dx%d canvas; each side must be 1 to %d", f.Rect.W, f.Rect.H, f.Canvas.W, f.Canvas.H, maxPixels)
	case !near(f.Rect.X, f.Rect.Y, f.Offset.X, f.Offset.Y):
		return fmt.Errorf("lies more than %d pixels from the corner", maxPixels)
	case f.Page < 0 || f.Page >= len(d.Pages):
		return fmt.Errorf("is on page %d; the pages are 0 to %d", f.Page, len(d.Pages)-1)
	}
	page := d.Pages[f.Page].Size
	if !d.Lenient && (f.Rect.X < 0 || f.Rect.Y < 0 || f.Rect.X+stored.W > page.W || f.Rect.Y+stored.H > page.H) {
		return fmt.Errorf("(%dx%d at %d,%d) leaves the %dx%d image", stored.W, stored.H, f.Rect.X, f.Rect.Y, page.W, page.H)
	}
	return nil
}

func (d *SheetSpec) checkTag(t Tag) error {
	switch {
	case t.From < 1 || t.From > t.To || t.To > len(d.Frames):
		return fmt.Errorf("spans frames %d to %d; it must run upwards within 1 to %d", t.From, t.To, len(d.Frames))
	case t.Direction > PingPongReverse:
		return fmt.Errorf("has an unknown %v; use Forward, Reverse, PingPong or PingPongReverse", t.Direction)
	case t.Repeat < 0 || t.Repeat > maxRepeat:
		return fmt.Errorf("repeats %d times; use 0 to %d", t.Repeat, maxRepeat)
	}
	return nil
}

func (d *SheetSpec) checkSlice(s Slice) error {
	if len(s.Keys) == 0 && !d.Lenient {
		return errors.New("has no keys; add at least one")
	}
	last := 0
	for _, k := range s.Keys {
		switch b, c := k.Bounds, k.Center; {
		case k.Frame <= last || k.Frame > 1<<30:
			return fmt.Errorf("has a key on frame %d; keys must be in rising frame order, from 1", k.Frame)
		case min(b.W, b.H, c.W, c.H) < 0:
			return fmt.Errorf("has a negative size on frame %d", k.Frame)
		case !near(b.X, b.Y, b.W, b.H, c.X, c.Y, c.W, c.H, k.Pivot.X, k.Pivot.Y):
			return fmt.Errorf("reaches more than %d pixels on frame %d", maxPixels, k.Frame)
		}
		last = k.Frame
	}
	return nil
}

func (s Size) valid() bool { return s.W > 0 && s.H > 0 && near(s.W, s.H) }

func near[N int | int32](pixels ...N) bool {
	return slices.Min(pixels) >= -maxPixels && slices.Max(pixels) <= maxPixels
}
