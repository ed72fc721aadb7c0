package mesh

import (
	"cmp"
	"slices"
)

// mostCorners is what the near and far planes can leave of a triangle.
const mostCorners = 5

// Add adds what can be seen of an instance.
func (f *Frame[V]) Add(in *Instance) {
	s, view := &f.shape, f.Lens.frustum()
	s.start(in, &f.Lens)
	s.skin()
	nearest, farthest, visible := view.project(s.points)
	if !visible {
		return
	}
	s.slots = slices.Grow(s.slots[:0], 2*len(s.points))[:2*len(s.points)]
	clear(s.slots)
	w := writer[V]{list: &f.drawn, shape: s, view: view, lens: &f.Lens, nearest: nearest, farthest: farthest, doubleSided: in.DoubleSided}
	indices, room := s.Indices, chunk+mostCorners
	if in.Blended {
		w.list, indices, room = &f.blended, s.farToNear(), ownSpan
	}
	firstSpan, firstIndex := len(w.spans), len(w.indices)
	for len(indices) > 0 {
		w.base = w.open(in.Look, room).firstVertex
		indices, room = w.triangles(indices), chunk+mostCorners
		w.close()
	}
	if len(w.indices) == firstIndex {
		w.spans = w.spans[:firstSpan]
		return
	}
	for i := range w.spans[firstSpan:] {
		w.spans[firstSpan+i].distance = (w.nearest + w.farthest) / 2
	}
	f.nearest, f.farthest = min(f.nearest, w.nearest), max(f.farthest, w.farthest)
}

// ordered is a triangle, by where its indices start, and three times its distance.
type ordered struct {
	first    int
	distance float32
}

// farToNear returns the shape's indices with the farthest triangle first.
func (s *shape) farToNear() []uint32 {
	s.order, s.sorted = s.order[:0], s.sorted[:0]
	for i := 0; i < len(s.Indices); i += 3 {
		s.order = append(s.order, ordered{i, s.points[s.Indices[i]].z + s.points[s.Indices[i+1]].z + s.points[s.Indices[i+2]].z})
	}
	slices.SortFunc(s.order, func(a, b ordered) int { return cmp.Or(cmp.Compare(b.distance, a.distance), a.first-b.first) })
	for _, t := range s.order {
		s.sorted = append(s.sorted, s.Indices[t.first:t.first+3]...)
	}
	return s.sorted
}

// writer appends one shape to a list.
type writer[V ~Vertex] struct {
	*list[V]
	shape       *shape
	view        frustum
	lens        *Lens
	doubleSided bool
	// base is the first vertex of the span being written.
	base              int
	nearest, farthest float32
}

// chunk is how many indices are culled before they are written: few enough to stay in the CPU's cache.
const chunk = 3 * 512

// triangles writes those that can be seen of the first few, and returns the rest.
// Each step is a loop by itself, which keeps its values in registers.
func (w *writer[V]) triangles(indices []uint32) []uint32 {
	s := w.shape
	count := min(len(indices), chunk)
	done := s.cull(indices[:count], w.doubleSided)
	if len(s.normals) == 0 {
		for keys := range slices.Chunk(s.kept, 3) {
			w.unshared([3]uint32{keys[0] / 2, keys[1] / 2, keys[2] / 2})
		}
	} else {
		w.number()
		w.shared()
	}
	if done < count {
		w.unshared([3]uint32(indices[done:]))
		done += 3
	}
	return indices[done:]
}

// cull fills kept. It stops at a triangle that needs clipping, and returns how many indices it got through.
func (s *shape) cull(indices []uint32, doubleSided bool) int {
	s.kept = slices.Grow(s.kept[:0], chunk)
	points, kept, count := s.points, (*[chunk]uint32)(s.kept[:chunk]), 0
	// The screen's y runs down, so a front has a negative area, unless it is mirrored.
	backward := float32(1)
	if s.mirrored {
		backward = -1
	}
	done := 2 // Counting by each triangle's last index spares two bounds checks.
	for ; done < len(indices); done += 3 {
		i, j, k := indices[done-2], indices[done-1], indices[done]
		a, b, c := &points[i], &points[j], &points[k]
		if beyond := a.beyond | b.beyond | c.beyond; beyond != 0 {
			if a.beyond&b.beyond&c.beyond != 0 {
				continue
			}
			if beyond&needsClipping != 0 {
				break
			}
		}
		var back uint32
		if backward*((b.screenX-a.screenX)*(c.screenY-a.screenY)-(b.screenY-a.screenY)*(c.screenX-a.screenX)) > 0 {
			if !doubleSided {
				continue
			}
			back = 1
		}
		kept[count+2], kept[count+1], kept[count] = 2*k+back, 2*j+back, 2*i+back
		count += 3
	}
	s.kept = kept[:count]
	return done - 2
}

// number writes the indices of the kept triangles, and fills fresh with the vertices that the span lacks.
func (w *writer[V]) number() {
	s, first := w.shape, len(w.indices)
	w.indices, s.fresh = slices.Grow(w.indices, len(s.kept))[:first+len(s.kept)], slices.Grow(s.fresh[:0], chunk)
	kept, slots, fresh, count := s.kept, s.slots, (*[chunk]uint32)(s.fresh[:chunk]), int32(0)
	indices, base, written := w.indices[first:][:len(kept)], int32(w.base)+1, int32(len(w.vertices))
	for i, key := range kept {
		slot := slots[key]
		if slot < base {
			fresh[count] = key
			count++
			slot = written + count
			slots[key] = slot
		}
		indices[i] = uint16(slot - base)
	}
	s.fresh = fresh[:count]
}

// shared writes the fresh vertices, which later triangles may use again.
func (w *writer[V]) shared() {
	s, first := w.shape, len(w.vertices)
	w.vertices = slices.Grow(w.vertices, len(s.fresh))[:first+len(s.fresh)]
	vertices := w.vertices[first:]
	points, uvs, colors, view := s.points, s.UVs, s.Colors, &w.view
	for n, key := range s.fresh {
		i := key / 2
		nx, ny, nz := s.normal(i)
		p := &points[i]
		x, y, q, depth := p.screenX+view.halfWidth, p.screenY+view.halfHeight, p.perspective, view.depth(p)
		u, v, r, g, b, a, outward := float32(0), float32(0), q, q, q, q, q
		if len(uvs) > 0 {
			u, v = uvs[i][0]*q, uvs[i][1]*q
		}
		if len(colors) > 0 {
			c := &colors[i]
			r, g, b, a = c[0]*q, c[1]*q, c[2]*q, c[3]*q
		}
		if key%2 == 1 {
			outward = -q
		}
		vertices[n] = V{x, y, u, v, r, g, b, a, nx * outward, ny * outward, nz * outward, depth}
	}
}
