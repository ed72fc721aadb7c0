package puppet

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"slices"

	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Bone is one rigid part of a rig. Only ID is required.
type Bone struct {
	ID string
	// Parent is another bone's ID, or empty for a bone attached to the puppet's position.
	Parent string
	// Offset is where the joint is, in the parent's frame.
	Offset fixed.Vec
	// Angle is the rest angle in radians, relative to the parent.
	Angle fixed.Num
	// LookAt turns the bone toward the puppet's look target.
	LookAt bool

	// The remaining fields are for drawing, and never affect a pose.

	// Size is the length and thickness of the rectangle drawn without a texture.
	// It runs along +x from the joint, centred across. Zero means (8, 2).
	Size fixed.Vec
	// Color fills the rectangle. Nil means white. In a [Rig] it is a [color.NRGBA].
	Color color.Color
	// Texture is the name of an atlas frame.
	Texture string
	// Anchor is the texture's pixel that lies on the joint. It counts if it is not zero
	// or HasAnchor is set; otherwise the frame's pivot does, or else its middle.
	Anchor    fixed.Vec
	HasAnchor bool
	// Scale stretches the drawing about the joint, and a negative part mirrors
	// it. Children do not inherit it. Zero means (1, 1).
	Scale fixed.Vec
	// ZOrder is lower for bones further back. Ties keep the order of definition.
	ZOrder int32
}

// RigSpec describes a rig for [NewRig].
type RigSpec struct {
	Name string
	// AssetPack tells the renderer where to look for the bones' textures.
	AssetPack string
	// Bones may be in any order.
	Bones []Bone
	// Tracks groups bone IDs under names. A track plays one animation at a time,
	// and a bone is in at most one track.
	Tracks map[string][]string
}

// Rig is a checked tree of bones. It never changes, so games may share it.
type Rig struct {
	name, assetPack string
	warnings        []string
	// bones and joints are in the order of definition.
	bones  []Bone
	joints []joint
	byID   map[string]*joint
	// ids and tracks are sorted, which is their order in state: the order of
	// definition must not reach a hash.
	ids, tracks  []string
	rest         []fixed.Num
	parentsFirst []*joint
	backToFront  []int
	// lookers are the roots that look, or have a descendant that does.
	lookers []*joint
	// shape is a digest of all that decides a pose.
	shape uint32
}

// joint is what posing needs of a bone.
type joint struct {
	offset fixed.Vec
	parent *joint
	// index is the place in Rig.bones, slot in Rig.ids, and track in Rig.tracks or noTrack.
	index, slot, track int
	looks              bool
	// lookers are the children that look, or have a descendant that does.
	lookers []*joint
	// busy is made in advance so that a refused write does not allocate.
	busy error
}

const noTrack = -1

// NewRig checks a spec and builds its rig. It keeps no reference to the spec.
func NewRig(spec RigSpec) (*Rig, error) {
	r, m := buildRig(spec)
	if m != nil {
		return nil, fmt.Errorf("rig %.80q: %w", spec.Name, m.Err)
	}
	return r, nil
}

// Name returns the name that snapshots and reports know the rig by.
func (r *Rig) Name() string { return r.name }

// AssetPack returns the name of the pack that holds the rig's textures, or "".
func (r *Rig) AssetPack() string { return r.assetPack }

// Bones returns a copy of the bones in the order of definition, with defaults filled in.
func (r *Rig) Bones() []Bone { return slices.Clone(r.bones) }

// Warnings lists the unknown fields of the rig's file.
func (r *Rig) Warnings() []string { return slices.Clone(r.warnings) }

func (r *Rig) joint(call, id string) *joint {
	j := r.byID[id]
	if j == nil {
		panic(fmt.Sprintf("puppet: %s: rig %q has no bone %q; it has %s", call, r.name, id, say.Known(r.ids)))
	}
	return j
}

func buildRig(spec RigSpec) (*Rig, *mistake.Mistake) {
	if m := checkName("name", "the name", spec.Name); m != nil {
		return nil, m
	}
	r := &Rig{name: spec.Name, assetPack: spec.AssetPack, byID: map[string]*joint{}}
	if m := r.addBones(spec.Bones); m != nil {
		return nil, m
	}
	if m := r.linkParents(); m != nil {
		return nil, m
	}
	if m := r.addTracks(spec.Tracks); m != nil {
		return nil, m
	}
	r.findLookers()
	slices.SortStableFunc(r.backToFront, func(a, b int) int { return cmp.Compare(r.bones[a].ZOrder, r.bones[b].ZOrder) })
	r.shape = r.digestShape()
	return r, nil
}

