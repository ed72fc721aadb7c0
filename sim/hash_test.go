package sim_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/sim"
)

type padded struct {
	A uint8
	B int64
	C [2]struct {
		D bool
		E int16
	}
}

func words(values ...uint64) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, v)
	}
	return b
}

// The expected bytes follow docs/formats.md, and come from encoding/binary, which writes no padding.
func TestHashFollowsTheDocumentedRecipe(t *testing.T) {
	g := newGame()
	rows := sim.NewTable[padded](g, "zebra")
	score := sim.NewSingleton[int16](g, "apple")
	w, err := g.NewWorld(sim.Match{Seed: 5, Options: []byte{9}})
	require.NoError(t, err)
	w.Step(3)
	*score.Get(w) = -2
	var packed, owners, slots []byte
	for i := range 300 {
		row := padded{A: uint8(i), B: int64(-i)}
		row.C[1].D, row.C[1].E = true, int16(i)
		rows.Set(w, w.Spawn(), row)
		packed, err = binary.Append(packed, binary.LittleEndian, row)
		require.NoError(t, err)
		owners, slots = append(owners, words(1<<32|uint64(i+1))...), append(slots, 1, 0, 0, 0)
	}
	w.Despawn(w.Spawn())

	match := slices.Concat(words(5), []byte{1, 0, 0, 0}, []byte{1, 0, 0, 0, 9}, []byte{0, 0, 0, 0})
	assert.Equal(t, xxh3.Hash(words(
		1, 5, xxh3.Hash(match), 3,
		301, xxh3.Hash(append(slots, 1, 0, 0, 0x80)), 1, xxh3.Hash([]byte{45, 1, 0, 0}),
		1, xxh3.Hash([]byte{0xfe, 0xff}),
		300, xxh3.Hash(owners), xxh3.Hash(packed[:256*15]), xxh3.Hash(packed[256*15:]),
	)), w.Hash())
}

func TestHashAndCopyCoverAllThatDecidesTheFuture(t *testing.T) {
	g := newGame()
	rows := sim.NewTable[padded](g, "row")
	score := sim.NewSingleton[int16](g, "score")
	base := newWorld(t, g)
	a, b, c, d := base.Spawn(), base.Spawn(), base.Spawn(), base.Spawn()
	rows.Set(base, a, padded{})
	rows.Set(base, b, padded{})
	changes := map[string]func(*sim.World){
		"nothing":          func(*sim.World) {},
		"tick":             func(w *sim.World) { w.Step(0) },
		"input":            func(w *sim.World) { w.Step(1) },
		"random state":     func(w *sim.World) { w.Rand().Uint64() },
		"singleton":        func(w *sim.World) { *score.Get(w) = 1 },
		"last field":       func(w *sim.World) { rows.Get(w, b).C[1].E = 1 },
		"row order":        func(w *sim.World) { rows.Remove(w, a); rows.Set(w, a, padded{}) },
		"row owner":        func(w *sim.World) { rows.Remove(w, b); rows.Set(w, c, padded{}) },
		"spawn":            func(w *sim.World) { w.Spawn() },
		"generation":       func(w *sim.World) { w.Despawn(d); w.Spawn() },
		"free order":       func(w *sim.World) { w.Despawn(c); w.Despawn(d) },
		"other free order": func(w *sim.World) { w.Despawn(d); w.Despawn(c) },
	}
	seen := map[uint64]string{}
	for name, change := range changes {
		w, copied := base.Clone(), base.Clone()
		change(w)
		copied.CopyFrom(w)

		assert.NotContains(t, seen, w.Hash(), name)
		assert.Equal(t, w.Hash(), copied.Hash(), name)
		assert.Equal(t, rows.Get(w, a), rows.Get(copied, a), name)
		assert.Equal(t, rows.Get(w, b), rows.Get(copied, b), name)
		seen[w.Hash()] = name
	}
}

func TestMatchIsHashedAndCopied(t *testing.T) {
	g, seen := newGame(), map[uint64]bool{}
	for _, m := range []sim.Match{{}, {Players: 2}, {Options: []byte{1}}, {Choices: [][]byte{{1}}}, {Seed: 1}} {
		w, err := g.NewWorld(m)
		require.NoError(t, err)
		copied := newWorld(t, g)
		copied.CopyFrom(w)

		assert.Equal(t, w.Match(), copied.Match())
		seen[copied.Hash()] = true
	}
	assert.Len(t, seen, 5)
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	g := newGame()
	rows, hit := sim.NewTable[padded](g, "row"), sim.NewEvent[int32](g, "hit")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range 1000 {
			rows.Set(w, w.Spawn(), padded{})
		}
		return nil
	})
	g.System("churn", func(w *sim.World) {
		for e, row := range rows.All(w) {
			if row.B++; w.Rand().IntN(50) == 0 {
				w.Despawn(e)
				rows.Set(w, w.Spawn(), padded{})
				hit.Emit(w, 1)
			}
		}
	})
	w, copied := newWorld(t, g), newWorld(t, g)
	tick := func() {
		w.Step(1)
		copied.CopyFrom(w)
		w.Hash()
	}
	for range 200 {
		tick()
	}

	assert.Zero(t, testing.AllocsPerRun(100, tick))
}
