package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Machine is a state machine of one game. Any number of entities may run it.
//
// Its methods, and those of its parameters, panic for an entity that was not
// given to [Machine.Add], except for Has, StateOf and Remove.
type Machine struct {
	*graph
	game       *sim.Game
	rows       *sim.Table[row]
	events     *sim.Event[Event]
	tickLength anim.Time
	// firstTransition is where its transitions start among the game's, which coverage counts.
	firstTransition int
}

// row is an entity's place in the machine. Field names are part of the snapshot format.
type row struct {
	// Laps and Phase are the time in the state: whole clips and the rest. Kept
	// apart, they still fit the playback after a reload changes the clip's length.
	Phase anim.Time
	// Step is the time that a tick adds.
	Step  anim.Time
	Laps  int32
	State State
	// Triggered is false only if no trigger is set.
	Triggered bool
}

// State is a state of a machine, as a plain value that tables can hold and
// compare. Get one from [Machine.State]. The zero State is none.
type State struct{ Name sim.Name }

// Marker is the name of one or more markers. Get one from [Machine.Marker].
type Marker struct{ Name sim.Name }

// Event is a marker that was reached, or a change of state. Both are one type so
// that their order is kept: the old state's markers, the change, and then the new
// state's markers at position 0.
type Event struct {
	Entity sim.Entity
	// State holds the marker, or was entered.
	State State
	// From is the state that was left. It is zero for a marker.
	From State
	// Marker is zero for a change of state.
	Marker Marker
	// Position is the marker's place in the clip's sequence.
	Position int32
}

// Changed reports whether the event is a change of state, and not a marker.
func (e Event) Changed() bool { return e.From != State{} }

// New checks a spec and adds its machine to a game whose sheets are installed.
// It keeps no reference to the spec, and on an error the game is unchanged.
//
// Add [Machine.Update] to the game's systems, or no transition is ever taken.
func New(g *sim.Game, spec Spec) (*Machine, error) {
	m, wrong := define(g, spec)
	if wrong != nil {
		return nil, fmt.Errorf("machine %.100q: %v: %w", spec.Name, wrong.Place, wrong.Err)
	}
	return m, nil
}

func define(g *sim.Game, spec Spec) (*Machine, *mistake.Mistake) {
	game := (*core.Game)(g)
	game.MustBeOpen(fmt.Sprintf("add machine %q", spec.Name))
	var sheets []*anim.Sheet
	if library, ok := game.Library().(interface{ Sheets() []*anim.Sheet }); ok {
		sheets = library.Sheets()
	}
	graph, wrong := compile(spec, installedOf(sheets))
	if wrong != nil {
		return nil, wrong
	}
	name := "machine." + spec.Name
	if slices.ContainsFunc(game.Data(), func(d core.Data) bool { return d.Name == name }) {
		return nil, mistake.At("name").Wrong("the game already has a machine %q; give each its own name", spec.Name)
	}
	if err := game.AddNames(slices.Concat(slices.Sorted(maps.Keys(graph.states)), slices.Sorted(maps.Keys(graph.markers)))...); err != nil {
		return nil, mistake.At("states").Wrong("%w", err)
	}

	m := &Machine{
		graph: graph, game: g, tickLength: anim.Second / anim.Time(max(1, game.Config().Rate)),
		rows: sim.NewTable[row](g, name), events: sim.NewEvent[Event](g, name),
	}
	for _, p := range m.ordered {
		p.addTable(g, name+"."+p.name)
	}
	m.firstTransition = len(game.Transitions())
	for number, t := range spec.Transitions {
		game.AddTransition(core.Transition{Machine: spec.Name, Number: number, From: t.From, To: t.To})
	}
	g.Data(name, graph.digest())
	game.AddSystem(core.System{Name: name, Run: func(w *core.World) { m.advanceAll((*sim.World)(w)) }}, true)
	game.AddRestoreCheck(m.checkRestored)
	return m, nil
}

// Name is what snapshots and reports call the machine.
func (m *Machine) Name() string { return m.name }

