// Package testmodel writes small glTF files for tests.
package testmodel

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
)

// Accessor is elements of one glTF type, such as VEC3.
type Accessor struct {
	kind      string
	component int
	words     []uint32
}

// Of returns an accessor of floats.
func Of(kind string, values ...float32) Accessor {
	a := Accessor{kind: kind, component: 5126}
	for _, v := range values {
		a.words = append(a.words, math.Float32bits(v))
	}
	return a
}

// Indices returns an accessor of unsigned integers.
func Indices(values ...uint32) Accessor { return Accessor{"SCALAR", 5125, values} }

// File returns a .gltf file with the given JSON members, and the accessors embedded and numbered from 0.
func File(members string, accessors ...Accessor) string {
	widths := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
	var (
		data    []byte
		entries []string
	)
	for _, a := range accessors {
		entries = append(entries, fmt.Sprintf(`{"bufferView": 0, "byteOffset": %d, "componentType": %d, "type": %q, "count": %d}`,
			len(data), a.component, a.kind, len(a.words)/widths[a.kind]))
		data, _ = binary.Append(data, binary.LittleEndian, a.words) // Integers always encode.
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, %s,
"accessors": [%s],
"bufferViews": [{"buffer": 0, "byteLength": %d}],
"buffers": [{"byteLength": %[3]d, "uri": %q}]}`, members, strings.Join(entries, ",\n"), len(data), DataURI(data))
}

// DataURI embeds bytes.
func DataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// PNG encodes a picture.
func PNG(picture image.Image) []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.Bytes()
}
