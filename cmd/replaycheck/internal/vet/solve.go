package vet

import (
	"slices"
)

const (
	// maxDetour is how many calls deep definition is followed into a bystander: enough
	// for constructors and containers, and not for all of a compiler that main happens to use.
	maxDetour = 3
	// maxContexts is for how many callers a call at definition gets a frame of its own, so that
	// a parser which reads both a built-in file and the player's does not mix the two up.
	maxContexts = 8
)

// depth is how much is followed. Each gives up something, for code that is too large for the one before.
type depth uint8

const (
	depthFull depth = iota
	// depthMerged no longer tells apart the callers of a caller at definition.
	depthMerged
	// depthNear makes bystanders of the user's own packages too.
	depthNear
	// depthSteps does not trace what steps read.
	depthSteps
)

// skipped says what a depth leaves unchecked, if anything.
func (d depth) skipped() string {
	switch d {
	case depthMerged:
		return "the code is large, so a file that goes through the same helper as one given to Game.Data was not checked"
	case depthNear:
		return "the code is large, so what definition and menus do in packages that do not import sim was not checked"
	case depthSteps:
		return "the code is large, so steps were checked, but not where the values that they read come from"
	}
	return ""
}

// object is all that one op allocates for one caller, or a package variable.
type object struct {
	// made is nil for what callers outside the checked code pass in.
	made   *op
	sites  []site
	inStep bool
	// library marks what an opaque function returns, whose content is unknown.
	library bool
	content *node
	// runs holds the frames of a closure.
	runs []*frame
}

type objectKey struct {
	made, site *op
	context    *frame
	inStep     bool
}

// frame is a function as one call runs it. Keeping callers apart lets a helper
// write a row for one and read a move table for another.
type frame struct {
	frameKey
	// caller and via are the first call to get here.
	caller *frame
	via    *op
	// callers and callees hold every call, and opaque what each op calls that is not followed.
	callers []link
	callees map[*op][]link
	opaque  map[*op][]symbol
	// bodies are the frames of its loops over iterators.
	bodies []*frame
	// root names the system, set-up or callback, in its first frame.
	root string
	// detour counts the bystanders that have called each other to get here.
	detour int
	nodes  []node
	timing
}

type frameKey struct {
	fn       *function
	site     *op
	context  *frame
	closure  *object
	instance instance
	inStep   bool
}

func (f *frame) node(s slot) *node {
	if s <= 0 {
		return nil
	}
	return &f.nodes[s-1]
}

type solver struct {
	graph
	depth     depth
	packages  []*summary
	functions map[symbol]*function
	borrowed  map[*function]bool
	// A bystander's package is borrowed, and does not import sim, however indirectly.
	bystander map[*function]bool
	followed  map[string]bool
	ran       map[*function]bool
	contexts  map[*op]int
	linked    map[link]bool
	// offered holds, by type, what callers outside the checked code can get hold of.
	offered map[string]*node
	generic map[string][]method
	globals map[symbol]*object
	objects map[objectKey]*object
	frames  map[frameKey]*frame
	visited map[visit]bool
	// outside stands for what unseen callers pass in, returned for what libraries return
	// in a step, and lost for what comes out of an interface that a library filled.
	outside, returned, lost *object
	// ordered is in the order of discovery, so the first trail to a finding is a short one.
	ordered  []*frame
	closures []*object
	// lostCalls are a step's calls of functions that could not be traced.
	lostCalls []site
	calls     []opaqueCall
	writes    []write
	// fills are the changes that opaque functions may make.
	fills         []write
	fillsBySite   map[site][]write
	registrations []registration
	roots         int
}

func newSolver(packages []*summary, d depth, limit int) *solver {
	s := &solver{
		graph: graph{limit: limit}, depth: d, packages: packages, functions: map[symbol]*function{}, generic: map[string][]method{},
		globals: map[symbol]*object{}, objects: map[objectKey]*object{}, frames: map[frameKey]*frame{},
		borrowed: map[*function]bool{}, bystander: map[*function]bool{}, visited: map[visit]bool{}, outside: &object{content: new(node)},
		followed: map[string]bool{}, ran: map[*function]bool{}, contexts: map[*op]int{}, linked: map[link]bool{}, offered: map[string]*node{},
	}
	s.returned, s.lost = s.libraryObject(site{}), s.libraryObject(site{})
	for _, p := range packages {
		s.followed[p.Path] = true
		for _, fn := range p.Functions {
			s.functions[fn.Symbol], s.borrowed[fn] = fn, p.Borrowed
		}
		for _, m := range p.TypeArgMethods {
			known := s.generic[m.Symbol.Name]
			if !slices.ContainsFunc(known, func(k method) bool { return k.Symbol == m.Symbol && len(k.Route) == len(m.Route) }) {
				s.generic[m.Symbol.Name] = append(known, m)
			}
		}
	}
	return s
}

