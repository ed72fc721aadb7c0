package anim_test

import (
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

func TestGridCutsRowByRow(t *testing.T) {
	// floor((40 - 4 + 1) / 11) = 3 columns, floor((25 - 4 + 1) / 9) = 2 rows.
	sheet, err := anim.NewGrid("g", anim.Grid{ImageWidth: 40, ImageHeight: 25, FrameWidth: 10, FrameHeight: 8, Margin: 2, Spacing: 1})
	require.NoError(t, err)

	fifth, err := sheet.Frame(5)

	require.NoError(t, err)
	assert.Equal(t, 6, sheet.Len())
	assert.Equal(t, anim.Frame{Rect: anim.Rect{X: 13, Y: 11, W: 10, H: 8}, Duration: 100 * anim.Millisecond, Canvas: anim.Size{W: 10, H: 8}}, fifth)
	for _, outside := range []int{0, 7} {
		_, err = sheet.Frame(outside)
		assert.ErrorContains(t, err, "its frames are 1 to 6")
	}
}

func TestBadSheetsAreRefused(t *testing.T) {
	key := func(frame int) anim.SliceKey { return anim.SliceKey{Frame: frame, Bounds: anim.Rect{W: 1, H: 1}} }
	tags := func(tags ...anim.Tag) func(*anim.Grid) { return func(g *anim.Grid) { g.Tags = tags } }
	slice := func(s anim.Slice) func(*anim.Grid) { return func(g *anim.Grid) { g.Slices = []anim.Slice{s} } }
	for want, change := range map[string]func(*anim.Grid){
		"FrameWidth and FrameHeight must be positive": func(g *anim.Grid) { g.FrameWidth = 0 },
		"at least one of each must fit":               func(g *anim.Grid) { g.FrameHeight = 9 },
		"its Count is 5; use 1 to 4":                  func(g *anim.Grid) { g.Count = 5 },
		"must not be negative":                        func(g *anim.Grid) { g.Spacing = -1 },
		"frame 5 (at 32,0) leaves the 32x8 image":     func(g *anim.Grid) { g.Columns = 5 },
		"it must be positive":                         func(g *anim.Grid) { g.Duration = -1 },
		"use 1 to 1048576":                            func(g *anim.Grid) { g.ImageWidth, g.ImageHeight = 1<<20, 1<<20 },
		`tag "t" spans frames 1 to 5`:                 tags(anim.Tag{Name: "t", From: 1, To: 5}),
		`tag "t" spans frames 0 to 1`:                 tags(anim.Tag{Name: "t", To: 1}),
		`tag "t" spans frames 3 to 2`:                 tags(anim.Tag{Name: "t", From: 3, To: 2}),
		"unknown direction 4":                         tags(anim.Tag{Name: "t", From: 1, To: 1, Direction: 4}),
		"repeats -1 times":                            tags(anim.Tag{Name: "t", From: 1, To: 1, Repeat: -1}),
		"the name of tag 1 is empty":                  tags(anim.Tag{From: 1, To: 1}),
		`two tags are named "t"`:                      tags(anim.Tag{Name: "t", From: 1, To: 1}, anim.Tag{Name: "t", From: 2, To: 2}),
		"the name of slice 1 is empty":                slice(anim.Slice{Keys: []anim.SliceKey{key(1)}}),
		`slice "s" has no keys`:                       slice(anim.Slice{Name: "s"}),
		"rising frame order":                          slice(anim.Slice{Name: "s", Keys: []anim.SliceKey{key(2), key(2)}}),
	} {
		grid := anim.Grid{ImageWidth: 32, ImageHeight: 8, FrameWidth: 8, FrameHeight: 8}
		change(&grid)

		_, err := anim.NewGrid("hero", grid)

		assert.ErrorContains(t, err, `sheet "hero": `)
		assert.ErrorContains(t, err, want)
	}
	image := anim.Size{W: 8, H: 8}
	for want, builder := range map[string]*anim.Builder{
		"it has no frames":      anim.NewBuilder("b", image),
		"its name is empty":     anim.NewBuilder("", image).Frame(anim.Rect{W: 1, H: 1}, 0),
		"frame 1 is 0x1":        anim.NewBuilder("b", image).Frame(anim.Rect{H: 1}, 0),
		"leaves the 8x8 image":  anim.NewBuilder("b", image).Frame(anim.Rect{X: 4, W: 5, H: 1}, 0),
		"its image is 0x0; eac": anim.NewBuilder("b", anim.Size{}).Frame(anim.Rect{W: 1, H: 1}, 0),
	} {
		_, err := builder.Finish()
		assert.ErrorContains(t, err, want)
	}
}

func TestUnknownNamesListTheKnownOnes(t *testing.T) {
	sheet := sheetA(t, 100)
	s := newStage(t, sheet)

	_, noTag := sheet.Clip("rnu")
	_, noSheet := anim.FindSheet(s.World, "z")
	_, noID := anim.FindClip(s.World, anim.Clip{Sheet: sheet.ID(), Tag: 5})
	byID, err := anim.FindClip(s.World, sheet.MustClip("back"))

	assert.EqualError(t, noTag, `sheet "s" has no tag "rnu"; its tags are "run", "back", "sway", "pair", "still"`)
	assert.ErrorContains(t, noSheet, `no sheet "z"; those given to anim.Install are "s"`)
	assert.ErrorContains(t, noID, `its tags are "run"`)
	require.NoError(t, err)
	assert.Equal(t, anim.Tag{Name: "back", From: 1, To: 4, Direction: anim.Reverse}, byID.Tag())
	assert.True(t, sheet.HasTag("") && !sheet.HasTag("rnu"))
}

func TestASecondSheetUnderOneNameIsAMistake(t *testing.T) {
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	anim.Install(g, sheetA(t, 100))
	anim.Install(g, sheetA(t, 40))

	assert.ErrorContains(t, g.Err(), `sheet "s" is installed twice`)
}

func redefine(t *testing.T, sheet *anim.Sheet, change func(*anim.SheetSpec)) *anim.Sheet {
	t.Helper()
	d := sheet.Spec()
	change(&d)
	changed, err := anim.NewSheet(d)
	require.NoError(t, err)
	return changed
}

func TestReplaceKeepsClipAndPhaseOnlyInTheWorldsGiven(t *testing.T) {
	sheet := sheetA(t, 100)
	s := newStage(t, sheet)
	anim.Play(s.World, s.e, sheet.MustClip("back"))
	s.run(33)
	other := s.Clone()
	reordered := redefine(t, sheetA(t, 50), func(d *anim.SheetSpec) {
		slices.Reverse(d.Tags)
		d.Tags = append(d.Tags, anim.Tag{Name: "new", From: 1, To: 1})
	})

	require.NoError(t, anim.Replace(s.Game(), reordered, s.World))

	later, err := s.Game().NewWorld(sim.Match{})
	require.NoError(t, err)
	assert.Equal(t, sheet.MustClip("back"), anim.ClipOf(s.World, s.e))
	assert.Equal(t, 150*anim.Millisecond, anim.TimeOf(s.World, s.e))
	assert.Equal(t, []int{1, 3}, []int{anim.FrameOf(s.World, s.e), anim.FrameOf(other, s.e)})
	assert.Equal(t, []int{2, 1, 2}, []int{anim.Revision(s.World), anim.Revision(other), anim.Revision(later)})
	assert.Equal(t, "new", s.Game().Text(reordered.MustClip("new").Tag))

	other.CopyFrom(s.World)
	assert.Equal(t, 1, anim.FrameOf(other, s.e), "a copy plays the sheets that its rows were anchored against")
}

func TestReplaceRefusalsLeaveTheOldSheet(t *testing.T) {
	sheet := redefine(t, sheetA(t, 100), func(d *anim.SheetSpec) {
		d.Slices = []anim.Slice{{Name: "hit", Keys: []anim.SliceKey{{Frame: 1}}}}
	})
	s := newStage(t, sheet)
	anim.Play(s.World, s.e, sheet.MustClip("run"))
	s.run(7)
	before := s.Hash()
	for want, change := range map[string]func(*anim.SheetSpec){
		"its image is 9x8 and was 8x8": func(d *anim.SheetSpec) { d.Pages[0].Size.W = 9 },
		`tag "run" is gone`:            func(d *anim.SheetSpec) { d.Tags = d.Tags[1:] },
		`slice "hit" is gone`:          func(d *anim.SheetSpec) { d.Slices = nil },
		`no sheet "other"`:             func(d *anim.SheetSpec) { d.Name = "other" },
	} {
		assert.ErrorContains(t, anim.Replace(s.Game(), redefine(t, sheet, change), s.World), want)
	}
	recording, err := replay.NewWriter(io.Discard, s.World)
	require.NoError(t, err)
	same := redefine(t, sheet, func(*anim.SheetSpec) {})
	assert.ErrorContains(t, anim.Replace(s.Game(), same, s.World), "a world is being recorded")

	assert.Equal(t, before, s.Hash())
	assert.Same(t, sheet, anim.Sheets(s.World)[0])
	require.NoError(t, recording.Close())
	assert.NoError(t, anim.Replace(s.Game(), same, s.World))
}

func TestADurationWithoutItsUnitIsRefused(t *testing.T) {
	_, err := anim.NewGrid("hero", anim.Grid{ImageWidth: 8, ImageHeight: 8, FrameWidth: 8, FrameHeight: 8, Duration: 50})
	assert.ErrorContains(t, err, "50*anim.Millisecond")

	_, err = anim.NewBuilder("hero", anim.Size{W: 8, H: 8}).Frame(anim.Rect{W: 8, H: 8}, 50).Finish()
	assert.ErrorContains(t, err, "frame 1 lasts 50 flicks")
}
