package desync

import (
	"context"
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

const rollbackDepth = 8

// run is the desync's replay as one target plays it.
type run struct {
	// Folder is a copy, with the peers' worlds under this build's names.
	Folder
	target *target.Target
	search recheck.Search
	// probe is the desync's tick.
	probe   *protocol.TickProbe
	verdict Verdict
	changes []manifest.Change
}

// play returns an error if this target's build cannot judge the peers.
func (f *Folder) play(ctx context.Context, t *target.Target) (*run, error) {
	r := &run{Folder: *f, target: t}
	var err error
	if r.probe, err = r.probeTick(ctx, f.tick); err != nil {
		return nil, err
	}
	t.EndWorkers()
	reply, err := t.Do(ctx, r.replay.Call(protocol.Request{Op: protocol.Verify}))
	if err != nil {
		return nil, err
	}
	// A reply with an error has an outcome too. If the error is a lost field, checkSchema words it better.
	if reply.Outcome != nil {
		if err := r.rename(reply.Outcome.Renames); err != nil {
			return nil, err
		}
	}
	if err := r.checkSchema(); err != nil {
		return nil, err
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	if repeatable, err := r.repeatable(ctx); err != nil || !repeatable {
		r.verdict = Game
		return r, err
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

// rename gives the peers' tables and fields the names that this build has for them.
func (r *run) rename(renames schema.Renames) (err error) {
	if r.local, err = r.local.Renamed(renames); err == nil && r.remote.Snapshot != nil {
		r.remote, err = r.remote.Renamed(renames)
	}
	return err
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
func (r *run) repeatable(ctx context.Context) (repeats bool, err error) {
	differs := r.search.Run(func() bool {
		var again capture.State
		again, err = r.worldAt(ctx, r.tick)
		return err != nil || !same(r.probe.Result(), again)
	})
	return !differs, err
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
		f = recheck.Diagnose(f, &r.search, func() *verify.TickProbe {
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
