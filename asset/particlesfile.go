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
	p := &Particles{
		ThreeD:        readParticlesKind(root.Need(jsondoc.Object)),
		Frame:         -1,
		Max:           readCount(root.Get("max"), 100, 1),
		Additive:      root.Get("blend").Keyword() == "additive",
		WorldSpace:    looseBool(root.Get("worldSpace"), true),
		Emission:      readEmission(root.Get("emission")),
		Spread:        max(looseFloat(root.Get("spread"), 2*math.Pi), 0),
		Life:          readRange(root.Get("life"), Range{0.6, 1.2}),
		Spin:          readRange(root.Get("spin"), Range{}),
		Damping:       max(looseFloat(root.Get("damping"), 0), 0),
		ColorOverLife: readColorCurve(root.Get("colorOverLife")),
		SizeOverLife:  readSizeCurve(root.Get("sizeOverLife")),
		Children:      readChildren(root.Get("children"), dir),
		Extra:         readExtra(root),
	}
	if p.ThreeD {
		p.read3D(root)
	} else {
		p.read2D(root)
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
		warnUnknown(bounds, "center", "size")
		size := readVec3(bounds.Get("size"), Vec3{})
		p.Bounds = &Bounds{Center: readVec3(bounds.Get("center"), Vec3{}), Size: Vec3{math.Abs(size.X), math.Abs(size.Y), math.Abs(size.Z)}}
	}
	return p
}

func readParticlesKind(root jsondoc.Value) (threeD bool) {
	if format := root.Get("format"); looseFloat(format, 1) > 1 {
		format.Fail("format %s is newer than this program reads; save it as format 1", format)
	}
	switch kind := root.Get("kind"); kind.Keyword() {
	case "particles-2d", "particles2d":
	case "particles-3d", "particles3d":
		return true
	default:
		if kind.Exists() {
			kind.Want(`"particles-2d" or "particles-3d"`)
		}
	}
	return false
}

func (p *Particles) read2D(root jsondoc.Value) {
	gravity := looseObject(root.Get("gravity"), "x", "y")
	p.Gravity = Vec2{looseFloat(gravity.Get("x"), 0), looseFloat(gravity.Get("y"), 0)}
	p.Direction = looseFloat(root.Get("direction"), -math.Pi/2)
	p.Speed = readRange(root.Get("speed"), Range{40, 90})
	p.Size = readRange(root.Get("size"), Range{4, 8})
	p.Shape = readShape2D(root.Get("shape"))
}

func (p *Particles) read3D(root jsondoc.Value) {
	gravity := readVec3(root.Get("gravity"), Vec3{})
	p.Gravity, p.GravityZ = Vec2{gravity.X, gravity.Y}, gravity.Z
	p.Heading = readHeading(root.Get("direction"))
	p.Speed = readRange(root.Get("speed"), Range{1, 2})
	p.Size = readRange(root.Get("size"), Range{0.1, 0.25})
	p.Shape = readShape3D(root.Get("shape"))
}

func readHeading(v jsondoc.Value) Vec3 {
	d := readVec3(v, Vec3{Y: 1})
	longest := max(math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Z))
	if longest == 0 {
		v.Fail("has no length; give x, y or z a value other than 0")
		return d
	}
	// Dividing first keeps the squares from overflowing.
	x, y, z := d.X/longest, d.Y/longest, d.Z/longest
	length := math.Sqrt(x*x + y*y + z*z)
	return Vec3{x / length, y / length, z / length}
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
	for _, key := range []string{"texture", "atlas", "anim"} {
		if v := root.Get(key); v.Exists() && v.Kind() != jsondoc.String {
			v.Warn("want a string, found %s; ignored", v)
		}
	}
	if p.atlasPath = readPath(root.Get("atlas"), dir); p.atlasPath == "" {
		p.texturePath = readPath(root.Get("texture"), dir)
	}
	frame := root.Get("frame")
	if frame.Kind() == jsondoc.Number {
		p.Frame = frame.IntIn(0, math.MaxInt32)
		return
	}
	if frame.Exists() && frame.Kind() != jsondoc.String {
		frame.Warn("want a number or a name, found %s; ignored", frame)
	}
	if p.FrameName = frame.Label(); p.FrameName == "" {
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
	v = looseObject(v, "rate", "burst", "duration", "loop")
	for _, amount := range []jsondoc.Value{v.Get("rate"), v.Get("burst")} {
		if amount.Kind() == jsondoc.Number && amount.Float() < 0 {
			amount.Want("0 or more")
		}
	}
	return Emission{
		Rate:     looseFloat(v.Get("rate"), 0),
		Burst:    readCount(v.Get("burst"), 0, 0),
		Duration: readLength(v.Get("duration")),
		Loop:     looseBool(v.Get("loop"), true),
	}
}

func readLength(v jsondoc.Value) float64 { return max(looseFloat(v, 0), 0) }

