package sheetfile_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
)

const tick = anim.Second / 60

func timed(t require.TestingT, tags []anim.Tag, milliseconds ...int) *anim.Sheet {
	d := anim.SheetSpec{Name: "s", Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}, Tags: tags}
	for _, ms := range milliseconds {
		d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 1, H: 1}, Duration: anim.Time(ms) * anim.Millisecond})
	}
	sheet, err := anim.NewSheet(d)
	require.NoError(t, err)
	return sheet
}

func TestSnapRoundsToTheNearestTick(t *testing.T) {
	file, err := sheetfile.Load(os.DirFS("testdata"), "made-durations.json", sheetfile.Options{Rate: 60, Snap: true})
	require.NoError(t, err)
	assert.Empty(t, file.Warnings)
	for i, want := range []anim.Time{5, 1, 1, 2, 4, 1, 60, 3932} {
		assert.Equal(t, want*tick, file.Sheet.Spec().Frames[i].Duration)
	}

	half, err := sheetfile.Snap(timed(t, nil, 25), 60)
	require.NoError(t, err)
	assert.Equal(t, 2*tick, half.Spec().Frames[0].Duration)

	_, err = sheetfile.Load(os.DirFS("testdata"), "made-durations.json", sheetfile.Options{Snap: true})
	assert.ErrorContains(t, err, "set Options.Rate")
}

func TestTimingWarnings(t *testing.T) {
	tests := []struct {
		name  string
		sheet *anim.Sheet
		want  []string
	}{
		{"whole ticks", timed(t, nil, 50, 100), nil},
		{"uneven but the same in each loop", timed(t, nil, 25, 25), nil},
		{"played once", timed(t, []anim.Tag{{Name: "t", From: 1, To: 2, Repeat: 1}}, 83, 83), nil},
		{"varying", timed(t, nil, 83, 83, 83, 100), []string{
			"frames 1 to 3 (83ms at 60 Hz): the tick count varies between loops of the sheet, from 4 to 5; snap the sheet to whole ticks",
		}},
		{"skippable", timed(t, nil, 100, 16), []string{
			"frame 2 (16ms at 60 Hz): shorter than a tick, so can be skipped; snap the sheet to whole ticks",
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := sheetfile.TimingWarnings(tt.sheet, 60)

			require.NoError(t, err)
			assert.Equal(t, tt.want, got)
		})
	}
}

func TestVaryingFramesAreThoseFoundByCounting(t *testing.T) {
	warning := regexp.MustCompile(`^frames? (\d+)(?: to (\d+))? .*from (\d+) to (\d+);`)
	rapid.Check(t, func(t *rapid.T) {
		durations := rapid.SliceOfN(rapid.IntRange(17, 120), 1, 5).Draw(t, "ms")
		direction, repeat := anim.Direction(rapid.IntRange(0, 3).Draw(t, "direction")), rapid.IntRange(0, 3).Draw(t, "repeat")
		sheet := timed(t, []anim.Tag{{Name: "t", From: 1, To: len(durations), Direction: direction, Repeat: repeat}}, durations...)
		timeline, _ := sheet.Timeline("t")

		// In thirds of a millisecond a tick is 50, so 50 loops meet every phase.
		loops := 50
		if repeat > 0 {
			loops = 1
		}
		counts, now, end := map[int][]int{}, 0, 0
		for step := range loops * timeline.Len() {
			frame, count := timeline.Frame(step%timeline.Len()), 0
			for end += 3 * durations[frame-1]; now < end; now += 50 {
				count++
			}
			counts[frame] = append(counts[frame], count)
		}
		want, got := map[int]string{}, map[int]string{}
		for frame, seen := range counts {
			if slices.Min(seen) != slices.Max(seen) {
				want[frame] = fmt.Sprint(slices.Min(seen), slices.Max(seen))
			}
		}

		warnings, err := sheetfile.TimingWarnings(sheet, 60)
		require.NoError(t, err)
		for _, text := range warnings {
			match := warning.FindStringSubmatch(text)
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			for frame := first; frame <= max(first, last); frame++ {
				got[frame] = match[3] + " " + match[4]
			}
		}
		assert.Equal(t, want, got)
	})
}
