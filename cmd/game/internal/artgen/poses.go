package main

import (
	"math"
	"slices"
)

// pose is one frame of the fighter, in pixels forward and up from between the
// feet. Elbows and knees follow from the hands and feet.
type pose struct {
	hip, neck          vec
	leadHand, rearHand vec
	leadFoot, rearFoot vec
	// tilt is the head's, in degrees forward.
	tilt float64
	// twist goes from 0, with the lead shoulder in front, to 2, with the rear one.
	twist float64
	face  face
	// streak is the three control points of a blow's trail, and force its width.
	streak []vec
	force  float64
	// glow is the radius of the fireball between the hands.
	glow float64
}

func (p pose) trunk(hipX, hipY, neckX, neckY float64) pose {
	p.hip, p.neck = vec{hipX, hipY}, vec{neckX, neckY}
	return p
}

func (p pose) hands(leadX, leadY, rearX, rearY float64) pose {
	p.leadHand, p.rearHand = vec{leadX, leadY}, vec{rearX, rearY}
	return p
}

func (p pose) feet(leadX, leadY, rearX, rearY float64) pose {
	p.leadFoot, p.rearFoot = vec{leadX, leadY}, vec{rearX, rearY}
	return p
}

func (p pose) looks(f face, tilt float64) pose { p.face, p.tilt = f, tilt; return p }
func (p pose) twisted(twist float64) pose      { p.twist = twist; return p }
func (p pose) glowing(radius float64) pose     { p.glow = radius; return p }

func (p pose) trailing(force float64, from, through, to vec) pose {
	p.force, p.streak, p.face = force, []vec{from, through, to}, shouting
	return p
}

// shifted moves all but the feet.
func (p pose) shifted(x, y float64) pose {
	for _, point := range []*vec{&p.hip, &p.neck, &p.leadHand, &p.rearHand} {
		*point = point.add(vec{x, y})
	}
	return p
}

