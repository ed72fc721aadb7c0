// Package ratio times code against a baseline within one benchmark run.
//
// The two take turns in short batches and the fastest tenth of each counts, so
// other load on the machine affects both alike. scripts/bench.sh prints every
// benchmark whose name starts with BenchmarkRatio.
package ratio

import (
	"slices"
	"strconv"
	"testing"
	"time"
)

// batch is long enough to dwarf the clock and short enough to fit between preemptions.
const batch = 500 * time.Microsecond

// AtMost reports subject's time as a multiple of baseline's, beside the target.
func AtMost(b *testing.B, target float64, subject, baseline func()) {
	b.Helper()
	Cost(b, subject, baseline)
	b.ReportMetric(target, "at-most")
}

// Cost is [AtMost] with no target.
func Cost(b *testing.B, subject, baseline func()) {
	b.Helper()
	ours, theirs := measure(b, subject, baseline)
	b.ReportMetric(ours/theirs, "ratio")
}

// Faster reports how many times faster than baseline subject is, beside the target.
func Faster(b *testing.B, target float64, subject, baseline func()) {
	b.Helper()
	ours, theirs := measure(b, subject, baseline)
	b.ReportMetric(theirs/ours, "ratio")
	b.ReportMetric(target, "at-least")
}

func measure(b *testing.B, subject, baseline func()) (ours, theirs float64) {
	b.Helper()
	first, second := newTimer(subject), newTimer(baseline)
	for b.Loop() {
		first.sample()
		second.sample()
	}
	ours, theirs = first.typical(), second.typical()
	b.ReportMetric(ours, "ns/op")
	b.ReportMetric(theirs, "baseline-ns")
	b.ReportMetric(testing.AllocsPerRun(5, subject), "allocs")
	return ours, theirs
}

type timer struct {
	run     func()
	calls   int
	samples []float64
}

func newTimer(run func()) *timer {
	t := &timer{run: run, calls: 1}
	run()
	for min(t.time(), t.time()) < batch {
		t.calls *= 2
	}
	return t
}

func (t *timer) time() time.Duration {
	start := time.Now()
	for range t.calls {
		t.run()
	}
	return time.Since(start)
}

func (t *timer) sample() {
	t.samples = append(t.samples, float64(t.time())/float64(t.calls))
}

func (t *timer) typical() float64 {
	slices.Sort(t.samples)
	return t.samples[len(t.samples)/10]
}

// Sizes runs a benchmark at 100, 10,000 and 100,000 entities. Targets are set for 10,000.
func Sizes(b *testing.B, run func(b *testing.B, entities int)) {
	b.Helper()
	for _, entities := range []int{100, 10_000, 100_000} {
		b.Run(strconv.Itoa(entities), func(b *testing.B) { run(b, entities) })
	}
}
