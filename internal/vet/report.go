package vet

import (
	"slices"
	"strings"
)

func (s *solver) findings() []finding {
	var all []finding
	seen := map[*function]bool{}
	for _, f := range s.stepped {
		if seen[f.fn] {
			continue
		}
		seen[f.fn] = true
		for _, hazard := range f.fn.Hazards {
			hazard.Trail = f.trail()
			all = append(all, hazard)
		}
	}
	for _, c := range s.calls {
		if kind, message := c.callee.hazard(); kind != "" {
			all = append(all, c.finding(kind, message))
		}
	}
	for _, w := range s.writes {
		if target := w.outlived(); target != nil {
			all = append(all, w.describe(target))
		}
	}
	return append(all, s.unseen()...)
}

func (s site) finding(kind kind, message string) finding {
	s = s.written()
	return finding{At: s.op.At, Kind: kind, Message: message, Trail: s.frame.trail()}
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

func (w write) describe(target *object) finding {
	if within(w.by.Package, "math/rand") {
		return w.finding(kindRandom, w.by.String()+" draws from a generator outside the world, in "+target.String()+randAdvice)
	}
	message := "write to " + target.String()
	if w.by.Name != "" {
		message = w.by.String() + " writes to " + target.String()
	}
	return w.finding(kindWrite, message+", which no rollback restores; keep it in a sim.Singleton or sim.Table, or in a variable of the system's own")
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
