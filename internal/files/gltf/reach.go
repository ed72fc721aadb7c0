package gltf

import (
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	reachLimit = MaxReach * fixed.One
	tooFar     = reachLimit + 1
)

// extent bounds a transform: how far it moves the origin, and how much it lengthens any vector.
type extent struct{ offset, stretch fixed.Num }

// checkReach refuses a model that any clip, or any blend of clips, could pose
// beyond [MaxReach]. That is what keeps posing from overflowing.
func (f *File) checkReach(root jsondoc.Value) {
	r := f.Rig
	extents := make([]extent, len(r.Nodes))
	for i, n := range r.Nodes {
		extents[i] = extent{n.Rest.At.Len(), stretch(n.Rest)}
	}
	for _, clip := range r.Clips {
		for _, track := range clip.Tracks {
			e := &extents[track.Node]
			e.offset = max(e.offset, track.Translation.bound(fixed.Vec3.Len))
			e.stretch = max(e.stretch, track.Scale.bound(largest))
		}
	}
	for _, i := range r.Order {
		e := &extents[i]
		own := max(e.offset, e.stretch)
		if parent := r.Nodes[i].Parent; parent != None {
			p := extents[parent]
			*e = extent{p.offset + cappedProduct(p.stretch, e.offset), cappedProduct(p.stretch, e.stretch)}
		}
		if max(own, e.offset, e.stretch) <= reachLimit {
			r.Nodes[i].reach = *e
			continue
		}
		for node, v := range root.Get("nodes").Items() {
			if node == i {
				v.Fail("scales and offsets could carry node %.80q past the limit of %d units; use larger units, or apply the scales", r.Nodes[i].Name, MaxReach)
			}
		}
		return
	}
}

// Carries reports whether a point in the node's space stays within [MaxReach] in every pose.
func (n *Node) Carries(point fixed.Vec3) bool {
	inRange := func(v fixed.Num) bool { return -reachLimit <= v && v <= reachLimit }
	return inRange(point.X) && inRange(point.Y) && inRange(point.Z) && inRange(n.reach.offset+cappedProduct(n.reach.stretch, point.Len()))
}

func cappedProduct(a, b fixed.Num) fixed.Num {
	if a > fixed.One && b > reachLimit.Div(a) {
		return tooFar
	}
	return a.Mul(b)
}

func largest(v fixed.Vec3) fixed.Num { return max(v.X.Abs(), v.Y.Abs(), v.Z.Abs()) }

// stretch is at least the most that t lengthens a vector by, and just that unless t shears.
// It is Gershgorin's bound on the matrix of the dot products of t's axes.
func stretch(t fixed.Transform) fixed.Num {
	x, y, z := t.X.Unit(), t.Y.Unit(), t.Z.Unit()
	xy, xz, yz := x.Dot(y).Abs(), x.Dot(z).Abs(), y.Dot(z).Abs()
	skew := (fixed.One + max(xy+xz, xy+yz, xz+yz)).Sqrt()
	return skew.Mul(max(t.X.Len(), t.Y.Len(), t.Z.Len()))
}

// bound is the greatest size of a channel of vectors, at or between its keys.
func (c *Channel) bound(size func(fixed.Vec3) fixed.Num) fixed.Num {
	if c == nil {
		return 0
	}
	greatest := func(vectors []fixed.Num) (most fixed.Num) {
		for v := range slices.Chunk(vectors, 3) {
			most = max(most, size(vec3(v)))
		}
		return most
	}
	// Each of an interval's two tangents has a weight of at most 4/27.
	return greatest(c.Values) + greatest(c.Tangents)*8/27
}
