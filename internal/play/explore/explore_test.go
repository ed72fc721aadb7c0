package explore_test

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/sim"
)

func never() bool { return false }

func newSearch(t *testing.T, g *sim.Game, job, jobs int, hooks explore.Hooks) *explore.Search {
	s, err := explore.NewSearch(g, explore.Counters{}, explore.Settings{Seed: 1, Job: job, Jobs: jobs}, hooks)
	require.NoError(t, err)
	return s
}

func round(t *testing.T, s *explore.Search, ticks int64) *explore.Batch {
	batch, err := s.Round(ticks, never)
	require.NoError(t, err)
	return batch
}

type gauges struct {
	Left, Right int16
	Stamp       sim.Tick
	Noise       uint64
}

// gaugeGame panics when both gauges are full. Each fills only while its button alone is held, and the third empties both.
func gaugeGame() *sim.Game {
	g := sim.NewGame(sim.Config{Name: "gauges", Rate: 60, Players: 1, Buttons: []string{"a", "b", "c"}})
	state := sim.NewSingleton[gauges](g, "gauges")
	g.System("fill", func(w *sim.World) {
		s := state.Get(w)
		s.Stamp, s.Noise = w.Tick(), w.Rand().Uint64()
		switch in := w.Input(0); {
		case in == 1:
			s.Left = min(s.Left+1, 500)
		case in == 2:
			s.Right = min(s.Right+1, 500)
		case in&4 != 0:
			s.Left, s.Right = 0, 0
		}
		if s.Left == 500 && s.Right == 500 {
			panic("both are full")
		}
	})
	return g
}

func TestPairsReachTwoExtremesAtOnce(t *testing.T) {
	batch := round(t, newSearch(t, gaugeGame(), 0, 1, explore.Hooks{}), 2_000_000)

	require.NotEmpty(t, batch.Faults)
	fault := batch.Faults[0]
	shrunk := explore.Shrink(gaugeGame(), nil, fault.Path, explore.Goal{Place: fault.Place}, nil)
	assert.Equal(t, 1000, shrunk.Runs.Ticks())
}

func TestClocksAndRandomNumbersAreNoNews(t *testing.T) {
	finds := func(change func(*sim.World, *gauges)) (count int) {
		g := sim.NewGame(sim.Config{Name: "idle", Rate: 60, Players: 1})
		state := sim.NewSingleton[gauges](g, "gauges")
		g.System("change", func(w *sim.World) { change(w, state.Get(w)) })
		s := newSearch(t, g, 0, 1, explore.Hooks{})
		round(t, s, 5_000)
		features := map[explore.Feature]bool{}
		for _, n := range round(t, s, 100_000).Nodes {
			for _, m := range n.Marks {
				features[m.Feature] = true
			}
		}
		return len(features)
	}

	still := finds(func(*sim.World, *gauges) {})
	noisy := finds(func(w *sim.World, s *gauges) { s.Stamp, s.Noise = w.Tick()+10, w.Rand().Uint64() })
	counting := finds(func(w *sim.World, s *gauges) { s.Stamp += 3 * sim.Tick(w.Input(0)&7) })

	assert.LessOrEqual(t, noisy, still+still/2+2)
	assert.Greater(t, counting, 2*still+2)
}

