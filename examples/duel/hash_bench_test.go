package duel_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
)

// BenchmarkRatioStateHashDuel is the hash at its worst: 25 tables of a row or two, each with a digest of its own.
func BenchmarkRatioStateHashDuel(b *testing.B) {
	g, err := duel.Game()
	require.NoError(b, err)
	w, err := g.NewWorld(sim.Match{Seed: 1})
	require.NoError(b, err)
	left, right := bot.New(1, 0, len(g.Config().Buttons)), bot.New(1, 1, len(g.Config().Buttons))
	for range 600 {
		w.Step(left.Next(), right.Next())
	}
	image, err := (*core.World)(w).Image()
	require.NoError(b, err)
	var bytes []byte
	for _, table := range image.Tables {
		bytes = append(append(bytes, table.Rows...), make([]byte, 8*len(table.Owners))...)
	}
	ratio.AtMost(b, 15, func() { w.Hash() }, func() { xxh3.Hash(bytes) })
}
