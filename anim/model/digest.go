package model

import (
	"encoding/binary"

	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/sim/fixed"
)

// content is what the rules depend on, as canonical bytes, so that no mesh,
// and no way of storing the file, changes its digest. Replays hold such digests: keep it stable.
type content []byte

func (c *content) count(n int) { *c = binary.AppendVarint(*c, int64(n)) }

func (c *content) text(s string) {
	c.count(len(s))
	*c = append(*c, s...)
}

func (c *content) numbers(list ...fixed.Num) {
	for _, n := range list {
		*c = binary.AppendVarint(*c, int64(n))
	}
}

func (c *content) vectors(list ...fixed.Vec3) {
	for _, v := range list {
		c.numbers(v.X, v.Y, v.Z)
	}
}

func (c *content) rotation(q fixed.Quat) { c.numbers(q.X, q.Y, q.Z, q.W) }

func (c *content) channel(keys *gltf.Channel) {
	if keys == nil {
		c.count(0)
		return
	}
	c.count(len(keys.Times))
	c.count(int(keys.Mode))
	for _, time := range keys.Times {
		*c = binary.AppendVarint(*c, time)
	}
	c.numbers(keys.Values...)
	c.numbers(keys.Tangents...)
	for _, arc := range keys.Arcs {
		c.rotation(arc.Across) // holds which way round a half turn goes
	}
}

func (m *Model) content() (c content) {
	c.count(len(m.rig.Nodes))
	for _, n := range m.rig.Nodes {
		c.text(n.Name)
		c.count(n.Parent)
		c.vectors(n.Rest.X, n.Rest.Y, n.Rest.Z, n.Rest.At, n.Local.Scale)
		c.rotation(n.Local.Rotation)
	}
	c.count(len(m.rig.Clips))
	for _, clip := range m.rig.Clips {
		c.text(clip.Name)
		c.count(int(clip.Ticks(m.rate)))
		for _, t := range clip.Tracks {
			if t.Translation != nil || t.Rotation != nil || t.Scale != nil {
				c.count(t.Node)
				c.channel(t.Translation)
				c.channel(t.Rotation)
				c.channel(t.Scale)
			}
		}
		c.count(gltf.None)
	}
	for _, v := range m.volumes {
		c.text(v.Name)
		c.text(v.Clip)
		for _, n := range []int{v.nodeA, v.nodeB, v.From, v.Ticks} {
			c.count(n)
		}
		c.vectors(v.A.Offset, v.B.Offset)
		c.numbers(v.Radius)
	}
	return c
}
