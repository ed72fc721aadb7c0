package main

import (
	"fmt"
	"math"
	"slices"
)

// The layout of fighter.json.
const (
	frameWidth, frameHeight = 128, 112
	sheetColumns, sheetRows = 10, 8
	originX, originY        = 64, 104
)

// costume is a corner's colours. The sheets are drawn in red's, and the game swaps in blue's.
type costume struct{ vest, trousers, skin, hair, wraps, sash, energy ramp }

func redCorner() costume {
	return costume{
		vest:     ramp{0x4c0c24, 0x8c1430, 0xc42434, 0xf04840, 0xff8c6c},
		trousers: ramp{0x141428, 0x20243c, 0x303854, 0x48567c, 0x7488b0},
		skin:     ramp{0x5e2a30, 0xa4563e, 0xd4844f, 0xf0ae74, 0xffd6a0},
		hair:     ramp{0x1c1428, 0x241a30, 0x342440, 0x4c3454, 0x80587c},
		wraps:    ramp{0x4a4068, 0x8480ac, 0xb8b4d4, 0xe8e2ec, 0xfffcf4},
		sash:     ramp{0x583010, 0xb87418, 0xe8a820, 0xffd040, 0xfff4a0},
		energy:   ramp{0xb02430, 0xf05a28, 0xffa030, 0xffe070, 0xfffff0},
	}
}

func blueCorner() costume {
	return costume{
		vest:     ramp{0x101848, 0x1c3480, 0x2858bc, 0x3c88e8, 0x80c4ff},
		trousers: ramp{0x4a4068, 0x8480ac, 0xb8b4d4, 0xe8e2ec, 0xfffcf4},
		skin:     ramp{0x3c1c24, 0x743c30, 0xa46040, 0xcc8858, 0xecb07c},
		hair:     ramp{0x484868, 0x787ca0, 0xa8acc8, 0xd8dcec, 0xffffff},
		wraps:    ramp{0x101848, 0x1c3480, 0x2858bc, 0x3c88e8, 0x80c4ff},
		sash:     ramp{0x0c4048, 0x148880, 0x28c4a8, 0x60f0c8, 0xc8fff0},
		energy:   ramp{0x2838c0, 0x2880f0, 0x40d0ff, 0xb0f8ff, 0xf8ffff},
	}
}

func (k costume) palette(name string) []byte {
	var colors []string
	for _, hex := range slices.Concat(k.vest, k.trousers, k.skin, k.hair, k.wraps, k.sash, k.energy) {
		colors = append(colors, fmt.Sprintf("#%06x", hex))
	}
	return encodeJSON(struct {
		Format int      `json:"format"`
		Name   string   `json:"name"`
		Colors []string `json:"colors"`
	}{1, name, colors})
}

type face uint8

const (
	calm face = iota
	shouting
	hurt
)

func (k costume) head(c canvas, look face, at vec, tilt float64) {
	rows := []string{
		".hHG............",
		"hHHHR...........",
		".hHrRhHHGGH.....",
		"..hrhHHGGGHHH...",
		"...hhHHHHHHHHH..",
		"..hhhHHhHHhSHHh.",
		"..hhhhhsShSSLHh.",
		"..hhhhsSSSSLLSh.",
		"..hhhsSkkkSSkk..",
		"..hsSsSSwkSLkS..",
		"..hsdsSSwkSLLSS.",
		"...hssSSSSLLSs..",
		"....dssSSSdddS..",
		".....dssSSSSS...",
		"......ddssSS....",
		"................",
	}
	if look != calm {
		rows[12], rows[13], rows[14], rows[15] = "....dssSSkwwwS..", ".....dsSSkddk...", "......dssSkkS...", "........dsSS...."
	}
	if look == hurt {
		rows[8], rows[9], rows[10] = "..hhhsSSkSSSkS..", "..hsSsSSSkkLkS..", "..hsdsSSkSSLLSS."
	}
	c.stamp(rows, map[byte]uint32{
		'h': k.hair[1], 'H': k.hair[3], 'G': k.hair[4], 'r': k.sash[2], 'R': k.sash[3],
		'd': k.skin[1], 's': k.skin[2], 'S': k.skin[3], 'L': k.skin[4], 'k': ink, 'w': 0xfefefe,
	}, at, tilt)
}

