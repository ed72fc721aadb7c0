package puppet

import (
	"encoding/hex"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

const newestFormat = 1

// LoadRig reads a .rig.json file, usually from an [embed.FS].
func LoadRig(fsys fs.FS, name string) (*Rig, error) {
	data, err := jsondoc.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return ParseRig(name, data)
}

// ParseRig builds a rig from the contents of a .rig.json file. Its errors and
// [Rig.Warnings] give name, the line and the field.
func ParseRig(name string, data []byte) (*Rig, error) {
	r, warnings, err := parse(name, data, readRig, buildRig)
	if err != nil {
		return nil, err
	}
	r.warnings = warnings
	return r, nil
}

// LoadAnimation reads a .anim.json file made for rig.
func LoadAnimation(rig *Rig, fsys fs.FS, name string) (*Animation, error) {
	data, err := jsondoc.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return ParseAnimation(rig, name, data)
}

// ParseAnimation builds an animation from the contents of a .anim.json file.
// Its errors and [Animation.Warnings] give name, the line and the field.
func ParseAnimation(rig *Rig, name string, data []byte) (*Animation, error) {
	if rig == nil {
		return nil, fmt.Errorf("%s: %w", name, errNoRig)
	}
	a, warnings, err := parse(name, data, readAnimation, func(spec AnimationSpec) (*Animation, *mistake.Mistake) {
		return buildAnimation(rig, spec)
	})
	if err != nil {
		return nil, err
	}
	a.warnings = warnings
	return a, nil
}

func parse[Spec, Built any](
	file string, data []byte, read func(*jsondoc.Doc) Spec, build func(Spec) (*Built, *mistake.Mistake),
) (built *Built, warnings []string, err error) {
	doc, err := jsondoc.Parse(file, data)
	if err != nil {
		return nil, nil, err
	}
	root := doc.Root().Need(jsondoc.Object)
	if format := root.Get("format"); format.IntOr(newestFormat) > newestFormat {
		format.Fail("format %v is newer than %d, the newest that this build reads; update sameframe", format, newestFormat)
	}
	if spec := read(doc); doc.Err() == nil {
		var m *mistake.Mistake
		if built, m = build(spec); m != nil {
			m.FailAt(root)
		}
	}
	return built, doc.Warnings(), doc.Err()
}

func readRig(doc *jsondoc.Doc) RigSpec {
	root := known(doc.Root(), "format", "name", "asset_pack", "bones", "tracks")
	spec := RigSpec{Name: root.Get("name").Text(), AssetPack: root.Get("asset_pack").TextOr(""), Tracks: map[string][]string{}}
	if root.Get("keyframes").Exists() && !root.Get("bones").Exists() {
		root.Fail("this is an animation, not a rig; read it with LoadAnimation or ParseAnimation")
	}
	for _, item := range limited(root, "bones", maxBones).Need(jsondoc.List).Items() {
		bone := readBone(item.Need(jsondoc.Object))
		spec.Bones = append(spec.Bones, bone)
		// The path gives only the bone's index, and an artist knows it by its id.
		if place, ok := errors.AsType[*jsondoc.Error](doc.Err()); ok && bone.ID != "" {
			place.Err = fmt.Errorf("bone %.80q: %w", bone.ID, place.Err)
		} else if !ok {
			refuseZeros(item, bone)
		}
	}
	for name, track := range limited(root, "tracks", maxTracks).Entries() {
		if _, repeated := spec.Tracks[name]; repeated {
			track.Fail("track %.80q is defined twice; join the two lists", name)
		}
		if count := track.Need(jsondoc.List).Len(); count > maxBones {
			track.Fail("%w", tooMany("bones", count, maxBones).Err)
		}
		spec.Tracks[name] = nil
		for _, id := range track.Items() {
			spec.Tracks[name] = append(spec.Tracks[name], id.Text())
		}
	}
	return spec
}

func readBone(v jsondoc.Value) Bone {
	known(v, "id", "parent", "rest", "look_at", "size", "color", "texture", "anchor", "scale", "z_order")
	b := Bone{ID: v.Get("id").Text(), Parent: v.Get("parent").TextOr("")}
	rest := known(v.Get("rest"), "x", "y", "angle")
	b.Offset = fixed.Vec{X: numberOrZero(rest.Get("x")), Y: numberOrZero(rest.Get("y"))}
	b.Angle = fixed.Degrees(numberOrZero(rest.Get("angle")))
	b.LookAt = v.Get("look_at").BoolOr(false)
	b.Size, b.Scale = pairOrZero(v.Get("size")), pairOrZero(v.Get("scale"))
	b.Color, b.Texture = colorOrNil(v.Get("color")), v.Get("texture").TextOr("")
	b.Anchor, b.HasAnchor = pairOrZero(v.Get("anchor")), v.Get("anchor").Exists()
	b.ZOrder = int32(v.Get("z_order").IntOr(0))
	return b
}

// refuseZeros catches a written [0, 0], which a Bone would take for the default.
func refuseZeros(v jsondoc.Value, b Bone) {
	if v.Get("size").Exists() && b.Size == (fixed.Vec{}) {
		b.badSize().FailAt(v)
	}
	if v.Get("scale").Exists() && b.Scale == (fixed.Vec{}) {
		b.badScale().FailAt(v)
	}
}

func readAnimation(doc *jsondoc.Doc) AnimationSpec {
	root := known(doc.Root(), "format", "name", "track", "duration", "loop", "keyframes")
	if root.Get("bones").Exists() && !root.Get("keyframes").Exists() {
		root.Fail("this is a rig, not an animation; read it with LoadRig or ParseRig")
	}
	spec := AnimationSpec{
		Name:     root.Get("name").Text(),
		Track:    root.Get("track").Text(),
		Duration: anim.Time(root.Get("duration").IntIn(1, maxMilliseconds)) * anim.Millisecond,
		Loop:     root.Get("loop").BoolOr(false),
	}
	keys := 0
	for _, item := range limited(root, "keyframes", maxKeyframes).Need(jsondoc.List).Items() {
		known(item.Need(jsondoc.Object), "t", "bones")
		frame := Keyframe{At: anim.Time(item.Get("t").Int()) * anim.Millisecond, Angles: map[string]fixed.Num{}}
		for id, bone := range limited(item, "bones", maxBones).Need(jsondoc.Object).Entries() {
			if _, repeated := frame.Angles[id]; repeated {
				bone.Fail("bone %.80q is keyed twice in one keyframe; remove one", id)
			}
			frame.Angles[id] = fixed.Degrees(number(known(bone, "angle").Get("angle")))
		}
		if keys += len(frame.Angles); keys > maxKeys {
			tooManyKeys().FailAt(root)
		}
		spec.Keyframes = append(spec.Keyframes, frame)
	}
	return spec
}

// known warns of an object's other fields, and returns it.
func known(object jsondoc.Value, fields ...string) jsondoc.Value {
	for _, field := range object.Unknown(fields...) {
		field.Warn("unknown field, ignored; the fields here are %s", strings.Join(fields, ", "))
	}
	return object
}

// limited returns a field, after refusing it unread if it has too many items.
func limited(object jsondoc.Value, field string, limit int) jsondoc.Value {
	v := object.Get(field)
	if count := v.Len(); count > limit {
		tooMany(field, count, limit).FailAt(object)
	}
	return v
}

func number(v jsondoc.Value) fixed.Num {
	n, err := fixed.Parse(v.Number())
	if err != nil {
		v.Fail("%w", err)
	}
	return n
}

func numberOrZero(v jsondoc.Value) fixed.Num {
	if !v.Exists() {
		return 0
	}
	return number(v)
}

func pairOrZero(v jsondoc.Value) fixed.Vec {
	if v.Kind() == jsondoc.List && v.Len() != 2 {
		v.Fail("want a list of 2 numbers, found a list of %d", v.Len())
	}
	var pair [2]fixed.Num
	for i, item := range v.Items() {
		pair[i] = number(item)
	}
	return fixed.Vec{X: pair[0], Y: pair[1]}
}

func colorOrNil(v jsondoc.Value) color.Color {
	if !v.Exists() {
		return nil
	}
	digits, hash := strings.CutPrefix(v.Text(), "#")
	if len(digits) == len("rrggbb") {
		digits += "ff"
	}
	c, err := hex.DecodeString(digits)
	if !hash || err != nil || len(c) != 4 {
		v.Want(`a colour as "#rrggbb" or "#rrggbbaa"`)
		return nil
	}
	return color.NRGBA{R: c[0], G: c[1], B: c[2], A: c[3]}
}
