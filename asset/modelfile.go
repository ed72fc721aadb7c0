package asset

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/say"
)

// modelImages is how many images of [Options.MaxPixels] may be inside one model, since few bytes can claim many pixels.
const modelImages = 4

func (j *job) readModel(request modelRequest) (*Model, error) {
	data, err := j.read()
	if err != nil {
		return nil, err
	}
	file, err := gltf.Parse(j.path, data, j.readFile)
	if err != nil {
		return nil, err
	}
	shapes, err := file.Shapes()
	j.warnings = append(j.warnings, file.Warnings()...)
	if err != nil {
		return nil, err
	}
	m := newModel(file, shapes)
	shown, err := shownNodes(file.Rig, request.node)
	if err != nil {
		return nil, err
	}
	pictures := make([]*Handle[image.Image], len(shapes.Images))
	if !request.untextured {
		if err := j.readPictures(pictures, shapes, usedImages(shown, file.Rig, shapes)); err != nil {
			return nil, err
		}
	}
	geometries := map[*gltf.Primitive]*Geometry{}
	for _, i := range shown {
		node := &file.Rig.Nodes[i]
		mesh := &shapes.Meshes[node.Mesh]
		for k := range mesh.Primitives {
			p := &mesh.Primitives[k]
			if geometries[p] == nil {
				geometries[p] = newGeometry(p, request.shading)
			}
			part := Part{Name: node.Name, Node: i, Geometry: geometries[p]}
			if node.Name == fmt.Sprint("#", i) {
				part.Name = mesh.Name
			}
			if p.Material != gltf.None {
				material := &shapes.Materials[p.Material]
				part.Material, part.Surface = material.Name, newSurface(material, pictures)
			} else {
				part.Surface.Tint = Color{1, 1, 1, 1}
			}
			if node.Skin != gltf.None && p.Joints != nil {
				part.Skeleton = m.Skeletons[node.Skin]
			}
			m.Parts = append(m.Parts, part)
		}
	}
	return m, nil
}

// newModel returns a model with all but its parts.
func newModel(file *gltf.File, shapes *gltf.Shapes) *Model {
	m := &Model{rig: file.Rig, Clips: map[string]Clip{}}
	for i, n := range file.Rig.Nodes {
		m.Nodes = append(m.Nodes, Node{
			Name: n.Name, Parent: n.Parent, Children: n.Children, Transform: n.Rest,
			HasMesh: n.Mesh != gltf.None, Skinned: n.Mesh != gltf.None && n.Skin != gltf.None, morphWeights: shapes.Weights[i],
		})
	}
	for _, skin := range file.Skins {
		m.Skeletons = append(m.Skeletons, &Skeleton{Name: skin.Name, Joints: skin.Joints, InverseBinds: skin.InverseBinds})
	}
	for i, clip := range file.Rig.Clips {
		m.Clips[clip.Name] = Clip{Duration: anim.Time(clip.Duration), index: i}
	}
	return m
}

// shownNodes returns the nodes with a mesh in the file's scene, or else in the subtree of that name.
func shownNodes(rig *gltf.Rig, subtree string) (shown []int, err error) {
	inside, found := make([]bool, len(rig.Nodes)), subtree == ""
	for _, i := range rig.Order {
		if n := &rig.Nodes[i]; subtree == "" {
			inside[i] = n.InScene
		} else {
			inside[i] = n.Name == subtree || n.Parent != gltf.None && inside[n.Parent]
			found = found || inside[i]
		}
	}
	var names []string
	for i, n := range rig.Nodes {
		names = append(names, n.Name)
		if inside[i] && n.Mesh != gltf.None {
			shown = append(shown, i)
		}
	}
	if !found {
		return nil, fmt.Errorf("there is no node %q; its nodes are %s", subtree, say.Known(names))
	}
	return shown, nil
}

// usedImages returns the images that some nodes show, each once.
func usedImages(nodes []int, rig *gltf.Rig, shapes *gltf.Shapes) (used []int) {
	seen := map[int]bool{gltf.None: true}
	for _, node := range nodes {
		for _, p := range shapes.Meshes[rig.Nodes[node].Mesh].Primitives {
			if p.Material == gltf.None {
				continue
			}
			m := &shapes.Materials[p.Material]
			for _, i := range [...]int{m.Texture.Image, m.EmissiveTexture.Image} {
				if !seen[i] {
					seen[i], used = true, append(used, i)
				}
			}
		}
	}
	return used
}

