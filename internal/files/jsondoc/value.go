package jsondoc

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. Absent is that of a member the file does not have.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	List
	Object
	NotFinite // inf or nan, which only [ParseNotFinite] takes
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a string", "a list", "an object", "a number that is not finite"}[k]
}

// Value is a place in a Doc, which the file may have left out.
//
// Accessors named ...Or, and the iterators, take an absent or null value as
// the default or as empty. The others fail on one. All fail on the wrong type;
// a reader that forgives that looks at [Value.Kind] first.
//
// The zero Value is absent and has no place, so it can be read only as optional.
type Value struct {
	doc     *Doc
	index   uint32 // the node, or the nearest one above an absent value
	missing string // the first absent key on the way here
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.missing != "" || v.doc == nil {
		return Absent
	}
	switch v.doc.data[v.doc.nodes[v.index].start] {
	case '{':
		return Object
	case '[':
		return List
	case '"':
		return String
	case 't', 'f':
		return Bool
	case 'n', 'N', 'i', 'I', '-':
		if raw := v.raw(); startsNotFinite(raw) {
			return NotFinite
		} else if raw[0] == 'n' {
			return Null
		}
	}
	return Number
}

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.Kind() > Null }

// Path returns the way from the root, such as meta.frameTags[2].to. It takes
// time linear in the file, so it is for messages.
func (v Value) Path() string {
	if v.missing != "" {
		return joinKey(v.doc.path(v.index), v.missing)
	}
	return v.doc.path(v.index)
}

// Errorf returns an [*Error] at this value, without noting it in the Doc.
func (v Value) Errorf(format string, args ...any) error {
	return v.doc.errorAt(int(v.doc.nodes[v.index].start), v.Path(), fmt.Errorf(format, args...))
}

// Fail notes a mistake at this value, unless the Doc already has one. The format may use %w.
func (v Value) Fail(format string, args ...any) {
	if v.doc.err == nil {
		v.doc.err = v.Errorf(format, args...)
	}
}

// Warn notes a warning at this value.
func (v Value) Warn(format string, args ...any) {
	if len(v.doc.warnings) == MaxWarnings {
		v.doc.unlisted++
		return
	}
	v.doc.warnings = append(v.doc.warnings, v.Errorf(format, args...).Error())
}

// Need fails unless the value is of the given kind, and returns it: Need(List).Items() is a required list.
func (v Value) Need(kind Kind) Value {
	v.is(kind)
	return v
}

func (v Value) is(kind Kind) bool {
	if v.Kind() == kind {
		return true
	}
	v.Want(kind.String())
	return false
}

// Want fails with what should be here and what is.
func (v Value) Want(what string) {
	switch {
	case v.doc.err != nil:
	case v.missing != "":
		v.Fail("is missing; add it")
	default:
		v.Fail("want %s, found %s", what, v)
	}
}

// String describes the value briefly and safely, for messages. [Value.Text] reads a string.
func (v Value) String() string {
	switch kind := v.Kind(); kind {
	case String:
		return fmt.Sprintf("%.80q", v.doc.unquoted(v.index))
	case Number, Bool, NotFinite:
		return fmt.Sprintf("%.40s", v.raw())
	default:
		return kind.String()
	}
}

func (v Value) raw() []byte {
	n := v.doc.nodes[v.index]
	return v.doc.data[n.start:n.end]
}

// Get returns an object's member. The last of a repeated key wins; with no
// exact match, letter case is ignored. Any member of an absent value is absent.
// It takes time linear in the object's members.
func (v Value) Get(key string) Value {
	if v.missing != "" || v.doc == nil {
		return v
	}
	var exact, folded uint32
	if v.Exists() && v.is(Object) {
		d := v.doc
		for i, end := v.index+1, d.nodes[v.index].end; i < end; i = d.after(i + 1) {
			if name := d.unquoted(i); string(name) == key {
				exact = i + 1
			} else if exact == 0 && len(name) == len(key) && bytes.EqualFold(name, []byte(key)) {
				folded = i + 1
			}
		}
	}
	switch {
	case exact != 0:
		return Value{doc: v.doc, index: exact}
	case folded != 0:
		return Value{doc: v.doc, index: folded}
	case key == "":
		key = " "
	}
	return Value{doc: v.doc, index: v.index, missing: key}
}

// Len returns the number of items or members, and 0 for any other kind.
func (v Value) Len() int {
	kind, count := v.Kind(), 0
	if kind != List && kind != Object {
		return 0
	}
	for i, end := v.index+1, v.doc.nodes[v.index].end; i < end; i = v.doc.after(i) {
		count++
	}
	if kind == Object {
		return count / 2
	}
	return count
}

