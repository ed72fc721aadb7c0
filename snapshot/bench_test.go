package snapshot_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

type unit struct {
	X, Y, SpeedX, SpeedY fixed.Num
	Health               int32
	Team                 uint8
	Airborne             bool
}

// owned is a row with its entity, as a hand-made save would hold it.
type owned struct {
	Entity uint64
	unit
}

func army(b *testing.B, n int) (*sim.World, []owned) {
	g := sim.NewGame(sim.Config{Name: "army", Rate: 60, Players: 1})
	units := sim.NewTable[unit](g, "unit")
	w, err := g.NewWorld(sim.Match{})
	require.NoError(b, err)
	random := rand.New(rand.NewPCG(1, 2))
	number := func(limit int) fixed.Num { return w.Rand().Between(fixed.Int(-limit), fixed.Int(limit)) }
	rows := make([]owned, n)
	for i := range rows {
		u := unit{number(1000), number(1000), number(8), number(8), random.Int32N(1000), uint8(random.IntN(4)), random.IntN(2) == 0}
		rows[i] = owned{1<<32 | uint64(i+1), u}
		units.Set(w, w.Spawn(), u)
	}
	w.Step(0)
	return w, rows
}

func BenchmarkRatioSnapshotEncode(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, rows := army(b, n)
		ratio.Faster(b, 5, func() { _, err := snapshot.Marshal(w); check(err) }, func() { _, err := msgpack.Marshal(rows); check(err) })
	})
}

func BenchmarkRatioSnapshotDecode(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		w, rows := army(b, n)
		ours := save(b, w)
		theirs, err := msgpack.Marshal(rows)
		require.NoError(b, err)
		ratio.Faster(b, 5, func() { check(snapshot.Unmarshal(ours, w)) }, func() { check(msgpack.Unmarshal(theirs, new([]owned))) })
	})
}
