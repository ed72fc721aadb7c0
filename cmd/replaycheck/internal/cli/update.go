package cli

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// Update is the update verb.
type Update struct {
	Paths []string `arg:"" name:"path" help:"Replays, or folders to search for *.replay."`
	OneTarget
}

// Help implements kong.HelpProvider.
func (*Update) Help() string {
	return "Use it after a change that was meant. A file that is up to date or damaged, or on which the game panics, is left as it is."
}

// Run runs the verb.
func (u *Update) Run(e *Env) error {
	files, err := fleet.Find(u.Paths)
	if len(files) == 0 {
		return err
	}
	return errors.Join(err, u.with(e, false, func(t *target.Target) (err error) {
		for _, path := range files {
			if e.Context.Err() != nil {
				return e.Context.Err()
			}
			err = errors.Join(err, update(e, t, path))
		}
		return err
	}))
}

func update(e *Env, t *target.Target, path string) error {
	file, err := fleet.OpenFile(path)
	if err != nil {
		return err
	}
	reply, err := t.Ask(e.Context, file.Call(protocol.Request{Op: protocol.Update}))
	file.Close()
	if err != nil {
		return inFile(path, err)
	}
	u := reply.Update
	if u.Panic != nil {
		printPanic(e.Stdout, path, u.Panic)
		return errFinding
	}
	if !u.Changed() {
		fmt.Fprintf(e.Stdout, "unchanged  %s\n", say.Text(path))
		return nil
	}
	if err := atomicfile.Write(path, u.Replay); err != nil {
		return err
	}
	what := "it plays as before"
	if u.Parts != nil {
		what = fmt.Sprintf("it differs from tick %d", *u.Parts)
	}
	fmt.Fprintf(e.Stdout, "updated    %s  %s\n", say.Text(path), what)
	for _, change := range u.Changes {
		fmt.Fprintf(e.Stdout, "  %v\n", change)
	}
	return nil
}
