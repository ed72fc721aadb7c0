package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/sim"
)

// World draws every animated entity at [anim.FrameOf], where [anim.Place] or
// [anim.Attach] has put it. One that was never placed, or has lost its parent,
// is not drawn; nor is one out of sight. Within a layer, those that first played
// later are in front. Models are left to [Space.Entity].
//
// style gives each entity's style, and may be nil. So may w, which draws nothing.
func (r *Renderer) World(dst *ebiten.Image, w *sim.World, style func(sim.Entity) Style) {
	if w == nil {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	r.follow(w)
	r.pass++
	var (
		s     Style
		name  sim.Name
		bound *binding
		// The texture is looked up again only when its page or colours change.
		current *page
		recolor Recolor
		texture *ebiten.Image

		lastSheet                       sim.Name
		isModel, anyAnimated, anyPlaced bool
	)
	for e, shown := range anim.All(w) {
		if shown.Clip.Sheet != lastSheet {
			lastSheet, isModel = shown.Clip.Sheet, model.Find(w, shown.Clip.Sheet) != nil
		}
		if isModel {
			continue
		}
		placement, placed := anim.PlacementOf(w, e)
		if anyAnimated, anyPlaced = true, anyPlaced || placed; !placed {
			continue
		}
		if style != nil {
			if s = style(e); s.Hidden {
				continue
			}
		}
		if bound == nil || shown.Clip.Sheet != name {
			name, bound = shown.Clip.Sheet, r.bindingIn(w, shown.Clip.Sheet)
		}
		if shown.Frame > len(bound.frames) {
			continue
		}
		f := &bound.frames[shown.Frame-1]
		changed := f.page != current || s.Recolor != recolor
		if changed {
			current, recolor, texture = f.page, s.Recolor, r.pageTexture(f.page, s.Recolor)
		}
		if texture == nil {
			continue
		}
		if changed || style != nil {
			r.use(texture, &s)
		}
		if f.pivot != placement.Pivot {
			on := placement.Pivot.On(bound.sheet, shown.Frame)
			f.pivot, f.pivotX, f.pivotY = placement.Pivot, on.X.Float64(), on.Y.Float64()
		}
		m := r.transform(placement.At.X.Float64(), placement.At.Y.Float64(), &s)
		if placement.FlipX {
			m.a, m.c = -m.a, -m.c
		}
		r.pageQuad(f.page, f.region, f.pivotX, f.pivotY, &m)
	}
	if anyAnimated && !anyPlaced {
		r.warn("nothing is drawn, as no animated entity has a place; call anim.Place")
	}
}

// pageTexture returns nil if there is nothing to draw yet.
func (r *Renderer) pageTexture(p *page, recolor Recolor) *ebiten.Image {
	if !r.usable(p) {
		return nil
	}
	return r.texture(p.picture, recolor)
}

// pageQuad adds a region that is measured from a page's corner.
func (r *Renderer) pageQuad(p *page, g region, pivotX, pivotY float64, m *affine) {
	g.x, g.y = g.x+int32(p.origin.X), g.y+int32(p.origin.Y)
	r.batch.quad(&g, pivotX, pivotY, m)
}
