package arena

import (
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Bot is what a computer player holds next: it flies at the nearest gem or ship, firing.
//
// It runs outside the systems, like a keyboard, so it only reads the world.
func (r *Rules) Bot(w *sim.World, player int) sim.Input {
	for e, ship := range r.Ships.All(w) {
		if int(ship.Player) != player {
			continue
		}
		switch turn := fixed.WrapAngle(r.nearest(w, e).Angle() - ship.Heading); {
		case turn < -turnSpeed:
			return Fire | Left
		case turn > turnSpeed:
			return Fire | Right
		}
	}
	return Fire | Thrust
}

func (r *Rules) nearest(w *sim.World, ship sim.Entity) fixed.Vec {
	best := fixed.Vec{X: fixed.Int(Width)}
	for e := range r.bodies.All(w) {
		if r.gems.Has(w, e) || e != ship && r.Ships.Has(w, e) && r.solid(w, e) {
			if d := r.offset(w, ship, e); d.Dot(d) < best.Dot(best) {
				best = d
			}
		}
	}
	return best
}