// poses returns the frames in the order of fighter.json.
func poses() []pose {
	stand := pose{}.trunk(-1, 32, 1, 57).hands(20, 53, 9, 46).feet(12, 3, -14, 3)
	crouch := pose{}.trunk(-5, 14, 3, 35).hands(20, 31, 11, 25).feet(12, 3, -12, 3)
	tuck := pose{}.trunk(-5, 31, 3, 48).hands(16, 42, 9, 36).feet(7, 22, -2, 20)
	airborne := pose{}.trunk(-2, 32, 1, 53).hands(18, 52, 6, 43).feet(8, 16, -8, 12)
	kick := stand.trunk(4, 36, -7, 57).hands(9, 55, -14, 42).feet(45, 41, -4, 3)
	lunge := stand.trunk(6, 28, 17, 52).hands(12, 39, 52, 50).feet(24, 3, -20, 3).twisted(2)
	sweep := crouch.trunk(4, 10, -6, 29).hands(9, 28, -16, 5).feet(47, 6, -7, 3)
	guard := stand.trunk(-3, 31, -3, 55).hands(11, 63, 10, 54).twisted(0.5).looks(calm, 12)
	lowGuard := crouch.trunk(-6, 14, -1, 34).hands(13, 41, 12, 31).twisted(0.5).looks(calm, 12)
	lying := pose{}.trunk(2, 7, -22, 8).hands(-8, 12, -6, 4).feet(30, 5, 35, 5).looks(hurt, -90).twisted(0.7)
	victor := stand.trunk(0, 35, 0, 60).hands(13, 82, -5, 39).feet(9, 3, -10, 3)

	var walk []pose
	for i := range 6 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 3)
		walk = append(walk, stand.shifted(0, 1-math.Abs(cos)*1.5).feet(7+9*cos, 3+4*max(0, -sin), -8-9*cos, 3+4*max(0, sin)))
	}
	return slices.Concat(
		[]pose{stand, stand.shifted(0, -1), stand.shifted(0, -2).hands(20, 50, 9, 43), stand.shifted(0, -1).hands(20, 51, 9, 44)},
		walk,
		[]pose{crouch, crouch.shifted(0, -1)},
		[]pose{ // jump, land
			stand.trunk(-1, 38, 1, 62).hands(15, 68, -3, 42).feet(5, 10, -5, 7), airborne, tuck.looks(calm, 20), airborne,
			stand.trunk(-1, 36, 0, 60).hands(20, 60, -14, 50).feet(9, 9, -7, 7), stand.shifted(1, -11),
		},
		[]pose{ // light
			stand.hands(16, 51, 8, 48), stand.trunk(1, 32, 5, 56).hands(36, 52, 11, 48).trailing(0.65, vec{12, 48}, vec{24, 50}, vec{36, 52}),
			stand.trunk(0, 32, 3, 56).hands(29, 52, 10, 47), stand.hands(22, 52, 9, 46),
		},
		[]pose{ // medium
			stand.trunk(0, 33, -1, 57).feet(8, 9, -10, 3), kick.trunk(1, 35, -3, 58).feet(15, 27, -5, 3),
			kick.trailing(0.9, vec{14, 6}, vec{44, 12}, vec{46, 41}), kick.feet(32, 34, -4, 3), stand.trunk(0, 33, -1, 57).feet(14, 10, -9, 3),
		},
		[]pose{ // heavy
			stand.trunk(-3, 31, -3, 56).hands(17, 52, -8, 46), stand.trunk(-5, 29, -8, 54).hands(14, 53, -22, 46).feet(15, 3, -16, 3),
			lunge.trailing(1.1, vec{-6, 44}, vec{26, 46}, vec{52, 50}), lunge.shifted(-2, 0).hands(11, 39, 44, 48).looks(shouting, 0),
			stand.trunk(2, 30, 6, 55).hands(17, 46, 22, 48).feet(17, 3, -16, 3).twisted(1),
		},
		[]pose{ // crouch_light
			crouch.hands(16, 30, 10, 26), crouch.trunk(-3, 14, 6, 35).hands(36, 31, 12, 26).trailing(0.65, vec{12, 27}, vec{24, 29}, vec{36, 31}),
			crouch.hands(25, 31, 11, 25),
		},
		[]pose{ // crouch_medium
			crouch.hands(16, 31, -2, 18), crouch.trunk(-2, 13, -1, 34).hands(14, 31, -11, 12).feet(20, 5, -9, 3),
			sweep.trailing(0.75, vec{4, 2}, vec{30, 0}, vec{50, 8}), sweep.feet(35, 5, -7, 3), crouch.feet(17, 3, -11, 3),
		},
		[]pose{ // crouch_heavy
			crouch.hands(17, 30, 2, 18), crouch.trunk(-2, 12, 7, 31).hands(17, 28, 9, 12).twisted(0.8),
			stand.trunk(0, 22, 5, 44).hands(2, 32, 27, 48).twisted(1.8).trailing(1, vec{12, 14}, vec{34, 26}, vec{29, 56}),
			stand.trunk(2, 35, 2, 59).hands(-8, 42, 17, 85).feet(13, 14, -4, 3).twisted(2).trailing(1.1, vec{24, 34}, vec{32, 62}, vec{17, 88}),
			stand.trunk(2, 37, 2, 61).hands(-8, 44, 14, 87).feet(12, 18, -3, 4).twisted(2).looks(shouting, -12),
			stand.shifted(1, -12).twisted(0.8),
		},
		[]pose{ // air_kick
			tuck, airborne.trunk(1, 33, -6, 53).hands(12, 53, -17, 44).feet(30, 12, 0, 21).trailing(0.9, vec{2, 32}, vec{18, 20}, vec{32, 11}),
			airborne.trunk(0, 33, -4, 53).hands(13, 52, -14, 43).feet(21, 18, -1, 19),
		},
		[]pose{ // fireball
			stand.trunk(-1, 31, -1, 56).hands(-2, 46, -6, 38).glowing(3),
			stand.trunk(-4, 29, -6, 54).hands(-13, 43, -19, 33).feet(15, 3, -16, 3).twisted(0.6).glowing(7),
			stand.trunk(-1, 28, 1, 53).hands(6, 47, 2, 37).feet(17, 3, -17, 3).looks(shouting, 0).glowing(8),
			stand.trunk(2, 27, 10, 51).hands(34, 48, 33, 40).feet(20, 3, -21, 3).twisted(0.9).looks(shouting, 0),
			stand.trunk(1, 30, 5, 55).hands(27, 48, 23, 41).feet(17, 3, -17, 3).twisted(0.7),
		},
		[]pose{guard, guard.shifted(2, 1), lowGuard, lowGuard.shifted(2, 1)},
		[]pose{ // hit_high, hit_low
			stand.trunk(-1, 32, -10, 55).hands(12, 49, -2, 38).feet(14, 6, -13, 3).looks(hurt, -30),
			stand.trunk(-4, 31, -5, 54).hands(12, 44, 2, 38).looks(hurt, -12), stand.trunk(-2, 31, -1, 56).hands(17, 49, 7, 43).looks(hurt, 0),
			crouch.trunk(-5, 14, -9, 35).hands(11, 30, -1, 19).looks(hurt, -30), crouch.shifted(-2, 0).looks(hurt, 0),
		},
		[]pose{ // fall
			lying.trunk(2, 30, -13, 49).hands(10, 55, -4, 30).feet(20, 10, 8, 3).looks(hurt, -45),
			lying.trunk(3, 26, -20, 33).hands(-6, 50, -14, 12).feet(32, 26, 27, 12).looks(hurt, -90),
			lying.trunk(3, 20, -20, 14).hands(-12, 34, -4, 8).feet(27, 38, 31, 23),
		},
		[]pose{ // rise
			lying, lying.trunk(0, 8, -12, 28).hands(8, 22, -20, 4).feet(22, 3, 14, 3).looks(calm, 0), crouch.hands(17, 24, 8, 8),
		},
		[]pose{lying.trunk(2, 11, -22, 8).hands(-14, 28, -8, 5).feet(25, 28, 31, 18), lying.shifted(0, 2).feet(30, 13, 33, 8), lying},
		[]pose{ // win
			victor.hands(14, 46, -3, 41), victor.shifted(0, -3).hands(17, 60, -5, 37),
			victor.hands(14, 84, -5, 39).looks(shouting, -12), victor.looks(shouting, 0),
		},
	)
}
