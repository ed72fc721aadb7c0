package testmodel

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// Builder gathers accessors, each with a buffer view of its own, in one buffer.
type Builder struct {
	buffer           []byte
	views, accessors []string
}

// Floats adds an accessor of a type such as VEC3, and returns its index.
func (b *Builder) Floats(kind string, values ...float32) int {
	return Add(b, kind, `"componentType": 5126`, values)
}

// Add adds an accessor of any numbers. members is JSON that has at least the component type.
func Add[T int8 | uint8 | int16 | uint16 | uint32 | float32](b *Builder, kind, members string, values []T) int {
	start := len(b.buffer)
	b.buffer, _ = binary.Append(b.buffer, binary.LittleEndian, values) // cannot fail for these types
	b.views = append(b.views, fmt.Sprintf(`{"buffer": 0, "byteOffset": %d, "byteLength": %d}`, start, len(b.buffer)-start))
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	return b.Accessor(fmt.Sprintf(`"bufferView": %d, "type": %q, "count": %d, %s`, len(b.views)-1, kind, len(values)/width, members))
}

// Accessor adds an accessor with these members and no data of its own.
func (b *Builder) Accessor(members string) int {
	b.accessors = append(b.accessors, "{"+members+"}")
	return len(b.accessors) - 1
}

// Clip returns the JSON of an animation that keys one part of one node, linearly.
func (b *Builder) Clip(name string, node int, path string, times []float32, values ...float32) string {
	kind := map[string]string{"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}[path]
	return fmt.Sprintf(`{"name": %q, "samplers": [{"input": %d, "output": %d}], "channels": [{"sampler": 0, "target": {"node": %d, "path": %q}}]}`,
		name, b.Floats("SCALAR", times...), b.Floats(kind, values...), node, path)
}

// Text returns a .gltf file with these other members, and its buffer in a data URI.
func (b *Builder) Text(members string) []byte {
	return b.json(`, "uri": "`+DataURI(b.buffer)+`"`, members)
}

// Binary is [Builder.Text] for a .glb file.
func (b *Builder) Binary(members string) []byte {
	text := b.json("", members)
	file := binary.LittleEndian.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(28+len(text)+len(b.buffer)))
	file = append(binary.LittleEndian.AppendUint32(file, uint32(len(text))), "JSON"+string(text)...)
	return append(binary.LittleEndian.AppendUint32(file, uint32(len(b.buffer))), "BIN\x00"+string(b.buffer)...)
}

func (b *Builder) json(uri, members string) []byte {
	return fmt.Appendf(nil, `{"asset": {"version": "2.0"}, "buffers": [{"byteLength": %d%s}],`+"\n"+`"bufferViews": [%s],`+"\n"+`"accessors": [%s],`+"\n%s}",
		len(b.buffer), uri, strings.Join(b.views, ", "), strings.Join(b.accessors, ", "), members)
}
