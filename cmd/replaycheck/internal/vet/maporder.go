package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (s *scanner) mapOrder(node ast.Node) {
	switch n := node.(type) {
	case *ast.RangeStmt:
		if is[*types.Map](s.info.TypeOf(n.X)) && !s.loopHidesOrder(n) {
			s.report(n, kindMapOrder, "range"+mapAdvice)
		}
	case *ast.CallExpr:
		if callee := s.callee(n); callee.iteratesMap() && !s.useHidesOrder() {
			s.report(n, kindMapOrder, callee.String()+mapAdvice)
		}
	}
}

func (s symbol) iteratesMap() bool { return s.Package == "maps" && s.is("Keys", "Values", "All") }

func (s symbol) sorts() bool {
	return s.Package == "slices" && s.starts("Sort") || s.Package == "sort" && s.written() == 0
}

// useHidesOrder looks at what is done with the iterator that the current call returns.
func (s *scanner) useHidesOrder() bool {
	if loop, ok := s.parent().(*ast.RangeStmt); ok {
		return s.loopHidesOrder(loop)
	}
	switch user := s.callee(s.parent()); {
	case user.sorts(), user.Package == "maps" && user.is("Collect", "Insert"):
		return true
	case user.Package == "slices" && user.is("Collect", "AppendSeq"):
		assignment, ok := s.parents[len(s.parents)-2].(*ast.AssignStmt)
		return ok && len(assignment.Lhs) == 1 && s.sortedNext(assignment, assignment.Lhs[0])
	}
	return false
}

// loopHidesOrder reports whether a loop only counts, or only fills slices that are then sorted.
func (s *scanner) loopHidesOrder(loop *ast.RangeStmt) bool {
	if isBlank(loop.Key) && isBlank(loop.Value) {
		return true
	}
	var filled []ast.Expr
	return s.onlyCollects(loop.Body.List, &filled) && len(filled) > 0 &&
		!slices.ContainsFunc(filled, func(slice ast.Expr) bool { return !s.sortedNext(loop, slice) || testsOn(loop.Body, slice) })
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return e == nil || ok && name.Name == "_"
}

func (s *scanner) onlyCollects(body []ast.Stmt, filled *[]ast.Expr) bool {
	for _, statement := range body {
		switch n := statement.(type) {
		case *ast.IncDecStmt:
		case *ast.BranchStmt:
			if n.Tok != token.CONTINUE || n.Label != nil {
				return false
			}
		case *ast.IfStmt:
			if n.Else != nil || !s.onlyCollects(n.Body.List, filled) {
				return false
			}
		case *ast.AssignStmt:
			if len(n.Lhs) != 1 {
				return false
			}
			if index, ok := n.Lhs[0].(*ast.IndexExpr); ok {
				*filled = append(*filled, index.X)
			} else if call, ok := n.Rhs[0].(*ast.CallExpr); ok && types.ExprString(call.Fun) == "append" && same(call.Args[0], n.Lhs[0]) {
				*filled = append(*filled, n.Lhs[0])
			} else {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// testsOn catches a loop that stops collecting when it has enough, and so keeps a random few.
func testsOn(body *ast.BlockStmt, slice ast.Expr) bool {
	for node := range ast.Preorder(body) {
		if branch, ok := node.(*ast.IfStmt); ok && mentions(branch.Cond, slice) {
			return true
		}
	}
	return false
}

// sortedNext reports whether the first later statement to mention the slice sorts it.
func (s *scanner) sortedNext(after ast.Stmt, slice ast.Expr) bool {
	for _, parent := range slices.Backward(s.parents) {
		var list []ast.Stmt
		switch n := parent.(type) {
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		}
		for _, statement := range list {
			if statement.Pos() >= after.End() && mentions(statement, slice) {
				sorting, ok := statement.(*ast.ExprStmt)
				return ok && s.callee(sorting.X).sorts() && mentions(sorting.X.(*ast.CallExpr).Args[0], slice)
			}
		}
	}
	return false
}

func same(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

func mentions(root ast.Node, wanted ast.Expr) bool {
	for node := range ast.Preorder(root) {
		switch e := node.(type) {
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			if same(e.(ast.Expr), wanted) {
				return true
			}
		}
	}
	return false
}
