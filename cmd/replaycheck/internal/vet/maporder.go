package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"
)

// mapOrder says what a function does with each sequence that is, or may be, in a map's order.
type mapOrder struct {
	// Shuffles are its ranges over maps, and its calls of maps.Keys and the like.
	Shuffles []shuffle
	// ResultUses is by the position of a call, and ParamUses by the index of a parameter.
	ResultUses map[token.Pos][]use
	ParamUses  map[int][]use
	// Sorts names the variables and fields that it sorts.
	Sorts []string
}

type shuffle struct {
	At   position
	Name string
	// Call is the call that returns the sequence, if one does.
	Call token.Pos
	Uses []use
}

type useKind uint8

const (
	useExposed useKind = iota // The order matters.
	useSorted                 // It is sorted in place, so later uses do not count.
	useLoop                   // It is ranged over, in Loop.
	usePassed                 // It is argument Index of the call at Call.
	useReturned
	useYielded // The function is an iterator, and yields it.
	useCopied  // Its order passes to another sequence, which has Uses.
	useKept    // It stays in the variable or field Place, for another function to sort.
)

// use is one thing that is done with a sequence. What cannot tell its order is left out.
type use struct {
	Kind  useKind
	Loop  *loop
	Call  token.Pos
	Index int
	Uses  []use
	Place string
}

func exposed() []use { return []use{{Kind: useExposed}} }

// maxUses bounds the work of following one sequence through a function.
const maxUses = 200

// follower follows a sequence.
type follower struct {
	*summarizer
	steps int
	// keyField is the field of each element that holds its key, if the elements are built in sight.
	keyField string
}

func (s *summarizer) mapOrderOf(roots []inspector.Cursor, params []*ssa.Parameter) mapOrder {
	m := mapOrder{ResultUses: map[token.Pos][]use{}, ParamUses: map[int][]use{}}
	for _, root := range roots {
		root.Inspect(nil, func(c inspector.Cursor) bool {
			switch n := c.Node().(type) {
			case *ast.FuncLit:
				return false
			case *ast.RangeStmt:
				if is[*types.Map](s.info.TypeOf(n.X)) {
					uses := []use{{Kind: useLoop, Loop: (&follower{summarizer: s}).loopOf(c)}}
					m.Shuffles = append(m.Shuffles, shuffle{At: positionOf(s.fset, n.Pos()), Name: "range", Uses: uses})
				}
			case *ast.CallExpr:
				s.noteCall(&m, c, n)
			}
			return true
		})
	}
	for i, param := range params {
		if isSequence(param.Type()) {
			name := ast.NewIdent(param.Name())
			m.ParamUses[i] = (&follower{summarizer: s}).usesAfter(roots[len(roots)-1], token.NoPos, target{name, param.Object()})
		}
	}
	return m
}

func (s *summarizer) noteCall(m *mapOrder, c inspector.Cursor, call *ast.CallExpr) {
	callee, t := s.callee(call), s.info.TypeOf(call)
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		t = results.At(0).Type()
	}
	switch {
	case callee.Package == "maps" && callee.is("Keys", "Values", "All"):
		m.Shuffles = append(m.Shuffles, shuffle{positionOf(s.fset, call.Pos()), callee.String(), call.Lparen, (&follower{summarizer: s}).usesOf(c)})
	case callee.sorts():
		for node := range ast.Preorder(call) {
			if name, ok := node.(*ast.Ident); ok {
				if v, ok := s.info.Uses[name].(*types.Var); ok && (v.IsField() || v.Kind() == types.PackageVar) {
					m.Sorts = append(m.Sorts, name.Name)
				}
			}
		}
	case isSequence(t) && s.builtin(call) == "" && !s.info.Types[call.Fun].IsType() && callee.Package != "slices":
		m.ResultUses[call.Lparen] = (&follower{summarizer: s}).usesOf(c)
	}
}

func isSequence(t types.Type) bool {
	if t == nil {
		return false
	}
	if signature, ok := t.Underlying().(*types.Signature); ok {
		return signature.Params().Len() == 1 && signature.Results().Len() == 0 && is[*types.Signature](signature.Params().At(0).Type())
	}
	return is[*types.Slice](t)
}

func (s symbol) sorts() bool {
	return s.Package == "slices" && s.starts("Sort") || s.Package == "sort" && s.written() == 0 && !s.is("Swap")
}

func (s *summarizer) builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if name, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
			if builtin, ok := s.info.Uses[name].(*types.Builtin); ok {
				return builtin.Name()
			}
		}
	}
	return ""
}

