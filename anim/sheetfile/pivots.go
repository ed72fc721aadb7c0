package sheetfile

import (
	"slices"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

const pivotSlice = "pivot"

// readPivot reads the pivot or anchor of the frame that was added last, a fraction of its canvas.
func (r *frameReader) readPivot(frame jsondoc.Value, canvas anim.Size) {
	if r.warnedPivot {
		return
	}
	v := frame.Get("pivot")
	if !v.Exists() {
		v = frame.Get("anchor")
	}
	if !r.options.Pivots {
		if r.warnedPivot = v.Kind() == jsondoc.Object && (!isMiddle(v.Get("x")) || !isMiddle(v.Get("y"))); r.warnedPivot {
			v.Warn("the frames' pivots are left out; set Options.Pivots (--pivots) to get them as the slice %q", pivotSlice)
		}
		return
	}
	var key, last anim.SliceKey // with no bounds, a key hides the slice
	if v.Exists() {
		// A key's point is the middle of its bounds, which can lie on half a pixel.
		x, y := halfPixels(v.Get("x"), canvas.W), halfPixels(v.Get("y"), canvas.H)
		key.Bounds = anim.Rect{X: (x - 1) >> 1, Y: (y - 1) >> 1, W: 2 - x&1, H: 2 - y&1}
		if x&1 == 0 && y&1 == 0 {
			key = anim.SliceKey{Bounds: anim.Rect{W: canvas.W, H: canvas.H}, Pivot: anim.Point{X: x / 2, Y: y / 2}, HasPivot: true}
		}
	}
	if len(r.pivots) > 0 {
		last = r.pivots[len(r.pivots)-1]
	}
	if key.Frame = last.Frame; key != last {
		key.Frame = len(r.definition.Frames)
		r.pivots = append(r.pivots, key)
	}
}

// isMiddle spots the pivot that packers write for a frame that was given none.
func isMiddle(v jsondoc.Value) bool {
	return v.Kind() != jsondoc.Number || strings.TrimRight(v.Number(), "0") == "0.5"
}

func halfPixels(fraction jsondoc.Value, side int32) int32 {
	halves := fraction.Scaled(2 * int64(side))
	if halves < -maxPixels || halves > maxPixels {
		fraction.Want("a fraction of the frame, such as 0.5")
		return 0
	}
	return int32(halves)
}

func (r *frameReader) addPivots() {
	if len(r.pivots) == 0 {
		return
	}
	if slices.ContainsFunc(r.definition.Slices, func(s anim.Slice) bool { return s.Name == pivotSlice }) {
		r.Warn("the frames' pivots are left out, as the file has its own slice %q; rename that", pivotSlice)
		return
	}
	r.addSlice(r, anim.Slice{Name: pivotSlice, Keys: r.pivots}, UserData{})
}
