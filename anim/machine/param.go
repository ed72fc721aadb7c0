package machine

import (
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// param keeps its values in a table of its own, so that snapshots and reports
// know it by name, and declaring another changes nothing that was saved.
type param struct {
	Param
	setsSpeed bool
	numbers   *sim.Table[fixed.Num]
	// flags serves bools and triggers.
	flags *sim.Table[bool]
}

func (p *param) addTable(g *sim.Game, name string) {
	if p.kind == numberKind {
		p.numbers = sim.NewTable[fixed.Num](g, name)
	} else {
		p.flags = sim.NewTable[bool](g, name)
	}
}

// read gives the starting value where a snapshot was older than the parameter.
func (p *param) read(w *sim.World, e sim.Entity) fixed.Num {
	if p.kind == numberKind {
		if value := p.numbers.Get(w, e); value != nil {
			return *value
		}
	} else if value := p.flags.Get(w, e); value != nil {
		return numberOf(*value)
	}
	return p.start
}

func (p *param) write(w *sim.World, e sim.Entity, value fixed.Num) {
	if p.kind == numberKind {
		p.numbers.Set(w, e, value)
	} else {
		p.flags.Set(w, e, value != 0)
	}
}

func (p *param) remove(w *sim.World, e sim.Entity) {
	if p.kind == numberKind {
		p.numbers.Remove(w, e)
	} else {
		p.flags.Remove(w, e)
	}
}

type handle struct {
	machine *Machine
	param   *param
}

func (m *Machine) handle(name string, kind paramKind) (handle, error) {
	p, err := m.param(name, kind)
	if err != nil {
		return handle{}, err
	}
	return handle{m, p}, nil
}

func (h handle) row(w *sim.World, e sim.Entity) *row {
	if h.machine == nil {
		panic("machine: this parameter was never looked up; get it from the Machine while defining the game")
	}
	return h.machine.need(w, e)
}

func (h handle) get(w *sim.World, e sim.Entity) fixed.Num {
	h.row(w, e)
	return h.param.read(w, e)
}

func (h handle) set(w *sim.World, e sim.Entity, value fixed.Num) *row {
	r := h.row(w, e)
	h.param.write(w, e, value)
	return r
}

// Bool is the handle of a bool parameter.
type Bool struct{ handle }

// Bool looks up a bool parameter. The error lists the parameters that exist, or
// says which other type this one has.
func (m *Machine) Bool(name string) (Bool, error) {
	h, err := m.handle(name, boolKind)
	return Bool{h}, err
}

// MustBool is [Machine.Bool], but panics on an error.
func (m *Machine) MustBool(name string) Bool { return must(m.Bool(name)) }

// Get returns an entity's value.
func (b Bool) Get(w *sim.World, e sim.Entity) bool { return b.get(w, e) != 0 }

// Set changes an entity's value.
func (b Bool) Set(w *sim.World, e sim.Entity, value bool) { b.set(w, e, numberOf(value)) }

// Number is the handle of a number parameter.
type Number struct{ handle }

// Number looks up a number parameter, as [Machine.Bool] does a bool.
func (m *Machine) Number(name string) (Number, error) {
	h, err := m.handle(name, numberKind)
	return Number{h}, err
}

// MustNumber is [Machine.Number], but panics on an error.
func (m *Machine) MustNumber(name string) Number { return must(m.Number(name)) }

// Get returns an entity's value.
func (n Number) Get(w *sim.World, e sim.Entity) fixed.Num { return n.get(w, e) }

// Set changes an entity's value. If it is the state's speed parameter, the next
// tick advances at the new rate.
func (n Number) Set(w *sim.World, e sim.Entity, value fixed.Num) {
	changesSpeed := n.get(w, e) != value && n.param.setsSpeed
	r := n.set(w, e, value)
	if changesSpeed {
		if s := n.machine.stateIn(r); s.speedParam == n.param {
			n.machine.setSpeed(w, e, r, s)
		}
	}
}

// Trigger is the handle of a trigger.
type Trigger struct{ handle }

// Trigger looks up a trigger, as [Machine.Bool] does a bool.
func (m *Machine) Trigger(name string) (Trigger, error) {
	h, err := m.handle(name, triggerKind)
	return Trigger{h}, err
}

// MustTrigger is [Machine.Trigger], but panics on an error.
func (m *Machine) MustTrigger(name string) Trigger { return must(m.Trigger(name)) }

// Get reports whether an entity's trigger is set.
func (t Trigger) Get(w *sim.World, e sim.Entity) bool { return t.get(w, e) != 0 }

// Fire sets the trigger. Twice is the same as once.
func (t Trigger) Fire(w *sim.World, e sim.Entity) { t.set(w, e, fixed.One).Triggered = true }

// Reset unsets the trigger.
func (t Trigger) Reset(w *sim.World, e sim.Entity) { t.set(w, e, 0) }
