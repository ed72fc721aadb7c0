package anim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func vec(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func fraction(a, b, c, d int) fixed.Vec { return fixed.Vec{X: fixed.Ratio(a, b), Y: fixed.Ratio(c, d)} }

func point(frame int, x, y int32) anim.SliceKey {
	return anim.SliceKey{Frame: frame, Bounds: anim.Rect{X: x, Y: y, W: 1, H: 1}, HasPivot: true}
}

// body has three 20x40 frames.
func body(t *testing.T) *anim.Sheet {
	area := anim.Rect{X: 4, Y: 10, W: 8, H: 12}
	b := anim.NewBuilder("body", anim.Size{W: 60, H: 40}).
		Tag("late", 2, 3, anim.Forward).
		PivotSlice("pivot", area, anim.Point{X: 1, Y: 10}).
		SliceKeys("nine", "", anim.SliceKey{Frame: 1, Bounds: area, Center: anim.Rect{X: 1, Y: 1, W: 2, H: 4}, HasCenter: true}).
		Slice("plain", area).
		SliceKeys("hand", "", point(1, 5, 20), point(2, 15, 20), point(3, 10, 20)).
		SliceKeys("hit", "high", anim.SliceKey{Frame: 2, Bounds: anim.Rect{X: 12, Y: 4, W: 10, H: 6}}, anim.SliceKey{Frame: 3}).
		SliceKeys("hit", "low", anim.SliceKey{Frame: 2, Bounds: anim.Rect{X: 12, Y: 30, W: 2, H: 2}}, anim.SliceKey{Frame: 3})
	for i := range int32(3) {
		b.Frame(anim.Rect{X: 20 * i, W: 20, H: 40}, 0)
	}
	sheet, err := b.Finish()
	require.NoError(t, err)
	return sheet
}

func TestPivotAt(t *testing.T) {
	sheet := body(t)
	for slice, want := range map[string]fixed.Vec{
		"pivot": fraction(1, 4, 1, 2), "nine": fraction(3, 10, 13, 40), "plain": fraction(2, 5, 2, 5),
		"hit": fraction(1, 2, 1, 2), "unknown": fraction(1, 2, 1, 2),
	} {
		assert.Equal(t, want, sheet.PivotAt(sheet.SliceID(slice), 1), slice)
	}
	_, err := sheet.Pivot("unknown", 1)
	assert.ErrorContains(t, err, `its slices are "pivot", "nine", "plain", "hand", "hit"`)
	assert.Equal(t, vec(6, 13), anim.Pivot{At: fraction(3, 10, 13, 40)}.On(sheet, 1))
}

func TestSliceKeysHoldUntilTheNext(t *testing.T) {
	hit, ok := body(t).Slice("hit")
	require.True(t, ok)

	assert.Equal(t, "high", hit.Data, "a look-up gives the first of that name")
	for frame, want := range []bool{false, false, true, false} {
		_, live := hit.KeyAt(frame)
		assert.Equal(t, want, live, "frame %d", frame)
	}
}

func TestReachAndFollowing(t *testing.T) {
	sheet := body(t)
	whole, err := sheet.Timeline("")
	require.NoError(t, err)
	hand, err := sheet.Pivot("hand", 1)
	require.NoError(t, err)
	still, err := sheet.Pivot("pivot", 1)
	require.NoError(t, err)

	middle, half := whole.Reach(hand)
	assert.Equal(t, []fixed.Vec{fraction(1, 2, 1, 2), fraction(1, 4, 0, 1)}, []fixed.Vec{middle, half})
	for _, p := range []anim.Pivot{still, {At: still.At}} {
		middle, half = whole.Reach(p)
		assert.Equal(t, []fixed.Vec{still.At, {}}, []fixed.Vec{middle, half})
	}
	assert.Equal(t, vec(15, 20), hand.On(sheet, 2))
	assert.Equal(t, vec(2, 4), hand.On(sheetA(t, 100), 2), "on another sheet it stays at (1/4, 1/2)")
}

func TestBoxesAndAttachmentsMirrorAboutThePivot(t *testing.T) {
	sheet := body(t)
	s := newStage(t, sheet)
	w, hero, sword := s.World, s.e, s.Spawn()
	hit, hand := sheet.MustSliceID("hit"), sheet.MustSliceID("hand")
	anim.Play(w, hero, sheet.MustClip("late"))
	anim.Attach(w, sword, hero, hand, anim.Placement{At: vec(2, 1)})
	feet := anim.Placement{At: vec(100, 50), Pivot: anim.Pivot{At: fraction(1, 2, 1, 1)}}
	swordAt := func() anim.Placement {
		p, ok := anim.PlacementOf(w, sword)
		require.True(t, ok)
		return p
	}

	anim.Place(w, hero, feet)
	assert.Equal(t, []anim.Box{{Min: vec(102, 14), Max: vec(112, 20)}, {Min: vec(102, 40), Max: vec(104, 42)}}, slices.Collect(anim.Boxes(w, hero, hit)))
	assert.Equal(t, anim.Placement{At: vec(107, 31)}, swordAt())

	feet.FlipX = true
	anim.Place(w, hero, feet)
	assert.Equal(t, anim.Box{Min: vec(88, 14), Max: vec(98, 20)}, slices.Collect(anim.Boxes(w, hero, hit))[0])
	assert.Equal(t, anim.Placement{At: vec(93, 31), FlipX: true}, swordAt())

	s.run(6)
	at, ok := anim.PointOf(w, hero, hand)
	assert.True(t, ok)
	assert.Equal(t, vec(100, 30), at)
	assert.Empty(t, slices.Collect(anim.Boxes(w, hero, hit)))

	assert.Panics(t, func() { anim.Attach(w, hero, sword, hand, anim.Placement{}) }, "a cycle")
	w.Despawn(hero)
	_, ok = anim.PlacementOf(w, sword)
	assert.False(t, ok)
	assert.Panics(t, func() { anim.Attach(w, sword, sim.Entity{}, hand, anim.Placement{}) })
}

func TestTouchingBoxesDoNotOverlap(t *testing.T) {
	box := anim.Box{Max: vec(4, 4)}

	assert.True(t, box.Overlaps(anim.Box{Min: vec(3, 3), Max: vec(9, 9)}))
	assert.False(t, box.Overlaps(anim.Box{Min: vec(4, 0), Max: vec(9, 9)}) || box.Overlaps(anim.Box{Min: vec(0, -9), Max: vec(4, 0)}))
}
