package explore

import (
	"math/rand/v2"
	"slices"
)

const (
	// picksPerDraw is how many cells are drawn from one weighing of a class.
	picksPerDraw = 12
	// A large class is weighed by its newest cells and as many others.
	newestCells = 768
	// groupShare is how many picks in a cell's group count as one of its own, which keeps a field with endless values in check.
	groupShare = 32
	// maxLateness is how many times the picks of the first cells a new one gets.
	maxLateness = 24
)

// picker draws cells, strongly preferring those that were seldom reached and seldom picked.
type picker struct {
	drawn      [classes][]*cell
	candidates []*cell
	sums       []uint64
}

// next returns nil if the class has nothing to start from.
func (p *picker) next(a *archive, k class, random *rand.Rand) *cell {
	if len(p.drawn[k]) == 0 {
		p.draw(a, k, random)
	}
	last := len(p.drawn[k]) - 1
	if last < 0 {
		return nil
	}
	c := p.drawn[k][last]
	p.drawn[k] = p.drawn[k][:last]
	c.picks++
	c.group.picks++
	return c
}

func (p *picker) draw(a *archive, k class, random *rand.Rand) {
	cells := a.byClass[k]
	if len(cells) > 4*newestCells {
		from := random.IntN(len(cells) - 2*newestCells)
		p.candidates = append(append(p.candidates[:0], cells[from:from+newestCells]...), cells[len(cells)-newestCells:]...)
		cells = p.candidates
	}
	var sum uint64
	perTrial := uint64(maxLateness<<32) / uint64(a.trial+1)
	p.sums = p.sums[:0]
	for _, c := range cells {
		if c.count > 0 && !c.group.closed {
			// What took long to find is worth a long look.
			lateness := 1 + uint32(uint64(c.foundAt)*perTrial>>32)
			rarity := uint64(lateness << 19 / (c.visits + c.picks + c.group.picks/groupShare + 8))
			sum += rarity*rarity + 1
		}
		p.sums = append(p.sums, sum)
	}
	for i := 0; i < picksPerDraw && sum > 0; i++ {
		at, _ := slices.BinarySearch(p.sums, 1+random.Uint64N(sum))
		p.drawn[k] = append(p.drawn[k], cells[at])
	}
}
