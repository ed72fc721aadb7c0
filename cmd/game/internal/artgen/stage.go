package main

import (
	"math"

	"github.com/sameframe/sameframe/examples/duel"
)

const (
	// terrace is where the floor meets the railing, and shore where the lake meets the hills.
	terrace, shore = 160, 128
	sunX, sunY     = 192, 92
)

func sky() canvas {
	c := newCanvas(duel.Width, duel.Height)
	dusk := ramp{0x1c1440, 0x2a1a50, 0x3e2060, 0x5a286c, 0x7c3074, 0xa03c74, 0xc44c70, 0xe06468, 0xf08460, 0xfaa860, 0xffc878}
	c.each(func(p vec) {
		d := p.sub(vec{sunX, sunY}).length()
		c.put(p, dusk.dithered(p.y/150+0.3*max(0, 1-d/130), p))
		if d < 36 {
			c.put(p, ramp{0xfff4c8, 0xffe8a0, 0xffd480, 0xffbc70}.dithered((p.y-sunY+36)/66, p))
		} else if p.y < 56 && d > 96 && noise(int(p.x), int(p.y)) > 0.996 {
			c.put(p, rgb(0xd8b8e0))
		}
	})
	return c
}

// clouds wraps from right to left, so that it can drift for ever.
func clouds() canvas {
	c := newCanvas(duel.Width, shore)
	for i := range 9 {
		at := vec{float64(i*149%duel.Width) + 20, 36 + float64(i)*7.5}
		body, lit := mix(rgb(0x58286c), rgb(0xd85c70), float64(i)/8), mix(rgb(0xb84878), rgb(0xffb878), float64(i)/8)
		bank := newCanvas(duel.Width, shore)
		for puff := range 4 {
			half := (18 + 26*noise(i, puff)) * (1 - 0.15*float64(puff))
			for _, wrap := range []float64{-duel.Width, 0, duel.Width} {
				middle := at.add(vec{wrap + 40*noise(puff, i+9) - 20, -2 * float64(puff)})
				bank.flat(ink, ball{middle.sub(vec{half, 0}), 0.6}, ball{middle, 2.4}, ball{middle.add(vec{half, 0}), 0.6})
			}
		}
		bank.each(func(p vec) {
			if bank.get(p).A == 0 {
				return
			}
			if c.put(p, body); bank.get(p.add(vec{0, 2})).A == 0 {
				c.put(p, lit)
			}
		})
	}
	return c
}

// stage is all that stands in front of the clouds.
func stage() canvas {
	c := newCanvas(duel.Width, duel.Height)
	mountains(c, 1, 58, ramp{0x80407c, 0x944880, 0xb8587c, 0xd87078})
	mountains(c, 2, 36, ramp{0x4c2c68, 0x5c3470, 0x783c78, 0x984878})
	pagoda(c, 318, shore-6)
	mountains(c, 3, 15, ramp{0x30204c, 0x382454, 0x442a5c, 0x503064})
	lake(c)
	gate(c, 112, shore+8)
	railing(c)
	paving(c)
	cherryTree(c)
	stoneLantern(c, 52, terrace+5)
	stoneLantern(c, duel.Width-52, terrace+5)
	return c
}

// mountains draws a range that dips in the middle, for the sun to set in.
func mountains(c canvas, seed int, height float64, tones ramp) {
	top := func(x float64) float64 {
		valley := min(1, 0.16+math.Abs(x-sunX)/150)
		return shore - height*valley*(0.35+0.6*ridge(x/38, seed)+0.2*ridge(x/11, seed+7)+0.05*ridge(x/3, seed+9))
	}
	c.each(func(p vec) {
		depth := p.y - top(p.x)
		if depth < 0 || p.y > shore {
			return
		}
		haze := 1 - (shore-p.y)/height
		slant := p.x + (ridge(p.y/4, seed)-0.5)*7
		if (top(slant+3)-top(slant-3))*(sunX-p.x) > 0 && depth < height*0.35 {
			haze += 0.3
		}
		c.put(p, tones.dithered(haze*0.85, p))
	})
}

func lake(c canvas) {
	water := ramp{0x302458, 0x442c68, 0x643474, 0x904478, 0xc85c70, 0xf89060, 0xffd890}
	c.each(func(p vec) {
		if p.y > shore && p.y < terrace {
			ripple := ridge(p.x/(6+(p.y-shore)/3), int(p.y))
			c.put(p, water.tone(int(0.4+1.9*ripple+max(0, 1-math.Abs(p.x-sunX)/170)*1.6+max(0, 1-math.Abs(p.x-sunX)/48)*5*ripple)))
		}
	})
}

func pagoda(c canvas, x, base int) {
	for storey := range 5 {
		y, half := base-storey*13, 13-storey*2
		c.box(x-half, y-13, 2*half, 13, 0x38204c)
		c.box(x-half, y-13, 1, 13, 0x8c4068)
		for window := -half + 3; window < half-2; window += 4 {
			c.box(x+window, y-6, 2, 4, 0xffb060)
		}
		for dx := -half - 9; dx < half+9; dx++ {
			out := math.Abs(float64(dx)+0.5) / float64(half+9)
			top := y - 16 + int(7*out-4*math.Pow(out, 6))
			c.box(x+dx, top, 1, y-9-int(3*math.Pow(out, 4))-top, 0x24183c)
			c.box(x+dx, top, 1, 1, 0x70386c)
		}
	}
	c.box(x-1, base-82, 1, 15, 0x24183c)
	for ring := range 3 {
		c.box(x-2, base-78+3*ring, 3, 1, 0x24183c)
	}
}