// libraryObject makes what an opaque call returns. With no site, it serves every step.
func (s *solver) libraryObject(at site) *object {
	o := &object{made: &op{Code: opIterator}, inStep: at.frame == nil, library: true, content: new(node)}
	if at.frame != nil {
		o.made.At, o.sites = at.written().op.At, []site{at}
	}
	s.add(o.content, ref{object: o})
	return o
}

func (s *solver) frame(key frameKey, from site, root string) *frame {
	if f := s.frames[key]; f != nil {
		return f
	}
	f := &frame{frameKey: key, caller: from.frame, via: from.op, root: root, nodes: make([]node, key.fn.Slots)}
	s.frames[key], s.ran[key.fn] = f, true
	s.ordered = append(s.ordered, f)
	if from.frame != nil && s.bystander[key.fn] {
		f.detour = from.frame.detour + 1
	}
	if key.closure != nil {
		key.closure.runs = append(key.closure.runs, f)
	}
	s.facts += key.fn.Slots
	s.later(func() {
		for i, captured := range f.fn.Captured {
			if f.closure != nil {
				s.read(f, f.node(captured), "", f.closure, part(i))
			}
		}
		for i := range f.fn.Ops {
			s.apply(f, &f.fn.Ops[i])
		}
	})
	return f
}

func (s *solver) allocate(f *frame, o *op) *object {
	key := objectKey{o, f.site, f.context, f.inStep}
	made := s.objects[key]
	if made == nil {
		made = &object{made: o, inStep: f.inStep, content: new(node)}
		s.objects[key] = made
		if o.Code == opClosure {
			s.closures = append(s.closures, made)
		}
	}
	made.sites = append(made.sites, site{f, o})
	s.add(f.node(o.Dst), ref{object: made})
	return made
}

func (s *solver) read(f *frame, dst *node, to path, from *object, offset path) {
	s.flow(dst, to, from.content, offset)
	if f.inStep && !from.inStep {
		s.add(dst, ref{at: to, object: from, lasting: true})
	}
}

// derive applies an op that only reads.
func (s *solver) derive(f *frame, o *op, dst, src *node) {
	if dst == nil {
		return
	}
	if o.Code == opMove {
		s.flow(dst, o.To, src, o.From)
		return
	}
	s.targets(src, func(r ref) {
		switch {
		case r.lasting:
			r.at = o.To
			s.add(dst, r)
		case r.object.library && o.Code == opUnbox:
			s.add(dst, ref{at: o.To, object: s.lost})
		case r.object.library:
			s.add(dst, ref{at: o.To, object: r.object})
		case o.Code == opAddress:
			r.offset += o.From
			s.add(dst, r)
		case o.Code == opLoad:
			s.read(f, dst, o.To, r.object, r.offset+o.From)
		case r.object.made.Code == opBox && (o.Text == "" || r.object.made.Text == "" || o.Text == r.object.made.Text):
			s.read(f, dst, o.To, r.object, "")
		}
	})
}

func (s *solver) apply(f *frame, o *op) {
	dst, src := f.node(o.Dst), f.node(o.Src)
	switch o.Code {
	case opMove, opAddress, opLoad, opUnbox:
		s.derive(f, o, dst, src)
	case opStore:
		s.targets(dst, func(r ref) {
			if !r.lasting && !r.object.library {
				s.flow(r.object.content, r.offset+o.To, src, "")
			}
		})
	case opWrite:
		if f.inStep && dst != nil {
			s.writes = append(s.writes, write{site: site{f, o}, address: dst})
		}
	case opNew:
		s.allocate(f, o)
	case opGlobal:
		if s.globals[o.Callee] == nil {
			s.globals[o.Callee] = &object{made: o, content: new(node)}
		}
		s.add(dst, ref{object: s.globals[o.Callee]})
	case opClosure:
		closure := s.allocate(f, o)
		for i, arg := range o.Args {
			s.flow(closure.content, part(i), f.node(arg), "")
		}
	case opOffer, opOfferResult:
		if !f.inStep && o.Text != "" && (o.Code == opOffer || f.site == nil) {
			s.flow(s.offers(o.Text), "", src, "")
		}
	case opBox, opIterator, opGetter:
		s.flow(s.allocate(f, o).content, "", src, "")
	case opCollector:
		s.flow(src, "", s.allocate(f, o).content, "")
	case opCall, opCallValue, opInvoke, opGeneric:
		s.applyCall(f, o)
	}
}
