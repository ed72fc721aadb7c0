package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
)

const defaultSearchTime = 30 * time.Second

// Explore is the explore verb.
type Explore struct {
	Dir     string         `arg:"" help:"The folder of replays to start from and add to. It is made if it is missing."`
	Time    *time.Duration `placeholder:"D" help:"How long to search. The default is 30s, or no limit with --ticks."`
	Ticks   *int64         `placeholder:"N" help:"How many ticks to search. The same --seed and --jobs then give the same files."`
	Seed    uint64         `default:"1" placeholder:"S" help:"Seeds the search. The default is 1."`
	Players int            `placeholder:"N" help:"The player count. The default is the game's."`
	Lineup
	Targets  string `default:"native" placeholder:"LIST" help:"Where to verify what is found, as for verify. This machine is always among them."`
	Rollback int    `default:"8" placeholder:"N" help:"The depth of the rollback check. The default is 8, and 0 turns it off."`
	Jobs     *int   `placeholder:"N" help:"How many workers run at once. The default is the number of processors."`
	Reports
}

// Help implements kong.HelpProvider.
func (*Explore) Help() string {
	return `It searches for play that the replays in the folder do not reach, adds a few short replays of it, and verifies them all. Each panic, broken invariant or divergence is shrunk and saved there too.

    replaycheck explore testdata/explored --game . --time 60s --targets auto`
}

func (x *Explore) parse() (specs []target.Spec, o fleet.SearchOptions, err error) {
	switch {
	case x.Time != nil && *x.Time <= 0:
		return nil, o, fmt.Errorf("--time is %v; use a positive duration, such as 60s", *x.Time)
	case x.Ticks != nil && *x.Ticks < 1:
		return nil, o, fmt.Errorf("--ticks is %d; use 1 or more", *x.Ticks)
	case x.Players < 0 || x.Players > sim.MaxPlayers:
		return nil, o, fmt.Errorf("--players is %d; use 1 to %d", x.Players, sim.MaxPlayers)
	}
	o.Settings = explore.Settings{Seed: x.Seed, Players: x.Players, Pins: x.pins()}
	o.Ticks, o.Time = *cmp.Or(x.Ticks, new(int64)), *cmp.Or(x.Time, new(time.Duration))
	if x.Ticks == nil && x.Time == nil {
		o.Time = defaultSearchTime
	}
	// Replays are recorded on the first target.
	specs, o.Jobs, err = Machines{Targets: "native," + x.Targets, Rollback: x.Rollback, Jobs: x.Jobs}.parse()
	return specs, o, cmp.Or(err, x.validate())
}

// exploration is one run of the verb.
type exploration struct {
	*Explore
	env      *Env
	workers  *fleet.Fleet
	counting *fleet.CountingWorkers
	log      *explore.Log
	config   sim.Config
	search   report.Search
	// again has the command that repeats each new finding, by its file.
	again map[string]string
}

// Run runs the verb.
func (x *Explore) Run(e *Env) error {
	specs, options, err := x.parse()
	if err != nil {
		return err
	}
	run := exploration{Explore: x, env: e, workers: e.start(specs, options.Jobs, false), again: map[string]string{}}
	defer e.stop(run.workers)
	if err := run.workers.Err(); err != nil {
		return err
	}
	x.text(e).Skipped(run.workers.Skipped)
	if run.config, _, err = describe(e, run.recorder()); err != nil {
		return err
	}
	if run.counting, err = run.workers.CountingWorkers(e.Context); err != nil {
		return err
	}
	defer run.counting.Close()
	if err := os.MkdirAll(x.Dir, 0o777); err != nil {
		return fmt.Errorf("%w; name a folder to keep the replays in", err)
	}
	annotate := x.actions(e)
	r, err := run.explore(options)
	annotate(r)
	if e.Context.Err() != nil {
		return verdict(r.Count(report.Diverged) > 0, cmp.Or(err, e.Context.Err()))
	}
	return x.finish(e, r, err)
}

func (x *exploration) recorder() *target.Target { return x.workers.Members[0].Target }

