package ggpo_test

import (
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
