package puppet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// checkRestored refuses rows that this game's calls could not have made, so
// that nothing else has to doubt them.
func (s *Stage) checkRestored(world *core.World, text func(uint32) string) error {
	w := (*sim.World)(world)
	spell := func(name sim.Name) string { return text(uint32(name)) }
	counts := map[*role]int{}
	for e, b := range s.bodies.All(w) {
		r := s.byRig[b.Rig]
		if r == nil {
			return fmt.Errorf("puppet %v has rig %q, which this game lacks; install it to load this", e, spell(b.Rig))
		}
		if err := r.checkRows(b, r.angleRows.get(w, e), r.trackRows.get(w, e), w.Tick(), spell); err != nil {
			return fmt.Errorf("puppet %v of rig %q: %w", e, r.name, err)
		}
		counts[r]++
	}
	for _, r := range s.roles {
		if r.angleRows.len(w) != counts[r] || r.trackRows.len(w) != counts[r] {
			return inconsistent("rig %q has rows for an entity that is not one of its puppets", r.name)
		}
	}
	for e, list := range s.running.All(w) {
		if !s.bodies.Has(w, e) {
			return inconsistent("entity %v has callbacks and is not a puppet", e)
		}
		if err := s.checkCallbacks(list[:], spell); err != nil {
			return fmt.Errorf("puppet %v: %w", e, err)
		}
	}
	return nil
}

func inconsistent(format string, args ...any) error {
	return fmt.Errorf("%w: %s", core.ErrInconsistent, fmt.Sprintf(format, args...))
}

func (r *role) checkRows(b *body, angles []fixed.Num, tracks []playback, now sim.Tick, spell func(sim.Name) string) error {
	switch {
	case b.Shape != r.shape:
		return errors.New("the rig's bones, rest pose, look_at marks or tracks have changed since it was saved; put the old rig back to load it")
	case angles == nil || tracks == nil:
		return inconsistent("its angles or tracks are missing")
	case !bothWithin(b.Position, maxPosition) || !bothWithin(b.Target, maxPosition):
		return inconsistent("its position or look target is beyond ±%v", maxPosition)
	case b.Facing != fixed.WrapAngle(b.Facing):
		return inconsistent("its facing is more than half a turn")
	case !allZero(angles[len(r.ids):]) || !allZero(tracks[len(r.tracks):]):
		return inconsistent("it has more angles or tracks than the rig")
	}
	for slot, id := range r.ids {
		if !within(angles[slot], maxAngle) {
			return inconsistent("bone %q has an angle beyond ±%v degrees", id, maxDegrees)
		}
	}
	for track, name := range r.tracks {
		if err := r.checkPlayback(tracks[track], track, now, spell); err != nil {
			return fmt.Errorf("track %q: %w", name, err)
		}
	}
	return nil
}

func (r *role) checkPlayback(p playback, track int, now sim.Tick, spell func(sim.Name) string) error {
	switch a := r.animations[p.Animation]; {
	case p == playback{}:
	case p.Animation == 0:
		return inconsistent("it has playback and no animation")
	case a == nil:
		return fmt.Errorf("it plays %q, which is not installed for this rig; install it to load this", spell(p.Animation))
	case a.track != track:
		return fmt.Errorf("it plays %q, which is now on track %q; put that back to load it", a.name, a.Track())
	case p.Time < 0 || p.Started < 0 || p.Started > now:
		return inconsistent("%q is at %v, having started on tick %d", a.name, p.Time, p.Started)
	case p.Finished && p.Time != a.duration || !p.Finished && p.Time >= a.duration:
		return fmt.Errorf("%q was saved at %v, which does not fit its duration of %v; put the old duration back to load it", a.name, p.Time, a.duration)
	}
	return nil
}

func (s *Stage) checkCallbacks(list []sim.Name, spell func(sim.Name) string) error {
	last := ""
	for i, id := range list {
		switch c := s.callbacks[id]; {
		case i > 0 && allZero(list[i:]):
			return nil
		case c == nil && id != 0:
			return fmt.Errorf("it runs callback %q, which this game lacks; define it to load this", spell(id))
		case c == nil || c.name <= last:
			return inconsistent("its callbacks are not a list in name order")
		default:
			last = c.name
		}
	}
	return nil
}

func allZero[T comparable](list []T) bool {
	var zero T
	return !slices.ContainsFunc(list, func(v T) bool { return v != zero })
}
