package fleet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// compareToday checks what a recording is too old to vouch for. The first target
// that passed records the replay again, with all of today's state in its hashes.
// A second process of that target, and each other target, must match that.
func (v *verifier) compareToday(ctx context.Context, file *File, outcomes []*verify.Outcome, results []report.Result) {
	var passed []int
	for i, o := range outcomes {
		if o != nil && o.Finding == nil && o.Partial() {
			passed = append(passed, i)
		}
	}
	if len(passed) == 0 {
		return
	}
	first := v.Members[passed[0]].Target
	reply, err := v.ask(ctx, first.Do, file.Call(protocol.Request{Op: protocol.Update}))
	if err == nil && reply.Update.Panic != nil {
		err = fmt.Errorf("a second run panics at tick %d: %s", reply.Update.Panic.Tick, reply.Update.Panic.Message)
	}
	if err != nil {
		for _, i := range passed {
			results[i].NotCompared(err)
		}
		return
	}
	e := v.explainer(inMemory(reply.Update.Replay), make([]*verify.Outcome, len(outcomes)))
	var compared []string
	for _, i := range passed {
		if e.outcomes[i], err = e.verifyToday(ctx, v.Members[i].Target, first); err != nil {
			results[i].NotCompared(err)
		} else {
			compared = append(compared, v.Members[i].Name)
		}
	}
	for i, o := range e.outcomes {
		switch result := &results[i]; {
		case o == nil:
		case o.Finding != nil:
			result.Status, result.Message, result.Divergence = report.Diverged, "", e.explainToday(ctx, v.Members[i].Target, first, o.Finding)
		case len(result.Unvouched) > 0:
			result.Notes = append(result.Notes, fmt.Sprintf("the recording cannot vouch for %s; today's values were compared between %s and a second run",
				say.Known(result.Unvouched), strings.Join(compared, ", ")))
		}
	}
}

func inMemory(replay []byte) func(protocol.Request) target.Call {
	return func(request protocol.Request) target.Call {
		request.ReplaySize = int64(len(replay))
		return target.Call{Request: request, Replay: bytes.NewReader(replay)}
	}
}

// verifyToday verifies the new recording on t. If t made the recording, it uses new processes, whose start-up may differ.
func (e *explainer) verifyToday(ctx context.Context, t, recorder *target.Target) (outcome *verify.Outcome, err error) {
	check := func(do sender) bool {
		var reply *protocol.Reply
		if reply, err = e.ask(ctx, do, e.call(protocol.Request{Op: protocol.Verify})); err == nil && reply.Outcome == nil {
			err = errors.New("the worker gave no outcome")
		}
		if err != nil {
			outcome = nil
			return true
		}
		outcome = reply.Outcome
		return outcome.Finding != nil
	}
	if t == recorder {
		e.todaySearch.Run(func() bool { return check(t.DoAfresh) })
	} else {
		check(t.Do)
	}
	return outcome, err
}

func (e *explainer) explainToday(ctx context.Context, t, recorder *target.Target, f *verify.Finding) *report.Divergence {
	if t == recorder && f.Kind == verify.Mismatch {
		if f = e.diagnose(ctx, t, f); f.Kind == verify.Mismatch {
			f.Kind = verify.Unrepeatable
		}
	}
	d := e.explain(ctx, t, f)
	d.Unvouched = true
	return d
}

// withoutBlame takes the advice to record again out of the results of a game that differs from itself.
func withoutBlame(results []report.Result) {
	if !slices.ContainsFunc(results, func(r report.Result) bool { return r.Divergence != nil && r.Divergence.WithItself() }) {
		return
	}
	for i, r := range results {
		if strings.Contains(r.Message, "replaycheck update") {
			results[i].Message = r.Replay + ": the game has lost a field since the recording, so not every tick could be checked"
		}
	}
}
