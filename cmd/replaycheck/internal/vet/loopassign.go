package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (r *loopReader) assign(statement *ast.AssignStmt, i int, forced merge) {
	to, from := statement.Lhs[i], ast.Unparen(statement.Rhs[min(i, len(statement.Rhs)-1)])
	if isBlank(to) {
		// Only a call can make such a statement worth writing, so anything else is not understood.
		if _, plain := from.(*ast.Ident); plain {
			r.add(statement, target{}, "")
		}
		return
	}
	if name, ok := to.(*ast.Ident); ok && r.isLocal(r.info.ObjectOf(name)) {
		variable, declares := r.info.ObjectOf(name), r.info.Defs[name] != nil
		r.distinct[variable] = r.isDistinct(from) && (declares || r.distinct[variable]) && i < len(statement.Rhs)
		r.own[variable] = (r.isOwn(from) || r.builtin(from) == "append") && (declares || r.own[variable])
		return
	}
	if statement.Tok != token.ASSIGN {
		r.change(statement, to, mergeOf(operatorOf(statement.Tok), r.info.TypeOf(to)), forced)
		return
	}
	r.change(statement, to, r.mergeOfValue(to, from), forced)
}

// mergeOfValue says how "to = from" merges.
func (r *loopReader) mergeOfValue(to, from ast.Expr) merge {
	var how merge
	var operands []ast.Expr
	switch n := from.(type) {
	case *ast.BinaryExpr:
		how, operands = mergeOf(n.Op, r.info.TypeOf(n)), []ast.Expr{n.X, n.Y}
		if n.Op == token.SUB || n.Op == token.AND_NOT {
			operands = operands[:1]
		}
		// In x + a + b the old value is at the far left.
		for left, ok := n.X.(*ast.BinaryExpr); ok && mergeOf(left.Op, r.info.TypeOf(n)) == how; left, ok = left.X.(*ast.BinaryExpr) {
			operands[0] = left.X
		}
	case *ast.CallExpr:
		switch name, callee := r.builtin(n), r.callee(n); {
		case name == "min", name == "max":
			how, operands = merge(name), n.Args
		case name == "append":
			how, operands = mergeAppend, n.Args[:1]
		case callee.Package == fixedPath && callee.Receiver == "Vec" && callee.is("Add", "Sub"):
			if method, ok := n.Fun.(*ast.SelectorExpr); ok {
				how, operands = "+", []ast.Expr{method.X}
			}
		}
	}
	if i := slices.IndexFunc(operands, func(e ast.Expr) bool { return same(e, to) }); i >= 0 && how != "" {
		r.excuse(operands[i])
		return how
	}
	if r.isInvariant(from) && (r.isConstant(from) || !hasCall(from)) {
		return merge("=" + types.ExprString(from))
	}
	return ""
}

func hasCall(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if _, ok := node.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

// excuse covers the first mention of the variable or field that an expression is part of.
func (r *loopReader) excuse(e ast.Expr) {
	object := r.targetOf(e).object
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok && object != nil && r.info.Uses[name] == object {
			r.excused[name] = true
			return
		}
	}
}

func (r *loopReader) change(statement ast.Stmt, to ast.Expr, how, forced merge) {
	if root := r.rootOf(to); root != nil && r.isLocal(root) && !r.shared(to) {
		return
	}
	changed, ranged := r.targetOf(to), r.cursor.Node().(*ast.RangeStmt)
	index, indexed := changed.expr.(*ast.IndexExpr)
	switch {
	case indexed && same(index.X, ranged.X) && (ranged.Key == nil || !same(index.Index, ranged.Key)):
		// The loop may or may not come to an entry that it adds.
		r.out.Tangled = true
	case r.isOwn(to):
		how = mergeOwn
	case forced != "":
		how = forced
	case indexed && r.isCursor(statement, index):
		r.excuse(index.Index)
		how, changed = mergeAppend, r.targetOf(index.X)
	}
	r.add(statement, changed, how)
}

// isCursor recognizes "s[i] = x" followed by "i++", which is an append.
func (r *loopReader) isCursor(statement ast.Stmt, index *ast.IndexExpr) bool {
	c, _ := r.cursor.FindNode(statement)
	next, ok := c.NextSibling()
	if !ok || is[*types.Map](r.info.TypeOf(index.X)) {
		return false
	}
	step, ok := next.Node().(*ast.IncDecStmt)
	return ok && same(step.X, index.Index)
}

func (r *loopReader) add(statement ast.Stmt, changed target, how merge) {
	e := effect{Span: spanOf(statement), Merge: how}
	if changed.object != nil {
		r.excuse(changed.expr)
		e.Place = changed.object.Name()
		if root := r.rootOf(changed.expr); root != nil && !r.shared(changed.expr) {
			e.Variable = root.Pos()
		}
		if known, ok := r.changed[changed.object]; ok && known != how {
			r.out.Tangled = true
		}
		r.changed[changed.object] = how
	}
	if how == mergeAppend {
		collected := &follower{summarizer: r.summarizer, steps: r.steps, keyField: r.keyFieldIn(statement)}
		e.Uses = collected.usesAfter(r.cursor, r.cursor.Node().End(), changed)
	}
	r.lasting = true
	r.out.Effects = append(r.out.Effects, e)
}

// keyFieldIn finds the field that is given the key, in a struct that a statement builds.
func (r *loopReader) keyFieldIn(statement ast.Stmt) string {
	for node := range ast.Preorder(statement) {
		literal, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(literal.Elts, r.isDistinct); i >= 0 && is[*types.Struct](r.info.TypeOf(literal)) {
			if named, ok := literal.Elts[i].(*ast.KeyValueExpr); ok {
				return types.ExprString(named.Key)
			}
			return fieldName(r.info.TypeOf(literal), i)
		}
	}
	return ""
}
