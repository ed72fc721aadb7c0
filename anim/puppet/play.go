package puppet

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Play starts an animation at time 0 and speed 1, in place of any on its track.
// It loops if [Animation.Loops]. Its time is still 0 at the end of this tick.
func (s *Stage) Play(w *sim.World, e sim.Entity, a *Animation) {
	p := s.track("Play", w, e, a)
	(*core.World)(w).Edit("Play")
	*p = playback{Animation: a.id, Started: w.Tick(), Speed: anim.Times(1, 1), Loop: a.loop}
}

// SetSpeed changes an animation's speed and keeps its time. Zero or less holds
// it still. It reports false, and does nothing, if the animation is not on its track.
func (s *Stage) SetSpeed(w *sim.World, e sim.Entity, a *Animation, speed anim.Speed) bool {
	p := s.change("SetSpeed", w, e, a)
	if p != nil {
		p.Speed = speed
	}
	return p != nil
}

// SetLoop overrides [Animation.Loops] until the next Play; it does not restart a finished
// animation. It reports false, and does nothing, if the animation is not on its track.
func (s *Stage) SetLoop(w *sim.World, e sim.Entity, a *Animation, loop bool) bool {
	p := s.change("SetLoop", w, e, a)
	if p != nil {
		p.Loop = loop
	}
	return p != nil
}

// Stop takes an animation off its track, and reports whether it was on it,
// playing or finished. Its bones return to rest when they are next posed.
func (s *Stage) Stop(w *sim.World, e sim.Entity, a *Animation) bool {
	p := s.change("Stop", w, e, a)
	if p != nil {
		*p = playback{}
	}
	return p != nil
}

// StopAll stops the animation of every track.
func (s *Stage) StopAll(w *sim.World, e sim.Entity) {
	_, r := s.write("StopAll", w, e)
	clear(r.trackRows.get(w, e))
}

// Playing reports whether an animation is on its track and has not finished, whatever its speed.
func (s *Stage) Playing(w *sim.World, e sim.Entity, a *Animation) bool {
	p := s.track("Playing", w, e, a)
	return p.Animation == a.id && !p.Finished
}

// Finished reports whether an animation has reached its end, and holds that pose until stopped.
func (s *Stage) Finished(w *sim.World, e sim.Entity, a *Animation) bool {
	p := s.track("Finished", w, e, a)
	return p.Animation == a.id && p.Finished
}

// TimeOf returns how far into its pass an animation is, or 0 if it is not on its track.
func (s *Stage) TimeOf(w *sim.World, e sim.Entity, a *Animation) anim.Time {
	if p := s.track("TimeOf", w, e, a); p.Animation == a.id {
		return p.Time
	}
	return 0
}

// track returns the playback of an animation's track, whatever is on it.
func (s *Stage) track(call string, w *sim.World, e sim.Entity, a *Animation) *playback {
	_, r := s.read(call, w, e)
	switch {
	case a == nil:
		panic(fmt.Sprintf("puppet: %s: the animation is nil; check the error that came with it", call))
	case a.rig != r.Rig:
		panic(fmt.Sprintf("puppet: %s on entity %v: %s", call, e, a.wrongRig(r.Rig)))
	case r.animations[a.id] != a:
		panic(fmt.Sprintf("puppet: %s: this animation %q is not installed; pass it to Stage.Install along with rig %q", call, a.name, r.name))
	}
	return &r.trackRows.get(w, e)[a.track]
}

// change returns an animation's playback for writing, or nil if it is not on its track.
func (s *Stage) change(call string, w *sim.World, e sim.Entity, a *Animation) *playback {
	p := s.track(call, w, e, a)
	(*core.World)(w).Edit(call)
	if p.Animation != a.id {
		return nil
	}
	return p
}

func (p *playback) advance(tickLength, duration anim.Time) {
	if p.Finished {
		return
	}
	switch p.Time += p.Speed.Scale(tickLength); {
	case p.Time < duration:
	case p.Loop:
		p.Time %= duration
	default:
		p.Time, p.Finished = duration, true
	}
}