// gate stands in the lake.
func gate(c canvas, x, base int) {
	const wood = 0x7c2440
	for _, side := range []int{-10, 8} {
		c.box(x+side, base-28, 3, 28, wood)
		c.box(x+side+2, base-28, 1, 28, 0xc84850)
	}
	c.box(x-14, base-22, 29, 2, wood)
	c.box(x-1, base-28, 3, 6, wood)
	for dx := -18; dx <= 18; dx++ {
		lift := dx * dx / 130
		c.box(x+dx, base-29-lift, 1, 2, wood)
		c.box(x+dx, base-31-lift, 1, 2, 0x281838)
	}
}

func railing(c canvas) {
	const dark, wood, lit = 0x3c1430, 0x6c1c34, 0xc04844
	for _, y := range []int{terrace - 17, terrace - 8} {
		c.box(0, y, duel.Width, 3, wood)
		c.box(0, y, duel.Width, 1, lit)
		c.box(0, y+2, duel.Width, 1, dark)
	}
	for x := 24; x < duel.Width; x += 48 {
		c.box(x+23, terrace-14, 2, 14, dark)
		c.box(x-3, terrace-20, 5, 20, wood)
		c.box(x-3, terrace-20, 1, 20, dark)
		c.box(x+1, terrace-20, 1, 20, lit)
		c.round(redCorner().sash[:4], ball{vec{float64(x) - 0.5, terrace - 22}, 2.6}, ball{vec{float64(x) - 0.5, terrace - 26}, 0.5})
	}
	c.box(0, terrace-2, duel.Width, 2, 0x281830)
}

// paving lays slabs in perspective, with the sun's path down the middle.
func paving(c canvas) {
	const horizon = 104
	stone := ramp{0x241a38, 0x342444, 0x463050, 0x5c3c58, 0x784c60, 0x986064, 0xb8786c, 0xd89878}
	slab := func(p vec) [2]int {
		row := int(700 / (p.y - horizon))
		return [2]int{row, int(100 + (p.x-sunX)/(p.y-horizon)*1.9 + 0.5*float64(row%2))}
	}
	c.each(func(p vec) {
		if p.y < terrace {
			return
		}
		here := slab(p)
		light := 0.24 + 0.5*max(0, 1-math.Abs(p.x-sunX)/(2.4*(p.y-horizon))) + 0.12*noise(here[0], here[1]) - 0.004*(p.y-terrace-14)
		switch {
		case here != slab(p.add(vec{1, 0})) || here != slab(p.add(vec{0, 1})) || p.y < terrace+3:
			light -= 0.22
		case here != slab(p.sub(vec{0, 1})):
			light += 0.13
		case noise(int(p.x)/3, int(p.y)) > 0.95:
			light -= 0.1
		}
		c.put(p, stone.dithered(light, p))
		if noise(int(p.x)/2, int(p.y)+500) > 0.975+p.x/14000 {
			c.put(p, rgb(0xd878a0))
		}
	})
}

func cherryTree(c canvas) {
	bark := ramp{ink, 0x1c1028, 0x281630, 0x3c2038, 0x74384c}
	c.round(bark, ball{vec{8, terrace + 2}, 11}, ball{vec{13, 140}, 7.5}, ball{vec{8, 112}, 7}, ball{vec{17, 86}, 6}, ball{vec{38, 66}, 4}, ball{vec{66, 58}, 2.4}, ball{vec{96, 48}, 1})
	c.round(bark, ball{vec{11, 98}, 4.5}, ball{vec{2, 70}, 3.5}, ball{vec{12, 44}, 2})
	c.round(bark, ball{vec{34, 69}, 2.6}, ball{vec{44, 44}, 1.5})
	blossom := ramp{0x602858, 0x8c3870, 0xc05488, 0xe880a4, 0xffb8c8}
	for i, bough := range []ball{{vec{22, 30}, 26}, {vec{62, 34}, 22}, {vec{2, 58}, 18}, {vec{40, 48}, 17}, {vec{94, 46}, 15}, {vec{70, 58}, 12}, {vec{22, 72}, 9}} {
		for tuft := range int(bough.radius * bough.radius * 0.9) {
			offset := vec{math.Sqrt(noise(tuft, i+20)), 0}.turn(2 * math.Pi * noise(tuft, i+40))
			tone := int(2.1 + 0.8*offset.x - 1.5*offset.y + 1.2*noise(tuft, i+60))
			at := bough.at.add(vec{offset.x * 1.15, offset.y * 0.62}.times(bough.radius))
			c.flat(blossom[min(max(tone, 0), 4)], ball{at, 0.9 + 1.2*noise(tuft, i+80)})
		}
	}
}

func stoneLantern(c canvas, x, base int) {
	lantern, y := newCanvas(30, 46), 45
	for _, course := range [][2]int{{9, 3}, {6, 2}, {3, 13}, {5, 1}, {8, 3}, {6, 10}, {12, 2}, {10, 1}, {8, 1}, {6, 2}, {3, 1}, {2, 4}} {
		half, height := course[0], course[1]
		y -= height
		lantern.box(15-half, y, 2*half, height, 0x504060)
		lantern.box(15-half, y, half/2+1, height, 0x382c4c)
		lantern.box(14+half, y, 1, height, 0x986c74)
	}
	lantern.box(11, 15, 8, 7, 0xf89040)
	lantern.box(12, 16, 6, 5, 0xffd070)
	lantern.box(14, 17, 2, 4, 0xfff8d8)
	c.paste(lantern.outlined(0x201430), x-15, base-45)
}
