package main

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// vec is a point in pixels.
type vec struct{ x, y float64 }

func (a vec) add(b vec) vec             { return vec{a.x + b.x, a.y + b.y} }
func (a vec) sub(b vec) vec             { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec       { return vec{a.x * k, a.y * k} }
func (a vec) dot(b vec) float64         { return a.x*b.x + a.y*b.y }
func (a vec) length() float64           { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec                 { return a.times(1 / max(a.length(), 1e-9)) }
func (a vec) lerp(b vec, t float64) vec { return a.add(b.sub(a).times(t)) }

// right is a quarter turn clockwise on the screen.
func (a vec) right() vec { return vec{-a.y, a.x} }

func (a vec) turn(radians float64) vec {
	sin, cos := math.Sincos(radians)
	return a.times(cos).add(a.right().times(sin))
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func mix(a, b color.NRGBA, t float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*t + 0.5) }
	return color.NRGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), channel(a.A, b.A)}
}

// ramp is the tones of one material, darkest first.
type ramp []uint32

// dithered picks the tone a fraction t along the ramp, with an ordered pattern between neighbours.
func (r ramp) dithered(t float64, p vec) color.NRGBA {
	bayer := [4][4]float64{{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}
	threshold := 0.25 + bayer[int(p.y)&3][int(p.x)&3]/32
	return r.tone(int(t*float64(len(r)-1) + threshold))
}

func (r ramp) tone(i int) color.NRGBA { return rgb(r[min(max(i, 0), len(r)-1)]) }

// ink outlines everything in the foreground.
const ink = 0x160e22

// noise is a repeatable number from 0 to 1 for each pair of integers.
func noise(x, y int) float64 {
	h := uint32(x)*0x9e3779b1 ^ uint32(y)*0x85ebca6b + 0x1234567
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h^h>>15) / (1 << 32)
}

// ridge is noise that varies smoothly along x.
func ridge(x float64, seed int) float64 {
	whole, part := math.Modf(x + 1000)
	return noise(int(whole), seed)*(1-part) + noise(int(whole)+1, seed)*part
}

type canvas struct{ *image.NRGBA }

func newCanvas(width, height int) canvas {
	return canvas{image.NewNRGBA(image.Rect(0, 0, width, height))}
}

// each visits the middle of every pixel.
func (c canvas) each(visit func(p vec)) {
	for y := range c.Rect.Dy() {
		for x := range c.Rect.Dx() {
			visit(vec{float64(x) + 0.5, float64(y) + 0.5})
		}
	}
}

func (c canvas) get(p vec) color.NRGBA {
	return c.NRGBAAt(int(math.Floor(p.x)), int(math.Floor(p.y)))
}

func (c canvas) put(p vec, tone color.NRGBA) {
	c.SetNRGBA(int(math.Floor(p.x)), int(math.Floor(p.y)), tone)
}

func (c canvas) box(x, y, width, height int, hex uint32) {
	draw.Draw(c, image.Rect(x, y, x+width, y+height), image.NewUniform(rgb(hex)), image.Point{}, draw.Src)
}

func (c canvas) paste(other canvas, x, y int) {
	draw.Draw(c, other.Rect.Add(image.Pt(x, y)), other, image.Point{}, draw.Over)
}

// touches reports whether p is empty and next to a pixel that is not.
func (c canvas) touches(p vec) bool {
	filled := func(dx, dy float64) bool { return c.get(p.add(vec{dx, dy})).A > 0 }
	return !filled(0, 0) && (filled(1, 0) || filled(-1, 0) || filled(0, 1) || filled(0, -1))
}

func (c canvas) outlined(hex uint32) canvas {
	out := newCanvas(c.Rect.Dx(), c.Rect.Dy())
	c.each(func(p vec) {
		if out.put(p, c.get(p)); c.touches(p) {
			out.put(p, rgb(hex))
		}
	})
	return out
}

// ball is a cross-section of a limb.
type ball struct {
	at     vec
	radius float64
}

// across returns where p is on the tube through balls: at length 0 on its axis, and 1 on its edge.
func across(p vec, balls []ball) vec {
	best := p.sub(balls[0].at).times(1 / balls[0].radius)
	for i, b := range balls[1:] {
		a := balls[i]
		axis := b.at.sub(a.at)
		t := min(max(p.sub(a.at).dot(axis)/max(axis.dot(axis), 1e-9), 0), 1)
		if n := p.sub(a.at.lerp(b.at, t)).times(1 / (a.radius + (b.radius-a.radius)*t)); n.dot(n) < best.dot(best) {
			best = n
		}
	}
	return best
}

// around visits the pixels in and next to the tube through balls.
func around(balls []ball, visit func(p, n vec)) {
	var area image.Rectangle
	for _, b := range balls {
		x, y, reach := int(b.at.x), int(b.at.y), int(b.radius)+3
		area = area.Union(image.Rect(x-reach, y-reach, x+reach, y+reach))
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p := vec{float64(x) + 0.5, float64(y) + 0.5}
			visit(p, across(p, balls))
		}
	}
}

// flat fills the tube through balls with one colour.
func (c canvas) flat(hex uint32, balls ...ball) {
	around(balls, func(p, n vec) {
		if n.dot(n) <= 1 {
			c.put(p, rgb(hex))
		}
	})
}

// round shades the tube through balls with tones 1 to 4 of a ramp, lit from above and in front.
func (c canvas) round(r ramp, balls ...ball) {
	around(balls, func(p, n vec) {
		if n.dot(n) > 1 {
			return
		}
		light, tone := n.dot(vec{0.55, -0.62})+0.56*math.Sqrt(1-n.dot(n)), 1
		for _, step := range []float64{-0.1, 0.38, 0.84} {
			if light > step {
				tone++
			}
		}
		c.put(p, r.tone(tone))
	})
}

// limb is round, with a line in tone 0 where it lies over something, except at its root.
func (c canvas) limb(r ramp, balls ...ball) {
	around(balls, func(p, n vec) {
		if n.dot(n) <= 1 || c.get(p).A == 0 || p.sub(balls[0].at).length() < balls[0].radius+1 {
			return
		}
		for _, step := range []vec{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if across(p.add(step), balls).length() <= 1 {
				c.put(p, r.tone(0))
			}
		}
	})
	c.round(r, balls...)
}

// stamp draws rows of characters about a point, turned clockwise.
func (c canvas) stamp(rows []string, colors map[byte]uint32, at vec, radians float64) {
	middle := vec{float64(len(rows[0]) / 2), float64(len(rows) / 2)}
	at = vec{math.Round(at.x), math.Round(at.y)}
	around([]ball{{at, middle.length()}}, func(p, _ vec) {
		from := p.sub(at).turn(-radians).add(middle)
		if from.x < 0 || from.y < 0 || int(from.y) >= len(rows) || int(from.x) >= len(rows[int(from.y)]) {
			return
		}
		if hex, drawn := colors[rows[int(from.y)][int(from.x)]]; drawn {
			c.put(p, rgb(hex))
		}
	})
}
