package cli

import (
	"errors"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/desync"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

// Explain is the explain verb.
type Explain struct {
	Folder  string `arg:"" help:"A desync that netplay saved."`
	Against string `placeholder:"REV" help:"Play the game as it was at this git revision, the one that was shipped. Today's is not built."`
	Targets string `default:"native" placeholder:"LIST" help:"The machines to play it on, as for verify. Several show whether a machine is the cause."`
	JSON    bool   `name:"json" help:"Print JSON."`
}

// Help implements kong.HelpProvider.
func (*Explain) Help() string {
	return `The local peer is the one who saved the folder.

    replaycheck explain --game . --against v1.2 --targets auto desyncs/desync-tick-900-2841`
}

// Run runs the verb.
func (x *Explain) Run(e *Env) error {
	specs, jobs, err := Machines{Targets: x.Targets}.parse()
	if err != nil {
		return err
	}
	folder, err := desync.Open(x.Folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	options := fleet.Options{Targets: specs, Jobs: jobs}
	if x.Against != "" {
		if options.Revision, err = fleet.FindRevision(e.Context, e.Game, x.Against); err != nil {
			return err
		}
	}
	workers := e.startWith(options)
	defer e.stop(workers)
	(&report.Text{Errors: e.Stderr}).Skipped(workers.Skipped)
	explanation := folder.Explain(e.Context, workers.Members, x.Against)
	if err := e.Context.Err(); err != nil {
		return err
	}
	if x.JSON {
		err = printJSON(e.Stdout, explanation)
	} else {
		explanation.Print(e.Stdout)
	}
	if explanation.Verdict == desync.Unknown {
		return errors.Join(workers.Err(), err, errUnchecked)
	}
	return verdict(true, errors.Join(workers.Err(), err))
}
