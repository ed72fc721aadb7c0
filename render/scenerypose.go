package render

import (
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/render/internal/mesh"
	"github.com/sameframe/sameframe/sim/fixed"
)

// local is a transform in a document. Unlike in a [Transform], a scale of zero is zero.
type local struct{ At, Rotation, Scale asset.Vec3 }

func localOf(owner scenedoc.Value) local { return floatLocal(owner.Transform()) }

func floatLocal(t scenedoc.Transform) local {
	float := func(v fixed.Vec3) asset.Vec3 { return asset.Vec3{X: v.X.Float64(), Y: v.Y.Float64(), Z: v.Z.Float64()} }
	return local{float(t.At), float(t.Rotation), float(t.Scale)}
}

// boxPose is a composed transform, for 3D and for 2D.
type boxPose struct {
	space mesh.Matrix
	flat  affine
	// In 2D, angles add and scales multiply, so they are kept apart.
	angle float64
	scale asset.Vec3
}

func (p *boxPose) child(t local) boxPose {
	own := mesh.Compose(t.At, t.Rotation, t.Scale)
	c := boxPose{
		space: p.space.Mul(&own), angle: p.angle + t.Rotation.Z,
		scale: asset.Vec3{X: p.scale.X * t.Scale.X, Y: p.scale.Y * t.Scale.Y, Z: p.scale.Z * t.Scale.Z},
	}
	x, y := p.flat.apply(t.At.X, t.At.Y)
	c.flat = placed(x, y, c.scale.X, c.scale.Y, c.angle)
	return c
}

// spot is where a component is: on its box, by a transform of its own.
type spot struct {
	box   int
	local local
	boxPose
}

// pose composes every transform again, after the copy's own has changed.
func (c *Copy) pose() {
	t := c.Transform
	origin := boxPose{space: mesh.Identity(), flat: affine{a: 1, d: 1}, scale: asset.Vec3{X: 1, Y: 1, Z: 1}}
	root := origin.child(local{t.At, t.Rotation, asset.Vec3{X: orOne(t.Scale.X), Y: orOne(t.Scale.Y), Z: orOne(t.Scale.Z)}})
	// The copy's own comes first, where the root's parent of -1 finds it.
	c.posedAs, c.boxes = t, append(c.boxes[:0], root)
	for i := range c.document.Boxes {
		box := &c.document.Boxes[i]
		c.boxes = append(c.boxes, c.boxes[box.Parent+1].child(floatLocal(box.Transform)))
	}
	for _, s := range c.spots {
		s.boxPose = c.boxes[s.box+1].child(s.local)
	}
	for _, e := range c.emitters {
		if m := e.flat; e.inner().ThreeD() {
			e.inner().Place(e.space, [3]bool{e.scale.X < 0, e.scale.Y < 0, e.scale.Z < 0})
		} else { // a mirrored emitter faces the other way, as with Emitter.Aim
			e.inner().Place(mesh.Matrix{{m.a, m.b, 0, m.tx}, {m.c, m.d, 0, m.ty}, {0, 0, 1, 0}}, [3]bool{})
		}
	}
}
