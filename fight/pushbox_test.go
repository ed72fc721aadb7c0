package fight_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestSeparate(t *testing.T) {
	body := func(x int, facingLeft bool) fight.Pushbox {
		return fight.Pushbox{Box: box(x-10, 0, x+10, 40), FacingLeft: facingLeft}
	}
	tests := []struct {
		name         string
		a, b         fight.Pushbox
		moveA, moveB int
	}{
		{"touching", body(0, false), body(20, true), 0, 0},
		{"by half each", body(0, false), body(14, true), -3, 3},
		{"back to back", body(14, false), body(0, true), 3, -3},
		{"one above the other", body(0, false), fight.Pushbox{Box: box(-5, 40, 15, 80)}, 0, 0},
		{"one is cornered", body(-50, false), body(-36, true), 0, 6},
		{"one is nearly cornered", body(35, false), body(49, true), -5, 1},
		{"one is in the wall", body(-57, false), body(0, true), 7, 0},
		{"on one spot, each steps back", body(0, true), body(0, false), 10, -10},
		{"on one spot in the corner", body(-53, true), body(-50, false), 23, 0},
		{"on one spot, facing alike", body(0, false), body(0, false), -10, 10},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			moveA, moveB := fight.Separate(tt.a, tt.b, ropes)
			assert.Equal(t, [2]fixed.Num{fixed.Int(tt.moveA), fixed.Int(tt.moveB)}, [2]fixed.Num{moveA, moveB})
		})
	}
}

func TestAStageMayHaveNoWalls(t *testing.T) {
	for _, x := range []int{-500, 500} {
		a, b := fight.Pushbox{Box: box(x, 0, x+20, 40)}, fight.Pushbox{Box: box(x+14, 0, x+34, 40)}

		moveA, moveB := fight.Separate(a, b, fight.Walls{Left: fixed.Min, Right: fixed.Max})

		assert.Equal(t, [2]fixed.Num{fixed.Int(-3), fixed.Int(3)}, [2]fixed.Num{moveA, moveB})
	}
}

// Sizes of a few raw steps make odd overlaps and shared spots common.
func TestSeparateIsExactlyMirrored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(low, high int64) fixed.Num { return fixed.Num(rapid.Int64Range(low, high).Draw(t, "number")) }
		for range 20 {
			axis := number(-9, 9)
			body := func() (p, mirrored fight.Pushbox) {
				from, to := number(-5, 0), number(1, 4)
				shift := number(-2, 2)
				p = fight.Pushbox{Box: anim.Box{Min: fixed.Vec{X: from + shift}, Max: fixed.Vec{X: to + shift, Y: 1}}, FacingLeft: number(0, 1) == 1}
				return p, fight.Pushbox{Box: anim.Box{Min: fixed.Vec{X: axis - p.Max.X}, Max: fixed.Vec{X: axis - p.Min.X, Y: 1}}, FacingLeft: !p.FacingLeft}
			}
			a, mirrorA := body()
			b, mirrorB := body()
			walls := fight.Walls{Left: number(-20, -1), Right: number(1, 20)}

			moveA, moveB := fight.Separate(a, b, walls)
			backA, backB := fight.Separate(mirrorA, mirrorB, fight.Walls{Left: axis - walls.Right, Right: axis - walls.Left})

			assert.Equal(t, [2]fixed.Num{-moveA, -moveB}, [2]fixed.Num{backA, backB})
			if a.FacingLeft != b.FacingLeft {
				swappedB, swappedA := fight.Separate(b, a, walls)
				assert.Equal(t, [2]fixed.Num{moveA, moveB}, [2]fixed.Num{swappedA, swappedB}, "neither player has an edge")
			}
			if a.Max.X-a.Min.X+b.Max.X-b.Min.X <= walls.Right-walls.Left {
				assert.True(t, a.Max.X+moveA <= b.Min.X+moveB || b.Max.X+moveB <= a.Min.X+moveA, "apart")
				assert.True(t, min(a.Min.X+moveA, b.Min.X+moveB) >= walls.Left && max(a.Max.X+moveA, b.Max.X+moveB) <= walls.Right, "within the walls")
			}
		}
	})
}
