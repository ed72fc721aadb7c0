package gobuild

import (
	"bytes"
	"context"
	"os/exec"
	"strings"
	"time"
)

// commandError is what a failed command printed.
type commandError struct{ text string }

func (e *commandError) Error() string { return e.text }

func run(ctx context.Context, dir string, env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && stderr.Len() > 0:
		return nil, &commandError{strings.TrimSpace(stderr.String())}
	}
	return out, err
}
