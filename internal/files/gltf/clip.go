package gltf

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Clip is an animation.
type Clip struct {
	Name     string  // unique
	Duration int64   // the time of its last key
	Tracks   []Track // by rising node
}

// Ticks is how long the clip plays at a tick rate: until its last key, rounded up, and at least one.
func (c *Clip) Ticks(rate int) int64 {
	tick := Second / int64(rate)
	return max((c.Duration+tick-1)/tick, 1)
}

// Track is what a clip does to one node. A channel is nil for a part that keeps its rest value.
type Track struct {
	Node                         int
	Translation, Rotation, Scale *Channel
	Weights                      *Channel // of the morph targets of the node's mesh
}

// Mode is how a channel goes from one key to the next.
type Mode uint8

// The modes.
const (
	Step Mode = iota
	Linear
	Spline
)

// Channel is the keys of one part of a node.
type Channel struct {
	Mode   Mode
	Width  int     // numbers in a value
	Times  []int64 // never falling
	Values []fixed.Num
	// Tangents holds two values for each interval of a spline: the tangents at its ends, times its seconds.
	Tangents []fixed.Num
	// Arcs holds each interval of a linear rotation.
	Arcs []Arc
}

// Arc is the turn from a key a: at the fraction u it is a cos(u Angle) + Across sin(u Angle).
type Arc struct {
	Across fixed.Quat
	Angle  fixed.Num
}

type sampler struct {
	source        jsondoc.Value
	mode          Mode
	input, output *accessor
}

// binding is a channel whose keys have been counted but not read.
type binding struct {
	sampler    sampler
	clip, node int
	path       string
}

// readClips counts all the keys before it reads any, so that too many are refused quickly.
func (f *File) readClips(root jsondoc.Value) {
	list, taken := root.Get("animations"), names{}
	within(list, MaxClips, "clips")
	var bindings []binding
	for i, v := range list.Items() {
		f.Rig.Clips = append(f.Rig.Clips, Clip{Name: taken.add(v.Get("name").Label(), i)})
		bindings = f.appendBindings(bindings, i, v)
	}
	slices.SortStableFunc(bindings, func(a, b binding) int { return cmp.Or(a.clip-b.clip, a.node-b.node) })
	for _, b := range bindings {
		times := f.times(b.sampler.input)
		channel := f.readChannel(b, times)
		if f.doc.Err() != nil {
			return
		}
		clip := &f.Rig.Clips[b.clip]
		clip.Duration = max(clip.Duration, times[len(times)-1])
		if n := len(clip.Tracks); n == 0 || clip.Tracks[n-1].Node != b.node {
			clip.Tracks = append(clip.Tracks, Track{Node: b.node})
		}
		switch track := &clip.Tracks[len(clip.Tracks)-1]; b.path {
		case "translation":
			track.Translation = channel
		case "rotation":
			track.Rotation = channel
		case "scale":
			track.Scale = channel
		default:
			track.Weights = channel
		}
	}
}

func (f *File) appendBindings(bindings []binding, clip int, animation jsondoc.Value) []binding {
	var samplers []sampler
	for _, v := range animation.Get("samplers").Items() {
		samplers = append(samplers, f.readSampler(v))
	}
	for _, v := range animation.Get("channels").Items() {
		target := v.Get("target").Need(jsondoc.Object)
		i := index(v.Get("sampler"), len(samplers), "sampler")
		node, path := optionalIndex(target.Get("node"), len(f.Rig.Nodes), "node"), target.Get("path").Keyword()
		if f.doc.Err() != nil {
			break
		}
		kind := outputKind(path)
		if node == None || kind == "" {
			target.Warn("the channel is left out, since it keys no node's translation, rotation, scale or weights")
			continue
		}
		s := samplers[i]
		if s.output.kind != kind {
			v.Get("sampler").Fail("sampler %d gives %s, and a %s channel needs %s", i, s.output.kind, path, kind)
		}
		keys := s.input.count
		if path == "weights" {
			keys = max(keys, s.output.count/4)
		}
		if f.keys += keys; f.keys > MaxKeys {
			v.Fail("takes the model past the limit of %d keys; sample the clips less often, or split the model", MaxKeys)
		}
		bindings = append(bindings, binding{s, clip, node, path})
	}
	return bindings
}

func outputKind(path string) string {
	switch path {
	case "translation", "scale":
		return "VEC3"
	case "rotation":
		return "VEC4"
	case "weights":
		return "SCALAR"
	}
	return ""
}

