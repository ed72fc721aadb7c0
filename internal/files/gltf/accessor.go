package gltf

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// component is glTF's code for a type of number.
type component int

const (
	signed8    component = 5120
	unsigned8  component = 5121
	signed16   component = 5122
	unsigned16 component = 5123
	unsigned32 component = 5125
	float      component = 5126
)

// size is in bytes, and 0 for a code that glTF lacks.
func (c component) size() int64 {
	switch c {
	case signed8, unsigned8:
		return 1
	case signed16, unsigned16:
		return 2
	case unsigned32, float:
		return 4
	}
	return 0
}

func (c component) unsigned() bool { return c == unsigned8 || c == unsigned16 || c == unsigned32 }

// at returns the first number of data: a float's bits, or an integer extended to 32 bits.
func (c component) at(data []byte) uint32 {
	switch c {
	case signed8:
		return uint32(int8(data[0]))
	case unsigned8:
		return uint32(data[0])
	case signed16:
		return uint32(int16(binary.LittleEndian.Uint16(data)))
	case unsigned16:
		return uint32(binary.LittleEndian.Uint16(data))
	}
	return binary.LittleEndian.Uint32(data)
}

type view struct {
	buffer               int
	offset, size, stride int64
}

// run is a list of elements in a view, checked to lie inside it. With no view it is all zeros.
type run struct {
	view                  *view
	component             component
	offset, stride, count int64
	width                 int // numbers in an element
}

type accessor struct {
	run
	source     jsondoc.Value
	kind       string // such as VEC3
	normalized bool
	// The elements that a sparse accessor replaces, and their values.
	sparseIndices, sparseValues run
}

func size(v jsondoc.Value) int64   { return int64(v.IntIn(0, math.MaxInt32)) }
func offset(v jsondoc.Value) int64 { return int64(v.Get("byteOffset").IntInOr(0, math.MaxInt32, 0)) }

// readAccessors checks every range against the sizes that the file declares, and reads no buffer.
func (f *File) readAccessors(root jsondoc.Value) {
	for _, v := range root.Get("buffers").Items() {
		f.buffers = append(f.buffers, buffer{source: v, size: size(v.Get("byteLength"))})
	}
	for _, v := range root.Get("bufferViews").Items() {
		w := view{index(v.Get("buffer"), len(f.buffers), "buffer"), offset(v), size(v.Get("byteLength")), int64(v.Get("byteStride").IntInOr(0, 252, 0))}
		if w.buffer != None && w.offset+w.size > f.buffers[w.buffer].size {
			v.Fail("ends at byte %d, past the %d of buffer %d; export the model again", w.offset+w.size, f.buffers[w.buffer].size, w.buffer)
		}
		f.views = append(f.views, w)
	}
	widths := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
	for _, v := range root.Get("accessors").Items() {
		a := accessor{source: v, kind: strings.ToUpper(v.Get("type").Keyword()), normalized: v.Get("normalized").BoolOr(false)}
		if widths[a.kind] == 0 {
			v.Get("type").Want("SCALAR, VEC2, VEC3, VEC4, MAT2, MAT3 or MAT4")
		}
		a.run = f.readRun(v, readComponent(v), widths[a.kind], size(v.Get("count")))
		if sparse := v.Get("sparse"); sparse.Exists() {
			count, indices, values := int64(sparse.Get("count").IntIn(0, int(a.count))), sparse.Get("indices"), sparse.Get("values")
			indices.Get("bufferView").Need(jsondoc.Number)
			values.Get("bufferView").Need(jsondoc.Number)
			a.sparseIndices = f.readRun(indices, readComponent(indices), 1, count)
			a.sparseValues = f.readRun(values, a.component, a.width, count)
			if !a.sparseIndices.component.unsigned() {
				indices.Get("componentType").Want("an unsigned type: 5121, 5123 or 5125")
			}
		}
		f.accessors = append(f.accessors, a)
	}
}

