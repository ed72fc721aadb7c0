package render

import (
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// LocalMatch is a [Source] whose players are all at this machine. A panic in a
// system stops it with a [*sim.PanicError]; if recording fails, it goes on.
type LocalMatch struct {
	// Paused stops the match, except for [LocalMatch.StepForward].
	Paused bool

	world    *sim.World
	recorder *replay.Writer
	idle     []sim.Input
	steps    int
	// over is set by a panic or by Close, and unrecorded once recording has failed.
	over, unrecorded bool
	err              error
}

// Local returns a source that steps w.
func Local(w *sim.World) *LocalMatch {
	if w == nil {
		panic("render: Local got a nil world; check the error of Game.NewWorld")
	}
	return &LocalMatch{world: w, idle: make([]sim.Input, w.Players())}
}

// Recorded is [Local], and writes a replay to out, which is complete after Close.
func Recorded(w *sim.World, out io.Writer) (*LocalMatch, error) {
	return RecordedWithNotes(w, out, nil)
}

// RecordedWithNotes is [Recorded] with the game's own notes, as for [replay.NewWriterWithNotes].
func RecordedWithNotes(w *sim.World, out io.Writer, notes map[string]string) (*LocalMatch, error) {
	m := Local(w)
	var err error
	if m.recorder, err = replay.NewWriterWithNotes(out, w, notes); err != nil {
		return nil, err
	}
	return m, nil
}

// World implements [Source].
func (m *LocalMatch) World() *sim.World { return m.world }

// Players implements [Source].
func (m *LocalMatch) Players() []int {
	players := make([]int, m.world.Players())
	for i := range players {
		players[i] = i
	}
	return players
}

// Err implements [Source].
func (m *LocalMatch) Err() error { return m.err }

// StepForward pauses the match, and has the runner make one more tick.
func (m *LocalMatch) StepForward() { m.Paused, m.steps = true, m.steps+1 }

// SetNote adds or replaces a note of the recording, such as the result, at any time before Close.
func (m *LocalMatch) SetNote(name, text string) error {
	if m.recorder == nil {
		return errors.New("the match is not being recorded; set notes on one from Recorded, before Close")
	}
	return m.recorder.SetNote(name, text)
}

// Close implements [Source].
func (m *LocalMatch) Close() error {
	recorder := m.recorder
	m.over, m.recorder = true, nil
	if recorder == nil {
		return nil
	}
	return recorder.Close()
}

func (m *LocalMatch) rate() int { return m.world.Game().Config().Rate }

func (m *LocalMatch) advance(r *Runner) (err error) {
	if m.over || m.Paused && m.steps == 0 {
		return nil
	}
	m.steps = max(0, m.steps-1)
	if failure := step.Try(m.world, r.inputs(m.world, m.idle)); failure != nil {
		m.over, m.err = true, failure
		return failure
	}
	if m.recorder != nil && !m.unrecorded {
		if err = m.recorder.Record(); err != nil {
			err = fmt.Errorf("the match is no longer recorded: %w", err)
			m.unrecorded, m.err = true, err
		}
	}
	r.stepped(m.world)
	return err
}
