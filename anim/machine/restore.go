package machine

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// maxPhase is the length of the longest clip that package anim allows.
const maxPhase anim.Time = 1 << 61

// checkRestored refuses rows that the machine could not have written.
func (m *Machine) checkRestored(world *core.World, text func(uint32) string) error {
	w := (*sim.World)(world)
	for e, r := range m.rows.All(w) {
		s := m.stateIn(r)
		if s == nil {
			return fmt.Errorf("entity %v cannot go on: %w", e, m.noState(text(uint32(r.State.Name))))
		}
		if anim.ClipOf(w, e) != s.timing.timeline.Clip() {
			return fmt.Errorf("entity %v is in state %q of machine %q, but does not play that state's clip %q", e, s.spec.Name, m.name, s.spec.Clip)
		}
		if r.Phase < 0 || r.Phase > maxPhase || r.Laps < 0 || r.Laps > maxLaps || r.Step < 0 || r.Step > maxRate*m.tickLength {
			return fmt.Errorf("%w: entity %v has an impossible time in machine %q", core.ErrInconsistent, e, m.name)
		}
		for _, p := range m.triggers {
			if !r.Triggered && p.read(w, e) != 0 {
				return fmt.Errorf("%w: entity %v has trigger %q of machine %q both set and unset", core.ErrInconsistent, e, p.name, m.name)
			}
		}
	}
	for _, p := range m.ordered {
		if e, found := p.stray(w, m); found {
			return fmt.Errorf("%w: entity %v has parameter %q, but does not run machine %q", core.ErrInconsistent, e, p.name, m.name)
		}
	}
	return nil
}

// stray finds an entity that has a value of the parameter and no state.
func (p *param) stray(w *sim.World, m *Machine) (sim.Entity, bool) {
	if p.kind == numberKind {
		return stray(w, p.numbers, m)
	}
	return stray(w, p.flags, m)
}

func stray[T any](w *sim.World, values *sim.Table[T], m *Machine) (sim.Entity, bool) {
	for e := range values.All(w) {
		if !m.Has(w, e) {
			return e, true
		}
	}
	return sim.Entity{}, false
}
