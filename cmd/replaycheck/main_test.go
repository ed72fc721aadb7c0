//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

const (
	native = runtime.GOOS + "/" + runtime.GOARCH
	markup = `<b>&"`
)

// Set once by TestMain.
var (
	root, binary string
	// baseEnv shares the caches of whoever runs the tests, and reaches no network.
	baseEnv []string
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		fmt.Println("skipping the end-to-end tests under -short")
		return
	}
	dir, err := os.MkdirTemp("", "sameframe-test-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = prepare(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func prepare(dir string) (err error) {
	if root, err = filepath.Abs("../.."); err != nil {
		return err
	}
	binary = filepath.Join(dir, "replaycheck")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	// The tests run offline, in modules of their own that need every go.mod of the graph.
	for _, fetch := range []string{"download", "graph"} {
		if out, err := exec.Command("go", "mod", fetch).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS").Output()
	var settings map[string]string
	if err = errors.Join(err, json.Unmarshal(out, &settings)); err != nil {
		return err
	}
	cache, _ := os.UserCacheDir()
	baseEnv = []string{
		"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "XDG_CACHE_HOME=" + cache,
		"GOPROXY=off", "GOSUMDB=off", "GOTOOLCHAIN=local", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	for name, value := range settings {
		baseEnv = append(baseEnv, name+"="+value)
	}
	// With telemetry on, the go command leaves a child that writes to HOME after it returns.
	off := exec.Command("go", "telemetry", "off")
	off.Env = baseEnv
	return off.Run()
}

// lacks returns why a test must be skipped or, if all tools are required, must fail.
func lacks(tools ...string) (reason string, fatal bool) {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			return tool + " is not installed", os.Getenv("SAMEFRAME_REQUIRE_TOOLS") == "1"
		}
	}
	return "", false
}

func need(t *testing.T, tools ...string) {
	t.Helper()
	if reason, fatal := lacks(tools...); fatal {
		t.Fatal(reason)
	} else if reason != "" {
		t.Skip(reason)
	}
}

func needAMD64(t *testing.T) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("the expected values are those of amd64")
	}
}

// user is someone at a shell, with a folder, a PATH entry and a temporary folder of their own.
type user struct {
	testing.TB
	dir, bin, tmp string
	env           []string
}

func newUser(tb testing.TB) *user {
	u := &user{TB: tb, dir: tb.TempDir(), bin: tb.TempDir(), tmp: tb.TempDir()}
	u.env = append(slices.Clone(baseEnv), "TMPDIR="+u.tmp, "PATH="+u.bin+":"+os.Getenv("PATH"))
	return u
}

// with returns the same user with more environment variables.
func (u *user) with(env ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, env)
	return &other
}

func (u *user) in(dir string) *user {
	other := *u
	other.dir = dir
	return &other
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), program, args...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

type output struct{ stdout, stderr string }

// exec runs a program, which must exit with code.
func (u *user) exec(code int, program string, args ...string) output {
	u.Helper()
	cmd := u.command(program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	require.Equal(u, code, cmd.ProcessState.ExitCode(), "%s %q: %v\n%s%s", program, args, err, &stdout, &stderr)
	return output{stdout.String(), stderr.String()}
}

// run runs replaycheck, which must exit with code and leave no temporary file.
func (u *user) run(code int, args ...string) output {
	u.Helper()
	out := u.exec(code, binary, args...)
	assert.Empty(u, u.list(u.tmp))
	return out
}

func (u *user) verifyJSON(code int, args ...string) []report.Result {
	u.Helper()
	var parsed struct{ Results []report.Result }
	require.NoError(u, json.Unmarshal([]byte(u.run(code, append([]string{"verify", "--json"}, args...)...).stdout), &parsed))
	return parsed.Results
}

func (u *user) list(dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(u, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (u *user) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(u, err)
	return string(data)
}

func (u *user) write(path, text string) {
	require.NoError(u, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(u, os.WriteFile(path, []byte(text), 0o600))
}

// mock puts a shell script first on PATH, in which $real is the program that it hides.
func (u *user) mock(program, script string) {
	hidden, _ := exec.LookPath(program)
	require.NoError(u, os.WriteFile(filepath.Join(u.bin, program+".sh"), []byte("real='"+hidden+"'\n"+script+"\n"), 0o600))
	// A file that this process wrote could still be open in a forked child, and then cannot be run.
	u.exec(0, "sh", "-c", `printf '#!/bin/sh\n. "$0.sh"\n' >"$0" && chmod +x "$0"`, filepath.Join(u.bin, program))
}

func inRepository(path string) string { return filepath.Join(root, filepath.FromSlash(path)) }

func faulty(game string) string { return "--game=" + inRepository("testdata/faulty/"+game) }

func moody() string { return "--game=" + inRepository("cmd/replaycheck/testdata/moody") }

func goldens() string { return inRepository("testdata/replays") }

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }
