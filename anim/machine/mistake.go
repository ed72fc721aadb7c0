package machine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// place is a way into a definition, in the file's terms: keys and list indexes.
type place []any

func at(steps ...any) place { return steps }

func (p place) in(steps ...any) place { return slices.Concat(p, steps) }

func (p place) wrong(format string, args ...any) *mistake {
	return &mistake{p, fmt.Errorf(format, args...)}
}

func (p place) String() string {
	var b strings.Builder
	for _, step := range p {
		if key, ok := step.(string); ok {
			fmt.Fprintf(&b, ".%.100s", say.Text(key))
		} else {
			fmt.Fprintf(&b, "[%d]", step)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// find follows the way as far as the file has it.
func (p place) find(v jsondoc.Value) jsondoc.Value {
	for _, step := range p {
		key, isKey := step.(string)
		if isKey && v.Kind() == jsondoc.Object {
			v = v.Get(key)
		} else if v.Kind() == jsondoc.List {
			for i, item := range v.Items() {
				if i == step {
					v = item
					break
				}
			}
		}
	}
	return v
}

// mistake is a fault in a definition, which a file can give a line to.
type mistake struct {
	place place
	err   error
}
