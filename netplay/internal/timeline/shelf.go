package timeline

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

const maxSpare = 24

// shelf holds copies of a world in order of their ticks, and reuses their memory.
type shelf struct{ worlds, spare []*sim.World }

// add returns the copy that it made of w.
func (s *shelf) add(w *sim.World) *sim.World {
	if n := len(s.spare); n > 0 {
		copyWorld(s.spare[n-1], w)
		s.worlds, s.spare = append(s.worlds, s.spare[n-1]), s.spare[:n-1]
	} else {
		s.worlds = append(s.worlds, w.Clone())
	}
	return s.latest()
}

// latest returns nil if the shelf is empty.
func (s *shelf) latest() *sim.World {
	if len(s.worlds) == 0 {
		return nil
	}
	return s.worlds[len(s.worlds)-1]
}

// at returns nil if the tick is not there.
func (s *shelf) at(tick sim.Tick) *sim.World {
	if i := s.before(tick); i < len(s.worlds) && s.worlds[i].Tick() == tick {
		return s.worlds[i]
	}
	return nil
}

// before counts the worlds before a tick.
func (s *shelf) before(tick sim.Tick) (count int) {
	for count < len(s.worlds) && s.worlds[count].Tick() < tick {
		count++
	}
	return count
}

func (s *shelf) dropBefore(tick sim.Tick) { s.drop(0, s.before(tick)) }

func (s *shelf) dropFrom(tick sim.Tick) { s.drop(s.before(tick), len(s.worlds)) }

func (s *shelf) drop(from, to int) {
	if from < to {
		s.spare = append(s.spare, s.worlds[from:min(to, from+maxSpare-len(s.spare))]...)
		s.worlds = slices.Delete(s.worlds, from, to)
	}
}
