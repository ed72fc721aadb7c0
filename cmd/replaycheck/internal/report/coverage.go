package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/cover"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/say"
)

// mostMisses is how many unreached things of one kind a terminal is shown.
const mostMisses = 20

// Coverage is what some replays reach, out of what there is.
type Coverage struct {
	// Statements are those that a step can run. It is nil if they could not be counted, and Uncounted then says why.
	Statements  *Tally `json:"statements"`
	Uncounted   string `json:"uncounted,omitempty"`
	Frames      Tally  `json:"frames"`
	Transitions Tally  `json:"transitions"`
	Choices     Tally  `json:"choices"`
	Options     Tally  `json:"options"`
	// Unread are the replays that could not be played, and so count for nothing.
	Unread []string `json:"unread,omitempty"`

	blocks []countedBlock
}

type countedBlock struct {
	cover.Block
	count uint64
}

// Tally is the coverage of one kind of thing.
type Tally struct {
	Reached int `json:"reached"`
	Total   int `json:"total"`
	// Percent is rounded down to a tenth, so that 100 means all.
	Percent   float64 `json:"percent"`
	Unreached []Miss  `json:"unreached"`
}

// Miss is something that was not reached: code at a place, or something with a name.
type Miss struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	EndLine int    `json:"end_line,omitempty"`
	// Name is the first line of code, or a clip, transition, choice or option.
	Name   string `json:"name"`
	Frames []int  `json:"frames,omitempty"`
}

func (m Miss) String() string {
	switch {
	case m.File != "":
		return fmt.Sprintf("%s:%d  %s", m.File, m.Line, m.Name)
	case len(m.Frames) == 1:
		return fmt.Sprintf("%s frame %d", m.Name, m.Frames[0])
	case len(m.Frames) > 1:
		return fmt.Sprintf("%s frames %s", m.Name, strings.Trim(fmt.Sprint(m.Frames), "[]"))
	}
	return m.Name
}

// Percent rounds down to a tenth. All of nothing is 100.
func Percent(reached, total int) float64 {
	if total == 0 {
		return 100
	}
	return float64(int64(reached)*1000/int64(total)) / 10
}

// NewCoverage joins what each replay reaches. program may be nil.
func NewCoverage(program *cover.Program, catalog *explore.Catalog, reaches []*explore.Reach) *Coverage {
	reached := map[explore.Feature]bool{}
	for _, r := range reaches {
		for _, f := range r.Features {
			reached[f] = true
		}
	}
	c := &Coverage{
		Frames: tally(catalog.Frames, reached), Transitions: tally(catalog.Transitions, reached),
		Choices: tally(catalog.Choices, reached), Options: tally(catalog.Options, reached),
	}
	if program == nil {
		return c
	}
	counts := make([]uint64, len(program.Blocks))
	for _, r := range reaches {
		for i, count := range r.Counts {
			counts[i] += count
		}
	}
	for _, i := range program.Steppable(counts) {
		c.blocks = append(c.blocks, countedBlock{program.Blocks[i], counts[i]})
	}
	slices.SortFunc(c.blocks, func(a, b countedBlock) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.StartLine, b.StartLine), cmp.Compare(a.StartColumn, b.StartColumn))
	})
	c.Statements = tallyStatements(c.blocks)
	return c
}

func tally(items []explore.Item, reached map[explore.Feature]bool) Tally {
	t := Tally{Total: len(items), Unreached: []Miss{}}
	for _, item := range items {
		switch last := len(t.Unreached) - 1; {
		case reached[item.Feature]:
			t.Reached++
		case item.Frame == 0:
			t.Unreached = append(t.Unreached, Miss{Name: item.Name})
		case last >= 0 && t.Unreached[last].Name == item.Name:
			t.Unreached[last].Frames = append(t.Unreached[last].Frames, item.Frame)
		default:
			t.Unreached = append(t.Unreached, Miss{Name: item.Name, Frames: []int{item.Frame}})
		}
	}
	t.Percent = Percent(t.Reached, t.Total)
	return t
}

func tallyStatements(blocks []countedBlock) *Tally {
	t := &Tally{Unreached: []Miss{}}
	for _, b := range blocks {
		t.Total += b.Statements
		if b.count > 0 {
			t.Reached += b.Statements
			continue
		}
		t.Unreached = append(t.Unreached, Place(b.Block))
	}
	t.Percent = Percent(t.Reached, t.Total)
	return t
}

// Place names a block by its first statement.
func Place(b cover.Block) Miss {
	// The text is only a help, so a file that has gone is no error.
	text, _ := os.ReadFile(b.File)
	place := Miss{File: shortPath(b.File), EndLine: b.EndLine}
	place.Line, place.Name = firstStatement(strings.Split(string(text), "\n"), b)
	return place
}

// firstStatement passes over the brace and the comments with which a block begins.
func firstStatement(lines []string, b cover.Block) (number int, text string) {
	const longest = 72
	for number = b.StartLine; number <= min(b.EndLine, len(lines)); number++ {
		text = lines[number-1]
		if number == b.StartLine {
			text = strings.TrimPrefix(text[min(b.StartColumn-1, len(text)):], "{")
		}
		if text = strings.TrimSpace(text); text != "" && !strings.HasPrefix(text, "//") {
			return number, fmt.Sprintf("%.*s", longest, text)
		}
	}
	return b.StartLine, ""
}

// shortPath is a file's path from the working folder, if it lies inside that.
func shortPath(file string) string {
	dir, _ := os.Getwd()
	dir, _ = filepath.EvalSymlinks(dir)
	if relative, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return file
}

type namedTally struct {
	Name string
	Tally
}

// tallies leaves out the kinds of which the game has none.
func (c *Coverage) tallies() []namedTally {
	all := []namedTally{
		{"statements", *cmp.Or(c.Statements, &Tally{})}, {"frames", c.Frames}, {"transitions", c.Transitions}, {"choices", c.Choices}, {"options", c.Options},
	}
	return slices.DeleteFunc(all, func(t namedTally) bool { return t.Total == 0 })
}

// WriteText writes the totals, each with what it missed.
func (c *Coverage) WriteText(out io.Writer) {
	fmt.Fprintln(out, "coverage")
	if c.Statements == nil {
		fmt.Fprintf(out, "  statements   not counted: %s\n", say.Text(c.Uncounted))
	}
	for _, t := range c.tallies() {
		fmt.Fprintf(out, "  %-11s %6.1f%%  %d of %d\n", t.Name, t.Percent, t.Reached, t.Total)
		for _, line := range say.First(t.Unreached, mostMisses, func(m Miss) string { return "not reached: " + say.Text(m.String()) }) {
			fmt.Fprintf(out, "    %s\n", line)
		}
	}
	for _, path := range c.Unread {
		fmt.Fprintf(out, "  not counted, as it cannot be played: %s\n", say.Text(path))
	}
}

// WriteProfile writes the statements in the format that "go tool cover" reads.
func (c *Coverage) WriteProfile(out io.Writer) error {
	if c.Statements == nil {
		return fmt.Errorf("statements were not counted: %s", c.Uncounted)
	}
	_, err := fmt.Fprintln(out, "mode: count")
	for _, b := range c.blocks {
		_, failed := fmt.Fprintf(out, "%s:%d.%d,%d.%d %d %d\n", b.Name, b.StartLine, b.StartColumn, b.EndLine, b.EndColumn, b.Statements, min(b.count, 1<<31-1))
		err = cmp.Or(err, failed)
	}
	return err
}