// bend places the middle joint of a limb of two equal bones. side picks which way it points.
func bend(root, end vec, bone, side float64) vec {
	half := end.sub(root).times(0.5)
	return root.add(half).add(half.unit().right().times(side * math.Sqrt(max(0, bone*bone-half.dot(half)))))
}

func (k costume) arm(c canvas, shoulder, hand vec) {
	elbow := bend(shoulder, hand, 12, 1)
	wrist := hand.add(elbow.sub(hand).unit().times(4))
	c.limb(k.skin, ball{shoulder, 3.5}, ball{shoulder.lerp(elbow, 0.6), 3.6}, ball{elbow, 2.8})
	c.limb(k.vest, ball{shoulder, 4.5}, ball{shoulder.lerp(elbow, 0.42), 4.1})
	c.limb(k.skin, ball{elbow, 2.8}, ball{elbow.lerp(wrist, 0.35), 3.4}, ball{wrist, 2.4})
	c.round(k.wraps, ball{wrist.lerp(elbow, 0.3), 3}, ball{wrist, 2.6})
	c.limb(k.wraps, ball{wrist, 2.6}, ball{hand, 3.8})
}

func (k costume) leg(c canvas, hip, ankle vec) {
	knee := bend(hip, ankle, 17, -1)
	knee.y = min(knee.y, originY-5)
	shin := ankle.sub(knee).unit()
	toes := vec{1, 0.12}
	if ankle.y < originY-4 {
		toes = shin.turn(-0.9)
	}
	cuff := ankle.sub(shin.times(6.5))
	c.limb(k.skin, ball{cuff, 2.6}, ball{ankle, 2.5}, ball{ankle.add(toes.times(6)), 1.9})
	c.round(k.wraps, ball{cuff, 3}, ball{ankle.sub(shin), 2.6})
	c.limb(k.trousers, ball{hip, 5.8}, ball{hip.lerp(knee, 0.5), 6}, ball{knee, 4.9}, ball{cuff, 4.4})
	// Creases fan out from the back of the knee.
	for _, toward := range []vec{hip, cuff} {
		crease := knee.lerp(toward, 0.3)
		c.flat(k.trousers[2], ball{crease.add(shin.right().times(2.5)), 0.7}, ball{knee.lerp(toward, 0.55).sub(shin.right().times(1.5)), 0.4})
	}
}

// ribbon hangs a strip of cloth from a point. phase makes it flutter from frame to frame.
func ribbon(c canvas, r ramp, from, toward vec, phase, radius float64) {
	var balls []ball
	for i := range 5 {
		t := float64(i) / 4
		balls = append(balls, ball{from.add(toward.times(t)).add(toward.unit().right().times(2 * t * math.Sin(phase+5*t))), radius * (1 - 0.55*t)})
	}
	c.round(r, balls...)
}

// onFrame turns a pose's point, which has +y up from between the feet, into a frame's.
func onFrame(p vec) vec { return vec{originX + p.x, originY - p.y} }

