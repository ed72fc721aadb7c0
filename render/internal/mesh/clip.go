package mesh

import "github.com/sameframe/sameframe/asset"

// corner is a vertex that belongs to one polygon alone.
type corner struct {
	point
	traits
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

func (p *point) wide() asset.Vec3 {
	return asset.Vec3{X: float64(p.x), Y: float64(p.y), Z: float64(p.z)}
}

// unshared writes a triangle that needs vertices of its own, because it is flat or has to be clipped.
func (w *writer[V]) unshared(indices [3]uint32) {
	s := w.shape
	var storage [mostCorners]corner
	corners, beyond := storage[:3], uint32(0)
	for k, i := range indices {
		corners[k].point = s.points[i]
		s.traits(&corners[k].traits, i)
		beyond |= corners[k].beyond
	}
	if beyond&unusable != 0 {
		return
	}
	first := corners[0].wide()
	across, sight := Cross(Sub(corners[1].wide(), first), Sub(corners[2].wide(), first)), first
	if w.view.orthographic {
		sight = asset.Vec3{Z: 1}
	}
	clockwise := Dot(across, sight) > 0
	back := clockwise != s.mirrored
	if back && !w.doubleSided {
		return
	}
	var flat [3]float32
	if len(s.normals) == 0 {
		flat = w.lens.worldNormal(across)
	}
	for k, i := range indices {
		c, facesAway := &corners[k], clockwise
		if c.normal = flat; len(s.normals) > 0 {
			c.normal[0], c.normal[1], c.normal[2] = s.normal(i)
			facesAway = back
		}
		if facesAway {
			c.turnOver()
		}
	}
	if beyond&beyondNear != 0 {
		corners = clip(corners, w.view.near, 1)
	}
	if beyond&beyondFar != 0 {
		corners = clip(corners, w.view.far, -1)
	}
	w.fan(corners)
}

// worldNormal takes a normal from lens space to the world, at length 1.
func (l *Lens) worldNormal(n asset.Vec3) [3]float32 {
	m := &l.fromWorld
	return narrow(Unit(Add(Add(Scale(m.row(0), n.X), Scale(m.row(1), n.Y)), Scale(m.row(2), n.Z)), l.Up))
}

// clip cuts a convex polygon at a distance, in place. It keeps what is farther if keep is 1, and nearer if -1.
func clip(corners []corner, distance, keep float32) []corner {
	var storage [mostCorners + 1]corner
	kept := storage[:0]
	for i := range corners {
		from, to := &corners[i], &corners[(i+1)%len(corners)]
		fromKept, toKept := (from.z-distance)*keep >= 0, (to.z-distance)*keep >= 0
		if fromKept {
			kept = append(kept, *from)
		}
		// Both triangles at an edge must cut it from the same end, or rounding opens a crack.
		if fromKept && !toKept {
			kept = append(kept, cut(from, to, distance))
		} else if toKept && !fromKept {
			kept = append(kept, cut(to, from, distance))
		}
	}
	return corners[:copy(corners[:cap(corners)], kept)]
}

// cut returns the point of an edge that is at a distance.
func cut(from, to *corner, distance float32) (c corner) {
	t := (float64(distance) - float64(from.z)) / (float64(to.z) - float64(from.z))
	mix := func(a, b float32) float32 { return float32(float64(a) + t*(float64(b)-float64(a))) }
	c.x, c.y, c.z = mix(from.x, to.x), mix(from.y, to.y), distance
	for i := range c.uv {
		c.uv[i] = mix(from.uv[i], to.uv[i])
	}
	for i := range c.color {
		c.color[i] = mix(from.color[i], to.color[i])
	}
	for i := range c.normal {
		c.normal[i] = mix(from.normal[i], to.normal[i])
	}
	return c
}

// fan writes a convex polygon.
func (w *writer[V]) fan(corners []corner) {
	first := uint16(len(w.vertices) - w.base)
	for i := range corners {
		c := &corners[i]
		w.view.place(&c.point)
		q := c.perspective
		w.vertices = append(w.vertices, V{
			c.screenX + w.view.halfWidth, c.screenY + w.view.halfHeight, c.uv[0] * q, c.uv[1] * q,
			c.color[0] * q, c.color[1] * q, c.color[2] * q, c.color[3] * q,
			c.normal[0] * q, c.normal[1] * q, c.normal[2] * q, w.view.depth(&c.point),
		})
		w.nearest, w.farthest = min(w.nearest, c.z), max(w.farthest, c.z)
		if i >= 2 {
			w.indices = append(w.indices, first, first+uint16(i)-1, first+uint16(i))
		}
	}
}
