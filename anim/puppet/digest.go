package puppet

import (
	"encoding/binary"
	"image/color"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/sim/fixed"
)

// content is a definition as canonical bytes, so that the spacing and line
// ends of its file change no digest. Replays hold such digests: keep it stable.
type content []byte

func (c *content) number(n int64) { *c = binary.AppendVarint(*c, n) }

func (c *content) text(s string) {
	c.number(int64(len(s)))
	*c = append(*c, s...)
}

func (c *content) flag(on bool) {
	if on {
		c.number(1)
	} else {
		c.number(0)
	}
}

func (c *content) vec(v fixed.Vec) {
	c.number(int64(v.X))
	c.number(int64(v.Y))
}

func (r *Rig) shapeContent() (c content) {
	c.number(int64(len(r.tracks)))
	for _, name := range r.tracks {
		c.text(name)
	}
	c.number(int64(len(r.ids)))
	for _, id := range r.ids {
		j := r.byID[id]
		b := r.bones[j.index]
		c.text(id)
		c.text(b.Parent)
		c.vec(b.Offset)
		c.number(int64(b.Angle))
		c.flag(b.LookAt)
		c.number(int64(j.track))
	}
	return c
}

func (r *Rig) digestShape() uint32 { return uint32(xxh3.Hash(r.shapeContent())) }

// content includes the drawing fields, since rules can read them through [Rig.Bones].
func (r *Rig) content() content {
	c := r.shapeContent()
	c.text(r.assetPack)
	for _, b := range r.bones {
		c.text(b.ID)
		c.vec(b.Size)
		fill := b.Color.(color.NRGBA)
		c = append(c, fill.R, fill.G, fill.B, fill.A)
		c.text(b.Texture)
		c.flag(b.HasAnchor)
		c.vec(b.Anchor)
		c.vec(b.Scale)
		c.number(int64(b.ZOrder))
	}
	return c
}

func (a *Animation) content() (c content) {
	c.text(a.Track())
	c.number(int64(a.duration))
	c.flag(a.loop)
	for _, curve := range a.curves {
		c.text(a.rig.ids[curve.slot])
		c.number(int64(len(curve.keys)))
		for _, k := range curve.keys {
			c.number(int64(k.at))
			c.number(int64(k.angle))
		}
	}
	return c
}
