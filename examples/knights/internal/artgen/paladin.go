package main

const (
	steel     = 0xd5deea
	darkSteel = 0x6c7891
	gold      = 0xf3bf4a
	royalBlue = 0x2f62d8
	crimson   = 0xe23b45
	leather   = 0x6b4328
	visor     = 0x11131c
)

// paladin is in plate, with a sword and a shield.
func paladin() fighter {
	f := fighter{skeleton: newSkeleton(0.25, 0.3), clips: paladinClips()}
	on := func(b bone, rgb uint32) pen { return f.on(&f.mesh, b).color(rgb) }

	on(hips, darkSteel).loft(8, r(-0.2, 0.17, 0.22), r(0.04, 0.135, 0.18), r(0.16, 0.125, 0.16))
	on(hips, leather).loft(8, r(0.02, 0.15, 0.195), r(0.09, 0.145, 0.19))
	on(hips, gold).at(0.15, 0.055, 0).box(0.03, 0.09, 0.1)
	on(hips, royalBlue).loft(4, r(-0.42, 0.008, 0.02).shift(0.24), r(-0.32, 0.008, 0.1).shift(0.22), r(0.02, 0.008, 0.09).shift(0.15))
	on(chest, steel).loft(8, r(-0.02, 0.13, 0.17).loose(0.6), r(0.24, 0.185, 0.23).shift(0.02), r(0.4, 0.15, 0.23), r(0.47, 0.09, 0.12))
	on(chest, gold).loft(8, r(0.44, 0.115, 0.14), r(0.5, 0.1, 0.11))
	on(chest, royalBlue).loft(4, r(-0.02, 0.01, 0.07).shift(0.135).loose(0.6), r(0.24, 0.01, 0.1).shift(0.205), r(0.39, 0.01, 0.1).shift(0.16))
	on(chest, gold).at(0.215, 0.24, 0).turn(aboutX, 45).box(0.02, 0.08, 0.08)
	on(cape, royalBlue).loft(6, r(-1.02, 0.05, 0.3).shift(-0.07), r(-0.5, 0.045, 0.25).shift(-0.04), r(0, 0.03, 0.17).loose(1))

	on(head, steel).loft(8, r(-0.02, 0.125, 0.115).shift(0.015), r(0.13, 0.145, 0.125).shift(0.01), r(0.24, 0.125, 0.115), r(0.31, 0.05, 0.05))
	on(head, visor).loft(8, r(0.125, 0.1, 0.122).shift(0.062), r(0.16, 0.1, 0.122).shift(0.06))
	on(head, gold).at(0.16, 0.1, 0).box(0.02, 0.24, 0.028)
	on(head, gold).loft(8, r(0.185, 0.143, 0.127).shift(0.005), r(0.21, 0.138, 0.125).shift(0.005))
	on(head, crimson).at(0, 0.3, 0).turn(aboutZ, 90).loft(5,
		r(-0.06, 0.02, 0.015), r(0.02, 0.07, 0.035).shift(0.07), r(0.16, 0.07, 0.045).shift(0.07), r(0.29, 0.06, 0.035).shift(-0.03), r(0.35, 0, 0).shift(-0.2))

	for _, arm := range []bone{rightArm, leftArm} {
		on(arm, darkSteel).loft(6, r(-0.3, 0.052, 0.052), r(0, 0.068, 0.068))
		on(arm, steel).loft(6, r(-0.1, 0.115, 0.11), r(0.02, 0.115, 0.11), r(0.1, 0.055, 0.055))
		on(arm, gold).loft(6, r(-0.125, 0.12, 0.115), r(-0.095, 0.122, 0.117))
		on(arm+1, steel).loft(6, r(-0.25, 0.05, 0.05), r(-0.08, 0.074, 0.074), r(0.04, 0.05, 0.05))
		on(arm+2, darkSteel).ball(0.062)
	}
	for _, thigh := range []bone{rightThigh, leftThigh} {
		on(thigh, darkSteel).loft(6, r(-0.42, 0.068, 0.068), r(-0.1, 0.1, 0.095), r(0.04, 0.08, 0.08).loose(0.5))
		on(thigh+1, steel).loft(6, r(-0.42, 0.058, 0.056), r(-0.16, 0.088, 0.08), r(-0.02, 0.07, 0.07))
		on(thigh+1, gold).at(0.035, 0, 0).ball(0.07)
		on(thigh+2, steel).loft(6, r(-ankleHeight, 0.15, 0.07).shift(0.06), r(-0.04, 0.13, 0.066).shift(0.05), r(0.04, 0.06, 0.056))
	}

	sword := on(weapon, leather).turn(aboutZ, -90)
	sword.loft(6, r(-0.12, 0.018, 0.018), r(0.08, 0.018, 0.018))
	sword.color(gold).at(0, -0.13, 0).ball(0.032)
	sword.color(gold).at(0, 0.085, 0).box(0.26, 0.04, 0.05)
	sword.color(0xf4f8ff).loft(6, r(0.1, 0.046, 0.014), r(0.82, 0.04, 0.012), r(0.96, 0, 0))

	shield := on(leftHand, gold).at(0.08, 0, 0)
	shield.loft(4, r(-0.42, 0.016, 0), r(-0.16, 0.016, 0.19), r(0.22, 0.016, 0.23), r(0.28, 0.016, 0))
	shield.color(royalBlue).loft(4, r(-0.365, 0.024, 0), r(-0.145, 0.024, 0.16), r(0.195, 0.024, 0.197), r(0.245, 0.024, 0))
	shield.color(0xffffff).at(0.02, -0.03, 0).box(0.02, 0.44, 0.055)
	shield.color(0xffffff).at(0.02, 0.06, 0).box(0.022, 0.055, 0.28)
	return f
}

