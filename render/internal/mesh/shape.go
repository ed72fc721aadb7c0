package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/sameframe/sameframe/asset"
)

// Instance is a geometry in one pose and look.
type Instance struct {
	// Geometry must have passed [Check].
	Geometry *asset.Geometry
	// Joints has the world transform of each joint if Skinned, and else one for the whole shape.
	Joints  []Matrix
	Skinned bool
	// Morphs are the weights of the geometry's morphs.
	Morphs []float32
	// Mover, if set, moves each vertex after morphing and before skinning.
	Mover Mover

	Look                 int
	Blended, DoubleSided bool
}

// Mover is a material's position stage. It works in the model's space.
type Mover interface {
	Move(position, normal [3]float32, uv [2]float32, paint [4]float32) [3]float32
}

// Check returns why a geometry cannot be drawn, or else how many joints it needs.
func Check(g *asset.Geometry) (joints int, err error) {
	type attribute struct {
		name   string
		length int
	}
	attributes := []attribute{{"Normals", len(g.Normals)}, {"UVs", len(g.UVs)}, {"Colors", len(g.Colors)}, {"Joints", len(g.Joints)}}
	for _, morph := range g.Morphs {
		attributes = append(attributes, attribute{"morph Positions", len(morph.Positions)}, attribute{"morph Normals", len(morph.Normals)})
	}
	for _, a := range attributes {
		if a.length != 0 && a.length != len(g.Positions) {
			return 0, fmt.Errorf("it has %d %s for %d Positions; give one each, or none", a.length, a.name, len(g.Positions))
		}
	}
	if len(g.Weights) != len(g.Joints) {
		return 0, fmt.Errorf("it has %d Weights for %d Joints; give one each", len(g.Weights), len(g.Joints))
	}
	if len(g.Indices)%3 != 0 || len(g.Indices) == 0 && len(g.Positions) > 0 {
		return 0, fmt.Errorf("it has %d Indices; give three for each triangle", len(g.Indices))
	}
	for i, index := range g.Indices {
		if uint64(index) >= uint64(len(g.Positions)) {
			return 0, fmt.Errorf("its Indices[%d] is %d, past its %d Positions", i, index, len(g.Positions))
		}
	}
	for i, weights := range g.Weights {
		for k, weight := range weights {
			if weight != 0 {
				joints = max(joints, int(g.Joints[i][k])+1)
			}
		}
	}
	return joints, nil
}

// joint maps positions to lens space, and normals to the world.
type joint struct {
	position [12]float32
	normal   [9]float32
}

// The sides of the view that a point can be beyond.
const (
	beyondLeft = 1 << iota
	beyondRight
	beyondTop
	beyondBottom
	beyondNear
	beyondFar
	// unusable marks a point that is not a number, or too far out to draw.
	unusable

	needsClipping = beyondNear | beyondFar | unusable
)

// point is a vertex in lens space, and on the screen from its middle.
type point struct {
	x, y, z          float32
	screenX, screenY float32
	// perspective is 1/z, or 1 if the lens is orthographic.
	perspective float32
	beyond      uint32
	// slots hold where the vertex was last written, plus 1, as part of a front and of a back.
	slots [2]int32
}

// shape is the working memory for one instance.
type shape struct {
	*asset.Geometry
	skinned, mirrored bool
	joints            []joint
	// positions and normals are the geometry's own, or the morphed copies.
	positions, normals               [][3]float32
	morphedPositions, morphedNormals [][3]float32
	points                           []point
	order                            []ordered
	sorted                           []uint32
}

func (s *shape) start(in *Instance, lens *Lens) {
	s.Geometry, s.skinned, s.joints = in.Geometry, in.Skinned, s.joints[:0]
	mirroring := 0
	for i := range in.Joints {
		var j joint
		for r, row := range lens.fromWorld.Mul(&in.Joints[i]) {
			*(*[4]float32)(j.position[4*r:]) = [4]float32{float32(row[0]), float32(row[1]), float32(row[2]), float32(row[3])}
		}
		var mirrors bool
		if j.normal, mirrors = in.Joints[i].normals(); mirrors {
			mirroring++
		} else if j.normal != [9]float32{} { // A joint scaled to nothing has no say.
			mirroring--
		}
		s.joints = append(s.joints, j)
	}
	s.mirrored = mirroring > 0
	s.morph(in)
}

func (s *shape) morph(in *Instance) {
	s.positions, s.normals = s.Positions, s.Normals
	weights := in.Morphs[:min(len(in.Morphs), len(s.Morphs))]
	if in.Mover == nil && !slices.ContainsFunc(weights, func(w float32) bool { return w != 0 }) {
		return
	}
	s.morphedPositions, s.morphedNormals = append(s.morphedPositions[:0], s.Positions...), append(s.morphedNormals[:0], s.Normals...)
	s.positions, s.normals = s.morphedPositions, s.morphedNormals
	for i, weight := range weights {
		if weight != 0 {
			addScaled(s.positions, s.Morphs[i].Positions, weight)
			addScaled(s.normals, s.Morphs[i].Normals, weight)
		}
	}
	if in.Mover != nil {
		s.move(in.Mover)
	}
}

func (s *shape) move(mover Mover) {
	normals := s.normals
	if len(normals) == 0 {
		normals = s.faceNormals()
	}
	var t traits
	for i := range s.positions {
		s.traits(&t, uint32(i))
		s.positions[i] = mover.Move(s.positions[i], normals[i], t.uv, t.color)
	}
}

