package main

const (
	iron   = 0x8d94a3
	skin   = 0xeaa67c
	ginger = 0xe8702a
	fur    = 0xd9cbb2
	rust   = 0xb5312c
	hide   = 0x4d3a30
	ivory  = 0xfaf0d2
)

// raider is broad and bare-armed, with a horned helm and a great axe.
func raider() fighter {
	f := fighter{skeleton: newSkeleton(0.32, 0.32), clips: raiderClips()}
	on := func(b bone, rgb uint32) pen { return f.on(&f.mesh, b).color(rgb) }

	on(hips, rust).loft(8, r(-0.27, 0.23, 0.28), r(0.02, 0.18, 0.23), r(0.16, 0.17, 0.21))
	on(hips, fur).loft(8, r(-0.31, 0.24, 0.29), r(-0.25, 0.24, 0.29))
	on(hips, hide).loft(8, r(-0.01, 0.2, 0.25), r(0.13, 0.195, 0.24))
	on(hips, gold).at(0.2, 0.06, 0).turn(aboutZ, -90).loft(6, r(0, 0.085, 0.085), r(0.04, 0.05, 0.05))
	on(chest, iron).loft(8, r(-0.02, 0.175, 0.215).loose(0.6), r(0.25, 0.225, 0.3).shift(0.02), r(0.4, 0.19, 0.3), r(0.47, 0.11, 0.15))
	on(chest, leather).at(0.015, 0.2, 0).turn(aboutX, 32).loft(8, r(-0.035, 0.232, 0.335), r(0.035, 0.235, 0.335))
	on(chest, fur).at(-0.05, 0, 0).loft(7, r(0.33, 0.17, 0.27), r(0.44, 0.22, 0.36), r(0.56, 0.12, 0.22).shift(-0.04))
	on(cape, hide).loft(6, r(-0.8, 0.03, 0.14).shift(-0.1), r(-0.55, 0.06, 0.3).shift(-0.08), r(0, 0.05, 0.24).shift(-0.06).loose(1))

	face := on(head, skin).at(0.05, 0, 0)
	face.loft(8, r(0, 0.11, 0.105), r(0.2, 0.12, 0.115))
	face.at(0.13, 0.1, 0).box(0.04, 0.05, 0.04)
	face.color(ginger).loft(6, r(-0.3, 0.01, 0.01).shift(0.2), r(-0.1, 0.08, 0.1).shift(0.13), r(0.03, 0.13, 0.135).shift(0.03), r(0.075, 0.125, 0.125).shift(0.01))
	face.color(iron).loft(8, r(0.18, 0.135, 0.13), r(0.26, 0.115, 0.11), r(0.33, 0.03, 0.03))
	face.color(gold).loft(8, r(0.16, 0.143, 0.138), r(0.2, 0.14, 0.135))
	for _, side := range []float64{-1, 1} {
		face.color(visor).at(0.108, 0.135, 0.055*side).box(0.03, 0.022, 0.04)
		face.color(ivory).at(0, 0.23, 0.1*side).turn(aboutY, -55*side).loft(5,
			r(-0.02, 0.045, 0.04), r(0.04, 0.06, 0.04).shift(0.12), r(0.14, 0.03, 0.028).shift(0.19), r(0.29, 0, 0).shift(0.16))
	}

	for _, arm := range []bone{rightArm, leftArm} {
		on(arm, skin).loft(6, r(-0.33, 0.07, 0.07), r(-0.16, 0.105, 0.098), r(0.02, 0.095, 0.095))
		on(arm+1, skin).loft(6, r(-0.12, 0.085, 0.085), r(0.05, 0.065, 0.065))
		on(arm+1, leather).loft(6, r(-0.27, 0.068, 0.068), r(-0.1, 0.098, 0.098))
		on(arm+2, skin).ball(0.078)
		on(arm, iron).loft(6, r(-0.07, 0.135, 0.13), r(0.04, 0.125, 0.12), r(0.11, 0.06, 0.06))
		on(arm, ivory).turn(aboutX, 130*f.skeleton[arm][2]).at(0, 0.1, 0).spike(5, 0.04, 0.14)
	}
	for _, thigh := range []bone{rightThigh, leftThigh} {
		on(thigh, hide).loft(6, r(-0.45, 0.085, 0.085), r(-0.12, 0.125, 0.115), r(0.04, 0.1, 0.1).loose(0.5))
		on(thigh+1, leather).loft(6, r(-0.42, 0.072, 0.07), r(0.04, 0.088, 0.085))
		on(thigh+1, fur).loft(7, r(-0.22, 0.1, 0.1), r(-0.14, 0.125, 0.12), r(-0.06, 0.1, 0.1))
		on(thigh+2, leather).loft(6, r(-ankleHeight, 0.155, 0.085).shift(0.06), r(-0.02, 0.14, 0.08).shift(0.05), r(0.05, 0.07, 0.07))
	}

	haft := on(weapon, leather).turn(aboutZ, -90)
	haft.loft(6, r(-0.24, 0.028, 0.028), r(0.98, 0.026, 0.026))
	haft.color(iron).at(0, 0.98, 0).spike(4, 0.03, 0.12)
	haft.color(gold).loft(6, r(0.7, 0.04, 0.04), r(0.9, 0.04, 0.04))
	for _, size := range []float64{1, -0.6} {
		blade, wide := haft.at(0, 0.8, 0).turn(aboutZ, -90*size/max(size, -size)), max(size, -size)
		blade.color(iron).loft(4, r(0, 0.07, 0.03), r(0.12*wide, 0.08, 0.024), r(0.24*wide, 0.22*wide, 0.014))
		blade.color(0xf4f8ff).loft(4, r(0.24*wide, 0.22*wide, 0.014), r(0.33*wide, 0.13*wide, 0.002))
	}
	return f
}

