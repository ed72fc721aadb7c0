package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
)

// Search is how an explore run went.
type Search struct {
	Ticks   int64   `json:"ticks"`
	Seconds float64 `json:"seconds"`
	Jobs    int     `json:"jobs"`
	// Added are the new replays that reach something new, and AddedTicks their length.
	Added      []string `json:"added"`
	AddedTicks int      `json:"added_ticks"`
	// Withheld counts the new replays that were not kept, as a finding stands for them.
	Withheld int `json:"withheld"`
	// Probes counts the further paths that were verified, and not kept.
	Probes   int     `json:"probes"`
	Findings []Saved `json:"findings"`
	// Growth has an entry for each round that reached more than the one before.
	Growth []Growth `json:"growth"`
}

// Saved is a finding's file, and the command that repeats it.
type Saved struct {
	File    string `json:"file"`
	Command string `json:"command"`
}

// Growth is how much the search had reached after some ticks.
type Growth struct {
	Ticks       int64 `json:"ticks"`
	Statements  int   `json:"statements"`
	Frames      int   `json:"frames"`
	Transitions int   `json:"transitions"`
}

// Summary is one line.
func (s *Search) Summary() string {
	return fmt.Sprintf("searched %s in %.1fs on %s: %s, %s added (%s), %d more paths verified and not kept",
		spellTicks(s.Ticks)+" ticks", s.Seconds, say.Count(s.Jobs, "job"), say.Count(len(s.Findings), "new finding"),
		say.Count(len(s.Added), "replay"), spellTicks(int64(s.AddedTicks))+" ticks", s.Probes)
}

func spellTicks(ticks int64) string {
	switch {
	case ticks >= 1e6:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(ticks)/1e6), ".0") + " million"
	case ticks >= 1e3:
		return fmt.Sprintf("%d,%03d", ticks/1000, ticks%1000)
	}
	return fmt.Sprint(ticks)
}

// plot is coverage over the search. Its ticks are on a log scale, as most is reached early.
type plot struct {
	Lines  []plotLine
	XTicks []plotLabel
	YTicks []plotLabel
}

type plotLine struct{ Name, Points string }

type plotLabel struct {
	At   float64
	Text string
}

// The plot's area within its picture.
const plotLeft, plotRight, plotTop, plotBottom = 50.0, 700.0, 10.0, 210.0

func newPlot(s *Search, c *Coverage) *plot {
	if s == nil || len(s.Growth) == 0 {
		return nil
	}
	first := math.Floor(math.Log10(float64(max(s.Growth[0].Ticks, 1))))
	last := max(math.Log10(float64(max(s.Ticks, 1))), first+1)
	x := func(ticks int64) float64 {
		return plotLeft + (plotRight-plotLeft)*(math.Log10(float64(max(ticks, 1)))-first)/(last-first)
	}
	p := &plot{}
	lowest := 100.0
	series := map[string]func(Growth) int{
		"statements": func(g Growth) int { return g.Statements }, "frames": func(g Growth) int { return g.Frames }, "transitions": func(g Growth) int { return g.Transitions },
	}
	tallies := slices.DeleteFunc(c.tallies(), func(t namedTally) bool { return series[t.Name] == nil })
	for _, t := range tallies {
		lowest = min(lowest, Percent(series[t.Name](s.Growth[0]), t.Total))
	}
	floor := min(math.Floor(lowest/20)*20, 80)
	y := func(percent float64) float64 {
		return plotBottom - (plotBottom-plotTop)*(min(percent, 100)-floor)/(100-floor)
	}
	for _, t := range tallies {
		var path strings.Builder
		for i, g := range s.Growth {
			format := "H%.1fV%.1f"
			if i == 0 {
				format = "M%.1f %.1f"
			}
			fmt.Fprintf(&path, format, x(g.Ticks), y(Percent(series[t.Name](g), t.Total)))
		}
		p.Lines = append(p.Lines, plotLine{t.Name, fmt.Sprintf("%sH%.1f", &path, x(s.Ticks))})
	}
	for power := first; power <= last; power++ {
		ticks := int64(math.Pow(10, power))
		p.XTicks = append(p.XTicks, plotLabel{x(ticks), spellTicks(ticks)})
	}
	for quarter := range 5 {
		percent := floor + (100-floor)*float64(quarter)/4
		p.YTicks = append(p.YTicks, plotLabel{y(percent), fmt.Sprintf("%.0f%%", percent)})
	}
	return p
}