// The journal's trial must be the very inputs that were being played, whichever job made its first nodes.
func TestTrialLeadsToTheWorldThatPlayedIt(t *testing.T) {
	g, log := gaugeGame(), explore.NewLog()
	var world *sim.World
	var journal []byte
	ours := newSearch(t, g, 1, 2, explore.Hooks{World: func(w *sim.World) { world = w }, Trial: func(t *explore.Trial) { journal = t.Append(journal[:0]) }})
	theirs := newSearch(t, g, 0, 2, explore.Hooks{})
	clone := func(b *explore.Batch) *explore.Batch {
		data, err := b.Encode()
		require.NoError(t, err)
		_, err = explore.DecodeBatch(append(slices.Clone(data), 1))
		require.Error(t, err)
		copied, err := explore.DecodeBatch(data)
		require.NoError(t, err)
		return copied
	}
	for range 20 {
		own, other := round(t, ours, 500), round(t, theirs, 500)

		p := log.PathOf(explore.ParseTrial(append(journal, "left over from a longer one"...)))
		require.NotNil(t, p)
		w, err := p.World(g)
		require.NoError(t, err)
		for inputs := range p.Runs.Each(1) {
			require.Nil(t, step.Try(w, inputs))
		}
		require.Equal(t, world.Hash(), w.Hash())

		ours.Adopt(clone(other))
		theirs.Adopt(clone(own))
		log.Add(clone(own))
		log.Add(clone(other))
	}
}

func TestArchiveStaysUnderItsCapAtTenThousandEntities(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector changes what memory takes")
	}
	g := sim.NewGame(sim.Config{Name: "crowd", Rate: 60, Players: 2, Buttons: []string{"a", "b", "c", "d"}})
	type body struct{ X, Y, Pad, Unused int64 }
	bodies := sim.NewTable[body](g, "body")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range 10_000 {
			bodies.Set(w, w.Spawn(), body{})
		}
		return nil
	})
	g.System("move", func(w *sim.World) {
		for _, b := range bodies.All(w) {
			b.X, b.Y = b.X+int64(w.Input(0)&15)-7, b.Y+int64(w.Input(1)&15)-7
			break
		}
	})
	s := newSearch(t, g, 0, 1, explore.Hooks{})
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()

	// Each of its worlds takes about 480 KB, so these alone would take several times the cap.
	require.Greater(t, len(round(t, s, 250_000).Nodes), 1000)

	grown := heap() - before
	assert.Less(t, grown, int64(explore.MaxWorldBytes))
	assert.Greater(t, grown, int64(explore.MaxWorldBytes/4), "the cache was filled")
	runtime.KeepAlive(s)
}

func TestJobsNeverBeginTheSameMatch(t *testing.T) {
	const jobs = 3
	begunBy := map[uint64]int{}
	for job := range jobs {
		g := sim.NewGame(sim.Config{Name: "seeds", Rate: 60, Players: 1})
		begun := map[uint64]bool{}
		g.Setup(func(_ *sim.World, m sim.Match) error {
			begun[m.Seed] = true
			return nil
		})
		round(t, newSearch(t, g, job, jobs, explore.Hooks{}), 20_000)

		require.NotEmpty(t, begun)
		for seed := range begun {
			require.NotContains(t, begunBy, seed, "job %d began a match of job %d", job, begunBy[seed])
			begunBy[seed] = job
		}
	}
}

// twoPanicsGame panics on one line of its system if the first tick's input is empty,
// and on another once the button has been held for 20 ticks in all.
func twoPanicsGame() *sim.Game {
	g := sim.NewGame(sim.Config{Name: "two panics", Rate: 60, Players: 1, Buttons: []string{"a"}})
	state := sim.NewSingleton[gauges](g, "gauges")
	g.System("fill", func(w *sim.World) {
		s := state.Get(w)
		s.Left += int16(w.Input(0) & 1)
		if s.Left == 0 {
			panic("empty")
		}
		if s.Left == 20 {
			panic("full")
		}
	})
	return g
}

func TestTwoPanicsOfOneSystemAreKeptAndShrunkApart(t *testing.T) {
	shrunkTicks := map[string]int{}
	for _, fault := range round(t, newSearch(t, twoPanicsGame(), 0, 1, explore.Hooks{}), 50_000).Faults {
		shrunkTicks[fault.Place] = explore.Shrink(twoPanicsGame(), nil, fault.Path, explore.Goal{Place: fault.Place}, nil).Runs.Ticks()
	}

	assert.ElementsMatch(t, []int{1, 20}, slices.Collect(maps.Values(shrunkTicks)))
}