func (k costume) body(p pose, phase float64) canvas {
	c := newCanvas(frameWidth, frameHeight)
	hip, neck := onFrame(p.hip), onFrame(p.neck)
	up := neck.sub(hip).unit()
	front := up.right()
	chest, waist := neck.sub(up.times(7)), hip.add(up.times(4))
	tilt := p.tilt * math.Pi / 180
	head := neck.add(up.times(2)).add(vec{1.5, -5}.turn(tilt))
	shoulders := neck.sub(up.times(4))
	spread := 6 * (1 - p.twist)

	ribbon(c, k.hair, head.add(vec{-6, -6}.turn(tilt)), vec{-8, 5}, phase+1, 2.2)
	ribbon(c, k.sash, neck.sub(front.times(3)), vec{-21, 1}, phase, 2.4)
	k.arm(c, shoulders.add(front.times(spread)), onFrame(p.leadHand))
	k.leg(c, hip.add(front.times(2.5)), onFrame(p.leadFoot))
	k.leg(c, hip.sub(front.times(2.5)), onFrame(p.rearFoot))
	c.limb(k.trousers, ball{waist, 6.6}, ball{hip, 7.4})
	c.limb(k.vest, ball{waist, 6.4}, ball{chest, 9})

	collar, notch := neck.add(front.times(1.5)), waist.lerp(chest, 0.4).add(front.times(3))
	c.flat(k.vest[1], ball{collar.add(front.times(2)), 0.7}, ball{notch.add(front), 0.7}, ball{waist.add(front.times(3)), 0.7})
	for i := range 3 {
		toggle := notch.add(up.times(3.5 * float64(i)))
		c.flat(k.sash[3], ball{toggle.sub(front), 0.6}, ball{toggle.add(front.times(2.5)), 0.6})
	}
	c.round(k.skin, ball{head, 3}, ball{collar, 3})
	c.limb(k.sash, ball{neck.sub(front.times(4)), 2.8}, ball{collar.add(front.times(2)).sub(up.times(1.5)), 3})

	c.round(k.sash, ball{waist.sub(front.times(5)), 2.4}, ball{waist.add(front.times(5)), 2.4})
	ribbon(c, k.sash, waist.sub(front.times(5)), vec{-5, min(13, originY-waist.y-2)}, phase, 2)
	k.head(c, p.face, head, tilt)
	k.arm(c, shoulders.sub(front.times(spread)), onFrame(p.rearHand))
	return c.outlined(ink)
}

// frame draws a pose with its streak behind it and its glow in front.
func (k costume) frame(p pose, phase float64) canvas {
	c := newCanvas(frameWidth, frameHeight)
	if len(p.streak) > 0 {
		for layer, width := range []float64{8, 6, 3.5} {
			var balls []ball
			for i := range 13 {
				t := float64(i) / 12
				on := p.streak[0].lerp(p.streak[1], t).lerp(p.streak[1].lerp(p.streak[2], t), t)
				balls = append(balls, ball{onFrame(on), 0.2 + width*t*t*p.force})
			}
			c.flat(k.energy[layer+2], balls...)
		}
	}
	c.paste(k.body(p, phase), 0, 0)
	if p.glow > 0 {
		for layer, share := range []float64{1, 0.8, 0.6, 0.4} {
			c.flat(k.energy[layer+1], ball{onFrame(p.leadHand.lerp(p.rearHand, 0.5)), p.glow * share})
		}
	}
	return c
}

func fighterSheet() canvas {
	sheet := newCanvas(sheetColumns*frameWidth, sheetRows*frameHeight)
	for i, p := range poses() {
		sheet.paste(redCorner().frame(p, float64(i)*math.Pi/2), i%sheetColumns*frameWidth, i/sheetColumns*frameHeight)
	}
	return sheet
}

// portrait is the face beside a health bar: calm, then hurt.
func portrait() canvas {
	const side = 22
	k, sheet := redCorner(), newCanvas(2*side, side)
	for i, look := range []face{calm, hurt} {
		c := newCanvas(side, side)
		c.round(k.vest, ball{vec{5, 23}, 5}, ball{vec{15, 23}, 5})
		c.round(k.sash, ball{vec{7, 17}, 2.8}, ball{vec{13, 18}, 3})
		k.head(c, look, vec{11, 10}, 0)
		sheet.paste(c.outlined(ink), i*side, 0)
	}
	return sheet
}
