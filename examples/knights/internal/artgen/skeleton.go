package main

import "math"

type bone int

// A limb's three bones follow each other. At rest every bone is upright, and limbs hang along -y.
const (
	hips bone = iota
	chest
	head
	cape
	rightArm
	rightForearm
	weapon
	leftArm
	leftForearm
	leftHand
	rightThigh
	rightShin
	rightFoot
	leftThigh
	leftShin
	leftFoot
	boneCount
)

var (
	boneNames = [boneCount]string{
		"hips", "chest", "head", "cape", "arm.R", "forearm.R", "weapon", "arm.L", "forearm.L", "hand.L",
		"thigh.R", "shin.R", "foot.R", "thigh.L", "shin.L", "foot.L",
	}
	parents = [boneCount]bone{
		hips, hips, chest, chest, chest, rightArm, rightForearm, chest, leftArm, leftForearm,
		hips, rightThigh, rightShin, hips, leftThigh, leftShin,
	}
)

// skeleton is each bone's offset from its parent. A fighter faces +x, with its right side to +z.
type skeleton [boneCount]vec

const ankleHeight = 0.09

func newSkeleton(shoulders, arm float64) skeleton {
	const leg = 0.42
	return skeleton{
		hips: {0, 2*leg + ankleHeight, 0}, chest: {0, 0.12, 0}, head: {0.01, 0.5, 0}, cape: {-0.15, 0.44, 0},
		rightArm: {0, 0.38, shoulders}, rightForearm: {0, -arm, 0}, weapon: {0, -arm, 0},
		leftArm: {0, 0.38, -shoulders}, leftForearm: {0, -arm, 0}, leftHand: {0, -arm, 0},
		rightThigh: {0, 0, 0.12}, rightShin: {0, -leg, 0}, rightFoot: {0, -leg, 0},
		leftThigh: {0, 0, -0.12}, leftShin: {0, -leg, 0}, leftFoot: {0, -leg, 0},
	}
}

func (s *skeleton) rest(b bone) vec {
	if b == hips {
		return s[b]
	}
	return s.rest(parents[b]).add(s[b])
}

// on returns a pen that draws on a bone, in the bone's own space.
func (s *skeleton) on(m *mesh, b bone) pen {
	p := m.pen()
	p.origin, p.bone = s.rest(b), b
	return p
}

// solve bends the limbs to reach a pose, and returns each bone's rotation within its parent.
func (s *skeleton) solve(p pose) (local [boneCount]rotation) {
	var turned [boneCount]rotation
	lean, twist, nod := p[torso][0], p[torso][1], p[torso][2]
	turned[hips] = rotate(aboutZ, -lean/3).mul(rotate(aboutY, twist/2))
	turned[chest] = rotate(aboutZ, -lean).mul(rotate(aboutY, twist))
	turned[head] = rotate(aboutZ, -nod).mul(rotate(aboutY, -18))
	turned[cape] = rotate(aboutY, twist).mul(rotate(aboutZ, -max(p[whole][2], lean+4)))
	turned[weapon] = rotate(aboutY, p[aim][1]).mul(rotate(aboutZ, p[aim][0]))
	turned[leftHand] = rotate(aboutY, p[aim][2])

	waist := turned[hips].apply(s[chest])
	for _, arm := range []struct {
		upper bone
		hand  vec
	}{{rightArm, p[rightHandAt]}, {leftArm, p[leftHandAt]}} {
		shoulder := waist.add(turned[chest].apply(s[arm.upper]))
		elbow := vec{-0.6, -0.8, 2 * s[arm.upper][2]}
		turned[arm.upper], turned[arm.upper+1] = bend(arm.hand.sub(shoulder), elbow, -s[arm.upper+1][1], -1)
	}
	for _, leg := range []struct {
		thigh bone
		foot  vec
	}{{rightThigh, p[rightFootAt]}, {leftThigh, p[leftFootAt]}} {
		side := s[leg.thigh][2]
		reach := vec{leg.foot[0], leg.foot[1] + ankleHeight, 1.4 * side}.sub(p[hipsAt]).sub(turned[hips].apply(s[leg.thigh]))
		turned[leg.thigh], turned[leg.thigh+1] = bend(reach, vec{1, 0.2, 2 * side}, -s[leg.thigh+1][1], 1)
		turned[leg.thigh+2] = rotate(aboutY, -15-150*side).mul(rotate(aboutZ, leg.foot[2]))
	}

	for b := range boneCount {
		local[b] = turned[parents[b]].inverse().mul(turned[b])
	}
	local[hips] = rotate(aboutZ, p[whole][0]).mul(rotate(aboutY, p[whole][1])).mul(turned[hips])
	return local
}

// bend turns two bones of one length so that they span reach, with the joint toward
// pole. facing is 1 if the joint is on the limb's front, like a knee, and else -1.
func bend(reach, pole vec, length, facing float64) (upper, lower rotation) {
	half, along := min(reach.length()/2, 0.999*length), reach.unit()
	hinge := along.cross(pole).unit()
	out := hinge.cross(along).scale(math.Sqrt(length*length - half*half))
	hanging := func(down vec) rotation {
		y, z := down.unit().scale(-1), hinge.scale(facing)
		return rotation{y.cross(z), y, z}
	}
	return hanging(along.scale(half).add(out)), hanging(along.scale(half).sub(out))
}
