package asset

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// maxListed bounds each list in an effect, and its unknown members.
const maxListed = 4096

// readParticles reads a .particles file that lies in the folder dir.
func readParticles(root jsondoc.Value, dir string) *Particles {
	checkParticlesKind(root.Need(jsondoc.Object))
	gravity := root.Get("gravity")
	p := &Particles{
		Frame:         -1,
		Max:           readCount(root.Get("max"), 100, 1),
		Additive:      root.Get("blend").Keyword() == "additive",
		WorldSpace:    looseBool(root.Get("worldSpace"), true),
		Emission:      readEmission(root.Get("emission")),
		Shape:         readShape(root.Get("shape")),
		Direction:     looseFloat(root.Get("direction"), -math.Pi/2),
		Spread:        max(looseFloat(root.Get("spread"), 2*math.Pi), 0),
		Life:          readRange(root.Get("life"), Range{0.6, 1.2}),
		Speed:         readRange(root.Get("speed"), Range{40, 90}),
		Size:          readRange(root.Get("size"), Range{4, 8}),
		Spin:          readRange(root.Get("spin"), Range{}),
		Gravity:       Vec2{looseFloat(member(gravity, "x"), 0), looseFloat(member(gravity, "y"), 0)},
		Damping:       max(looseFloat(root.Get("damping"), 0), 0),
		ColorOverLife: readColorCurve(root.Get("colorOverLife")),
		SizeOverLife:  readSizeCurve(root.Get("sizeOverLife")),
		Children:      readChildren(root.Get("children"), dir),
		Extra:         readExtra(root),
	}
	if p.Life.Low <= 0 {
		root.Get("life").Fail("a particle must live longer than 0 seconds, not %v", p.Life.Low)
	}
	if blend := root.Get("blend"); blend.Exists() && !p.Additive && blend.Keyword() != "alpha" {
		blend.Warn("want alpha or additive, found %s; using alpha", blend)
	}
	p.readPicture(root, dir)
	p.readCollision(root.Get("collision"))
	p.readTrail(root.Get("trail"))
	if bounds := root.Get("bounds"); bounds.Exists() {
		size := readVec3(bounds.Get("size"))
		p.Bounds = &Bounds{Center: readVec3(bounds.Get("center")), Size: Vec3{math.Abs(size.X), math.Abs(size.Y), math.Abs(size.Z)}}
	}
	return p
}

func checkParticlesKind(root jsondoc.Value) {
	if format := root.Get("format"); looseFloat(format, 1) > 1 {
		format.Fail("format %s is newer than this program reads; save it as format 1", format)
	}
	switch kind := root.Get("kind"); kind.Keyword() {
	case "particles-2d", "particles2d":
	case "particles-3d", "particles3d":
		kind.Fail("3D particles are %w; sameframe draws only particles-2d", ErrUnsupported)
	default:
		if kind.Exists() {
			kind.Want(`"particles-2d"`)
		}
	}
}

// readPath returns a path inside a file as one from the root, or "" for a blank one.
// One that leaves the root is refused by its own load, so that the effect still loads.
func readPath(v jsondoc.Value, dir string) string {
	ref := strings.TrimSpace(v.Label())
	if ref == "" {
		return ""
	}
	name, err := slashed(ref)
	if err != nil {
		return ref
	}
	return path.Join(dir, name)
}

func (p *Particles) readPicture(root jsondoc.Value, dir string) {
	if p.atlasPath = readPath(root.Get("atlas"), dir); p.atlasPath == "" {
		p.texturePath = readPath(root.Get("texture"), dir)
	}
	if frame := root.Get("frame"); frame.Kind() == jsondoc.Number {
		p.Frame = frame.IntIn(0, math.MaxInt32)
	} else if p.FrameName = frame.Label(); p.FrameName == "" {
		p.Anim = root.Get("anim").Label()
	}
}

// readCount rounds a number, and raises it to least.
func readCount(v jsondoc.Value, fallback, least float64) int {
	count := max(math.Round(looseFloat(v, fallback)), least)
	if count > MaxParticles {
		v.Fail("%s is above the limit of %d", v, MaxParticles)
		return 0
	}
	return int(count)
}

func readEmission(v jsondoc.Value) Emission {
	for _, amount := range []jsondoc.Value{member(v, "rate"), member(v, "burst")} {
		if amount.Kind() == jsondoc.Number && amount.Float() < 0 {
			amount.Want("0 or more")
		}
	}
	return Emission{
		Rate:     looseFloat(member(v, "rate"), 0),
		Burst:    readCount(member(v, "burst"), 0, 0),
		Duration: max(looseFloat(member(v, "duration"), 0), 0),
		Loop:     looseBool(member(v, "loop"), true),
	}
}

