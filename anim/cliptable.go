package anim

import "math/bits"

// clipTable finds a clip's timeline several times faster than a map would.
type clipTable struct {
	slots      []*Timeline
	multiplier uint64
	shift      uint8
	count      int
}

func countClips(sheets []*Sheet) (count int) {
	for _, s := range sheets {
		count += len(s.timelines)
	}
	return count
}

// add puts in the sheets that were just added to all. A large table is rebuilt
// only to grow, so that installing sheets one by one takes linear time.
func (c *clipTable) add(added, all []*Sheet) {
	if c.count += countClips(added); c.count <= 128 || 8*c.count >= len(c.slots) {
		*c = newClipTable(all)
	} else {
		c.fill(added)
	}
}

func newClipTable(sheets []*Sheet) clipTable {
	count := countClips(sheets)
	size := bits.Len(uint(8*count + 1))
	var best clipTable
	fewest := -1
	// A collision costs a mispredicted branch on every look-up, so try for none.
	for try := uint64(0); try < 16 && fewest != 0; try++ {
		table := clipTable{make([]*Timeline, 1<<size), 0x9e3779b97f4a7c15 * (2*try + 1), uint8(64 - size), count}
		if collisions := table.fill(sheets); fewest < 0 || collisions < fewest {
			best, fewest = table, collisions
		}
		if count > 1000 {
			break
		}
	}
	return best
}

func (c *clipTable) fill(sheets []*Sheet) (collisions int) {
	for _, s := range sheets {
		for i := range s.timelines {
			at := c.home(s.timelines[i].clip.key())
			for ; c.slots[at] != nil; at = (at + 1) & (len(c.slots) - 1) {
				collisions++
			}
			c.slots[at] = &s.timelines[i]
		}
	}
	return collisions
}

func (c Clip) key() uint64 { return uint64(c.Sheet) | uint64(c.Tag)<<32 }

func (c *clipTable) home(key uint64) int { return int(key * c.multiplier >> (c.shift & 63)) }

// find returns nil for an unknown clip.
func (c *clipTable) find(clip Clip) *Timeline {
	for at := c.home(clip.key()); ; at = (at + 1) & (len(c.slots) - 1) {
		if t := c.slots[at]; t == nil || t.clip == clip {
			return t
		}
	}
}
