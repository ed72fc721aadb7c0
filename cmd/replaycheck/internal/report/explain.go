package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sameframe/sameframe/internal/say"
)

// mostFields is how many differing values a person is shown. JSON has them all.
const mostFields = 12

// Finding is the results of one replay that went wrong in the same way on the same tick.
type Finding struct {
	replay  *Replay
	results []Result
}

// Findings groups the replay's divergences, earliest first.
func (r *Replay) Findings() []Finding {
	var findings []Finding
	for _, result := range r.Results {
		d := result.Divergence
		if d == nil {
			continue
		}
		at := slices.IndexFunc(findings, func(f Finding) bool {
			o := f.first()
			return o.Kind == d.Kind && o.Tick == d.Tick && o.Unvouched == d.Unvouched &&
				(d.Kind != Mismatch || o.Reference == d.Reference && o.ReferenceTick == d.ReferenceTick)
		})
		if at < 0 {
			at, findings = len(findings), append(findings, Finding{replay: r})
		}
		findings[at].results = append(findings[at].results, result)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return int(a.first().Tick - b.first().Tick) })
	return findings
}

// Only is the finding of one diverged result alone.
func (r *Replay) Only(result Result) Finding { return Finding{r, []Result{result}} }

func (f Finding) first() *Divergence { return f.results[0].Divergence }

func (f Finding) targets() string {
	var names []string
	for _, r := range f.results {
		names = append(names, r.Target)
	}
	return strings.Join(names, ", ")
}

// Headline says what happened and when.
func (f Finding) Headline() string {
	d := f.first()
	what := map[Kind]string{Mismatch: "parts", Unrepeatable: "differs from itself", Rollback: "fails the rollback check", Panic: "panics"}[d.Kind]
	if d.Invariant {
		what = "breaks an invariant"
	}
	if d.Earliest != nil {
		return fmt.Sprintf("%s between ticks %d and %d of %d (%s)", what, *d.Earliest, d.Tick, f.results[0].End, say.Clock(d.Tick, f.replay.Rate))
	}
	return fmt.Sprintf("%s at tick %d of %d (%s)", what, d.Tick, f.results[0].End, say.Clock(d.Tick, f.replay.Rate))
}

// Details are the lines under the headline, safe for a terminal.
func (f Finding) Details() []string {
	lines := slices.Concat([]string{f.sides()}, f.fieldLines(), f.causes())
	for i, line := range lines {
		lines[i] = say.Text(line)
	}
	return lines
}

// causes names the system, and what changed since the recording.
func (f Finding) causes() (lines []string) {
	d := f.first()
	if d.Invariant {
		lines = []string{fmt.Sprintf("invariant %q: %s", d.System, d.Panic)}
	} else if d.Kind == Panic {
		lines = append([]string{fmt.Sprintf("system %q: %s", d.System, d.Panic)}, GameFrames(d.Stack)...)
	} else if d.System != "" {
		lines = []string{fmt.Sprintf("first written by system %q", d.System)}
	}
	if d.WithItself() {
		return append(lines, d.Notes...)
	}
	for _, change := range f.results[0].Changes {
		lines = append(lines, "since the recording, "+change)
	}
	return slices.Concat(lines, f.results[0].Notes, d.Notes)
}

func (f Finding) sides() string {
	switch d := f.first(); {
	case d.Kind == Unrepeatable:
		return fmt.Sprintf("two runs from the same inputs differ on: %s", f.targets())
	case d.AfterGuess:
		return "after a wrong guess of the inputs, the real ones give another result on: " + f.targets()
	case d.Guessed && d.RolledBackTo == nil:
		return "on a wrong guess that netplay would make, a player's previous input, on: " + f.targets()
	case d.RolledBackTo != nil:
		return fmt.Sprintf("after going back to tick %d, the same inputs give another result on: %s", *d.RolledBackTo, f.targets())
	case d.Kind == Panic:
		return "on: " + f.targets()
	case d.Unvouched:
		return fmt.Sprintf("in state that is newer than the recording, agree: %s     differ: %s", cmp.Or(strings.Join(d.Agree, ", "), "none"), f.targets())
	case len(d.Agree) == 0:
		return fmt.Sprintf("match the recording (made on %s): none     differ: %s", f.replay.RecordedOn, f.targets())
	default:
		return fmt.Sprintf("match the recording: %s     differ: %s", strings.Join(d.Agree, ", "), f.targets())
	}
}

