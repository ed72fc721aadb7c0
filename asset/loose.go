package asset

import (
	"iter"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// These readers serve the formats in which a value of the wrong type takes its default.

// member is Get for a value that may not be an object.
func member(v jsondoc.Value, key string) jsondoc.Value {
	if v.Kind() != jsondoc.Object {
		return jsondoc.Value{}
	}
	return v.Get(key)
}

func looseFloat(v jsondoc.Value, fallback float64) float64 {
	if v.Kind() == jsondoc.Number {
		if f, err := strconv.ParseFloat(v.Number(), 64); err == nil {
			return f
		}
	}
	if v.Exists() {
		v.Warn("want a number, found %s; using %v", v, fallback)
	}
	return fallback
}

func looseBool(v jsondoc.Value, fallback bool) bool {
	if v.Kind() == jsondoc.Bool {
		return v.Bool()
	}
	if v.Exists() {
		v.Warn("want true or false, found %s; using %v", v, fallback)
	}
	return fallback
}

func looseItems(v jsondoc.Value) iter.Seq2[int, jsondoc.Value] {
	if v.Kind() != jsondoc.List {
		v = jsondoc.Value{}
	}
	return v.Items()
}

// warnedItems is looseItems with a warning for what is not a list.
func warnedItems(v jsondoc.Value, want string) iter.Seq2[int, jsondoc.Value] {
	if v.Exists() && v.Kind() != jsondoc.List {
		v.Warn("want %s, found %s; ignored", want, v)
	}
	return looseItems(v)
}

// looseObject returns an object that should have only the known members. Anything else warns, and reads as absent.
func looseObject(v jsondoc.Value, known ...string) jsondoc.Value {
	if v.Kind() == jsondoc.Object {
		warnUnknown(v, known...)
		return v
	}
	if v.Exists() {
		v.Warn("want an object {%s}, found %s; using the defaults", strings.Join(known, ", "), v)
	}
	return jsondoc.Value{}
}

// warnUnknown warns of each member that is not among known, if v is an object.
func warnUnknown(v jsondoc.Value, known ...string) {
	if v.Kind() != jsondoc.Object {
		return
	}
	for _, unknown := range v.Unknown(known...) {
		unknown.Warn("unknown member, ignored; want one of %s", strings.Join(known, ", "))
	}
}
