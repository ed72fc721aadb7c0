//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/play/explore"
)

type explored struct {
	Results  []report.Result
	Coverage report.Coverage
	Search   report.Search
}

func (u *user) explore(code int, args ...string) (e explored) {
	u.Helper()
	require.NoError(u, json.Unmarshal([]byte(u.run(code, append([]string{"explore", "--json"}, args...)...).stdout), &e))
	return e
}

func TestExploreFindsEachRareFaultOnce(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-aarch64")
	u := newUser(t)

	e := u.explore(1, "found", faulty("specials"), "--ticks", "20000000", "--jobs", "2", "--targets", "linux/arm64", "--rollback", "0")

	shortest := map[string]int{}
	for _, result := range e.Results {
		if d := result.Divergence; d != nil {
			require.Len(t, d.Fields, 1)
			_, field, _ := strings.Cut(d.Fields[0].Path, ".")
			assert.NotContains(t, shortest, field)
			assert.Equal(t, "linux/arm64", result.Target)
			shortest[field] = result.Ticks
		}
	}
	assert.ElementsMatch(t, []string{"MotionBonus", "ChargeBonus", "ComboBonus", "DesperationBonus", "PairingBonus"}, slices.Collect(maps.Keys(shortest)))
	assert.Equal(t, 91, shortest["ChargeBonus"], "90 ticks of charge, and the press")
	assert.LessOrEqual(t, shortest["MotionBonus"], 9, "eight directions, and the press")
	u.exec(1, "sh", "-c", binary+strings.TrimPrefix(e.Search.Findings[0].Command, "replaycheck"))
}

func TestExploreCoversTheExamplesAndFindsNothing(t *testing.T) {
	t.Parallel()
	for game, ticks := range map[string]string{"duel": "1000000", "arena": "300000"} {
		e := newUser(t).explore(0, "kept", "--game", inRepository("examples/"+game), "--ticks", ticks, "--jobs", "2", "--min-cover", "98")

		assert.Less(t, e.Search.AddedTicks, 20_000, game)
		assert.Equal(t, 100.0, e.Coverage.Transitions.Percent, game)
	}
}

func TestCtrlCKeepsWhatExploreFound(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	cmd := u.with("MOOD=several").command(binary, "explore", "kept", "--game", inRepository("cmd/replaycheck/testdata/wild"), "--time", "1h", "--jobs", "1")
	var stdout bytes.Buffer
	cmd.Stdout, cmd.SysProcAttr = &stdout, &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	// A trial that starts from a node follows a round that has been handed in.
	require.Eventually(t, func() bool {
		journals, _ := filepath.Glob(filepath.Join(u.tmp, "*", "journal-0"))
		if len(journals) == 0 {
			return false
		}
		text, _ := os.ReadFile(journals[0])
		trial := explore.ParseTrial(text)
		return trial != nil && trial.From > 200
	}, 5*time.Minute, 10*time.Millisecond)

	require.NoError(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))

	require.EqualError(t, cmd.Wait(), "exit status 1")
	assert.Contains(t, stdout.String(), "nothing is verified yet: replaycheck verify kept")
	assert.Regexp(t, `explored-.*finding-`, strings.Join(u.list(u.path("kept")), " "))
	assert.Empty(t, u.list(u.tmp))
}

// searchRate is the ticks a second of a search of the duel from an empty folder.
func (u *user) searchRate(jobs int) float64 {
	e := u.explore(0, u.TempDir(), "--game", inRepository("examples/duel"), "--time", "5s", "--jobs", fmt.Sprint(jobs), "--rollback", "0")
	return float64(e.Search.Ticks) / e.Search.Seconds
}

// bestRates takes turns, and keeps each side's best.
func bestRates(b *testing.B, first, second func() float64) (a, z float64) {
	for b.Loop() {
		for range 2 {
			a, z = max(a, first()), max(z, second())
		}
	}
	b.ReportMetric(1e9/a, "ns/op")
	b.ReportMetric(1e9/z, "baseline-ns")
	return a, z
}

func BenchmarkRatioSearchingAgainstVerifying(b *testing.B) {
	u := newUser(b)
	u.copies(inRepository("testdata/replays/sparring.replay"), "many", 60)
	searched, verified := bestRates(b, func() float64 { return u.searchRate(1) }, func() float64 {
		start := time.Now()
		results := u.verifyJSON(0, "--jobs", "1", "many")
		return float64(len(results)*results[0].Ticks) / time.Since(start).Seconds()
	})
	b.ReportMetric(verified/searched, "ratio")
	b.ReportMetric(5, "at-most")
}

func BenchmarkRatioSearchingOnTwoJobs(b *testing.B) {
	u := newUser(b)
	two, one := bestRates(b, func() float64 { return u.searchRate(2) }, func() float64 { return u.searchRate(1) })
	b.ReportMetric(two/one, "ratio")
	b.ReportMetric(1.6, "at-least")
}