func paladinClips() []clip {
	stand := pose{}.hips(0, 0.84).torso(8, -28, 0).weapon(0.06, 0.1, 0.38, 36).left(0.42, 0.3, -0.14, -52).back(-0.3, 0, 0).front(0.3, 0, 0).cape(14)
	crouch, air := crouching(stand), tucked(stand)
	drawn := stand.hips(-0.06, 0.82).torso(2, -48, 0).weapon(-0.2, 0.3, 0.32, 4)
	thrust := stand.hips(0.14, 0.8).torso(16, 28, 0).weapon(0.75, 0.42, 0.12, 2).left(0.3, 0.2, -0.4, -65).front(0.44, 0, 0).cape(35)
	raised := stand.hips(-0.08, 0.86).torso(-12, -42, -6).weapon(-0.14, 0.98, 0.28, 150)
	level := thrust.torso(18, 15, 4).weapon(0.64, 0.7, 0.14, 32)
	struck := thrust.hips(0.18, 0.72).torso(34, 25, 10).weapon(0.62, 0.04, 0.12, -32).cape(55)
	lunge := thrust.hips(0.24, 0.66).torso(30, 22, 0).left(0.5, 0.08, -0.3, -65).weapon(0.9, 0.42, 0.08, 4).back(-0.5, 0.02, -40).front(0.62, 0, 0).cape(62)
	coiled := crouch.torso(34, -45, 0).weapon(-0.05, -0.05, 0.4, -25)
	soaring := stand.hips(0.05, 0.92).torso(-6, 25, -20).weapon(0.3, 1.05, 0.14, 76).left(0, 0.1, -0.38, 20).back(-0.12, 0, -60).front(0.25, 0.42, -30)
	sweeping := crouch.hips(0.14, 0.42).torso(42, 25, 0).weapon(0.76, 0, 0.12, -12).left(0.1, 0.2, -0.38, 10).front(0.5, 0, 0).cape(55)
	saluting := stand.hips(0, 0.88).torso(-8, -40, -16).weapon(-0.34, 1.02, 0.32, 88).cape(70)
	guarding := func(p pose) pose {
		return p.torso(18, -45, 16).left(0.42, 0.42, 0.04, -28).weapon(-0.14, 0.14, 0.34, 70)
	}
	return append(commonClips(stand, guarding),
		clip{"light", []key{{0, stand}, {3, drawn}, {6, thrust}, {10, thrust}, {20, stand}}},
		clip{"heavy", []key{{0, stand}, {8, raised}, {12, level.travel(0.15, 0)}, {15, struck.travel(0.2, 0)}, {22, struck.travel(0.2, 0)}, {34, stand.travel(0.2, 0)}}},
		clip{"low", []key{{0, crouch}, {4, coiled.sweep(-60)}, {8, sweeping}, {13, sweeping.sweep(15)}, {28, crouch}}},
		clip{"air", []key{{0, air}, {4, air.weapon(0, 0.95, 0.28, 130)}, {8, air.torso(30, 25, 15).weapon(0.62, 0.05, 0.12, -35)}, {24, air.torso(30, 25, 15).weapon(0.5, -0.05, 0.12, -55)}}},
		clip{"lunge", []key{{0, stand}, {8, drawn.hips(-0.12, 0.72)}, {13, lunge.travel(0.8, 0)}, {22, lunge.travel(1.3, 0)}, {42, stand.travel(1.3, 0)}}},
		clip{"rising blade", []key{{0, crouch}, {3, coiled}, {6, level.travel(0.2, 0.1)}, {10, soaring.travel(0.35, 0.6)}, {22, soaring.cape(40).travel(0.5, 1.1)},
			{36, stand.cape(90).travel(0.6, 0)}, {41, crouch.travel(0.6, 0)}, {52, stand.travel(0.6, 0)}}},
		clip{"judgement", []key{{0, stand}, {8, saluting}, {28, saluting.cape(50)}, {34, drawn}, {38, lunge.travel(0.9, 0)}, {43, drawn.travel(1, 0)}, {47, thrust.travel(1.3, 0)},
			{51, raised.travel(1.4, 0)}, {56, struck.travel(1.7, 0)}, {60, coiled.travel(1.8, 0)}, {65, level.travel(2.1, 0)}, {70, soaring.travel(2.2, 0)}, {82, soaring.travel(2.2, 0)}, {98, stand.travel(2.2, 0)}}},
	)
}
