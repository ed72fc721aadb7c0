package vet

import (
	"go/token"
	"iter"
	"slices"
)

// disorder holds the ops of definition whose outcome depends on a map's order.
type disorder map[site]shuffleAt

type shuffleAt struct {
	frame *frame
	*shuffle
}

// followShuffles reports each map order that matters in a step, and returns where one matters at definition.
func (r *reporter) followShuffles() disorder {
	marks, sorters := disorder{}, map[string][]*frame{}
	for _, f := range r.ordered {
		for _, place := range f.fn.Order.Sorts {
			sorters[place] = append(sorters[place], f)
		}
	}
	for _, f := range r.ordered {
		for i := range f.fn.Order.Shuffles {
			origin := shuffleAt{f, &f.fn.Order.Shuffles[i]}
			if !f.runs() {
				break
			}
			o := &orderer{solver: r.solver, sorters: sorters, inStep: f.inStep, passed: map[argument]bool{}, returned: map[*frame]bool{}}
			o.follow(f, origin.Uses, f.callsAt(origin.Call))
			if f.inStep && len(o.marked) > 0 {
				r.report(f, finding{At: origin.At, Kind: kindMapOrder, Message: origin.Name + mapAdvice})
			}
			for _, at := range o.marked {
				if _, known := marks[at]; !known && !f.inStep {
					marks[at] = origin
				}
			}
		}
	}
	return marks
}

// sites yields the frame's ops, with those of its loops over iterators.
func (f *frame) sites() iter.Seq[site] {
	return func(yield func(site) bool) {
		for queue := []*frame{f}; len(queue) > 0; queue = queue[1:] {
			for i := range queue[0].fn.Ops {
				if !yield(site{queue[0], &queue[0].fn.Ops[i]}) {
					return
				}
			}
			for _, body := range queue[0].bodies {
				if !slices.Contains(queue, body) {
					queue = append(queue, body)
				}
			}
		}
	}
}

func (f *frame) sitesWhere(wanted func(*op) bool) []site {
	var all []site
	for at := range f.sites() {
		if wanted(at.op) {
			all = append(all, at)
		}
	}
	return all
}

func (f *frame) callsAt(pos token.Pos) []site {
	return f.sitesWhere(func(o *op) bool { return o.Code.calls() && o.Pos == pos })
}

// written returns the frame of the function in the source, for the body of a loop.
func (f *frame) written() *frame {
	for f.fn.LoopBody && f.closure != nil {
		f = f.closure.sites[0].frame
	}
	return f
}

// orderer follows one sequence in a map's order from function to function.
type orderer struct {
	*solver
	sorters map[string][]*frame
	inStep  bool
	// passed remembers whether a function sorts its argument.
	passed   map[argument]bool
	returned map[*frame]bool
	marked   []site
}

type argument struct {
	frame *frame
	index int
}

// follow marks the source of the sequence if a use shows its order, and reports whether it ends up sorted.
func (o *orderer) follow(f *frame, uses []use, source []site) (sorted bool) {
	for _, u := range uses {
		switch u.Kind {
		case useSorted:
			return true
		case useCopied:
			o.follow(f, u.Uses, source)
		case useLoop:
			o.loop(f, u.Loop)
		case usePassed:
			if o.pass(f, u, source) {
				return true
			}
		case useReturned:
			o.giveBack(f)
		case useYielded:
			if f.closure != nil {
				for _, made := range f.closure.sites {
					o.giveBack(made.frame)
				}
			}
		case useKept:
			if !o.sortedElsewhere(f, u.Place) {
				o.expose(f, source)
			}
		default:
			o.expose(f, source)
		}
	}
	return false
}

func (o *orderer) expose(f *frame, source []site) {
	o.marked = append(append(o.marked, site{frame: f}), source...)
}

func (o *orderer) sortedElsewhere(f *frame, place string) bool {
	return slices.ContainsFunc(o.sorters[place], func(sorter *frame) bool {
		return sorter.fn != f.fn && sorter.inStep == o.inStep && (sorter.inStep || sorter.early)
	})
}

func (o *orderer) pass(f *frame, u use, source []site) (sorted bool) {
	var links []link
	for _, at := range f.callsAt(u.Call) {
		links = append(links, at.frame.callees[at.op]...)
	}
	sorted = len(links) > 0
	for _, l := range links {
		key := argument{l.callee, u.Index}
		uses, known := l.callee.fn.Order.ParamUses[u.Index]
		if !known || l.passing > passEmbedded {
			uses = exposed()
		}
		if _, seen := o.passed[key]; !seen {
			o.passed[key] = false
			o.passed[key] = o.follow(l.callee, uses, source)
		}
		sorted = sorted && o.passed[key]
	}
	if len(links) == 0 {
		o.expose(f, source)
	}
	return sorted
}

func (o *orderer) giveBack(f *frame) {
	if o.returned[f] {
		return
	}
	o.returned[f] = true
	for _, l := range f.callers {
		caller := l.frame.written()
		uses, known := caller.fn.Order.ResultUses[l.op.Pos]
		switch {
		case caller.fn.Title == "" && !caller.fn.Declared:
			uses = []use{{Kind: useReturned}}
		case !known || l.passing > passEmbedded:
			uses = exposed()
		}
		o.follow(caller, uses, []site{l.site})
	}
}

