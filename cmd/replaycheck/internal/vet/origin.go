package vet

import (
	"context"
	"slices"
	"strings"
)

// origins is what the tracers share.
type origins struct {
	*reporter
	disorder disorder
	stores   map[*object][]store
	defined  map[*function]map[slot][]*op
	// game holds the conditions under which a game is made.
	game       conditions
	conditions map[site]conditions
	// declared holds the calls and constants whose results are given to Game.Data.
	declared map[site]bool
	steps    int
}

type store struct {
	site
	offset path
}

// traceOrigins reports what varies and has a hand in the game.
func (r *reporter) traceOrigins(ctx context.Context, marks disorder) error {
	o := &origins{reporter: r, disorder: marks, defined: map[*function]map[slot][]*op{}, conditions: map[site]conditions{}, declared: map[site]bool{}}
	o.indexStores()
	var made []site
	for _, c := range r.calls {
		if c.callee.makesGame() {
			made = append(made, c.site)
		}
	}
	o.game = conditionsOf(made, true)
	for _, pass := range []func(context.Context) error{o.findDeclared, o.traceSteps, o.traceSystems, o.traceDigests} {
		if err := pass(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (o *origins) indexStores() {
	index := func(at site, address *node, to path) {
		if address == nil || !at.frame.runs() {
			return
		}
		for _, r := range address.refs {
			if r.at == "" && r.isPlace() {
				o.stores = appendAt(o.stores, r.object, store{at, r.offset + to})
			}
		}
	}
	for _, f := range o.ordered {
		for i := range f.fn.Ops {
			if op := &f.fn.Ops[i]; op.Code == opStore || op.Code == opWrite {
				index(site{f, op}, f.node(op.Dst), op.To)
			}
		}
	}
	for _, w := range o.fills {
		index(w.site, w.address, "")
	}
}

// definitions returns the ops that give each slot its value.
func (o *origins) definitions(fn *function) map[slot][]*op {
	if _, known := o.defined[fn]; !known {
		o.defined[fn] = map[slot][]*op{}
		for i := range fn.Ops {
			if op := &fn.Ops[i]; op.Code != opStore && op.Code != opWrite {
				appendAt(o.defined[fn], op.Dst, op)
			}
		}
	}
	return o.defined[fn]
}

func (o *origins) tracer(found func(origin, trace), stops func(site, symbol) bool) *tracer {
	return &tracer{origins: o, found: found, stops: stops, seen: map[query]bool{}, climbed: map[climbed]bool{}, paths: map[query]int{}}
}

// findDeclared notes what the bytes given to Game.Data come from. It stops at the
// read of a file, so that declaring one file does not excuse the rest of its folder.
func (o *origins) findDeclared(ctx context.Context) error {
	t := o.tracer(func(from origin, _ trace) {
		if from.kind != kindMapOrder && from.kind != kindLate {
			o.declared[site{from.frame, from.op}] = true
		}
	}, func(at site, callee symbol) bool {
		o.declared[at] = o.declared[at] || callee.reads()
		return callee.reads() || callee.isDigested()
	})
	for _, c := range o.calls {
		if c.callee.declaresData() && len(c.op.Args) > 0 {
			t.push(trace{}, query{frame: c.frame, slot: c.op.Args[len(c.op.Args)-1], deep: true})
		}
	}
	return t.drain(ctx)
}

// isDigested reports whether what a function returns at definition is compared by replays and peers, as sheets are.
func (s symbol) isDigested() bool {
	return s.Package == simPath && !s.is("Name", "Text") || within(s.Package, module+"/anim")
}

func (o *origins) isExcused(at site, callee symbol) bool {
	return o.declared[at] && callee.reads() || callee.isDigested()
}

// traceSteps starts from all that a step does to the world.
func (o *origins) traceSteps(ctx context.Context) error {
	t := o.tracer(func(from origin, q trace) {
		if from.frame.inStep {
			o.reporter.report(from.frame, finding{At: from.at, Kind: from.kind, Message: from.message})
			return
		}
		o.report(from, "a step depends on it at "+o.owned(q.reader).op.At.short(), q.reader.frame.trail())
	}, o.isExcused)
	for _, f := range o.ordered {
		for i := 0; f.inStep && i < len(f.fn.Ops); i++ {
			at := site{f, &f.fn.Ops[i]}
			switch q := (trace{reader: at}); {
			case at.op.Code == opStore && mayBeWorld(f.node(at.op.Dst)):
				t.value(q, f, at.op.Src, "")
			case at.op.Code == opWrite && mayBeWorld(f.node(at.op.Dst)), at.changesGame(),
				slices.ContainsFunc(o.fillsAt(at), func(w write) bool { return w.by.Name != "" && mayBeWorld(w.address) }):
				t.traceWrite(q, at)
				t.traceWhether(q, at, nil)
			case at.op.Code == opReturn && f.root == roleSetup:
				t.traceOp(q, at, "")
			case slices.ContainsFunc(f.opaque[at.op], symbol.readsZone):
				t.inputs(q, at)
			default:
				continue
			}
			if err := t.drain(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayBeWorld reports whether an address can be one that a library gave to the step, as a row's is.
func mayBeWorld(address *node) bool {
	return address != nil && (len(address.refs) == 0 || slices.ContainsFunc(address.refs, func(r ref) bool { return r.object.library && r.object.inStep }))
}

// traceSystems starts from which systems are added, and in what order.
func (o *origins) traceSystems(ctx context.Context) error {
	t := o.tracer(func(from origin, _ trace) { o.report(from, "the game's systems depend on it", "") }, o.isExcused)
	for _, added := range o.registrations {
		if added.frame.runs() {
			t.checkOrder(trace{}, added.site)
			t.value(trace{}, added.frame, added.op.Args[len(added.op.Args)-1], noField)
			t.traceWhether(trace{}, added.site, nil)
		}
	}
	// A Game function may also choose between two whole definitions.
	for _, f := range o.ordered {
		if f.fn.ReturnsGame && f.early {
			t.value(trace{}, f, f.fn.Result, part(0))
		}
	}
	return t.drain(ctx)
}

// traceDigests starts from what sameframe is given at definition. Peers compare
// that, but if it is in a map's order, no two of them will agree.
func (o *origins) traceDigests(ctx context.Context) error {
	t := o.tracer(func(from origin, _ trace) {
		if from.kind == kindMapOrder {
			o.report(from, "the game's definition depends on it", "")
		}
	}, func(site, symbol) bool { return false })
	for _, c := range o.calls {
		if c.frame.early && c.op.touchesGame() && c.callee.isDigested() && !c.callee.plays() && !c.callee.is("Choice", "Option", "Invariant", "Name") {
			t.inputs(trace{}, c.site)
		}
	}
	return t.drain(ctx)
}

// owned returns the nearest site that is in the user's own source.
func (s *solver) owned(at site) site {
	for at = at.written(); s.borrowed[at.frame.fn] && at.frame.caller != nil; {
		at = site{at.frame.caller, at.frame.via}.written()
	}
	return at
}

func (o *origins) report(from origin, consequence, trail string) {
	if o.declared[site{from.frame, from.op}] {
		return
	}
	cause, advice, _ := strings.Cut(from.message, "; ")
	switch {
	case from.kind == kindLate:
		advice = "one machine can change it alone, so pass it in sim.Match or as an input"
	case from.kind == kindMachine && !strings.HasSuffix(from.message, zoneAdvice):
		advice = "build it in, pass it in sim.Match, or declare it with Game.Data"
	case from.kind == kindClock:
		advice = "pass it in sim.Match"
	}
	if o.borrowed[from.frame.fn] {
		call := o.owned(site{from.frame, &op{At: from.at}})
		// A module that looks at the machine as it starts is choosing a faster way to the same result.
		if o.borrowed[call.frame.fn] && from.kind == kindMachine {
			return
		}
		cause, from.at = "in "+from.frame.fn.Symbol.String()+" at "+from.at.short()+": "+cause, call.op.At
	}
	o.found = append(o.found, finding{At: from.at, Kind: from.kind, Message: cause + ", and " + consequence + "; " + advice, Trail: trail})
}
