package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/sameframe/sameframe/internal/say"
)

//go:embed page.html
var pageSource string

// mostPageFields is how many differing values a page shows for one finding.
const mostPageFields = 200

type page struct {
	Verdict  Status
	Summary  string
	Targets  []string
	Rows     []gridRow
	Findings []pageFinding
	Errors   []pageError
	Skipped  []Skipped
	Coverage *Coverage
	Tallies  []namedTally
	Search   *Search
	Plot     *plot
}

type gridRow struct {
	Path  string
	Cells []gridCell
}

type gridCell struct {
	Status       Status
	Text, Anchor string
}

type pageError struct{ Anchor, Message string }

type pageFinding struct {
	Anchor, Path, Headline, Sides string
	Lines                         []string
	// Columns head the values of Fields: the reference first.
	Columns    []string
	Fields     []pageField
	FieldsTick int
	More       int
	Timeline   *timeline
}

type pageField struct {
	Entity, Path, Want string
	Got                []string
}

// WriteHTML writes the report as one page that needs no other file and no script.
func (r *Report) WriteHTML(out io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{"text": say.Text, "lines": say.Lines}).Parse(pageSource)
	if err != nil {
		return err
	}
	p := page{Verdict: OK, Summary: r.summary(), Skipped: r.Skipped, Coverage: r.Coverage, Search: r.Search}
	if r.Coverage != nil {
		p.Tallies, p.Plot = r.Coverage.tallies(), newPlot(r.Search, r.Coverage)
	}
	for _, status := range []Status{Error, Diverged} {
		if r.Count(status) > 0 {
			p.Verdict = status
		}
	}
	anchors := map[string]string{}
	for i := range r.Replays {
		p.add(&r.Replays[i], anchors)
	}
	return t.Execute(out, p)
}

// add lists a replay. anchors holds the errors listed so far, by message.
func (p *page) add(replay *Replay, anchors map[string]string) {
	findings := map[string]string{}
	for _, f := range replay.Findings() {
		anchor := fmt.Sprint("finding-", len(p.Findings)+1)
		p.Findings = append(p.Findings, f.forPage(anchor))
		for _, result := range f.results {
			findings[result.Target] = anchor
		}
	}
	row := gridRow{Path: replay.Path}
	for i, result := range replay.Results {
		if i == len(p.Targets) {
			p.Targets = append(p.Targets, result.Target)
		}
		if result.Message != "" && anchors[result.Message] == "" {
			anchors[result.Message] = fmt.Sprint("error-", len(p.Errors)+1)
			p.Errors = append(p.Errors, pageError{anchors[result.Message], result.Message})
		}
		cell := gridCell{Status: result.Status, Text: "ok"}
		switch result.Status {
		case Diverged:
			cell.Text, cell.Anchor = fmt.Sprint("tick ", result.Divergence.Tick), findings[result.Target]
		case Error:
			cell.Text, cell.Anchor = "not checked", anchors[result.Message]
		}
		row.Cells = append(row.Cells, cell)
	}
	p.Rows = append(p.Rows, row)
}

func (f Finding) forPage(anchor string) pageFinding {
	d := f.first()
	p := pageFinding{
		Anchor: anchor, Path: f.replay.Path, Headline: f.Headline(), Sides: f.sides(), Lines: f.causes(),
		FieldsTick: int(d.ReferenceTick), Timeline: f.timeline(),
	}
	switch d.Kind {
	case Rollback:
		p.Columns = []string{"the first time", "after the rollback"}
	case Unrepeatable:
		p.Columns = []string{"the first time", "the second"}
	default:
		p.Columns = []string{d.Reference}
		for _, result := range f.results {
			p.Columns = append(p.Columns, result.Target)
		}
	}
	rows := f.rows()
	p.More = max(0, len(rows)-mostPageFields)
	for _, r := range rows[:len(rows)-p.More] {
		field := pageField{Entity: r.Entity, Path: r.Path, Want: r.Want}
		for _, result := range f.results[:len(p.Columns)-1] {
			value := r.Want
			if at := slices.IndexFunc(r.targets, func(names []string) bool { return slices.Contains(names, result.Target) }); at >= 0 {
				value = r.values[at]
			}
			field.Got = append(field.Got, value)
		}
		p.Fields = append(p.Fields, field)
	}
	return p
}
