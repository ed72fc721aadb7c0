// Package schema describes the canonical bytes of a row: its fields in
// declaration order, little-endian, with no padding.
//
// A schema is plain data that travels in snapshots and replays, so rows can be
// read, compared and converted without the Go type that made them.
package schema

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Limits on one row.
const (
	MaxRowSize = 1 << 20
	MaxFields  = 4096
	MaxDims    = 16
	maxPath    = 1024
)

// Kind is the type of a field's elements, as files spell it.
type Kind string

// The kinds of element.
const (
	Bool   Kind = "bool"
	Int8   Kind = "int8"
	Int16  Kind = "int16"
	Int32  Kind = "int32"
	Int64  Kind = "int64"
	Uint8  Kind = "uint8"
	Uint16 Kind = "uint16"
	Uint32 Kind = "uint32"
	Uint64 Kind = "uint64"
	Fixed  Kind = "fixed"
	Name   Kind = "name"
	Entity Kind = "entity"
)

// Size is the bytes in one element, or 0 for an unknown kind.
func (k Kind) Size() int {
	switch k {
	case Bool, Int8, Uint8:
		return 1
	case Int16, Uint16:
		return 2
	case Int32, Uint32, Name:
		return 4
	case Int64, Uint64, Fixed, Entity:
		return 8
	}
	return 0
}

// Signed reports whether elements are two's complement.
func (k Kind) Signed() bool {
	return k == Int8 || k == Int16 || k == Int32 || k == Int64 || k == Fixed
}

// Dim is one array that a field lies within.
type Dim struct {
	Len    int `msgpack:"len"`
	Stride int `msgpack:"stride"`
}

// Field is one leaf of a row. Inside arrays it stands for every element.
type Field struct {
	// Path is the Go selector with its indexes left empty: ".Boxes[].W".
	// It is "" for a row that is a single number.
	Path   string `msgpack:"path"`
	Kind   Kind   `msgpack:"kind"`
	Offset int    `msgpack:"offset"`
	Dims   []Dim  `msgpack:"dims,omitempty"`
}

// Count is the number of elements in one row.
func (f Field) Count() int {
	count := 1
	for _, d := range f.Dims {
		count *= d.Len
	}
	return count
}

// Offsets lists where each element starts in a row, last index fastest.
func (f Field) Offsets() []int {
	offsets := make([]int, f.Count())
	for i := range offsets {
		offsets[i] = f.Offset
		rest := i
		for _, d := range slices.Backward(f.Dims) {
			offsets[i] += rest % d.Len * d.Stride
			rest /= d.Len
		}
	}
	return offsets
}

// Selector is the path of the element at a position of [Field.Offsets].
func (f Field) Selector(element int) string {
	path, count := f.Path, f.Count()
	for _, d := range f.Dims {
		count /= d.Len
		path = strings.Replace(path, "[]", "["+strconv.Itoa(element/count%d.Len)+"]", 1)
	}
	return path
}

// Type spells the field's type, such as "[4]int16".
func (f Field) Type() string {
	var b strings.Builder
	for _, d := range f.Dims {
		fmt.Fprintf(&b, "[%d]", d.Len)
	}
	return b.String() + string(f.Kind)
}

// Table is the schema of a table or singleton.
type Table struct {
	Name      string  `msgpack:"name"`
	Singleton bool    `msgpack:"singleton,omitempty"`
	Fields    []Field `msgpack:"fields"`
}

// RowSize is the bytes in one canonical row.
func (t Table) RowSize() int {
	size := 0
	for _, f := range t.Fields {
		size += f.Count() * f.Kind.Size()
	}
	return size
}

// SameLayout reports whether rows of both tables have the same bytes and meaning.
func (t Table) SameLayout(other Table) bool {
	return t.Singleton == other.Singleton && slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool {
		return a.Path == b.Path && a.Kind == b.Kind && a.Offset == b.Offset && slices.Equal(a.Dims, b.Dims)
	})
}

// Shared yields, in t's order, the fields that both tables have with one type.
func (t Table) Shared(other Table) iter.Seq2[Field, Field] {
	return func(yield func(Field, Field) bool) {
		theirs := other.byPath()
		for _, f := range t.Fields {
			if g, ok := theirs[f.Path]; ok && f.Type() == g.Type() && !yield(f, g) {
				return
			}
		}
	}
}

func (t Table) byPath() map[string]Field {
	fields := make(map[string]Field, len(t.Fields))
	for _, f := range t.Fields {
		fields[f.Path] = f
	}
	return fields
}

// Check refuses a schema from a file that could index outside its own rows.
func (t Table) Check() error {
	if len(t.Fields) > MaxFields {
		return fmt.Errorf("table %q has %d fields; the limit is %d", t.Name, len(t.Fields), MaxFields)
	}
	if len(t.byPath()) != len(t.Fields) {
		return fmt.Errorf("table %q has a field twice", t.Name)
	}
	var size, reach int64
	for _, f := range t.Fields {
		if len(f.Path) > maxPath {
			return fmt.Errorf("field %.80q… has a path of %d bytes; the limit is %d", t.Name+f.Path, len(f.Path), maxPath)
		}
		bytes, end, err := f.extent()
		if err != nil {
			return fmt.Errorf("field %q: %w", t.Name+f.Path, err)
		}
		size, reach = size+bytes, max(reach, end)
	}
	if size > MaxRowSize || reach > size {
		return fmt.Errorf("table %q has fields outside its rows", t.Name)
	}
	return nil
}

func (f Field) extent() (bytes, end int64, err error) {
	bytes = int64(f.Kind.Size())
	if bytes == 0 {
		return 0, 0, fmt.Errorf("unknown type %q", f.Kind)
	}
	if f.Offset < 0 || f.Offset > MaxRowSize || len(f.Dims) > MaxDims || strings.Count(f.Path, "[]") != len(f.Dims) {
		return 0, 0, errors.New("impossible position, or arrays nested too deeply")
	}
	end = int64(f.Offset) + bytes
	for _, d := range f.Dims {
		if d.Len < 1 || d.Len > MaxRowSize || d.Stride < 1 || d.Stride > MaxRowSize || bytes*int64(d.Len) > MaxRowSize {
			return 0, 0, errors.New("impossible array size")
		}
		bytes *= int64(d.Len)
		end += int64(d.Len-1) * int64(d.Stride)
	}
	return bytes, end, nil
}
