package timeline_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// herd is a game of animated entities, a few of which change on each tick, with a clock that only its work moves.
type herd struct {
	*timeline.Timeline
	game     *sim.Game
	values   *sim.Table[uint64]
	pressed  *sim.Event[uint64]
	settlers []sim.Entity
	told     []string

	steps int
	// Each step takes stepCost, and each reading of the clock copyCost, which is all that a copy then measures.
	now, stepCost, copyCost time.Duration
	// leak is state outside the world.
	leak uint64
}

func newHerd(t *testing.T, size int) *herd {
	sheet, err := anim.NewGrid("cow", anim.Grid{ImageWidth: 8, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1, Duration: 30 * anim.Millisecond})
	require.NoError(t, err)
	g := sim.NewGame(sim.Config{Name: "herd", Rate: 60, Players: 2})
	h := &herd{game: g, values: sim.NewTable[uint64](g, "value"), pressed: sim.NewEvent[uint64](g, "pressed"), copyCost: time.Microsecond}
	visitor := sim.NewSingleton[sim.Entity](g, "visitor")
	anim.Install(g, sheet)
	spawn := func(w *sim.World) sim.Entity {
		e := w.Spawn()
		h.values.Set(w, e, w.Rand().Uint64())
		anim.Play(w, e, sheet.MustClip(""))
		return e
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		h.settlers = nil
		for range size {
			h.settlers = append(h.settlers, spawn(w))
		}
		return nil
	})
	g.System("graze", func(w *sim.World) {
		h.steps++
		h.now += h.stepCost
		e := h.settlers[w.Rand().IntN(size)]
		value := h.values.Get(w, e)
		*value += uint64(w.Input(0)+3*w.Input(1)) + h.leak
		if w.Input(1)&1 != 0 {
			anim.Restart(w, e)
			h.pressed.Emit(w, *value)
		}
		// With 1,000 settlers, the visitor makes the world large and small by turns.
		if w.Input(0) == 1 && !w.Despawn(*visitor.Get(w)) {
			*visitor.Get(w) = spawn(w)
		}
	})
	h.Timeline = timeline.New(h.newWorld(t), sim.MaxTick, 0, &timeline.Ledger{Announcing: true, Tell: func(fate timeline.Fate, e timeline.Entry) {
		value, _ := h.pressed.From(e.Emission)
		h.told = append(h.told, fmt.Sprint(fate, e.ID, e.Tick, value))
	}})
	h.SetClock(func() time.Duration {
		h.now += h.copyCost
		return h.now
	})
	return h
}

func (h *herd) newWorld(t *testing.T) *sim.World {
	w, err := h.game.NewWorld(sim.Match{Seed: 1})
	require.NoError(t, err)
	return w
}

// step runs a plain world's next tick on the inputs known so far.
func (h *herd) step(w *sim.World) {
	tick := w.Tick() + 1
	w.Step(h.Input(0, min(tick, h.Known[0])), h.Input(1, min(tick, h.Known[1])))
}

// play feeds inputs that come late and in bunches, and holds both worlds to a plain one.
// With meddle, it also writes through pointers between steps.
func (h *herd) play(t *testing.T, seed uint64, updates int, meddle bool, each func(update int)) (rollbacks []timeline.Rollback) {
	random, plain := rand.New(rand.NewPCG(seed, 0)), h.newWorld(t)
	for update := range updates {
		each(update)
		h.Head += sim.Tick(min(random.IntN(8), 1))
		for player, lag := range []int{0, random.IntN(7)} {
			for h.Known[player] < h.Head-sim.Tick(lag) {
				input := h.Latest(player)
				if random.IntN(8) == 0 {
					input = sim.Input(random.IntN(4))
				}
				h.Fill(player, h.Known[player]+1, input)
			}
		}
		for final := h.Frontier() - sim.Tick(random.IntN(4)); h.Tick < final; {
			require.Nil(t, h.Confirm())
			h.step(plain)
			require.Equal(t, plain.Hash(), h.World.Hash(), "seed %d, tick %d", seed, h.Tick)
			require.Equal(t, plain.Hash(), h.Check(h.Tick).State, "seed %d, tick %d", seed, h.Tick)
			require.Equal(t, anim.Hash(plain), h.Check(h.Tick).Playback(h.World), "seed %d, tick %d", seed, h.Tick)
			require.Equal(t, slices.Collect(h.pressed.All(plain)), slices.Collect(h.pressed.All(h.World)), "seed %d, tick %d", seed, h.Tick)
		}
		h.Forget(h.Tick - 3)
		e := h.settlers[random.IntN(len(h.settlers))]
		// This write is taken back before the next step, so only a prediction can see it.
		passing := meddle && random.IntN(10) == 0
		if passing {
			*h.values.Get(h.World, e)++
		}
		rollback, failure := h.Predict()
		require.Nil(t, failure)
		rollbacks = append(rollbacks, rollback)
		if passing {
			*h.values.Get(h.World, e)--
		}
		switch {
		case !meddle:
			ahead := plain.Clone()
			for ahead.Tick() < h.Head {
				h.step(ahead)
			}
			require.Equal(t, ahead.Hash(), h.Predicted().Hash(), "seed %d, tick %d", seed, h.Head)
		case random.IntN(10) == 0:
			*h.values.Get(h.World, e)++
			*h.values.Get(plain, e)++
		case random.IntN(10) == 0 && h.Predicted() != h.World:
			*h.values.Get(h.Predicted(), e)++
		}
	}
	return rollbacks
}

