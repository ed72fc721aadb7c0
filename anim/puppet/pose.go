package puppet

import (
	"slices"

	"github.com/sameframe/sameframe/sim/fixed"
)

// Pose is where a bone is in the world.
type Pose struct {
	// Position is the bone's joint.
	Position fixed.Vec
	// Angle is in radians, above -Pi and at most Pi.
	Angle fixed.Num
	// Direction is the cosine and sine of Angle: the bone's +x.
	Direction fixed.Vec
}

// Point returns where a point in the bone's frame is in the world, such as the tip of a sword.
func (p Pose) Point(local fixed.Vec) fixed.Vec { return p.Position.Add(turn(local, p.Direction)) }

// turn is [fixed.Vec.Rotate] with the cosine and sine already at hand.
func turn(v, direction fixed.Vec) fixed.Vec {
	swapped := fixed.Vec{X: direction.Y, Y: direction.X}
	return fixed.Vec{X: v.Cross(swapped), Y: v.Dot(swapped)}
}

// origin is the frame of a puppet's roots.
func origin(position fixed.Vec) Pose {
	return Pose{Position: position, Direction: fixed.Vec{X: fixed.One}}
}

// place works on pointers because a Pose is too large to stay in registers.
func (p *Pose) place(parent *Pose, offset fixed.Vec, local fixed.Num) {
	p.Position = turn(offset, parent.Direction).Add(parent.Position)
	p.Angle = fixed.WrapAngle(parent.Angle + local)
	p.Direction.Y, p.Direction.X = fixed.SinCos(p.Angle)
}

// pose follows one chain of parents. angles are the local angles, by slot.
func (j *joint) pose(position fixed.Vec, angles []fixed.Num) (pose Pose) {
	parent := origin(position)
	if j.parent != nil {
		parent = j.parent.pose(position, angles)
	}
	pose.place(&parent, j.offset, angles[j.slot])
	return pose
}

func (r *Rig) appendPoses(dst []Pose, position fixed.Vec, angles []fixed.Num) []Pose {
	start := len(dst)
	dst = slices.Grow(dst, len(r.joints))[:start+len(r.joints)]
	poses, root := dst[start:], origin(position)
	for _, j := range r.parentsFirst {
		parent := &root
		if j.parent != nil {
			parent = &poses[j.parent.index]
		}
		poses[j.index].place(parent, j.offset, angles[j.slot])
	}
	return dst
}

// aim turns the looking bones, from j down, toward target.
func (j *joint) aim(parent *Pose, target fixed.Vec, angles []fixed.Num) {
	if j.looks {
		if way := target.Sub(parent.Position).Sub(turn(j.offset, parent.Direction)); way != (fixed.Vec{}) {
			angles[j.slot] = fixed.WrapAngle(way.Angle() - parent.Angle)
		}
	}
	if len(j.lookers) == 0 {
		return
	}
	var pose Pose
	pose.place(parent, j.offset, angles[j.slot])
	for _, child := range j.lookers {
		child.aim(&pose, target, angles)
	}
}
