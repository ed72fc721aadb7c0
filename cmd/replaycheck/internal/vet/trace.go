package vet

import (
	"context"
	"slices"
	"strings"
)

const (
	// maxPaths is how many parts of one value are traced apart, before it is taken whole.
	maxPaths = 32
	// stepsPerFact turns the solver's limit into one on the tracers' time and memory.
	stepsPerFact = 2
)

// tracer follows values back to where they came from, through calls, memory and the
// tests that chose them. It reaches each query once, whichever sink asks first.
type tracer struct {
	*origins
	// found is told of each origin. stops says of a call outside a step whether to look no further.
	found   func(origin, trace)
	stops   func(site, symbol) bool
	seen    map[query]bool
	climbed map[climbed]bool
	paths   map[query]int
	queue   []trace
}

// query is a part of a frame's value, a part of an object, or whether a block runs.
type query struct {
	frame  *frame
	slot   slot
	object *object
	path   path
	// place tells apart the fields of an object whose layout is unknown.
	place string
	// guard is the block's index plus one.
	guard int
	// deep takes in all that the value points to.
	deep bool
	// anyZone is set where only the instant of a time matters.
	anyZone bool
}

type trace struct {
	query
	// reader is the last place in a step on the way here.
	reader site
}

// origin is a reason for a value to differ between machines or runs.
type origin struct {
	frame   *frame
	at      position
	op      *op
	kind    kind
	message string
}

func (t *tracer) push(from trace, q query) {
	if q.slot == 0 && q.object == nil && q.guard == 0 {
		return
	}
	q.anyZone = from.anyZone
	t.steps++
	if t.seen[q] {
		return
	}
	if whole := (query{frame: q.frame, slot: q.slot, object: q.object}); q.path != "" {
		if t.paths[whole]++; t.paths[whole] > maxPaths {
			q.path = ""
		}
	}
	if !t.seen[q] {
		t.seen[q] = true
		t.queue = append(t.queue, trace{q, from.reader})
	}
}

func (t *tracer) value(from trace, f *frame, s slot, part path) {
	t.push(from, query{frame: f, slot: s, path: part})
}

// inputs traces all that a call is given.
func (t *tracer) inputs(from trace, at site) {
	t.push(from, query{frame: at.frame, slot: at.op.Src, deep: true})
	for _, arg := range at.op.Args {
		t.push(from, query{frame: at.frame, slot: arg, deep: true})
	}
}

func (t *tracer) drain(ctx context.Context) error {
	for ; len(t.queue) > 0; t.queue = t.queue[1:] {
		if t.steps > stepsPerFact*t.limit {
			return errTooLarge
		}
		switch current := t.queue[0]; {
		case current.guard > 0:
			t.traceGuard(current)
		case current.object != nil:
			t.traceObject(current)
		default:
			t.traceValue(current)
		}
	}
	return ctx.Err()
}

// within says which part of a value, put at the path to, is asked for.
func (p path) within(to path) (rest path, overlaps bool) {
	if rest, inside := strings.CutPrefix(string(p), string(to)); inside {
		return path(rest), true
	}
	return "", strings.HasPrefix(string(to), string(p))
}

func (t *tracer) traceValue(q trace) {
	f := q.frame
	if q.deep {
		t.pointees(q, f.node(q.slot), q.path)
		t.value(q, f, q.slot, q.path)
		return
	}
	if i := slices.Index(f.fn.Params, q.slot); i >= 0 {
		for _, l := range f.callers {
			t.traceArgument(q, l, i)
		}
	}
	if i := slices.Index(f.fn.Captured, q.slot); i >= 0 && f.closure != nil {
		for _, made := range f.closure.sites {
			t.value(q, made.frame, made.op.Args[i], q.path)
		}
	}
	for _, o := range t.definitions(f.fn)[q.slot] {
		if rest, overlaps := q.path.within(o.To); overlaps {
			t.traceOp(q, site{f, o}, rest)
		}
	}
}

func (t *tracer) pointees(q trace, n *node, under path) {
	if n == nil {
		return
	}
	for _, r := range n.refs {
		if _, overlaps := r.at.within(under); overlaps && r.isPlace() && r.object.made.Code != opClosure {
			t.push(q, query{object: r.object, path: r.offset, deep: true})
		}
	}
}

// isPlace reports whether writes through the ref can be matched with reads.
func (r ref) isPlace() bool {
	return r.object.library && !r.object.inStep || !r.object.library && !r.lasting
}

func (t *tracer) traceArgument(q trace, l link, i int) {
	args := l.op.Args
	switch {
	case l.passing >= passLater || !l.frame.runs():
		return
	case l.passing == passCallback:
		t.traceCallback(q, l)
		return
	case l.passing == passEmbedded && i == 0:
		t.traceReceiver(q, l)
		return
	case l.passing != passArgs:
		args = append([]slot{l.op.Src}, args...)
	}
	if i < len(args) {
		t.value(q, l.frame, args[i], q.path)
	}
}

// traceReceiver covers a method that is called through a pointer to its receiver, or on a type that embeds it.
func (t *tracer) traceReceiver(q trace, l link) {
	t.value(q, l.frame, l.op.Src, "")
	if strings.HasPrefix(l.callee.fn.ParamTypes[0], "*") {
		return
	}
	t.push(q, query{frame: l.frame, slot: l.op.Src, deep: true})
}

func (t *tracer) traceCallback(q trace, l link) {
	if !l.op.Code.calls() {
		return
	}
	if len(l.frame.opaque[l.op]) == 0 {
		t.inputs(q, l.site)
	}
	for _, callee := range l.frame.opaque[l.op] {
		t.traceOpaque(q, l.site, callee)
	}
}

