package schema

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// Salvage is [Converter] for rows whose fields may since have been retyped. A resized
// array keeps the elements that it still has, and an integer keeps its value.
func Salvage(from, to Table, rows []byte, count int) ([]byte, error) {
	converted := NewConverter(from, to).Convert(nil, rows, count)
	fields, fromSize, toSize := to.byPath(), from.RowSize(), to.RowSize()
	for _, f := range from.Fields {
		g, kept := fields[f.Path]
		if !kept || f.Type() == g.Type() {
			continue
		}
		if f.Kind != g.Kind && (!f.Kind.plainInteger() || !g.Kind.plainInteger()) {
			return nil, fmt.Errorf("field %q changed from %s to %s", to.Name+f.Path, f.Type(), g.Type())
		}
		for element, source := range f.Offsets() {
			target, kept := g.offsetOf(f, element)
			for row := 0; kept && row < count; row++ {
				if !convertValue(converted[row*toSize+target:], g.Kind, rows[row*fromSize+source:], f.Kind) {
					return nil, fmt.Errorf("field %q holds a value that its new type %s cannot", to.Name+f.Selector(element), g.Kind)
				}
			}
		}
	}
	return converted, nil
}

func (k Kind) plainInteger() bool { return k != Bool && k != Fixed && k != Name && k != Entity }

// offsetOf finds the element with the same indexes as one of old, which has the same path.
func (f Field) offsetOf(old Field, element int) (offset int, found bool) {
	offset = f.Offset
	for i, d := range slices.Backward(old.Dims) {
		if element%d.Len >= f.Dims[i].Len {
			return 0, false
		}
		offset += element % d.Len * f.Dims[i].Stride
		element /= d.Len
	}
	return offset, true
}

// convertValue reports whether the value survived.
func convertValue(to []byte, toKind Kind, from []byte, fromKind Kind) bool {
	value := Load(from, fromKind.Size(), fromKind.Signed())
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	copy(to, word[:toKind.Size()])
	return Load(to, toKind.Size(), toKind.Signed()) == value && (toKind.Signed() == fromKind.Signed() || int64(value) >= 0)
}