func readShape2D(v jsondoc.Value) Shape {
	switch kind := v.Get("kind"); ShapeKind(kind.Keyword()) {
	case ShapeCircle:
		return readRound(ShapeCircle, v)
	case ShapeRect:
		warnUnknown(v, "kind", "width", "height")
		return Shape{Kind: ShapeRect, Width: readLength(v.Get("width")), Height: readLength(v.Get("height"))}
	case ShapeLine:
		warnUnknown(v, "kind", "length", "angle")
		return Shape{Kind: ShapeLine, Length: readLength(v.Get("length")), Angle: looseFloat(v.Get("angle"), 0)}
	case ShapeSphere, ShapeBox, ShapeCone:
		kind.Fail("%s is a 3D shape, which is %w in a 2D effect; use point, circle, rect or line, or the kind particles-3d", kind, ErrUnsupported)
	}
	return readPoint(v, "point, circle, rect or line")
}

func readShape3D(v jsondoc.Value) Shape {
	switch kind := v.Get("kind"); ShapeKind(kind.Keyword()) {
	case ShapeSphere:
		return readRound(ShapeSphere, v)
	case ShapeBox:
		warnUnknown(v, "kind", "size")
		size := readBoxSize(v.Get("size"))
		return Shape{Kind: ShapeBox, Width: size[0], Height: size[1], Depth: size[2]}
	case ShapeCone:
		warnUnknown(v, "kind", "radius", "angle")
		return Shape{Kind: ShapeCone, Radius: readLength(v.Get("radius")), Angle: looseFloat(v.Get("angle"), 0)}
	case ShapeCircle, ShapeRect, ShapeLine:
		kind.Fail("%s is a 2D shape, which is %w in a 3D effect; use point, sphere, box or cone", kind, ErrUnsupported)
	}
	return readPoint(v, "point, sphere, box or cone")
}

func readRound(kind ShapeKind, v jsondoc.Value) Shape {
	warnUnknown(v, "kind", "radius", "edge")
	return Shape{Kind: kind, Radius: readLength(v.Get("radius")), Edge: looseBool(v.Get("edge"), false)}
}

func readPoint(v jsondoc.Value, kinds string) Shape {
	if kind := v.Get("kind"); kind.Exists() && ShapeKind(kind.Keyword()) != ShapePoint {
		kind.Want(kinds)
	}
	warnUnknown(v, "kind")
	return Shape{Kind: ShapePoint}
}

func readBoxSize(v jsondoc.Value) (size [3]float64) {
	if v.Kind() == jsondoc.List && v.Len() != len(size) {
		v.Warn("want [x, y, z], found a list of %d", v.Len())
	}
	for i, side := range warnedItems(v, "[x, y, z]") {
		if i < len(size) {
			size[i] = readLength(side)
		}
	}
	return size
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

func readVec3(v jsondoc.Value, fallback Vec3) Vec3 {
	v = looseObject(v, "x", "y", "z")
	return Vec3{looseFloat(v.Get("x"), fallback.X), looseFloat(v.Get("y"), fallback.Y), looseFloat(v.Get("z"), fallback.Z)}
}

func bounded(v jsondoc.Value) jsondoc.Value {
	if v.Len() > maxListed {
		v.Fail("has more than the limit of %d entries", maxListed)
	}
	return v
}

func readColorCurve(v jsondoc.Value) (stops []ColorStop) {
	for _, stop := range warnedItems(bounded(v), "a list of {t, color, alpha}") {
		warnUnknown(stop.Need(jsondoc.Object), "t", "color", "alpha")
		warnUnknown(stop.Get("color"), "r", "g", "b", "a")
		c := readColor(stop.Get("color"))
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
	for _, stop := range warnedItems(bounded(v), "a list of {t, scale}") {
		stop = looseObject(stop, "t", "scale")
		stops = append(stops, SizeStop{T: clamp01(looseFloat(stop.Get("t"), 0)), Scale: looseFloat(stop.Get("scale"), 1)})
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
	warnUnknown(v, "mode", "bounce", "friction")
	p.Collision = &Collision{
		Die:      mode.Keyword() == "die",
		Bounce:   clamp01(looseFloat(v.Get("bounce"), 0.3)),
		Friction: clamp01(looseFloat(v.Get("friction"), 0.2)),
	}
	if !p.WorldSpace {
		v.Warn("has no effect while worldSpace is false")
		p.Collision = nil
	}
}

func (p *Particles) readTrail(v jsondoc.Value) {
	if !v.Exists() {
		return
	}
	warnUnknown(v, "length", "width", "fade")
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
		warnUnknown(item, "src", "on", "count")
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
	var first jsondoc.Value
	for key, v := range bounded(root).Unknown("format", "kind", "texture", "atlas", "frame", "anim", "max", "blend",
		"worldSpace", "emission", "shape", "direction", "spread", "life", "speed", "size", "spin", "gravity", "damping",
		"colorOverLife", "sizeOverLife", "collision", "trail", "bounds", "children") {
		if len(extra) == 0 {
			first = v
		}
		extra[key] = v.AppendJSON(nil)
	}
	if len(extra) == 0 {
		return nil
	}
	first.Warn("kept but not used: unknown members %.80q", slices.Sorted(maps.Keys(extra)))
	return extra
}
