package vet

import (
	"fmt"
	"slices"
	"strings"
)

func (s *solver) findings() []finding {
	r := reporter{solver: s, blamed: map[blame]bool{}}
	for _, f := range s.stepped {
		for _, hazard := range f.fn.Hazards {
			r.report(f, hazard)
		}
	}
	for _, c := range s.calls {
		if kind, message := c.callee.hazard(); kind != "" {
			r.reportAt(c.site, kind, message)
		}
	}
	for _, w := range s.writes {
		if target := w.outlived(); target != nil {
			kind, message := w.describe(target)
			r.reportAt(w.site, kind, message)
		}
	}
	return append(r.found, s.unseen()...)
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
	case o.made == nil:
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
	case o.made == nil:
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

// unseen reports the registrations whose function could not be traced, so that none goes unchecked in silence.
func (s *solver) unseen() []finding {
	traced := map[*op]bool{}
	for _, r := range s.registrations {
		if slices.ContainsFunc(r.value.refs, func(to ref) bool { return to.object != s.returned }) {
			traced[r.op] = true
		}
	}
	var all []finding
	for _, r := range s.registrations {
		if !traced[r.op] {
			all = append(all, finding{At: r.written().op.At, Kind: kindUnseen,
				Message: "cannot tell which function this " + r.role + " is, so it is not checked; pass the function itself, or one kept in a variable, field, slice or map"})
		}
	}
	return all
}
