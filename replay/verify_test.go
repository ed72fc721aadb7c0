package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/faulty/maporder"
	"github.com/sameframe/sameframe/testdata/faulty/outside"
)

// with is the test game with one more system.
func with(t *testing.T, system func(g *testgame.Game, w *sim.World)) *sim.Game {
	return testgame.New(t, testgame.Options{Define: func(g *testgame.Game) {
		g.System("extra", func(w *sim.World) { system(g, w) })
	}}).Game
}

func divergence(t *testing.T, g *sim.Game, file []byte, rollback int) *replay.Divergence {
	t.Helper()
	_, err := verify(g, file, rollback)
	d, ok := errors.AsType[*replay.Divergence](err)
	require.True(t, ok, "got %v", err)
	return d
}

func idle(t *testing.T, g *sim.Game, ticks int) []byte {
	w := testgame.World(t, g, 0)
	recording, err := record.Play(w, func(yield func([]sim.Input) bool) {
		for i := 0; i < ticks && yield([]sim.Input{0, 0}); i++ {
		}
	})
	require.NoError(t, err)
	return recording.Replay
}

func TestAChangedRuleNamesItsTickAndTheNextSnapshotsFields(t *testing.T) {
	file := idle(t, original(t), 700)
	for _, tt := range []struct{ at, stored sim.Tick }{{1, 600}, {50, 600}, {600, 600}, {601, 700}, {700, 700}} {
		changed := with(t, func(g *testgame.Game, w *sim.World) {
			if w.Tick() == tt.at {
				*g.Score.Get(w) = 5
			}
		})

		d := divergence(t, changed, file, 0)

		assert.Equal(t, []sim.Tick{tt.at, tt.stored}, []sim.Tick{d.Tick, d.FieldsTick})
		assert.Equal(t, "[score: want 0, got 5]", fmt.Sprint(d.Fields))
	}
}

func TestAChangedSetUpPartsAtTickZero(t *testing.T) {
	changed := testgame.New(t, testgame.Options{Define: func(g *testgame.Game) {
		g.Setup(func(w *sim.World, _ sim.Match) error { *g.Score.Get(w) = 1; return nil })
	}})

	assert.EqualError(t, divergence(t, changed.Game, idle(t, original(t), 10), 0), "the game parts from the recording at tick 0\n  score: want 0, got 1")
}

func TestARetimedFrameIsNamedWithWhatEachSideShowed(t *testing.T) {
	retimed := testgame.New(t, testgame.Options{Sheet: func(d *anim.SheetSpec) {
		if d.Name == "hero" {
			d.Frames[1].Duration = 150 * anim.Millisecond
		}
	}}).Game
	file := idle(t, original(t), 100)

	assert.EqualError(t, divergence(t, retimed, file, 0), `the game parts from the recording at tick 12
  entity 1.1 frameOf: want hero/idle frame 3, got hero/idle frame 2
  entity 2.1 frameOf: want hero/idle frame 3, got hero/idle frame 2
  since the recording, sheet "hero": the duration of frame 2 (tag "idle") changed from 100ms to 150ms`)

	p, err := replay.NewPlayer(retimed, bytes.NewReader(file))
	require.NoError(t, err)
	assert.ErrorContains(t, p.Seek(50), "at tick 12")
	assert.Equal(t, sim.Tick(50), p.World().Tick())
}

func TestChangesThatAlterNoTickAreListedAndPass(t *testing.T) {
	hit := func(w int32) []anim.Slice {
		return []anim.Slice{{Name: "hit", Keys: []anim.SliceKey{{Frame: 1}, {Frame: 7, Bounds: anim.Rect{W: w, H: 1}}}}}
	}
	was := testgame.New(t, testgame.Options{
		Sheet:  func(d *anim.SheetSpec) { d.Slices = hit(4) },
		Define: func(g *testgame.Game) { g.Data("moves", []byte("a")) },
	})
	now := testgame.New(t, testgame.Options{Backwards: true, Sheet: func(d *anim.SheetSpec) {
		if d.Name == "hero" {
			d.Tags[0].Direction, d.Slices = anim.Reverse, hit(5)
		}
	}})

	summary, err := verify(now.Game, idle(t, was.Game, 100), 0)

	require.NoError(t, err)
	require.Len(t, summary.Changes, 4)
	assert.Regexp(t, `^sheet "spark", which the match did not play, changed from digest \w+ to digest \w+$`, summary.Changes[2])
	assert.Equal(t, []string{
		`sheet "hero": tag "jab" changed from frames 5-8 forward to frames 5-8 reverse`,
		`sheet "hero": slice "hit" on frame 7 (tag "jab") changed from bounds [0 0 4 1] to bounds [0 0 5 1]`,
		`data "moves" was removed`,
	}, slices.Delete(summary.Changes, 2, 3))
}

