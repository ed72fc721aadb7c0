package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is only for tests that fail.
const patience = 3 * time.Minute

// asMeet makes the test binary be the command, which spares a build.
const asMeet = "MEET_TEST_RUNS_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asMeet) != "" {
		main()
	}
	m.Run()
}

// process is a running program, and all that it has printed.
type process struct {
	t       *testing.T
	command *exec.Cmd
	exited  chan struct{}

	mutex  sync.Mutex
	output strings.Builder
}

func launch(t *testing.T, command *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, command: command, exited: make(chan struct{})}
	command.Env = append(command.Environ(), asMeet+"=1", "GOMAXPROCS=1")
	command.Stdout, command.Stderr = p, p
	require.NoError(t, command.Start())
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	return p
}

func self(t *testing.T) string {
	path, err := os.Executable()
	require.NoError(t, err)
	return path
}

// meet runs the command outside the lab, where a bot that finds a room must be given --relay-only.
func meet(t *testing.T, args ...string) *process {
	t.Helper()
	return launch(t, exec.CommandContext(t.Context(), self(t), args...))
}

func (p *process) Write(b []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.Write(b)
}

func (p *process) String() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.String()
}

// await returns the last group of a pattern, once the output has it.
func (p *process) await(pattern string) string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	for deadline, over := time.Now().Add(patience), false; ; {
		if found := expression.FindStringSubmatch(p.String()); found != nil {
			return found[len(found)-1]
		}
		require.False(p.t, over || time.Now().After(deadline), "no %q in the output of %v:\n%s", pattern, p.command.Args, p)
		select {
		case <-p.exited:
			over = true
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *process) url() string  { return p.await(`^listening on (\S+)\n`) }
func (p *process) link() string { return p.await(`^(http\S+#\S+)\n`) }

func (p *process) exitCode() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("%v does not end:\n%s", p.command.Args, p)
	}
	return p.command.ProcessState.ExitCode()
}

// result returns a bot's last line.
func (p *process) result() string {
	p.t.Helper()
	require.Zero(p.t, p.exitCode(), "%v", p)
	return p.await(`\n(ok \d+ ticks, hash [0-9a-f]{16}, path \w+)\n$`)
}

// assertAgree checks that bots end on one tick and hash, and by that path.
func assertAgree(t *testing.T, path string, bots ...*process) {
	t.Helper()
	world, _, _ := strings.Cut(bots[0].result(), ", path")
	for _, bot := range bots {
		assert.Equal(t, world+", path "+path, bot.result(), "%v", bot)
	}
}