// Items ranges over a list. Like the other iterators it ends once the Doc has an error.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.Exists() || !v.is(List) {
			return
		}
		d := v.doc
		for n, i := 0, v.index+1; i < d.nodes[v.index].end && d.err == nil; n, i = n+1, d.after(i) {
			if !yield(n, Value{doc: d, index: i}) {
				return
			}
		}
	}
}

// First returns the first item of a list, or else the zero Value. It notes no mistake, and works after one.
func (v Value) First() Value {
	if v.Kind() != List || v.doc.nodes[v.index].end == v.index+1 {
		return Value{}
	}
	return Value{doc: v.doc, index: v.index + 1}
}

// Entries ranges over an object in file order, repeated keys included.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.Exists() || !v.is(Object) {
			return
		}
		d := v.doc
		for i := v.index + 1; i < d.nodes[v.index].end && d.err == nil; i = d.after(i + 1) {
			if !yield(d.text(i), Value{doc: d, index: i + 1}) {
				return
			}
		}
	}
}

// Members ranges over an object in file order. A repeated key comes once, in
// its first place and with its last value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		last := map[string]uint32{}
		for key, member := range v.Entries() {
			last[key] = member.index
		}
		for key := range v.Entries() {
			if index, first := last[key]; first {
				delete(last, key)
				if !yield(key, Value{doc: v.doc, index: index}) {
					return
				}
			}
		}
	}
}

// Unknown ranges over the entries whose keys are not among known, in any letter case.
func (v Value) Unknown(known ...string) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, member := range v.Entries() {
			isKey := func(name string) bool { return strings.EqualFold(name, key) }
			if !slices.ContainsFunc(known, isKey) && !yield(key, member) {
				return
			}
		}
	}
}

// Only fails on a member that is not among known, since that is usually a typo, and returns v.
func (v Value) Only(known ...string) Value {
	for _, member := range v.Unknown(known...) {
		member.Fail("unknown member; want one of %s", strings.Join(known, ", "))
	}
	return v
}

// Text returns a required string.
func (v Value) Text() string {
	if !v.is(String) {
		return ""
	}
	return v.doc.text(v.index)
}

// TextOr returns an optional string.
func (v Value) TextOr(fallback string) string {
	if !v.Exists() {
		return fallback
	}
	return v.Text()
}

// Label returns text that nothing depends on, so a value of another type is just no text.
func (v Value) Label() string {
	if v.Kind() != String {
		return ""
	}
	return v.Text()
}

// Keyword is [Value.Label] for one of a format's fixed words, in any letter case.
func (v Value) Keyword() string { return strings.ToLower(strings.TrimSpace(v.Label())) }

// Bool returns a required boolean.
func (v Value) Bool() bool { return v.is(Bool) && v.raw()[0] == 't' }

// BoolOr returns an optional boolean.
func (v Value) BoolOr(fallback bool) bool {
	if !v.Exists() {
		return fallback
	}
	return v.Bool()
}

// Size is the bytes of the file from the start of a value that exists to that of whatever follows it.
func (v Value) Size() int {
	end := len(v.doc.data)
	if next := int(v.doc.after(v.index)); next < len(v.doc.nodes) {
		end = int(v.doc.nodes[next].start)
	}
	return end - int(v.doc.nodes[v.index].start)
}

// AppendJSON appends the value as strict, compact JSON, with members and numbers as written.
func (v Value) AppendJSON(out []byte) []byte {
	switch kind := v.Kind(); kind {
	case Absent:
		return append(out, "null"...)
	case String:
		return AppendQuoted(out, v.doc.unquoted(v.index))
	case NotFinite:
		return AppendNotFinite(out, v.raw())
	case List, Object:
		opener, closer, separators := byte('['), byte(']'), ",,"
		if kind == Object {
			opener, closer, separators = '{', '}', ",:"
		}
		// Room for the value as written spares copying a large one over and over.
		out = append(slices.Grow(out, v.Size()), opener)
		for n, i := 0, v.index+1; i < v.doc.nodes[v.index].end; n, i = n+1, v.doc.after(i) {
			if n > 0 {
				out = append(out, separators[n%2])
			}
			out = Value{doc: v.doc, index: i}.AppendJSON(out)
		}
		return append(out, closer)
	}
	return append(out, v.raw()...)
}

// AppendQuoted escapes only what it must, where encoding/json would make six bytes of each < and &.
func AppendQuoted(out, text []byte) []byte {
	out = append(slices.Grow(out, len(text)+2), '"')
	for _, c := range text {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}
