package desync

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

const (
	// A map of two keys is walked in the same order 7 times in 8, so a few runs would prove little.
	repeats    = 48
	repeatTime = 2 * time.Second

	rollbackDepth = 8
)

// run is the desync's replay as one target plays it.
type run struct {
	*Folder
	target *target.Target
	// probe is the desync's tick.
	probe   *protocol.TickProbe
	verdict Verdict
	changes []manifest.Change
}

// play returns an error if this target's build cannot judge the peers.
func (f *Folder) play(ctx context.Context, t *target.Target) (*run, error) {
	r := &run{Folder: f, target: t}
	var err error
	if r.probe, err = r.probeTick(ctx, f.tick); err != nil {
		return nil, err
	}
	if err := r.checkSchema(); err != nil {
		return nil, err
	}
	if repeatable, err := r.repeatable(ctx); err != nil || !repeatable {
		r.verdict = Game
		return r, err
	}
	reply, err := r.ask(ctx, protocol.Request{Op: protocol.Verify})
	if err != nil {
		return nil, err
	}
	if finding := reply.Outcome.Finding; finding != nil && finding.Tick < f.tick {
		return nil, fmt.Errorf("it parts from both peers at tick %d, while they still agreed", finding.Tick)
	}
	r.changes, r.verdict = reply.Outcome.Changes, r.judge()
	return r, nil
}

// ask uses a new process each time, as each peer did.
func (r *run) ask(ctx context.Context, request protocol.Request) (*protocol.Reply, error) {
	r.target.EndWorkers()
	return r.target.Ask(ctx, r.replay.Call(request))
}

func (r *run) probeTick(ctx context.Context, tick sim.Tick) (*protocol.TickProbe, error) {
	reply, err := r.ask(ctx, protocol.Request{Op: protocol.Probe, Tick: tick})
	if err != nil {
		return nil, err
	}
	return reply.Probe, nil
}

func (r *run) worldAt(ctx context.Context, tick sim.Tick) (capture.State, error) {
	reply, err := r.ask(ctx, protocol.Request{Op: protocol.Inspect, Tick: tick})
	if err != nil {
		return capture.State{}, err
	}
	return *reply.Capture, nil
}

// checkSchema refuses a build that lacks a field of the peers', since a comparison would pass over it.
func (r *run) checkSchema() error {
	theirs, theirErr := snapfile.Decode(r.local.Snapshot)
	ours, ourErr := snapfile.Decode(r.probe.Result().Snapshot)
	if err := errors.Join(theirErr, ourErr); err != nil {
		return err
	}
	if change := lost(theirs, ours); change != nil {
		return fmt.Errorf("since the desync, %v", change)
	}
	return nil
}

// repeatable reports whether more runs all reach the same world.
func (r *run) repeatable(ctx context.Context) (bool, error) {
	for i, start := 0, time.Now(); i < repeats && time.Since(start) < repeatTime; i++ {
		again, err := r.worldAt(ctx, r.tick)
		if err != nil || !same(r.probe.Result(), again) {
			return false, err
		}
	}
	return true, nil
}

func (r *run) judge() Verdict {
	localKept := r.probe.Matches && same(r.probe.Result(), r.local)
	switch {
	case localKept:
		// The two differed, if only in the playback hash, which no snapshot holds.
		return Remote
	case r.remote.Snapshot == nil || same(r.probe.Result(), r.remote):
		return Local
	}
	return Both
}

// rollbackFault returns the rollback check's finding, if it has one.
func (r *run) rollbackFault(ctx context.Context) *verify.Finding {
	reply, err := r.ask(ctx, protocol.Request{Op: protocol.Verify, Rollback: rollbackDepth})
	if err != nil || reply.Outcome.Finding == nil {
		return nil
	}
	f := reply.Outcome.Finding
	if f.AfterGuess {
		f = recheck.Diagnose(f, &recheck.Search{}, func() *verify.TickProbe {
			probe, _ := r.probeTick(ctx, reply.Outcome.Finding.Tick)
			return probe
		})
	}
	if f.Kind != verify.Rollback {
		return nil
	}
	return f
}

func same(a, b capture.State) bool {
	differences, err := capture.Compare(a, b)
	return err == nil && len(differences) == 0
}
