package render

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

const (
	// mostQueued is the changes of input that are kept: 64 taps in one wait.
	mostQueued = 128
	// longestLate is the ticks for which a queue may stay behind. Only an input that
	// changes on every tick, as a noisy stick's does, keeps it from emptying.
	longestLate = 2 * mostQueued
)

// tapQueue keeps one player's changes of input while a session stands still, and
// then gives them out one a tick. Merging them would make two taps into one.
type tapQueue struct {
	changes []sim.Input
	// latest is the newest input, whether it is queued or was given out.
	latest sim.Input
	late   int
	// polled is set once the game has answered a wait with a button. A game that
	// saves its own taps answers with none, which must not count as letting go.
	polled bool
}

func (q *tapQueue) add(input sim.Input) {
	if input == q.latest {
		return
	}
	if len(q.changes) == mostQueued {
		q.changes = slices.Delete(q.changes, 0, 1)
	}
	q.changes, q.latest = append(q.changes, input), input
}

// keep takes an input that the session would ignore.
func (q *tapQueue) keep(input sim.Input) {
	q.polled = q.polled || input != 0
	q.add(input)
}

// next takes the present input, and returns the one for the session.
func (q *tapQueue) next(input sim.Input) sim.Input {
	q.late++
	if len(q.changes) == 0 || !q.polled || q.late > longestLate {
		q.changes, q.latest, q.late = q.changes[:0], input, 0
		return input
	}
	oldest := q.changes[0]
	q.changes = slices.Delete(q.changes, 0, 1)
	q.add(input)
	return oldest
}

// queueInputs returns the inputs for the session's next update.
func (m *OnlineMatch) queueInputs(held []sim.Input) []sim.Input {
	_, taken := m.session.InputTick()
	if taken && m.taps == nil {
		m.taps = make([]tapQueue, len(held))
	}
	// What is pressed before play begins, or in a pause's menu, is not meant for the match.
	if m.taps == nil || !taken && m.session.Paused() {
		return held
	}
	// The game may use its slice again.
	inputs := slices.Clone(held)
	for i, input := range held {
		if taken {
			inputs[i] = m.taps[i].next(input)
		} else {
			m.taps[i].keep(input)
		}
	}
	return inputs
}
