package verify

import (
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// cheapJournal is the most bytes of a snapshot, times the number of systems, at which a world counts as small.
const cheapJournal = 256 << 10

// journal is a copy of the world after each system of a first run. It is
// read only after a mismatch, and is all that can show where a game did something just once.
type journal struct {
	cheap bool
	// add is addStage, bound once so that a tick allocates nothing.
	add func(*sim.World, string)
	// stages is valid up to count. The rest are spare.
	stages []journalStage
	count  int
}

type journalStage struct {
	system string
	world  *sim.World
	// events is kept apart, as a copy of a world has none.
	events uint64
}

func (j *journal) measure(w *sim.World, snapshot []byte) {
	j.cheap = len(snapshot) <= cheapJournal/max(1, len((*core.World)(w).Game().Systems()))
}

func (j *journal) clear() { j.count = 0 }

func (j *journal) addStage(w *sim.World, system string) {
	if j.count == len(j.stages) {
		j.stages = append(j.stages, journalStage{})
	}
	s := &j.stages[j.count]
	s.system, s.world, s.events = system, copyOf(w, s.world), (*core.World)(w).EventHash()
	j.count++
}

// of returns the stages if they are those of a tick.
func (j *journal) of(tick sim.Tick) []journalStage {
	if j.count == 0 || j.stages[0].world.Tick() != tick {
		return nil
	}
	return j.stages[:j.count]
}
