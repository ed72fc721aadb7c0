package mesh

import (
	"slices"

	"github.com/sameframe/sameframe/asset"
)

// Instance is a geometry in one pose and look.
type Instance struct {
	// Geometry must pass [Check], and if Skinned have joints and weights, all within Joints.
	Geometry *asset.Geometry
	// Joints has the world transform of each joint if Skinned, and else one for the whole shape.
	Joints  []Matrix
	Skinned bool
	// PoseID, if not 0, is the same only for instances with the same Joints, which are then prepared once.
	PoseID uint64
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

// joint maps positions to lens space, and normals to the world.
type joint struct {
	position [12]float32
	normal   [9]float32
}

// shape is the working memory for one instance.
type shape struct {
	*asset.Geometry
	skinned, mirrored bool
	poseID            uint64
	joints            []joint
	// positions and normals are the geometry's own, or the morphed copies.
	positions, normals               [][3]float32
	morphedPositions, morphedNormals [][3]float32
	points                           []point
	// kept has a key for each corner of some triangles that are drawn: twice its
	// vertex, plus 1 if it is seen from the back. fresh has those not yet written.
	kept, fresh []uint32
	// slots holds, by key, 1 more than where the vertex was last written.
	slots  []int32
	order  []ordered
	sorted []uint32
}

func (s *shape) start(in *Instance, lens *Lens) {
	s.Geometry, s.skinned = in.Geometry, in.Skinned
	if in.PoseID == 0 || in.PoseID != s.poseID {
		s.prepareJoints(in, lens)
	}
	s.morph(in)
}

func (s *shape) prepareJoints(in *Instance, lens *Lens) {
	s.poseID, s.joints = in.PoseID, s.joints[:0]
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

// skin puts every position in lens space. Normals wait until it is known which vertices are drawn.
func (s *shape) skin() {
	s.points = slices.Grow(s.points[:0], len(s.positions))[:len(s.positions)]
	points, joints := s.points, s.joints
	positions := s.positions[:len(points)]
	if !s.skinned {
		m := &joints[0].position
		for i := range points {
			p, x, y, z := &points[i], positions[i][0], positions[i][1], positions[i][2]
			p.x, p.y, p.z = m[0]*x+m[1]*y+m[2]*z+m[3], m[4]*x+m[5]*y+m[6]*z+m[7], m[8]*x+m[9]*y+m[10]*z+m[11]
		}
		return
	}
	weights, indices := s.Weights[:len(points)], s.Joints[:len(points)]
	for i := range points {
		px, py, pz := positions[i][0], positions[i][1], positions[i][2]
		weights, indices := &weights[i], &indices[i]
		w, m := weights[0], &joints[indices[0]].position
		x := w * (m[0]*px + m[1]*py + m[2]*pz + m[3])
		y := w * (m[4]*px + m[5]*py + m[6]*pz + m[7])
		z := w * (m[8]*px + m[9]*py + m[10]*pz + m[11])
		for k := 1; k < 4 && weights[k] > 0; k++ {
			w, m = weights[k], &joints[indices[k]].position
			x += w * (m[0]*px + m[1]*py + m[2]*pz + m[3])
			y += w * (m[4]*px + m[5]*py + m[6]*pz + m[7])
			z += w * (m[8]*px + m[9]*py + m[10]*pz + m[11])
		}
		p := &points[i]
		p.x, p.y, p.z = x, y, z
	}
}

// normal returns a vertex's normal in the world. The shader brings it to length 1.
func (s *shape) normal(i uint32) (x, y, z float32) {
	nx, ny, nz := s.normals[i][0], s.normals[i][1], s.normals[i][2]
	if !s.skinned {
		m := &s.joints[0].normal
		return m[0]*nx + m[1]*ny + m[2]*nz, m[3]*nx + m[4]*ny + m[5]*nz, m[6]*nx + m[7]*ny + m[8]*nz
	}
	weights, indices, joints := &s.Weights[i], &s.Joints[i], s.joints
	for k := 0; k < 4 && weights[k] > 0; k++ {
		w, m := weights[k], &joints[indices[k]].normal
		x += w * (m[0]*nx + m[1]*ny + m[2]*nz)
		y += w * (m[3]*nx + m[4]*ny + m[5]*nz)
		z += w * (m[6]*nx + m[7]*ny + m[8]*nz)
	}
	return x, y, z
}