// readPictures fills in the pictures that are used. Those in files of their own are shared through the cache.
func (j *job) readPictures(pictures []*Handle[image.Image], shapes *gltf.Shapes, used []int) error {
	pixels, limit := int64(0), modelImages*int64(j.loader.options.MaxPixels)
	for _, i := range used {
		source := &shapes.Images[i]
		if source.Path != "" {
			pictures[i] = j.loader.Image(source.Path)
		} else if config, _, err := imagehead.Config(bytes.NewReader(source.Data)); err == nil {
			if pixels += int64(config.Width) * int64(config.Height); pixels > limit {
				return source.Place.Errorf("the model's images together are %w: the limit is %d pixels; shrink them", ErrTooLarge, limit)
			}
		}
	}
	for _, i := range used {
		var (
			source  = &shapes.Images[i]
			picture image.Image
			err     error
		)
		if source.Path != "" {
			_, err = await(j, pictures[i])
		} else if picture, err = j.decodePicture(source.Data); err == nil {
			pictures[i] = Of(fmt.Sprintf("%s#images[%d]", j.path, i), picture)
		}
		if err != nil {
			return source.Place.Errorf("%w", err)
		}
	}
	return nil
}

func newSurface(m *gltf.Material, pictures []*Handle[image.Image]) Surface {
	// An alpha of exactly 0 could make the zero Tint, which is white.
	alpha := max(clamp01(float64(m.Color[3])), math.SmallestNonzeroFloat32)
	s := Surface{
		Tint:        Color{toSRGB(m.Color[0]), toSRGB(m.Color[1]), toSRGB(m.Color[2]), alpha},
		Emissive:    Color{toSRGB(m.Emissive[0]), toSRGB(m.Emissive[1]), toSRGB(m.Emissive[2]), 1},
		Transparent: m.Alpha == gltf.Blend, DoubleSided: m.DoubleSided,
	}
	if m.Alpha == gltf.Mask {
		s.AlphaCutoff = float64(m.Cutoff)
	}
	sampler := m.EmissiveTexture
	if sampler.Image != gltf.None {
		if s.EmissiveTexture = pictures[sampler.Image]; s.EmissiveTexture == nil {
			s.Emissive = Color{A: 1} // The factor alone would light up the whole part.
		}
	}
	if m.Texture.Image != gltf.None {
		sampler, s.Texture = m.Texture, pictures[m.Texture.Image]
	}
	wraps := [...]Wrap{gltf.Repeat: WrapRepeat, gltf.Clamp: WrapClamp, gltf.Mirror: WrapMirror}
	s.Wrap, s.Nearest = [2]Wrap{wraps[sampler.WrapU], wraps[sampler.WrapV]}, sampler.Nearest
	return s
}

func toSRGB(linear float32) float64 {
	switch v := clamp01(float64(linear)); {
	case v <= 0.0031308:
		return 12.92 * v
	case v < 1:
		return 1.055*math.Pow(v, 1/2.4) - 0.055
	}
	return 1
}

// newGeometry takes over a primitive's lists.
func newGeometry(p *gltf.Primitive, shading Shading) *Geometry {
	g := &Geometry{Positions: p.Positions, Normals: p.Normals, UVs: p.UVs, Colors: p.Colors, Joints: p.Joints, Weights: p.Weights, Indices: p.Indices}
	for i, c := range g.Colors {
		g.Colors[i] = [4]float32{float32(toSRGB(c[0])), float32(toSRGB(c[1])), float32(toSRGB(c[2])), min(max(c[3], 0), 1)}
	}
	for i := range g.Weights {
		putZerosLast(&g.Joints[i], &g.Weights[i])
	}
	for _, target := range p.Targets {
		if shading != ShadingAuto {
			target.Normals = nil
		}
		g.Morphs = append(g.Morphs, Morph(target))
	}
	switch shading {
	case ShadingFlat:
		g.Normals = nil
	case ShadingSmooth:
		g.Normals = smoothNormals(g)
	}
	return g
}

// putZerosLast lets skinning stop at a vertex's first unused influence.
func putZerosLast(joints *[4]uint16, weights *[4]float32) {
	used := 0
	for i, weight := range weights {
		if weight > 0 {
			joints[used], joints[i], weights[used], weights[i] = joints[i], joints[used], weight, weights[used]
			used++
		}
	}
}

// smoothNormals averages the faces that meet at each position, the larger counting for more.
func smoothNormals(g *Geometry) [][3]float32 {
	sums := map[[3]float32][3]float64{}
	for i := 0; i < len(g.Indices); i += 3 {
		corners := [...][3]float32{g.Positions[g.Indices[i]], g.Positions[g.Indices[i+1]], g.Positions[g.Indices[i+2]]}
		var u, v [3]float64
		for axis := range u {
			u[axis], v[axis] = float64(corners[1][axis])-float64(corners[0][axis]), float64(corners[2][axis])-float64(corners[0][axis])
		}
		for _, corner := range corners {
			sum := sums[corner]
			sums[corner] = [3]float64{sum[0] + u[1]*v[2] - u[2]*v[1], sum[1] + u[2]*v[0] - u[0]*v[2], sum[2] + u[0]*v[1] - u[1]*v[0]}
		}
	}
	normals := make([][3]float32, len(g.Positions))
	for i, position := range g.Positions {
		sum := sums[position]
		length := cmp.Or(math.Sqrt(sum[0]*sum[0]+sum[1]*sum[1]+sum[2]*sum[2]), 1)
		normals[i] = [3]float32{float32(sum[0] / length), float32(sum[1] / length), float32(sum[2] / length)}
	}
	return normals
}
