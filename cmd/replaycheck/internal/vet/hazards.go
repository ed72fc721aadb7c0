package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// scanner finds what is wrong with a function whatever it is passed.
type scanner struct {
	*summarizer
	// parents runs from the function's body to the current node's parent.
	parents []ast.Node
	found   []finding
}

func (l *lowerer) scan(body *ast.BlockStmt) {
	scan := &scanner{summarizer: l.summarizer}
	ast.PreorderStack(body, nil, func(node ast.Node, parents []ast.Node) bool {
		scan.parents = parents
		if _, nested := node.(*ast.FuncLit); nested {
			return false
		}
		scan.floats(node)
		scan.concurrency(node)
		scan.platform(node)
		l.out.Arithmetic |= scan.genericArithmetic(node)
		return scan.fixed(node)
	})
	l.out.Hazards = scan.found
}

func (s *scanner) report(node ast.Node, kind kind, message string) {
	s.found = append(s.found, finding{At: positionOf(s.fset, node.Pos()), Kind: kind, Message: message})
}

// parent returns the nearest enclosing node that is not a pair of brackets.
func (s *scanner) parent() ast.Node {
	for i := len(s.parents) - 1; i >= 0; i-- {
		if _, brackets := s.parents[i].(*ast.ParenExpr); !brackets {
			return s.parents[i]
		}
	}
	return nil
}

func (s *summarizer) isConstant(e ast.Expr) bool { return s.info.Types[e].Value != nil }

// conversion returns the operand, if the node is a conversion.
func (s *summarizer) conversion(node ast.Node) (operand ast.Expr, to types.Type) {
	if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 1 && s.info.Types[call.Fun].IsType() {
		return ast.Unparen(call.Args[0]), s.info.TypeOf(call)
	}
	return nil, nil
}

func (s *summarizer) callee(node ast.Node) symbol {
	if call, ok := node.(*ast.CallExpr); ok {
		if fn, ok := typeutil.Callee(s.info, call).(*types.Func); ok {
			return symbolOf(fn)
		}
	}
	return symbol{}
}

func (s *scanner) floats(node ast.Node) {
	var arithmetic bool
	switch n := node.(type) {
	case *ast.BinaryExpr:
		arithmetic = isFloat(s.info.TypeOf(n)) && !s.isConstant(n)
	case *ast.AssignStmt:
		arithmetic = n.Tok != token.ASSIGN && n.Tok != token.DEFINE && isFloat(s.info.TypeOf(n.Lhs[0]))
	case *ast.IncDecStmt:
		arithmetic = isFloat(s.info.TypeOf(n.X))
	case *ast.CallExpr:
		operand, to := s.conversion(n)
		if operand == nil || s.isConstant(n) {
			break
		}
		if from := s.info.TypeOf(operand); isFloat(from) && isBasic(to, types.IsNumeric) {
			s.report(n, kindFloat, "converting a float can give a different result on each machine; use fixed.Num, and its Floor or Round")
		} else if isFloat(to) {
			s.report(n, kindFloat, "conversion to a float, whose arithmetic differs between machines; use fixed.Int or fixed.Ratio")
		}
	}
	if arithmetic {
		s.report(node, kindFloat, floatArithmetic)
	}
}

func (s *scanner) platform(node ast.Node) {
	if name := s.machineValue(node); name != "" {
		s.report(node, kindMachine, name+machineAdvice)
	}
}

func (s *scanner) concurrency(node ast.Node) {
	var channel bool
	switch n := node.(type) {
	case *ast.GoStmt:
		s.report(n, kindConcurrent, "a goroutine runs in whatever order the scheduler picks"+stepAdvice)
	case *ast.SelectStmt:
		s.report(n, kindConcurrent, "select picks by timing and at random; take input from w.Input, and pass messages with a sim.Event")
	case *ast.SendStmt:
		channel = true
	case *ast.UnaryExpr:
		channel = n.Op == token.ARROW
	case *ast.RangeStmt:
		channel = is[*types.Chan](s.info.TypeOf(n.X))
	}
	if channel && !s.inSelectCase(node) {
		s.report(node, kindConcurrent, "a channel carries values that no rollback takes back; take input from w.Input, and pass messages with a sim.Event")
	}
}

func (s *scanner) inSelectCase(node ast.Node) bool {
	for _, parent := range s.parents {
		if clause, ok := parent.(*ast.CommClause); ok && node.Pos() < clause.Colon {
			return true
		}
	}
	return false
}
