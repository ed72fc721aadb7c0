package sheetfile

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// place takes what is wrong with one part of a file. A JSON value is one, and knows its line.
type place interface {
	Fail(format string, args ...any)
	Warn(format string, args ...any)
}

// notes is the place of a whole file: it holds the first mistake, and the warnings.
type notes struct {
	label    string
	err      error
	warnings []string
	unlisted int
}

func (n *notes) Fail(format string, args ...any) {
	if n.err == nil {
		n.err = fmt.Errorf("%s: %w", n.label, fmt.Errorf(format, args...))
	}
}

func (n *notes) Warn(format string, args ...any) {
	n.keep(n.label + ": " + fmt.Sprintf(format, args...))
}

func (n *notes) keep(warning string) {
	if len(n.warnings) == jsondoc.MaxWarnings {
		n.unlisted++
	} else {
		n.warnings = append(n.warnings, warning)
	}
}

func (n *notes) listed() []string {
	if n.unlisted == 0 {
		return n.warnings
	}
	return append(n.warnings, fmt.Sprintf("%s: %s warnings", n.label, say.More(n.unlisted)))
}