// faceNormals gives each vertex of a flat shape the mean normal of its triangles.
func (s *shape) faceNormals() [][3]float32 {
	s.morphedNormals = append(s.morphedNormals[:0], make([][3]float32, len(s.positions))...)
	normals := s.morphedNormals
	for triangle := range slices.Chunk(s.Indices, 3) {
		first := widen(s.positions[triangle[0]])
		across := Cross(Sub(widen(s.positions[triangle[1]]), first), Sub(widen(s.positions[triangle[2]]), first))
		for _, i := range triangle {
			normals[i] = narrow(Add(widen(normals[i]), across))
		}
	}
	for i, sum := range normals {
		normals[i] = narrow(Unit(widen(sum), asset.Vec3{}))
	}
	return normals
}

func addScaled(sums, offsets [][3]float32, weight float32) {
	for i := range min(len(sums), len(offsets)) {
		sum, offset := &sums[i], &offsets[i]
		sum[0] += weight * offset[0]
		sum[1] += weight * offset[1]
		sum[2] += weight * offset[2]
	}
}

// frustum is a lens in the precision of vertices.
type frustum struct {
	halfWidth, halfHeight, near, far float32
	orthographic                     bool
}

func (l *Lens) frustum() frustum {
	return frustum{float32(l.HalfWidth), float32(l.HalfHeight), float32(l.Near), float32(min(l.Far, math.MaxFloat32)), l.Orthographic}
}

// maxPixel bounds a projected coordinate, so that the product of two is still a number.
const maxPixel = 1e18

// project skins every position, and returns the least and the most distance of those in range.
// Normals wait until it is known which vertices are drawn.
func (s *shape) project(view *frustum) (nearest, farthest float32) {
	s.points = slices.Grow(s.points[:0], len(s.positions))[:len(s.positions)]
	nearest, farthest = math.MaxFloat32, -math.MaxFloat32
	points, joints := s.points, s.joints
	for i := range s.positions {
		px, py, pz := s.positions[i][0], s.positions[i][1], s.positions[i][2]
		var x, y, z float32
		if s.skinned {
			weights, indices := &s.Weights[i], &s.Joints[i]
			for k, w := range weights {
				if w != 0 {
					m := &joints[indices[k]].position
					x += w * (m[0]*px + m[1]*py + m[2]*pz + m[3])
					y += w * (m[4]*px + m[5]*py + m[6]*pz + m[7])
					z += w * (m[8]*px + m[9]*py + m[10]*pz + m[11])
				}
			}
		} else {
			m := &joints[0].position
			x, y, z = m[0]*px+m[1]*py+m[2]*pz+m[3], m[4]*px+m[5]*py+m[6]*pz+m[7], m[8]*px+m[9]*py+m[10]*pz+m[11]
		}
		p := &points[i]
		p.x, p.y, p.z, p.slots = x, y, z, [2]int32{}
		if !(z >= view.near && z <= view.far) {
			p.beyond = view.outOfRange(p)
			continue
		}
		if z < nearest {
			nearest = z
		}
		if z > farthest {
			farthest = z
		}
		view.place(p)
		p.beyond = 0
		if !(p.screenX >= -view.halfWidth && p.screenX <= view.halfWidth && p.screenY >= -view.halfHeight && p.screenY <= view.halfHeight) {
			p.beyond = view.offScreen(p)
		}
	}
	return nearest, farthest
}

func (view *frustum) place(p *point) {
	p.perspective = 1
	if !view.orthographic {
		p.perspective = 1 / p.z
	}
	p.screenX, p.screenY = p.x*p.perspective, p.y*p.perspective
}

func (view *frustum) outOfRange(p *point) uint32 {
	switch {
	case !(max(abs(p.x), abs(p.y), abs(p.z)) < maxPixel):
		return unusable
	case p.z < view.near:
		return beyondNear
	}
	return beyondFar
}

func (view *frustum) offScreen(p *point) (beyond uint32) {
	if !(max(abs(p.screenX), abs(p.screenY)) < maxPixel) {
		return unusable
	}
	if p.screenX < -view.halfWidth {
		beyond = beyondLeft
	} else if p.screenX > view.halfWidth {
		beyond = beyondRight
	}
	if p.screenY < -view.halfHeight {
		beyond |= beyondTop
	} else if p.screenY > view.halfHeight {
		beyond |= beyondBottom
	}
	return beyond
}

func abs(v float32) float32 { return max(v, -v) }

// normal returns a vertex's normal in the world. The shader brings it to length 1.
func (s *shape) normal(i uint32) (x, y, z float32) {
	nx, ny, nz := s.normals[i][0], s.normals[i][1], s.normals[i][2]
	if !s.skinned {
		m := &s.joints[0].normal
		return m[0]*nx + m[1]*ny + m[2]*nz, m[3]*nx + m[4]*ny + m[5]*nz, m[6]*nx + m[7]*ny + m[8]*nz
	}
	weights, indices := &s.Weights[i], &s.Joints[i]
	for k, w := range weights {
		if w != 0 {
			m := &s.joints[indices[k]].normal
			x += w * (m[0]*nx + m[1]*ny + m[2]*nz)
			y += w * (m[3]*nx + m[4]*ny + m[5]*nz)
			z += w * (m[6]*nx + m[7]*ny + m[8]*nz)
		}
	}
	return x, y, z
}
