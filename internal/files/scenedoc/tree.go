package scenedoc

import (
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

const reachLimit = MaxReach * fixed.One

type treeReader struct {
	*Document
	components int
}

// extent bounds a box's composed transform: how far it moves the origin, and how much it lengthens a vector.
type extent struct{ offset, stretch fixed.Num }

func (r *treeReader) readBox(v Value, parent, depth int, above extent) {
	switch {
	case v.json.Kind() != jsondoc.Object:
		v.Warn("want a box, found %s; it is left out", v.json)
		return
	case len(r.Boxes) == MaxBoxes:
		v.json.Fail("is past the limit of %d boxes; split the scene", MaxBoxes)
		return
	case depth > MaxDepth:
		v.json.Fail("is past the limit of %d boxes deep; flatten the tree", MaxDepth)
		return
	}
	box := Box{
		Value: v, Parent: parent, Transform: readTransform(v),
		Visible:     v.Typed("visible", jsondoc.Bool).BoolOr(true) && (parent < 0 || r.Boxes[parent].Visible),
		ScreenSpace: v.Typed("screenSpace", jsondoc.Bool).BoolOr(false) || parent >= 0 && r.Boxes[parent].ScreenSpace,
	}
	t := box.Transform
	reach := extent{
		above.offset + cappedProduct(above.stretch, t.At.Len()),
		cappedProduct(above.stretch, max(t.Scale.X.Abs(), t.Scale.Y.Abs(), t.Scale.Z.Abs())),
	}
	if max(reach.offset, reach.stretch) > reachLimit {
		v.Get("transform").json.Fail("scales and offsets could carry the box past the limit of %d units; use larger units", MaxReach)
		return
	}
	for _, c := range v.Typed("components", jsondoc.List).Items() {
		if r.components++; r.components > MaxComponents {
			c.json.Fail("is past the limit of %d components; split the scene", MaxComponents)
			return
		}
		readTransform(c)
		box.Components = append(box.Components, Component{c.Get("type").Keyword(), c})
	}
	r.Boxes = append(r.Boxes, box)
	index := len(r.Boxes) - 1
	for _, child := range v.Typed("children", jsondoc.List).Items() {
		r.readBox(child, index, depth+1, reach)
	}
}

// cappedProduct is a times b, or just above the limit if that is larger.
func cappedProduct(a, b fixed.Num) fixed.Num {
	if a > fixed.One && b > reachLimit.Div(a) {
		return reachLimit + 1
	}
	return a.Mul(b)
}

// readTransform checks the transform of a box or a component, and returns it.
func readTransform(owner Value) Transform {
	v := owner.Typed("transform", jsondoc.Object)
	if !v.Exists() {
		return owner.Transform()
	}
	for _, key := range []string{"x", "y", "z", "rotationX", "rotationY", "rotation", "scaleX", "scaleY", "scaleZ"} {
		part := v.Typed(key, jsondoc.Number)
		if n := part.NumOr(fixed.Max); part.Exists() && (n > reachLimit || n < -reachLimit) {
			part.json.Fail("%s is beyond the limit of ±%d; use larger units", part.json, MaxReach)
			return Transform{}
		}
	}
	return owner.Transform()
}

// Transform returns the transform of a box or a component.
func (v Value) Transform() Transform {
	t := v.Get("transform")
	parts := func(x, y, z string, fallback fixed.Num) fixed.Vec3 {
		return fixed.Vec3{X: t.Get(x).NumOr(fallback), Y: t.Get(y).NumOr(fallback), Z: t.Get(z).NumOr(fallback)}
	}
	return Transform{parts("x", "y", "z", 0), parts("rotationX", "rotationY", "rotation", 0), parts("scaleX", "scaleY", "scaleZ", fixed.One)}
}
