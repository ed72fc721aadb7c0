package main

import "math"

// refereeFiles is an atlas with a cell for each bone of referee.rig.json, or for a
// left and right pair. A bone runs to the right from the middle of its cell.
func refereeFiles() map[string][]byte {
	const width, height = 52, 20
	skin, black := redCorner().skin, redCorner().hair
	robe := ramp{0x1c2c30, 0x24403c, 0x34604c, 0x4c8460, 0x78ac78}
	on := func(along, radius float64) ball { return ball{vec{width/2 + along, height / 2}, radius} }
	flag := func(cloth ramp) func(canvas) {
		return func(c canvas) {
			c.box(width/2+3, height/2-7, 9, 7, cloth[2])
			c.box(width/2+5, height/2-7, 4, 7, cloth[3])
			c.box(width/2, height/2, 13, 1, 0xd8b888)
			c.round(skin, on(0, 2))
		}
	}
	parts := []struct {
		name string
		draw func(canvas)
	}{
		{"torso", func(c canvas) {
			c.round(robe, on(3, 6), on(14, 6.8))
			c.flat(0xe8e2ec, on(9, 0.5), on(18, 2.6))
			c.box(width/2, height/2-6, 3, 12, 0xe0a020)
		}},
		{"tie", func(c canvas) { c.flat(0xe8e2ec, on(1, 2)) }},
		{"head", func(c canvas) {
			c.stamp([]string{
				"....wwww....", "....wWWw....", "...SSLLSS...", "..SSLLLLSS..", ".wSSSLLSSSw.", ".wWWWSSWWWw.", ".sSkkSSkkSs.",
				".sSSSSSSSSs.", "..sWWWWWWs..", "..WWWssWWW..", "..wWWWWWWw..", "...wWWWWw...", "....wWWw....", ".....ww.....",
			}, map[byte]uint32{'s': skin[2], 'S': skin[3], 'L': skin[4], 'w': 0xb8b4d4, 'W': 0xf4f0f4, 'k': ink}, on(5, 0).at, math.Pi/2)
		}},
		{"gaze", func(c canvas) { c.flat(skin[1], on(1, 0.9)) }},
		{"arm", func(c canvas) { c.round(robe, on(0, 2.8), on(9, 3)) }},
		{"forearm", func(c canvas) { c.round(robe, on(0, 2.6), on(5, 3.2)) }},
		{"left_flag", flag(redCorner().vest)},
		{"right_flag", flag(blueCorner().vest)},
		{"leg", func(c canvas) {
			c.round(redCorner().wraps, on(20, 2.4))
			c.round(black, on(0, 3.4), on(15, 4.2))
		}},
	}

	type size struct {
		W int `json:"w"`
		H int `json:"h"`
	}
	type frame struct {
		Filename string         `json:"filename"`
		Frame    map[string]int `json:"frame"`
	}
	var sheet struct {
		Frames []frame `json:"frames"`
		Meta   struct {
			Image string `json:"image"`
			Size  size   `json:"size"`
		} `json:"meta"`
	}
	sheet.Meta.Image, sheet.Meta.Size = "referee.png", size{width, height * len(parts)}
	atlas := newCanvas(width, height*len(parts))
	for i, part := range parts {
		c := newCanvas(width, height)
		if part.draw(c); part.name != "gaze" && part.name != "tie" {
			c = c.outlined(ink)
		}
		atlas.paste(c, 0, i*height)
		sheet.Frames = append(sheet.Frames, frame{part.name, map[string]int{"x": 0, "y": i * height, "w": width, "h": height}})
	}
	return map[string][]byte{"referee.png": encodePNG(atlas), "referee.json": encodeJSON(sheet)}
}
