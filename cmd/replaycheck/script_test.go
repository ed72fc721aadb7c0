//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
)

// TestScripts runs the sessions in testdata/script. Besides testscript's own commands, they have:
//
//	exits CODE ARG...   runs replaycheck, which must leave no temporary folder
//	module DIR          makes DIR a module that uses this checkout
//	edit FILE OLD NEW   replaces the first OLD, where \n is a line end
//	cut FILE N          keeps the first N bytes, or drops the last -N
//	flip FILE N         inverts byte N, or byte -N from the end
//	[lacks:TOOL]        holds if TOOL is missing and may be
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(e *testscript.Env) error {
			e.Vars = append(append(e.Vars, baseEnv...), "ROOT="+root, "NATIVE="+native, "GOLDENS="+goldens(),
				"FAULTY="+inRepository("testdata/faulty"), "MOODY="+inRepository("cmd/replaycheck/testdata/moody"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "module": scriptModule, "edit": scriptEdit,
			"cut": scriptDamage(func(data []byte, at int) []byte { return data[:at] }),
			"flip": scriptDamage(func(data []byte, at int) []byte {
				data[at] ^= 0xff
				return data
			}),
		},
		Condition: func(condition string) (bool, error) {
			if tool, ok := strings.CutPrefix(condition, "lacks:"); ok {
				reason, fatal := lacks(tool)
				return reason != "" && !fatal, nil
			}
			return false, fmt.Errorf("unknown condition %q", condition)
		},
	})
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(binary, args[1:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = failure.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("it exited with %d", code)
	}
	if left, _ := filepath.Glob(filepath.Join(ts.Getenv("TMPDIR"), "replaycheck-*")); len(left) > 0 {
		ts.Fatalf("it left %s", left)
	}
}

func scriptModule(ts *testscript.TestScript, _ bool, args []string) {
	text := fmt.Sprintf("module example.com/game\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", gobuild.Module, root)
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), "go.mod"), []byte(text), 0o600))
	// This adds what the game itself needs, and nothing that only a worker does.
	ts.Check(ts.Exec("go", "list", "-C", args[0], "-mod=mod", "-deps", "-e", "./..."))
}

func scriptEdit(ts *testscript.TestScript, _ bool, args []string) {
	text, unescape := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
	if !strings.Contains(text, unescape(args[1])) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, unescape(args[1]), unescape(args[2]), 1)), 0o600))
}

func scriptDamage(damage func(data []byte, at int) []byte) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		data := []byte(ts.ReadFile(args[0]))
		at, err := strconv.Atoi(args[1])
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), damage(data, (at+len(data))%len(data)), 0o600))
	}
}
