package fuzz_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func TestWorldMatchesAListModel(t *testing.T) { rapid.Check(t, worldProperty) }

func FuzzWorld(f *testing.F) {
	addRandomSeeds(f)
	f.Fuzz(rapid.MakeFuzz(worldProperty))
}

type worldRow struct {
	Small uint8
	Value int64
}

type worldEntry struct {
	entity sim.Entity
	row    worldRow
}

// worldRun is a world beside plain lists of what it should hold.
type worldRun struct {
	w      *sim.World
	tables [2]*sim.Table[worldRow]
	model  [2][]worldEntry
	// known is every entity ever spawned.
	known []sim.Entity
	alive map[sim.Entity]bool
	// pointers are rows got since the world last stepped or moved.
	pointers [2]map[sim.Entity]*worldRow
	system   func()
}

func worldProperty(t *rapid.T) {
	g := sim.NewGame(sim.Config{Name: "g", Rate: 60, Players: 1})
	r := &worldRun{alive: map[sim.Entity]bool{}}
	r.tables = [2]*sim.Table[worldRow]{sim.NewTable[worldRow](g, "b"), sim.NewTable[worldRow](g, "a")}
	g.System("edits", func(*sim.World) { r.system() })
	var err error
	r.w, err = g.NewWorld(sim.Match{})
	require.NoError(t, err)
	spare := r.w.Clone()
	r.forgetPointers()
	r.spawn(t)
	t.Repeat(map[string]func(*rapid.T){
		"":     r.compare,
		"edit": r.edit,
		"step": func(t *rapid.T) {
			r.forgetPointers()
			// Rapid ends a run by panicking, which a system must not.
			var stopped func()
			r.system = func() {
				defer func() {
					if value := recover(); value != nil {
						stopped = func() { panic(value) }
					}
				}()
				r.loop(t)
			}
			if r.w.Step(0); stopped != nil {
				stopped()
			}
			r.forgetPointers()
		},
		"copy": func(t *rapid.T) {
			spare.CopyFrom(r.w)
			require.Equal(t, r.w.Hash(), spare.Hash())
			r.w, spare = spare, r.w
			r.forgetPointers()
		},
		"snapshot": func(t *rapid.T) {
			saved, err := snapshot.Marshal(r.w)
			require.NoError(t, err)
			require.NoError(t, snapshot.Unmarshal(saved, spare))
			require.Equal(t, r.w.Hash(), spare.Hash())
			require.Equal(t, r.w.Clone().Spawn(), spare.Clone().Spawn())
			r.w, spare = spare, r.w
			r.forgetPointers()
		},
	})
}

func (r *worldRun) forgetPointers() { r.pointers = [2]map[sim.Entity]*worldRow{{}, {}} }

func (r *worldRun) find(table int, e sim.Entity) int {
	return slices.IndexFunc(r.model[table], func(entry worldEntry) bool { return entry.entity == e })
}

func (r *worldRun) set(table int, e sim.Entity, row worldRow) {
	if at := r.find(table, e); at >= 0 {
		r.model[table][at].row = row
	} else {
		r.model[table] = append(r.model[table], worldEntry{e, row})
	}
	if old := r.pointers[table][e]; old != nil {
		*old = row
	} else {
		r.pointers[table][e] = r.tables[table].Set(r.w, e, row)
	}
}

func (r *worldRun) drop(table int, e sim.Entity) bool {
	at := r.find(table, e)
	if delete(r.pointers[table], e); at >= 0 {
		r.model[table] = slices.Delete(r.model[table], at, at+1)
	}
	return at >= 0
}

func (r *worldRun) spawn(t *rapid.T) {
	for range rapid.SampledFrom([]int{1, 1, 2, 20}).Draw(t, "count") {
		e := r.w.Spawn()
		require.False(t, slices.Contains(r.known, e), "%v was handed out before", e)
		r.known, r.alive[e] = append(r.known, e), true
		r.set(0, e, worldRow{Value: int64(len(r.known))})
	}
}

func (r *worldRun) edit(t *rapid.T) {
	e, table := rapid.SampledFrom(r.known).Draw(t, "entity"), rapid.IntRange(0, 1).Draw(t, "table")
	switch rapid.SampledFrom([]string{"spawn", "despawn", "set", "set", "remove"}).Draw(t, "call") {
	case "spawn":
		r.spawn(t)
	case "despawn":
		require.Equal(t, r.alive[e], r.w.Despawn(e))
		delete(r.alive, e)
		r.drop(0, e)
		r.drop(1, e)
	case "set":
		if r.alive[e] {
			r.set(table, e, worldRow{rapid.Uint8().Draw(t, "small"), rapid.Int64().Draw(t, "value")})
		}
	case "remove":
		require.Equal(t, r.drop(table, e), r.tables[table].Remove(r.w, e))
	}
}

// loop edits the world in the middle of iterating over it.
func (r *worldRun) loop(t *rapid.T) {
	r.edit(t)
	var due []sim.Entity
	for _, entry := range r.model[0] {
		due = append(due, entry.entity)
	}
	edits := rapid.IntRange(0, 5).Draw(t, "edits")
	for e, row := range r.tables[0].All(r.w) {
		require.True(t, len(due) > 0 && due[0] == e, "visited %v, expected %v", e, due)
		due, r.pointers[0][e] = due[1:], row
		if edits--; edits >= 0 {
			r.edit(t)
			due = slices.DeleteFunc(due, func(e sim.Entity) bool { return r.find(0, e) < 0 })
			r.compare(t)
		}
	}
	require.Empty(t, due)
}

func (r *worldRun) compare(t *rapid.T) {
	for i, table := range r.tables {
		var rows []worldEntry
		for e, row := range table.All(r.w) {
			rows = append(rows, worldEntry{e, *row})
			require.True(t, row == table.Get(r.w, e))
		}
		require.True(t, slices.Equal(r.model[i], rows), "want %v\n got %v", r.model[i], rows)
		require.Equal(t, len(rows), table.Len(r.w))
	}
	for _, e := range r.known {
		if r.w.Alive(e) != r.alive[e] || !r.alive[e] && r.tables[0].Has(r.w, e) {
			t.Fatalf("entity %v should have alive=%t", e, r.alive[e])
		}
	}
}
