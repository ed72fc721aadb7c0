package render

import (
	"errors"
	"io"

	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// maxSpeed keeps a frame of a fast replay short enough for the controls to answer.
const maxSpeed = 64

// ReplayMatch is a [Source] that plays a replay. Its controls take effect on the
// runner's next tick, so dragging a seek bar costs one seek a tick.
//
// It rests on its last tick. Reaching damage there, or a tick that differs from
// the recording, is reported as an error, after which it can still be played.
type ReplayMatch struct {
	// Paused stops playback, except for steps and seeks.
	Paused bool
	// Speed multiplies the tick rate: 1 at first, and at most 64.
	Speed float64

	player *replay.Player
	// owed is the part of a tick that slow playback has saved up.
	owed    float64
	steps   int
	seeking bool
	target  sim.Tick
	// stuck is set at the end and by a failure, until a seek.
	stuck, closed bool
	err           error
}

// Replay returns a source that plays from where player stands.
func Replay(player *replay.Player) *ReplayMatch {
	if player == nil {
		panic("render: Replay got a nil player; check the error of replay.NewPlayer")
	}
	return &ReplayMatch{Speed: 1, player: player}
}

// World implements [Source].
func (m *ReplayMatch) World() *sim.World { return m.player.World() }

// Players implements [Source].
func (m *ReplayMatch) Players() []int { return nil }

// Err implements [Source].
func (m *ReplayMatch) Err() error { return m.err }

// Close implements [Source].
func (m *ReplayMatch) Close() error {
	m.closed = true
	return nil
}

// Span returns the first and the last tick that can be shown.
func (m *ReplayMatch) Span() (first, last sim.Tick) { return m.player.Header().Start, m.player.End() }

// Seek goes to a tick, or to the nearer end if it is outside [ReplayMatch.Span].
func (m *ReplayMatch) Seek(tick sim.Tick) {
	first, last := m.Span()
	m.seeking, m.target, m.steps = true, min(max(tick, first), last), 0
}

// StepForward pauses, and plays one tick with its events.
func (m *ReplayMatch) StepForward() { m.Paused, m.steps = true, m.steps+1 }

// StepBack pauses, and goes back one tick.
func (m *ReplayMatch) StepBack() {
	m.Paused = true
	switch {
	case m.steps > 0:
		m.steps--
	case m.seeking:
		m.Seek(m.target - 1)
	default:
		m.Seek(m.World().Tick() - 1)
	}
}

func (m *ReplayMatch) rate() int { return m.World().Game().Config().Rate }

func (m *ReplayMatch) advance(r *Runner) error {
	if m.closed {
		return nil
	}
	steps := m.steps
	m.steps = 0
	var err error
	if m.seeking {
		err = m.seek(r)
	} else if !m.Paused && m.Speed > 0 {
		m.owed += min(m.Speed, maxSpeed)
		// The margin keeps ten tenths from falling short of a tick.
		due := int(m.owed + 1e-9)
		steps, m.owed = steps+due, m.owed-float64(due)
	}
	for ; steps > 0 && err == nil && !m.stuck; steps-- {
		err = m.step(r)
	}
	if err != nil {
		m.err = err
	}
	return err
}

func (m *ReplayMatch) seek(r *Runner) error {
	m.seeking = false
	if m.target == m.World().Tick() && !m.stuck {
		return nil
	}
	err := m.player.Seek(m.target)
	m.stuck, m.owed = !played(err), 0
	r.rewind(m.World().Tick())
	r.jump(m.World())
	return err
}

func (m *ReplayMatch) step(r *Runner) error {
	err := m.player.Step()
	if m.stuck = !played(err); !m.stuck {
		r.stepped(m.World())
	}
	if errors.Is(err, io.EOF) && !errors.Is(err, replay.ErrDamaged) {
		return nil
	}
	return err
}

// played reports whether a player reached the tick that it was asked for.
func played(err error) bool {
	_, diverged := errors.AsType[*replay.Divergence](err)
	return err == nil || diverged
}
