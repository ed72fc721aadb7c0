package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/sameframe/sameframe/internal/say"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	// Time is the sum of the cases' times.
	Time junitTime `xml:"time,attr"`
}

// junitTime is in whole milliseconds, so that what is printed adds up.
type junitTime int64

// MarshalText writes it in seconds.
func (t junitTime) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d.%03d", t/1000, t%1000), nil
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    junitTime     `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a suite for each target, with a case for each replay.
func (r *Report) WriteJUnit(out io.Writer) error {
	var suites []junitSuite
	for _, replay := range r.Replays {
		for i, result := range replay.Results {
			if i == len(suites) {
				suites = append(suites, junitSuite{Name: result.Target})
			}
			suites[i].add(&replay, result)
		}
	}
	total := junitCounts{Tests: len(r.Results()), Failures: r.Count(Diverged), Errors: r.Count(Error)}
	for _, s := range suites {
		total.Time += s.Time
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: total, Suites: suites}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func (s *junitSuite) add(replay *Replay, result Result) {
	c := junitCase{Name: say.Text(result.Replay), Class: result.Target, Time: junitTime(result.Elapsed.Round(time.Millisecond).Milliseconds())}
	switch result.Status {
	case Diverged:
		f := replay.Only(result)
		c.Failure = &junitProblem{f.Headline(), string(result.Divergence.Kind), strings.Join(f.Details(), "\n")}
		s.Failures++
	case Error:
		first, _, _ := strings.Cut(result.Message, "\n")
		c.Error = &junitProblem{say.Text(first), string(Error), say.Lines(result.Message)}
		s.Errors++
	}
	s.Tests++
	s.Time += c.Time
	s.Cases = append(s.Cases, c)
}

// WriteAnnotations writes a GitHub Actions error for each finding and each
// distinct error. Files are named relative to workspace.
func (r *Report) WriteAnnotations(out io.Writer, workspace string) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	annotate := func(path, title, message string) {
		if whole, err := filepath.Abs(path); err == nil {
			if relative, err := filepath.Rel(workspace, whole); err == nil && filepath.IsLocal(relative) {
				path = relative
			}
		}
		fmt.Fprintf(out, "::error file=%s,title=%s::%s\n",
			property.Replace(say.Text(filepath.ToSlash(path))), property.Replace(title), data.Replace(say.Lines(message)))
	}
	told := map[string]bool{"": true}
	for _, replay := range r.Replays {
		for _, f := range replay.Findings() {
			annotate(replay.Path, f.Headline(), strings.Join(f.Details(), "\n"))
		}
		for _, result := range replay.Results {
			if !told[result.Message] {
				told[result.Message] = true
				annotate(replay.Path, "not checked", result.Message)
			}
		}
	}
}
