package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/cover"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// CountingWorkers are workers on this machine that count the game's blocks. They only search
// and survey, since counting can change what the compiler fuses.
type CountingWorkers struct {
	// Program is nil if the game's source could not be rewritten, and Uncounted then says why.
	Program   *cover.Program
	Uncounted string
	Catalog   *explore.Catalog

	open    func(context.Context) (*target.Target, error)
	scratch string
	// general answers all that is no part of a search.
	general *target.Target
}

// CountingWorkers builds them. Close them before the fleet.
func (f *Fleet) CountingWorkers(ctx context.Context) (*CountingWorkers, error) {
	scratch, err := f.scratch()
	if err != nil {
		return nil, err
	}
	s := &CountingWorkers{scratch: scratch}
	native := target.Native()
	source, err := f.locate(ctx)
	counting := source
	if err == nil {
		native.Platform = native.At(source.GOAMD64())
		counting, s.Program, err = source.Instrument(ctx, native.Platform)
	}
	_, unavailable := errors.AsType[*target.Unavailable](err)
	switch {
	case err == nil:
		s.open = func(ctx context.Context) (*target.Target, error) {
			return target.Open(ctx, native, counting, f.options.Timeout)
		}
	case ctx.Err() == nil && (unavailable || source != nil):
		// If the plain build fails too, opening it says why.
		s.Uncounted = err.Error()
		s.open = func(ctx context.Context) (*target.Target, error) {
			return f.open(ctx, native, func() (*gobuild.Source, error) { return source, nil })
		}
	default:
		return nil, err
	}
	if s.general, err = s.open(ctx); err != nil {
		return nil, err
	}
	reply, err := AskExplore(ctx, s.general, protocol.ExploreRequest{Catalog: true})
	if err != nil {
		s.Close()
		return nil, err
	}
	s.Catalog = reply.Explore.Catalog
	return s, nil
}

// Close ends the workers.
func (s *CountingWorkers) Close() { s.general.Close() }

// AskExplore is [target.Target.Ask] for a step of a search.
func AskExplore(ctx context.Context, t *target.Target, request protocol.ExploreRequest) (*protocol.Reply, error) {
	options, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	call := target.Call{Request: protocol.Request{Op: protocol.Explore, Options: options}}
	return t.Ask(ctx, call)
}

// Survey returns what a path reaches.
func (s *CountingWorkers) Survey(ctx context.Context, p explore.Path) (*explore.Reach, error) {
	reply, err := AskExplore(ctx, s.general, protocol.ExploreRequest{Survey: &p})
	if err != nil {
		return nil, err
	}
	return reply.Explore.Reach, nil
}

// Shrink is [explore.Shrink]. If the worker fails, the path stays as it is.
func (s *CountingWorkers) Shrink(ctx context.Context, p explore.Path, goal explore.Goal) explore.Path {
	if reply, err := AskExplore(ctx, s.general, protocol.ExploreRequest{Shrink: &protocol.ShrinkRequest{Path: p, Goal: goal}}); err == nil {
		return *reply.Explore.Path
	}
	return p
}

// ReadPath returns a replay's start and inputs, if it is a match of that game. A replay that was cut short gives what it has.
func ReadPath(name, game string) (explore.Path, error) {
	file, err := OpenFile(name)
	if err != nil {
		return explore.Path{}, err
	}
	defer file.Close()
	r, err := replayfile.Open(file.Reader())
	if err != nil {
		return explore.Path{}, err
	}
	if r.Header.Manifest.Game != game {
		return explore.Path{}, fmt.Errorf("it is a match of %q", r.Header.Manifest.Game)
	}
	p := explore.Path{Start: explore.Start{Match: sim.Match(r.Header.Match)}}
	if r.Header.FromSnapshot {
		image, err := r.Stored()
		if err == nil {
			p.Snapshot, err = snapfile.Encode(image)
		}
		if err != nil {
			return p, err
		}
	}
	if p.Runs, err = record.Inputs(r); errors.Is(err, replayfile.ErrTruncated) {
		err = nil
	}
	return p, err
}

// Rarest returns, of some blocks that ran together, the one with statements that takes longest to reach, or -1.
func (s *CountingWorkers) Rarest(blocks []int, log *explore.Log) int {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(i int) bool { return s.Program.Blocks[i].Statements == 0 })
	if len(blocks) == 0 {
		return -1
	}
	return slices.MaxFunc(blocks, func(a, b int) int { return cmp.Or(log.Depth(a)-log.Depth(b), a-b) })
}
