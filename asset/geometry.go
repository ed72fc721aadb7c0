package asset

import "image"

// Geometry is a shape made of triangles. Each list that is not empty has one
// entry for each of Positions.
type Geometry struct {
	Positions [][3]float32
	// Normals point outward. With none, each triangle is flat.
	Normals [][3]float32
	// UVs run from (0, 0) at a texture's top left corner to (1, 1).
	UVs [][2]float32
	// Colors are sRGB, with straight alpha. With none, all are white.
	Colors [][4]float32
	// Joints index a [Skeleton]. Each vertex's Weights sum to 1, and any zeros come last.
	Joints  [][4]uint16
	Weights [][4]float32
	// Indices has three for each triangle, counter-clockwise seen from its front.
	Indices []uint32
	Morphs  []Morph
}

// Morph is what a weight of 1 adds to each vertex. Either list may be empty.
type Morph struct{ Positions, Normals [][3]float32 }

// Wrap is what a texture shows outside 0 to 1.
type Wrap uint8

// The ways to wrap.
const (
	WrapRepeat Wrap = iota
	WrapClamp
	WrapMirror
)

// Surface is how a shape is coloured. The zero Surface is white and opaque.
type Surface struct {
	// Texture and EmissiveTexture may be nil.
	Texture, EmissiveTexture *Handle[image.Image]
	// Tint multiplies Texture, and is white if zero. Emissive multiplies
	// EmissiveTexture, and is added after lighting. Both are sRGB.
	Tint, Emissive Color
	// Transparent blends by alpha. Otherwise a pixel is solid, or is left out if
	// its alpha is below AlphaCutoff.
	Transparent bool
	AlphaCutoff float64
	// DoubleSided draws the backs of triangles too.
	DoubleSided bool
	// Wrap is for u, then v.
	Wrap [2]Wrap
	// Nearest shows texels as squares, in place of filtering between them.
	Nearest bool
}
