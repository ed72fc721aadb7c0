package fight

// maxSteps bounds a command's directions, counting the neutral between two taps.
const maxSteps = 16

// digits is a set of numpad digits.
type digits uint16

func (d digits) has(digit uint8) bool { return d>>(digit&15)&1 != 0 }

func (d digits) mirrored() (mirrored digits) {
	for digit := uint8(1); digit <= 9; digit++ {
		if d.has(digit) {
			mirrored |= 1 << mirror(digit)
		}
	}
	return mirrored
}

type stepKind uint8

const (
	// plain is a direction that is visited.
	plain stepKind = iota
	// opening is the first of several. A motion may start from a direction that was held for any time.
	opening
	// tap is the first of two alike, which must have been entered since the last motion was consumed.
	tap
	// pause is a neutral between two directions. Its ticks count towards their gap.
	pause
	charge
)

type step struct {
	digits digits
	kind   stepKind
}

// motion is the stick's part of a command, for one facing.
type motion struct {
	// steps are last first, as the history is searched. A circle has none.
	steps  []step
	circle bool
	// lead is the ticks, up to and including the trigger's, for which the last step may have been left.
	lead int32
	settings
}

// An attempt is a way to match some of a motion's last steps. Of two that have
// come equally far, the one with more slack, the ticks that may still pass before
// its next step, can do all that the other can. So one pass through the history,
// keeping the best slack for each stage, finds a match if there is any.
const failed = -1

// matches reports whether the motion ends at a run that had lasted so many ticks.
func (m *motion) matches(s *stick, run int, ticks int32) bool {
	if m.circle {
		return m.matchesCircle(s, run, ticks)
	}
	var slack [maxSteps + 1]int32
	slack[0] = m.lead
	// Only the stages from low to high have attempts that go on.
	for low, high := 0, 0; low <= high && s.has(run) && ticks > 0; run, ticks = s.older(run) {
		direction, cost := s.Directions[run], m.cost(s.Directions[run], ticks)
		slack[high+1] = failed
		for stage := high; stage >= low; stage-- {
			left := slack[stage]
			if left < 0 {
				continue
			}
			slack[stage] = left - cost
			if next := m.steps[stage]; next.digits.has(direction) && m.fits(next, s, run, ticks) {
				if stage+1 == len(m.steps) {
					return true
				}
				gained := m.gap
				if next.kind == pause {
					gained = left - ticks
				}
				slack[stage+1] = max(slack[stage+1], gained)
			}
		}
		if slack[high+1] >= 0 {
			high++
		}
		for low <= high && slack[low] < 0 {
			low++
		}
	}
	return false
}

// cost is the slack that a run takes from an attempt which passes over it.
func (m *motion) cost(direction uint8, ticks int32) int32 {
	if m.strict && direction != neutral {
		return 2 * maxSetting
	}
	return ticks
}

// fits reports whether a run in a step's direction lasted as the step needs.
func (m *motion) fits(next step, s *stick, run int, ticks int32) bool {
	switch next.kind {
	case plain:
		return ticks <= m.hold
	case tap:
		return ticks <= m.hold && s.has(run+1)
	case charge:
		held := int32(0)
		for ; held < m.charge && s.has(run) && next.digits.has(s.Directions[run]); run, ticks = s.older(run) {
			held += ticks
		}
		return held >= m.charge
	}
	return true
}

// matchesCircle is matches for the four cardinals in any order. A stage is the set of those matched.
func (m *motion) matchesCircle(s *stick, run int, ticks int32) bool {
	const all = 15
	var slack [all]int32
	slack[0] = m.lead
	for going := edges(1); going != 0 && s.has(run) && ticks > 0; run, ticks = s.older(run) {
		direction, cost := s.Directions[run], m.cost(s.Directions[run], ticks)
		cardinal := 0
		if direction%2 == 0 {
			cardinal = 1 << (direction/2 - 1)
		}
		before := going
		for rest := before; rest != 0; rest &= rest - 1 {
			stage := rest.first()
			if slack[stage] -= cost; slack[stage] < 0 {
				going &^= 1 << stage
			}
		}
		for rest := before; rest != 0 && cardinal != 0; rest &= rest - 1 {
			stage := rest.first()
			if stage|cardinal == all {
				return true
			}
			if stage&cardinal == 0 && ticks <= m.hold {
				slack[stage|cardinal] = m.gap
				going |= 1 << (stage | cardinal)
			}
		}
	}
	return false
}
