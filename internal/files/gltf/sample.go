package gltf

import "github.com/sameframe/sameframe/sim/fixed"

// cursor finds one time among keys. It remembers its last answer, since a clip's channels mostly share their times.
type cursor struct {
	time     int64
	times    *int64
	key      int
	fraction fixed.Num // of the way to the next key; 0 outside the keys
}

func (k *cursor) seek(c *Channel) (key int, fraction fixed.Num) {
	if len(c.Times) == 1 {
		return 0, 0
	}
	if k.times != &c.Times[0] {
		k.search(c.Times)
	}
	if c.Mode == Step {
		return k.key, 0
	}
	return k.key, k.fraction
}

// search finds the last key that is not after the time, or else the first.
func (k *cursor) search(times []int64) {
	low, high := 0, len(times)
	for high-low > 1 {
		if middle := (low + high) / 2; times[middle] <= k.time {
			low = middle
		} else {
			high = middle
		}
	}
	k.times, k.key, k.fraction = &times[0], low, 0
	if high < len(times) && k.time > times[low] {
		k.fraction = fixed.Ratio(k.time-times[low], times[high]-times[low])
	}
}

// Sample fills out with as much of the channel's value at a time as fits. It is not for rotations.
func (c *Channel) Sample(out []fixed.Num, time int64) {
	k := cursor{time: time}
	key, u := k.seek(c)
	c.interpolate(out[:min(len(out), c.Width)], key, u)
}

func (c *Channel) interpolate(out []fixed.Num, key int, u fixed.Num) {
	a := c.value(key)
	if u == 0 {
		copy(out, a)
		return
	}
	b := c.value(key + 1)
	if c.Mode == Linear {
		for i := range out {
			out[i] = a[i] + (b[i] - a[i]).Mul(u)
		}
		return
	}
	square := u.Mul(u)
	cube := square.Mul(u)
	hermite := fixed.Vec3{X: 3*square - 2*cube, Y: cube - 2*square + u, Z: cube - square}
	tangents := c.Tangents[2*key*c.Width:]
	for i := range out {
		out[i] = a[i] + hermite.Dot(fixed.Vec3{X: b[i] - a[i], Y: tangents[i], Z: tangents[c.Width+i]})
	}
}

func (c *Channel) vector(k *cursor) fixed.Vec3 {
	key, u := k.seek(c)
	a := vec3(c.Values[3*key:])
	if u == 0 {
		return a
	}
	if c.Mode == Linear { // as interpolate does, but faster
		return a.Add(vec3(c.Values[3*key+3:]).Sub(a).Scale(u))
	}
	var v [3]fixed.Num
	c.interpolate(v[:], key, u)
	return vec3(v[:])
}

func (c *Channel) rotation(k *cursor) fixed.Quat {
	key, u := k.seek(c)
	if c.Mode == Spline {
		var v [4]fixed.Num
		c.interpolate(v[:], key, u)
		return quat(v[:]).Unit()
	}
	a := quat(c.Values[4*key:])
	if u == 0 {
		return a
	}
	arc := &c.Arcs[key]
	sin, cos := fixed.SinCos(arc.Angle.Mul(u))
	return mix(a, cos, arc.Across, sin)
}

// mix returns q times a plus r times b.
func mix(q fixed.Quat, a fixed.Num, r fixed.Quat, b fixed.Num) fixed.Quat {
	by := fixed.Vec{X: a, Y: b}
	return fixed.Quat{
		X: by.Dot(fixed.Vec{X: q.X, Y: r.X}), Y: by.Dot(fixed.Vec{X: q.Y, Y: r.Y}),
		Z: by.Dot(fixed.Vec{X: q.Z, Y: r.Z}), W: by.Dot(fixed.Vec{X: q.W, Y: r.W}),
	}
}