// withRows adds a table of 300 rows that update writes on every tick.
func withRows[T any](t *testing.T, update func(row *T, tick int32), sheet func(*anim.SheetSpec)) *sim.Game {
	return testgame.New(t, testgame.Options{Sheet: sheet, Define: func(g *testgame.Game) {
		rows := sim.NewTable[T](g.Game, "meter")
		g.Setup(func(w *sim.World, _ sim.Match) error {
			for range 300 {
				rows.Set(w, w.Spawn(), *new(T))
			}
			return nil
		})
		g.System("meter", func(w *sim.World) {
			for _, row := range rows.All(w) {
				update(row, int32(w.Tick()))
			}
		})
	}}).Game
}

func TestGoldensOutlastSchemaChanges(t *testing.T) {
	type old struct {
		A int32
		B int8
	}
	type grown struct {
		B     int8
		Added uint64
		A     int32
	}
	type shrunk struct{ A int32 }
	file := testgame.Replay(t, withRows(t, func(r *old, tick int32) { r.A, r.B = tick, 1 }, nil), 100)

	summary, err := verify(withRows(t, func(r *grown, tick int32) { *r = grown{1, 99, tick} }, nil), file, 0)
	assert.NoError(t, err)
	assert.Equal(t, []string{`field "meter.Added" was added`}, summary.Changes)

	d := divergence(t, withRows(t, func(r *grown, tick int32) { *r = grown{1, 99, min(tick, 41)} }, nil), file, 0)
	assert.Equal(t, sim.Tick(42), d.Tick, "old fields are still checked on every tick")

	_, err = verify(withRows(t, func(r *shrunk, tick int32) { r.A = tick }, nil), file, 0)
	assert.ErrorIs(t, err, replay.ErrIncompatible)
	assert.ErrorContains(t, err, `field "meter.B" was removed, so only the playback hash was checked on every tick, and the other fields at 2 stored snapshots`)

	_ = divergence(t, withRows(t, func(*shrunk, int32) {}, func(d *anim.SheetSpec) { d.Frames[4].Duration = anim.Second }), file, 0)
}

func TestAnotherGamesReplayIsRefused(t *testing.T) {
	_, err := verify(testgame.New(t, testgame.Options{Name: "other"}).Game, idle(t, original(t), 1), 0)

	assert.ErrorIs(t, err, replay.ErrIncompatible)
	assert.ErrorContains(t, err, `a match of "test", not of "other"`)
}

func TestAPanicIsRecordedAndReportedWithItsTickAndSystem(t *testing.T) {
	fragile := with(t, func(_ *testgame.Game, w *sim.World) { _ = 1 / (int(w.Tick()) - 77) })
	file := testgame.Replay(t, fragile, 200)

	_, err := verify(fragile, file, 0)
	mended, mendedErr := verify(original(t), file, 0)

	p, ok := errors.AsType[*sim.PanicError](err)
	require.True(t, ok)
	assert.Equal(t, `system "extra" panicked on tick 77: runtime error: integer divide by zero`, p.Error())
	assert.NoError(t, mendedErr)
	assert.Equal(t, 77, mended.Ticks)
}

func TestRollbackFindsAFlagKeptOutsideTheWorld(t *testing.T) {
	game := func() *sim.Game {
		used := false
		return with(t, func(g *testgame.Game, w *sim.World) {
			if w.Tick() == 50 && !used {
				used, *g.Score.Get(w) = true, 9
			}
		})
	}
	file := idle(t, game(), 100)
	_, err := verify(game(), file, 0)
	require.NoError(t, err, "a plain run cannot see it")

	d := divergence(t, game(), file, 8)

	assert.Equal(t, "true 50 extra [score: want 9, got 0]", fmt.Sprint(d.Rollback, d.Tick, " ", d.System, " ", d.Fields))
}

func TestRollbackGoesBackAsFarAsAsked(t *testing.T) {
	for depth, want := range map[int]bool{4: false, 5: true} {
		var latest sim.Tick
		g := with(t, func(g *testgame.Game, w *sim.World) {
			if latest = max(latest, w.Tick()); latest-w.Tick() >= 4 {
				*g.Score.Get(w)++
			}
		})

		_, err := verify(g, idle(t, original(t), 40), depth)

		assert.Equal(t, want, err != nil, "depth %d", depth)
	}
}

func TestRollbackOutranksAMismatchInTheFaultyGames(t *testing.T) {
	for path, define := range map[string]func() (*sim.Game, error){"fighter.Move": maporder.Game, "fighter.Steps": outside.Game} {
		g, err := define()
		require.NoError(t, err)

		d := divergence(t, g, testgame.Replay(t, g, 120), 8)

		assert.True(t, d.Rollback)
		assert.Equal(t, d.Tick, d.FieldsTick)
		assert.Equal(t, path, d.Fields[0].Path)
	}
}

func TestAMapWithSortedKeysPassesTheRollbackCheck(t *testing.T) {
	moves := map[uint64]bool{}
	for move := range uint64(16) {
		moves[move] = true
	}
	g := with(t, func(g *testgame.Game, w *sim.World) { *g.Score.Get(w) += slices.Sorted(maps.Keys(moves))[w.Tick()%16] })

	_, err := verify(g, idle(t, g, 120), 8)

	assert.NoError(t, err)
}
