package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// VerifyOptions adjusts [Fleet.Verify].
type VerifyOptions struct {
	Rollback int
	// Against is the game at another revision, which reports call AgainstName.
	Against     *gobuild.Revision
	AgainstName string
	// Timelines also fetches the ticks around each divergence.
	Timelines bool
	// Done is called with each replay's results, in file order.
	Done func(*report.Replay)
}

// FindRevision resolves --against for a game.
func FindRevision(ctx context.Context, game Game, revision string) (*gobuild.Revision, error) {
	return gobuild.FindRevision(ctx, game.source(), revision)
}

type verifier struct {
	*Fleet
	VerifyOptions
	// slots holds a token for each request under way.
	slots   chan struct{}
	against func() (*target.Target, error)
	// search looks for a run that differs after a mismatch, and todaySearch in what a recording cannot vouch for.
	search, todaySearch recheck.Search
}

// Verify runs every file on every target. It stops early only if ctx ends.
func (f *Fleet) Verify(ctx context.Context, files []string, o VerifyOptions) (*report.Report, error) {
	v := verifier{Fleet: f, VerifyOptions: o, slots: make(chan struct{}, f.options.Jobs)}
	v.against = sync.OnceValues(func() (*target.Target, error) { return f.openRevision(ctx, o.Against, o.AgainstName) })
	// Reading ahead keeps the jobs busy while a long replay holds up the output.
	pending := make(chan chan report.Replay, 16*f.options.Jobs)
	go func() {
		defer close(pending)
		for _, path := range files {
			if ctx.Err() != nil {
				return
			}
			done := make(chan report.Replay, 1)
			pending <- done
			go func() { done <- v.replay(ctx, path) }()
		}
	}()
	r := &report.Report{Skipped: f.Skipped}
	for done := range pending {
		if replay := <-done; ctx.Err() == nil {
			r.Replays = append(r.Replays, replay)
			o.Done(&replay)
		}
	}
	return r, ctx.Err()
}

// sender is a target's Do or DoAfresh.
type sender func(context.Context, target.Call) (*protocol.Reply, error)

// ask is do for a caller that has no use for a partial result.
func (v *verifier) ask(ctx context.Context, send sender, call target.Call) (*protocol.Reply, error) {
	reply, _, err := v.do(ctx, send, call)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// do sends a call within the limit on jobs. It also returns the time that the request took.
func (v *verifier) do(ctx context.Context, send sender, call target.Call) (*protocol.Reply, time.Duration, error) {
	v.slots <- struct{}{}
	defer func() { <-v.slots }()
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	start := time.Now()
	reply, err := send(ctx, call)
	return reply, time.Since(start), err
}

func (v *verifier) replay(ctx context.Context, path string) report.Replay {
	r := report.Replay{Path: path}
	for _, m := range v.Members {
		r.Results = append(r.Results, report.Result{Replay: path, Target: m.Name, Status: report.Error})
	}
	file, err := OpenFile(path)
	if err == nil {
		defer file.Close()
		err = readHeader(file, &r)
	}
	outcomes := make([]*verify.Outcome, len(v.Members))
	var group sync.WaitGroup
	for i, m := range v.Members {
		switch {
		case err != nil:
			r.Results[i].Message = err.Error()
		case m.Err != nil:
			r.Results[i].Message = m.Err.Error()
		default:
			group.Go(func() { outcomes[i] = v.run(ctx, m.Target, file, &r.Results[i]) })
		}
	}
	group.Wait()
	e := v.explainer(file.Call, outcomes)
	for i, outcome := range outcomes {
		if outcome != nil && outcome.Finding != nil {
			r.Results[i].Divergence = e.explain(ctx, v.Members[i].Target, outcome.Finding)
		}
	}
	v.compareToday(ctx, file, outcomes, r.Results)
	withoutBlame(r.Results)
	return r
}

func readHeader(file *File, r *report.Replay) error {
	reader, err := replayfile.Open(file.Reader())
	if errors.Is(err, replayfile.ErrDamaged) {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	// A format too new for this program may still suit the game's own version, so that is left to the worker.
	if err == nil {
		h := &reader.Header
		r.Rate, r.Buttons, r.RecordedOn = h.Manifest.Rate, h.Manifest.Buttons, h.Platform()
	}
	return nil
}

func (v *verifier) run(ctx context.Context, t *target.Target, file *File, result *report.Result) *verify.Outcome {
	reply, elapsed, err := v.do(ctx, t.Do, file.Call(protocol.Request{Op: protocol.Verify, Rollback: v.Rollback}))
	if result.Elapsed = elapsed; err != nil {
		result.Message = fmt.Sprintf("%s on %s: %v", result.Replay, t.Name, err)
		return nil
	}
	o := reply.Outcome
	if reply.Error != "" || o == nil {
		result.Message = result.Replay + ": " + reply.Error
	} else {
		result.Status = report.OK
	}
	if o == nil {
		return nil
	}
	result.Ticks, result.End = int(o.End-o.Start), o.End
	result.Changes, result.Notes = v.spellChanges(ctx, t, o.Changes)
	result.Unvouched = manifest.Unvouched(o.Changes)
	if v.Rollback > 0 && !o.Guessed {
		result.Notes = append(result.Notes, "the rollback check made no wrong guess and compared no events, as the game's version of sameframe cannot; upgrade it in the game's go.mod")
	}
	if p := o.Aside; p != nil {
		result.Notes = append(result.Notes, fmt.Sprintf("on inputs that the rollback check made up, %q failed on tick %d: %s", p.System, p.Tick, p.Message))
	}
	if o.Finding != nil {
		result.Status = report.Diverged
	}
	return o
}
