package main

// pose says where the hips, hands and feet are. The skeleton works out the joints between them.
type pose [9]vec

const (
	hipsAt = iota
	torso
	whole
	rightHandAt
	leftHandAt
	aim
	rightFootAt
	leftFootAt
	travelled
)

func (p pose) with(part int, v vec) pose {
	p[part] = v
	return p
}

func (p pose) hips(x, y float64) pose { return p.with(hipsAt, vec{x, y}) }

// torso leans forward, twists to the left, and nods. All angles are in degrees.
func (p pose) torso(lean, twist, nod float64) pose { return p.with(torso, vec{lean, twist, nod}) }

// tumble tips the whole body backward, and spin turns it to the left.
func (p pose) tumble(by float64) pose { return p.with(whole, vec{by, p[whole][1], p[whole][2]}) }
func (p pose) spin(by float64) pose   { return p.with(whole, vec{p[whole][0], by, p[whole][2]}) }
func (p pose) cape(lift float64) pose { return p.with(whole, vec{p[whole][0], p[whole][1], lift}) }

// weapon puts the right hand, from the hips, and raises the weapon from level.
func (p pose) weapon(x, y, z, pitch float64) pose {
	return p.with(rightHandAt, vec{x, y, z}).with(aim, vec{pitch, p[aim][1], p[aim][2]})
}

// sweep swings the weapon to the left.
func (p pose) sweep(yaw float64) pose { return p.with(aim, vec{p[aim][0], yaw, p[aim][2]}) }

// left puts the left hand, from the hips, and turns it to the left.
func (p pose) left(x, y, z, yaw float64) pose {
	return p.with(leftHandAt, vec{x, y, z}).with(aim, vec{p[aim][0], p[aim][1], yaw})
}

// back and front put the right and the left foot, from the ground, and raise the toe.
func (p pose) back(x, y, toe float64) pose  { return p.with(rightFootAt, vec{x, y, toe}) }
func (p pose) front(x, y, toe float64) pose { return p.with(leftFootAt, vec{x, y, toe}) }

// travel is how far the rules should have moved the fighter by this pose.
func (p pose) travel(x, y float64) pose { return p.with(travelled, vec{x, y}) }

type key struct {
	tick int
	pose pose
}

type clip struct {
	name string
	keys []key
}

// sample eases from key to key, and returns a pose for every third tick or so.
func (c clip) sample() (samples []key) {
	for i, to := range c.keys[1:] {
		from := c.keys[i]
		ticks := to.tick - from.tick
		count := (ticks + 2) / 3
		if ticks <= 4 {
			count = ticks
		}
		for n := range count {
			between := key{from.tick + ticks*n/count, from.pose}
			t := float64(between.tick-from.tick) / float64(ticks)
			for part, start := range from.pose {
				between.pose[part] = start.add(to.pose[part].sub(start).scale((t + t*t*(3-2*t)) / 2))
			}
			samples = append(samples, between)
		}
	}
	return append(samples, c.keys[len(c.keys)-1])
}
