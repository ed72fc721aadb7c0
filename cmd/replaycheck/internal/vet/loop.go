package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

type span struct{ Start, End token.Pos }

func spanOf(node ast.Node) span { return span{node.Pos(), node.End()} }

func (s span) holds(pos token.Pos) bool { return s.Start <= pos && pos < s.End }

// loop is what the text of a loop says about whether its order matters. The solver adds what its calls do.
type loop struct {
	// Span leaves out the ranged expression, which is computed once.
	Span    span
	Effects []effect
	// Tangled is set if one turn can see or prevent what another does, so that every effect depends on the order.
	Tangled bool
	// Leaves is set if it can end early, and Fails if it can return an error.
	Leaves, Fails bool
	// Reads names the variables and fields that it reads.
	Reads []string
	// Owned has a bit for each argument of a call that differs on every turn.
	Owned map[token.Pos]uint64
	// Once holds the branches that only one turn takes.
	Once []span
}

// effect is a statement that changes something outside its loop.
type effect struct {
	Span span
	// Variable is where the changed variable is declared.
	Variable token.Pos
	Place    string
	// Merge is empty if the order matters.
	Merge merge
	// Uses is what becomes of the slice that it appends to.
	Uses []use
}

type loopReader struct {
	*follower
	out    *loop
	cursor inspector.Cursor
	// distinct holds the variables that differ on every turn, and own the pointers to what only one turn touches.
	distinct, own map[types.Object]bool
	// excused holds the mentions of a changed variable that are part of its update.
	excused map[*ast.Ident]bool
	changed map[types.Object]merge
	exits   map[string]bool
	// lasting is set by an effect that a turn can have without ending the loop.
	lasting bool
}

func (f *follower) loopOf(c inspector.Cursor) *loop {
	statement := c.Node().(*ast.RangeStmt)
	if known := f.loops[statement]; known != nil {
		return known
	}
	r := &loopReader{
		follower: f, out: &loop{Span: spanOf(statement.Body), Owned: map[token.Pos]uint64{}}, cursor: c,
		distinct: map[types.Object]bool{}, own: map[types.Object]bool{}, excused: map[*ast.Ident]bool{},
		changed: map[types.Object]merge{}, exits: map[string]bool{},
	}
	if !isBlank(statement.Key) || !isBlank(statement.Value) {
		r.read(statement)
	} else {
		// Turns that cannot be told apart have no order.
		r.out.Span = span{}
	}
	f.loops[statement] = r.out
	return r.out
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return e == nil || ok && name.Name == "_"
}

func (r *loopReader) read(statement *ast.RangeStmt) {
	key, value := r.targetOf(statement.Key), r.targetOf(statement.Value)
	switch callee := r.callee(statement.X); {
	case is[*types.Slice](r.info.TypeOf(statement.X)):
		r.out.Tangled = key.object != nil
		r.distinct[value.object] = true
	case callee.Package == "maps" && callee.is("Values"):
		value = key
	default:
		r.distinct[key.object], r.distinct[value.object] = true, r.hasDistinctValues(statement.X)
	}
	r.own[value.object] = true
	delete(r.distinct, nil)
	delete(r.own, nil)
	if statement.Tok == token.ASSIGN {
		r.out.Tangled = true
		r.add(statement, key, "")
		r.add(statement, value, "")
	}
	r.statements(statement.Body.List, "")
	r.out.Leaves = len(r.exits) > 0
	r.out.Tangled = r.out.Tangled || len(r.exits) > 1 || r.out.Leaves && r.lasting
	for c := range r.cursor.ChildAt(edge.RangeStmt_Body, -1).Preorder((*ast.Ident)(nil), (*ast.CallExpr)(nil)) {
		if call, ok := c.Node().(*ast.CallExpr); ok {
			r.noteOwned(call)
		} else {
			r.mention(c)
		}
	}
}

// hasDistinctValues recognizes a map literal that can be inverted.
func (r *loopReader) hasDistinctValues(m ast.Expr) bool {
	if declared := r.values[r.targetOf(m).object]; declared != nil {
		m = declared
	}
	literal, ok := m.(*ast.CompositeLit)
	if !ok || !is[*types.Map](r.info.TypeOf(m)) {
		return false
	}
	seen := map[string]bool{}
	for _, element := range literal.Elts {
		if value := r.info.Types[element.(*ast.KeyValueExpr).Value].Value; value != nil {
			seen[value.ExactString()] = true
		}
	}
	return len(seen) == len(literal.Elts) && len(seen) > 0
}

