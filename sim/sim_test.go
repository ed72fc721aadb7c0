package sim_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func newGame() *sim.Game { return sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 1}) }

func newWorld(t testing.TB, g *sim.Game) *sim.World {
	t.Helper()
	w, err := g.NewWorld(sim.Match{Seed: 1})
	require.NoError(t, err)
	return w
}

func values[T any](table *sim.Table[T], w *sim.World) (all []T) {
	for _, row := range table.All(w) {
		all = append(all, *row)
	}
	return all
}

// panicText returns what f panics with.
func panicText(t *testing.T, f func()) (text string) {
	t.Helper()
	defer func() {
		switch value := recover().(type) {
		case error:
			text = value.Error()
		case string:
			text = value
		default:
			t.Fatal("no panic")
		}
	}()
	f()
	return ""
}

func tableOf[T any](g *sim.Game) { sim.NewTable[T](g, "row") }

func TestDefinitionMistakesAreCollected(t *testing.T) {
	type box struct{ W float32 }
	tests := []struct {
		name   string
		define func(*sim.Game)
		want   string
	}{
		{"int", tableOf[struct{ N int }], "row.N has type int, which state cannot hold: its width differs"},
		{"float inside an array", tableOf[struct{ Boxes [2]box }], "row.Boxes[].W has type float32"},
		{"float advice", tableOf[float64], "use fixed.Num"},
		{"unexported string", tableOf[struct{ name string }], "row.name has type string"},
		{"pointer", tableOf[struct{ P *int32 }], "sim.Entity"},
		{"slice", tableOf[struct{ S []int32 }], "an array and a count"},
		{"map", tableOf[struct{ M map[int32]int32 }], "its order is random"},
		{"interface", tableOf[struct{ E error }], "row.E has type error"},
		{"huge row", tableOf[[1<<20 + 1]uint8], "more than 1048576 bytes"},
		{"event with a string", func(g *sim.Game) { sim.NewEvent[string](g, "said") }, "event said has type string"},
		{"singleton named like a table", func(g *sim.Game) { tableOf[int32](g); sim.NewSingleton[int32](g, "row") }, `"row" is defined twice`},
		{"system twice", func(g *sim.Game) { g.System("s", func(*sim.World) {}); g.System("s", func(*sim.World) {}) }, `system "s" is defined twice`},
		{"nil system", func(g *sim.Game) { g.System("s", nil) }, `system "s" is nil`},
		{"data twice", func(g *sim.Game) { g.Data("d", nil); g.Data("d", nil) }, `data "d" is defined twice`},
		{"colliding names", func(g *sim.Game) { g.Name("t71219"); g.Name("t82029") }, `"t71219" and "t82029" collide`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := newGame()
			tt.define(g)

			assert.ErrorContains(t, g.Err(), tt.want)
			_, err := g.NewWorld(sim.Match{})
			assert.ErrorContains(t, err, tt.want)
		})
	}
}

func TestConfigAndMatchLimits(t *testing.T) {
	good := sim.Config{Name: "g", Rate: 60, Players: 2}
	tests := []struct {
		name   string
		change func(*sim.Config, *sim.Match)
		want   string
	}{
		{"no name", func(c *sim.Config, _ *sim.Match) { c.Name = "" }, "Config.Name is empty"},
		{"rate that does not divide a second", func(c *sim.Config, _ *sim.Match) { c.Rate = 59 }, "59 ticks a second"},
		{"no rate", func(c *sim.Config, _ *sim.Match) { c.Rate = 0 }, "0 ticks a second"},
		{"64 buttons", func(c *sim.Config, _ *sim.Match) { c.Buttons = make([]string, 64) }, "the limit is 63"},
		{"repeated button", func(c *sim.Config, _ *sim.Match) { c.Buttons = []string{"a", "a"} }, `button "a" is defined twice`},
		{"nine players", func(_ *sim.Config, m *sim.Match) { m.Players = 9 }, "use 1 to 8"},
		{"too many choices", func(_ *sim.Config, m *sim.Match) { m.Choices = make([][]byte, 3) }, "choices for 3 players"},
		{"long options", func(_ *sim.Config, m *sim.Match) { m.Options = make([]byte, 4097) }, "the limit is 4096"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			config, match := good, sim.Match{}
			tt.change(&config, &match)

			_, err := sim.NewGame(config).NewWorld(match)

			assert.ErrorContains(t, err, tt.want)
		})
	}
}