func (f *File) readSampler(v jsondoc.Value) sampler {
	s := sampler{v, Linear, f.accessor(v.Get("input"), "SCALAR"), f.accessor(v.Get("output"), "SCALAR", "VEC2", "VEC3", "VEC4")}
	switch mode := v.Get("interpolation"); {
	case mode.Keyword() == "step":
		s.mode = Step
	case mode.Keyword() == "cubicspline":
		s.mode = Spline
	case mode.Exists() && mode.Keyword() != "linear":
		mode.Want("STEP, LINEAR or CUBICSPLINE")
	}
	if s.input != nil && (s.input.component != float || s.input.count == 0) {
		v.Get("input").Fail("key times must be one or more floats; export the model again")
	}
	return s
}

// times converts key times, once for all the channels that share them.
func (f *File) times(a *accessor) []int64 {
	if times, ok := f.keyTimes[a]; ok {
		return times
	}
	words := f.words(a)
	times := make([]int64, len(words))
	for i, word := range words {
		const sign = 1 << 31
		t, ok := scaleFloat(word, Second, maxSeconds*Second)
		switch {
		case word > sign:
			a.source.Fail("key %d has a negative time; start the clip at 0 or later", i)
		case i > 0 && word&^sign <= words[i-1]&^sign: // such floats are in the order of their bits
			a.source.Fail("key %d is no later than the one before; key times must rise", i)
		case !ok:
			a.source.Fail("key %d is later than the limit of %d seconds; shorten the clip", i, maxSeconds)
		default:
			times[i] = snap(t)
			continue
		}
		return nil
	}
	f.keyTimes[a] = times
	return times
}

func (f *File) readChannel(b binding, times []int64) *Channel {
	if f.doc.Err() != nil {
		return nil
	}
	output, perKey := b.sampler.output, int64(1)
	if b.sampler.mode == Spline {
		perKey = 3
	}
	c := &Channel{Mode: b.sampler.mode, Width: output.width, Times: times}
	want := perKey * int64(len(times))
	if b.path == "weights" {
		c.Width = int(max(output.count/want, 1))
		want *= int64(c.Width)
	}
	if output.count != want {
		b.sampler.source.Get("output").Fail("has %d values for %d key times; want %d", output.count, len(times), want)
		return nil
	}
	words := f.words(output)
	if c.Values = output.values(words); f.doc.Err() != nil {
		return nil
	}
	if c.Mode == Spline {
		c.takeTangents(output.source)
		return c
	}
	if b.path == "rotation" {
		for v := range slices.Chunk(c.Values, 4) {
			q := quat(v).Unit()
			v[0], v[1], v[2], v[3] = q.X, q.Y, q.Z, q.W
		}
	}
	// Exporters key every part of every joint, and most of those never change.
	if slices.Equal(c.Values[c.Width:], c.Values[:len(c.Values)-c.Width]) {
		return &Channel{Mode: Step, Width: c.Width, Times: times[:1], Values: slices.Clone(c.value(0))}
	}
	if b.path == "rotation" && c.Mode == Linear {
		c.findArcs(output, words)
	}
	return c
}

func (c *Channel) value(key int) []fixed.Num { return c.Values[key*c.Width:][:c.Width] }

// takeTangents splits a spline's output, which is an in-tangent, a value and an out-tangent for each key.
func (c *Channel) takeTangents(place jsondoc.Value) {
	values := make([]fixed.Num, 0, len(c.Times)*c.Width)
	c.Tangents = make([]fixed.Num, 0, 2*cap(values))
	for key := range c.Times {
		values = append(values, c.value(3*key+1)...)
		if key == 0 {
			continue
		}
		seconds := fixed.Ratio(c.Times[key]-c.Times[key-1], Second)
		steepest := (MaxReach * fixed.One).Div(max(seconds, fixed.One/256))
		for _, tangent := range c.Values[(3*key-1)*c.Width : (3*key+1)*c.Width] {
			if tangent.Abs() > steepest {
				place.Fail("the curve before key %d is steep enough to pass %d units; flatten its tangents", key, MaxReach)
				return
			}
			c.Tangents = append(c.Tangents, tangent.Mul(seconds))
		}
	}
	c.Values = values
}

func (c *Channel) findArcs(output *accessor, words []uint32) {
	c.Arcs = make([]Arc, len(c.Times)-1)
	for key := range c.Arcs {
		a, b := quat(c.value(key)), quat(c.value(key+1))
		cos := a.Dot(b)
		long := cos < 0
		// Keys half a turn apart round to either side of 0, so the file's own values decide.
		if cos.Abs() < fixed.One>>16 {
			long = output.exactDotSign(words[4*key:][:4], words[4*key+4:][:4]) < 0
		}
		if long {
			b, cos = fixed.Quat{X: -b.X, Y: -b.Y, Z: -b.Z, W: -b.W}, -cos
		}
		if across := mix(b, fixed.One, a, -cos); across != (fixed.Quat{}) {
			unit := across.Unit()
			c.Arcs[key] = Arc{unit, fixed.Atan2(unit.Dot(across), cos)}
		}
	}
}