// usesOf looks at what is done with the value of an expression.
func (f *follower) usesOf(c inspector.Cursor) []use {
	if f.steps++; f.steps > maxUses {
		return exposed()
	}
	parent, index := c.Parent(), c.ParentEdgeIndex()
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return f.usesOf(parent)
	case edge.RangeStmt_X:
		return []use{{Kind: useLoop, Loop: f.loopOf(parent)}}
	case edge.ReturnStmt_Results:
		if index == 0 {
			return []use{{Kind: useReturned}}
		}
	case edge.CallExpr_Args:
		return f.usesAsArgument(parent, index)
	case edge.SelectorExpr_X:
		if parent.ParentEdgeKind() == edge.CallExpr_Fun {
			return f.usesAsArgument(parent.Parent(), -1)
		}
	case edge.BinaryExpr_X, edge.BinaryExpr_Y: // A comparison with nil.
		return nil
	case edge.AssignStmt_Rhs:
		return f.usesAsStored(parent, parent.Node().(*ast.AssignStmt).Lhs[index])
	case edge.ValueSpec_Values:
		return f.usesAsStored(parent, parent.Node().(*ast.ValueSpec).Names[index])
	}
	return exposed()
}

func (f *follower) usesAsStored(statement inspector.Cursor, in ast.Expr) []use {
	return []use{{Kind: useCopied, Uses: f.usesAfter(statement, statement.Node().End(), f.targetOf(in))}}
}

// usesAsArgument takes -1 for the receiver.
func (f *follower) usesAsArgument(c inspector.Cursor, index int) []use {
	call := c.Node().(*ast.CallExpr)
	callee, builtin := f.callee(call), f.builtin(call)
	switch p := callee.Package; {
	case f.info.Types[call.Fun].IsType(), p == "sort" && callee.is("Reverse"):
		return f.usesOf(c)
	case callee.sorts() && !f.leavesTies(call):
		if callee.starts("Sorted") {
			return nil
		}
		return []use{{Kind: useSorted}}
	case builtin == "len", builtin == "cap", p == "maps" && callee.is("Collect", "Insert"),
		p == "slices" && callee.is("Contains", "ContainsFunc", "Min", "Max"):
		return nil
	case builtin == "append", p == "slices" && callee.is("Collect", "AppendSeq", "Values", "Clone", "Clip", "Concat", "DeleteFunc"):
		return []use{{Kind: useCopied, Uses: f.usesOf(c)}}
	case builtin != "":
		return exposed()
	}
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && callee.Receiver != "" && f.info.Selections[method] != nil && f.info.Selections[method].Kind() == types.MethodVal {
		index++
	}
	return []use{{Kind: usePassed, Call: call.Lparen, Index: index}}
}

