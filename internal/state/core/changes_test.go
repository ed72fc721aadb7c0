package core_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

type padded struct {
	Flag  bool
	Value int64
}

// scribbler changes worlds in every way that a game can.
type scribbler struct {
	random *rand.Rand
	game   *sim.Game
	plain  *sim.Table[int64]
	padded *sim.Table[padded]
	only   *sim.Singleton[int64]
	// inStep is what the one system does.
	inStep func(*sim.World)
}

const rows = 4*core.BlockRows + 3

func newScribbler(seed uint64) *scribbler {
	g := sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 1})
	s := &scribbler{
		random: rand.New(rand.NewPCG(seed, 0)), game: g, inStep: func(*sim.World) {},
		plain: sim.NewTable[int64](g, "plain"), padded: sim.NewTable[padded](g, "padded"), only: sim.NewSingleton[int64](g, "only"),
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range rows {
			s.spawn(w)
		}
		return nil
	})
	g.System("scribble", func(w *sim.World) { s.inStep(w) })
	return s
}

func (s *scribbler) newWorld(t *testing.T) *sim.World {
	w, err := s.game.NewWorld(sim.Match{})
	require.NoError(t, err)
	(*core.World)(w).TrackChanges()
	return w
}

func (s *scribbler) spawn(w *sim.World) {
	e := w.Spawn()
	s.plain.Set(w, e, s.random.Int64())
	s.padded.Set(w, e, padded{Value: s.random.Int64()})
}

// someone picks an entity without handing out a pointer.
func (s *scribbler) someone(w *sim.World) sim.Entity {
	owners := (*core.Table[int64])(s.plain).In((*core.World)(w)).Living().Owners
	return sim.Entity(owners[s.random.IntN(len(owners))])
}

// pointer gets one by any of the routes.
func (s *scribbler) pointer(w *sim.World) *int64 {
	wanted := s.someone(w)
	switch s.random.IntN(12) {
	case 0:
		for e, row := range s.plain.All(w) {
			if e == wanted {
				return row
			}
		}
	case 1:
		for e, r := range sim.Join(w, s.plain, s.padded) {
			if e == wanted {
				return &r.B.Value
			}
		}
	case 2:
		for e, r := range sim.Join3(w, s.plain, s.plain, s.padded) {
			if e == wanted {
				return &r.C.Value
			}
		}
	case 3:
		return s.only.Get(w)
	case 4, 5, 6:
		return &s.padded.Set(w, wanted, padded{Flag: true}).Value
	}
	return s.plain.Get(w, wanted)
}

func (s *scribbler) change(w *sim.World) {
	switch s.random.IntN(12) {
	case 0:
		for range 1 + s.random.IntN(2)*s.random.IntN(300) {
			s.spawn(w)
		}
	case 1:
		for range 1 + s.random.IntN(2)*s.random.IntN(s.plain.Len(w)/4) {
			w.Despawn(s.someone(w))
		}
	case 2:
		s.padded.Remove(w, s.someone(w))
	case 3:
		w.Spawn()
	default:
		*s.pointer(w) = s.random.Int64()
	}
}

func TestSkippingUnchangedPartsGivesThePlainResult(t *testing.T) {
	seeds := uint64(12)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		s := newScribbler(seed)
		s.inStep = func(w *sim.World) {
			for s.random.IntN(2) == 0 {
				s.change(w)
				if s.random.IntN(4) == 0 {
					require.Equal(t, w.Hash(), (*core.World)(w).HashChanges(), "seed %d, in a system", seed)
				}
			}
		}
		worlds := []*sim.World{s.newWorld(t), s.newWorld(t), s.newWorld(t)}
		// held has the pointers that were taken between steps and have not expired.
		held := map[*sim.World][]*int64{}
		for round := range 600 {
			w, other := worlds[s.random.IntN(3)], worlds[s.random.IntN(3)]
			switch op := s.random.IntN(40); {
			case op < 14:
				w.Step(0)
				held[w] = nil
			case op < 18:
				held[w] = append(held[w], s.pointer(w))
			case op < 26:
				for _, p := range held[w] {
					*p = s.random.Int64()
				}
			case op < 29:
				s.change(w)
			case op < 38:
				(*core.World)(w).CopyChanges((*core.World)(other))
				require.Equal(t, other.Hash(), w.Hash(), "seed %d, round %d", seed, round)
				for e, row := range (*core.Table[padded])(s.padded).In((*core.World)(w)).PeekAll() {
					if (*core.Table[padded])(s.padded).In((*core.World)(w)).Peek(e) != row {
						t.Fatalf("seed %d, round %d: the copy cannot find the row of %v", seed, round, e)
					}
				}
				held[w] = nil
			case op < 39:
				w.CopyFrom(other)
				held[w] = nil
			default:
				data, err := snapshot.Marshal(other)
				require.NoError(t, err)
				require.NoError(t, snapshot.Unmarshal(data, w))
				held[w] = nil
			}
			if s.random.IntN(3) > 0 {
				require.Equal(t, w.Hash(), (*core.World)(w).HashChanges(), "seed %d, round %d", seed, round)
			}
		}
	}
}

// A write through an expired pointer is the one way to see that a part was skipped.
func TestOnlyTheShortcutsTrustWhatLooksUnchanged(t *testing.T) {
	s := newScribbler(1)
	w := s.newWorld(t)
	tracked := (*core.World)(w)
	expired := s.plain.Get(w, sim.Entity(core.EntityFromBits(1<<32|1)))
	w.Step(0)
	before, copied := tracked.HashChanges(), w.Clone()

	*expired++

	assert.Equal(t, before, tracked.HashChanges())
	assert.NotEqual(t, before, w.Hash())
	(*core.World)(copied).CopyChanges(tracked)
	assert.Equal(t, before, copied.Hash())
	copied.CopyFrom(w)
	assert.Equal(t, w.Hash(), copied.Hash())
	for range rows / core.BlockRows {
		w.Step(0)
		tracked.HashChanges()
	}
	assert.Equal(t, w.Hash(), tracked.HashChanges(), "each block is hashed again in its turn")
}
