package machine

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/internal/mistake"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Limits of a machine.
const (
	maxFileSize = 4 << 20
	maxParams   = 256
	maxStates   = 1 << 16
	// maxEdges counts a transition once for each state that it leaves.
	maxEdges = 1 << 22
)

// graph is a checked Spec, laid out for updates.
type graph struct {
	name         string
	initial      *state
	keepTriggers bool
	states       map[string]*state
	params       map[string]*param
	markers      map[string]Marker
	// ordered holds the parameters in name order.
	ordered, triggers []*param
	// slots is an open-addressed table of the states, by the Name that rows hold.
	slots []*state
	// sheets holds the whole-sheet timeline of each sheet in use, as it was at definition.
	sheets []*anim.Timeline
}

type state struct {
	spec       StateSpec
	id         State
	timing     timing
	speedParam *param
	// markers are in playing order.
	markers []marker
	// edges are in the order to try them.
	edges []*edge
}

type marker struct {
	id       Marker
	position int32
	// start is when the position begins in the sheet given at definition.
	start anim.Time
}

type edge struct {
	to    *state
	tests []test
	// needsTrigger spares the tests while no trigger is set.
	needsTrigger, onEnd bool
	exitTime            fixed.Num
	priority            int32
	// number is its place in the spec.
	number int32
}

// test holds if the bit of accept for less, equal or greater is set.
type test struct {
	param  *param
	value  fixed.Num
	accept uint8
}

const (
	less = 1 << iota
	equal
	greater
)

func accepted(op string) uint8 {
	return map[string]uint8{"==": equal, "!=": less | greater, ">": greater, ">=": greater | equal, "<": less, "<=": less | equal}[op]
}

func nameOf(text string) sim.Name { return sim.Name(core.NameOf(text)) }

func known[T any](byName map[string]T) string { return say.Known(slices.Sorted(maps.Keys(byName))) }

// installed is a game's sheets, by name.
type installed map[string]*anim.Sheet

func installedOf(sheets []*anim.Sheet) installed {
	byName := installed{}
	for _, sheet := range sheets {
		byName[sheet.Name()] = sheet
	}
	return byName
}

func compile(spec Spec, sheets installed) (*graph, *mistake.Mistake) {
	g := &graph{
		name: spec.Name, keepTriggers: spec.KeepTriggers,
		states: map[string]*state{}, params: map[string]*param{}, markers: map[string]Marker{},
	}
	if err := core.CheckText(spec.Name); err != nil {
		return nil, mistake.At("name").Wrong("the machine's name %w", err)
	}
	if m := g.addParams(spec.Params); m != nil {
		return nil, m
	}
	if len(spec.States) == 0 || len(spec.States) > maxStates {
		return nil, mistake.At("states").Wrong("the machine has %d states; use 1 to %d", len(spec.States), maxStates)
	}
	g.slots = make([]*state, 1<<bits.Len(uint(4*len(spec.States))))
	for _, s := range spec.States {
		s.Sheet = cmp.Or(s.Sheet, spec.Sheet)
		if m := g.addState(s, sheets); m != nil {
			return nil, m
		}
	}
	if g.initial = g.states[spec.Initial]; g.initial == nil {
		return nil, mistake.At("initial").Wrong("%w", g.noState(spec.Initial))
	}
	return g, g.addTransitions(spec.Transitions)
}

func (g *graph) addParams(params []Param) *mistake.Mistake {
	if len(params) > maxParams {
		return mistake.At("params").Wrong("the machine has %d parameters; the limit is %d", len(params), maxParams)
	}
	for _, p := range params {
		here := mistake.At("params", p.name)
		if err := core.CheckText(p.name); err != nil {
			return here.Wrong("a parameter's name %w", err)
		}
		if g.params[p.name] != nil {
			return here.Wrong("parameter %q is declared twice; rename one", p.name)
		}
		g.params[p.name] = &param{Param: p}
	}
	for _, name := range slices.Sorted(maps.Keys(g.params)) {
		p := g.params[name]
		g.ordered = append(g.ordered, p)
		if p.kind == triggerKind {
			g.triggers = append(g.triggers, p)
		}
	}
	return nil
}

func (g *graph) addState(spec StateSpec, sheets installed) *mistake.Mistake {
	here := mistake.At("states", spec.Name)
	if err := core.CheckText(spec.Name); err != nil {
		return here.Wrong("a state's name %w", err)
	}
	if spec.Name == Any {
		return here.Wrong("%q stands for any state; choose another name", Any)
	}
	if g.states[spec.Name] != nil {
		return here.Wrong("state %q is defined twice; rename one", spec.Name)
	}
	timeline, err := g.findClip(spec, sheets)
	if err != nil {
		return here.In("clip").Wrong("%w", err)
	}
	spec.Sheet, spec.Speed = timeline.Sheet().Name(), max(0, cmp.Or(spec.Speed, fixed.One))
	s := &state{spec: spec, id: State{nameOf(spec.Name)}, timing: timingOf(timeline, spec.Once)}
	if spec.SpeedParam != "" {
		if s.speedParam, err = g.param(spec.SpeedParam, numberKind); err != nil {
			return here.In("speedParam").Wrong("%w", err)
		}
		s.speedParam.setsSpeed = true
	}
	for i, m := range spec.Markers {
		if err := core.CheckText(m.Name); err != nil {
			return here.In("markers", i, "name").Wrong("a marker's name %w", err)
		}
		if m.Position < 0 || m.Position >= timeline.Len() {
			return here.In("markers", i, "frame").Wrong("marker %q is at position %d, outside clip %q; use 0 to %d, counted from the clip's start",
				m.Name, m.Position, spec.Clip, timeline.Len()-1)
		}
		g.markers[m.Name] = Marker{nameOf(m.Name)}
		s.markers = append(s.markers, marker{g.markers[m.Name], int32(m.Position), timeline.Start(m.Position)})
	}
	slices.SortStableFunc(s.markers, func(a, b marker) int { return cmp.Compare(a.position, b.position) })
	s.spec.Markers = nil

	slot := g.slot(s.id)
	if other := *slot; other != nil || s.id == (State{}) {
		return here.Wrong("the name of state %q collides with another; rename it", spec.Name)
	}
	*slot, g.states[spec.Name] = s, s
	return nil
}

