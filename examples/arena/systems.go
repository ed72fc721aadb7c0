package arena

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Speeds are in pixels or radians a tick.
const (
	turnSpeed   = fixed.Pi / 48
	push        = fixed.One / 12
	drag        = fixed.One * 97 / 100
	bulletSpeed = 3 * fixed.One
	fanStep     = fixed.Pi / 20
	shipRadius  = 7 * fixed.One

	reloadTicks = 6
	gemTicks    = 45
	maxGems     = 4
	blastSparks = 80
)

// launch spawns an entity that moves and is drawn.
func (r *Rules) launch(w *sim.World, at, velocity fixed.Vec) sim.Entity {
	e := w.Spawn()
	r.bodies.Set(w, e, body{At: at, Velocity: velocity})
	place(w, e, at)
	return e
}

// emit launches an entity that lives as long as its clip.
func (r *Rules) emit(w *sim.World, clip anim.Clip, at, velocity fixed.Vec) sim.Entity {
	e := r.launch(w, at, velocity)
	anim.PlayOnce(w, e, clip)
	anim.Watch(w, e, true)
	return e
}

func (r *Rules) expire(w *sim.World) {
	for done := range anim.Completed(r.Game).All(w) {
		w.Despawn(done.Entity)
	}
}

func (r *Rules) steer(w *sim.World) {
	for e, ship := range r.Ships.All(w) {
		in, b := w.Input(int(ship.Player)), r.bodies.Get(w, e)
		r.away.Set(w, e, in&sim.Disconnected != 0)
		r.thrusting.Set(w, e, in&Thrust != 0)
		b.Velocity = b.Velocity.Scale(drag)
		if r.pilot.StateOf(w, e) == r.wreck {
			continue
		}
		if in&Left != 0 {
			ship.Heading -= turnSpeed
		}
		if in&Right != 0 {
			ship.Heading += turnSpeed
		}
		ship.Heading = fixed.WrapAngle(ship.Heading)
		if in&Thrust != 0 {
			b.Velocity = b.Velocity.Add(fixed.Vec{X: push}.Rotate(ship.Heading))
		}
	}
}

func (r *Rules) respawn(w *sim.World) {
	for event := range r.pilot.Events().All(w) {
		if event.From == r.wreck {
			r.bodies.Set(w, event.Entity, body{At: anywhere(w)})
		}
	}
}

func (r *Rules) shoot(w *sim.World) {
	for e, ship := range r.Ships.All(w) {
		if w.Input(int(ship.Player))&Fire == 0 || w.Tick() < ship.Loaded || !r.solid(w, e) {
			continue
		}
		ship.Loaded = w.Tick() + reloadTicks
		at := r.bodies.Get(w, e).At
		for i := -ship.Gems; i <= ship.Gems; i++ {
			velocity := fixed.Vec{X: bulletSpeed}.Rotate(ship.Heading + fanStep.Mul(fixed.Int(i)))
			r.Bullets.Set(w, r.emit(w, r.bulletClip, at, velocity), Bullet{From: e})
		}
	}
}

func (r *Rules) dropGems(w *sim.World) {
	if w.Tick()%gemTicks == 0 {
		r.gems.Set(w, r.emit(w, r.gemClip, anywhere(w), scatter(w, fixed.One/4)), gem{})
	}
}

func (r *Rules) move(w *sim.World) {
	for e, b := range r.bodies.All(w) {
		to := b.At.Add(b.Velocity)
		b.At = fixed.Vec{X: wrap(to.X, fixed.Int(Width)), Y: wrap(to.Y, fixed.Int(Height))}
		place(w, e, b.At)
	}
}

func (r *Rules) collect(w *sim.World) {
	for e, ship := range r.Ships.All(w) {
		for g := range r.gems.All(w) {
			if r.solid(w, e) && r.within(w, e, g, 2*shipRadius) {
				ship.Gems = min(ship.Gems+1, maxGems)
				w.Despawn(g)
			}
		}
	}
}

func (r *Rules) hit(w *sim.World) {
	for e, ship := range r.Ships.All(w) {
		if !r.solid(w, e) {
			continue
		}
		for shot, bullet := range r.Bullets.All(w) {
			if bullet.From != e && r.within(w, e, shot, shipRadius) {
				r.Ships.Get(w, bullet.From).Score++
				ship.Gems = 0
				w.Despawn(shot)
				r.explode(w, e)
				break
			}
		}
	}
}

func (r *Rules) explode(w *sim.World, ship sim.Entity) {
	at := r.bodies.Get(w, ship).At
	r.pilot.Play(w, ship, r.wreck)
	r.Blasts.Emit(w, Blast{At: at})
	for range blastSparks {
		spark := r.emit(w, r.sparkClip, at, scatter(w, 2*fixed.One))
		anim.SetSpeed(w, spark, anim.Times(25+w.Rand().IntN(50), 100))
	}
}

// solid reports whether a ship is in play: neither a wreck nor warping in.
func (r *Rules) solid(w *sim.World, ship sim.Entity) bool {
	state := r.pilot.StateOf(w, ship)
	return state != r.warp && state != r.wreck
}

func (r *Rules) within(w *sim.World, a, b sim.Entity, distance fixed.Num) bool {
	d := r.offset(w, a, b)
	return d.Dot(d) < distance.Mul(distance)
}

// offset is the shortest way from a to b, which may cross an edge.
func (r *Rules) offset(w *sim.World, a, b sim.Entity) fixed.Vec {
	half := fixed.Vec{X: fixed.Int(Width / 2), Y: fixed.Int(Height / 2)}
	d := r.bodies.Get(w, b).At.Sub(r.bodies.Get(w, a).At).Add(half)
	return fixed.Vec{X: wrap(d.X, fixed.Int(Width)), Y: wrap(d.Y, fixed.Int(Height))}.Sub(half)
}

func place(w *sim.World, e sim.Entity, at fixed.Vec) {
	anim.Place(w, e, anim.Placement{At: at, Pivot: anim.Pivot{At: fixed.Vec{X: fixed.Half, Y: fixed.Half}}})
}

func wrap(n, size fixed.Num) fixed.Num { return (n%size + size) % size }

func anywhere(w *sim.World) fixed.Vec {
	return fixed.Vec{X: w.Rand().Between(0, fixed.Int(Width)), Y: w.Rand().Between(0, fixed.Int(Height))}
}

// scatter is a velocity in any direction, below a speed.
func scatter(w *sim.World, speed fixed.Num) fixed.Vec {
	return fixed.Vec{X: w.Rand().Between(0, speed)}.Rotate(w.Rand().Between(-fixed.Pi, fixed.Pi))
}
