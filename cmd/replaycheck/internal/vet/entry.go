package vet

import (
	"context"
	"slices"
	"strings"
)

// solve runs the initializers, and then whatever nothing else has called: any of
// that may define a game, or be a menu that changes one.
func (s *solver) solve(ctx context.Context) error {
	entries := s.entries()
	named := map[symbol]bool{}
	for _, fn := range s.functions {
		for _, o := range fn.Ops {
			if (o.Code == opCall || o.Code == opClosure) && o.Callee != fn.Symbol {
				named[o.Callee] = true
			}
		}
	}
	declared := func(wanted func(*function) bool) func() {
		return func() {
			for _, fn := range entries {
				if !s.ran[fn] && wanted(fn) {
					s.enter(fn, nil)
				}
			}
		}
	}
	// Each round may turn out to call what a later one would have entered.
	rounds := []func(){
		s.runLoopBodies,
		declared(func(fn *function) bool { return !named[fn.Symbol] && fn.Symbol.Receiver == "" || fn.Title == "" }),
		declared(func(fn *function) bool { return !named[fn.Symbol] }),
		s.enterClosures,
		declared(func(*function) bool { return true }),
	}
	for i := 0; i < len(rounds); i++ {
		if rounds[i](); len(s.pending) > 0 {
			if err := s.settle(ctx); err != nil {
				return err
			}
			i = -1
		}
	}
	for _, closure := range s.closures {
		for _, run := range closure.runs {
			for _, made := range closure.sites {
				if run.fn.LoopBody {
					made.frame.bodies = append(made.frame.bodies, run)
				}
			}
		}
	}
	return nil
}

// entries lists the declared functions, but of a bystander only its initializer. It is empty if nothing imports sim.
func (s *solver) entries() []*function {
	defines := map[string]bool{simPath: true, module + "/anim/puppet": true}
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
	var entries []*function
	for _, p := range s.packages {
		for _, fn := range p.Functions {
			s.bystander[fn] = (p.Borrowed || s.depth >= depthNear) && !defines[p.Path]
			if fn.Declared && (!s.bystander[fn] || fn.Title == "") {
				entries = append(entries, fn)
			}
		}
	}
	return entries
}

// runLoopBodies covers the loops whose iterator is out of sight.
func (s *solver) runLoopBodies() {
	for _, closure := range s.closures {
		if fn := s.functions[closure.made.Callee]; fn != nil && fn.LoopBody && len(closure.runs) == 0 {
			if made := closure.sites[0]; made.frame.inStep || !s.bystander[fn] {
				s.call(call{site: made, passing: passCallback}, fn.Symbol, closure)
			}
		}
	}
}

func (s *solver) enterClosures() {
	for _, closure := range s.closures {
		if fn := s.functions[closure.made.Callee]; fn != nil && len(closure.runs) == 0 && !closure.inStep && !s.bystander[fn] {
			s.enter(fn, closure)
		}
	}
}

// enter runs a function outside a step, for a caller that is out of sight.
func (s *solver) enter(fn *function, closure *object) {
	f := s.frame(frameKey{fn: fn, closure: closure}, site{}, "")
	for i, param := range fn.Params {
		s.add(f.node(param), ref{object: s.outside, lasting: true})
		if name := fn.ParamTypes[i]; name != "" && fn.Declared && !s.borrowed[fn] {
			s.flow(f.node(param), "", s.offers(name), "")
		}
	}
}

func (s *solver) offers(typeName string) *node {
	if s.offered[typeName] == nil {
		s.offered[typeName] = new(node)
		// The caller may also make one of its own, and give the same one to several functions.
		if path, isPointer := strings.CutPrefix(typeName[:strings.LastIndex(typeName, ".")], "*"); isPointer && s.followed[path] {
			s.add(s.offered[typeName], ref{object: &object{made: &op{Code: opOffer}, content: new(node)}})
		}
	}
	return s.offered[typeName]
}
