package machine

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Update takes at most one transition for each entity, then unsets its triggers.
// Make it a system, after those that set parameters:
//
//	g.System("animate", m.Update)
//
// No time passes in it, so a tick may update again, say once hits are known.
func (m *Machine) Update(w *sim.World) {
	(*core.World)(w).Edit("machine.Update")
	reloaded := m.reloaded(w)
	for e, r := range m.rows.All(w) {
		m.update(w, e, r, reloaded)
	}
}

// UpdateEntity is [Machine.Update] for one entity.
func (m *Machine) UpdateEntity(w *sim.World, e sim.Entity) {
	m.update(w, e, m.edit(w, e, "machine.UpdateEntity"), m.reloaded(w))
}

func (m *Machine) update(w *sim.World, e sim.Entity, r *row, reloaded bool) {
	s := m.stateIn(r)
	cycle := s.timing.cycle
	if reloaded {
		cycle = s.timingIn(w).cycle
	}
	for _, edge := range s.edges {
		if edge.needsTrigger && !r.Triggered || edge.onEnd && r.Laps == 0 && r.Phase < cycle {
			continue
		}
		if edge.holds(w, e) && (edge.exitTime == 0 || r.normalized(cycle) >= edge.exitTime) {
			m.take(w, e, r, edge)
			break
		}
	}
	if r.Triggered && !m.keepTriggers {
		for _, p := range m.triggers {
			p.write(w, e, 0)
		}
		r.Triggered = false
	}
}

func (edge *edge) holds(w *sim.World, e sim.Entity) bool {
	for i := range edge.tests {
		t := &edge.tests[i]
		relation := uint8(equal)
		if value := t.param.read(w, e); value < t.value {
			relation = less
		} else if value > t.value {
			relation = greater
		}
		if relation&t.accept == 0 {
			return false
		}
	}
	return true
}

func (m *Machine) take(w *sim.World, e sim.Entity, r *row, edge *edge) {
	for _, t := range edge.tests {
		if t.param.kind == triggerKind {
			t.param.write(w, e, 0)
		}
	}
	(*core.World)(w).Take(m.firstTransition + int(edge.number))
	m.enter(w, e, r, edge.to)
}

func (m *Machine) enter(w *sim.World, e sim.Entity, r *row, s *state) {
	m.events.Emit(w, Event{Entity: e, State: s.id, From: r.State})
	m.begin(w, e, r, s)
	for _, mark := range s.markers {
		if mark.position > 0 {
			break
		}
		m.events.Emit(w, Event{Entity: e, State: s.id, Marker: mark.id})
	}
}

func (m *Machine) begin(w *sim.World, e sim.Entity, r *row, s *state) {
	r.State, r.Laps, r.Phase, r.Step = s.id, 0, 0, m.tickLength
	if clip := s.timing.timeline.Clip(); s.spec.Once {
		anim.PlayOnce(w, e, clip)
	} else {
		anim.Play(w, e, clip)
	}
	m.setSpeed(w, e, r, s)
}
