package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// single is a game of two singletons: "clock", and one that update writes on every tick.
func single[T any](name string, update func(row *T, tick int32), was ...string) *sim.Game {
	g := sim.NewGame(sim.Config{Name: "single", Rate: 60, Players: 2})
	clock, row := sim.NewSingleton[int32](g, "clock"), sim.NewSingleton[T](g, name).Was(was...)
	g.System("update", func(w *sim.World) {
		*clock.Get(w)++
		update(row.Get(w), int32(w.Tick()))
	})
	return g
}

type shipped struct {
	A, B  int32
	Boxes [2]struct{ W int16 }
}

func shippedGame() *sim.Game {
	return single("row", func(r *shipped, tick int32) { r.A, r.B, r.Boxes[1].W = tick, -tick, 7 })
}

func TestFormerNamesKeepReplaysAndSnapshotsWorking(t *testing.T) {
	// B takes the name that A had, and the table now sorts before "clock".
	type renamed struct {
		First int32 `sameframe:"was=Interim,A"`
		A     int32 `sameframe:"was=B"`
		Hurt  [2]struct {
			Width int16 `sameframe:"was=W"`
		} `json:"hurt" sameframe:"was=Boxes"`
	}
	patched := func(until int32) *sim.Game {
		return single("body", func(r *renamed, tick int32) { r.First, r.A, r.Hurt[1].Width = min(tick, until), -tick, 7 }, "row")
	}
	file := idle(t, shippedGame(), 700)

	summary, err := verify(patched(700), file, 2)
	require.NoError(t, err)
	assert.Equal(t, replay.Summary{Ticks: 700, Changes: []string{
		`the name of a table changed from "row" to "body"`,
		`the name of a field changed from "body.A" to "body.First"`,
		`the name of a field changed from "body.B" to "body.A"`,
		`the name of a field changed from "body.Boxes" to "body.Hurt"`,
		`the name of a field changed from "body.Hurt[].W" to "body.Hurt[].Width"`,
	}}, summary)

	d := divergence(t, patched(41), file, 0)
	assert.Equal(t, "42 [body.First: want 600, got 41]", fmt.Sprint(d.Tick, d.Fields))

	g := patched(700)
	p, err := replay.NewPlayer(g, bytes.NewReader(file))
	require.NoError(t, err)
	require.NoError(t, p.Seek(650))
	assert.Equal(t, sim.Tick(650), p.World().Tick())

	for _, maker := range []*sim.Game{shippedGame(), g} {
		data, err := snapshot.Marshal(testgame.World(t, maker, 9))
		require.NoError(t, err)
		w, zeroed, err := snapshot.NewWorld(g, data)
		require.NoError(t, err)
		assert.Empty(t, zeroed)
		assert.Equal(t, testgame.World(t, g, 9).Hash(), w.Hash())
	}
	summary, err = verify(g, idle(t, g, 5), 0)
	assert.NoError(t, err)
	assert.Empty(t, summary.Changes, "a replay made since the renames needs none")
}

func definition[T any](was ...string) error { return single("row", func(*T, int32) {}, was...).Err() }

func TestAMistakenFormerNameIsRefused(t *testing.T) {
	for want, err := range map[string]error{
		`row.A: its tag says "old=B"`: definition[struct {
			A int8 `sameframe:"old=B"`
		}](),
		`row.A: its tag says "was=Pos.X"`: definition[struct {
			A int8 `sameframe:"was=Pos.X"`
		}](),
		`"X" is already given as the former name of "A"`: definition[struct {
			A, B int8 `sameframe:"was=X"`
		}](),
		`"A" cannot be a former name of "B"`: definition[struct {
			A int8 `sameframe:"was=B"`
			B int8 `sameframe:"was=A"`
		}](),
		"for a renamed table, call its Was method": definition[struct {
			_ struct{} `sameframe:"was=old"`
		}](),
		`"row" cannot be a former name of "row"`: definition[int8]("row"),
		`a former name of table "row" is empty`:  definition[int8](""),
	} {
		assert.ErrorContains(t, err, want)
	}
}

// lossy gives games that have each lost something of the shipped one. From tick from on, they also play differently.
func lossy(from int32) map[string]*sim.Game {
	a := func(tick int32) int32 { return min(tick, from-1) }
	type removed struct{ A, B int32 }
	type grown struct {
		A, B  int32
		Boxes [3]struct{ W int16 }
	}
	type widened struct {
		A     int32
		B     int64
		Boxes [2]struct{ W int16 }
	}
	return map[string]*sim.Game{
		"removed": single("row", func(r *removed, tick int32) { r.A, r.B = a(tick), -tick }),
		"grown":   single("row", func(r *grown, tick int32) { r.A, r.B, r.Boxes[1].W = a(tick), -tick, 7 }),
		"widened": single("row", func(r *widened, tick int32) { r.A, r.B, r.Boxes[1].W = a(tick), -int64(tick), 7 }),
	}
}

