package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Former gives the earlier names, latest first, of some tables or of one struct's fields.
type Former map[string][]string

// Add declares that name was once called was.
func (f Former) Add(name, was string) error {
	if other, taken := f.successor(was); taken {
		return fmt.Errorf("%q is already given as the former name of %q; keep it on one", was, other)
	}
	for heir, more := name, true; more; heir, more = f.successor(heir) {
		if heir == was {
			return fmt.Errorf("%q cannot be a former name of %q, as old files would read just like new ones; choose a new name for one", was, name)
		}
	}
	f[name] = append(f[name], was)
	return nil
}

func (f Former) successor(was string) (name string, found bool) {
	for name, former := range f {
		if slices.Contains(former, was) {
			return name, true
		}
	}
	return "", false
}

// match gives today's name for each of a file's names that has changed. A file that
// has today's name is newer than the rename, so a former name may be used again.
func (f Former) match(stored map[string]bool) map[string]string {
	renamed, matched := map[string]string{}, map[string]bool{}
	// One rename may free the name that another took.
	for before := -1; before < len(renamed); {
		before = len(renamed)
		for name, former := range f {
			at := slices.IndexFunc(former, func(was string) bool { return stored[was] })
			if at >= 0 && !matched[name] && (!stored[name] || renamed[name] != "") {
				renamed[former[at]], matched[name] = name, true
			}
		}
	}
	return renamed
}

// Renames is every former name in a game.
type Renames struct {
	Tables Former `json:"tables,omitempty"`
	// Fields is keyed by table, then by the path of the struct, both as they are today.
	Fields map[string]map[string]Former `json:"fields,omitempty"`
}

// Rename is a table or field that a file knows by another path.
type Rename struct{ What, Was, Now string }

// Apply returns a file's tables under today's names, in the order that they had.
func (r Renames) Apply(old []Table) (tables []Table, renames []Rename) {
	stored := map[string]bool{}
	for _, t := range old {
		stored[t.Name] = true
	}
	renamed := r.Tables.match(stored)
	for _, t := range old {
		if name, ok := renamed[t.Name]; ok {
			renames = append(renames, Rename{"table", t.Name, name})
			t.Name = name
		}
		structs := r.Fields[t.Name]
		if len(structs) > 0 {
			t.Fields = slices.Clone(t.Fields)
		}
		// A struct sorts before those inside it, so their paths are today's by their turn.
		for _, path := range slices.Sorted(maps.Keys(structs)) {
			renames = append(renames, t.renameFields(path+".", structs[path])...)
		}
		tables = append(tables, t)
	}
	return tables, renames
}

// renameFields edits in place the paths that pass through one struct.
func (t Table) renameFields(prefix string, former Former) (renames []Rename) {
	stored := map[string]bool{}
	for _, f := range t.Fields {
		stored[fieldAfter(prefix, f.Path)] = true
	}
	renamed := former.match(stored)
	for i, f := range t.Fields {
		was := fieldAfter(prefix, f.Path)
		if name, ok := renamed[was]; ok && was != "" {
			t.Fields[i].Path = prefix + name + f.Path[len(prefix+was):]
			renames = append(renames, Rename{"field", t.Name + prefix + was, t.Name + prefix + name})
		}
	}
	return slices.Compact(renames)
}

// fieldAfter returns the name that follows prefix in a path, or "".
func fieldAfter(prefix, path string) string {
	rest, ok := strings.CutPrefix(path, prefix)
	if !ok {
		return ""
	}
	return rest[:strings.IndexAny(rest+".", ".[")]
}

// InNameOrder returns a sorted copy, as [Compare] needs.
func InNameOrder(tables []Table) []Table {
	return slices.SortedFunc(slices.Values(tables), func(a, b Table) int { return cmp.Compare(a.Name, b.Name) })
}