func raiderClips() []clip {
	stand := pose{}.hips(0, 0.8).torso(12, -30, 0).weapon(0.02, 0.06, 0.48, 30).left(0.44, 0.26, -0.18, 0).back(-0.34, 0, 0).front(0.34, 0, 0).cape(14)
	crouch, air := crouching(stand), tucked(stand)
	punch := stand.hips(0.16, 0.78).torso(22, -58, 0).left(0.98, 0.5, -0.02, 0).weapon(-0.25, 0.12, 0.4, 85).front(0.46, 0, 0).cape(35)
	raised := stand.hips(-0.1, 0.86).torso(-18, -35, -8).weapon(-0.18, 1.02, 0.3, 165).left(0.4, 0.55, -0.25, 0)
	level := stand.hips(0.14, 0.78).torso(18, 15, 4).weapon(0.62, 0.74, 0.16, 38).left(0, 0.2, -0.45, 0).front(0.5, 0, 0).cape(35)
	struck := level.hips(0.18, 0.66).torso(42, 25, 12).weapon(0.68, -0.02, 0.14, -20).cape(60)
	kick := crouch.hips(0.1, 0.36).torso(-12, -35, 8).front(1, 0.06, 45).back(-0.1, 0, 0).weapon(-0.25, 0.1, 0.45, 110)
	ramming := stand.hips(0.18, 0.7).torso(48, -62, 25).left(0.5, 0.2, 0.1, 0).weapon(-0.35, 0.1, 0.36, 160).back(-0.55, 0.08, -50).front(0.5, 0, 0).cape(85)
	coiled := crouch.torso(36, -55, 0).weapon(-0.2, -0.02, 0.45, -8).sweep(-110)
	heaved := level.hips(0.1, 0.9).torso(-14, 25, -20).weapon(0.36, 1.02, 0.16, 88)
	roaring := stand.hips(0, 0.78).torso(-18, -40, -32).weapon(-0.55, 0.85, 0.45, 100).left(0.3, 0.8, -0.45, 0).cape(60)
	whirling := stand.torso(4, 0, 0).weapon(0.5, 0.42, 0.4, 2).sweep(-25).left(-0.3, 0.42, -0.6, 0).back(-0.22, 0, 0).front(0.22, 0, 0).cape(80)
	guarding := func(p pose) pose { return p.torso(18, -10, 18).weapon(0.42, 0.08, 0.14, 86).left(0.44, 0.55, 0.06, 0) }

	whirlwind := []key{{0, stand}, {8, roaring}, {28, roaring.cape(40)}, {34, whirling.spin(-120)}}
	for quarter := range 14 {
		whirlwind = append(whirlwind, key{38 + 3*quarter, whirling.spin(90*float64(quarter)).travel(0.4+0.15*float64(quarter), 0)})
	}
	whirlwind = append(whirlwind, key{90, whirling.spin(1400).travel(2.4, 0)}, key{104, stand.spin(1440).travel(2.4, 0)})
	return append(commonClips(stand, guarding),
		clip{"light", []key{{0, stand}, {2, stand.torso(6, -15, 0).left(0.25, 0.42, -0.25, 0)}, {5, punch}, {9, punch}, {18, stand}}},
		clip{"heavy", []key{{0, stand}, {11, raised}, {15, level.travel(0.15, 0)}, {18, struck.travel(0.2, 0)}, {28, struck.travel(0.2, 0)}, {42, stand.travel(0.2, 0)}}},
		clip{"low", []key{{0, crouch}, {3, crouch.front(0.25, 0.14, 20)}, {7, kick}, {12, kick}, {26, crouch}}},
		clip{"air", []key{{0, air}, {5, air.weapon(0, 1, 0.3, 140)}, {9, air.torso(34, 25, 15).weapon(0.64, 0.05, 0.14, -30)}, {24, air.torso(34, 25, 15).weapon(0.5, -0.05, 0.14, -55)}}},
		clip{"ram", []key{{0, stand}, {7, crouch.hips(-0.12, 0.62)}, {11, ramming.travel(0.5, 0)}, {17, ramming.back(0.2, 0.15, 0).front(-0.3, 0.05, -40).travel(1.3, 0)},
			{24, ramming.travel(1.9, 0)}, {42, stand.travel(2, 0)}}},
		clip{"upheaval", []key{{0, crouch}, {4, coiled}, {8, struck.weapon(0.72, 0.2, 0.14, 5)}, {13, heaved}, {24, heaved.weapon(0.1, 1.05, 0.2, 120)}, {44, stand}}},
		clip{"whirlwind", whirlwind},
	)
}