// row is one field with the values that the finding's targets gave it.
type row struct {
	Field
	values  []string
	targets [][]string
}

func (f Finding) rows() []*row {
	results := f.results
	if f.first().Kind != Mismatch {
		// Each target was compared with itself, so their values cannot share a line.
		results = results[:1]
	}
	var rows []*row
	index := map[[2]string]*row{}
	for _, result := range results {
		for _, field := range result.Divergence.Fields {
			r := index[[2]string{field.Entity, field.Path}]
			if r == nil {
				r = &row{Field: field}
				index[[2]string{field.Entity, field.Path}], rows = r, append(rows, r)
			}
			at := slices.Index(r.values, field.Got)
			if at < 0 {
				at, r.values, r.targets = len(r.values), append(r.values, field.Got), append(r.targets, nil)
			}
			r.targets[at] = append(r.targets[at], result.Target)
		}
	}
	return rows
}

func (f Finding) values(r *row) string {
	d := f.first()
	if d.AfterGuess {
		return fmt.Sprintf("%s in a plain run, %s after a wrong guess", r.Want, r.Got)
	}
	switch d.Kind {
	case Rollback:
		return fmt.Sprintf("%s the first time, %s after the rollback", r.Want, r.Got)
	case Unrepeatable:
		return fmt.Sprintf("%s the first time, %s the second", r.Want, r.Got)
	}
	text, separator := r.Want+" on "+d.Reference, ", "
	if d.Reference == Recording {
		text = r.Want + " in the recording"
	}
	if len(r.values) > 1 {
		separator = "; "
	}
	for i, value := range r.values {
		who := strings.Join(r.targets[i], " and ")
		if n := len(r.targets[i]); n > 2 && n == len(f.results) {
			who = "all that differ"
		}
		text += separator + value + " on " + who
	}
	return text
}

func (f Finding) fieldLines() []string {
	var table bytes.Buffer
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	line := func(entity, path, text string) {
		if entity != "" {
			entity = "entity " + entity
		}
		fmt.Fprintf(w, "%s\v%s\v %s\n", entity, say.Text(path), say.Text(text))
	}
	rows := f.rows()
	shown := rows[:min(len(rows), mostFields)]
	for _, r := range shown {
		line(r.Entity, r.Path, f.values(r))
	}
	for _, frame := range f.first().Frames {
		if slices.ContainsFunc(shown, func(r *row) bool { return r.Entity == frame.Entity }) {
			line(frame.Entity, "frameOf", frame.Shows+" on both")
		}
	}
	_ = w.Flush()
	lines := strings.FieldsFunc(table.String(), func(r rune) bool { return r == '\n' })
	if more := len(rows) - len(shown); more > 0 {
		lines = append(lines, say.More(more)+", which --json lists")
	}
	return lines
}

// GameFrames picks out of a Go stack trace the calls between the step and the panic.
func GameFrames(stack string) []string {
	const most = 6
	lines := strings.Split(stack, "\n")
	var frames []string
	for i := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "panic(") }) + 2; i > 1 && i+1 < len(lines); i += 2 {
		function, _, _ := strings.Cut(lines[i][strings.LastIndexByte(lines[i], '/')+1:], "(0x")
		place, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " +0x")
		if strings.HasPrefix(function, "core.(*World).RunStep") || strings.HasPrefix(function, "core.(*World).Setup") ||
			strings.HasPrefix(function, "core.(*World).checkInvariants") || len(frames) == most {
			break
		}
		if !strings.HasPrefix(function, "runtime.") && !strings.Contains(function, "(*Game).System.") && !strings.Contains(function, "(*Game).Setup.") {
			frames = append(frames, "  at "+place)
		}
	}
	return frames
}
