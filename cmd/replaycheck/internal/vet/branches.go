package vet

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// block is a run of ops with no branch.
type block struct {
	Successors []int
	// Test is the condition that ends it, if one does.
	Test slot
	// Guards are the blocks whose tests decide whether this one runs. DefinitionGuards
	// leaves out the tests that only return an error, since then there is no game.
	Guards, DefinitionGuards []int
}

// branches holds a function's control dependence.
type branches struct {
	all, definition control
	chosen          map[*ssa.BasicBlock][]ssa.Value
	fn              *ssa.Function
}

// control is control dependence, with some ways out of the function not counted.
type control struct {
	guards [][]int
	// doomed marks the blocks that lead only to those ways out.
	doomed []bool
}

func branchesOf(fn *ssa.Function) *branches {
	return &branches{
		all:        controlOf(fn.Blocks, crashes),
		definition: controlOf(fn.Blocks, func(b *ssa.BasicBlock) bool { return crashes(b) || fails(b) }),
		chosen:     map[*ssa.BasicBlock][]ssa.Value{}, fn: fn,
	}
}

func (b *branches) blocks() []block {
	blocks := make([]block, len(b.fn.Blocks))
	for i, from := range b.fn.Blocks {
		blocks[i] = block{Guards: b.all.guards[i], DefinitionGuards: b.definition.guards[i]}
		for _, to := range from.Succs {
			blocks[i].Successors = append(blocks[i].Successors, to.Index)
		}
	}
	return blocks
}

// choosing returns the tests that decide by which edge a block is entered.
func (b *branches) choosing(join *ssa.BasicBlock) []ssa.Value {
	if tests, known := b.chosen[join]; known {
		return tests
	}
	var tests []ssa.Value
	seen := map[*ssa.BasicBlock]bool{}
	for queue := slices.Clone(join.Preds); len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		if seen[current] || join.Idom() == nil || !join.Idom().Dominates(current) {
			continue
		}
		seen[current] = true
		if branch, ok := last(current).(*ssa.If); ok && b.definition.doomed[current.Succs[0].Index] == b.definition.doomed[current.Succs[1].Index] {
			tests = append(tests, branch.Cond)
		}
		for _, guard := range b.definition.guards[current.Index] {
			queue = append(queue, b.fn.Blocks[guard])
		}
	}
	b.chosen[join] = tests
	return tests
}

func last(b *ssa.BasicBlock) ssa.Instruction { return b.Instrs[len(b.Instrs)-1] }

func crashes(b *ssa.BasicBlock) bool {
	return slices.ContainsFunc(b.Instrs, func(instruction ssa.Instruction) bool {
		_, panics := instruction.(*ssa.Panic)
		return panics || staticCallee(instruction).exits()
	})
}

func (s symbol) exits() bool {
	return s.Package == "os" && s.is("Exit") || s.Package == "log" && s.starts("Fatal", "Panic")
}

func staticCallee(instruction any) symbol {
	if call, ok := instruction.(*ssa.Call); ok {
		if callee := call.Call.StaticCallee(); callee != nil && callee.Pkg != nil {
			return symbol{Package: callee.Pkg.Pkg.Path(), Name: callee.Name()}
		}
	}
	return symbol{}
}

// fails reports whether a block surely returns an error.
func fails(b *ssa.BasicBlock) bool {
	exit, ok := last(b).(*ssa.Return)
	if !ok || len(exit.Results) == 0 || !isError(exit.Results[len(exit.Results)-1].Type()) {
		return false
	}
	err := exit.Results[len(exit.Results)-1]
	// A function that defers keeps its results in variables.
	if load, ok := err.(*ssa.UnOp); ok {
		for _, instruction := range b.Instrs {
			if store, ok := instruction.(*ssa.Store); ok && store.Addr == load.X {
				err = store.Val
			}
		}
	}
	switch made := err.(type) {
	case *ssa.Const:
		return false
	case *ssa.MakeInterface:
		return true
	case *ssa.UnOp:
		if _, sentinel := made.X.(*ssa.Global); sentinel {
			return true
		}
	}
	if callee := staticCallee(err); callee.Package == "fmt" || callee == (symbol{Package: "errors", Name: "New"}) {
		return true
	}
	if len(b.Preds) != 1 {
		return false
	}
	branch, ok := last(b.Preds[0]).(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	return ok && isError(test.X.Type()) && (test.Op == token.NEQ) == (b.Preds[0].Succs[0] == b)
}

func controlOf(blocks []*ssa.BasicBlock, abandons func(*ssa.BasicBlock) bool) control {
	c := control{guards: make([][]int, len(blocks)), doomed: make([]bool, len(blocks))}
	ends := make([]bool, len(blocks))
	var queue []*ssa.BasicBlock
	for i, b := range blocks {
		if ends[i] = abandons(b); ends[i] {
			c.doomed[i], queue = true, append(queue, b)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, b := range queue[0].Preds {
			if !c.doomed[b.Index] && !slices.ContainsFunc(b.Succs, func(to *ssa.BasicBlock) bool { return !c.doomed[to.Index] }) {
				c.doomed[b.Index], queue = true, append(queue, b)
			}
		}
	}
	successors := make([][]int, len(blocks))
	for i, b := range blocks {
		for _, to := range b.Succs {
			if !ends[i] && c.doomed[i] == c.doomed[to.Index] {
				successors[i] = append(successors[i], to.Index)
			}
		}
	}
	after, exit := postDominators(successors), len(blocks)
	for i, b := range blocks {
		if len(b.Succs) < 2 || ends[i] {
			continue
		}
		for _, to := range b.Succs {
			for at := to.Index; at != after[i] && at != exit; at = after[at] {
				c.guards[at] = append(c.guards[at], i)
			}
		}
	}
	return c
}

// postDominators returns for each block the next that all its paths go through, or the
// number of blocks for the exit. It is Cooper, Harvey and Kennedy's algorithm, run backwards.
func postDominators(successors [][]int) []int {
	exit := len(successors)
	predecessors := make([][]int, exit)
	for from, all := range successors {
		for _, to := range all {
			predecessors[to] = append(predecessors[to], from)
		}
	}
	var order []int
	rank, after := make([]int, exit+1), slices.Repeat([]int{-1}, exit+1)
	seen, leaves := make([]bool, exit), make([]bool, exit)
	var visit func(int)
	visit = func(b int) {
		seen[b] = true
		for _, from := range predecessors[b] {
			if !seen[from] {
				visit(from)
			}
		}
		rank[b], order = len(order), append(order, b)
	}
	// The second round gives each endless loop a way out.
	for _, endless := range []bool{false, true} {
		for b := range exit {
			if !seen[b] && (endless || len(successors[b]) == 0) {
				leaves[b] = true
				visit(b)
			}
		}
	}
	rank[exit], after[exit] = exit, exit
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(order) {
			common := -1
			if leaves[b] {
				common = exit
			}
			for _, to := range successors[b] {
				if common < 0 && after[to] >= 0 {
					common = to
				}
				for after[to] >= 0 && to != common {
					if rank[to] < rank[common] {
						to = after[to]
					} else {
						common = after[common]
					}
				}
			}
			if after[b] != common {
				after[b], changed = common, true
			}
		}
	}
	return after
}
