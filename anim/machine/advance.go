package machine

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Rates and times saturate here, so that nothing overflows.
const (
	maxRate = 1 << 20
	maxLaps = 1 << 30
)

// timing is what a state needs of its clip, which a reload may change.
type timing struct {
	timeline *anim.Timeline
	cycle    anim.Time
	loops    bool
}

func timingOf(t *anim.Timeline, once bool) timing {
	return timing{t, t.Cycle(), !once && t.Tag().Repeat == 0}
}

func (s *state) timingIn(w *sim.World) timing {
	// A reload never drops a tag, so the clip is always found.
	if t := must(anim.FindClip(w, s.timing.timeline.Clip())); t != s.timing.timeline {
		return timingOf(t, s.spec.Once)
	}
	return s.timing
}

// reloaded reports whether the world's sheets are no longer those of the definition.
func (g *graph) reloaded(w *sim.World) bool {
	for _, whole := range g.sheets {
		if t, _ := anim.FindClip(w, whole.Clip()); t != whole {
			return true
		}
	}
	return false
}

func (r *row) normalized(cycle anim.Time) fixed.Num {
	laps := min(maxLaps, int64(r.Laps)+int64(r.Phase/cycle))
	return fixed.Int(laps) + fixed.Ratio(int64(r.Phase%cycle), int64(cycle))
}

// advanceAll lets a tick's time pass, and reports the markers on the way.
func (m *Machine) advanceAll(w *sim.World) {
	reloaded := m.reloaded(w)
	for e, r := range m.rows.All(w) {
		s := m.stateIn(r)
		t := &s.timing
		if reloaded {
			t = new(s.timingIn(w))
		}
		// On most ticks the playback has simply moved on by one step within its clip.
		shown, step := anim.TimeOf(w, e), r.Step
		if shown != r.Phase+step || shown >= t.cycle || !t.loops && r.Laps > 0 {
			step = m.follow(w, e, r, s, t, shown)
		}
		if len(s.markers) > 0 && (t.loops || r.Laps == 0) {
			m.pass(w, e, s, t, r.Phase, r.Phase+min(step, t.cycle))
		}
		if r.Phase += step; r.Phase >= t.cycle && step > 0 {
			r.Laps = int32(min(maxLaps, anim.Time(r.Laps)+r.Phase/t.cycle))
			r.Phase %= t.cycle
		}
	}
}

// follow returns how far the playback went on this tick to reach shown, and moves
// the row to where it came from, in case that was changed by a seek or a reload.
func (m *Machine) follow(w *sim.World, e sim.Entity, r *row, s *state, t *timing, shown anim.Time) anim.Time {
	if anim.ClipOf(w, e) != t.timeline.Clip() {
		panic(fmt.Sprintf("machine: entity %v is in state %q of machine %q, but its clip was changed or stopped; use the machine's Play, or its Remove first",
			e, s.spec.Name, m.name))
	}
	ended := !t.loops && shown >= t.cycle
	var step anim.Time
	if !anim.Frozen(w, e) && (ended || anim.Playing(w, e)) {
		step = anim.SpeedOf(w, e).Scale(m.tickLength)
	}
	switch {
	case t.loops:
		r.Phase = (shown + t.cycle - step%t.cycle) % t.cycle
	case !ended:
		step = min(step, shown)
		r.Laps, r.Phase = 0, shown-step
	case r.Laps == 0:
		r.Phase = max(r.Phase, t.cycle-step)
	}
	return step
}

// pass reports the markers that start after from, up to and including to.
func (m *Machine) pass(w *sim.World, e sim.Entity, s *state, t *timing, from, to anim.Time) {
	for {
		for i := range s.markers {
			mark := &s.markers[i]
			start := mark.start
			if t.timeline != s.timing.timeline {
				if int(mark.position) >= t.timeline.Len() {
					break
				}
				start = t.timeline.Start(int(mark.position))
			}
			if start > to {
				return
			}
			if start > from {
				m.events.Emit(w, Event{Entity: e, State: s.id, Marker: mark.id, Position: mark.position})
			}
		}
		if !t.loops || to < t.cycle {
			return
		}
		from, to = from-t.cycle, to-t.cycle
	}
}

// setSpeed gives the row and the playback the state's rate. It is rounded to the
// nearest flick a tick, which makes a fixed-point third an exact third.
func (m *Machine) setSpeed(w *sim.World, e sim.Entity, r *row, s *state) {
	rate := s.spec.Speed
	if s.speedParam != nil {
		rate = scale(rate, max(s.speedParam.read(w, e), -fixed.Max).Abs())
	}
	speed := anim.Times(1, 1)
	if rate != fixed.One {
		rate = min(rate, maxRate*fixed.One)
		den := min(int(m.tickLength), math.MaxInt32/int(rate.Floor()+1))
		speed = anim.Times(int((rate * fixed.Num(den)).Round()), den)
	}
	if step := speed.Scale(m.tickLength); step != r.Step {
		r.Step = step
		anim.SetSpeed(w, e, speed)
	}
}

// scale multiplies two numbers that are not negative, saturating at maxRate.
func scale(a, b fixed.Num) fixed.Num {
	if whole, _ := bits.Mul64(uint64(a), uint64(b)); whole >= maxRate {
		return maxRate * fixed.One
	}
	return a.Mul(b)
}
