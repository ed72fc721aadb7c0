package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
)

// Text prints results for a person as they come.
type Text struct {
	Out, Errors io.Writer
	// Game is the --game flag, for the commands that the report suggests.
	Game string
	// told holds the errors printed so far, so that one broken target is not explained for every replay.
	told map[string]bool
}

// Replay prints one file's results.
func (t *Text) Replay(r *Replay) {
	path := say.Text(r.Path)
	var passed, unchecked []string
	var sample Result
	for _, result := range r.Results {
		switch result.Status {
		case OK:
			passed, sample = append(passed, result.Target), result
		case Error:
			unchecked = append(unchecked, result.Target)
		}
	}
	findings := r.Findings()
	for _, f := range findings {
		fmt.Fprintf(t.Out, "FAIL  %s  %s\n", path, f.Headline())
		for _, line := range f.Details() {
			fmt.Fprintf(t.Out, "  %s\n", line)
		}
		if !r.Script {
			fmt.Fprintf(t.Out, "  look: %s\n", say.Text(t.look(r, f.first())))
		}
	}
	if len(findings) == 0 && len(passed) > 0 {
		fmt.Fprintf(t.Out, "ok    %s  %s on %s\n", path, say.Count(sample.Ticks, "tick"), strings.Join(passed, ", "))
		for _, change := range sample.Changes {
			fmt.Fprintf(t.Out, "  since the recording, %s\n", say.Text(change))
		}
		for _, note := range sample.Notes {
			fmt.Fprintf(t.Out, "  %s\n", say.Text(note))
		}
	}
	if len(unchecked) > 0 {
		fmt.Fprintf(t.Out, "ERROR %s  not checked on %s\n", path, strings.Join(unchecked, ", "))
	}
	t.tellErrors(r)
}

func (t *Text) tellErrors(r *Replay) {
	if t.told == nil {
		t.told = map[string]bool{}
	}
	for _, result := range r.Results {
		if result.Message != "" && !t.told[result.Message] {
			t.told[result.Message] = true
			Complain(t.Errors, result.Message)
		}
	}
}

// Complain prints an error or warning, indenting all but its first line.
func Complain(out io.Writer, message string) {
	fmt.Fprintf(out, "replaycheck: %s\n", strings.ReplaceAll(say.Lines(strings.TrimSpace(message)), "\n", "\n    "))
}

func (t *Text) look(r *Replay, d *Divergence) string {
	tick := d.Tick
	if d.Kind == Panic {
		tick = max(0, tick-1)
	}
	command := fmt.Sprintf("replaycheck inspect %s --tick %d", say.Quote(r.Path), tick)
	if t.Game != "" {
		command += " --game " + say.Quote(t.Game)
	}
	return command
}

// Skipped prints one line on the targets that were left out, and how to get them.
func (t *Text) Skipped(skipped []Skipped) {
	var reasons, parts []string
	for _, s := range skipped {
		if !slices.Contains(reasons, s.Reason) {
			reasons = append(reasons, s.Reason)
		}
	}
	for _, reason := range reasons {
		var names []string
		for _, s := range skipped {
			if s.Reason == reason {
				names = append(names, s.Target)
			}
		}
		parts = append(parts, strings.Join(names, ", ")+": "+strings.Join(strings.Fields(reason), " "))
	}
	if len(parts) > 0 {
		Complain(t.Errors, "skipped "+strings.Join(parts, "; "))
	}
}

// Summary prints the last line.
func (t *Text) Summary(r *Report) { fmt.Fprintln(t.Out, r.summary()) }

func (r *Report) summary() string {
	targets := 0
	if len(r.Replays) > 0 {
		targets = len(r.Replays[0].Results)
	}
	return fmt.Sprintf("%s on %s: %d ok, %d diverged, %d not checked",
		say.Count(len(r.Replays), "replay"), say.Count(targets, "target"), r.Count(OK), r.Count(Diverged), r.Count(Error))
}
