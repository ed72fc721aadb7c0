package render

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// pivotSlice is the name of the slice that gives an atlas frame its pivot.
const pivotSlice = "pivot"

// puppetArt is where bones find their textures.
type puppetArt struct {
	atlases map[string][]*asset.Handle[*asset.Sheet] // by rig name
	packs   map[string]*asset.Handle[*asset.Pack]    // by alias
	// found holds nil for a texture that is nowhere.
	found map[boneTexture]*Sprite
	cut   map[*asset.Sheet][]Sprite
}

type boneTexture struct{ rig, texture string }

func newPuppetArt() puppetArt {
	return puppetArt{
		map[string][]*asset.Handle[*asset.Sheet]{}, map[string]*asset.Handle[*asset.Pack]{},
		map[boneTexture]*Sprite{}, map[*asset.Sheet][]Sprite{},
	}
}

// BindRig has a rig's bones look for their textures among the frame names of
// atlases, in order, before they look in the rig's pack.
func (r *Renderer) BindRig(rig *puppet.Rig, atlases ...*asset.Handle[*asset.Sheet]) {
	r.puppets.atlases[rig.Name()] = slices.Clone(atlases)
	r.puppets.forget()
}

// BindPack has the rigs whose [puppet.Rig.AssetPack] is alias look for their
// textures in the sheets of a pack, in the order of its files.
func (r *Renderer) BindPack(alias string, pack *asset.Handle[*asset.Pack]) {
	r.puppets.packs[alias] = pack
	r.puppets.forget()
}

func (a *puppetArt) forget() {
	clear(a.found)
	clear(a.cut)
}

// Puppets draws every puppet of a world, in the order they were made. style
// gives each one's style, and may be nil. So may w, which draws nothing.
func (r *Renderer) Puppets(dst *ebiten.Image, stage *puppet.Stage, w *sim.World, style func(sim.Entity) Style) {
	if w == nil {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	for e := range stage.All(w) {
		var s Style
		if style != nil {
			s = style(e)
		}
		r.Puppet(dst, stage, w, e, s)
	}
}

// Puppet draws one puppet's bones in z-order. The style's pivot is its position.
//
// A bone with no texture is a rectangle of its colour. So is one whose texture
// is not to be found, with a warning; while that is loading, it is not drawn.
func (r *Renderer) Puppet(dst *ebiten.Image, stage *puppet.Stage, w *sim.World, e sim.Entity, style Style) {
	if style.Hidden {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	r.follow(w)
	at, rig := stage.PositionOf(w, e), stage.RigOf(w, e)
	whole := r.transform(at.X.Float64(), at.Y.Float64(), &style)
	for bone, pose := range stage.Parts(w, e) {
		joint, cos, sin := pose.Position.Sub(at), pose.Direction.X.Float64(), pose.Direction.Y.Float64()
		scaleX, scaleY := bone.Scale.X.Float64(), bone.Scale.Y.Float64()
		m := whole.within(affine{cos * scaleX, -sin * scaleY, sin * scaleX, cos * scaleY, joint.X.Float64(), joint.Y.Float64()})
		sprite, settled := r.boneSprite(rig, bone.Texture)
		if !settled {
			continue
		}
		if sprite == nil {
			r.box(m.within(affine{a: bone.Size.X.Float64(), d: bone.Size.Y.Float64()}), 0, bone.Color, style)
		} else if g, size, ok := r.open(sprite, &style); ok {
			x, y := sprite.PivotX*float64(size.X), sprite.PivotY*float64(size.Y)
			if bone.HasAnchor || bone.Anchor != (fixed.Vec{}) {
				x, y = bone.Anchor.X.Float64(), bone.Anchor.Y.Float64()
			}
			r.batch.quad(&g, x, y, &m)
		}
	}
}

// boneSprite returns nil for a rectangle, and false while the answer waits for a load.
func (r *Renderer) boneSprite(rig *puppet.Rig, texture string) (sprite *Sprite, settled bool) {
	key := boneTexture{rig.Name(), texture}
	if sprite, known := r.puppets.found[key]; known || texture == "" {
		return sprite, true
	}
	sprite, settled = r.puppets.search(rig, texture)
	if sprite != nil && !r.usable(sprite.page) {
		if p := sprite.page; !p.arrived && p.picture != nil && p.picture.State() != asset.Failed {
			return nil, false
		}
		r.warn("rig %q: texture %q has no picture, so it is drawn as a rectangle", rig.Name(), texture)
		sprite = nil
	} else if settled && sprite == nil {
		r.warn("rig %q: no atlas has a frame %q, so it is drawn as a rectangle; give its atlas to BindRig, or its pack to BindPack", rig.Name(), texture)
	}
	if settled {
		r.puppets.found[key] = sprite
	}
	return sprite, settled
}

func (a *puppetArt) search(rig *puppet.Rig, texture string) (sprite *Sprite, settled bool) {
	if sprite, settled = a.searchIn(a.atlases[rig.Name()], texture); sprite != nil || !settled {
		return sprite, settled
	}
	handle := a.packs[rig.AssetPack()]
	if handle != nil && handle.State() == asset.Loading {
		return nil, false
	}
	var atlases []*asset.Handle[*asset.Sheet]
	if pack, ready := handle.Get(); ready {
		for _, file := range pack.Files {
			if atlas, isSheet := pack.Assets[file].(*asset.Handle[*asset.Sheet]); isSheet {
				atlases = append(atlases, atlas)
			}
		}
	}
	return a.searchIn(atlases, texture)
}

func (a *puppetArt) searchIn(atlases []*asset.Handle[*asset.Sheet], texture string) (sprite *Sprite, settled bool) {
	for _, handle := range atlases {
		if handle != nil && handle.State() == asset.Loading {
			return nil, false
		}
		atlas, ready := handle.Get()
		if !ready {
			continue
		}
		if frame, found := atlas.Cell(texture); found {
			if a.cut[atlas] == nil {
				a.cut[atlas] = atlasSprites(atlas)
			}
			sprite = &a.cut[atlas][frame-1]
			pivot := atlas.Sheet.PivotAt(atlas.Sheet.SliceID(pivotSlice), frame)
			sprite.PivotX, sprite.PivotY = pivot.X.Float64(), pivot.Y.Float64()
			return sprite, true
		}
	}
	return nil, true
}