func TestAfterALossTheOtherFieldsAreComparedAtEachSnapshot(t *testing.T) {
	resumed := testgame.World(t, shippedGame(), 50)
	fromSnapshot, err := record.Play(resumed, record.Bots(resumed, 1, 1250))
	require.NoError(t, err)
	for _, file := range [][]byte{idle(t, shippedGame(), 1300), fromSnapshot.Replay} {
		for name, g := range lossy(2000) {
			_, err := verify(g, file, 0)
			assert.ErrorIs(t, err, replay.ErrIncompatible, name)
			assert.ErrorContains(t, err, "the other fields at 4 stored snapshots; they match", name)

			p, err := replay.NewPlayer(g, bytes.NewReader(file))
			require.NoError(t, err, name)
			assert.NoError(t, p.Seek(1300), name)
			assert.Len(t, p.Changes(), 1, name)
		}
		for name, g := range lossy(700) {
			const want = "the game parts from the recording between ticks 601 and 1200\n  row.A: want 1200, got 699\n"
			assert.ErrorContains(t, divergence(t, g, file, 0), want, name)

			p, err := replay.NewPlayer(g, bytes.NewReader(file))
			require.NoError(t, err, name)
			for err == nil {
				err = p.Step()
			}
			assert.ErrorContains(t, err, want, name)
			assert.Equal(t, sim.Tick(1200), p.World().Tick(), name)
		}
	}
}

func TestAPlayerDoesNotTakeASnapshotsTickForTheExactOne(t *testing.T) {
	p, err := replay.NewPlayer(lossy(30)["removed"], bytes.NewReader(idle(t, shippedGame(), 100)))
	require.NoError(t, err)

	assert.ErrorContains(t, p.Seek(100), "between ticks 1 and 100")
}

func TestAStartingSnapshotKeepsWhatItsRetypedFieldsCanHold(t *testing.T) {
	type before struct {
		Grid [2][2]int16
		Debt int32
	}
	type after struct {
		Debt int64
		Grid [3][1]int8
	}
	from := func(start before) io.ReadSeeker {
		w := testgame.World(t, single("row", func(r *before, _ int32) { *r = start }), 1)
		recording, err := record.Play(w, record.Bots(w, 1, 1))
		require.NoError(t, err)
		return bytes.NewReader(recording.Replay)
	}
	var got after

	p, err := replay.NewPlayer(single("row", func(r *after, _ int32) { got = *r }), from(before{[2][2]int16{{-1, 999}, {3, 4}}, -5}))
	require.NoError(t, err)
	require.NoError(t, p.Step())
	assert.Equal(t, after{-5, [3][1]int8{{-1}, {3}, {0}}}, got)

	_, err = replay.NewPlayer(single("row", func(*after, int32) {}), from(before{Grid: [2][2]int16{1: {128}}}))
	assert.ErrorContains(t, err, `field "row.Grid[1][0]" holds a value that its new type int8 cannot`)
	_, err = replay.NewPlayer(single("row", func(*struct{ Debt uint64 }, int32) {}), from(before{Debt: -5}))
	assert.ErrorContains(t, err, "its new type uint64 cannot")
	_, err = replay.NewPlayer(single("row", func(*struct{ Debt sim.Name }, int32) {}), from(before{}))
	assert.ErrorIs(t, err, replay.ErrIncompatible)
}

func TestAnAddedFieldIsComparedBetweenRuns(t *testing.T) {
	type grown struct {
		A, B, Score int32
		Boxes       [2]struct{ W int16 }
	}
	file := idle(t, shippedGame(), 60)
	game := func(score func(tick int32) int32) *sim.Game {
		return single("row", func(r *grown, tick int32) { r.A, r.B, r.Boxes[1].W, r.Score = tick, -tick, 7, score(tick) })
	}
	var outside int32
	drifting := func(tick int32) int32 {
		if tick == 20 {
			outside++
		}
		return tick / 20 * outside
	}

	summary, err := verify(game(func(tick int32) int32 { return tick }), file, 0)
	assert.NoError(t, err)
	assert.Equal(t, []string{"row.Score"}, summary.Unvouched)

	d := divergence(t, game(drifting), file, 0)
	assert.Equal(t, "true 20 row.Score", fmt.Sprint(d.Unrepeatable, d.Tick, " ", d.Fields[0].Path))
	assert.NotContains(t, d.Error(), "since the recording")

	d = divergence(t, game(drifting), file, 8)
	assert.Equal(t, "true 20 row.Score", fmt.Sprint(d.Rollback, d.Tick, " ", d.Fields[0].Path))
}

func TestADefinitionThatVariesIsNotTakenForChangedRules(t *testing.T) {
	file, definitions := idle(t, shippedGame(), 60), int32(0)

	_, err := replay.VerifyAfresh(func() (*sim.Game, error) {
		definitions++
		bonus := 1 + definitions/8
		return single("row", func(r *shipped, tick int32) { r.A, r.B, r.Boxes[1].W = tick+bonus, -tick, 7 }), nil
	}, bytes.NewReader(file), replay.Options{})

	d, ok := errors.AsType[*replay.Divergence](err)
	require.True(t, ok, err)
	assert.EqualError(t, d, `tick 1 differs between two runs from the same inputs, so the game depends on something outside the world
  first written by system "update"
  row.A: want 2, got 3`)
}
