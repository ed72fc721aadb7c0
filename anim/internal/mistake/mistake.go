// Package mistake says what is wrong with a spec and where that would be in its
// file, so that Go and JSON definitions share one set of checks.
package mistake

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// Place is a way into a definition, in the file's terms: string keys and int list indexes.
type Place []any

// At returns the place that steps lead to.
func At(steps ...any) Place { return steps }

// In returns a place further in.
func (p Place) In(steps ...any) Place { return slices.Concat(p, steps) }

// Wrong returns a mistake at this place. The format may use %w.
func (p Place) Wrong(format string, args ...any) *Mistake {
	return &Mistake{p, fmt.Errorf(format, args...)}
}

func (p Place) String() string {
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

// Find follows the way as far as the file has it.
func (p Place) Find(v jsondoc.Value) jsondoc.Value {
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

// Mistake is a fault in a definition.
type Mistake struct {
	Place Place
	Err   error
}

// Under moves a mistake found in a part to where that part is, and returns it.
func (m *Mistake) Under(steps ...any) *Mistake {
	m.Place = At(steps...).In(m.Place...)
	return m
}

// FailAt notes the mistake in v's document, following its place from v.
func (m *Mistake) FailAt(v jsondoc.Value) { m.Place.Find(v).Fail("%w", m.Err) }