func (g *graph) findClip(spec StateSpec, sheets installed) (*anim.Timeline, error) {
	if spec.Clip == "" {
		return nil, fmt.Errorf("state %q has no clip; name a tag of its sheet", spec.Name)
	}
	if spec.Sheet == "" {
		if len(sheets) != 1 {
			return nil, fmt.Errorf("state %q names no sheet, and anim.Install has been given %d; install the sheet first, and name it", spec.Name, len(sheets))
		}
		spec.Sheet = slices.Collect(maps.Keys(sheets))[0]
	}
	sheet := sheets[spec.Sheet]
	if sheet == nil {
		return nil, fmt.Errorf("this game has no sheet %q; those given to anim.Install are %s", spec.Sheet, known(sheets))
	}
	if whole, _ := sheet.Timeline(""); !slices.Contains(g.sheets, whole) {
		g.sheets = append(g.sheets, whole)
	}
	return sheet.Timeline(spec.Clip)
}

// slot returns where a state is, or would go.
func (g *graph) slot(id State) **state {
	mask := uint32(len(g.slots) - 1)
	for i := uint32(id.Name); ; i++ {
		if slot := &g.slots[i&mask]; *slot == nil || (*slot).id == id {
			return slot
		}
	}
}

func (g *graph) addTransitions(transitions []Transition) *mistake.Mistake {
	all, edges := slices.Collect(maps.Values(g.states)), 0
	for i, t := range transitions {
		here := mistake.At("transitions", i)
		e, m := g.newEdge(t, here)
		if m != nil {
			return m
		}
		e.number = int32(i)
		from, wild := all, slices.Equal(t.From, []string{Any})
		if !wild {
			if from, m = g.sources(t.From, here.In("from")); m != nil {
				return m
			}
		}
		if edges += len(from); edges > maxEdges {
			return here.Wrong("the machine has more than %d transitions, counting each once for every state it leaves; split it", maxEdges)
		}
		for _, s := range from {
			if !wild || t.Self || s != e.to {
				s.edges = append(s.edges, e)
			}
		}
	}
	for _, s := range all {
		slices.SortStableFunc(s.edges, func(a, b *edge) int { return cmp.Compare(b.priority, a.priority) })
	}
	return nil
}

func (g *graph) sources(names []string, here mistake.Place) ([]*state, *mistake.Mistake) {
	if len(names) == 0 {
		return nil, here.Wrong("the transition leaves no state; name one, or %q for any", Any)
	}
	from := make([]*state, len(names))
	for i, name := range names {
		if name == Any {
			return nil, here.In(i).Wrong("%q already means every state; write it alone", Any)
		}
		if from[i] = g.states[name]; from[i] == nil {
			return nil, here.In(i).Wrong("%w", g.noState(name))
		}
	}
	return from, nil
}

func (g *graph) newEdge(t Transition, here mistake.Place) (*edge, *mistake.Mistake) {
	e := &edge{to: g.states[t.To], onEnd: t.OnEnd, exitTime: max(0, t.ExitTime), priority: t.Priority}
	if e.to == nil {
		return nil, here.In("to").Wrong("%w", g.noState(t.To))
	}
	for _, c := range t.When {
		p, where := g.params[c.param], here.In("when", c.param)
		switch {
		case p == nil:
			return nil, where.Wrong("%w", g.noParam(c.param))
		case c.numeric && p.kind != numberKind:
			return nil, where.Wrong("parameter %q is a %v, not a number; test it with true or false", c.param, p.kind)
		case !c.numeric && p.kind == numberKind:
			return nil, where.Wrong("parameter %q is a number, not a bool; compare it with a number", c.param)
		case accepted(c.op) == 0:
			return nil, where.Wrong("there is no comparison %q; use ==, !=, >, >=, < or <=", c.op)
		case slices.ContainsFunc(e.tests, func(t test) bool { return t.param == p }):
			return nil, where.Wrong("parameter %q has two conditions; a transition holds one for each", c.param)
		}
		e.tests = append(e.tests, test{p, c.value, accepted(c.op)})
		e.needsTrigger = e.needsTrigger || p.kind == triggerKind && c.value != 0
	}
	slices.SortFunc(e.tests, func(a, b test) int { return cmp.Compare(a.param.name, b.param.name) })
	return e, nil
}

func (g *graph) param(name string, kind paramKind) (*param, error) {
	p := g.params[name]
	if p == nil {
		return nil, g.noParam(name)
	}
	if p.kind != kind {
		return nil, fmt.Errorf("parameter %q of machine %q is a %v, not a %v", name, g.name, p.kind, kind)
	}
	return p, nil
}

func (g *graph) noParam(name string) error {
	return fmt.Errorf("machine %q has no parameter %q; its parameters are %s", g.name, name, known(g.params))
}

func (g *graph) noState(name string) error {
	return fmt.Errorf("machine %q has no state %q; its states are %s", g.name, name, known(g.states))
}
