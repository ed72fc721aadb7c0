// Package cli is replaycheck's verbs. Each is a struct of flags with a Run method.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
)

// Exit codes.
const (
	ExitOK        = 0
	ExitFinding   = 1
	ExitUnchecked = 2
)

// Errors of a verb that has already printed its results.
var (
	errFinding   = errors.New("found a divergence")
	errUnchecked = errors.New("something could not be checked")
)

// Env is what every verb runs in.
type Env struct {
	Context        context.Context
	Stdout, Stderr io.Writer
	Game           fleet.Game
	// Timeout is the longest that a worker may be silent.
	Timeout time.Duration
}

// Exit prints what a verb returned, and gives its exit code. A finding outranks an error.
func (e *Env) Exit(err error) int {
	code := ExitUnchecked
	switch cause := context.Cause(e.Context); {
	case errors.Is(err, errFinding):
		code = ExitFinding
	case errors.Is(cause, syscall.EPIPE):
		// The reader, such as head, has all that it wants.
		return code
	case errors.Is(cause, errOutput):
		err = cause
	case err == nil:
		return ExitOK
	case cause != nil:
		err = errors.New("interrupted")
	}
	e.complain(err)
	return code
}

func (e *Env) complain(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && errors.Join(joined.Unwrap()...).Error() == err.Error() {
		for _, each := range joined.Unwrap() {
			e.complain(each)
		}
	} else if !errors.Is(err, errFinding) && !errors.Is(err, errUnchecked) {
		report.Complain(e.Stderr, err.Error())
	}
}

func (e *Env) warn(message string) {
	if message != "" {
		report.Complain(e.Stderr, "warning: "+message)
	}
}

func verdict(finding bool, err error) error {
	if finding {
		return errors.Join(errFinding, err)
	}
	return err
}

// bar shows progress on a terminal, and nothing elsewhere.
func (e *Env) bar(total int, what string) *progressbar.ProgressBar {
	file, ok := e.Stderr.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return progressbar.NewOptions(total, progressbar.OptionSetWriter(io.Discard), progressbar.OptionSetVisibility(false))
	}
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(file), progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetPredictTime(false))
}

// start starts a fleet. Pass it to stop afterwards.
func (e *Env) start(targets []target.Spec, jobs int, online bool) *fleet.Fleet {
	return e.startWith(fleet.Options{Targets: targets, Jobs: jobs, Online: online})
}

// startWith is start, and fills in the options that every verb shares.
func (e *Env) startWith(o fleet.Options) *fleet.Fleet {
	bar := e.bar(len(o.Targets), "building")
	defer func() { _ = bar.Clear() }()
	o.Game, o.Timeout, o.Ready = e.Game, e.Timeout, func() { _ = bar.Add(1) }
	return fleet.Start(e.Context, o)
}

func (e *Env) stop(workers *fleet.Fleet) {
	if printed := workers.Close(); printed != "" && e.Context.Err() == nil {
		report.Complain(e.Stderr, "the game printed, ending with:\n"+printed)
	}
}

// OneTarget is the flag of verbs that run on a single machine.
type OneTarget struct {
	Targets string `aliases:"target" default:"native" placeholder:"TARGET" help:"The one machine to run on, such as linux/arm64. The default is this one."`
}

// with starts the target for the length of use.
func (o OneTarget) with(e *Env, online bool, use func(*target.Target) error) error {
	specs, err := target.Parse(o.Targets)
	if err != nil {
		return err
	}
	if len(specs) != 1 {
		return fmt.Errorf("--targets %s names %d machines, and this verb runs on one", o.Targets, len(specs))
	}
	workers := e.start(specs, 1, online)
	defer e.stop(workers)
	if err := workers.Err(); err != nil {
		return err
	}
	return use(workers.Members[0].Target)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
