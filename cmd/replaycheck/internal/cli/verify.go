package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
)

const maxJobs = 256

// Machines are the flags of verbs that compare targets.
type Machines struct {
	Targets  string `default:"native" placeholder:"LIST" help:"Comma-separated: native (the default), auto (all that this machine can run), os/arch, or os/arch=ssh://user@host:port."`
	Rollback int    `placeholder:"N" help:"Also play every tick on a wrong guess, and again from N ticks back, and compare. Finds state kept outside the world."`
	Jobs     *int   `placeholder:"N" help:"How many workers run at once. The default is the number of processors."`
}

func (m Machines) parse() (specs []target.Spec, jobs int, err error) {
	if jobs = min(runtime.GOMAXPROCS(0), maxJobs); m.Jobs != nil {
		jobs = *m.Jobs
	}
	if jobs < 1 || jobs > maxJobs {
		return nil, 0, fmt.Errorf("--jobs is %d; use 1 to %d", jobs, maxJobs)
	}
	if m.Rollback < 0 || m.Rollback > verify.MaxRollback {
		return nil, 0, fmt.Errorf("--rollback is %d; use 1 to %d ticks, such as 8", m.Rollback, verify.MaxRollback)
	}
	specs, err = target.Parse(m.Targets)
	return specs, jobs, err
}

// Verify is the verify verb.
type Verify struct {
	Paths []string `arg:"" name:"path" help:"Replays, or folders to search for *.replay."`
	Machines
	Against string `placeholder:"REV" help:"Also build the game at this git revision, to explain a regression at its exact tick."`
	Shard   string `placeholder:"I/N" help:"Check only the Ith of N shares of the files, counting from 1."`
	Cover   bool   `help:"Also say what the replays reach, out of what there is."`
	Reports
}

// Help implements kong.HelpProvider.
func (*Verify) Help() string {
	return `Examples:

    replaycheck verify --game . --targets auto testdata/replays
    replaycheck verify --game . --rollback 8 bug.replay
    replaycheck verify --game . --against HEAD testdata/replays
    replaycheck verify --game . --cover testdata/replays`
}

// Run runs the verb.
func (v *Verify) Run(e *Env) error {
	specs, jobs, err := v.parse()
	if err = cmp.Or(err, v.validate()); err != nil {
		return err
	}
	files, missing := fleet.Find(v.Paths)
	if len(files) > 0 {
		files, err = shard(files, v.Shard)
	}
	if len(files) == 0 {
		return errors.Join(missing, err)
	}
	options := fleet.VerifyOptions{Rollback: v.Rollback, Timelines: v.HTML != ""}
	if v.Against != "" {
		options.AgainstName = "revision " + v.Against
		if options.Against, err = fleet.FindRevision(e.Context, e.Game, v.Against); err != nil {
			return err
		}
	}
	annotate := v.actions(e)
	r, err := v.check(e, specs, jobs, files, options)
	annotate(r)
	if e.Context.Err() != nil {
		return e.Context.Err()
	}
	return v.finish(e, r, errors.Join(missing, err))
}

func (v *Verify) check(e *Env, specs []target.Spec, jobs int, files []string, options fleet.VerifyOptions) (*report.Report, error) {
	workers := e.start(specs, jobs, false)
	defer e.stop(workers)
	text := v.text(e)
	if e.Context.Err() == nil {
		text.Skipped(workers.Skipped)
	}
	bar := e.bar(len(files), "verifying")
	options.Done = func(r *report.Replay) {
		_ = bar.Clear()
		text.Replay(r)
		_ = bar.Add(1)
	}
	r, err := workers.Verify(e.Context, files, options)
	if _ = bar.Clear(); err != nil {
		return r, err
	}
	if v.Cover || v.CoverProfile != "" || v.MinCover != nil {
		var counting *fleet.CountingWorkers
		if counting, err = workers.CountingWorkers(e.Context); err == nil {
			defer counting.Close()
			measure(e.Context, counting, r)
			r.Coverage.WriteText(text.Out)
		}
	}
	text.Summary(r)
	return r, err
}

func shard(files []string, share string) ([]string, error) {
	if share == "" {
		return files, nil
	}
	first, second, _ := strings.Cut(share, "/")
	index, badIndex := strconv.Atoi(strings.TrimSpace(first))
	count, badCount := strconv.Atoi(strings.TrimSpace(second))
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return nil, fmt.Errorf("--shard is %q; use I/N with I from 1 to N, such as 2/4", share)
	}
	var ours []string
	for i, file := range files {
		if i%count == index-1 {
			ours = append(ours, file)
		}
	}
	if len(ours) == 0 {
		return nil, fmt.Errorf("shard %s has nothing to check, as there are only %s; use fewer shards", share, say.Count(len(files), "replay"))
	}
	return ours, nil
}
