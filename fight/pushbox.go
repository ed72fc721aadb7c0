package fight

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Pushbox is the room that a body takes up.
type Pushbox struct {
	anim.Box
	// FacingLeft decides who goes which way when two bodies stand on one spot.
	FacingLeft bool
}

// Walls are the ends of a stage, along x. For an open side, use [fixed.Min] or [fixed.Max].
type Walls struct{ Left, Right fixed.Num }

// push returns how far a span must move to be within the walls.
func (w Walls) push(from, to fixed.Num) fixed.Num {
	return (max(from, w.Left) - from) - (to - min(to, w.Right))
}

// Separate returns how far along x each body must move to stand within the walls
// and clear of the other. Each takes half of an overlap, unless a wall is behind it.
//
// Mirrored bodies and walls give exactly mirrored moves. Two bodies on one spot
// each step back; if they face the same way, a does and b steps forward.
func Separate(a, b Pushbox, walls Walls) (moveA, moveB fixed.Num) {
	moveA, moveB = a.shift(walls.push(a.Min.X, a.Max.X)), b.shift(walls.push(b.Min.X, b.Max.X))
	if !a.Overlaps(b.Box) {
		return moveA, moveB
	}
	if apart := (b.Min.X - a.Min.X) + (b.Max.X - a.Max.X); apart > 0 || apart == 0 && !a.FacingLeft {
		left, right := part(a, b, walls)
		return moveA + left, moveB + right
	}
	left, right := part(b, a, walls)
	return moveA + right, moveB + left
}

func (p *Pushbox) shift(by fixed.Num) fixed.Num {
	p.Min.X += by
	p.Max.X += by
	return by
}

func part(left, right Pushbox, walls Walls) (moveLeft, moveRight fixed.Num) {
	// Rounding both halves up treats the two sides alike.
	half := (left.Max.X - right.Min.X + 1) / 2
	together := walls.push(left.Min.X-half, right.Max.X+half)
	moveLeft, moveRight = left.shift(together-half), right.shift(together+half)
	// Where the stage is too narrow for both, the walls win.
	return moveLeft + walls.push(left.Min.X, left.Max.X), moveRight + walls.push(right.Min.X, right.Max.X)
}