func readShape(v jsondoc.Value) Shape {
	size := func(key string) float64 { return max(looseFloat(v.Get(key), 0), 0) }
	kind := v.Get("kind")
	switch ShapeKind(kind.Keyword()) {
	case ShapePoint:
	case ShapeCircle:
		return Shape{Kind: ShapeCircle, Radius: size("radius"), Edge: looseBool(v.Get("edge"), false)}
	case ShapeRect:
		return Shape{Kind: ShapeRect, Width: size("width"), Height: size("height")}
	case ShapeLine:
		return Shape{Kind: ShapeLine, Length: size("length"), Angle: looseFloat(v.Get("angle"), 0)}
	case "sphere", "box", "cone":
		kind.Fail("%s is a 3D shape, which is %w in a 2D effect; use point, circle, rect or line", kind, ErrUnsupported)
	default:
		if kind.Exists() {
			kind.Want("point, circle, rect or line")
		}
	}
	return Shape{Kind: ShapePoint}
}

func readRange(v jsondoc.Value, fallback Range) Range {
	switch {
	case !v.Exists():
		return fallback
	case v.Kind() == jsondoc.Number:
		return Range{v.Float(), v.Float()}
	case v.Kind() != jsondoc.List || v.Len() != 2:
		v.Want("one number or [low, high]")
		return fallback
	}
	var ends [2]float64
	for i, end := range v.Items() {
		ends[i] = end.Float()
	}
	return Range{min(ends[0], ends[1]), max(ends[0], ends[1])}
}

func readVec3(v jsondoc.Value) Vec3 {
	return Vec3{looseFloat(member(v, "x"), 0), looseFloat(member(v, "y"), 0), looseFloat(member(v, "z"), 0)}
}

func bounded(v jsondoc.Value) jsondoc.Value {
	if v.Len() > maxListed {
		v.Fail("has more than the limit of %d entries", maxListed)
	}
	return v
}

func readColorCurve(v jsondoc.Value) (stops []ColorStop) {
	for _, stop := range looseItems(bounded(v)) {
		c := readColor(stop.Need(jsondoc.Object).Get("color"))
		c.A = clamp01(looseFloat(stop.Get("alpha"), c.A))
		stops = append(stops, ColorStop{T: clamp01(looseFloat(stop.Get("t"), 0)), Color: c})
	}
	if stops == nil {
		return []ColorStop{{Color: Color{1, 1, 1, 1}}}
	}
	slices.SortStableFunc(stops, func(a, b ColorStop) int { return cmp.Compare(a.T, b.T) })
	return stops
}

func readSizeCurve(v jsondoc.Value) (stops []SizeStop) {
	for _, stop := range looseItems(bounded(v)) {
		stops = append(stops, SizeStop{T: clamp01(looseFloat(member(stop, "t"), 0)), Scale: looseFloat(member(stop, "scale"), 1)})
	}
	if stops == nil {
		return []SizeStop{{Scale: 1}}
	}
	slices.SortStableFunc(stops, func(a, b SizeStop) int { return cmp.Compare(a.T, b.T) })
	return stops
}

func (p *Particles) readCollision(v jsondoc.Value) {
	if !v.Exists() {
		return
	}
	mode := v.Get("mode")
	if mode.Exists() && mode.Keyword() != "bounce" && mode.Keyword() != "die" {
		mode.Want("bounce or die")
	}
	if !p.WorldSpace {
		v.Warn("has no effect while worldSpace is false")
		return
	}
	p.Collision = &Collision{
		Die:      mode.Keyword() == "die",
		Bounce:   clamp01(looseFloat(v.Get("bounce"), 0.3)),
		Friction: clamp01(looseFloat(v.Get("friction"), 0.2)),
	}
}

func (p *Particles) readTrail(v jsondoc.Value) {
	if !v.Exists() {
		return
	}
	p.Trail = &Trail{
		Length: readCount(v.Get("length"), 8, 1),
		Width:  max(looseFloat(v.Get("width"), 1), 0),
		Fade:   looseBool(v.Get("fade"), true),
	}
	if copies := int64(p.Max) * int64(p.Trail.Length); copies > MaxParticles {
		v.Fail("max times length is %d copies, above the limit of %d; lower one of them", copies, MaxParticles)
	}
}

func readChildren(v jsondoc.Value, dir string) (children []Child) {
	for _, item := range bounded(v).Items() {
		src, on := item.Need(jsondoc.Object).Get("src"), item.Get("on")
		child := Child{path: readPath(src, dir), On: Trigger(on.Keyword()), Count: readCount(item.Get("count"), 1, 1)}
		if child.path == "" {
			src.Want("the path of another .particles file")
		}
		if child.On != OnBirth && child.On != OnDeath {
			on.Want("birth or death")
		}
		children = append(children, child)
	}
	return children
}

func readExtra(root jsondoc.Value) map[string]json.RawMessage {
	extra := map[string]json.RawMessage{}
	for key, v := range bounded(root).Unknown("format", "kind", "texture", "atlas", "frame", "anim", "max", "blend",
		"worldSpace", "emission", "shape", "direction", "spread", "life", "speed", "size", "spin", "gravity", "damping",
		"colorOverLife", "sizeOverLife", "collision", "trail", "bounds", "children") {
		extra[key] = v.AppendJSON(nil)
	}
	if len(extra) == 0 {
		return nil
	}
	root.Warn("kept but not used: unknown members %.80q", slices.Sorted(maps.Keys(extra)))
	return extra
}
