package vet

import (
	"iter"
	"slices"
)

// guard is the test that ends a block.
type guard struct {
	frame *frame
	block int
}

// guardsOf yields the blocks of the frame whose tests decide, however indirectly, whether a block runs.
func (f *frame) guardsOf(block int) iter.Seq[int] {
	return func(yield func(int) bool) {
		seen := map[int]bool{}
		for queue := []int{block}; len(queue) > 0; queue = queue[1:] {
			for _, g := range f.directGuards(queue[0]) {
				if !seen[g] {
					if !yield(g) {
						return
					}
					seen[g], queue = true, append(queue, g)
				}
			}
		}
	}
}

func (f *frame) directGuards(block int) []int {
	if f.inStep {
		return f.fn.Blocks[block].Guards
	}
	return f.fn.Blocks[block].DefinitionGuards
}

// traceGuard traces whether a block of a step runs.
func (t *tracer) traceGuard(q trace) {
	f := q.frame
	for _, g := range f.directGuards(q.guard - 1) {
		t.value(q, f, f.fn.Blocks[g].Test, "")
		t.push(q, query{frame: f, guard: g + 1})
	}
	if q.guard > 1 {
		t.push(q, query{frame: f, guard: 1})
		return
	}
	for _, l := range f.callers {
		if l.passing != passStep {
			t.traceCall(q, l)
			t.push(q, query{frame: l.frame, guard: l.op.Block + 1})
		}
	}
}

func (t *tracer) traceCall(q trace, l link) {
	if l.passing == passCallback {
		t.traceCallback(q, l)
	} else {
		t.traceChoice(q, l.site)
	}
}

// traceWhether traces whether an op runs. At definition it leaves out the tests that also
// decide whether the game is made at all, or the object that was made at those sites.
func (t *tracer) traceWhether(q trace, at site, made []site) {
	if at.frame.inStep {
		t.push(q, query{frame: at.frame, guard: at.op.Block + 1})
		return
	}
	if i := slices.IndexFunc(made, func(s site) bool { return s.frame == at.frame }); i >= 0 {
		made = made[i:]
	}
	var own conditions
	var maker site
	if len(made) > 0 {
		maker = made[0]
		own = t.conditionsOf(maker, maker.frame != at.frame)
	}
	for queue := []guard{{at.frame, at.op.Block}}; len(queue) > 0; queue = queue[1:] {
		f, block := queue[0].frame, queue[0].block
		t.steps++
		visit := climbed{queue[0], maker}
		if t.climbed[visit] {
			continue
		}
		t.climbed[visit] = true
		for _, g := range f.directGuards(block) {
			if !own.guards[guard{f, g}] && !t.game.guards[guard{f, g}] {
				t.value(q, f, f.fn.Blocks[g].Test, "")
				queue = append(queue, guard{f, g})
			}
		}
		if own.frames[f] || t.game.frames[f] {
			continue
		}
		if block != 0 {
			queue = append(queue, guard{f, 0})
			continue
		}
		for _, l := range f.callers {
			if l.passing < passLater && l.frame.runs() {
				t.traceCall(q, l)
				queue = append(queue, guard{l.frame, l.op.Block})
			}
		}
	}
}

// climbed is a block that traceWhether has been through, for the object made at a site.
type climbed struct {
	guard
	made site
}

// conditions holds the tests and the frames on the way to some ops.
type conditions struct {
	guards map[guard]bool
	frames map[*frame]bool
}

func conditionsOf(sites []site, withCallers bool) conditions {
	c := conditions{map[guard]bool{}, map[*frame]bool{}}
	for queue := slices.Clone(sites); len(queue) > 0; queue = queue[1:] {
		f := queue[0].frame
		for g := range f.guardsOf(queue[0].op.Block) {
			c.guards[guard{f, g}] = true
		}
		if !c.frames[f] && withCallers {
			for _, l := range f.callers {
				queue = append(queue, l.site)
			}
		}
		c.frames[f] = true
	}
	return c
}

func (o *origins) conditionsOf(at site, withCallers bool) conditions {
	if !withCallers {
		return conditionsOf([]site{at}, false)
	}
	if _, known := o.conditions[at]; !known {
		o.conditions[at] = conditionsOf([]site{at}, true)
		o.steps += len(o.conditions[at].frames) + len(o.conditions[at].guards)
	}
	return o.conditions[at]
}
