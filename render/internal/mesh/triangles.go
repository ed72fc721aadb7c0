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
	nearest, farthest := s.project(&view)
	w := writer[V]{list: &f.drawn, shape: s, view: view, lens: &f.Lens, nearest: nearest, farthest: farthest, doubleSided: in.DoubleSided}
	indices, room := s.Indices, mostCorners
	if in.Blended {
		w.list, indices, room = &f.blended, s.farToNear(), ownSpan
	}
	firstSpan, firstIndex := len(w.spans), len(w.indices)
	for len(indices) > 0 {
		w.base = w.open(in.Look, room).firstVertex
		indices = w.triangles(indices)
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

// triangles writes those that can be seen until the span is full, and returns the rest.
func (w *writer[V]) triangles(indices []uint32) []uint32 {
	s := w.shape
	points, flat := s.points, len(s.normals) == 0
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := &points[indices[0]], &points[indices[1]], &points[indices[2]]
		if a.beyond&b.beyond&c.beyond != 0 {
			continue
		}
		whole := (a.beyond|b.beyond|c.beyond)&needsClipping == 0
		side := 0
		if whole {
			// The screen's y runs down, so a front has a negative area.
			area := (b.screenX-a.screenX)*(c.screenY-a.screenY) - (b.screenY-a.screenY)*(c.screenX-a.screenX)
			if area > 0 != s.mirrored {
				if !w.doubleSided {
					continue
				}
				side = 1
			}
		}
		if len(w.vertices)-w.base > MaxVertices-mostCorners {
			return indices
		}
		if !whole || flat {
			w.unshared([3]uint32(indices))
			continue
		}
		base := int32(w.base)
		if a.slots[side] <= base {
			w.shared(a, indices[0], side)
		}
		if b.slots[side] <= base {
			w.shared(b, indices[1], side)
		}
		if c.slots[side] <= base {
			w.shared(c, indices[2], side)
		}
		w.indices = append(w.indices, uint16(a.slots[side]-1-base), uint16(b.slots[side]-1-base), uint16(c.slots[side]-1-base))
	}
	return nil
}

// shared writes a vertex that later triangles may use again.
func (w *writer[V]) shared(p *point, i uint32, side int) {
	var t traits
	w.shape.traits(&t, i)
	t.normal[0], t.normal[1], t.normal[2] = w.shape.normal(i)
	if side == 1 {
		t.turnOver()
	}
	w.vertex(p, &t)
	p.slots[side] = int32(len(w.vertices))
}

// traits are what a vertex has beside its position.
type traits struct {
	uv     [2]float32
	color  [4]float32
	normal [3]float32
}

func (t *traits) turnOver() { t.normal = [3]float32{-t.normal[0], -t.normal[1], -t.normal[2]} }

// traits fills in all but the normal.
func (s *shape) traits(t *traits, i uint32) {
	if len(s.UVs) > 0 {
		t.uv = s.UVs[i]
	}
	t.color = [4]float32{1, 1, 1, 1}
	if len(s.Colors) > 0 {
		t.color = s.Colors[i]
	}
}

func (w *writer[V]) vertex(p *point, t *traits) {
	q, depth := p.perspective, p.perspective
	if w.view.orthographic {
		depth = p.z
	}
	w.vertices = append(w.vertices, V{
		DstX: p.screenX + w.view.halfWidth, DstY: p.screenY + w.view.halfHeight, SrcX: t.uv[0] * q, SrcY: t.uv[1] * q,
		ColorR: t.color[0] * q, ColorG: t.color[1] * q, ColorB: t.color[2] * q, ColorA: t.color[3] * q,
		Custom0: t.normal[0] * q, Custom1: t.normal[1] * q, Custom2: t.normal[2] * q, Custom3: depth,
	})
}
