package asset

import (
	"errors"
	"fmt"
	"math"

	"github.com/sameframe/sameframe/internal/files/scenedoc"
)

const (
	maxSegments      = 256
	maxSubdivisions  = 5
	maxShapeVertices = 1 << 20 // in one pack
)

// shapeCache makes the shapes that a pack's documents describe, each once.
type shapeCache struct {
	made     map[string]*Geometry
	vertices int
}

func (c *shapeCache) get(source scenedoc.Value) (*Geometry, error) {
	recipe := string(source.AppendCanonical(nil))
	if g := c.made[recipe]; g != nil {
		return g, nil
	}
	if c.vertices >= maxShapeVertices {
		return nil, fmt.Errorf("the pack's shapes are past the limit of %d vertices; use fewer segments", maxShapeVertices)
	}
	g, err := makeShape(source)
	if err != nil {
		return nil, err
	}
	if c.made == nil {
		c.made = map[string]*Geometry{}
	}
	c.made[recipe], c.vertices = g, c.vertices+len(g.Positions)
	return g, nil
}

// makeShape makes a shape about the origin, with y as its axis.
func makeShape(source scenedoc.Value) (*Geometry, error) {
	var err error
	size := func(key string, fallback float64) float64 { return math.Abs(source.Get(key).FloatOr(fallback)) }
	count := func(key string, least, fallback, most int) int {
		n := math.Round(source.Get(key).FloatOr(float64(fallback)))
		if n > float64(most) {
			err = fmt.Errorf("%s is above the limit of %d; lower it", key, most)
			return least
		}
		return max(int(n), least)
	}
	x, y, z, radius := size("width", 1)/2, size("height", 1)/2, size("depth", 1)/2, size("radius", 0.5)
	segments := count("segments", 3, 32, maxSegments)
	s := &shape{}
	switch kind := source.Get("kind").Keyword(); kind {
	case "cube":
		s.cube(point{x, y, z})
	case "plane":
		s.face(point{}, point{x, 0, 0}, point{0, 0, z}, point{0, 1, 0}, count("widthSegments", 1, 1, maxSegments), count("depthSegments", 1, 1, maxSegments))
	case "circle":
		s.disc(radius, 0, 1, segments)
	case "cylinder":
		s.side(radius, radius, y, segments)
		s.disc(radius, y, 1, segments)
		s.disc(radius, -y, -1, segments)
	case "cone":
		s.side(0, radius, y, segments)
		s.disc(radius, -y, -1, segments)
	case "uvsphere":
		s.ring(0, radius, math.Pi, segments, count("rings", 2, max(segments/2, 2), maxSegments))
	case "torus":
		s.ring(radius, size("tube", 0.2), 2*math.Pi, count("radialSegments", 3, segments, maxSegments), count("tubularSegments", 3, max(segments/2, 3), maxSegments))
	case "icosphere":
		// An icosahedron has about five edges round it, and each subdivision doubles them.
		s.icosphere(radius, count("subdivisions", 0, min(int(math.Log2(float64(segments)/5)), maxSubdivisions), maxSubdivisions))
	case "":
		err = errors.New("its source has no kind")
	default:
		err = fmt.Errorf("its kind %.80q is not one of gltf, cube, plane, circle, uvSphere, icoSphere, cylinder, cone and torus", kind)
	}
	return (*Geometry)(s), err
}

type point [3]float64

func (p point) plus(q point) point    { return point{p[0] + q[0], p[1] + q[1], p[2] + q[2]} }
func (p point) times(k float64) point { return point{p[0] * k, p[1] * k, p[2] * k} }
func (p point) narrow() [3]float32    { return [3]float32{float32(p[0]), float32(p[1]), float32(p[2])} }

func (p point) unit() point {
	return p.times(1 / max(math.Sqrt(p[0]*p[0]+p[1]*p[1]+p[2]*p[2]), math.SmallestNonzeroFloat32))
}

// shape is a geometry being made.
type shape Geometry

func (s *shape) vertex(at, normal point, u, v float64) {
	s.Positions, s.Normals = append(s.Positions, at.narrow()), append(s.Normals, normal.narrow())
	s.UVs = append(s.UVs, [2]float32{float32(u), float32(v)})
}

// grid adds a surface of quads. Seen from its front, u runs right and v down, each from 0 to 1.
func (s *shape) grid(columns, rows int, vertex func(u, v float64)) {
	first := uint32(len(s.Positions))
	for row := range rows + 1 {
		for column := range columns + 1 {
			vertex(float64(column)/float64(columns), float64(row)/float64(rows))
			if row < rows && column < columns {
				top := first + uint32(row*(columns+1)+column)
				bottom := top + uint32(columns) + 1
				s.Indices = append(s.Indices, top, bottom, bottom+1, top, bottom+1, top+1)
			}
		}
	}
}

