package vet

import (
	"iter"
	"slices"
)

// timing says when a frame outside a step runs. One that is neither early nor late never does.
type timing struct {
	// defines and plays are set if it, or something that it calls, makes a game or runs one.
	defines, plays bool
	// early is set if it runs as part of definition.
	early bool
	// late is set if it can run at any other time, and is the frame where that began.
	late *frame
	// afterPlay holds its ops that can follow the start of a match.
	afterPlay map[*op]bool
}

func (f *frame) runs() bool { return f.inStep || f.early || f.late != nil }

func (s site) late() *frame {
	if s.frame.late == nil && s.frame.afterPlay[s.op] {
		return s.frame
	}
	return s.frame.late
}

// climb visits a frame and those that call it, for as long as visit says that they are new.
func climb(f *frame, visit func(*frame) bool) {
	for queue := []*frame{f}; len(queue) > 0; queue = queue[1:] {
		if current := queue[0]; !current.inStep && visit(current) {
			for _, l := range current.callers {
				if l.passing != passLater {
					queue = append(queue, l.frame)
				}
			}
		}
	}
}

func (s *solver) setTimings() {
	defining := func(f *frame) (isNew bool) { isNew, f.defines = !f.defines, true; return isNew }
	playing := func(f *frame) (isNew bool) { isNew, f.plays = !f.plays, true; return isNew }
	for _, added := range s.registrations {
		climb(added.frame, defining)
	}
	for _, c := range s.calls {
		if c.callee.makesGame() {
			climb(c.frame, defining)
		} else if c.callee.plays() {
			climb(c.frame, playing)
		}
	}
	called := map[*function]bool{}
	for _, f := range s.ordered {
		if f.plays {
			f.findAfterPlay()
		}
		called[f.fn] = called[f.fn] || slices.ContainsFunc(f.callers, func(l link) bool { return l.frame.fn != f.fn })
	}
	var late []*frame
	for _, f := range s.ordered {
		entered := f.site == nil && (f.closure == nil && !called[f.fn] || f.closure != nil && len(f.closure.runs) == 1)
		switch {
		case f.inStep:
		case f.site == nil && f.fn.Title == "" && f.fn.Declared, f.isDefinition() && (entered || f.site != nil),
			entered && f.fn.Declared && (f.defines && !f.fn.Symbol.is("Update", "Draw") || f.fn.Symbol.is("main")):
			f.setEarly()
		case entered && !s.borrowed[f.fn]:
			late = append(late, f)
		}
	}
	// Running again what took no argument at definition, such as a lazy initializer, changes nothing.
	settled := map[*function]bool{}
	for _, f := range s.ordered {
		settled[f.fn] = settled[f.fn] || f.early && len(f.fn.Params) == 0 && !f.plays
	}
	for _, f := range late {
		f.setLate(f, settled)
	}
	for _, f := range s.ordered {
		for l := range f.links() {
			if f.early && l.isLate() && (l.op.Async || !settled[l.callee.fn]) {
				l.callee.setLate(f, settled)
			}
		}
	}
}

// isDefinition reports whether the frame is part of definition whoever calls it, as when a menu starts a match.
func (f *frame) isDefinition() bool {
	return f.defines && (f.fn.Returns || f.fn.has(func(o op) bool { return o.Callee.makesGame() || o.Callee.registers() != "" }))
}

func (f *frame) links() iter.Seq[link] {
	return func(yield func(link) bool) {
		for i := range f.fn.Ops {
			for _, l := range f.callees[&f.fn.Ops[i]] {
				if !yield(l) {
					return
				}
			}
		}
	}
}

func (l link) isLate() bool {
	waits := func(o op) bool { return o.Callee.waits() || o.Receives }
	async := l.op.Async || l.passing == passCallback && l.op.Callee.Name == "Go"
	return l.passing == passLater || l.frame.afterPlay[l.op] || async && !l.frame.fn.has(waits)
}

func (f *frame) setEarly() {
	if f.early || f.inStep {
		return
	}
	f.early = true
	for l := range f.links() {
		if !l.isLate() {
			l.callee.setEarly()
		}
	}
}

func (f *frame) setLate(began *frame, settled map[*function]bool) {
	if f.late != nil || f.inStep || f.isDefinition() {
		return
	}
	f.late = began
	for l := range f.links() {
		if !settled[l.callee.fn] {
			l.callee.setLate(began, settled)
		}
	}
}

func (f *frame) findAfterPlay() {
	f.afterPlay = map[*op]bool{}
	started, reached := map[int]bool{}, map[int]bool{}
	var queue []int
	for i := range f.fn.Ops {
		o := &f.fn.Ops[i]
		f.afterPlay[o] = started[o.Block]
		if slices.ContainsFunc(f.opaque[o], symbol.plays) || slices.ContainsFunc(f.callees[o], func(l link) bool { return l.callee.plays && l.passing != passLater }) {
			started[o.Block] = true
			queue = append(queue, f.fn.Blocks[o.Block].Successors...)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]] = true
			queue = append(queue, f.fn.Blocks[queue[0]].Successors...)
		}
	}
	for o := range f.afterPlay {
		f.afterPlay[o] = f.afterPlay[o] || reached[o.Block]
	}
}

// changesLate reports whether a write changes an object outside definition. Filling in
// what the same code has just made does not count.
func (s site) changesLate(target *object) bool {
	began := s.late()
	return began != nil && !slices.ContainsFunc(target.sites, func(made site) bool {
		return made.late() == began || made.frame.early && made.frame.late != nil
	})
}