// explore always returns a report, as whatever stops the search, what it found is kept.
func (x *exploration) explore(options fleet.SearchOptions) (*report.Report, error) {
	e := x.env
	r := &report.Report{Skipped: x.workers.Skipped, Search: &x.search}
	// An empty folder is no mistake here, and any other shows when the files are verified.
	files, _ := fleet.Find([]string{x.Dir})
	known, _ := surveyFiles(e.Context, x.counting, files)
	stopped := x.runSearch(options, known)
	if _, crashed := errors.AsType[*fleet.Crash](stopped); stopped != nil && !crashed && x.log.Ticks == 0 && len(x.log.Faults()) == 0 && e.Context.Err() == nil {
		return r, stopped
	}

	// Ctrl-C ends the search, but not the saving.
	ctx := context.WithoutCancel(e.Context)
	if e.Context.Err() != nil {
		x.counting.Close()
		x.recorder().Close()
	}
	selection, err := x.log.Select(reaches(known), totalTicks(known), func(p explore.Path) (*explore.Reach, error) { return x.counting.Survey(ctx, p) })
	kept, unsaved := x.recordAll(ctx, selection.Kept, x.Dir)
	err = errors.Join(x.explainCrash(stopped), err, unsaved)
	findings, unreplayed, unsaved := x.saveFaults(ctx)
	err = errors.Join(err, unsaved)
	text := x.text(e)
	if e.Context.Err() == nil {
		r.Replays, kept, unsaved = x.verifyAll(known, files, kept, selection.Probes, findings)
		err = errors.Join(err, unsaved)
	}
	for _, s := range kept {
		x.search.Added, x.search.AddedTicks = append(x.search.Added, s.file), x.search.AddedTicks+s.path.Runs.Ticks()
	}
	if e.Context.Err() != nil {
		fmt.Fprintf(text.Out, "%s\nnothing is verified yet: %s\n", x.search.Summary(), say.Text(x.verifyCommand(x.Dir, x.Targets, x.Rollback)))
		r.Replays = unreplayed
		return r, verdict(len(x.search.Findings) > 0, e.Context.Err())
	}
	measure(ctx, x.counting, r)
	r.Replays = append(r.Replays, unreplayed...)
	x.print(text, r)
	return r, err
}

func totalTicks(surveys []survey) (ticks int) {
	for _, s := range surveys {
		ticks += s.path.Runs.Ticks()
	}
	return ticks
}

func (x *exploration) runSearch(options fleet.SearchOptions, known []survey) error {
	for _, s := range known {
		options.Known = append(options.Known, s.path)
	}
	bar, start := x.env.bar(-1, "searching"), time.Now()
	options.Progress = func(log *explore.Log) {
		now := x.growth(log)
		if n := len(x.search.Growth); log.Ticks > 0 && (n == 0 || x.search.Growth[n-1] != withTicks(now, x.search.Growth[n-1].Ticks)) {
			x.search.Growth = append(x.search.Growth, now)
		}
		bar.Describe(fmt.Sprintf("searching: %s, %s reached, %s; ticks",
			say.Count(now.Statements, "statement"), say.Count(now.Frames, "frame"), say.Count(len(log.Faults()), "fault")))
		_ = bar.Set64(log.Ticks)
	}
	log, printed, err := x.counting.Search(x.env.Context, options)
	_ = bar.Clear()
	x.log = log
	x.search.Ticks, x.search.Seconds, x.search.Jobs = log.Ticks, time.Since(start).Seconds(), options.Jobs
	x.search.Added, x.search.Findings = []string{}, []report.Saved{}
	if printed != "" && x.env.Context.Err() == nil {
		report.Complain(x.env.Stderr, "the game printed during the search, ending with:\n"+printed)
	}
	return err
}

func withTicks(g report.Growth, ticks int64) report.Growth {
	g.Ticks = ticks
	return g
}

func (x *exploration) growth(log *explore.Log) report.Growth {
	count := func(items []explore.Item) int {
		return len(slices.DeleteFunc(slices.Clone(items), func(item explore.Item) bool { return !log.Has(item.Feature) }))
	}
	g := report.Growth{Ticks: log.Ticks, Frames: count(x.counting.Catalog.Frames), Transitions: count(x.counting.Catalog.Transitions)}
	if program := x.counting.Program; program != nil {
		for _, i := range program.Steppable(nil) {
			if log.Depth(i) > 0 {
				g.Statements += program.Blocks[i].Statements
			}
		}
	}
	return g
}

func (x *exploration) print(text *report.Text, r *report.Report) {
	for i := range r.Replays {
		text.Replay(&r.Replays[i])
		if command := x.again[r.Replays[i].Path]; command != "" {
			fmt.Fprintf(text.Out, "  again: %s\n", say.Text(command))
		}
	}
	r.Coverage.WriteText(text.Out)
	if x.search.Withheld > 0 {
		fmt.Fprintf(text.Out, "  this leaves out %s that ran into a finding; explore again after the mend\n", say.Count(x.search.Withheld, "new replay"))
	}
	fmt.Fprintln(text.Out, x.search.Summary())
	text.Summary(r)
}
