package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

var errOutput = errors.New("cannot write the results")

// NewEnv returns this process's Env. Its context ends on Ctrl-C, a hang-up, or a
// failure of standard output, so that the verb stops its workers and cleans up.
func NewEnv() (env *Env, release func()) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup, listening for a hang-up would undo it.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, release := signal.NotifyContext(context.Background(), signals...)
	ctx, cancel := context.WithCancelCause(ctx)
	// With a listener, a closed pipe fails the write instead of ending the process on the spot.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return &Env{Context: ctx, Stdout: output{os.Stdout, cancel}, Stderr: os.Stderr}, release
}

type output struct {
	io.Writer
	cancel context.CancelCauseFunc
}

func (o output) Write(text []byte) (int, error) {
	n, err := o.Writer.Write(text)
	if err != nil {
		o.cancel(fmt.Errorf("%w: %w", errOutput, err))
	}
	return n, err
}
