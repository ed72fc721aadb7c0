package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
)

// statements reads a block. Where forced is set, it is how each assignment merges.
func (r *loopReader) statements(list []ast.Stmt, forced merge) {
	lasting, before := r.lasting, len(r.out.Effects)
	for i, statement := range list {
		if test := skipTest(statement); test != nil && forced == "" && len(list) > i+1 {
			forced = r.keepsBest(test, list[i+1:])
		}
		r.statement(statement, forced)
	}
	// In "found = true; break" it does not matter which turn gets there.
	if len(list) > 0 && r.leaves(list[len(list)-1]) && !slices.ContainsFunc(r.out.Effects[before:], func(e effect) bool { return e.Merge == "" || e.Merge[0] != '=' && e.Merge != mergeOnce }) {
		r.lasting = lasting
	}
}

func (r *loopReader) statement(statement ast.Stmt, forced merge) {
	switch n := statement.(type) {
	case nil, *ast.EmptyStmt, *ast.DeclStmt:
	case *ast.BlockStmt:
		r.statements(n.List, forced)
	case *ast.CaseClause:
		r.statements(n.Body, forced)
	case *ast.LabeledStmt:
		r.statement(n.Stmt, forced)
	case *ast.IfStmt:
		r.branch(n, forced)
	case *ast.SwitchStmt:
		r.statements([]ast.Stmt{n.Init, n.Body}, forced)
	case *ast.TypeSwitchStmt:
		r.statements([]ast.Stmt{n.Init, n.Body}, forced)
	case *ast.ForStmt:
		r.statements([]ast.Stmt{n.Init, n.Post, n.Body}, forced)
	case *ast.RangeStmt:
		r.own[r.targetOf(n.Value).object] = n.Value != nil && r.isOwn(n.X)
		r.statement(n.Body, forced)
	case *ast.ExprStmt:
		r.builtinEffect(n)
	case *ast.IncDecStmt:
		r.change(n, n.X, mergeOf(token.ADD, r.info.TypeOf(n.X)), forced)
	case *ast.AssignStmt:
		for i := range n.Lhs {
			r.assign(n, i, forced)
		}
	case *ast.BranchStmt, *ast.ReturnStmt:
		r.exit(n, forced)
	default:
		r.add(n, target{}, "")
	}
}

func (r *loopReader) builtinEffect(statement *ast.ExprStmt) {
	switch name := r.builtin(statement.X); name {
	case "delete", "clear", "copy":
		args := ast.Unparen(statement.X).(*ast.CallExpr).Args
		how := mergeDelete
		switch {
		case r.isOwn(args[0]), name == "delete" && r.isDistinct(args[len(args)-1]):
			how = mergeOwn
		case name == "copy", same(args[0], r.cursor.Node().(*ast.RangeStmt).X):
			how = ""
		}
		r.add(statement, r.targetOf(args[0]), how)
	}
}

func (r *loopReader) leaves(statement ast.Stmt) bool {
	branch, ok := statement.(*ast.BranchStmt)
	if !ok {
		_, returns := statement.(*ast.ReturnStmt)
		return returns
	}
	if branch.Label != nil {
		label := r.info.Uses[branch.Label].Pos()
		ours := r.cursor.ParentEdgeKind() == edge.LabeledStmt_Stmt && r.cursor.Parent().Node().Pos() == label
		return !r.out.Span.holds(label) && (!ours || branch.Tok != token.CONTINUE)
	}
	c, _ := r.cursor.FindNode(branch)
	broken, _ := innermost(c, (*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil))
	return branch.Tok == token.BREAK && broken == r.cursor
}

func (r *loopReader) exit(statement ast.Stmt, forced merge) {
	if !r.leaves(statement) {
		return
	}
	way := ""
	switch n := statement.(type) {
	case *ast.BranchStmt:
		way = n.Tok.String() + " " + n.Label.String()
	case *ast.ReturnStmt:
		if len(n.Results) > 0 && r.isFailure(n.Results[len(n.Results)-1]) {
			r.out.Fails = true
			return
		}
		for _, result := range n.Results {
			way += types.ExprString(result) + ","
		}
		if forced != mergeOnce && !r.isInvariant(n) {
			r.add(n, target{}, "")
		} else {
			r.out.Effects = append(r.out.Effects, effect{Span: spanOf(n), Merge: mergeOnce})
		}
	}
	r.exits[way] = true
}

func (r *loopReader) isFailure(result ast.Expr) bool {
	t := r.info.TypeOf(result)
	return t != nil && isError(t) && !r.info.Types[result].IsNil()
}
