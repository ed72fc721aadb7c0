package anim_test

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// uneven has frames of a few flicks beside long ones, so that many fall in one bucket of the clock.
func uneven(t *testing.T) *anim.Sheet {
	return redefine(t, sheetA(t, 100), func(d *anim.SheetSpec) {
		d.Frames[0].Duration, d.Frames[1].Duration, d.Frames[2].Duration = 1, 2, 3
	})
}

func TestHashCoversWhatFrameOfAndTimeOfGive(t *testing.T) {
	for _, sheet := range []*anim.Sheet{sheetA(t, 100), uneven(t)} {
		s := newStage(t, sheet)
		entities := []sim.Entity{s.e}
		for range 299 {
			entities = append(entities, s.Spawn())
		}
		for i, e := range entities {
			anim.Play(s.World, e, sheet.MustClip([]string{"run", "back", "sway"}[i%3]))
			anim.SetTime(s.World, e, anim.Time(i%8))
			anim.SetSpeed(s.World, e, anim.Times(i%5, 2))
			anim.Freeze(s.World, e, i%7)
			anim.SetLoop(s.World, e, i%11 > 0)
		}
		for range 40 {
			var shown []byte
			for i, e := range entities {
				shown = binary.LittleEndian.AppendUint64(shown, 1<<32|uint64(i+1))
				shown = binary.LittleEndian.AppendUint32(shown, uint32(anim.FrameOf(s.World, e)))
				shown = binary.LittleEndian.AppendUint64(shown, uint64(anim.TimeOf(s.World, e)))
			}
			digests := binary.LittleEndian.AppendUint64(nil, xxh3.Hash(shown[:256*20]))
			digests = binary.LittleEndian.AppendUint64(digests, xxh3.Hash(shown[256*20:]))

			require.Equal(t, xxh3.Hash(digests), anim.Hash(s.World), "tick %d", s.Tick())
			s.run(1)
		}
	}
}

func TestABoundaryBelongsToTheLaterFrameHoweverUnevenTheSheet(t *testing.T) {
	for tag, want := range map[string][]int{"run": {1, 2, 2, 3, 3, 3, 4, 4}, "sway": {1, 2, 2, 3, 3, 3, 2, 2}} {
		timeline, err := uneven(t).Timeline(tag)
		require.NoError(t, err)
		for time, frame := range want {
			assert.Equal(t, frame, timeline.FrameAt(anim.Time(time)), "%s at %d", tag, time)
		}
	}
}

func TestARestoredWorldKeepsItsOwnSheets(t *testing.T) {
	sheet := sheetA(t, 100)
	s := newStage(t, sheet)
	anim.Play(s.World, s.e, sheet.MustClip("run"))
	s.run(6)
	saved, err := snapshot.Marshal(s.World)
	require.NoError(t, err)
	require.NoError(t, anim.Replace(s.Game(), sheetA(t, 50)))

	require.NoError(t, snapshot.Unmarshal(saved, s.World))

	assert.Equal(t, 2, anim.FrameOf(s.World, s.e))
}