func (o *orderer) loop(f *frame, l *loop) {
	calls := o.callsIn(f, l)
	tangled := l.Tangled || calls.tangles(l) || o.inStep && l.Fails && len(l.Effects)+len(calls.writes) > 0
	// Another module is taken to mend the order in ways that cannot be seen, unless it hands out a sequence.
	trusted := !o.inStep && o.borrowed[f.fn]
	if tangled && o.inStep {
		o.expose(f, nil)
	}
	for _, e := range l.Effects {
		changes := f.sitesWhere(func(o *op) bool {
			return o.Code == opPhi && o.Pos == e.Variable || e.Span.holds(o.Pos) && (o.Code == opWrite || o.Code == opStore || o.Code == opReturn)
		})
		if (tangled || e.Merge == "") && !trusted {
			o.expose(f, changes)
		} else {
			o.follow(f, e.Uses, changes)
		}
	}
	for _, w := range calls.writes {
		if (tangled || w.merge == "" || w.merge == mergeAppend && (o.inStep || !o.sortedElsewhere(w.frame, w.op.Access.Place))) && !trusted {
			o.marked = append(o.marked, w.site)
		}
	}
}

// loopCalls is what the calls in a loop do to memory that outlasts a turn.
type loopCalls struct {
	writes []loopWrite
	reads  map[string]bool
}

type loopWrite struct {
	site
	merge merge
}

func (c loopCalls) tangles(l *loop) bool {
	merges := map[string]merge{}
	for _, e := range l.Effects {
		if e.Place != "" && c.reads[e.Place] {
			return true
		}
		merges[e.Place] = e.Merge
	}
	for _, w := range c.writes {
		known, seen := merges[w.op.Access.Place]
		if l.Leaves || w.merge != "" && w.op.Access.Place != "" && (c.reads[w.op.Access.Place] || seen && known != w.merge ||
			w.merge != mergeOwn && slices.Contains(l.Reads, w.op.Access.Place)) {
			return true
		}
		merges[w.op.Access.Place] = w.merge
	}
	return false
}

func (o *orderer) callsIn(f *frame, l *loop) loopCalls {
	calls := f.sitesWhere(func(o *op) bool {
		return o.Code.calls() && l.Span.holds(o.Pos) && !slices.ContainsFunc(l.Once, func(once span) bool { return once.holds(o.Pos) })
	})
	// owned has a bit for each parameter of a callee that differs on every turn.
	owned := map[*frame]uint64{}
	var callees []*frame
	var descend func(at site, bits uint64)
	descend = func(at site, bits uint64) {
		for _, to := range at.frame.callees[at.op] {
			known, seen := owned[to.callee]
			if to.passing > passCallback || to.callee.fn.LoopBody && to.callee.written() == f || seen && known&bits == known {
				continue
			}
			if owned[to.callee] = bits; seen {
				owned[to.callee] &= known
			} else {
				callees = append(callees, to.callee)
			}
			for next := range to.callee.links() {
				descend(next.site, ownedArguments(next, owned[to.callee]))
			}
		}
	}
	for _, at := range calls {
		descend(at, l.Owned[at.op.Pos])
	}
	o.facts += len(callees)
	lasts := func(address *node) bool {
		return address != nil && (len(address.refs) == 0 || slices.ContainsFunc(address.refs, func(r ref) bool {
			return r.at == "" && (r.lasting || !slices.ContainsFunc(r.object.sites, func(made site) bool {
				_, inCallee := owned[made.frame]
				return inCallee || made.frame.written() == f && l.Span.holds(made.op.Pos)
			}))
		}))
	}
	c := loopCalls{reads: map[string]bool{}}
	for _, callee := range callees {
		for i := range callee.fn.Ops {
			at := site{callee, &callee.fn.Ops[i]}
			own := slices.ContainsFunc(at.op.Access.Selectors, func(s slot) bool { return callee.fn.isOwned(s, owned[callee]) })
			switch {
			case at.op.Code.calls():
				calls = append(calls, at)
			case at.op.Code == opLoad && !own && at.op.Access.Merge == "" && lasts(callee.node(at.op.Src)):
				c.reads[at.op.Access.Place] = true
			case at.op.Code != opWrite || !lasts(callee.node(at.op.Dst)):
			case own:
				c.writes = append(c.writes, loopWrite{at, mergeOwn})
			default:
				c.writes = append(c.writes, loopWrite{at, at.op.Access.Merge})
			}
		}
	}
	for _, at := range calls {
		if at.changesGame() || slices.ContainsFunc(o.fillsAt(at), func(w write) bool {
			return lasts(w.address) && (at.frame.written() != f || l.Owned[at.op.Pos]&1 == 0 || !w.by.sorts())
		}) {
			c.writes = append(c.writes, loopWrite{site: at})
		}
	}
	return c
}

func (fn *function) isOwned(s slot, owned uint64) bool {
	i := slices.Index(fn.Params, s)
	return i >= 0 && owned>>i&1 != 0
}

func ownedArguments(l link, callers uint64) (bits uint64) {
	args := l.op.Args
	if l.passing == passReceiver || l.passing == passEmbedded {
		args = append([]slot{l.op.Src}, args...)
	}
	for i, arg := range args {
		if l.frame.fn.isOwned(arg, callers) {
			bits |= 1 << i
		}
	}
	return bits
}

// changesGame reports whether a call changes the world in a step, or adds to the order of the systems.
func (s site) changesGame() bool {
	return slices.ContainsFunc(s.frame.opaque[s.op], func(callee symbol) bool {
		if s.frame.inStep {
			return callee.ours() && s.op.OnGame && !callee.onlyReads()
		}
		return callee.Package == simPath && callee.registers() != ""
	})
}

func (s *solver) fillsAt(at site) []write {
	if s.fillsBySite == nil {
		for _, w := range s.fills {
			s.fillsBySite = appendAt(s.fillsBySite, w.site, w)
		}
	}
	return s.fillsBySite[at]
}