func (r *Rig) addBones(bones []Bone) *mistake.Mistake {
	if len(bones) == 0 {
		return mistake.At("bones").Wrong("has no bones; add at least one")
	}
	if len(bones) > maxBones {
		return tooMany("bones", len(bones), maxBones)
	}
	r.joints = make([]joint, len(bones))
	for i, b := range bones {
		b = b.withDefaults()
		if m := b.check(i); m != nil {
			return m.Under("bones", i)
		}
		if r.byID[b.ID] != nil {
			return mistake.At("bones", i, "id").Wrong("bone %q is defined twice; give each its own id", b.ID)
		}
		r.joints[i] = joint{offset: b.Offset, index: i, track: noTrack, looks: b.LookAt}
		r.byID[b.ID] = &r.joints[i]
		r.bones, r.backToFront = append(r.bones, b), append(r.backToFront, i)
	}
	r.ids = slices.Sorted(maps.Keys(r.byID))
	for slot, id := range r.ids {
		j := r.byID[id]
		j.slot = slot
		r.rest = append(r.rest, r.bones[j.index].Angle)
	}
	return nil
}

func (b Bone) withDefaults() Bone {
	b.Size = cmp.Or(b.Size, fixed.Vec{X: 8 * fixed.One, Y: 2 * fixed.One})
	b.Scale = cmp.Or(b.Scale, fixed.Vec{X: fixed.One, Y: fixed.One})
	b.HasAnchor = b.HasAnchor || b.Anchor != fixed.Vec{}
	if b.Color == nil {
		b.Color = color.White
	}
	b.Color = color.NRGBAModel.Convert(b.Color)
	return b
}

func (b Bone) check(index int) *mistake.Mistake {
	if m := checkName("id", fmt.Sprintf("the id of bones[%d]", index), b.ID); m != nil {
		return m
	}
	switch {
	case !bothWithin(b.Offset, maxLength):
		return mistake.At("rest").Wrong("bone %q has offset %v; the limit is ±%v", b.ID, b.Offset, maxLength)
	case !within(b.Angle, maxAngle):
		return mistake.At("rest").Wrong("bone %q has an angle beyond the limit of ±%v degrees", b.ID, maxDegrees)
	case b.Size.X <= 0 || b.Size.Y <= 0:
		return b.badSize()
	case b.Scale.X == 0 || b.Scale.Y == 0:
		return b.badScale()
	}
	return nil
}

func (b Bone) badSize() *mistake.Mistake {
	return mistake.At("size").Wrong("bone %q has size %v; make both parts greater than 0", b.ID, b.Size)
}

func (b Bone) badScale() *mistake.Mistake {
	return mistake.At("scale").Wrong("bone %q has scale %v; neither part may be 0", b.ID, b.Scale)
}

func (r *Rig) linkParents() *mistake.Mistake {
	for i, b := range r.bones {
		r.joints[i].parent = r.byID[b.Parent]
		if b.Parent != "" && r.joints[i].parent == nil {
			return mistake.At("bones", i, "parent").Wrong("bone %q has the unknown parent %.80q; the bones are %s", b.ID, b.Parent, say.Known(r.ids))
		}
	}
	placed, seen := make([]bool, len(r.bones)), make([]bool, len(r.bones))
	for i := range r.joints {
		var chain []*joint
		for j := &r.joints[i]; j != nil && !placed[j.index]; j = j.parent {
			if seen[j.index] {
				return r.cycle(chain[slices.Index(chain, j):])
			}
			seen[j.index], chain = true, append(chain, j)
		}
		for _, j := range slices.Backward(chain) {
			placed[j.index], r.parentsFirst = true, append(r.parentsFirst, j)
		}
	}
	return nil
}

func (r *Rig) cycle(loop []*joint) *mistake.Mistake {
	ids := make([]string, len(loop))
	for i, j := range loop {
		ids[i] = r.ids[j.slot]
	}
	return mistake.At("parent").Wrong("bone %q is its own ancestor, in the parent cycle %s; give one of them another parent, or none",
		ids[0], say.Known(ids)).Under("bones", loop[0].index)
}

func (r *Rig) addTracks(tracks map[string][]string) *mistake.Mistake {
	if len(tracks) > maxTracks {
		return tooMany("tracks", len(tracks), maxTracks)
	}
	r.tracks = slices.Sorted(maps.Keys(tracks))
	for track, name := range r.tracks {
		if m := checkName(name, "a track's name", name); m != nil {
			return m.Under("tracks")
		}
		for i, id := range tracks[name] {
			j := r.byID[id]
			if j == nil {
				return mistake.At("tracks", name, i).Wrong("track %q lists the unknown bone %.80q; the bones are %s", name, id, say.Known(r.ids))
			}
			if j.track != noTrack {
				return mistake.At("tracks", name, i).Wrong("bone %q is listed in track %q and again in track %q; list it once", id, r.tracks[j.track], name)
			}
			j.track = track
			j.busy = fmt.Errorf("cannot write bone %q of rig %q, in track %q: %w", id, r.name, name, ErrTrackPlaying)
		}
	}
	return nil
}

func (r *Rig) findLookers() {
	for _, j := range slices.Backward(r.parentsFirst) {
		switch {
		case !j.looks && len(j.lookers) == 0:
		case j.parent == nil:
			r.lookers = append(r.lookers, j)
		default:
			j.parent.lookers = append(j.parent.lookers, j)
		}
	}
}
