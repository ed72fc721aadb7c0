// Package fleet runs replays on a set of targets, and explains where they part.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/sim"
)

// Game is which game to run.
type Game struct {
	// Package is a folder or import path. It is "" for the bundled game.
	Package string
	// Bundled is the game linked into this program, and BundledPackage its import path.
	Bundled        func() (*sim.Game, error)
	BundledPackage string
}

func (g Game) source() string { return cmp.Or(g.Package, g.BundledPackage) }

// Options says what to start.
type Options struct {
	Game Game
	// Revision, if set, is built in place of the game as it is today.
	Revision *gobuild.Revision
	Targets  []target.Spec
	// Jobs bounds the builds, and later the requests, that run at once.
	Jobs    int
	Timeout time.Duration
	// Online builds workers that can do netplay.
	Online bool
	// Ready, if set, is called as each target is started or given up.
	Ready func()
}

// Member is a target that was asked for. It has either a Target or an Err.
type Member struct {
	Name   string
	Target *target.Target
	Err    error
}

// Fleet is one game on several targets. Each is built once.
type Fleet struct {
	Members []Member
	Skipped []report.Skipped

	options Options
	// scratch is made only when something is built.
	scratch func() (string, error)
	made    string
	// revision is the game at a git revision, once asked for.
	revision *target.Target
}

// Start builds and starts the targets. Close the fleet even if some failed.
func Start(ctx context.Context, o Options) *Fleet {
	f := &Fleet{options: o}
	f.scratch = sync.OnceValues(func() (dir string, err error) {
		f.made, err = os.MkdirTemp("", "replaycheck-")
		return f.made, err
	})
	locate := sync.OnceValues(func() (*gobuild.Source, error) { return f.locate(ctx) })
	goamd64 := target.LinkedGOAMD64()
	if !f.linked() && slices.ContainsFunc(o.Targets, func(s target.Spec) bool { return s.Native }) {
		// An error is each target's to report.
		if source, err := locate(); err == nil {
			goamd64 = source.GOAMD64()
		}
	}
	o.Targets = target.Settle(o.Targets, goamd64)
	f.options.Targets = o.Targets
	members := make([]Member, len(o.Targets))
	var group errgroup.Group
	group.SetLimit(o.Jobs)
	for i, spec := range o.Targets {
		group.Go(func() error {
			members[i].Name = spec.String()
			members[i].Target, members[i].Err = f.open(ctx, spec, locate)
			if o.Ready != nil {
				o.Ready()
			}
			return nil
		})
	}
	_ = group.Wait()
	f.sort(members)
	return f
}

// linked reports whether "native" runs the game that is part of this program.
func (f *Fleet) linked() bool { return f.options.Game.Package == "" && f.options.Revision == nil }

func (f *Fleet) locate(ctx context.Context) (source *gobuild.Source, err error) {
	scratch, err := f.scratch()
	switch {
	case err != nil:
		return nil, err
	case f.options.Revision != nil:
		source, err = f.options.Revision.Locate(ctx, scratch)
	default:
		source, err = gobuild.Locate(ctx, f.options.Game.source(), scratch)
	}
	if err == nil {
		source.Online = f.options.Online
	} else if f.linked() {
		err = &target.Unavailable{Reason: "the duel is built from source for all but this machine, and " + err.Error()}
	}
	return source, err
}

func (f *Fleet) open(ctx context.Context, spec target.Spec, locate func() (*gobuild.Source, error)) (*target.Target, error) {
	if spec.Native && f.linked() {
		return target.Linked(f.options.Game.Bundled, f.options.Timeout), nil
	}
	if err := spec.Check(); err != nil {
		return nil, err
	}
	source, err := locate()
	if err != nil {
		return nil, err
	}
	return target.Open(ctx, spec, source, f.options.Timeout)
}

func (f *Fleet) sort(members []Member) {
	for i, m := range members {
		if unavailable, ok := errors.AsType[*target.Unavailable](m.Err); ok {
			if f.options.Targets[i].Optional {
				f.Skipped = append(f.Skipped, report.Skipped{Target: m.Name, Reason: unavailable.Reason})
				continue
			}
			m.Err = fmt.Errorf("target %s: %w", m.Name, m.Err)
		}
		f.Members = append(f.Members, m)
	}
}

// Err joins the distinct errors of the targets that could not start.
func (f *Fleet) Err() (err error) {
	told := map[string]bool{}
	for _, m := range f.Members {
		if m.Err != nil && !told[m.Err.Error()] {
			told[m.Err.Error()], err = true, errors.Join(err, m.Err)
		}
	}
	return err
}

// openRevision builds the game at a revision for this machine.
func (f *Fleet) openRevision(ctx context.Context, r *gobuild.Revision, name string) (*target.Target, error) {
	scratch, err := f.scratch()
	if err == nil {
		scratch, err = os.MkdirTemp(scratch, "revision-")
	}
	if err != nil {
		return nil, err
	}
	source, err := r.Locate(ctx, scratch)
	if err != nil {
		return nil, err
	}
	native := target.Spec{Platform: target.Native().At(source.GOAMD64())}
	if f.revision, err = target.Open(ctx, native, source, f.options.Timeout); err != nil {
		return nil, err
	}
	f.revision.Name = name
	return f.revision, nil
}

// Close ends the workers and removes what was built. It returns the end of what the game printed.
func (f *Fleet) Close() (printed string) {
	all := append(f.Members, Member{Target: f.revision})
	texts := make([]string, len(all))
	var group sync.WaitGroup
	for i, m := range all {
		if m.Target != nil {
			group.Go(func() { texts[i] = m.Target.Close() })
		}
	}
	group.Wait()
	if f.made != "" {
		_ = os.RemoveAll(f.made)
	}
	return cmp.Or(texts...)
}
