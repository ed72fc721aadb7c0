package schema

import (
	"fmt"
	"slices"
	"strings"
)

// ChangeKind is what a change means for state saved before it.
type ChangeKind uint8

// The kinds of change.
const (
	// Added tables and fields are zero in older state.
	Added ChangeKind = iota
	// Reordered fields load as before.
	Reordered
	// Lost tables and fields were removed or retyped, so older state does not load.
	Lost
)

const absent = "absent"

// Change is one difference between two schemas.
type Change struct {
	Kind ChangeKind
	// What is "table" or "field".
	What, Path string
	// Was and Now are types, or "absent"; or for Reordered, the fields in order.
	Was, Now string
}

func (c Change) String() string {
	switch {
	case c.Kind == Added:
		return fmt.Sprintf("%s %q was added", c.What, c.Path)
	case c.Kind == Reordered:
		return fmt.Sprintf("the fields of %q were reordered", c.Path)
	case c.Now == absent:
		return fmt.Sprintf("%s %q was removed", c.What, c.Path)
	}
	return fmt.Sprintf("%s %q changed from %s to %s", c.What, c.Path, c.Was, c.Now)
}

// Compare lists what changed from old to current. Both are in name order.
func Compare(old, current []Table) []Change {
	var changes []Change
	for _, was := range old {
		if now, ok := find(current, was.Name); !ok {
			changes = append(changes, Change{Lost, "table", was.Name, was.form(), absent})
		} else if now.Singleton != was.Singleton {
			changes = append(changes, Change{Lost, "table", was.Name, was.form(), now.form()})
		} else {
			changes = append(changes, compareFields(was, now)...)
		}
	}
	for _, now := range current {
		if _, ok := find(old, now.Name); !ok {
			changes = append(changes, Change{Added, "table", now.Name, absent, now.form()})
		}
	}
	return changes
}

func compareFields(was, now Table) []Change {
	if was.SameLayout(now) {
		return nil
	}
	var changes []Change
	oldFields, newFields := was.byPath(), now.byPath()
	for _, f := range was.Fields {
		if g, ok := newFields[f.Path]; !ok {
			changes = append(changes, Change{Lost, "field", was.Name + f.Path, f.Type(), absent})
		} else if f.Type() != g.Type() {
			changes = append(changes, Change{Lost, "field", was.Name + f.Path, f.Type(), g.Type()})
		}
	}
	for _, g := range now.Fields {
		if _, ok := oldFields[g.Path]; !ok {
			changes = append(changes, Change{Added, "field", now.Name + g.Path, absent, g.Type()})
		}
	}
	if changes == nil {
		return []Change{{Reordered, "table", now.Name, was.order(), now.order()}}
	}
	return changes
}

func (t Table) form() string {
	if t.Singleton {
		return "a singleton"
	}
	return "a table"
}

func (t Table) order() string {
	paths := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		paths[i] = strings.TrimPrefix(f.Path, ".")
	}
	return "{" + strings.Join(paths, " ") + "}"
}

func find(tables []Table, name string) (Table, bool) {
	if i, ok := slices.BinarySearchFunc(tables, name, func(t Table, name string) int { return strings.Compare(t.Name, name) }); ok {
		return tables[i], true
	}
	return Table{}, false
}
