// Package layout converts between Go values and their canonical bytes.
//
// It is the only package that uses unsafe. A type is compiled once; hashes,
// snapshots and diffs all go through the result, so none can miss a field.
package layout

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/sameframe/sameframe/internal/state/schema"
)

// Special names the kind of a type that files write in a way of its own, or
// returns "".
type Special func(reflect.Type) schema.Kind

// Layout is the compiled form of T.
type Layout[T any] struct{ Plan }

// Plan is the part of a [Layout] that serves code that does not know the type.
type Plan struct {
	fields []schema.Field
	former map[string]schema.Former
	// spans run from memory to canonical bytes.
	spans []schema.Span
	// words are the integers to reverse on a big-endian machine.
	words []word
	// moves cover spans in sizes that the processor moves at once.
	moves        []schema.Span
	size, memory int
	passRows     int
	// verbatim is true if rows in memory are their own canonical bytes.
	verbatim bool
}

type word struct{ at, size int }

// Compile checks that T is plain data and plans its conversion. Errors name
// fields as selectors on root.
func Compile[T any](root string, special Special) (*Layout[T], error) {
	t := reflect.TypeFor[T]()
	if t.Size() > 8*schema.MaxRowSize {
		return nil, tooLarge(root)
	}
	c := compiler{root: root, special: special, former: map[string]schema.Former{}}
	size, err := c.describe(t, "", 0)
	if err != nil {
		return nil, err
	}
	if size > schema.MaxRowSize {
		return nil, tooLarge(root)
	}
	if err := (schema.Table{Name: root, Fields: c.fields}).Check(); err != nil {
		return nil, err
	}
	c.place(t, 0)
	l := &Layout[T]{Plan{fields: c.fields, former: c.former, spans: c.spans, size: size, memory: int(t.Size())}}
	l.moves, l.passRows = planMoves(l.spans, l.size, l.memory), 1+passBytes/max(1, l.memory)
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		l.words = c.words
	}
	l.verbatim = l.size == l.memory && l.words == nil
	return l, nil
}

func tooLarge(root string) error {
	return fmt.Errorf("%s: one row holds more than %d bytes; spread it over several entities", root, schema.MaxRowSize)
}

// Fields is the schema of T.
func (l *Layout[T]) Fields() []schema.Field { return l.fields }

// Size is the bytes in one canonical row.
func (l *Layout[T]) Size() int { return l.size }

type compiler struct {
	root    string
	special Special
	fields  []schema.Field
	former  map[string]schema.Former
	spans   []schema.Span
	words   []word
	placed  int
}

// describe adds the fields of t, which starts at a canonical offset, and returns its canonical size.
func (c *compiler) describe(t reflect.Type, path string, offset int) (int, error) {
	if kind := c.kindOf(t); kind != "" {
		c.fields = append(c.fields, schema.Field{Path: path, Kind: kind, Offset: offset})
		return kind.Size(), nil
	}
	switch t.Kind() {
	case reflect.Array:
		first := len(c.fields)
		stride, err := c.describe(t.Elem(), path+"[]", offset)
		if t.Len() == 0 {
			c.fields = c.fields[:first]
		}
		for i := first; i < len(c.fields); i++ {
			c.fields[i].Dims = slices.Insert(c.fields[i].Dims, 0, schema.Dim{Len: t.Len(), Stride: stride})
		}
		return stride * t.Len(), err
	case reflect.Struct:
		size := 0
		for f := range t.Fields() {
			if err := c.readTag(f, path); err != nil {
				return 0, fmt.Errorf("%s%s.%s: %w", c.root, path, f.Name, err)
			}
			if f.Name == "_" {
				continue
			}
			n, err := c.describe(f.Type, path+"."+f.Name, offset+size)
			if err != nil {
				return 0, err
			}
			size += n
		}
		return size, nil
	}
	return 0, fmt.Errorf("%s%s has type %s, which state cannot hold: %s", c.root, path, t, advice(t.Kind()))
}

// place maps every integer of t, which starts at a memory offset, to the next canonical bytes.
func (c *compiler) place(t reflect.Type, offset int) {
	kind := c.kindOf(t)
	switch {
	case t.Size() == 0:
	case kind != "" && t.Kind() != reflect.Struct:
		size := kind.Size()
		c.spans = schema.AppendSpan(c.spans, schema.Span{From: offset, To: c.placed, Len: size})
		if size > 1 {
			c.words = append(c.words, word{c.placed, size})
		}
		c.placed += size
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			c.place(t.Elem(), offset+i*int(t.Elem().Size()))
		}
	default:
		for f := range t.Fields() {
			if f.Name != "_" {
				c.place(f.Type, offset+int(f.Offset))
			}
		}
	}
}

func (c *compiler) kindOf(t reflect.Type) schema.Kind {
	if kind := c.special(t); kind != "" {
		return kind
	}
	// The plain kinds are spelled as reflect spells them.
	if kind := schema.Kind(t.Kind().String()); kind.Size() > 0 {
		return kind
	}
	return ""
}

func advice(kind reflect.Kind) string {
	switch kind {
	case reflect.Int, reflect.Uint, reflect.Uintptr:
		return "its width differs between machines; use a sized integer such as int32 or uint64"
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return "floats round differently between machines; use fixed.Num"
	case reflect.String:
		return "use a sim.Name from Game.Name, or a byte array"
	case reflect.Slice:
		return "copies would share it; use an array and a count, or an entity for each element"
	case reflect.Map:
		return "its order is random and copies would share it; use an array, or a table of its own"
	case reflect.Pointer, reflect.UnsafePointer:
		return "copies would share what it points to; use the value itself, or a sim.Entity"
	}
	return "use a sized integer or a sim.Name to choose between cases"
}
