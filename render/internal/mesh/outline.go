package mesh

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

// OutlinePoints is how many points a capsule's outline has.
const OutlinePoints = 48

// Outline returns a capsule's silhouette in pixels, as a convex polygon. It
// reports false if the camera is inside an end, or an end is wholly out of range.
func (l *Lens) Outline(a, b asset.Vec3, radius float64) (outline [OutlinePoints][2]float64, visible bool) {
	var (
		rims  [2][OutlinePoints][2]float64
		turns [OutlinePoints][2]float64
	)
	for i := range turns {
		turns[i][1], turns[i][0] = math.Sincos(2 * math.Pi * float64(i) / OutlinePoints)
	}
	for end, middle := range [...]asset.Vec3{a, b} {
		// In perspective the rim of a sphere is a smaller circle, nearer than its middle.
		sight, share := l.Forward, 0.0
		if !l.Orthographic {
			sight = Sub(middle, l.At)
			share = radius * radius / Dot(sight, sight)
		}
		middle = Sub(middle, Scale(sight, share))
		right := Unit(Cross(sight, l.Up), l.Right)
		up, reach := Unit(Cross(right, sight), l.Up), radius*math.Sqrt(1-share)
		visible = false
		for i, turn := range turns {
			x, y, inRange := l.Project(Add(middle, Add(Scale(right, reach*turn[0]), Scale(up, reach*turn[1]))))
			rims[end][i], visible = [2]float64{x, y}, visible || inRange
		}
		if !visible {
			return outline, false
		}
	}
	// The outline is the point of either rim that lies farthest in each direction.
	for i, turn := range turns {
		farthest := math.Inf(-1)
		for end := range rims {
			for _, p := range &rims[end] {
				if along := p[0]*turn[0] + p[1]*turn[1]; along > farthest {
					outline[i], farthest = p, along
				}
			}
		}
	}
	return outline, true
}