func readComponent(v jsondoc.Value) component {
	c := component(v.Get("componentType").Int())
	if c.size() == 0 {
		v.Get("componentType").Want("5120, 5121, 5122, 5123, 5125 or 5126")
	}
	return c
}

func (f *File) readRun(v jsondoc.Value, c component, width int, count int64) run {
	element := c.size() * int64(width)
	r := run{component: c, offset: offset(v), stride: element, count: count, width: width}
	i := optionalIndex(v.Get("bufferView"), len(f.views), "buffer view")
	if i == None || count == 0 {
		return r
	}
	if r.view = &f.views[i]; r.view.stride != 0 {
		r.stride = r.view.stride
	}
	if r.stride < element {
		v.Fail("has elements of %d bytes, but buffer view %d steps by %d; export the model again", element, i, r.stride)
	}
	if end := r.offset + (count-1)*r.stride + element; end > r.view.size {
		v.Fail("ends at byte %d, past the %d of buffer view %d; export the model again", end, r.view.size, i)
	}
	return r
}

// accessor follows a reference to an accessor of one of the kinds. It is nil after a failure.
func (f *File) accessor(reference jsondoc.Value, kinds ...string) *accessor {
	i := index(reference, len(f.accessors), "accessor")
	if f.doc.Err() != nil {
		return nil
	}
	a := &f.accessors[i]
	if !slices.Contains(kinds, a.kind) {
		reference.Fail("accessor %d is %s; want %s", i, a.kind, strings.Join(kinds, " or "))
		return nil
	}
	return a
}

// spend counts numbers against the limit, before room is made for them.
func (f *File) spend(place jsondoc.Value, numbers int64) bool {
	f.afford(place, numbers)
	f.numbers += numbers
	return f.doc.Err() == nil
}

// afford fails unless so many more numbers would be within the limit.
func (f *File) afford(place jsondoc.Value, numbers int64) {
	if f.numbers+numbers > maxNumbers {
		place.Fail("takes the model past the limit of %d numbers; simplify or split it", maxNumbers)
	}
}

// words returns an accessor's numbers as [component.at] gives them, all finite. It is nil after a failure.
func (f *File) words(a *accessor) []uint32 {
	if a == nil || !f.spend(a.source, a.count*int64(a.width)) {
		return nil
	}
	words, indices, values := f.decode(a.run), f.decode(a.sparseIndices), f.decode(a.sparseValues)
	for i, at := range indices {
		if int64(at) >= a.count {
			a.source.Get("sparse").Get("indices").Fail("entry %d replaces element %d of only %d; export the model again", i, at, a.count)
			return nil
		}
		copy(words[int(at)*a.width:], values[i*a.width:(i+1)*a.width])
	}
	if a.component == float {
		if i := slices.IndexFunc(words, func(w uint32) bool { return w&exponentMask == exponentMask }); i >= 0 {
			a.source.Fail("element %d is NaN or infinite; mend it in the editor", i/a.width)
		}
	}
	if f.doc.Err() != nil {
		return nil
	}
	return words
}

func (f *File) decode(r run) []uint32 {
	words := make([]uint32, r.count*int64(r.width))
	if r.view == nil {
		return words
	}
	data, step := f.bytesOf(r.view), int(r.component.size())
	if data == nil {
		return words
	}
	for element := range int(r.count) {
		from := data[r.offset+int64(element)*r.stride:]
		for i := range r.width {
			words[element*r.width+i] = r.component.at(from[i*step:])
		}
	}
	return words
}

// ratio returns an integer word as a fraction, which is whole unless the accessor is normalised.
func (a *accessor) ratio(word uint32) (num, den int64) {
	num, den = int64(word), 1<<(8*a.component.size())-1
	if !a.component.unsigned() {
		num, den = int64(int32(word)), den/2
	}
	if !a.normalized {
		return num, 1
	}
	return max(num, -den), den
}
