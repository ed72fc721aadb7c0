// Package testmodel writes small glTF files for tests.
package testmodel

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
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
	var b Builder
	for _, a := range accessors {
		Add(&b, a.kind, fmt.Sprint(`"componentType": `, a.component), a.words)
	}
	return string(b.Text(members))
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
