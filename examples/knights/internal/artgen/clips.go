package main

func crouching(stand pose) pose {
	return stand.hips(-0.04, 0.46).torso(26, -22, 4).back(-0.3, 0.03, -25).front(0.32, 0, 0)
}

func tucked(stand pose) pose { return stand.back(-0.22, 0.36, -45).front(0.22, 0.42, -15).cape(45) }

// commonClips are those that differ between the fighters only by how they stand and guard.
func commonClips(stand pose, guarding func(pose) pose) []clip {
	breathe := func(p pose) pose {
		p[hipsAt][1] -= 0.03
		p[torso][0] += 3
		p[aim][0] -= 5
		return p.cape(22)
	}
	crouch, high := crouching(stand), stand[hipsAt][1]
	stride := [4]pose{
		stand.hips(0.02, high-0.03).back(-0.36, 0.02, -20).front(0.4, 0, 8).cape(24),
		stand.hips(0.02, high+0.03).back(-0.06, 0.12, -20).front(0.14, 0, 0).cape(30),
		stand.hips(0.02, high-0.01).back(0.14, 0, 5).front(-0.1, 0.02, -15).cape(24),
		stand.hips(0.02, high+0.03).back(-0.12, 0, 0).front(0.18, 0.13, -10).cape(30),
	}
	reeling := stand.hips(-0.14, high-0.03).torso(-22, -5, -28).weapon(-0.42, 0.2, 0.46, 135).left(0.2, 0.36, -0.42, 20).front(0.34, 0.05, 25)
	flung := reeling.hips(0, 0.8).back(0.1, 0.12, 0).front(0.3, 0.3, 10).weapon(0.25, 0.6, 0.45, 70).cape(-10)
	lying := stand.hips(0, 0.2).tumble(88).torso(4, 0, 5).back(0.02, -0.72, 0).front(0, -0.55, -20).weapon(-0.05, 0.1, 0.56, -85).left(0.04, 0.1, -0.5, 0).cape(0)
	reaching := stand.hips(0.2, high-0.06).torso(22, -45, 0).left(0.8, 0.42, 0, -20).weapon(-0.2, 0.12, 0.36, 80).front(0.52, 0, 0)
	hoisting := stand.hips(0, high).torso(-12, -35, -30).left(0.5, 0.95, -0.05, -20).weapon(-0.25, 0.1, 0.4, 110)
	victory := stand.hips(0, 0.9).torso(-6, -55, -14).weapon(-0.42, 1.0, 0.36, 80).left(0.26, 0.04, -0.18, -50).back(-0.2, 0, 0).front(0.2, 0, 0)
	return []clip{
		{"idle", []key{{0, stand}, {36, breathe(stand)}, {72, stand}}},
		{"crouch", []key{{0, crouch}, {36, breathe(crouch)}, {72, crouch}}},
		{"walk", []key{{0, stride[0]}, {8, stride[1]}, {16, stride[2]}, {24, stride[3]}, {32, stride[0]}}},
		{"retreat", []key{{0, stride[0]}, {10, stride[3]}, {20, stride[2]}, {30, stride[1]}, {40, stride[0]}}},
		{"jump", []key{{0, stand.hips(0, 0.92).back(-0.15, 0, -50).front(0.12, 0.1, -40)}, {14, tucked(stand)}, {28, tucked(stand).cape(80)}, {44, stand.cape(95)}}},
		{"dash", []key{{0, stand}, {5, stand.hips(0.1, high-0.08).torso(30, -25, 0).back(-0.55, 0.12, -50).front(0.45, 0.1, 10).cape(75).travel(0.5, 0)},
			{12, breathe(stand).cape(50).travel(1.15, 0)}, {16, stand.travel(1.2, 0)}}},
		{"guard", []key{{0, guarding(stand).hips(-0.14, high-0.08)}, {12, guarding(stand).hips(-0.05, high-0.04)}}},
		{"low guard", []key{{0, guarding(crouch).hips(-0.14, 0.44)}, {12, guarding(crouch)}}},
		{"hurt", []key{{0, reeling}, {6, reeling.torso(-28, 0, -34)}, {22, breathe(stand)}}},
		{"fall", []key{{0, flung.tumble(15)}, {26, flung.tumble(75)}}},
		{"down", []key{{0, lying}, {6, lying.tumble(96)}, {12, lying}}},
		{"rise", []key{{0, lying}, {12, crouch.hips(-0.1, 0.36).torso(45, -20, 20)}, {22, stand}}},
		{"grab", []key{{0, stand}, {5, reaching}, {12, reaching}, {30, stand}}},
		{"throw", []key{{0, reaching}, {14, hoisting}, {20, hoisting.torso(-20, -20, -30).left(0.35, 1.1, -0.05, -20)},
			{26, reaching.torso(40, -50, 10).left(0.8, 0.2, 0, -20).cape(70)}, {44, stand}}},
		{"win", []key{{0, stand}, {12, breathe(crouch).hips(0, 0.7)}, {24, victory.cape(50)}, {60, victory.cape(20)}}},
	}
}