// mention notes a read of a variable or field, unless only this turn can have changed it.
func (r *loopReader) mention(c inspector.Cursor) {
	name := c.Node().(*ast.Ident)
	variable, ok := r.info.Uses[name].(*types.Var)
	if !ok || r.excused[name] || c.ParentEdgeKind() == edge.KeyValueExpr_Key && variable.IsField() {
		return
	}
	if c.ParentEdgeKind() == edge.SelectorExpr_Sel {
		c = c.Parent()
	}
	for c.ParentEdgeKind() == edge.IndexExpr_X || c.ParentEdgeKind() == edge.StarExpr_X {
		c = c.Parent()
	}
	e := c.Node().(ast.Expr)
	how, changed := r.changed[variable]
	if r.isLocal(r.rootOf(e)) && !r.shared(e) || r.isOwn(e) && (!changed || how == mergeOwn || variable.IsField() && isSelector(e)) {
		return
	}
	r.reads(variable)
	if t := r.info.TypeOf(e); t != nil && c.ParentEdgeKind() != edge.SelectorExpr_X && c.ParentEdgeKind() != edge.AssignStmt_Lhs {
		if whole, ok := t.Underlying().(*types.Struct); ok {
			for field := range whole.Fields() {
				r.reads(field)
			}
		}
	}
}

func isSelector(e ast.Expr) bool {
	_, ok := e.(*ast.SelectorExpr)
	return ok
}

func (r *loopReader) reads(variable *types.Var) {
	r.out.Tangled = r.out.Tangled || r.changed[variable] != ""
	if !slices.Contains(r.out.Reads, variable.Name()) {
		r.out.Reads = append(r.out.Reads, variable.Name())
	}
}

func (r *loopReader) noteOwned(call *ast.CallExpr) {
	args := call.Args
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && r.info.Selections[method] != nil && r.info.Selections[method].Kind() == types.MethodVal {
		args = append([]ast.Expr{method.X}, args...)
	}
	for i, arg := range args {
		if r.isDistinct(arg) || r.isOwn(arg) && !is[*types.Basic](r.info.TypeOf(arg)) {
			r.out.Owned[call.Lparen] |= 1 << i
		}
	}
}

func (r *loopReader) isLocal(object types.Object) bool {
	variable, ok := object.(*types.Var)
	return ok && !variable.IsField() && variable.Pkg() == r.pkg && spanOf(r.cursor.Node()).holds(object.Pos())
}

// isDistinct reports whether an expression differs on every turn.
func (r *loopReader) isDistinct(e ast.Expr) bool {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.distinct[r.info.Uses[n]]
	case *ast.BinaryExpr:
		return (n.Op == token.ADD || n.Op == token.SUB) && (r.isDistinct(n.X) && r.isInvariant(n.Y) || r.isInvariant(n.X) && r.isDistinct(n.Y))
	case *ast.CompositeLit:
		return slices.ContainsFunc(n.Elts, r.isDistinct)
	case *ast.KeyValueExpr:
		return r.isDistinct(n.Value)
	case *ast.CallExpr:
		// Names, clips and states are looked up one to one.
		return (r.info.Types[n.Fun].IsType() || r.callee(n).ours()) && len(n.Args) == 1 && r.isDistinct(n.Args[0])
	}
	return false
}

// isInvariant reports whether an expression is the same on every turn, as long as the loop is not tangled.
func (r *loopReader) isInvariant(e ast.Node) bool {
	for node := range ast.Preorder(e) {
		if name, ok := node.(*ast.Ident); ok && r.isLocal(r.info.Uses[name]) {
			return false
		}
	}
	return true
}

// isOwn reports whether an expression leads to memory that only this turn touches.
func (r *loopReader) isOwn(e ast.Expr) bool {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.own[r.info.Uses[n]]
	case *ast.IndexExpr:
		return r.isDistinct(n.Index) || r.isOwn(n.X)
	case *ast.SelectorExpr:
		return r.isOwn(n.X)
	case *ast.StarExpr:
		return r.isOwn(n.X)
	case *ast.UnaryExpr:
		_, fresh := n.X.(*ast.CompositeLit)
		return fresh || r.isOwn(n.X)
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		return r.builtin(n) == "make" || r.builtin(n) == "new" || slices.ContainsFunc(n.Args, r.isDistinct)
	}
	return false
}

// shared reports whether an expression goes through a pointer, a slice or a map.
func (r *loopReader) shared(e ast.Expr) bool {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return false
	case *ast.IndexExpr:
		return !is[*types.Array](r.info.TypeOf(n.X)) || r.shared(n.X)
	case *ast.SelectorExpr:
		return r.info.Selections[n] == nil || r.info.Selections[n].Indirect() || r.shared(n.X)
	}
	return true
}

func (r *loopReader) rootOf(e ast.Expr) types.Object {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.info.ObjectOf(n)
	case *ast.IndexExpr:
		return r.rootOf(n.X)
	case *ast.SelectorExpr:
		return r.rootOf(n.X)
	}
	return nil
}