func TestMisusePanicsInPlainWords(t *testing.T) {
	g, other := newGame(), newGame()
	table := sim.NewTable[int32](g, "row")
	w := newWorld(t, g)
	gone := w.Spawn()
	w.Despawn(gone)
	for want, misuse := range map[string]func(){
		"sealed by its first NewWorld":  func() { g.System("late", func(*sim.World) {}) },
		`cannot make the name "late"`:   func() { g.Name("late") },
		"got 2 inputs for 1 players":    func() { w.Step(0, 0) },
		"there is no player 1":          func() { w.Input(1) },
		"entity 1.1 is not alive":       func() { table.Set(w, gone, 1) },
		`"row" belongs to another Game`: func() { table.Get(newWorld(t, other), gone) },
		"two worlds of the same *Game":  func() { w.CopyFrom(newWorld(t, other)) },
		"n must be at least 1":          func() { w.Rand().IntN(0) },
	} {
		assert.Contains(t, panicText(t, misuse), want)
	}
}

func TestPanicNamesTickAndSystemAndStopsTheWorld(t *testing.T) {
	g, boom := newGame(), errors.New("boom")
	g.System("fine", func(*sim.World) {})
	g.System("fragile", func(w *sim.World) {
		if w.Input(0) != 0 {
			panic(boom)
		}
	})
	w := newWorld(t, g)
	w.Step(0)
	saved := w.Clone()

	assert.Equal(t, `system "fragile" panicked on tick 2: boom`, panicText(t, func() { w.Step(1) }))
	assert.Contains(t, panicText(t, func() { w.Step(0) }), "left tick 2 half done")

	w.CopyFrom(saved)
	w.Step(0)
	assert.Equal(t, sim.Tick(2), w.Tick())
}

func TestSetupFailures(t *testing.T) {
	g, refused := newGame(), errors.New("no such stage")
	g.Setup(func(_ *sim.World, m sim.Match) error {
		if m.Seed == 1 {
			return refused
		}
		panic("oops")
	})

	_, err := g.NewWorld(sim.Match{Seed: 1})
	assert.ErrorIs(t, err, refused)
	_, err = g.NewWorld(sim.Match{Seed: 2})
	assert.EqualError(t, err, `system "set-up" panicked on tick 0: oops`)
}

func TestStepInsideASystemIsRefused(t *testing.T) {
	g := newGame()
	g.System("nested", func(w *sim.World) { w.Step(0) })

	assert.Contains(t, panicText(t, func() { newWorld(t, g).Step(0) }), `Step was called from inside "nested"`)
}

func TestWorldKeepsItsOwnMatch(t *testing.T) {
	options := []byte{1}
	w, err := newGame().NewWorld(sim.Match{Players: 2, Options: options, Choices: [][]byte{{7}}})
	require.NoError(t, err)

	options[0], w.Match().Choices[0][0] = 9, 9

	assert.Equal(t, sim.Match{Players: 2, Options: []byte{1}, Choices: [][]byte{{7}, nil}}, w.Match())
}

func TestStaleEntitiesAreDetected(t *testing.T) {
	g := newGame()
	table := sim.NewTable[int32](g, "row")
	w := newWorld(t, g)
	old := w.Spawn()
	table.Set(w, old, 1)
	require.True(t, w.Despawn(old))

	reused := w.Spawn()
	assert.Nil(t, table.Get(w, reused), "the slot's new occupant inherits nothing")
	table.Set(w, reused, 2)

	assert.Equal(t, []string{"1.1", "1.2", "none"}, []string{old.String(), reused.String(), sim.Entity{}.String()})
	assert.False(t, w.Alive(old) || w.Alive(sim.Entity{}) || w.Despawn(old) || table.Has(w, old) || table.Remove(w, old))
	assert.Equal(t, []int32{2}, values(table, w))
}