// leavesTies reports whether a sort's comparison surely does not tell all keys apart:
// it compares something looked up by each key, or another field, and never the key.
func (f *follower) leavesTies(call *ast.CallExpr) bool {
	if len(call.Args) != 2 {
		return false
	}
	compare, ok := ast.Unparen(call.Args[1]).(*ast.FuncLit)
	if !ok {
		return false
	}
	signature := f.info.TypeOf(compare).(*types.Signature)
	element, byIndex := signature.Params().At(0).Type(), f.callee(call).Package == "sort"
	if slice, ok := f.info.TypeOf(call.Args[0]).Underlying().(*types.Slice); ok {
		element = slice.Elem()
	}
	if !isBasic(element, types.IsOrdered) && f.keyField == "" {
		return false
	}
	isElement := func(node ast.Node) bool {
		if index, ok := node.(*ast.IndexExpr); ok && byIndex && same(index.X, call.Args[0]) {
			node = index.Index
		} else if byIndex {
			return false
		}
		name, ok := node.(*ast.Ident)
		return ok && f.info.Uses[name] == signature.Params().At(0)
	}
	for c := range f.cursors[compare].Preorder() {
		if !isElement(c.Node()) {
			continue
		}
		switch parent := c.Parent().Node().(type) {
		case *ast.IndexExpr:
		case *ast.SelectorExpr:
			if parent.Sel.Name == f.keyField || c.Parent().ParentEdgeKind() == edge.CallExpr_Fun {
				return false
			}
		case *ast.BinaryExpr:
			if !slices.Contains([]token.Token{token.REM, token.QUO, token.AND, token.SHR}, parent.Op) {
				return false
			}
		case *ast.CallExpr:
			if f.builtin(parent) != "len" {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// target is an expression that can be assigned to, and the variable or field that it is part of.
type target struct {
	expr   ast.Expr
	object types.Object
}

func (s *summarizer) targetOf(e ast.Expr) target {
	t := target{expr: ast.Unparen(e)}
	for {
		switch n := ast.Unparen(e).(type) {
		case *ast.IndexExpr:
			e = n.X
		case *ast.StarExpr:
			e = n.X
		case *ast.SelectorExpr:
			e = n.Sel
		case *ast.Ident:
			if n.Name != "_" {
				t.object = s.info.ObjectOf(n)
			}
			return t
		default:
			return t
		}
	}
}

// usesAfter lists what is done with a slice once a statement, which ends at end, has filled it.
func (f *follower) usesAfter(statement inspector.Cursor, end token.Pos, slice target) []use {
	if slice.object == nil {
		return exposed()
	}
	function, inFunction := innermost(statement, (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil))
	if !inFunction {
		return []use{{Kind: useKept, Place: slice.object.Name()}}
	}
	var uses []use
	// A sort in a branch covers only the rest of that branch.
	covered, mentioned := end, !end.IsValid()
	for c := range function.Preorder((*ast.Ident)(nil)) {
		if name := c.Node().(*ast.Ident); name.Pos() < covered || f.info.Uses[name] != slice.object {
			continue
		}
		mentioned = true
		if owner, _ := innermost(c, (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)); owner != function {
			return append(uses, exposed()...)
		}
		next := f.usesOfMention(c, slice)
		if len(next) == 0 || next[0].Kind != useSorted && next[0].Kind != usePassed {
			uses = append(uses, next...)
			continue
		}
		block := f.reach(c, slice)
		switch {
		case !block.Contains(statement) && next[0].Kind == useSorted:
			covered = block.Node().End()
		case !block.Contains(statement):
			uses = append(uses, use{Kind: useCopied, Uses: next})
		case next[0].Kind == useSorted:
			return append(uses, next...)
		default:
			uses = append(uses, next...)
		}
	}
	switch variable, _ := slice.object.(*types.Var); {
	case variable == nil:
	case !spanOf(function.Node()).holds(variable.Pos()) || variable.IsField():
		return append(uses, use{Kind: useKept, Place: variable.Name()})
	case variable.Kind() == types.ResultVar:
		return append(uses, use{Kind: useReturned})
	case mentioned && (!end.IsValid() || isName(slice.expr) && !f.seenEarlier(function, statement, variable)):
		return uses
	}
	return append(uses, exposed()...)
}

// seenEarlier reports whether code above the statement can read the variable after it: a closure, or the next turn of a loop.
func (f *follower) seenEarlier(function, statement inspector.Cursor, variable *types.Var) bool {
	for c := range function.Preorder((*ast.Ident)(nil)) {
		if c.Node().Pos() >= statement.Node().Pos() || f.info.Uses[c.Node().(*ast.Ident)] != variable {
			continue
		}
		for outer := range c.Enclosing((*ast.FuncLit)(nil), (*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.UnaryExpr)(nil)) {
			_, closure := outer.Node().(*ast.FuncLit)
			_, address := outer.Node().(*ast.UnaryExpr)
			if !spanOf(outer.Node()).holds(variable.Pos()) && (closure || address || outer.Contains(statement)) {
				return true
			}
		}
	}
	return false
}

func (f *follower) usesOfMention(c inspector.Cursor, slice target) []use {
	if c.ParentEdgeKind() == edge.SelectorExpr_Sel {
		c = c.Parent()
	}
	for !same(c.Node().(ast.Expr), slice.expr) && (c.ParentEdgeKind() == edge.IndexExpr_X || c.ParentEdgeKind() == edge.StarExpr_X) {
		c = c.Parent()
	}
	_, grouped := slice.expr.(*ast.IndexExpr)
	switch {
	case c.ParentEdgeKind() == edge.AssignStmt_Lhs && !is[*types.Basic](f.info.TypeOf(c.Node().(ast.Expr))):
		return nil
	case c.ParentEdgeKind() == edge.RangeStmt_X && grouped:
		// A loop over the groups may sort each.
		if body := c.Parent().Node().(*ast.RangeStmt).Body.List; len(body) == 1 {
			if statement, ok := body[0].(*ast.ExprStmt); ok && f.callee(statement.X).sorts() {
				return []use{{Kind: useSorted}}
			}
		}
		return exposed()
	case !same(c.Node().(ast.Expr), slice.expr):
		return exposed()
	case c.ParentEdgeKind() == edge.CallExpr_Args && c.ParentEdgeIndex() == 0 && c.Parent().ParentEdgeKind() == edge.AssignStmt_Rhs:
		// After s = append(s, x) it is still the same sequence.
		if assignment := c.Parent().Parent().Node().(*ast.AssignStmt); f.builtin(assignment.Rhs[0]) == "append" && same(assignment.Lhs[0], slice.expr) {
			return nil
		}
	}
	return f.usesOf(c)
}

// reach returns the block whose remainder runs only after the mention. It sees through "if len(s) > 1".
func (f *follower) reach(mention inspector.Cursor, slice target) inspector.Cursor {
	block, _ := innermost(mention, (*ast.BlockStmt)(nil), (*ast.CaseClause)(nil), (*ast.CommClause)(nil), (*ast.DeferStmt)(nil))
	if block.ParentEdgeKind() == edge.IfStmt_Body {
		switch types.ExprString(block.Parent().Node().(*ast.IfStmt).Cond) {
		case "len(" + types.ExprString(slice.expr) + ") > 1", "len(" + types.ExprString(slice.expr) + ") > 0":
			return f.reach(block.Parent(), slice)
		}
	}
	return block
}

func innermost(c inspector.Cursor, kinds ...ast.Node) (inspector.Cursor, bool) {
	for outer := range c.Enclosing(kinds...) {
		return outer, true
	}
	return c, false
}

func isName(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

func same(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}
