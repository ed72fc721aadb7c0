package ratio

import (
	"slices"
	"testing"
	"time"
)

// Cycle makes a series of updates that differ in cost, each through timed. Every
// call must make the same series, so that an update can be compared with itself.
type Cycle func(timed func(update func()))

// Mean reports subject's mean update as a multiple of baseline's, beside the target, and its worst one too.
func Mean(b *testing.B, target float64, subject, baseline Cycle) {
	b.Helper()
	first, second := measureCycles(b, subject, baseline)
	ours, theirs := first.typical(), second.typical()
	report(b, target, mean(ours), mean(theirs))
	b.ReportMetric(slices.Max(ours), "worst-ns")
	b.ReportMetric(slices.Max(theirs), "baseline-worst-ns")
	b.ReportMetric(testing.AllocsPerRun(1, func() { subject(func(update func()) { update() }) }), "allocs")
}

// Worst reports subject's worst update as a multiple of baseline's, beside the target.
//
// A stall need not come at the same place in each cycle, so subject's is the worst of its
// calmest cycle. Other load on the machine can only raise this ratio.
func Worst(b *testing.B, target float64, subject, baseline Cycle) {
	b.Helper()
	ours, theirs := measureCycles(b, subject, baseline)
	report(b, target, ours.calmestWorst(), slices.Max(theirs.typical()))
}

func report(b *testing.B, target, ours, theirs float64) {
	b.ReportMetric(ours, "ns/op")
	b.ReportMetric(theirs, "baseline-ns")
	b.ReportMetric(ours/theirs, "ratio")
	b.ReportMetric(target, "at-most")
}

// leastCycles is enough for each update to have run undisturbed once.
const leastCycles = 5

func measureCycles(b *testing.B, subject, baseline Cycle) (first, second cycleTimer) {
	b.Helper()
	for cycles, looping := 0, true; looping || cycles < leastCycles; cycles++ {
		first.sample(subject)
		second.sample(baseline)
		looping = looping && b.Loop()
	}
	return first, second
}

// cycleTimer has the samples of each update.
type cycleTimer []timer

func (c *cycleTimer) sample(cycle Cycle) {
	next := 0
	cycle(func(update func()) {
		if next == len(*c) {
			*c = append(*c, timer{})
		}
		start := time.Now()
		update()
		(*c)[next].samples = append((*c)[next].samples, float64(time.Since(start)))
		next++
	})
}

func (c cycleTimer) typical() (times []float64) {
	for i := range c {
		times = append(times, c[i].typical())
	}
	return times
}

// calmestWorst must come before typical, which sorts the samples.
func (c cycleTimer) calmestWorst() float64 {
	worst := make([]float64, len(c[0].samples))
	for _, update := range c {
		for cycle, sample := range update.samples {
			worst[cycle] = max(worst[cycle], sample)
		}
	}
	return slices.Min(worst)
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
