package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/faulty/memo"
)

// walk is a game's handles. Its first system adds player 0's input to x, and its last writes another singleton.
type walk struct {
	x, total *sim.Singleton[int64]
	hit      *sim.Event[struct{ Damage int32 }]
}

// walker defines a game whose middle system, "rule", is made anew each time. Ballast makes its world large.
func walker(rule func(walk) func(*sim.World), ballast bool) func() (*sim.Game, error) {
	return func() (*sim.Game, error) {
		g := sim.NewGame(sim.Config{Name: "walker", Rate: 60, Players: 2, Buttons: []string{"right", "punch"}})
		h := walk{sim.NewSingleton[int64](g, "x"), sim.NewSingleton[int64](g, "total"), sim.NewEvent[struct{ Damage int32 }](g, "hit")}
		age := sim.NewSingleton[int64](g, "age")
		if ballast {
			sim.NewSingleton[[100_000]uint8](g, "ballast")
		}
		g.System("walk", func(w *sim.World) { *h.x.Get(w) += int64(w.Input(0) & 1) })
		g.System("rule", rule(h))
		g.System("age", func(w *sim.World) { *age.Get(w)++ })
		return g, g.Err()
	}
}

// checkScript records a script, and runs the rollback check on it.
func checkScript(t *testing.T, game func() (*sim.Game, error), text string) error {
	g, err := game()
	require.NoError(t, err)
	s, err := script.Parse("script", []byte(text), g.Config(), lineup.Declared{})
	require.NoError(t, err)
	recording, err := record.Play(testgame.World(t, g, 0), s.Runs.Each(2))
	require.NoError(t, err)
	_, err = replay.VerifyAfresh(game, bytes.NewReader(recording.Replay), replay.Options{})
	require.NoError(t, err, "a plain run cannot see it")
	_, err = replay.VerifyAfresh(game, bytes.NewReader(recording.Replay), replay.Options{Rollback: 8})
	return err
}

func cached[K comparable](key func(*sim.World) K, value func(walk, *sim.World) int64) func(walk) func(*sim.World) {
	return func(h walk) func(*sim.World) {
		cache := map[K]int64{}
		return func(w *sim.World) {
			if _, ok := cache[key(w)]; !ok {
				cache[key(w)] = value(h, w)
			}
			*h.total.Get(w) += cache[key(w)]
		}
	}
}

func TestTheRollbackCheckFindsWhatOnlyAWrongGuessOrAnEventShows(t *testing.T) {
	const steady, onePunch = "120 nothing", "40 nothing, punch, 40 nothing"
	x := func(h walk, w *sim.World) int64 { return *h.x.Get(w) }
	tests := []struct {
		name, script, path string
		rule               func(walk) func(*sim.World)
	}{
		{"a cache by tick", steady, "total", cached((*sim.World).Tick, x)},
		{"a cache by tick and inputs", steady, "total", cached(func(w *sim.World) string { return fmt.Sprint(w.Tick(), w.Input(0), w.Input(1)) }, x)},
		{"a cache of the other player's input", steady, "total", cached((*sim.World).Tick, func(_ walk, w *sim.World) int64 { return int64(w.Input(1) & 2) })},
		{"a cache of the latest tick", steady, "total", func(h walk) func(*sim.World) {
			var tick sim.Tick
			var value int64
			return func(w *sim.World) {
				if tick != w.Tick() {
					tick, value = w.Tick(), x(h, w)
				}
				*h.total.Get(w) += value
			}
		}},
		{"a list of the ticks with a punch", onePunch, "total", func(h walk) func(*sim.World) {
			var punches []sim.Tick
			return func(w *sim.World) {
				if w.Input(0)&2 != 0 {
					punches = append(punches, w.Tick())
				}
				if slices.Contains(punches, w.Tick()) {
					*h.total.Get(w)++
				}
			}
		}},
		{"an event that is emitted once", onePunch, "event hit", func(h walk) func(*sim.World) {
			played := false
			return func(w *sim.World) {
				if w.Input(0)&2 != 0 && !played {
					played = true
					h.hit.Emit(w, struct{ Damage int32 }{1})
				}
			}
		}},
		{"an event with a count from outside", steady, "event hit[0].Damage", func(h walk) func(*sim.World) {
			var count int32
			return func(w *sim.World) {
				count++
				h.hit.Emit(w, struct{ Damage int32 }{count})
			}
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			err := checkScript(t, walker(tt.rule, false), tt.script)

			d, ok := errors.AsType[*replay.Divergence](err)
			require.True(t, ok, "got %v", err)
			assert.Equal(t, []any{true, "rule", tt.path}, []any{d.Rollback, d.System, d.Fields[0].Path})
		})
	}
}

func TestTheSystemIsNamedInAWorldTooLargeToFollow(t *testing.T) {
	for name, differs := range map[string]func(run int) bool{
		"always":    func(run int) bool { return run%2 == 0 },
		"seldom":    func(run int) bool { return run%20 == 1 },
		"just once": func(run int) bool { return run == 1 },
	} {
		t.Run(name, func(t *testing.T) {
			err := checkScript(t, walker(func(h walk) func(*sim.World) {
				runs := map[sim.Tick]int{}
				return func(w *sim.World) {
					if *h.total.Get(w)++; w.Tick() == 5 && differs(runs[5]) {
						*h.total.Get(w)++
					}
					runs[w.Tick()]++
				}
			}, true), "10 nothing")

			assert.ErrorContains(t, err, `first written by system "rule"`)
		})
	}
}

func TestOneGameCannotTellAStaleCacheFromChangedRulesAndSaysSo(t *testing.T) {
	define := func() *sim.Game {
		g, err := memo.Game()
		require.NoError(t, err)
		return g
	}
	file := idle(t, define(), 60)

	assert.ErrorContains(t, divergence(t, define(), file, 8), "a cache outside the world may be the cause; replay.VerifyAfresh can tell")

	changed := func() (*sim.Game, error) {
		return with(t, func(g *testgame.Game, w *sim.World) { *g.Score.Get(w) = 1 }), nil
	}
	_, err := replay.VerifyAfresh(changed, bytes.NewReader(idle(t, original(t), 1)), replay.Options{Rollback: 8})
	assert.EqualError(t, err, "the game parts from the recording at tick 1\n  score: want 0, got 1")
}

func TestAPanicOnAGuessFailsOnlyIfNetplayWouldMakeThatGuess(t *testing.T) {
	panicsOn := func(bad func(*sim.World) bool) func() (*sim.Game, error) {
		return walker(func(walk) func(*sim.World) {
			return func(w *sim.World) {
				if bad(w) {
					panic("impossible")
				}
			}
		}, false)
	}
	const taps = "punch, nothing, punch, nothing, punch, nothing, punch, nothing"

	heldPunch := checkScript(t, panicsOn(func(w *sim.World) bool { return w.Tick()%2 == 0 && w.Input(0) == 2 }), taps)
	madeUp := checkScript(t, panicsOn(func(w *sim.World) bool { return w.Input(1) != 0 }), "100 nothing")

	assert.ErrorContains(t, heldPunch, `on a wrong guess of the inputs, system "rule" panicked`)
	assert.NoError(t, madeUp)
}
