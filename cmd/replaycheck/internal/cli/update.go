package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/verify"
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
	return "Use it after a change that was meant. It first lists what it is about to accept. A file that is up to date or damaged, " +
		"or on which the game panics, is left as it is. If the game differs from itself, all are."
}

// Run runs the verb.
func (u *Update) Run(e *Env) error {
	files, err := fleet.Find(u.Paths)
	if len(files) == 0 {
		return err
	}
	return errors.Join(err, u.with(e, false, func(t *target.Target) (err error) {
		p := updatePlan{env: e, target: t}
		for _, path := range files {
			if err = errors.Join(err, p.add(path)); p.unrepeatable || e.Context.Err() != nil {
				return cmp.Or(e.Context.Err(), err)
			}
		}
		return errors.Join(err, p.apply())
	}))
}

// updatePlan holds the new recordings until all are made, so that what they accept is said first, and once.
type updatePlan struct {
	env    *Env
	target *target.Target
	files  []plannedFile
	review recheck.Review
	search recheck.Search
	// unrepeatable is set once the game has differed from itself. No recording of it is then worth keeping.
	unrepeatable bool
}

type plannedFile struct {
	path string
	*record.Update
}

func (p *updatePlan) add(path string) error {
	file, err := fleet.OpenFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reply, err := p.target.Ask(p.env.Context, file.Call(protocol.Request{Op: protocol.Update}))
	if err != nil {
		return inFile(path, err)
	}
	u := reply.Update
	if u.Panic != nil {
		printPanic(p.env.Stdout, path, u.Panic)
		return errFinding
	}
	if !u.Changed() {
		u.Replay = nil
	} else if err := p.examine(path, file, u); err != nil {
		return err
	}
	p.files = append(p.files, plannedFile{path, u})
	return nil
}

// examine makes sure that other processes record the same, and adds what has changed to the review.
func (p *updatePlan) examine(path string, file *fleet.File, u *record.Update) (err error) {
	ctx := p.env.Context
	var other *protocol.Reply
	differs := p.search.Run(func() bool {
		if other, err = p.target.DoAfresh(ctx, file.Call(protocol.Request{Op: protocol.Update})); err == nil && other.Error != "" {
			err = errors.New(other.Error)
		}
		return err != nil || !bytes.Equal(other.Update.Replay, u.Replay)
	})
	if err != nil {
		return inFile(path, err)
	}
	if differs {
		p.unrepeatable = true
		lines := recheck.Contrast(u.Replay, other.Update.Replay)
		fmt.Fprintf(p.env.Stdout, "FAIL  %s  %s\n", say.Text(path), lines[0])
		for _, line := range append(lines[1:], "no file was changed") {
			fmt.Fprintf(p.env.Stdout, "  %s\n", line)
		}
		return errFinding
	}
	var mismatch *verify.Finding
	if u.Parts != nil {
		reply, err := p.target.Do(ctx, file.Call(protocol.Request{Op: protocol.Verify}))
		if err != nil {
			return inFile(path, err)
		}
		if reply.Outcome != nil {
			mismatch = reply.Outcome.Finding
		}
	}
	p.review.Add(path, u.Changes, mismatch)
	return nil
}

func (p *updatePlan) apply() (err error) {
	out := p.env.Stdout
	for i, line := range p.review.Lines() {
		if i == 0 {
			fmt.Fprintln(out, "about to accept:")
		}
		fmt.Fprintf(out, "  %s\n", line)
	}
	for _, file := range p.files {
		if !file.Changed() {
			fmt.Fprintf(out, "unchanged  %s\n", say.Text(file.path))
		} else if failed := atomicfile.Write(file.path, file.Replay); failed != nil {
			err = errors.Join(err, failed)
		} else {
			fmt.Fprintf(out, "updated    %s  %s\n", say.Text(file.path), file.Verdict())
		}
	}
	return err
}