// Events returns the markers and changes of state of all the machine's entities.
func (m *Machine) Events() *sim.Event[Event] { return m.events }

// State returns the handle of a state. Look states up while defining the game,
// so that a typo fails before a match starts. The error lists those that exist.
func (m *Machine) State(name string) (State, error) {
	if s := m.states[name]; s != nil {
		return s.id, nil
	}
	return State{}, m.noState(name)
}

// MustState is [Machine.State], but panics for an unknown state.
func (m *Machine) MustState(name string) State { return must(m.State(name)) }

// Marker returns the handle of the markers of that name, to compare events with.
func (m *Machine) Marker(name string) (Marker, error) {
	if id, ok := m.markers[name]; ok {
		return id, nil
	}
	return Marker{}, fmt.Errorf("machine %q has no marker %q; its markers are %s", m.name, name, known(m.markers))
}

// MustMarker is [Machine.Marker], but panics for an unknown marker.
func (m *Machine) MustMarker(name string) Marker { return must(m.Marker(name)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("machine: %w", err))
	}
	return value
}

// Add puts an entity in the initial state with fresh parameters, and plays its
// clip. It reports no event; follow it with [Machine.Play] to get them.
func (m *Machine) Add(w *sim.World, e sim.Entity) {
	r := m.rows.Set(w, e, row{})
	m.resetParams(w, e)
	m.begin(w, e, r, m.initial)
}

// Remove takes an entity out of the machine, and reports whether it was in. Its
// clip plays on. Despawning needs no Remove.
func (m *Machine) Remove(w *sim.World, e sim.Entity) bool {
	for _, p := range m.ordered {
		p.remove(w, e)
	}
	return m.rows.Remove(w, e)
}

// Has reports whether an entity runs the machine.
func (m *Machine) Has(w *sim.World, e sim.Entity) bool { return m.rows.Has(w, e) }

// StateOf returns an entity's state, or zero if it does not run the machine.
func (m *Machine) StateOf(w *sim.World, e sim.Entity) State {
	if r := m.rows.Get(w, e); r != nil {
		return r.State
	}
	return State{}
}

// NormalizedTimeOf is an entity's time in its state, in lengths of the clip. It is
// never wrapped, and goes on growing after a clip has finished.
func (m *Machine) NormalizedTimeOf(w *sim.World, e sim.Entity) fixed.Num {
	r := m.need(w, e)
	return r.normalized(m.stateIn(r).timingIn(w).cycle)
}

// Play enters a state at once, even the current one, and reports the change and
// the state's first markers. Parameters and triggers are untouched.
func (m *Machine) Play(w *sim.World, e sim.Entity, state State) {
	s := *m.slot(state)
	if s == nil {
		panic(fmt.Errorf("machine: Play: %w", m.noState(m.game.Text(state.Name))))
	}
	m.enter(w, e, m.edit(w, e, "machine.Play"), s)
}

// ResetParams gives every parameter its starting value, and unsets the triggers.
// The state and its time are untouched.
func (m *Machine) ResetParams(w *sim.World, e sim.Entity) {
	r := m.edit(w, e, "machine.ResetParams")
	m.resetParams(w, e)
	r.Triggered = false
	if s := m.stateIn(r); s.speedParam != nil {
		m.setSpeed(w, e, r, s)
	}
}

func (m *Machine) resetParams(w *sim.World, e sim.Entity) {
	for _, p := range m.ordered {
		p.write(w, e, p.start)
	}
}

func (m *Machine) stateIn(r *row) *state { return *m.slot(r.State) }

func (m *Machine) need(w *sim.World, e sim.Entity) *row {
	r := m.rows.Get(w, e)
	if r == nil {
		panic(fmt.Sprintf("machine: entity %v does not run machine %q; call Add first", e, m.name))
	}
	return r
}

func (m *Machine) edit(w *sim.World, e sim.Entity, call string) *row {
	(*core.World)(w).Edit(call)
	return m.need(w, e)
}