func (t *tracer) traceOp(q trace, at site, rest path) {
	f, o := at.frame, at.op
	t.checkOrder(q, at)
	switch o.Code {
	case opMove, opBox, opUnbox, opGetter:
		t.value(q, f, o.Src, o.From+rest)
	case opAddress, opIterator:
		t.value(q, f, o.Src, "")
	case opMix, opPhi:
		for _, arg := range o.Args {
			t.value(q, f, arg, "")
		}
	case opReturn:
		for guard := range f.guardsOf(o.Block) {
			t.value(q, f, f.fn.Blocks[guard].Test, "")
		}
	case opLoad:
		t.traceLoad(q, at, rest)
	case opVaries:
		if !f.inStep && !t.borrowed[f.fn] {
			t.found(origin{f, o.At, o, o.Kind, o.Text}, q)
		}
	case opGlobal:
		if !f.inStep && o.Callee.describesMachine() && (!q.anyZone || o.Callee.Package != "time") {
			t.found(origin{f, o.At, o, kindMachine, o.Callee.String() + machineAdvice}, q)
		}
	case opCall, opCallValue, opInvoke, opGeneric:
		t.traceResult(q, at, rest)
	}
}

func (t *tracer) checkOrder(q trace, at site) {
	if shuffled, ok := t.disorder[at]; ok {
		t.found(origin{frame: shuffled.frame, at: shuffled.At, kind: kindMapOrder, message: shuffled.Name + mapAdvice}, q)
	}
}

func (t *tracer) traceLoad(q trace, at site, rest path) {
	if at.frame.inStep {
		q.reader = at
	}
	t.value(q, at.frame, at.op.Src, "")
	if address := at.frame.node(at.op.Src); address != nil {
		for _, r := range address.refs {
			switch {
			case r.at != "" || !r.isPlace():
			case r.object.library:
				t.push(q, query{object: r.object, place: at.op.Access.Place})
			default:
				t.push(q, query{object: r.object, path: r.offset + at.op.From + rest})
			}
		}
	}
}

func (t *tracer) traceResult(q trace, at site, rest path) {
	links, opaque := at.frame.callees[at.op], at.frame.opaque[at.op]
	for _, l := range links {
		switch {
		case l.passing == passCallback:
			t.push(q, query{frame: l.callee, slot: l.callee.fn.Result, deep: true})
		case l.passing < passCallback:
			t.value(q, l.callee, l.callee.fn.Result, rest)
		}
	}
	for _, callee := range opaque {
		t.traceOpaque(q, at, callee)
	}
	if len(links)+len(opaque) == 0 {
		t.value(q, at.frame, at.op.Src, rest)
		for _, arg := range at.op.Args {
			t.value(q, at.frame, arg, "")
		}
		return
	}
	t.traceChoice(q, at)
}

// traceChoice traces which function a call runs, and not what that holds.
func (t *tracer) traceChoice(q trace, at site) { t.value(q, at.frame, at.op.Src, noField) }

// noField is a part that no value has, so it leads only to what chose the value as a whole.
const noField path = "none/"

func (t *tracer) traceOpaque(q trace, at site, callee symbol) {
	if at.frame.inStep {
		q.reader = at
	} else if t.stops(at, callee) {
		return
	}
	switch kind, message := callee.varies(); {
	case callee.givesLocalTime() && !q.anyZone:
		t.found(origin{at.frame, at.written().op.At, at.op, kindMachine, callee.String() + zoneAdvice}, q)
	case kind != "" && !at.frame.inStep:
		t.found(origin{at.frame, at.written().op.At, at.op, kind, message}, q)
		// What it is given would be the same finding again. But a float is only as good as its argument.
		if kind != kindFloat {
			return
		}
	}
	if callee.Package == "time" && callee.is("In") && len(at.op.Args) == 2 {
		t.value(q, at.frame, at.op.Args[1], "")
	}
	q.anyZone = callee.ignoresZone() || q.anyZone && !callee.readsZone()
	if callee.decodes() && len(at.op.Args) > 1 && callee.fills(len(at.op.Args)-1) {
		// What is decoded into is no input.
		at.op = &op{Src: at.op.Src, Args: at.op.Args[:len(at.op.Args)-1]}
	}
	t.inputs(q, at)
}

func (t *tracer) traceObject(q trace) {
	if q.deep && !q.object.library {
		t.pointees(q, q.object.content, q.path)
	}
	for _, s := range t.stores[q.object] {
		t.steps++
		rest, overlaps := q.path.within(s.offset)
		if q.object.library {
			rest, overlaps = "", q.place == "" || s.op.Access.Place == "" || q.place == s.op.Access.Place
		}
		if !overlaps {
			continue
		}
		switch late := s.changesLate(q.object); {
		case late && s.op.Code != opStore:
			t.found(origin{s.frame, s.written().op.At, s.op, kindLate, "code outside definition writes to " + q.object.String()}, q)
		case late:
		case s.op.Code == opStore:
			t.checkOrder(q, s.site)
			t.value(q, s.frame, s.op.Src, rest)
		default:
			t.checkOrder(q, s.site)
			t.traceWrite(q, s.site)
			t.traceWhether(q, s.site, q.object.sites)
		}
	}
}

// traceWrite traces where a write lands, and for a library's write, what it is made of.
func (t *tracer) traceWrite(q trace, at site) {
	if at.op.Code == opWrite {
		for _, s := range append([]slot{at.op.Dst}, at.op.Args...) {
			t.value(q, at.frame, s, "")
		}
		return
	}
	t.traceCallback(q, link{site: at})
	for _, l := range at.frame.callees[at.op] {
		t.value(q, l.callee, l.callee.fn.Result, "")
	}
}
