package cli

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
)

// Reports are the flags that ask for results in other forms.
type Reports struct {
	JSON         bool     `name:"json" help:"Print the results as one JSON object."`
	JUnit        string   `name:"junit" placeholder:"FILE" help:"Also write a JUnit report."`
	HTML         string   `name:"html" placeholder:"FILE" help:"Also write a self-contained page, with a timeline of each divergence."`
	CoverProfile string   `name:"coverprofile" placeholder:"FILE" help:"Also write the statements reached, for go tool cover."`
	MinCover     *float64 `placeholder:"PERCENT" help:"Exit 1 if the replays reach less than this share of the statements that a step can run."`
}

func (f *Reports) validate() error {
	if p := f.MinCover; p != nil && !(*p >= 0 && *p <= 100) {
		return fmt.Errorf("--min-cover is %v; use a percentage from 0 to 100", *p)
	}
	return nil
}

// text returns what prints results for a person, unless JSON takes their place.
func (f *Reports) text(e *Env) *report.Text {
	text := &report.Text{Out: e.Stdout, Errors: e.Stderr, Game: e.Game.Package}
	if f.JSON {
		text.Out = io.Discard
	}
	return text
}

// finish writes the reports, and gives the verdict.
func (f *Reports) finish(e *Env, r *report.Report, err error) error {
	if f.JSON {
		err = errors.Join(err, r.WriteJSON(e.Stdout))
	}
	err = errors.Join(err, save(f.JUnit, r.WriteJUnit), save(f.HTML, r.WriteHTML))
	if r.Count(report.Error) > 0 {
		err = errors.Join(err, errUnchecked)
	}
	finding := r.Count(report.Diverged) > 0
	if c := r.Coverage; c != nil {
		err = errors.Join(err, save(f.CoverProfile, c.WriteProfile))
		switch s := c.Statements; {
		case f.MinCover == nil:
		case s == nil:
			err = errors.Join(err, fmt.Errorf("--min-cover needs statements, which were not counted: %s", c.Uncounted))
		case float64(s.Reached)*100 < *f.MinCover*float64(s.Total):
			finding = true
			err = errors.Join(err, fmt.Errorf("the replays reach %.1f%% of the statements, and --min-cover is %v", s.Percent, *f.MinCover))
		}
	}
	return verdict(finding, err)
}

// actions keeps GitHub Actions from reading a game's text as commands, until annotate is called.
func (f *Reports) actions(e *Env) (annotate func(*report.Report)) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return func(*report.Report) {}
	}
	out, token := e.Stdout, rand.Text()
	if f.JSON {
		out = e.Stderr
	}
	fmt.Fprintf(out, "::stop-commands::%s\n", token)
	return func(r *report.Report) {
		fmt.Fprintf(out, "::%s::\n", token)
		r.WriteAnnotations(out, os.Getenv("GITHUB_WORKSPACE"))
	}
}

func save(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var b bytes.Buffer
	if err := write(&b); err != nil {
		return inFile(path, err)
	}
	return atomicfile.Write(path, b.Bytes())
}
