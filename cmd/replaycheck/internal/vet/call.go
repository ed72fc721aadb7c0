package vet

import "fmt"

// site is an op as one frame runs it.
type site struct {
	frame *frame
	op    *op
}

// written returns the nearest site that is in the source, and not in a wrapper.
func (s site) written() site {
	for s.op.At.Line == 0 && s.frame.caller != nil {
		s = site{s.frame.caller, s.frame.via}
	}
	return s
}

type call struct {
	site
	args   []*node
	result *node
	// root is set when sameframe makes the call, in a step.
	root string
}

type opaqueCall struct {
	site
	callee symbol
}

type write struct {
	site
	address *node
	// by is the library function that writes, if one does.
	by symbol
}

type registration struct {
	site
	role  string
	value *node
}

func (s *solver) applyCall(f *frame, o *op) {
	c := call{site: site{f, o}, result: f.node(o.Dst)}
	for _, arg := range o.Args {
		c.args = append(c.args, f.node(arg))
	}
	switch receiver := f.node(o.Src); o.Code {
	case opCall:
		s.call(c, o.Callee, nil)
	case opCallValue:
		s.callValue(c, receiver)
	case opInvoke:
		s.invoke(c, receiver, o.Callee.Name)
		s.judge(c.on(receiver), o.Callee)
	case opGeneric:
		s.callMethod(c, receiver, method{Symbol: o.Callee, Generic: true})
	}
}

func (c call) on(receiver *node) call {
	c.args = append([]*node{receiver}, c.args...)
	return c
}

func (s *solver) call(c call, callee symbol, closure *object) {
	fn := s.functions[callee]
	inStep := c.frame.inStep || c.root != ""
	if fn == nil || !inStep && s.bystander[fn] && c.frame.depth >= maxDetour {
		s.callOpaque(c, callee)
		return
	}
	key := frameKey{fn: fn, site: c.written().op, closure: closure, inStep: inStep}
	f := s.frame(key, c.site, c.root)
	if c.frame.inStep && s.borrowed[fn] {
		f.callers = append(f.callers, c.site)
	}
	for i := range min(len(c.args), len(fn.Params)) {
		s.flow(f.node(fn.Params[i]), "", c.args[i], "")
	}
	s.flow(c.result, "", f.node(fn.Result), "")
}

func (s *solver) callValue(c call, value *node) {
	s.targets(value, func(r ref) {
		if r.lasting {
			return
		}
		switch made := r.object.made; made.Code {
		case opClosure:
			if c.root != "" {
				s.roots++
			}
			s.call(c, made.Callee, r.object)
		case opIterator:
			if len(c.args) > 0 && s.first(visit{c.site, r.object, ""}) {
				s.callValue(call{site: c.site, args: []*node{r.object.content, r.object.content}}, c.args[0])
			}
		case opCollector:
			for _, arg := range c.args {
				s.flow(r.object.content, "", arg, "")
			}
		}
	})
}

func (s *solver) invoke(c call, value *node, name string) {
	s.targets(value, func(r ref) {
		if r.lasting || r.object.made.Code != opBox {
			return
		}
		for _, m := range r.object.made.Methods {
			if m.Symbol.Name == name && s.first(visit{c.site, r.object, name}) {
				receiver := new(node)
				s.read(c.frame, receiver, "", r.object, "")
				s.callMethod(c, receiver, m)
			}
		}
	})
}

// visit keeps a type that embeds an interface holding itself from being unwrapped for ever.
type visit struct {
	site
	box    *object
	method string
}

func (s *solver) first(v visit) bool {
	seen := s.visited[v]
	s.visited[v] = true
	return !seen
}

func (s *solver) callMethod(c call, receiver *node, m method) {
	for i := range m.Route {
		next := new(node)
		s.derive(c.frame, &m.Route[i], next, receiver)
		receiver = next
	}
	switch {
	case m.Generic:
		for _, concrete := range s.generic[m.Symbol.Name] {
			s.callMethod(c, receiver, concrete)
		}
	case m.Abstract:
		s.invoke(c, receiver, m.Symbol.Name)
	default:
		s.call(c.on(receiver), m.Symbol, nil)
	}
}

// callOpaque assumes that a library calls the functions that it is given, and that
// what it returns is new, or the world's, or an iterator.
func (s *solver) callOpaque(c call, callee symbol) {
	if role := callee.registers(); role != "" && len(c.args) > 0 {
		s.register(c, role)
		return
	}
	s.judge(c, callee)
	s.add(c.result, ref{object: s.returned})
	for _, arg := range c.args {
		s.targets(arg, func(r ref) {
			if !r.lasting && r.object.made.Code == opClosure && s.first(visit{c.site, r.object, ""}) {
				s.call(call{site: c.site}, r.object.made.Callee, r.object)
			}
		})
		for _, name := range callee.invokes() {
			s.invoke(call{site: c.site}, arg, name)
		}
	}
}

// judge notes a step's call of code that is not followed.
func (s *solver) judge(c call, callee symbol) {
	if !c.frame.inStep {
		return
	}
	s.calls = append(s.calls, opaqueCall{c.site, callee})
	if i := callee.written(); i >= 0 && i < len(c.args) && c.args[i] != nil {
		address := new(node)
		s.targets(c.args[i], func(r ref) {
			if !r.lasting && r.object.made.Code == opBox {
				s.read(c.frame, address, "", r.object, "")
			} else {
				s.add(address, r)
			}
		})
		s.writes = append(s.writes, write{c.site, address, callee})
	}
}

func (s *solver) register(c call, role string) {
	value := c.args[len(c.args)-1]
	if value == nil {
		return
	}
	s.registrations = append(s.registrations, registration{c.site, role, value})
	name := c.op.Text
	if c.op.PassesText && c.frame.via != nil {
		name = c.frame.via.Text
	}
	switch {
	case role == roleSetup:
	case name != "":
		role = fmt.Sprintf("%s %q", role, name)
	default:
		role = fmt.Sprintf("a %s added at %s", role, c.written().op.At.short())
	}
	s.callValue(call{site: c.site, root: role}, value)
}
