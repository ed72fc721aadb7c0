package serve

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// timelineEntities is how many entities a timeline shows unasked.
const timelineEntities = 8

// job is one request about one game.
type job struct {
	*protocol.Request
	server *server
	game   *sim.Game
	body   io.Reader
	reply  *protocol.Reply
}

func (j *job) open() (*replayfile.Reader, error) {
	j.server.pulse.start(j.game)
	return replayfile.Open(j.body)
}

func (j *job) verify() error {
	r, err := j.open()
	if err != nil {
		return err
	}
	outcome, err := verify.Run(j.game, r, verify.Options{Rollback: j.Rollback, Trace: j.Tick, Watch: j.server.pulse.watch})
	j.reply.Outcome = &outcome
	return err
}

// play simulates from the start, and visits each tick until told to stop.
func (j *job) play(visit func(s *verify.Subject, record *replayfile.Record) (more bool)) error {
	r, err := j.open()
	if err != nil {
		return err
	}
	s, err := verify.Start(j.game, r)
	if err != nil {
		return err
	}
	j.server.pulse.follow(s.World)
	for record := s.First(); visit(s, record); {
		if record, err = r.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if failure := step.Try(s.World, record.Inputs); failure != nil {
			return failure
		}
	}
	return nil
}

func (j *job) probe() error {
	r, err := j.open()
	if err == nil {
		j.reply.Probe, err = verify.Probe(j.game, r, j.Tick, j.server.pulse.watch)
	}
	return err
}

func (j *job) texts() error {
	j.reply.Texts = map[string]string{}
	for _, name := range j.Data {
		if text, ok := (*core.Game)(j.game).DataText(name); ok {
			j.reply.Texts[name] = text
		}
	}
	return nil
}

func (j *job) timeline() error {
	return j.play(func(s *verify.Subject, record *replayfile.Record) bool {
		if record.Tick >= j.Tick {
			m := protocol.Moment{Tick: record.Tick, Inputs: slices.Clone(record.Inputs)}
			for i, shown := range capture.Show(s.World) {
				if i < timelineEntities || slices.Contains(j.Entities, shown.Entity) {
					m.Shown = append(m.Shown, shown)
				}
			}
			j.reply.Timeline = append(j.reply.Timeline, m)
		}
		return record.Tick < j.Until
	})
}

func (j *job) trace() error {
	out := bufio.NewWriterSize(j.server, 64<<10)
	err := j.play(func(s *verify.Subject, record *replayfile.Record) bool {
		j.warnIfParted(s, record)
		for _, shown := range capture.Show(s.World) {
			line := fmt.Sprintf("%d\t%v\t%s\t%s\t%d\t%v\n",
				record.Tick, core.EntityFromBits(shown.Entity), say.Text(shown.Sheet), say.Text(shown.Tag), shown.Frame, shown.Time)
			// Whole lines only: a character split between two messages would not survive JSON.
			if out.Available() < len(line) {
				_ = out.Flush()
			}
			_, _ = out.WriteString(line)
		}
		return true
	})
	return errors.Join(err, out.Flush())
}

func (j *job) warnIfParted(s *verify.Subject, record *replayfile.Record) {
	if state, playback := s.Differs(record); (state || playback) && j.reply.Warning == "" {
		j.reply.Warning = fmt.Sprintf("this build parts from the recording at tick %d; what is shown from there on is its own state", record.Tick)
	}
}

// inspect plays from the start: seeking would show the recording's snapshot in place of this build's own state.
func (j *job) inspect() error {
	var first, last sim.Tick = -1, 0
	var failed error
	err := j.play(func(s *verify.Subject, record *replayfile.Record) bool {
		if last = record.Tick; first < 0 {
			first = record.Tick
		}
		j.warnIfParted(s, record)
		if record.Tick == j.Tick {
			j.reply.Capture = &capture.State{}
			*j.reply.Capture, failed = capture.Take(s.World)
		}
		return record.Tick != j.Tick
	})
	if err == nil && j.reply.Capture == nil {
		err = fmt.Errorf("it has no tick %d; its ticks are %d to %d", j.Tick, first, last)
	}
	return errors.Join(err, failed)
}

func (j *job) record() error {
	w, err := j.startingWorld()
	if failure, ok := errors.AsType[*sim.PanicError](err); ok {
		j.reply.Update = &record.Update{Recording: record.Recording{Panic: verify.PanicFinding(failure)}}
		return nil
	} else if err != nil {
		return err
	}
	j.server.pulse.follow(w)
	inputs := j.Runs.Each(w.Players())
	if j.BotTicks > 0 {
		inputs = record.Bots(w, w.Match().Seed, j.BotTicks)
	}
	recording, err := record.Play(w, inputs)
	j.reply.Update = &record.Update{Recording: recording}
	return err
}

func (j *job) startingWorld() (*sim.World, error) {
	if j.Match != nil {
		j.server.pulse.start(j.game)
		return j.game.NewWorld(sim.Match(*j.Match))
	}
	r, err := j.open()
	if err != nil {
		return nil, err
	}
	s, err := verify.Start(j.game, r)
	if err != nil {
		return nil, err
	}
	return s.World, nil
}

func (j *job) update() error {
	r, err := j.open()
	if err != nil {
		return err
	}
	u, err := record.Again(j.game, r, j.server.pulse.follow)
	j.reply.Update = &u
	return err
}
