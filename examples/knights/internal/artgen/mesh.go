package main

import "math"

// mesh is coloured triangles. It has no normals, so it is shaded flat.
type mesh struct {
	positions [][3]float32
	colors    [][4]uint16
	joints    [][4]uint8
	weights   [][4]uint8
	indices   []uint16
}

// pen adds shapes to a mesh. Its methods return a changed copy.
type pen struct {
	*mesh
	origin vec
	axes   rotation
	rgb    uint32
	bone   bone
}

func (m *mesh) pen() pen { return pen{mesh: m, axes: upright()} }

func (p pen) at(x, y, z float64) pen {
	p.origin = p.origin.add(p.axes.apply(vec{x, y, z}))
	return p
}

func (p pen) turn(axis int, degrees float64) pen {
	p.axes = p.axes.mul(rotate(axis, degrees))
	return p
}

func (p pen) color(rgb uint32) pen {
	p.rgb = rgb
	return p
}

// ring is a cross-section of a loft: its height, its half-widths along x and z, and
// its shift along x. slack is the share of it that follows the bone's parent.
type ring struct{ y, halfX, halfZ, x, slack float64 }

func r(y, halfX, halfZ float64) ring { return ring{y: y, halfX: halfX, halfZ: halfZ} }

func (g ring) shift(x float64) ring {
	g.x = x
	return g
}

func (g ring) loose(slack float64) ring {
	g.slack = slack
	return g
}

// loft joins rings, from the lowest up, into a closed shape. It is darker toward
// its foot, which stands in for shadows.
func (p pen) loft(sides int, rings ...ring) {
	first := len(p.positions)
	for i, g := range rings {
		for side := range sides {
			sin, cos := math.Sincos((float64(side) + 0.5) * 2 * math.Pi / float64(sides))
			flats := math.Cos(math.Pi / float64(sides))
			p.vertex(vec{g.x + g.halfX*cos/flats, g.y, g.halfZ * sin / flats}, 0.8+0.2*float64(i)/float64(len(rings)-1), g.slack)
		}
	}
	corner := func(ring, side int) uint16 { return uint16(first + ring*sides + side%sides) }
	for side := range sides {
		for i := range len(rings) - 1 {
			p.indices = append(p.indices, corner(i, side), corner(i+1, side), corner(i, side+1), corner(i, side+1), corner(i+1, side), corner(i+1, side+1))
		}
		if last := len(rings) - 1; side > 1 {
			p.indices = append(p.indices, corner(0, 0), corner(0, side-1), corner(0, side), corner(last, 0), corner(last, side), corner(last, side-1))
		}
	}
}

// box is centred on the pen.
func (p pen) box(x, y, z float64) { p.loft(4, r(-y/2, x/2, z/2), r(y/2, x/2, z/2)) }

// spike stands on the pen.
func (p pen) spike(sides int, radius, height float64) {
	p.loft(sides, r(0, radius, radius), r(height, 0, 0))
}

// ball is centred on the pen.
func (p pen) ball(radius float64) {
	p.loft(6, r(-radius, radius/2, radius/2), r(-radius/3, radius, radius), r(radius/3, radius, radius), r(radius, radius/2, radius/2))
}

func (p pen) vertex(local vec, shade, slack float64) {
	p.positions = append(p.positions, rounded(p.at(local[0], local[1], local[2]).origin))
	color := [4]uint16{3: math.MaxUint16}
	for channel := range 3 {
		// glTF's vertex colours are linear.
		srgb := shade * float64(p.rgb>>(16-8*channel)&0xff) / 255
		color[channel] = uint16(math.Round(math.Pow((srgb+0.055)/1.055, 2.4) * math.MaxUint16))
	}
	p.colors = append(p.colors, color)
	joints, weights := [4]uint8{uint8(p.bone)}, [4]uint8{255}
	if share := uint8(math.Round(slack * 255)); share > 0 {
		joints[1], weights = uint8(parents[p.bone]), [4]uint8{255 - share, share}
	}
	p.joints, p.weights = append(p.joints, joints), append(p.weights, weights)
}

// rounded keeps the last bits of a sine out of the files.
func rounded(v vec) (near [3]float32) {
	for i := range v {
		near[i] = float32(int64(math.Round(v[i]*4096))) / 4096
	}
	return near
}
