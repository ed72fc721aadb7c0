// Package replaytest keeps recorded matches as Go tests.
//
//	func TestGoldens(t *testing.T)  { replaytest.Verify(t, Game, "testdata") }
//	func TestRollback(t *testing.T) { replaytest.Rollback(t, Game, "testdata", 8) }
//	func TestExplore(t *testing.T)  { replaytest.Explore(t, Game, 1_000_000) }
//	func FuzzGame(f *testing.F)     { replaytest.Fuzz(f, Game) }
//
// [Script] and [Golden] take inputs as text, such as "30 ticks of right, then punch".
//
// After a change that was meant, record the goldens again with
//
//	SAMEFRAME_UPDATE=1 go test
//
// or with -update, if the test package defines that flag.
//
// When a replay no longer matches, or is older than some of the game's fields, the
// test's own program is run again for that test alone. That shows a game which
// differs from one process to the next, and which recording again would not mend.
package replaytest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/replaydir"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	updateVariable = "SAMEFRAME_UPDATE"
	updateHint     = "if that is intended, record it again with: " + updateVariable + "=1 go test"
)

// Verify makes a subtest of each *.replay in a folder and the folders inside it,
// and fails if there is none. Each gets a fresh game. On request it first records
// again those that are out of date.
func Verify(t *testing.T, game func() (*sim.Game, error), dir string) {
	t.Helper()
	verifyAll(t, game, dir, 0)
}

// Rollback is [Verify], but plays every tick as netplay would: on a wrong guess, on
// the real inputs, and again from that many ticks back. It finds state kept outside the world.
func Rollback(t *testing.T, game func() (*sim.Game, error), dir string, ticks int) {
	t.Helper()
	if ticks < 1 {
		t.Fatalf("a rollback of %d ticks checks nothing; use 8, say", ticks)
	}
	verifyAll(t, game, dir, ticks)
}

// Script plays inputs written as text in a new world of g, and returns the world
// for the test to look at. The seed is 1 unless the script sets one.
func Script(t testing.TB, g *sim.Game, text string) *sim.World {
	t.Helper()
	(*core.Game)(g).CheckInvariants()
	w, _ := play(t, g, parse(t, g, text))
	return w
}

// Golden verifies the replay at path, and that it holds exactly the script's
// match. On request it first records the script there.
func Golden(t testing.TB, game func() (*sim.Game, error), path, text string) {
	t.Helper()
	g := define(t, game)
	s := parse(t, g, text)
	var others processes
	if updating() && (!holds(path, s) || outOfDate(define(t, game), path)) {
		if holds(path, s) {
			others.mustAgree(t, game, path)
		}
		_, file := play(t, g, s)
		must(t, atomicfile.Write(path, file))
		t.Logf("recorded %s", path)
	}
	if !holds(path, s) {
		t.Fatalf("%s is missing, damaged, or not a recording of this script; record it with: %s=1 go test", path, updateVariable)
	}
	check(t, game, path, 0, &others)
}

func updating() bool {
	asked, _ := strconv.ParseBool(os.Getenv(updateVariable))
	f := flag.Lookup("update")
	return !isSecondProcess() && (asked || f != nil && f.Value.String() == "true")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(explain(err))
	}
}

// explain adds the stack of a game's panic.
func explain(err error) string {
	if p, ok := errors.AsType[*sim.PanicError](err); ok && !verify.PanicFinding(p).Invariant {
		return err.Error() + "\n" + p.Stack
	}
	return err.Error()
}

func define(t testing.TB, game func() (*sim.Game, error)) *sim.Game {
	t.Helper()
	g, err := game()
	must(t, err)
	if g == nil {
		t.Fatal("the Game function returned no game and no error; end it with: return g, g.Err()")
	}
	must(t, g.Err())
	(*core.Game)(g).CheckInvariants()
	return g
}

