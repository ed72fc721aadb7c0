package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// rawBits is the size from which a constant is taken to be a fixed.Num's bits, written on purpose.
const rawBits = 1 << 20

func isRaw(value constant.Value) bool {
	n, exact := constant.Int64Val(constant.ToInt(value))
	return !exact || n >= rawBits || n <= -rawBits
}

func (s *summarizer) readBareConstants(file *ast.File) {
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != len(spec.Names) {
			continue
		}
		for i, name := range spec.Names {
			if c, ok := s.info.Defs[name].(*types.Const); ok && isNum(c.Type()) && !isRaw(c.Val()) && s.isCount(spec.Values[i]) {
				s.bare[c] = true
			}
		}
	}
}

// isCount reports whether an expression of type fixed.Num really holds a whole
// number, unscaled. That is right for a factor or a divisor, and nowhere else.
func (s *summarizer) isCount(e ast.Expr) bool {
	switch n := e.(type) {
	case *ast.BasicLit:
		return true
	case *ast.ParenExpr:
		return s.isCount(n.X)
	case *ast.UnaryExpr:
		return s.isCount(n.X)
	case *ast.BinaryExpr:
		return s.isCount(n.X) && s.isCount(n.Y) && (s.isConstant(n) || n.Op != token.SHL)
	case *ast.SelectorExpr:
		return s.isCount(n.Sel)
	case *ast.Ident:
		c, ok := s.info.Uses[n].(*types.Const)
		if !ok {
			return false
		}
		// Another package's declaration is out of sight, so the value has to tell.
		foreign := c.Pkg() != s.pkg && c.Pkg() != nil && c.Pkg().Path() != fixedPath
		return s.bare[c] || !isNum(c.Type()) || foreign && !isRaw(c.Val())
	case *ast.CallExpr:
		operand, to := s.conversion(n)
		if operand == nil || !isNum(to) {
			return false
		}
		if s.isConstant(operand) {
			return s.isCount(operand)
		}
		return !isNum(s.info.TypeOf(operand)) && isBasic(s.info.TypeOf(operand), types.IsInteger)
	}
	return false
}

// fixed reports whether to look inside the node.
func (s *scanner) fixed(node ast.Node) bool {
	if e, ok := node.(ast.Expr); ok && s.info.Types[e].IsValue() && isNum(s.info.TypeOf(e)) && s.isCount(e) {
		s.count(e)
		return !s.isConstant(e)
	}
	switch n := node.(type) {
	case *ast.BinaryExpr:
		s.product(n, n.Op, n.X, n.Y)
	case *ast.AssignStmt:
		s.product(n, operatorOf(n.Tok), n.Lhs[0], n.Rhs[0])
	case *ast.IncDecStmt:
		if isNum(s.info.TypeOf(n.X)) {
			s.report(n, kindFixed, fmt.Sprintf("%s on a fixed.Num changes it by 1/4294967296, not by 1; use %c= fixed.One", n.Tok, n.Tok.String()[0]))
		}
	case *ast.CallExpr:
		operand, to := s.conversion(n)
		if operand != nil && isNum(s.info.TypeOf(operand)) && isCounter(to) && !unscales(operand) {
			s.report(n, kindFixed, "converting a fixed.Num to an integer gives its raw bits, not its value; use Floor, Round or Ceil")
		}
	}
	return true
}

func unscales(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.SHR || binary.Op == token.QUO || binary.Op == token.AND)
}

// isCounter leaves out the 64-bit integers, which are how a fixed.Num's bits are carried.
func isCounter(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0 && basic.Kind() != types.Int64 && basic.Kind() != types.Uint64
}

func operatorOf(assignment token.Token) token.Token {
	if token.ADD_ASSIGN <= assignment && assignment <= token.AND_NOT_ASSIGN {
		return assignment - token.ADD_ASSIGN + token.ADD
	}
	return token.ILLEGAL
}

func (s *scanner) product(node ast.Node, operator token.Token, x, y ast.Expr) {
	if operator != token.MUL && operator != token.QUO || !isNum(s.info.TypeOf(x)) || s.isCount(y) {
		return
	}
	if operator == token.MUL {
		if !s.isCount(x) && !snaps(x, y) {
			s.report(node, kindFixed, "* of two fixed.Num values is 4294967296 times too large, and overflows; use a.Mul(b)")
		}
		return
	}
	// A quotient is a whole count, which is right where one is wanted.
	if _, to := s.conversion(s.parent()); to != nil && !isNum(to) {
		return
	}
	if outer, ok := s.parent().(*ast.BinaryExpr); ok && outer.Op == token.MUL && snaps(outer.X, outer.Y) {
		return
	}
	s.report(node, kindFixed, "/ of two fixed.Num values is 4294967296 times too small; use a.Div(b)")
}

// snaps recognizes x / cell * cell.
func snaps(x, y ast.Expr) bool {
	quotient, ok := ast.Unparen(x).(*ast.BinaryExpr)
	return ok && quotient.Op == token.QUO && same(quotient.Y, y)
}

func (s *scanner) count(e ast.Expr) {
	if value := s.info.Types[e].Value; value != nil && (constant.Sign(value) == 0 || isRaw(value)) {
		return
	}
	operator := token.ILLEGAL
	switch parent := s.parent().(type) {
	case *ast.BinaryExpr:
		operator = parent.Op
	case *ast.AssignStmt:
		operator = operatorOf(parent.Tok)
	case *ast.ValueSpec:
		if s.bare[s.info.Defs[parent.Names[0]]] {
			return
		}
	}
	if _, to := s.conversion(s.parent()); to != nil && !isNum(to) {
		return
	}
	switch operator {
	case token.MUL, token.QUO, token.SHL, token.SHR, token.AND, token.OR, token.XOR, token.AND_NOT:
		return
	}
	e = ast.Unparen(e)
	if parent, ok := s.parents[len(s.parents)-1].(ast.Expr); ok && s.isCount(parent) {
		return
	}
	text := types.ExprString(e)
	if operand, _ := s.conversion(e); operand != nil {
		if !s.isConstant(operand) && !isCounter(s.info.TypeOf(operand)) {
			return
		}
		text = types.ExprString(operand)
	} else if value := s.info.Types[e].Value; value != nil {
		text = value.String()
	}
	s.report(e, kindFixed, fmt.Sprintf("%s as a fixed.Num means %s/4294967296; use fixed.Int(%s), or a multiple of fixed.One", types.ExprString(e), text, text))
}
