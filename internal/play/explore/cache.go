package explore

import (
	"math/rand/v2"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// MaxWorldBytes bounds the worlds that one search holds. A world that was let go is
// made again from the inputs that lead to it.
const MaxWorldBytes = 128 << 20

// cached is a node's world, if it is held.
type cached struct {
	world *sim.World
	size  int
	// usedAt is the trial that last started from it.
	usedAt uint32
}

type cache struct {
	held  []*Node
	bytes int
}

// keep holds a copy of w as the node's world, in place of others that have long been unused.
func (c *cache) keep(n *Node, w *sim.World, random *rand.Rand) {
	size := (*core.World)(w).Size()
	if size > MaxWorldBytes {
		return
	}
	for c.bytes+size > MaxWorldBytes {
		i, other := random.IntN(len(c.held)), random.IntN(len(c.held))
		if c.held[other].usedAt < c.held[i].usedAt {
			i = other
		}
		c.bytes -= c.held[i].size
		c.held[i].world = nil
		c.held[i], c.held = c.held[len(c.held)-1], c.held[:len(c.held)-1]
	}
	n.world, n.size = w.Clone(), size
	c.held, c.bytes = append(c.held, n), c.bytes+size
}
