package timeline_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
)

// adder sums both players' inputs, and emits the second's when it is not zero.
type adder struct {
	*timeline.Timeline
	sum  *sim.Singleton[uint64]
	told []string
}

func newAdder(t *testing.T, last sim.Tick) *adder {
	g := sim.NewGame(sim.Config{Name: "adder", Rate: 60, Players: 2})
	a := &adder{sum: sim.NewSingleton[uint64](g, "sum")}
	pressed := sim.NewEvent[sim.Input](g, "pressed")
	g.System("add", func(w *sim.World) {
		*a.sum.Get(w) += uint64(w.Input(0) + w.Input(1))
		if w.Input(1) != 0 {
			pressed.Emit(w, w.Input(1))
		}
	})
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	a.Timeline = timeline.New(w, last, 0, &timeline.Ledger{Announcing: true, Tell: func(fate timeline.Fate, e timeline.Entry) {
		a.told = append(a.told, fmt.Sprintf("%s #%d on %d", [...]string{"announced", "confirmed", "cancelled"}[fate], e.ID, e.Tick))
	}})
	return a
}

func TestKnownInputsNeverChangeOrPassTheEnd(t *testing.T) {
	a := newAdder(t, 4)

	a.Fill(0, 2, 7)
	a.Fill(0, 9, 8)
	a.Fill(1, 3, 1)

	assert.Equal(t, []sim.Input{7, 7, 8, 8}, a.Between(0, 0, a.Known[0]))
	assert.Equal(t, sim.Tick(3), a.Frontier())
}

func TestWrongGuessIsRunAgainAndItsEventCancelled(t *testing.T) {
	a := newAdder(t, 100)
	a.Fill(0, 3, 100)
	a.Fill(1, 1, 5)
	a.Head = 3
	rollback, failure := a.Predict()
	require.Nil(t, failure)
	require.Zero(t, rollback)
	require.Equal(t, uint64(315), *a.sum.Get(a.Predicted()))

	a.Fill(1, 2, 0)
	require.Nil(t, a.Confirm())
	require.Nil(t, a.Confirm())
	rollback, failure = a.Predict()
	require.Nil(t, failure)

	assert.Equal(t, timeline.Rollback{Happened: true, Ticks: 1}, rollback)
	assert.Equal(t, uint64(205), *a.sum.Get(a.World))
	assert.Equal(t, uint64(305), *a.sum.Get(a.Predicted()))
	a.Release()
	assert.Equal(t, []string{
		"announced #1 on 1", "announced #2 on 2", "announced #3 on 3", "confirmed #1 on 1", "cancelled #2 on 2", "cancelled #3 on 3",
	}, a.told)
}

func TestConfirmedWorldsAreKeptUntilForgotten(t *testing.T) {
	a := newAdder(t, 100)
	a.Fill(0, 5, 1)
	a.Fill(1, 5, 0)
	for range 5 {
		require.Nil(t, a.Confirm())
	}

	a.Forget(3)

	for tick, want := range map[sim.Tick]timeline.Source{2: timeline.Forgotten, 3: timeline.Kept, 6: timeline.Forgotten} {
		w, source := a.WorldAt(tick)
		require.Equal(t, want, source)
		require.Equal(t, want == timeline.Kept, w != nil)
		if w != nil {
			assert.Equal(t, uint64(3), *a.sum.Get(w))
		}
	}
}
