package main

import "math/rand/v2"

const (
	stone     = 0x807c94
	darkStone = 0x524d64
	slate     = 0x47508c
)

// courtyard is the stage's props. Its scene file places them.
func courtyard() []prop {
	return []prop{{"floor", floor}, {"parapet", parapet}, {"tower", tower}, {"brazier", brazier}, {"banner", banner}, {"hills", hills}}
}

// weathered is a colour made lighter or darker at random.
func weathered(random *rand.Rand, rgb uint32) uint32 {
	return rgb - 0x0e0e0e + 0x020202*random.Uint32N(14)
}

func floor(p pen) {
	random := rand.New(rand.NewPCG(1, 1))
	p.color(0x38323f).at(0, -0.13, 0.5).box(22, 0.2, 9)
	for row := range 8 {
		for column := range 15 {
			x, z := 1.4*(float64(column)-7.25+0.5*float64(row%2)), float64(row)-3
			p.color(weathered(random, 0x847e92)).at(x, 0, z).loft(4, r(-0.04, 0.69, 0.49), r(0, 0.665, 0.465))
		}
	}
}

// parapet is 4 long, with two battlements.
func parapet(p pen) {
	random := rand.New(rand.NewPCG(2, 2))
	for course := range 2 {
		for block := range 4 {
			p.color(weathered(random, stone)).at(float64(block)-1.75+0.5*float64(course), 0.18+0.36*float64(course), 0).box(0.98, 0.35, 0.5)
		}
	}
	p.color(darkStone).at(0, 0.76, 0).box(4, 0.09, 0.6)
	for _, x := range []float64{-1, 1} {
		p.color(stone).at(x, 1.02, 0).box(0.9, 0.44, 0.46)
		p.color(darkStone).at(x, 1.24, 0).loft(4, r(0, 0.5, 0.28), r(0.09, 0.42, 0.2))
	}
}

func tower(p pen) {
	p.color(stone).loft(8, r(-6, 1.25, 1.25), r(3, 1, 1))
	p.color(darkStone).loft(8, r(2.7, 1, 1), r(3.1, 1.25, 1.25), r(3.6, 1.25, 1.25))
	p.color(slate).loft(8, r(3.6, 1.45, 1.45), r(4.4, 0.65, 0.65), r(6, 0, 0))
	p.color(gold).at(0, 5.8, 0).spike(4, 0.05, 0.9)
	for _, y := range []float64{0.4, 1.8} {
		p.color(0xffd27a).at(0, y, 1.04).loft(4, r(0, 0.13, 0.05), r(0.4, 0.13, 0.05), r(0.58, 0, 0.05))
	}
}

func brazier(p pen) {
	p.color(darkStone).loft(6, r(0, 0.3, 0.3), r(0.14, 0.28, 0.28), r(0.2, 0.16, 0.16), r(0.9, 0.12, 0.12))
	p.color(0x3a3540).loft(6, r(0.9, 0.12, 0.12), r(1.08, 0.32, 0.32), r(1.16, 0.34, 0.34))
	p.color(0xff8a2a).at(0, 1.16, 0).spike(6, 0.27, 0.1)
}

func banner(p pen) {
	p.color(hide).loft(5, r(0, 0.04, 0.04), r(3.3, 0.03, 0.03))
	p.color(gold).at(0, 3.3, 0).spike(4, 0.05, 0.25)
	p.color(gold).at(0, 3.1, 0.05).box(0.86, 0.05, 0.05)
	p.color(rust).at(0, 0, 0.06).loft(4, r(1.55, 0, 0.01), r(1.85, 0.36, 0.01), r(3.08, 0.36, 0.01))
	p.color(gold).at(0, 2.5, 0.07).turn(aboutZ, 45).box(0.3, 0.3, 0.02)
	p.color(rust).at(0, 2.5, 0.08).turn(aboutZ, 45).box(0.16, 0.16, 0.02)
}

// hills are a range for the distance, where fog gives them their colour.
func hills(p pen) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 18 {
		size := 4 + 4*random.Float64()
		peak := p.at(5*float64(i)-43+2*random.Float64(), -4, -14*random.Float64()).turn(aboutY, 70*random.Float64())
		peak.color(0x4a4478).loft(5, r(0, 1.2*size, size), r(0.6*size, 0.5*size, 0.5*size).shift(0.4), r(1.2*size, 0, 0))
	}
}
