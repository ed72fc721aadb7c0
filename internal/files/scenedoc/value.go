package scenedoc

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Value is a place in a document, which the file may have left out. One of the
// wrong type reads as the fallback. Only Warn and Typed write anything, so the
// rest are safe for concurrent use.
type Value struct{ json jsondoc.Value }

// Exists reports whether the value is there and not null.
func (v Value) Exists() bool { return v.json.Exists() }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool { return v.json.Kind() == jsondoc.Number }

// Get returns an object's member.
func (v Value) Get(key string) Value {
	if v.json.Kind() != jsondoc.Object {
		return Value{}
	}
	return Value{v.json.Get(key)}
}

// Typed is Get for a loader: it warns of a member of another type, and gives none.
func (v Value) Typed(key string, kind jsondoc.Kind) Value {
	member := v.Get(key)
	if member.Exists() && member.json.Kind() != kind {
		member.Warn("want %v, found %s; using the default", kind, member.json)
		return Value{}
	}
	return member
}

// Warn notes a warning at a value that is in the file, while that is being loaded.
func (v Value) Warn(format string, args ...any) { v.json.Warn(format, args...) }

// Items ranges over a list.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.json.Kind() == jsondoc.List {
			v.json.Items()(func(i int, item jsondoc.Value) bool { return yield(i, Value{item}) })
		}
	}
}

// Members ranges over an object in the order of its keys, so that the file's order decides nothing.
func (v Value) Members() iter.Seq2[string, Value] {
	type member struct {
		key, folded string
		value       Value
	}
	return func(yield func(string, Value) bool) {
		if v.json.Kind() != jsondoc.Object {
			return
		}
		var members []member
		for key, value := range v.json.Members() {
			members = append(members, member{key, strings.ToLower(key), Value{value}})
		}
		// Keys that differ only in case stay in order, since Get can tell which came last.
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.folded, b.folded) })
		for _, m := range members {
			if !yield(m.key, m.value) {
				return
			}
		}
	}
}

func (v Value) num() (fixed.Num, bool) {
	if !v.IsNumber() {
		return 0, false
	}
	n, err := fixed.Parse(v.json.Number())
	return n, err == nil
}

// NumOr returns a number that fixed point can hold.
func (v Value) NumOr(fallback fixed.Num) fixed.Num {
	if n, ok := v.num(); ok {
		return n
	}
	return fallback
}

// IntOr returns a whole number.
func (v Value) IntOr(fallback int64) int64 {
	if n, ok := v.num(); ok && n%fixed.One == 0 {
		return int64(n.Floor())
	}
	if v.IsNumber() {
		if n, err := strconv.ParseInt(v.json.Number(), 10, 64); err == nil {
			return n
		}
	}
	return fallback
}

// FloatOr is NumOr for what is only shown.
func (v Value) FloatOr(fallback float64) float64 {
	if _, ok := v.num(); ok {
		return v.json.Float()
	}
	return fallback
}

// TextOr returns a string.
func (v Value) TextOr(fallback string) string {
	if v.json.Kind() != jsondoc.String {
		return fallback
	}
	return v.json.Text()
}

// Keyword returns one of the format's fixed words, in lower case.
func (v Value) Keyword() string { return v.json.Keyword() }

// BoolOr returns a boolean.
func (v Value) BoolOr(fallback bool) bool {
	if v.json.Kind() != jsondoc.Bool {
		return fallback
	}
	return v.json.Bool()
}

// JSON returns the value as written, without its spacing.
func (v Value) JSON() []byte { return v.json.AppendJSON(nil) }

// AppendCanonical appends text that is the same for values that read the same,
// however they were saved. Each box and component starts a line, so that a
// report can show the one that changed. Replays hold its digest: keep it stable.
func (v Value) AppendCanonical(out []byte) []byte {
	switch n, isNum := v.num(); {
	case isNum:
		return append(out, n.String()...)
	case v.json.Kind() == jsondoc.Object:
		out = append(out, '{')
		for key, member := range v.Members() {
			// Unlike Quote, this does not depend on Go's tables of printable characters.
			out = append(strconv.AppendQuoteToASCII(out, key), ':')
			out = append(member.AppendCanonical(out), ',')
		}
		return append(out, '}')
	case v.json.Kind() == jsondoc.List:
		out = append(out, '[')
		for _, item := range v.Items() {
			if item.json.Kind() == jsondoc.Object {
				out = append(out, '\n')
			}
			out = append(item.AppendCanonical(out), ',')
		}
		return append(out, ']')
	}
	return v.json.AppendJSON(out)
}
