package fight

import "math"

// maxRuns is how many changes of direction a pad remembers.
const maxRuns = 128

// stick is where a stick has been, newest first. It keeps runs of one direction
// rather than ticks, so holding a direction never pushes a motion out.
//
// Field names are part of games' snapshots.
type stick struct {
	// Directions has 6 for right, whichever way the fighter faced. A 0 ends the history.
	Directions [maxRuns]uint8
	Ticks      [maxRuns]uint16
}

// push adds a tick, and reports whether the direction changed.
func (s *stick) push(direction uint8) bool {
	if s.Directions[0] == 0 {
		s.Directions[0] = neutral
	}
	if s.Directions[0] == direction {
		s.Ticks[0] = min(s.Ticks[0], math.MaxUint16-1) + 1
		return false
	}
	copy(s.Directions[1:], s.Directions[:])
	copy(s.Ticks[1:], s.Ticks[:])
	s.Directions[0], s.Ticks[0] = direction, 1
	return true
}

func (s *stick) has(run int) bool { return run < maxRuns && s.Directions[run] != 0 }

// find returns the run that held the tick so many ticks ago, and how long it had
// lasted by the end of that tick. The run may be past the end of the history.
func (s *stick) find(ago int32) (run int, ticks int32) {
	for ; s.has(run); run++ {
		if ticks = int32(s.Ticks[run]) - ago; ticks > 0 {
			break
		}
		ago = -ticks
	}
	return run, ticks
}

// older returns the run before this one, and its length.
func (s *stick) older(run int) (int, int32) {
	return run + 1, int32(s.Ticks[(run+1)%maxRuns])
}

// forget erases the tick so many ticks ago, and all before it.
func (s *stick) forget(ago int32) {
	if run, ticks := s.find(ago); s.has(run) {
		s.Ticks[run] -= uint16(ticks)
		clear(s.Directions[run+1:])
		clear(s.Ticks[run+1:])
	}
}
