package puppet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// ErrTrackPlaying is why [Writer.WriteBone] refuses a bone.
var ErrTrackPlaying = errors.New("an animation is playing on the track; stop it first")

// Callback is a named function that poses bones by rule, after the animations.
type Callback struct {
	name string
	id   sim.Name
	run  func(Writer, anim.Time)
}

// NewCallback adds a callback to the game, for [Stage.SetCallback].
//
// run gets the puppet being posed and the length of a tick. Like a system, it
// must keep whatever it remembers in the world.
func (s *Stage) NewCallback(name string, run func(puppet Writer, dt anim.Time)) *Callback {
	c := &Callback{name: name, id: s.game.Name(name), run: run}
	switch {
	case name == "":
		s.fail("a callback's name is empty; give it a name")
	case run == nil:
		s.fail("callback %q is nil; pass a function", name)
	case s.callbacks[c.id] != nil:
		s.fail("callback %q is defined twice; give each its own name", name)
	default:
		s.callbacks[c.id] = c
	}
	return c
}

// SetCallback has a callback run for a puppet on every tick. A puppet's
// callbacks, at most 16, run in the order of their names.
func (s *Stage) SetCallback(w *sim.World, e sim.Entity, c *Callback) {
	list := s.callbacksOf("SetCallback", w, e, c)
	if slices.Contains(list[:], c.id) {
		return
	}
	if list[maxCallbacks-1] != 0 {
		panic(fmt.Sprintf("puppet: SetCallback: entity %v already runs %d callbacks, the limit; clear one before setting %q", e, maxCallbacks, c.name))
	}
	at := slices.IndexFunc(list[:], func(id sim.Name) bool { return id == 0 || s.callbacks[id].name > c.name })
	copy(list[at+1:], list[at:])
	list[at] = c.id
	s.running.Set(w, e, list)
}

// ClearCallback stops a callback from running for a puppet, and reports whether it was set.
func (s *Stage) ClearCallback(w *sim.World, e sim.Entity, c *Callback) bool {
	list := s.callbacksOf("ClearCallback", w, e, c)
	at := slices.Index(list[:], c.id)
	if at < 0 {
		return false
	}
	copy(list[at:], list[at+1:])
	list[maxCallbacks-1] = 0
	if list[0] == 0 {
		s.running.Remove(w, e)
	} else {
		s.running.Set(w, e, list)
	}
	return true
}

func (s *Stage) callbacksOf(call string, w *sim.World, e sim.Entity, c *Callback) (list callbackList) {
	if c == nil || s.callbacks[c.id] != c {
		panic(fmt.Sprintf("puppet: %s: the callback is not one of this game's; make it with this stage's NewCallback", call))
	}
	s.write(call, w, e)
	if row := s.running.Get(w, e); row != nil {
		list = *row
	}
	return list
}

// runCallbacks takes a copy of the list, because a callback may change it or despawn
// the puppet. One that is cleared meanwhile is skipped, and one that is set waits a tick.
func (s *Stage) runCallbacks(w *sim.World, e sim.Entity, list callbackList) {
	for _, id := range list {
		now := s.running.Get(w, e)
		if id == 0 || now == nil {
			return
		}
		if slices.Contains(now[:], id) {
			s.callbacks[id].run(Writer{stage: s, world: w, entity: e, tick: w.Tick()}, s.tickLength)
		}
	}
}

// Writer is the puppet that a callback is posing. It lasts until the callback returns.
type Writer struct {
	stage  *Stage
	world  *sim.World
	entity sim.Entity
	tick   sim.Tick
}

// World returns the world that is being stepped.
func (p Writer) World() *sim.World { return p.world }

// Entity returns the puppet. [Stage.PoseOf] gives its pose so far.
func (p Writer) Entity() sim.Entity { return p.entity }

// WriteBone sets a bone's angle relative to its parent, for this tick. While an
// animation is playing on the bone's track it changes nothing and returns an
// error that wraps [ErrTrackPlaying]. It panics outside the callback.
func (p Writer) WriteBone(bone string, angle fixed.Num) error {
	if p.world == nil || (*core.World)(p.world).Running() != systemName || p.world.Tick() != p.tick {
		panic(fmt.Sprintf("puppet: WriteBone of bone %q outside a callback; use a Writer only in the call that it was passed to", bone))
	}
	_, r := p.stage.read("WriteBone", p.world, p.entity)
	j := r.joint("WriteBone", bone)
	if j.track != noTrack {
		if track := &r.trackRows.get(p.world, p.entity)[j.track]; track.Animation != 0 && !track.Finished {
			return j.busy
		}
	}
	r.angleRows.get(p.world, p.entity)[j.slot] = fixed.WrapAngle(angle)
	return nil
}
