package puppet

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	maxMilliseconds = 24 * 60 * 60 * 1000
	maxDuration     = maxMilliseconds * anim.Millisecond
)

// Keyframe gives some of a track's bones their angles at one time.
type Keyframe struct {
	At anim.Time
	// Angles maps bone IDs to radians, relative to the parent. They replace the rest angles.
	Angles map[string]fixed.Num
}

// AnimationSpec describes an animation for [NewAnimation].
type AnimationSpec struct {
	Name string
	// Track is the track of the rig that every keyed bone belongs to.
	Track    string
	Duration anim.Time
	Loop     bool
	// Keyframes rise strictly in time, from 0 at the least to Duration at the most.
	Keyframes []Keyframe
}

// Animation turns the bones of one track of one rig. It never changes, so games may share it.
type Animation struct {
	rig      *Rig
	name     string
	id       sim.Name
	warnings []string
	track    int
	duration anim.Time
	loop     bool
	// curves are in slot order.
	curves []curve
}

// curve is the keyframes that mention one bone.
type curve struct {
	slot int
	keys []key
}

type key struct {
	at    anim.Time
	angle fixed.Num
}

var errNoRig = errors.New("the rig is nil; check the error that came with it")

// NewAnimation checks a spec against a rig and builds its animation. It keeps no reference to the spec.
func NewAnimation(rig *Rig, spec AnimationSpec) (*Animation, error) {
	if rig == nil {
		return nil, fmt.Errorf("animation %.80q: %w", spec.Name, errNoRig)
	}
	a, m := buildAnimation(rig, spec)
	if m != nil {
		return nil, fmt.Errorf("animation %.80q: %w", spec.Name, m.Err)
	}
	return a, nil
}

// Name returns the name that snapshots and reports know the animation by.
func (a *Animation) Name() string { return a.name }

// Track returns the name of the track that the animation plays on.
func (a *Animation) Track() string { return a.rig.tracks[a.track] }

// Duration returns the length of one pass.
func (a *Animation) Duration() anim.Time { return a.duration }

// Loops reports whether the animation loops unless told otherwise.
func (a *Animation) Loops() bool { return a.loop }

// Warnings lists the unknown fields of the animation's file.
func (a *Animation) Warnings() []string { return slices.Clone(a.warnings) }

// Sample returns a bone's angle relative to its parent at time t, and whether
// the animation keys that bone. Past its duration a looping animation wraps and
// another holds. It panics if the rig has no such bone.
//
// Angles are interpolated as numbers, not by the shortest arc: 350° to 10° passes 180°.
func (a *Animation) Sample(bone string, t anim.Time) (angle fixed.Num, keyed bool) {
	slot := a.rig.joint("Sample", bone).slot
	at, keyed := slices.BinarySearchFunc(a.curves, slot, func(c curve, slot int) int { return c.slot - slot })
	if !keyed {
		return 0, false
	}
	if a.loop && t > a.duration {
		t %= a.duration
	}
	return a.curves[at].sample(t), true
}

func (c *curve) sample(t anim.Time) fixed.Num {
	low, high := 0, len(c.keys)-1
	if t <= c.keys[low].at {
		return c.keys[low].angle
	}
	if t >= c.keys[high].at {
		return c.keys[high].angle
	}
	for high-low > 1 {
		if middle := (low + high) >> 1; c.keys[middle].at <= t {
			low = middle
		} else {
			high = middle
		}
	}
	return interpolate(c.keys[low], c.keys[high], t)
}

// interpolate rounds once, to nearest with halves away from zero. fixed.Lerp
// would need the fraction of the span rounded first.
func interpolate(from, to key, t anim.Time) fixed.Num {
	span, elapsed := uint64(to.at-from.at), uint64(t-from.at)
	least, rise := from.angle, to.angle-from.angle
	if rise < 0 {
		least, rise, elapsed = to.angle, -rise, span-elapsed
	}
	hi, lo := bits.Mul64(uint64(rise), elapsed)
	steps, rest := bits.Div64(hi, lo, span)
	below := least + fixed.Num(steps)
	// Up by one if more than half a step is left, or exactly half above a number that is not negative.
	return below + fixed.Num((span+uint64(below)>>63-2*rest-1)>>63)
}

func buildAnimation(rig *Rig, spec AnimationSpec) (*Animation, *mistake.Mistake) {
	if m := checkName("name", "the name", spec.Name); m != nil {
		return nil, m
	}
	track, found := slices.BinarySearch(rig.tracks, spec.Track)
	switch {
	case !found:
		return nil, mistake.At("track").Wrong("rig %q has no track %.80q; it has %s", rig.name, spec.Track, say.Known(rig.tracks))
	case spec.Duration <= 0 || spec.Duration > maxDuration:
		return nil, mistake.At("duration").Wrong("the duration is %v; make it more than 0 and at most 24 hours", spec.Duration)
	case len(spec.Keyframes) == 0:
		return nil, mistake.At("keyframes").Wrong("has no keyframes; add at least one")
	case len(spec.Keyframes) > maxKeyframes:
		return nil, tooMany("keyframes", len(spec.Keyframes), maxKeyframes)
	}
	a := &Animation{rig: rig, name: spec.Name, id: nameOf(spec.Name), track: track, duration: spec.Duration, loop: spec.Loop}
	a.curves = make([]curve, len(rig.ids))
	keys := 0
	for i, frame := range spec.Keyframes {
		if keys += len(frame.Angles); keys > maxKeys {
			return nil, tooManyKeys()
		}
		if m := a.addKeyframe(frame, spec.Keyframes[:i]); m != nil {
			m.Err = fmt.Errorf("keyframe %d %w", i, m.Err)
			return nil, m.Under("keyframes", i)
		}
	}
	a.curves = slices.DeleteFunc(a.curves, func(c curve) bool { return len(c.keys) == 0 })
	return a, nil
}

func tooManyKeys() *mistake.Mistake {
	return mistake.At("keyframes").Wrong("has more than the limit of %d keyed angles; split it", maxKeys)
}

func (a *Animation) addKeyframe(frame Keyframe, earlier []Keyframe) *mistake.Mistake {
	switch last := len(earlier) - 1; {
	case frame.At < 0 || frame.At > a.duration:
		return mistake.At("t").Wrong("is at %v; use a time from 0 to the duration, %v", frame.At, a.duration)
	case last >= 0 && frame.At <= earlier[last].At:
		return mistake.At("t").Wrong("is at %v, not after the one before it at %v; put them in rising order", frame.At, earlier[last].At)
	case len(frame.Angles) == 0:
		return mistake.At("bones").Wrong("has no bones; give it one or remove it")
	}
	for _, id := range slices.Sorted(maps.Keys(frame.Angles)) {
		j, angle := a.rig.byID[id], frame.Angles[id]
		switch {
		case j == nil:
			return mistake.At("bones", id).Wrong("keys the unknown bone %.80q; rig %q has %s", id, a.rig.name, say.Known(a.rig.ids))
		case j.track != a.track:
			return mistake.At("bones", id).Wrong("keys bone %q, which is not in track %q; add it to that track in the rig, or leave it out", id, a.Track())
		case !within(angle, maxAngle):
			return mistake.At("bones", id).Wrong("gives bone %q an angle beyond the limit of ±%v degrees", id, maxDegrees)
		}
		c := &a.curves[j.slot]
		c.slot, c.keys = j.slot, append(c.keys, key{frame.At, angle})
	}
	return nil
}
