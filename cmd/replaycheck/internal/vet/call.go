package vet

import (
	"fmt"
	"slices"
	"strings"
)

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
	root     string
	passing  passing
	instance instance
}

// passing says how a callee's parameters come from the op that calls it.
type passing uint8

const (
	passArgs     passing = iota
	passReceiver         // Src, then Args.
	passEmbedded         // Something that Src leads to, then Args.
	passCallback         // A library calls it, with who knows what.
	passLater            // A library keeps it, and calls it while the game is played.
	passStep             // It is a step.
)

// link is a call that was followed.
type link struct {
	site
	callee  *frame
	passing passing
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
	c := call{site: site{f, o}, result: f.node(o.Dst), instance: instanceOf(site{f, o}, o.Numeric)}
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
		if !s.followed[o.Callee.Package] {
			s.judge(c.on(receiver), o.Callee)
		}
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
	if fn == nil || !inStep && s.bystander[fn] && (c.frame.detour >= maxDetour || s.borrowed[fn] && callee.decodes()) {
		s.callOpaque(c, callee)
		return
	}
	key := frameKey{fn: fn, site: c.written().op, closure: closure, instance: c.instance, inStep: inStep}
	if closure != nil {
		key.instance = instanceOf(closure.sites[0], closure.made.Numeric)
	}
	if !inStep && !s.borrowed[fn] && s.depth == depthFull {
		key.context = c.frame
		if s.frames[key] == nil {
			if s.contexts[key.site]++; s.contexts[key.site] > maxContexts {
				key.context = nil
			}
		}
	}
	f := s.frame(key, c.site, c.root)
	if l := (link{c.site, f, c.passing}); !s.linked[l] {
		s.linked[l] = true
		f.callers = append(f.callers, l)
		c.frame.callees = appendAt(c.frame.callees, c.op, l)
	}
	for i := range min(len(c.args), len(fn.Params)) {
		s.flow(f.node(fn.Params[i]), "", c.args[i], "")
	}
	s.flow(c.result, "", f.node(fn.Result), "")
}

func appendAt[K comparable, V any](m map[K][]V, key K, value V) map[K][]V {
	if m == nil {
		m = map[K][]V{}
	}
	m[key] = append(m[key], value)
	return m
}

func (s *solver) callValue(c call, value *node) {
	s.targets(value, func(r ref) {
		if r.lasting {
			return
		}
		if r.object == s.lost && c.frame.inStep {
			s.lostCalls = append(s.lostCalls, c.site)
		}
		switch made := r.object.made; made.Code {
		case opClosure:
			if c.root != "" {
				s.roots++
			}
			s.call(c, made.Callee, r.object)
		case opIterator:
			if len(c.args) > 0 && s.first(visit{c.site, r.object, ""}) {
				s.callValue(call{site: c.site, args: []*node{r.object.content, r.object.content}, passing: passCallback}, c.args[0])
			}
		case opGetter:
			s.read(c.frame, c.result, "", r.object, "")
		case opCollector:
			s.fills = append(s.fills, write{site: c.site, address: &node{refs: []ref{r}}})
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
	switch {
	case c.passing > passEmbedded:
	case len(m.Route) > 0 || c.passing == passEmbedded:
		c.passing = passEmbedded
	default:
		c.passing = passReceiver
	}
	c.instance = instanceOf(c.site, m.Numeric)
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
		c.frame.opaque = appendAt(c.frame.opaque, c.op, callee)
		s.register(c, role)
		return
	}
	s.judge(c, callee)
	if len(c.op.Results) > 0 {
		result := s.libraryResult(c.site)
		for _, at := range c.op.Results {
			s.add(c.result, ref{at: at, object: result})
		}
	}
	// What a step takes from a shared container is shared too.
	if c.frame.inStep && callee.contains() && len(c.args) > 0 {
		s.targets(c.args[0], func(r ref) {
			if !r.object.inStep {
				s.add(c.result, ref{object: r.object, lasting: true})
			}
		})
	}
	callback := call{site: c.site, passing: passCallback}
	if !c.frame.inStep && callee.callsLater() {
		callback.passing = passLater
	}
	for _, arg := range c.args {
		s.targets(arg, func(r ref) {
			if !r.lasting && r.object.made.Code == opClosure && s.first(visit{c.site, r.object, ""}) {
				s.call(callback, r.object.made.Callee, r.object)
			}
		})
		for _, name := range callee.invokes() {
			s.invoke(callback, arg, name)
		}
	}
}

func (s *solver) libraryResult(at site) *object {
	if at.frame.inStep || s.depth == depthSteps {
		return s.returned
	}
	key := objectKey{at.op, at.frame.site, at.frame.context, false}
	if s.objects[key] == nil {
		s.objects[key] = s.libraryObject(at)
	}
	return s.objects[key]
}

// judge notes a call of code that is not followed, and what it writes.
func (s *solver) judge(c call, callee symbol) {
	if !slices.Contains(c.frame.opaque[c.op], callee) {
		c.frame.opaque = appendAt(c.frame.opaque, c.op, callee)
		s.calls = append(s.calls, opaqueCall{c.site, callee})
	}
	for i, arg := range c.args {
		if arg == nil || !callee.fills(i) {
			continue
		}
		filled := write{c.site, new(node), callee}
		if strings.Contains(strings.ToLower(callee.Name), "scan") && i == len(c.args)-1 {
			list := arg
			arg = new(node)
			s.derive(c.frame, &op{Code: opLoad}, arg, list)
		}
		s.targets(arg, func(r ref) {
			if !r.lasting && r.object.made.Code == opBox {
				s.read(c.frame, filled.address, "", r.object, "")
			} else {
				s.add(filled.address, r)
			}
		})
		s.fills = append(s.fills, filled)
		if c.frame.inStep && i == callee.written() {
			s.writes = append(s.writes, filled)
		}
		if !c.frame.inStep && callee.decodes() {
			s.targets(filled.address, func(r ref) {
				if !r.lasting && !r.object.library {
					s.add(r.object.content, ref{at: r.offset, object: s.libraryResult(c.site), lasting: true})
				}
			})
		}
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
	s.callValue(call{site: c.site, root: role, passing: passStep}, value)
}
