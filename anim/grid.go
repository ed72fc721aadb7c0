package anim

import (
	"cmp"
	"errors"
	"fmt"
)

// Grid is a sheet of equal cells, numbered row by row.
type Grid struct {
	ImageWidth, ImageHeight int
	FrameWidth, FrameHeight int
	// Margin surrounds the cells, and Spacing lies between them.
	Margin, Spacing int
	// Columns and Rows are as many as fit, if zero.
	Columns, Rows int
	// Count is the number of frames, or every cell if zero.
	Count int
	// Duration is that of each frame, as in 50*Millisecond: 100 ms if zero.
	Duration Time
	Tags     []Tag
	Slices   []Slice
}

// NewGrid cuts a sheet from a grid.
func NewGrid(name string, g Grid) (*Sheet, error) {
	frames, err := g.frames()
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", name, err)
	}
	pages := []Page{{Size: Size{int32(g.ImageWidth), int32(g.ImageHeight)}}}
	return NewSheet(SheetSpec{Name: name, Pages: pages, Frames: frames, Tags: g.Tags, Slices: g.Slices})
}

func (g Grid) frames() ([]Frame, error) {
	switch {
	case g.FrameWidth <= 0 || g.FrameHeight <= 0:
		return nil, fmt.Errorf("its frames are %dx%d; FrameWidth and FrameHeight must be positive", g.FrameWidth, g.FrameHeight)
	case g.Margin < 0 || g.Spacing < 0:
		return nil, errors.New("its Margin and Spacing must not be negative")
	case lacksUnit(g.Duration):
		return nil, fmt.Errorf("its Duration is %w", unitError(g.Duration))
	case !near(g.ImageWidth, g.ImageHeight, g.FrameWidth, g.FrameHeight, g.Margin, g.Spacing):
		return nil, fmt.Errorf("its grid has a size above the limit of %d pixels", maxPixels)
	}
	strideX, strideY := g.FrameWidth+g.Spacing, g.FrameHeight+g.Spacing
	fitX, fitY := (g.ImageWidth-2*g.Margin+g.Spacing)/strideX, (g.ImageHeight-2*g.Margin+g.Spacing)/strideY
	columns, rows := cmp.Or(g.Columns, fitX), cmp.Or(g.Rows, fitY)
	if columns < 1 || rows < 1 || !near(columns, rows) {
		return nil, fmt.Errorf("it has %d columns and %d rows of %dx%d frames in a %dx%d image; at least one of each must fit",
			columns, rows, g.FrameWidth, g.FrameHeight, g.ImageWidth, g.ImageHeight)
	}
	cells := int64(columns) * int64(rows)
	count := cmp.Or(int64(g.Count), cells)
	if count < 1 || count > min(cells, MaxFrames) {
		return nil, fmt.Errorf("its Count is %d; use 1 to %d", count, min(cells, MaxFrames))
	}
	frames := make([]Frame, count)
	for i := range frames {
		x, y := g.Margin+i%columns*strideX, g.Margin+i/columns*strideY
		if x+g.FrameWidth > g.ImageWidth || y+g.FrameHeight > g.ImageHeight {
			return nil, fmt.Errorf("frame %d (at %d,%d) leaves the %dx%d image", i+1, x, y, g.ImageWidth, g.ImageHeight)
		}
		frames[i] = Frame{Rect: Rect{int32(x), int32(y), int32(g.FrameWidth), int32(g.FrameHeight)}, Duration: g.Duration}
	}
	return frames, nil
}
