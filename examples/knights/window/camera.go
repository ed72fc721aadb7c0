package main

import (
	"math"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/render"
)

// camera keeps both fighters in view. It is only for show, so it may use floats.
type camera struct {
	x, y, distance float64
	// shake dies away after a hit, and closeUp counts the ticks left of a super's.
	shake          float64
	closeUp, super int
}

// follow moves a share of the way to where the camera should be.
func (c *camera) follow(pair [2]knights.Fighter, share float64) {
	a, b := point(pair[0].At), point(pair[1].At)
	x, y, distance := (a.X+b.X)/2, 1.12+0.3*(a.Y+b.Y), max(5.2, 2.6+0.95*math.Abs(a.X-b.X), 4.6+1.1*max(a.Y, b.Y))
	if c.closeUp > 0 {
		c.closeUp--
		x, y, distance, share = pair[c.super].At.X.Float64(), 1.45, 3.6, 2*share
	}
	c.x += share * (x - c.x)
	c.y += share * (y - c.y)
	c.distance += share * (distance - c.distance)
	c.shake *= -0.75
}

func (c *camera) view() render.Camera3D {
	return render.Camera3D{
		At:     asset.Vec3{X: c.x, Y: c.y + 0.1*c.distance + c.shake, Z: c.distance},
		Target: asset.Vec3{X: c.x + c.shake, Y: c.y + c.shake},
		FOV:    36, Far: 120,
	}
}