func verifyAll(t *testing.T, game func() (*sim.Game, error), dir string, rollback int) {
	t.Helper()
	paths, err := replaydir.Search(dir)
	must(t, err)
	var others processes
	var review recheck.Review
	for _, path := range paths {
		name, err := filepath.Rel(dir, path)
		if err != nil || name == "." {
			name = filepath.Base(path)
		}
		t.Run(filepath.ToSlash(strings.TrimSuffix(name, filepath.Ext(name))), func(t *testing.T) {
			t.Helper()
			if updating() {
				update(t, game, path, &others, &review)
			}
			check(t, game, path, rollback, &others)
		})
	}
	if lines := review.Lines(); len(lines) > 0 {
		t.Logf("accepted:\n  %s", strings.Join(lines, "\n  "))
	}
}

func check(t testing.TB, game func() (*sim.Game, error), path string, rollback int, others *processes) {
	t.Helper()
	if isSecondProcess() {
		answerFirst(t, game, path)
		return
	}
	file, err := os.Open(path)
	must(t, err)
	defer func() { _ = file.Close() }()
	summary, err := replay.VerifyAfresh(func() (*sim.Game, error) { return define(t, game), nil }, file, replay.Options{Rollback: rollback})
	d, diverged := errors.AsType[*replay.Divergence](err)
	changed := diverged && !d.Rollback && !d.Unrepeatable
	if changed || !diverged && (len(summary.Unvouched) > 0 || errors.Is(err, replay.ErrIncompatible)) {
		others.mustAgree(t, game, path)
	}
	if changed {
		t.Fatalf("%s: %v\n%s", path, err, updateHint)
	} else if err != nil {
		t.Fatalf("%s: %s", path, explain(err))
	}
	for _, change := range summary.Changes {
		t.Logf("%s still matches, though %s", path, change)
	}
	if len(summary.Unvouched) > 0 {
		t.Logf("%s cannot vouch for %s; today's values were compared between runs on this machine alone", path, say.Known(summary.Unvouched))
	}
}

func open(path string) (*replayfile.Reader, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return replayfile.Open(bytes.NewReader(data))
}

func again(g *sim.Game, path string) (record.Update, error) {
	old, err := open(path)
	if err != nil {
		return record.Update{}, err
	}
	u, err := record.Again(g, old, nil)
	if err == nil && u.Panic != nil {
		err = u.Panic.Failure
	}
	return u, err
}

func outOfDate(g *sim.Game, path string) bool {
	u, err := again(g, path)
	return err != nil || u.Changed()
}

func update(t *testing.T, game func() (*sim.Game, error), path string, others *processes, review *recheck.Review) {
	t.Helper()
	u, err := again(define(t, game), path)
	if err != nil {
		must(t, fmt.Errorf("%s was left as it is: %w", path, err))
	}
	if !u.Changed() {
		return
	}
	others.mustAgree(t, game, path)
	old, err := open(path)
	must(t, err)
	// What could not be checked is among the changes.
	outcome, _ := verify.Run(define(t, game), old, verify.Options{})
	review.Add(path, u.Changes, outcome.Finding)
	must(t, atomicfile.Write(path, u.Replay))
	t.Logf("recorded %s again; %s", path, u.Verdict())
}

func parse(t testing.TB, g *sim.Game, text string) script.Script {
	t.Helper()
	s, err := script.Parse("script", []byte(text), g.Config(), lineup.Of(g))
	must(t, err)
	if !s.HasSeed {
		s.Match.Seed = 1
	}
	return s
}

func play(t testing.TB, g *sim.Game, s script.Script) (*sim.World, []byte) {
	t.Helper()
	w, err := g.NewWorld(s.Match)
	must(t, err)
	recording, err := record.Play(w, s.Runs.Each(w.Players()))
	must(t, err)
	if recording.Panic != nil {
		must(t, recording.Panic.Failure)
	}
	return w, recording.Replay
}

// holds reports whether the file is a whole replay of the script's match and inputs.
func holds(path string, s script.Script) bool {
	r, err := open(path)
	if err != nil {
		return false
	}
	runs, err := record.Inputs(r)
	var want, got strings.Builder
	err = errors.Join(err, s.Write(&want, nil), script.Script{Match: sim.Match(r.Header.Match), Runs: runs}.Write(&got, nil))
	return err == nil && !r.Header.FromSnapshot && want.String() == got.String()
}
