package scene

import (
	"iter"

	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Value is a field of a document. One that is missing, or of another type, reads as the fallback.
type Value scenedoc.Value

// Exists reports whether the field is there and not null.
func (v Value) Exists() bool { return scenedoc.Value(v).Exists() }

// Get returns an object's member. With no exact match, letter case is ignored.
func (v Value) Get(key string) Value { return Value(scenedoc.Value(v).Get(key)) }

// Items ranges over a list.
func (v Value) Items() iter.Seq2[int, Value] { return wrapped(scenedoc.Value(v).Items()) }

// Members ranges over an object, in the order of its keys.
func (v Value) Members() iter.Seq2[string, Value] { return wrapped(scenedoc.Value(v).Members()) }

func wrapped[K any](values iter.Seq2[K, scenedoc.Value]) iter.Seq2[K, Value] {
	return func(yield func(K, Value) bool) {
		values(func(key K, value scenedoc.Value) bool { return yield(key, Value(value)) })
	}
}

// NumOr returns a number, as [fixed.Parse] reads it.
func (v Value) NumOr(fallback fixed.Num) fixed.Num { return scenedoc.Value(v).NumOr(fallback) }

// IntOr returns a whole number.
func (v Value) IntOr(fallback int64) int64 { return scenedoc.Value(v).IntOr(fallback) }

// TextOr returns a string.
func (v Value) TextOr(fallback string) string { return scenedoc.Value(v).TextOr(fallback) }

// BoolOr returns a boolean.
func (v Value) BoolOr(fallback bool) bool { return scenedoc.Value(v).BoolOr(fallback) }

// Vec3Or returns a vector written as [x, y, z] or as {x, y, z}. A part that is left out is the fallback's.
func (v Value) Vec3Or(fallback fixed.Vec3) fixed.Vec3 {
	parts := [3]Value{v.Get("x"), v.Get("y"), v.Get("z")}
	for i, item := range v.Items() {
		if i < len(parts) {
			parts[i] = item
		}
	}
	return fixed.Vec3{X: parts[0].NumOr(fallback.X), Y: parts[1].NumOr(fallback.Y), Z: parts[2].NumOr(fallback.Z)}
}
