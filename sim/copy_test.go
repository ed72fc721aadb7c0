package sim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/sim"
)

func TestCopyForgetsRowsAddedSinceTheLastStep(t *testing.T) {
	g := newGame()
	table := sim.NewTable[int32](g, "row")
	source, w := newWorld(t, g), newWorld(t, g)
	table.Set(source, source.Spawn(), 1)
	for range 40 {
		table.Set(w, w.Spawn(), 9)
	}

	w.CopyFrom(source)

	assert.Equal(t, []int32{1}, values(table, w))
	assert.Equal(t, 1, table.Len(w))
	assert.Equal(t, source.Hash(), w.Hash())
}