func long(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for -short")
	}
}

func TestKeepingGuessesChangesNothingButTheWork(t *testing.T) {
	long(t)
	for seed := range uint64(6) {
		size := []int{10, 1000, 1300}[seed%3]
		light, heavy := newHerd(t, size), newHerd(t, size)

		want := light.play(t, seed, 500, false, func(int) {})
		got := heavy.play(t, seed, 500, false, func(update int) { heavy.stepCost = time.Duration(1-update/170%2) * time.Millisecond })

		require.Equal(t, want, got)
		require.Equal(t, light.told, heavy.told)
		require.Equal(t, light.Check(light.Tick), heavy.Check(heavy.Tick))
		require.Less(t, heavy.steps, light.steps-100, "seed %d", seed)
	}
}

func TestAWriteThroughAPointerCountsInTheConfirmedWorldAlone(t *testing.T) {
	long(t)
	for seed := range uint64(12) {
		h := newHerd(t, []int{10, 1000, 1300}[seed%3])
		h.stepCost = time.Duration(min(seed%4, 1)) * time.Millisecond
		h.play(t, seed, 500, true, func(int) {})
	}
}

func TestGuessesAreKeptOnlyWhereThatIsCheaper(t *testing.T) {
	for _, tt := range []struct {
		name       string
		step, copy time.Duration
		wrong      bool
		// steps are those of 100 ticks, each guessed two ahead.
		steps int
	}{
		{"a heavy step", time.Millisecond, time.Microsecond, false, 100},
		{"a step that hardly matters", 20 * time.Microsecond, 0, false, 200},
		{"a copy as heavy", time.Millisecond, time.Millisecond, false, 200},
		{"no right guess", time.Millisecond, time.Microsecond, true, 300},
	} {
		h := newHerd(t, 10)
		h.stepCost, h.copyCost = tt.step, tt.copy
		for tick := sim.Tick(1); tick <= 200; tick++ {
			if tick == 101 {
				h.steps = 0
			}
			h.Head = tick + 2
			h.Fill(0, h.Head, 0)
			if tt.wrong {
				h.Fill(1, tick, sim.Input(tick))
			}
			h.Fill(1, tick, 0)
			require.Nil(t, h.Confirm())
			_, failure := h.Predict()
			require.Nil(t, failure)
		}
		assert.Equal(t, tt.steps, h.steps, tt.name)
	}
}

func TestEveryRecentTickCanBeHadAgain(t *testing.T) {
	long(t)
	for size, want := range map[int][]timeline.Source{
		999:  {timeline.Kept},
		1000: {timeline.Kept, timeline.Resimulated},
		1300: {timeline.Kept, timeline.Resimulated},
	} {
		h := newHerd(t, size)
		for tick := range sim.Tick(700) {
			h.Fill(0, tick+1, sim.Input(tick/3%5))
			h.Fill(1, tick+1, sim.Input(tick/7%2))
			require.Nil(t, h.Confirm())
			h.Forget(0)
		}

		var sources []timeline.Source
		for tick := h.Tick - 127; tick <= h.Tick; tick++ {
			w, source := h.WorldAt(tick)
			require.NotNil(t, w, "%d entities, tick %d", size, tick)
			require.Equal(t, h.Check(tick).State, w.Hash())
			sources = append(sources, source)
		}
		slices.Sort(sources)
		assert.Equal(t, want, slices.Compact(sources), "%d entities", size)
		_, source := h.WorldAt(300)
		assert.Equal(t, timeline.Forgotten, source)
		summary, err := replay.Verify(h.game, bytes.NewReader(h.LongReplay(690)), replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, 690, summary.Ticks)
	}
}

func TestATickThatDoesNotRepeatIsNotPassedOffAsKept(t *testing.T) {
	h := newHerd(t, 1300)
	h.Fill(0, 10, 0)
	h.Fill(1, 10, 0)
	for range 10 {
		require.Nil(t, h.Confirm())
	}

	h.leak = 1

	w, source := h.WorldAt(5)
	assert.Nil(t, w)
	assert.Equal(t, timeline.Unrepeatable, source)
}
