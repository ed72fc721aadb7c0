package ggpo_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/netplay/ggpo"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/brawl"
	"github.com/sameframe/sameframe/testdata/faulty/outside"
)

func newWorld(define func() (*sim.Game, error)) *sim.World {
	g, err := define()
	if err != nil {
		panic(err)
	}
	w, err := g.NewWorld(sim.Match{Seed: 1})
	if err != nil {
		panic(err)
	}
	return w
}

func attach(w *sim.World, o ggpo.Options[event]) (*ggpo.Session[event], *driver) {
	session := ggpo.New(w, o)
	backend := newDriver(session)
	session.Attach(backend)
	return session, backend
}

func Example() {
	world := newWorld(brawl.Game)
	session := ggpo.New(world, ggpo.Options[event]{})
	defer session.Close()
	backend := newDriver(session)
	session.Attach(backend)

	for range 5 {
		backend.Idle()
		if backend.AddLocalInput(ggpo.Encode(1)) == nil && session.Step() == nil {
			fmt.Print(world.Tick(), " ")
		}
	}
	// Output: 1 2 3 4 5
}

func TestRollbacksEndAtTheOfflineWorld(t *testing.T) {
	const frames, lag, dropAt = 600, 5, 500
	for _, late := range []bool{false, true} {
		t.Run(fmt.Sprint("rolling back in AdvanceFrame ", late), func(t *testing.T) {
			world, offline := newWorld(brawl.Game), newWorld(brawl.Game)
			var events []int
			runs, hashes := map[bool]int{}, map[sim.Tick]uint64{}
			session, backend := attach(world, ggpo.Options[event]{
				OnEvent: func(e *event) { events = append(events, e.Code) },
				OnTick:  func(w *sim.World, again bool) { runs[again]++; hashes[w.Tick()] = w.Hash() },
			})
			backend.rollsBackLate = late
			require.ErrorIs(t, session.Step(), errNotSynchronized)
			require.NoError(t, session.Err())

			team, want := bot.NewTeam(1, 2, 2), map[sim.Tick]uint64{}
			var remote [][]byte
			for frame := range frames {
				inputs := team.Next()
				if remote = append(remote, ggpo.Encode(inputs[1])); frame >= dropAt {
					inputs[1] = sim.Disconnected
				}
				offline.Step(inputs...)
				want[offline.Tick()] = offline.Hash()

				backend.remote = remote[:min(max(frame-lag, 0), dropAt)]
				if frame == dropAt+lag {
					backend.DisconnectPlayer()
				}
				backend.Idle()
				require.NoError(t, backend.AddLocalInput(ggpo.Encode(inputs[0])))
				require.NoError(t, session.Step())
			}

			assert.Equal(t, want, hashes)
			assert.Equal(t, frames, runs[false])
			assert.Greater(t, runs[true], 100)
			assert.Equal(t, []int{running}, events)
			for frame, checksum := range backend.checksums {
				require.Equal(t, int(checksum), backend.saved[frame])
			}
		})
	}
}

func TestSyncTestSeesStateOutsideTheWorld(t *testing.T) {
	repeats := func(define func() (*sim.Game, error)) bool {
		session, backend := attach(newWorld(define), ggpo.Options[event]{})
		backend.Idle()
		for range 6 {
			require.NoError(t, backend.AddLocalInput(ggpo.Encode(1)))
			require.NoError(t, session.Step())
		}
		first := maps.Clone(backend.saved)
		backend.replayFrom(5)
		return maps.Equal(first, backend.saved)
	}
	assert.True(t, repeats(brawl.Game))
	assert.False(t, repeats(outside.Game))
}

// fragile panics on tick 3 while its fuse is lit.
func fragile(lit *bool) *sim.World {
	return newWorld(func() (*sim.Game, error) {
		g := sim.NewGame(sim.Config{Name: "fragile", Rate: 60, Players: 2})
		g.System("explode", func(w *sim.World) {
			if *lit && w.Tick() == 3 {
				panic("boom")
			}
		})
		return g, g.Err()
	})
}