func TestLoopsSkipRowsAddedAndRemovedMeanwhile(t *testing.T) {
	g := newGame()
	table := sim.NewTable[int32](g, "row")
	var entities []sim.Entity
	var visited, second []int32
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for i := range int32(4) {
			entities = append(entities, w.Spawn())
			table.Set(w, entities[i], i)
		}
		return nil
	})
	g.System("churn", func(w *sim.World) {
		for e, row := range table.All(w) {
			visited = append(visited, *row)
			table.Set(w, w.Spawn(), *row+10)
			if *row == 0 {
				w.Despawn(e)
				w.Despawn(entities[2])
			}
		}
		second = values(table, w)
	})
	w := newWorld(t, g)

	w.Step(0)

	assert.Equal(t, []int32{0, 1, 3}, visited)
	assert.Equal(t, []int32{1, 3, 10, 11, 13}, second)
	assert.Equal(t, second, values(table, w))
	assert.Equal(t, 5, table.Len(w))
}

func TestRowPointersSurviveGrowthWhateverTheSpareCapacity(t *testing.T) {
	g := newGame()
	table := sim.NewTable[int64](g, "row")
	g.System("grow", func(w *sim.World) {
		var rows []*int64
		for _, row := range table.All(w) {
			rows = append(rows, row)
		}
		for range w.Input(0) {
			rows = append(rows, table.Set(w, w.Spawn(), 0))
		}
		for _, row := range rows {
			*row++
		}
	})
	tight, roomy := newWorld(t, g), newWorld(t, g)
	roomy.Step(5000)
	tight.Step(3)
	roomy.CopyFrom(tight)

	tight.Step(1000)
	roomy.Step(1000)

	assert.Equal(t, slices.Concat([]int64{2, 2, 2}, slices.Repeat([]int64{1}, 1000)), values(table, tight))
	assert.Equal(t, tight.Hash(), roomy.Hash())
}

func TestEventsLastUntilTheNextStepAndAreNotState(t *testing.T) {
	g := newGame()
	hit := sim.NewEvent[int32](g, "hit")
	var early, late []int32
	g.System("early", func(w *sim.World) { early = slices.Collect(hit.All(w)) })
	g.System("emit", func(w *sim.World) { hit.Emit(w, int32(w.Tick())) })
	g.System("late", func(w *sim.World) { late = slices.Collect(hit.All(w)) })
	w, other := newWorld(t, g), newWorld(t, g)
	other.Step(0)
	w.Step(0)
	w.Step(0)
	other.CopyFrom(w)

	assert.Empty(t, early)
	assert.Equal(t, []int32{2}, late)
	assert.Equal(t, []int32{2}, slices.Collect(hit.All(w)))
	assert.Empty(t, slices.Collect(hit.All(other)))
	assert.Equal(t, w.Hash(), other.Hash())
}

func TestRandIsSplitMix64(t *testing.T) {
	w, err := newGame().NewWorld(sim.Match{Seed: 1234567})
	require.NoError(t, err)

	// The first outputs of Vigna's reference splitmix64.c for this seed.
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		assert.Equal(t, want, w.Rand().Uint64())
	}
}

func TestRandStaysInRangeAndCoversIt(t *testing.T) {
	r := newWorld(t, newGame()).Rand()
	var counts [3]int
	for range 3000 {
		counts[r.IntN(3)]++
		n := r.Between(-fixed.One, fixed.Half)
		require.True(t, n >= -fixed.One && n < fixed.Half, n)
	}
	for _, count := range counts {
		assert.InDelta(t, 1000, count, 100)
	}
}

func TestEntityLimit(t *testing.T) {
	w := newWorld(t, newGame())
	for range sim.MaxEntities {
		w.Spawn()
	}

	assert.Contains(t, panicText(t, func() { w.Spawn() }), "already holds 1048576 entities")
}
