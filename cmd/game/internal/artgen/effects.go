package main

import (
	"image/color"
	"math"
)

// fireballSheet follows fireball.json: four frames in flight, then four of the burst.
func fireballSheet() canvas {
	const width, height = 48, 32
	energy, sheet, middle := redCorner().energy, newCanvas(4*width, 2*height), vec{28, 16}
	for frame := range 4 {
		flying, bursting := newCanvas(width, height), newCanvas(width, height)
		for tone, radius := range []float64{11, 9.8, 8.2, 6.4, 4.4} {
			head := middle.add(vec{float64(tone) * 0.7, 0})
			flying.flat(energy[tone], ball{head, radius})
			for tongue := range 5 {
				side := float64(tongue-2) * radius * 0.36
				reach := radius * (1.6 + noise(frame, tongue) - math.Abs(float64(tongue-2))*0.15)
				flying.flat(energy[tone], ball{head.add(vec{-2, side}), radius * 0.33}, ball{head.add(vec{-reach, side * 0.85}), 0.4})
			}
		}
		burst(bursting, energy, middle, 15, float64(frame+1)/4.6)
		sheet.paste(flying, frame*width, 0)
		sheet.paste(bursting, frame*width, height)
	}
	return sheet
}

// burst draws a star that grows and hollows out as age goes from 0 to 1.
func burst(c canvas, tones ramp, middle vec, radius, age float64) {
	const spikes = 10
	c.each(func(p vec) {
		d := p.sub(middle)
		spike, part := math.Modf((math.Atan2(d.y, d.x)/(2*math.Pi) + 1.03) * spikes)
		point := math.Pow(1-math.Abs(2*part-1), 2) * (0.5 + 0.5*noise(int(spike)%spikes, 4))
		outer, inner := radius*(0.7+0.3*age)*(0.36+0.64*point), radius*max(0, age-0.25)*0.85
		if r := d.length(); r < outer && r >= inner {
			c.put(p, tones.tone(int(6.8-4.6*r/outer-1.6*age)))
		}
	})
}

// impactSheet has five frames of a hit above five of a block.
func impactSheet() canvas {
	const side, frames = 56, 5
	sheet, middle := newCanvas(frames*side, 2*side), vec{side / 2, side / 2}
	for frame := range frames {
		age := float64(frame) / frames
		hit, block := newCanvas(side, side), newCanvas(side, side)
		burst(hit, redCorner().energy, middle, side/2, age)
		block.each(func(p vec) {
			d := p.sub(middle)
			if off := math.Abs(vec{d.x * 1.9, d.y}.length()-9-13*age) / (4.2 - 3.6*age); off < 1 {
				block.put(p, blueCorner().energy.tone(int(5.2-3*off-age)))
			}
		})
		sheet.paste(hit, frame*side, 0)
		sheet.paste(block, frame*side, side)
	}
	return sheet
}

// disc is tinted and stretched into shadows, dust and glows.
func disc() canvas {
	c := newCanvas(32, 32)
	c.flat(0xffffff, ball{vec{16, 16}, 16})
	return c
}

// panel is a nine-slice with a border 4 pixels wide.
func panel() canvas {
	c := newCanvas(12, 12)
	for inset, hex := range []uint32{ink, 0xe8b860, 0x6c4038, 0x201630} {
		c.box(inset, inset, 12-2*inset, 12-2*inset, hex)
	}
	for _, corner := range []vec{{0, 0}, {11, 0}, {0, 11}, {11, 11}} {
		c.put(corner, color.NRGBA{})
	}
	return c
}

// knockoutLUT is a strip that maps brightness onto black, blood red and bone.
func knockoutLUT() canvas {
	const size = 16
	c, tones := newCanvas(size*size, size), ramp{0x08020c, 0x400818, 0xb01824, 0xf88860, 0xfff8e8}
	c.each(func(p vec) {
		red, green, blue := float64(int(p.x)%size), math.Floor(p.y), float64(int(p.x)/size)
		tone, part := math.Modf((0.3*red + 0.55*green + 0.15*blue) / (size - 1) * float64(len(tones)-1))
		c.put(p, mix(tones.tone(int(tone)), tones.tone(int(tone)+1), part))
	})
	return c
}