func TestAFailureInARollbackIsNotHidden(t *testing.T) {
	for name, tt := range map[string]struct {
		lit    bool
		remote []byte
		want   string
	}{
		"a panic":           {true, ggpo.Encode(1), "boom"},
		"a malformed input": {false, []byte{1}, "1 bytes of input"},
	} {
		for _, late := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", in AdvanceFrame ", late), func(t *testing.T) {
				lit := false
				session, backend := attach(fragile(&lit), ggpo.Options[event]{})
				backend.rollsBackLate = late
				frame := func() error {
					backend.Idle()
					require.NoError(t, backend.AddLocalInput(ggpo.Encode(0)))
					return session.Step()
				}
				for range 6 {
					require.NoError(t, frame())
				}
				before := maps.Clone(backend.saved)

				lit, backend.remote = tt.lit, [][]byte{ggpo.Encode(0), tt.remote}

				require.ErrorContains(t, frame(), tt.want)
				assert.Equal(t, before[5], backend.saved[5], "a strict sync test compares these")
				backend.replayFrom(4)
				assert.ErrorContains(t, session.Err(), tt.want)
				_, panicked := errors.AsType[*sim.PanicError](session.Err())
				assert.Equal(t, tt.lit, panicked)
			})
		}
	}
}

// spectator gives the same inputs and error on every frame, and never a disconnect flag.
type spectator struct {
	inputs   [][]byte
	err      error
	advances int
}

func (s *spectator) SyncInput(*int) ([][]byte, error) { return s.inputs, s.err }

func (s *spectator) AdvanceFrame(uint32) error {
	s.advances++
	return nil
}

func TestAnEmptyInputEndsTheMatch(t *testing.T) {
	for player, inputs := range [][][]byte{{nil, nil}, {ggpo.Encode(1), {}}} {
		world := newWorld(brawl.Game)
		session := ggpo.New(world, ggpo.Options[event]{})
		session.Attach(&spectator{inputs: inputs})

		err := session.Step()

		assert.ErrorContains(t, err, fmt.Sprintf("no input for player %d on frame 0", player))
		assert.Equal(t, err, session.Err())
		assert.Zero(t, world.Tick())
	}
}

func TestDelayedExcusesOnlyTheFirstFrame(t *testing.T) {
	world := newWorld(brawl.Game)
	world.Step(1, 1)
	session := ggpo.New(world, ggpo.Options[event]{Delayed: true})
	session.Attach(&spectator{inputs: [][]byte{nil, nil}})

	require.NoError(t, session.Step())

	assert.Zero(t, world.Input(0))
	assert.ErrorContains(t, session.Step(), "no input for player 0 on frame 1")
}

// A spectator that has lost frames calls AdvanceFrame from its own, so advancing it would never end.
func TestABackEndThatRefusesAFrameIsNotAdvanced(t *testing.T) {
	session, behind := ggpo.New(newWorld(brawl.Game), ggpo.Options[event]{}), &spectator{err: errors.New("too far behind")}
	session.Attach(behind)

	session.AdvanceFrame(0)

	assert.ErrorIs(t, session.Err(), behind.err)
	assert.Zero(t, behind.advances)
}

func TestMistakes(t *testing.T) {
	world := newWorld(brawl.Game)
	assert.PanicsWithValue(t, "ggpo: the session has no back end; call Attach first", func() { _ = ggpo.New(world.Clone(), ggpo.Options[event]{}).Step() })
	session, backend := attach(world, ggpo.Options[event]{})
	assert.PanicsWithValue(t, "ggpo: LoadGameState(3): nothing was saved in that slot", func() { session.LoadGameState(3) })
	assert.Panics(t, func() { world.Spawn() })

	backend.Idle()
	require.NoError(t, backend.AddLocalInput([]byte{1, 2}))
	assert.ErrorContains(t, session.Step(), "make it with ggpo.InputSize")
	assert.Error(t, session.Err())
	assert.Zero(t, world.Tick())

	session.Close()
	assert.NotPanics(t, func() { world.Spawn() })
}
