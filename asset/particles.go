package asset

import (
	"encoding/json"
	"image"
	"sort"
)

// The limits on a particle effect.
const (
	// MaxEffectDepth is how deep effects nest when running, below their root. Emitters enforce it.
	MaxEffectDepth = 3
	// MaxEffectFiles is how many files one effect loads below itself.
	MaxEffectFiles = 256
	// MaxParticles bounds an effect's Max, alone and times its trail's Length, and each count.
	MaxParticles = 1 << 20
)

// Particles is a particle effect: the document that its emitters share, with every
// default filled in. Times are seconds, and angles radians. Lengths are pixels
// with +y down, or in 3D the world's units with +y up.
//
// One made in code has no defaults: it needs at least Max, Life, Size and Emission.
type Particles struct {
	// ThreeD is set for the kind particles-3d.
	ThreeD bool

	// At most one of Texture and Atlas is set. They may still be loading.
	Texture *Handle[image.Image]
	Atlas   *Handle[*Sheet]
	// Frame is an atlas cell, from 0, or -1. At most one of Frame, FrameName and
	// Anim is set; [Particles.Frames] looks it up.
	Frame     int
	FrameName string
	Anim      string

	Max        int  // live particles, at least 1
	Additive   bool // else alpha blending
	WorldSpace bool // false: particles travel with the emitter
	Emission   Emission
	Shape      Shape

	Direction               float64 // in 2D; 0 is right
	Heading                 Vec3    // the direction in 3D, of length 1; zero is up
	Spread                  float64 // the full width of the fan
	Life, Speed, Size, Spin Range
	Gravity                 Vec2
	GravityZ                float64 // in 3D
	Damping                 float64 // the share of speed lost in a second

	ColorOverLife []ColorStop // sorted; white if empty
	SizeOverLife  []SizeStop  // sorted; 1 if empty

	Collision *Collision // nil for none, and when WorldSpace is false
	Trail     *Trail     // nil for none
	Bounds    *Bounds    // nil for none; a hint that is never enforced
	Children  []Child    // never leading back to this effect

	// Extra holds the unknown top-level members, so that an editor can save them again.
	Extra map[string]json.RawMessage

	texturePath, atlasPath string
}

// Vec2 is a point or a direction.
type Vec2 struct{ X, Y float64 }

// Vec3 is a point or a size.
type Vec3 struct{ X, Y, Z float64 }

// Range is the span from which a value is drawn. Low is at most High.
type Range struct{ Low, High float64 }

// At returns the value a fraction t of the way from Low to High.
func (r Range) At(t float64) float64 { return lerp(r.Low, r.High, t) }

// Emission says when particles are born.
type Emission struct {
	Rate     float64 // in a second
	Burst    int     // at the start of each cycle
	Duration float64 // of a cycle; 0 is endless
	Loop     bool
}

// ShapeKind is the form of a birthplace.
type ShapeKind string

// The shapes. A point serves both dimensions; the last three are for 3D.
const (
	ShapePoint  ShapeKind = "point"
	ShapeCircle ShapeKind = "circle"
	ShapeRect   ShapeKind = "rect"
	ShapeLine   ShapeKind = "line"
	ShapeSphere ShapeKind = "sphere"
	ShapeBox    ShapeKind = "box"
	ShapeCone   ShapeKind = "cone"
)

// Shape is where particles are born, centred on the emitter.
type Shape struct {
	Kind          ShapeKind
	Radius        float64 // of a circle, a sphere or a cone's disc
	Edge          bool    // on the circle or sphere, not inside it
	Width, Height float64 // of a rect or a box
	Length, Angle float64 // of a line. A cone's particles leave at Angle from its axis
	Depth         float64 // of a box
}

// ColorStop is a particle's colour at the fraction T of its life.
type ColorStop struct {
	T     float64
	Color Color
}

// SizeStop multiplies a particle's size at the fraction T of its life.
type SizeStop struct{ T, Scale float64 }

// Collision says what a particle does on meeting one of the game's solids.
type Collision struct {
	Die              bool    // else it bounces
	Bounce, Friction float64 // 0 to 1
}

// Trail is the copies that follow each particle.
type Trail struct {
	Length int     // copies, at least 1
	Width  float64 // times the particle's size
	Fade   bool
}

// Bounds is a box that the effect is expected to stay in.
type Bounds struct{ Center, Size Vec3 }

// Trigger is the moment in a particle's life that starts a child effect.
type Trigger string

// The triggers.
const (
	OnBirth Trigger = "birth"
	OnDeath Trigger = "death"
)

// Child is an effect that each particle starts.
type Child struct {
	Effect *Handle[*Particles] // may still be loading
	On     Trigger
	Count  int // at least 1

	path string
}

// ColorAt returns the colour at the fraction t of a particle's life.
func (p *Particles) ColorAt(t float64) Color {
	if len(p.ColorOverLife) == 0 {
		return Color{1, 1, 1, 1}
	}
	before, after, part := between(p.ColorOverLife, t, func(s ColorStop) float64 { return s.T })
	a, b := before.Color, after.Color
	return Color{lerp(a.R, b.R, part), lerp(a.G, b.G, part), lerp(a.B, b.B, part), lerp(a.A, b.A, part)}
}

// ScaleAt returns what multiplies the size at the fraction t of a particle's life.
func (p *Particles) ScaleAt(t float64) float64 {
	if len(p.SizeOverLife) == 0 {
		return 1
	}
	before, after, part := between(p.SizeOverLife, t, func(s SizeStop) float64 { return s.T })
	return lerp(before.Scale, after.Scale, part)
}

// between finds the stops on each side of t. Outside the curve, the nearest one holds.
func between[S any](stops []S, t float64, timeOf func(S) float64) (before, after S, part float64) {
	next := sort.Search(len(stops), func(i int) bool { return timeOf(stops[i]) > t })
	before, after = stops[max(next-1, 0)], stops[min(next, len(stops)-1)]
	if span := timeOf(after) - timeOf(before); span > 0 {
		part = (t - timeOf(before)) / span
	}
	return before, after, part
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }
