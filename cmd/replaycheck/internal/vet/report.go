package vet

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

func (s *solver) findings(ctx context.Context) ([]finding, error) {
	r := reporter{solver: s, blamed: map[blame]bool{}}
	for _, f := range s.ordered {
		if f.inStep {
			for _, hazard := range slices.Concat(f.fn.Hazards, f.genericHazards()) {
				r.report(f, hazard)
			}
		}
	}
	for _, c := range s.calls {
		if kind, message := c.callee.hazard(); kind != "" && c.frame.inStep {
			r.reportAt(c.site, kind, message)
		}
	}
	for _, w := range s.writes {
		if target := w.outlived(); target != nil {
			kind, message := w.describe(target)
			r.reportAt(w.site, kind, message)
		}
	}
	s.setTimings()
	disorder := r.followShuffles()
	if s.depth < depthSteps {
		if err := r.traceOrigins(ctx, disorder); err != nil {
			return nil, err
		}
	}
	r.unseen()
	return r.found, nil
}

type reporter struct {
	*solver
	found  []finding
	blamed map[blame]bool
}

type blame struct {
	frame *frame
	kind  kind
}

func (r *reporter) reportAt(at site, kind kind, message string) {
	r.report(at.frame, finding{At: at.written().op.At, Kind: kind, Message: message})
}

// report moves a finding in borrowed code to the user's calls that lead there,
// where it can be mended or silenced.
func (r *reporter) report(in *frame, f finding) {
	if !r.borrowed[in.fn] {
		f.Trail = in.trail()
		r.found = append(r.found, f)
		return
	}
	if f.Kind == kindFixed {
		// Another module's arithmetic is the same on every machine, right or wrong.
		return
	}
	moved := fmt.Sprintf("in %s at %s: %s", in.fn.Title, f.At.short(), f.Message)
	for queue := []*frame{in}; len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		if r.blamed[blame{current, f.Kind}] {
			continue
		}
		r.blamed[blame{current, f.Kind}] = true
		if current.root != "" {
			at := site{current.caller, current.via}.written().op.At
			r.found = append(r.found, finding{At: at, Kind: f.Kind, Message: moved, Trail: current.trail()})
		}
		for _, caller := range current.callers {
			if !caller.frame.inStep {
				continue
			}
			if r.borrowed[caller.frame.fn] {
				queue = append(queue, caller.frame)
			} else {
				r.found = append(r.found, finding{At: caller.written().op.At, Kind: f.Kind, Message: moved, Trail: caller.frame.trail()})
			}
		}
	}
}

func (f *frame) trail() string {
	var names []string
	for ; f.root == ""; f = f.caller {
		if f.fn.Title != "" {
			names = append(names, f.fn.Title)
		}
	}
	if f.fn.Declared {
		names = append(names, f.fn.Title)
	}
	if len(names) == 0 {
		return "in " + f.root
	}
	slices.Reverse(names)
	return "reached from " + f.root + " -> " + strings.Join(names, " -> ")
}

// outlived returns the object with the clearest name among those that the write
// changes and that outlive the step.
func (w write) outlived() *object {
	var best *object
	for _, r := range w.address.refs {
		if r.at == "" && !r.object.inStep && (best == nil || r.object.clarity() > best.clarity()) {
			best = r.object
		}
	}
	return best
}

func (o *object) clarity() int {
	switch {
	case o.made == nil || o.made.Code == opOffer:
		return 0
	case o.made.Code == opGlobal:
		return 4
	case o.made.Code == opNew && o.made.Text != "":
		return 3
	case o.made.Code == opNew:
		return 2
	}
	return 1
}

func (o *object) String() string {
	switch {
	case o.made == nil || o.made.Code == opOffer:
		return "a value passed in at definition"
	case o.made.Code == opGlobal:
		return "package variable " + o.made.Callee.String()
	case o.made.Code == opNew && o.made.Text != "":
		return "captured variable " + o.made.Text
	}
	return "a value kept since definition, at " + o.made.At.short()
}

func (w write) describe(target *object) (kind, string) {
	if w.by.drawsRandom() {
		return kindRandom, w.by.String() + " draws from a generator outside the world, in " + target.String() + randAdvice
	}
	message := "write to " + target.String()
	if w.by.Name != "" {
		message = w.by.String() + " writes to " + target.String()
	}
	return kindWrite, message + ", which no rollback restores; keep it in a sim.Singleton or sim.Table, or in a variable of the system's own"
}

// unseen reports the functions that could not be traced, so that none goes unchecked in silence.
func (r *reporter) unseen() {
	const advice = "so it is not checked; pass the function itself, or one kept in a variable, field, slice or map"
	traced := map[*op]bool{}
	for _, added := range r.registrations {
		traced[added.op] = traced[added.op] || slices.ContainsFunc(added.value.refs, func(to ref) bool { return !to.object.library })
	}
	for _, added := range r.registrations {
		if traced[added.op] && !slices.Contains(added.value.refs, ref{object: r.lost}) {
			continue
		}
		// The fault of a wrapper's argument is at the wrapper's call.
		at, value := added.site, added.op.Args[len(added.op.Args)-1]
		for at.frame.caller != nil && at.frame.callers[0].passing == passArgs {
			i := slices.Index(at.frame.fn.Params, value)
			if i < 0 || i >= len(at.frame.via.Args) {
				break
			}
			at, value = site{at.frame.caller, at.frame.via}, at.frame.via.Args[i]
		}
		if value != 0 {
			r.found = append(r.found, finding{At: at.written().op.At, Kind: kindUnseen, Message: "cannot tell which function this " + added.role + " is, " + advice})
		}
	}
	for _, at := range r.lostCalls {
		if !r.borrowed[at.frame.fn] {
			r.reportAt(at, kindUnseen, "cannot tell which function this calls, "+advice)
		}
	}
}
