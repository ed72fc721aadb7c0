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
	"github.com/sameframe/sameframe/internal/format/replayfile"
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

// do is Target.Do within the limit on jobs. It also returns the time that the request took.
func (v *verifier) do(ctx context.Context, t *target.Target, call target.Call) (*protocol.Reply, time.Duration, error) {
	v.slots <- struct{}{}
	defer func() { <-v.slots }()
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	start := time.Now()
	reply, err := t.Do(ctx, call)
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
	e := explainer{verifier: v, file: file, outcomes: outcomes, probes: map[probeKey]probeResult{}}
	for i, outcome := range outcomes {
		if outcome != nil && outcome.Finding != nil {
			r.Results[i].Divergence = e.explain(ctx, v.Members[i].Target, outcome.Finding)
		}
	}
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
	reply, elapsed, err := v.do(ctx, t, file.Call(protocol.Request{Op: protocol.Verify, Rollback: v.Rollback}))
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
	for _, change := range o.Changes {
		result.Changes = append(result.Changes, change.String())
	}
	if o.Finding != nil {
		result.Status = report.Diverged
	}
	return o
}
