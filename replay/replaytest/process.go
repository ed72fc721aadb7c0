package replaytest

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/sim"
)

// What a package sets up as the program starts, perhaps in map order, stays the
// same until it ends. So to see whether a game differs from itself, a test runs
// its own program again. The two exchange these files in the folder that the variable names.
const (
	secondVariable = "SAMEFRAME_SECOND_PROCESS"
	// askedFile is the replay in question. The others are each process's new recording of it.
	askedFile, firstFile, secondFile = "asked", "first", "second"
)

const (
	secondTimeout = time.Minute
	// secondBudget is how long a folder's further processes may take together, for a package whose tests are slow to start.
	secondBudget = 20 * time.Second
)

func isSecondProcess() bool { return os.Getenv(secondVariable) != "" }

// processes compares the replays of one test with other processes.
type processes struct {
	search recheck.Search
	spent  time.Duration
}

// mustAgree fails the test if another process records a replay's inputs differently.
func (p *processes) mustAgree(t testing.TB, game func() (*sim.Game, error), path string) {
	t.Helper()
	asked, err := os.ReadFile(path)
	must(t, err)
	first, err := again(define(t, game), path)
	if err != nil {
		// The caller reports a replay that cannot be recorded again.
		return
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, askedFile), asked, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, firstFile), first.Replay, 0o600))
	var second []byte
	p.search.Run(func() bool {
		second = p.runSecond(t, dir)
		return !bytes.Equal(second, first.Replay)
	})
	if second == nil {
		t.Logf("%s could not be compared with a second process; replaycheck verify does that", path)
	} else if !bytes.Equal(second, first.Replay) {
		t.Fatalf("%s: the game %s", path, strings.Join(recheck.Contrast(first.Replay, second), "\n  "))
	}
}

// runSecond runs this test alone in a new process, and returns its recording or nil.
func (p *processes) runSecond(t testing.TB, dir string) []byte {
	program, err := os.Executable()
	if err != nil || p.spent > secondBudget {
		return nil
	}
	defer func(start time.Time) { p.spent += time.Since(start) }(time.Now())
	args := []string{"-test.run=^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"}
	flag.Visit(func(f *flag.Flag) {
		if !strings.HasPrefix(f.Name, "test.") && f.Name != "update" || f.Name == "test.short" {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), secondTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	// Under the race detector, a program otherwise waits a second before it ends.
	cmd.Env = append(os.Environ(), secondVariable+"="+dir, updateVariable+"=", "GORACE="+os.Getenv("GORACE")+" atexit_sleep_ms=0")
	answer := filepath.Join(dir, secondFile)
	_ = os.Remove(answer)
	// Only the file counts, as the rest of the test may well fail there.
	_ = cmd.Run()
	second, _ := os.ReadFile(answer)
	return second
}

// answerFirst is the second process's part. It takes the place of checking a replay.
func answerFirst(t testing.TB, game func() (*sim.Game, error), path string) {
	dir := os.Getenv(secondVariable)
	asked, _ := os.ReadFile(filepath.Join(dir, askedFile))
	if file, err := os.ReadFile(path); err != nil || !bytes.Equal(file, asked) {
		return
	}
	second, _ := again(define(t, game), path)
	must(t, os.WriteFile(filepath.Join(dir, secondFile), second.Replay, 0o600))
	// After a difference the test goes on, as it may check the same file with another game later.
	if first, _ := os.ReadFile(filepath.Join(dir, firstFile)); bytes.Equal(first, second.Replay) {
		os.Exit(0)
	}
}
