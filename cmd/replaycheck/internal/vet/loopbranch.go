package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
)

// mergeOnce is any effect of a branch that only one turn takes.
const mergeOnce merge = "once"

// branch reads an if statement, some forms of which make their body's order harmless.
func (r *loopReader) branch(n *ast.IfStmt, forced merge) {
	r.statement(n.Init, forced)
	switch {
	case r.picksOneKey(n.Cond):
		r.out.Once = append(r.out.Once, spanOf(n.Body))
		r.statement(n.Body, mergeOnce)
	case r.yields(n):
		r.out.Once = append(r.out.Once, spanOf(n))
		r.out.Effects = append(r.out.Effects, effect{Span: spanOf(n), Merge: mergeAppend, Uses: []use{{Kind: useYielded}}})
	case r.addsOnce(n):
	default:
		if best := r.keepsBest(n.Cond, n.Body.List); best != "" {
			forced = best
		}
		r.statement(n.Body, forced)
	}
	r.statement(n.Else, "")
}

// skipTest returns the test of "if test { continue }".
func skipTest(statement ast.Stmt) ast.Expr {
	if n, ok := statement.(*ast.IfStmt); ok && n.Else == nil && len(n.Body.List) == 1 {
		if branch, ok := n.Body.List[0].(*ast.BranchStmt); ok && branch.Tok == token.CONTINUE {
			return n.Cond
		}
	}
	return nil
}

// split takes apart a && b && c, or the same with ||.
func split(e ast.Expr, operator token.Token) []ast.Expr {
	if binary, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && binary.Op == operator {
		return append(split(binary.X, operator), split(binary.Y, operator)...)
	}
	return []ast.Expr{ast.Unparen(e)}
}

func (r *loopReader) picksOneKey(test ast.Expr) bool {
	return slices.ContainsFunc(split(test, token.LAND), func(e ast.Expr) bool {
		equal, ok := e.(*ast.BinaryExpr)
		return ok && equal.Op == token.EQL && (r.isDistinct(equal.X) && r.isInvariant(equal.Y) || r.isInvariant(equal.X) && r.isDistinct(equal.Y))
	})
}

// yields recognizes "if !yield(k) { return }" in an iterator that a function returns.
func (r *loopReader) yields(n *ast.IfStmt) bool {
	function, found := innermost(r.cursor, (*ast.FuncLit)(nil))
	tests := split(n.Cond, token.LAND)
	not, ok := tests[len(tests)-1].(*ast.UnaryExpr)
	if !ok || !found || function.ParentEdgeKind() != edge.ReturnStmt_Results || len(n.Body.List) != 1 || !r.leaves(n.Body.List[0]) {
		return false
	}
	call, ok := not.X.(*ast.CallExpr)
	t := r.info.TypeOf(function.Node().(*ast.FuncLit))
	return ok && isSequence(t) && r.targetOf(call.Fun).object == t.(*types.Signature).Params().At(0)
}

// addsOnce recognizes "if !seen[v] { seen[v] = true; list = append(list, v) }", which collects a set.
func (r *loopReader) addsOnce(n *ast.IfStmt) bool {
	not, ok := ast.Unparen(n.Cond).(*ast.UnaryExpr)
	if !ok || not.Op != token.NOT || n.Else != nil {
		return false
	}
	var member ast.Expr
	switch test := not.X.(type) {
	case *ast.IndexExpr:
		member = test.Index
	case *ast.CallExpr:
		if r.callee(test) != (symbol{Package: "slices", Name: "Contains"}) {
			return false
		}
		member = test.Args[len(test.Args)-1]
	default:
		return false
	}
	for _, statement := range n.Body.List {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok || len(assignment.Lhs) != 1 {
			return false
		}
		call, _ := ast.Unparen(assignment.Rhs[0]).(*ast.CallExpr)
		appends := r.builtin(assignment.Rhs[0]) == "append" && len(call.Args) == 2 && same(call.Args[1], member)
		if !appends && (!same(assignment.Lhs[0], not.X) || !r.isConstant(assignment.Rhs[0])) {
			return false
		}
	}
	r.excuseAll(n.Cond)
	r.statement(n.Body, "")
	return true
}

func (r *loopReader) excuseAll(e ast.Expr) {
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok {
			r.excused[name] = true
		}
	}
}

// keepsBest recognizes "if v > best { best = v }". The body may keep more than what is
// compared only if the key breaks ties, as in "v > best || v == best && k < bestKey".
func (r *loopReader) keepsBest(condition ast.Expr, body []ast.Stmt) merge {
	kept := map[string]ast.Expr{}
	for _, statement := range body {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok || assignment.Tok != token.ASSIGN || len(assignment.Lhs) != len(assignment.Rhs) {
			return ""
		}
		for i, to := range assignment.Lhs {
			kept[types.ExprString(to)] = assignment.Rhs[i]
		}
	}
	var parts []ast.Expr
	compared, unique := map[string]bool{}, false
	var read func(ast.Expr)
	read = func(e ast.Expr) {
		switch test := ast.Unparen(e).(type) {
		case *ast.UnaryExpr:
			read(test.X)
		case *ast.Ident:
			// A flag marks the first turn.
			if value := kept[test.Name]; value != nil && r.isConstant(value) {
				parts = append(parts, test)
			}
		case *ast.BinaryExpr:
			if test.Op == token.LAND || test.Op == token.LOR {
				read(test.X)
				read(test.Y)
				return
			}
			for _, pair := range [][2]ast.Expr{{test.X, test.Y}, {test.Y, test.X}} {
				best, value := pair[0], kept[types.ExprString(pair[0])]
				switch ordering := test.Op != token.EQL && test.Op != token.NEQ; {
				case value == nil:
				case same(value, pair[1]) && ordering:
					parts, unique = append(parts, best), unique || r.isDistinct(value)
					compared[types.ExprString(best)] = true
				case same(value, pair[1]) && test.Op == token.EQL, r.isConstant(pair[1]) && e != condition && len(split(condition, token.LOR)) > 1:
					parts = append(parts, best)
				}
			}
		}
	}
	read(condition)
	if len(compared) == 0 || len(compared) > 1 && len(split(condition, token.LOR)) == 1 {
		return ""
	}
	for to, value := range kept {
		if !unique && !compared[to] && !r.isConstant(value) {
			return ""
		}
	}
	for _, part := range parts {
		r.excuse(part)
	}
	return merge("best of " + types.ExprString(condition))
}
