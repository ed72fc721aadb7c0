package vet

import (
	"context"
	"slices"
)

const maxDetour = 3

// object is all that one op allocates for one caller, or a package variable.
type object struct {
	// made is nil for what callers outside the checked code pass in.
	made    *op
	inStep  bool
	content *node
}

type objectKey struct {
	made, site *op
	inStep     bool
}

// frame is a function as one call runs it. Keeping callers apart lets a helper
// write a row for one and read a move table for another.
type frame struct {
	frameKey
	// caller and via are the first call to get here.
	caller *frame
	via    *op
	// callers is kept in a step, for borrowed code.
	callers []site
	// root names the system, set-up or callback, in its first frame.
	root string
	// depth counts the bystanders that have called each other to get here.
	depth int
	nodes []node
}

type frameKey struct {
	fn      *function
	site    *op
	closure *object
	inStep  bool
}

func (f *frame) node(s slot) *node {
	if s == 0 {
		return nil
	}
	return &f.nodes[s-1]
}

type solver struct {
	graph
	packages  []*summary
	functions map[symbol]*function
	borrowed  map[*function]bool
	// A bystander's package does not import sim, however indirectly. At definition
	// only maxDetour calls of them are followed: enough for constructors and
	// containers, and not for all of a compiler that main happens to use.
	bystander map[*function]bool
	generic   map[string][]method
	globals   map[symbol]*object
	objects   map[objectKey]*object
	frames    map[frameKey]*frame
	visited   map[visit]bool
	// outside stands for what unseen callers pass in, and returned for what libraries return.
	outside, returned *object
	// stepped is in the order of discovery, so the first trail to a finding is a short one.
	stepped       []*frame
	calls         []opaqueCall
	writes        []write
	registrations []registration
	roots         int
}

func newSolver(packages []*summary) *solver {
	s := &solver{
		packages: packages, functions: map[symbol]*function{}, generic: map[string][]method{},
		globals: map[symbol]*object{}, objects: map[objectKey]*object{}, frames: map[frameKey]*frame{},
		borrowed: map[*function]bool{}, bystander: map[*function]bool{}, visited: map[visit]bool{}, outside: &object{content: new(node)},
		returned: &object{made: &op{Code: opIterator}, inStep: true, content: new(node)},
	}
	for _, p := range packages {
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

// solve starts from every function that could have a hand in defining a game,
// and from the initializers of the packages that those import.
func (s *solver) solve(ctx context.Context) error {
	defines := map[string]bool{module + "/sim": true, module + "/anim/puppet": true}
	none := len(defines)
	for grew := true; grew; {
		grew = false
		for _, p := range s.packages {
			if !defines[p.Path] && slices.ContainsFunc(p.Imports, func(path string) bool { return defines[path] }) {
				defines[p.Path], grew = true, true
			}
		}
	}
	if len(defines) == none {
		return nil
	}
	for _, p := range s.packages {
		for _, fn := range p.Functions {
			s.bystander[fn] = !defines[p.Path]
			if fn.Declared && (defines[p.Path] || fn.Title == "") {
				s.enter(fn, nil)
			}
		}
	}
	return s.settle(ctx)
}

// enter runs a function at definition time, for a caller that may be out of sight.
func (s *solver) enter(fn *function, closure *object) {
	f := s.frame(frameKey{fn: fn, closure: closure}, site{}, "")
	for _, param := range fn.Params {
		s.add(f.node(param), ref{object: s.outside, lasting: true})
	}
}

func (s *solver) frame(key frameKey, from site, root string) *frame {
	if f := s.frames[key]; f != nil {
		return f
	}
	f := &frame{frameKey: key, caller: from.frame, via: from.op, root: root, nodes: make([]node, key.fn.Slots)}
	s.frames[key] = f
	if from.frame != nil && s.bystander[key.fn] {
		f.depth = from.frame.depth + 1
	}
	s.facts += key.fn.Slots
	if key.inStep {
		s.stepped = append(s.stepped, f)
	}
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
	key := objectKey{o, f.site, f.inStep}
	if s.objects[key] == nil {
		s.objects[key] = &object{made: o, inStep: f.inStep, content: new(node)}
	}
	s.add(f.node(o.Dst), ref{object: s.objects[key]})
	return s.objects[key]
}

func (s *solver) read(f *frame, dst *node, to path, from *object, offset path) {
	s.flow(dst, to, from.content, offset)
	if f.inStep && !from.inStep {
		s.add(dst, ref{at: to, object: from, lasting: true})
	}
}

// derive applies an op that only reads.
func (s *solver) derive(f *frame, o *op, dst, src *node) {
	if o.Code == opMove {
		s.flow(dst, o.To, src, o.From)
		return
	}
	s.targets(src, func(r ref) {
		switch {
		case r.lasting:
			r.at = o.To
			s.add(dst, r)
		case r.object == s.returned:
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
			if !r.lasting && r.object != s.returned {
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
		if fn := s.functions[o.Callee]; fn != nil && !f.inStep && f.site == nil && !fn.Declared && !s.bystander[fn] {
			s.enter(fn, closure)
		}
	case opBox, opIterator:
		s.flow(s.allocate(f, o).content, "", src, "")
	case opCollector:
		s.flow(src, "", s.allocate(f, o).content, "")
	default:
		s.applyCall(f, o)
	}
}