// face adds a rectangle. right and down go from its middle to its edges.
func (s *shape) face(middle, right, down, normal point, columns, rows int) {
	s.grid(columns, rows, func(u, v float64) { s.vertex(middle.plus(right.times(2*u-1)).plus(down.times(2*v-1)), normal, u, v) })
}

// cube gives each face the whole texture, upright on the four sides.
func (s *shape) cube(half point) {
	sized := func(p point) point { return point{p[0] * half[0], p[1] * half[1], p[2] * half[2]} }
	for _, sign := range []float64{1, -1} {
		for _, f := range [][3]point{
			{{0, 0, sign}, {sign, 0, 0}, {0, -1, 0}},
			{{sign, 0, 0}, {0, 0, -sign}, {0, -1, 0}},
			{{0, sign, 0}, {1, 0, 0}, {0, 0, sign}},
		} {
			s.face(sized(f[0]), sized(f[1]), sized(f[2]), f[0], 1, 1)
		}
	}
}

// around returns the level direction that is u of a turn from +x, anticlockwise from above.
func around(u float64) point {
	sin, cos := math.Sincos(2 * math.Pi * math.Mod(u, 1))
	return point{cos, 0, -sin}
}

// disc adds a level circle that faces up, or down if facing is -1.
func (s *shape) disc(radius, y, facing float64, segments int) {
	s.grid(segments, 1, func(u, v float64) {
		out := around(u * facing).times(v)
		s.vertex(out.times(radius).plus(point{0, y, 0}), point{0, facing, 0}, (1+out[0])/2, (1+out[2]*facing)/2)
	})
}

// side adds the wall of a cylinder or a cone, given its radius at each end.
func (s *shape) side(top, bottom, halfHeight float64, segments int) {
	s.grid(segments, 1, func(u, v float64) {
		out := around(u)
		at := out.times(top + (bottom-top)*v).plus(point{0, halfHeight * (1 - 2*v), 0})
		s.vertex(at, out.times(2*halfHeight).plus(point{0, bottom - top, 0}).unit(), u, v)
	})
}

// ring sweeps an arc of a tube, from its top, round a level circle. Half a tube round no circle is a sphere.
func (s *shape) ring(radius, tube, arc float64, segments, rows int) {
	s.grid(segments, rows, func(u, v float64) {
		sin, cos := math.Sincos(arc * v)
		normal := around(u).times(sin).plus(point{0, cos, 0})
		s.vertex(around(u).times(radius).plus(normal.times(tube)), normal, u, v)
	})
}

// icosphere starts from an icosahedron with a corner at each pole, and two rings of five between.
func (s *shape) icosphere(radius float64, subdivisions int) {
	corner := func(tenths int) point {
		return around(float64(tenths) / 10).times(2).plus(point{0, float64(1 - tenths%2*2), 0}).unit()
	}
	for i := 0; i < 10; i += 2 {
		a, b, c, d := corner(i), corner(i+1), corner(i+2), corner(i+3)
		for _, face := range [][3]point{{{0, 1, 0}, a, c}, {a, b, c}, {c, b, d}, {b, {0, -1, 0}, d}} {
			s.subdivide(face, radius, subdivisions)
		}
	}
}

func (s *shape) subdivide(t [3]point, radius float64, times int) {
	if times > 0 {
		ab, bc, ca := t[0].plus(t[1]).unit(), t[1].plus(t[2]).unit(), t[2].plus(t[0]).unit()
		for _, part := range [][3]point{{t[0], ab, ca}, {ab, t[1], bc}, {ca, bc, t[2]}, {ab, bc, ca}} {
			s.subdivide(part, radius, times-1)
		}
		return
	}
	turns := func(p point) float64 { return math.Atan2(-p[2], p[0]) / (2 * math.Pi) }
	middle := math.Mod(turns(t[0].plus(t[1]).plus(t[2]))+1, 1)
	for _, p := range t {
		// Each corner takes the u nearest the middle's, so that no triangle spans the texture's seam.
		u := middle
		if p[0] != 0 || p[2] != 0 {
			u += math.Remainder(turns(p)-middle, 1)
		}
		s.Indices = append(s.Indices, uint32(len(s.Positions)))
		s.vertex(p.times(radius), p, u, math.Acos(min(max(p[1], -1), 1))/math.Pi)
	}
}
