package schema

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Load reads one element, sign-extending it if signed.
func Load(b []byte, size int, signed bool) uint64 {
	var v uint64
	switch size {
	case 1:
		v = uint64(b[0])
	case 2:
		v = uint64(binary.LittleEndian.Uint16(b))
	case 4:
		v = uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
	if signed {
		unused := 64 - 8*size
		return uint64(int64(v<<unused) >> unused)
	}
	return v
}

// Span is a run of bytes that moves from one place in a row to another.
type Span struct{ From, To, Len int }

// AppendSpan adds s, joining it to the last span where they touch on both sides.
func AppendSpan(spans []Span, s Span) []Span {
	if n := len(spans); n > 0 {
		if last := &spans[n-1]; last.From+last.Len == s.From && last.To+last.Len == s.To {
			last.Len += s.Len
			return spans
		}
	}
	return append(spans, s)
}

// Converter rewrites rows from one schema to another, matching fields by path.
type Converter struct {
	spans            []Span
	fromSize, toSize int
}

// NewConverter plans the conversion. Fields that from lacks become zero.
func NewConverter(from, to Table) *Converter {
	var elements []Span
	for f, t := range from.Shared(to) {
		targets := t.Offsets()
		for i, source := range f.Offsets() {
			elements = append(elements, Span{From: source, To: targets[i], Len: f.Kind.Size()})
		}
	}
	slices.SortFunc(elements, func(a, b Span) int { return cmp.Compare(a.To, b.To) })
	c := &Converter{fromSize: from.RowSize(), toSize: to.RowSize()}
	for _, s := range elements {
		c.spans = AppendSpan(c.spans, s)
	}
	return c
}

// Convert returns count converted rows, in buffer if it is large enough.
func (c *Converter) Convert(buffer, rows []byte, count int) []byte {
	buffer = slices.Grow(buffer[:0], count*c.toSize)[:count*c.toSize]
	clear(buffer)
	for i := range count {
		from, to := rows[i*c.fromSize:], buffer[i*c.toSize:]
		for _, s := range c.spans {
			copy(to[s.To:s.To+s.Len], from[s.From:])
		}
	}
	return buffer
}
