package snapshot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// filled is a world with that many tables, each with a row for every entity.
func filled[T any](t *testing.T, tables, entities int, row func(*sim.Game) T) *sim.World {
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	all, value := make([]*sim.Table[T], tables), row(g)
	for i := range all {
		all[i] = sim.NewTable[T](g, fmt.Sprint("row", i))
	}
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	for range entities {
		e := w.Spawn()
		for _, table := range all {
			table.Set(w, e, value)
		}
	}
	return w
}

func zero[T any](*sim.Game) (row T) { return row }

func TestTooLargeAWorldIsRefusedBeforeItIsCopied(t *testing.T) {
	w := filled(t, 1, 48, zero[[100_000]int64])
	var err error

	cost := testgame.Allocated(func() { _, err = snapshot.Marshal(w) })

	assert.ErrorContains(t, err, "a snapshot holds at most 33554432")
	assert.Less(t, cost, uint64(1<<20))
}

func TestLongNamesStopAtTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for -short")
	}
	// Written out, these would take a gigabyte.
	w := filled(t, 1, 1000, func(g *sim.Game) (row [1000]sim.Name) {
		name := g.Name(strings.Repeat("n", 1024))
		for i := range row {
			row[i] = name
		}
		return row
	})
	var err error

	cost := testgame.Allocated(func() { _, err = snapshot.Marshal(w) })

	assert.ErrorContains(t, err, "keep less state")
	assert.Less(t, cost, uint64(256<<20))
}

func TestAddedFieldsCannotBlowUpASmallSnapshot(t *testing.T) {
	saved := save(t, filled(t, 1, 5000, zero[struct{}]))
	w := filled(t, 1, 0, zero[struct{ Grid [100_000]int64 }])

	err := snapshot.Unmarshal(saved, w)

	assert.ErrorIs(t, err, snapshot.ErrIncompatible)
	assert.ErrorContains(t, err, "with the fields added since")
}

func TestCraftedSchemasAreRefused(t *testing.T) {
	fields := make([]schema.Field, schema.MaxFields)
	for i := range fields {
		fields[i] = schema.Field{Path: fmt.Sprint(".F", i), Kind: schema.Bool, Offset: i}
	}
	tables := func(count int, table core.TableImage) (all []core.TableImage) {
		for i := range count {
			all = append(all, table)
			all[i].Name += fmt.Sprint(100 + i)
		}
		return all
	}
	field := func(path string) []core.TableImage {
		return tables(1, core.TableImage{Table: schema.Table{Fields: []schema.Field{{Path: path, Kind: schema.Bool}}}})
	}
	lastEntity := []core.Entity{core.EntityFromBits(1<<32 | core.MaxEntities)}
	for want, tables := range map[string][]core.TableImage{
		"limit of 65536 fields":         tables(17, core.TableImage{Table: schema.Table{Fields: fields}}),
		"bytes long; the limit is 1024": tables(1, core.TableImage{Table: schema.Table{Name: strings.Repeat("n", 1024)}}),
		"has a path of 1101 bytes":      field(strings.Repeat("n", 1100)),
		"nests more than 16 arrays":     field(strings.Repeat("[1]", 17)),
		// Each of these rows needs an index of 4 MiB.
		"its rows take more than": tables(100, core.TableImage{Owners: lastEntity}),
	} {
		saved, err := snapfile.Encode(&core.Image{Match: core.Match{Choices: make([][]byte, 1)}, Inputs: []uint64{0}, Slots: []uint32{1}, Tables: tables})
		require.NoError(t, err)

		_, err = snapshot.Diff(saved, saved)

		assert.ErrorIs(t, err, snapshot.ErrDamaged, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestAGameWithTooManyFieldsToLoadIsRefusedAtDefinition(t *testing.T) {
	type four[T any] struct{ A, B, C, D T }
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	for i := range 16 {
		sim.NewTable[four[four[four[four[four[four[bool]]]]]]](g, fmt.Sprint("row", i))
	}
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	require.NoError(t, snapshot.Unmarshal(save(t, w), w))

	g = sim.NewGame(g.Config())
	for i := range 17 {
		sim.NewTable[four[four[four[four[four[four[bool]]]]]]](g, fmt.Sprint("row", i))
	}

	assert.ErrorContains(t, g.Err(), `table "row16" brings the game above the limit of 65536 fields`)
}

func TestTenTimesTheSizeCostsAboutTenTimesTheMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for -short")
	}
	roundTrip := func(tables, entities int) {
		w := filled(t, tables, entities, zero[testgame.Fighter])
		w.Step(0)
		require.NoError(t, snapshot.Unmarshal(save(t, w.Clone()), w))
	}
	install := func(sheets, frames int) {
		g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
		var all []*anim.Sheet
		for i := range sheets {
			sheet, err := anim.NewGrid(fmt.Sprint("sheet", i), anim.Grid{ImageWidth: frames, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1})
			require.NoError(t, err)
			anim.Install(g, sheet)
			all = append(all, sheet)
		}
		w, err := g.NewWorld(sim.Match{})
		require.NoError(t, err)
		for _, sheet := range all {
			timeline, err := anim.FindClip(w, sheet.MustClip(""))
			require.NoError(t, err)
			require.Same(t, sheet, timeline.Sheet())
		}
	}
	for name, run := range map[string]func(times int){
		"entities":          func(times int) { roundTrip(1, 5000*times) },
		"tables":            func(times int) { roundTrip(100*times, 4) },
		"frames":            func(times int) { install(1, 5000*times) },
		"sheets one by one": func(times int) { install(400*times, 1) },
	} {
		small, large := testgame.Allocated(func() { run(1) }), testgame.Allocated(func() { run(10) })

		assert.Less(t, large, 14*small, name)
	}
}
