package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/shrink"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

var errOutOfTime = errors.New("out of time")

// Shrink is the shrink verb.
type Shrink struct {
	File string `arg:"" help:"A replay that fails."`
	Out  string `arg:"" help:"The replay to write."`
	Machines
	Limit time.Duration `default:"3m" placeholder:"D" help:"How long to search before settling for the best so far. The default is 3m."`
}

// Help implements kong.HelpProvider.
func (*Shrink) Help() string {
	return `Give the flags under which verify fails. OUT is recorded on the first target; a single target is compared with this machine.

    replaycheck shrink --game . --targets native,linux/arm64 long.replay short.replay
    replaycheck shrink --game . --rollback 8 long.replay short.replay`
}

// Run runs the verb.
func (s *Shrink) Run(e *Env) error {
	specs, jobs, err := s.parse()
	if err != nil {
		return err
	}
	if len(specs) == 1 && !specs[0].Native {
		specs = slices.Insert(specs, 0, target.Native())
	}
	file, err := fleet.OpenFile(s.File)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := replayfile.Open(file.Reader())
	if err != nil {
		return inFile(s.File, err)
	}
	runs, err := record.Inputs(reader)
	if errors.Is(err, replayfile.ErrTruncated) {
		e.warn(fmt.Sprintf("%s: %v; using its first %s", s.File, err, say.Count(runs.Ticks(), "tick")))
	} else if err != nil {
		return inFile(s.File, err)
	}
	workers := e.start(specs, jobs, false)
	defer e.stop(workers)
	(&report.Text{Errors: e.Stderr}).Skipped(workers.Skipped)
	if err := workers.Err(); err != nil {
		return err
	}
	h := hunt{env: e, file: file, header: &reader.Header, recorder: workers.Members[0].Target, rollback: s.Rollback}
	if err := h.find(workers.Members, runs); err != nil {
		return inFile(s.File, err)
	}
	return s.search(&h, runs)
}

func (s *Shrink) search(h *hunt, original script.Runs) error {
	e, deadline := h.env, time.Now().Add(s.Limit)
	bar := e.bar(-1, "shrinking")
	runs, err := shrink.Shrink(original.Resize(h.ticks()), h.header.Match.Players, func(runs script.Runs) (int, bool, error) {
		if _ = bar.Add(1); time.Now().After(deadline) {
			return 0, false, errOutOfTime
		}
		fails := h.try(runs)
		return h.ticks(), fails, e.Context.Err()
	})
	if _ = bar.Finish(); errors.Is(err, errOutOfTime) {
		e.warn(fmt.Sprintf("stopped after %v; raise --limit to search on", s.Limit))
	} else if err != nil {
		return err
	}
	recording, err := h.record(runs)
	// OUT may be FILE, and Windows does not replace a file that is open.
	h.file.Close()
	if err == nil {
		err = atomicfile.Write(s.Out, recording.Replay)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(e.Stdout, "wrote %s: %d of %s, and %s\n", say.Text(s.Out), recording.Ticks, say.Count(original.Ticks(), "tick"), h.describe())
	if len(runs) > 40 {
		return nil
	}
	return script.Script{Match: sim.Match(h.header.Match), Runs: runs}.Write(e.Stdout, h.header.Manifest.Buttons)
}

// hunt holds on to one fault, so that shrinking does not wander off to another.
type hunt struct {
	env      *Env
	file     *fleet.File
	header   *replayfile.Header
	rollback int
	// recorder makes each candidate, and checker shows the fault on it.
	recorder, checker *target.Target
	fault             *verify.Finding
	// accept, if set, is a further test of whether some inputs' finding is the same fault.
	accept func(runs script.Runs, replay []byte, found *verify.Finding) bool
}

func (h *hunt) ticks() int { return int(h.fault.Tick - h.header.Start) }

func (h *hunt) record(runs script.Runs) (record.Recording, error) {
	call := target.Call{Request: protocol.Request{Op: protocol.Record, Runs: runs, Match: new(protocol.Match(h.header.Match))}}
	if h.header.FromSnapshot {
		call = h.file.Call(protocol.Request{Op: protocol.Record, Runs: runs})
	}
	reply, err := h.recorder.Ask(h.env.Context, call)
	if err != nil {
		return record.Recording{}, err
	}
	return reply.Update.Recording, nil
}

func (h *hunt) verify(t *target.Target, replay []byte) (*verify.Finding, error) {
	request := protocol.Request{Op: protocol.Verify, Rollback: h.rollback, ReplaySize: int64(len(replay))}
	reply, err := t.Ask(h.env.Context, target.Call{Request: request, Replay: bytes.NewReader(replay)})
	if err != nil {
		return nil, err
	}
	return reply.Outcome.Finding, nil
}

// find looks for the fault in the whole replay.
func (h *hunt) find(members []fleet.Member, runs script.Runs) error {
	// Starting from the file itself also refuses a replay of another game.
	reply, err := h.recorder.Ask(h.env.Context, h.file.Call(protocol.Request{Op: protocol.Record, Runs: runs}))
	if err != nil {
		return err
	}
	if len(reply.Update.Replay) == 0 {
		return fmt.Errorf("set-up panics before any input, so there is nothing to shrink: %s", reply.Update.Panic.Message)
	}
	for _, m := range members {
		if h.fault, err = h.verify(m.Target, reply.Update.Replay); h.fault != nil || err != nil {
			h.checker = m.Target
			return err
		}
	}
	return errors.New("its inputs make no two targets differ, fail no rollback check and cause no panic, so there is nothing to shrink; " +
		"give the --targets or --rollback under which verify fails")
}

// try reports whether inputs show the same fault. Those on which a worker hangs or crashes do not.
func (h *hunt) try(runs script.Runs) bool {
	recording, err := h.record(runs)
	if err != nil {
		return false
	}
	found, err := h.verify(h.checker, recording.Replay)
	if err != nil || found == nil || found.Kind != h.fault.Kind || found.Kind == verify.Panic && found.System != h.fault.System {
		return false
	}
	if h.accept != nil && !h.accept(runs, recording.Replay, found) {
		return false
	}
	h.fault = found
	return true
}

func (h *hunt) describe() string {
	switch {
	case h.fault.Kind == verify.Panic:
		return fmt.Sprintf("system %q still panics at tick %d on %s", h.fault.System, h.fault.Tick, h.checker.Name)
	case h.fault.Kind == verify.Rollback || h.fault.AfterGuess && h.checker == h.recorder:
		return fmt.Sprintf("the rollback check still fails at tick %d on %s", h.fault.Tick, h.checker.Name)
	case h.checker == h.recorder:
		return fmt.Sprintf("%s still differs from itself at tick %d", h.checker.Name, h.fault.Tick)
	}
	return fmt.Sprintf("%s and %s still part at tick %d", h.recorder.Name, h.checker.Name, h.fault.Tick)
}
