package pagetest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/natlab"
)

const (
	root = "../../../.."
	// patience is how long a condition may take on a busy machine.
	patience = 2 * time.Minute
	// server is on plain http and is not localhost, so browsers withhold their newer APIs from it.
	server = "http://" + natlab.PublicIP + ":7080"
)

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(250 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

// console collects what a program prints.
type console struct {
	t    *testing.T
	lock sync.Mutex
	text bytes.Buffer
}

func (c *console) Write(data []byte) (int, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.text.Write(data)
}

func (c *console) printed() string {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.text.String()
}

func (c *console) forget() {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.text.Reset()
}

// says waits for a pattern to be printed, and returns its groups.
func (c *console) says(pattern string) (groups []string) {
	c.t.Helper()
	expression := regexp.MustCompile(pattern)
	until(c.t, pattern, func() bool {
		groups = expression.FindStringSubmatch(c.printed())
		return groups != nil
	})
	return groups[1:]
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// build makes the meet program and the duel's page.
func build(t *testing.T) (meet, site string) {
	t.Helper()
	// Looking at the sources makes go test's cache depend on them.
	for _, dir := range []string{"cmd/game", "cmd/meet", "netplay", "platform", "render", "scripts"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(root, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		}))
	}
	meet, site = filepath.Join(t.TempDir(), "meet"), t.TempDir()
	run(t, root, "go", "build", "-o", meet, "./cmd/meet")
	run(t, root, "bash", "scripts/web.sh", site)
	return meet, site
}

// start runs a program in the lab until the test ends.
func start(t *testing.T, lab *natlab.Lab, machine, program string, args ...string) *console {
	t.Helper()
	out := &console{t: t}
	command := lab.Command(machine, program, args...)
	command.Stdout, command.Stderr = out, out
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		_, _ = command.Process.Kill(), command.Wait()
		if t.Failed() {
			t.Logf("%s at %s printed:\n%s", args[0], machine, out.printed())
		}
	})
	return out
}
