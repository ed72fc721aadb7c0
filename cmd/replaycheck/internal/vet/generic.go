package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// numeric is a set of the kinds of type argument that can make generic arithmetic wrong.
// The generic code cannot be blamed, since it serves integers too.
type numeric uint8

const (
	numericFloat numeric = 1 << iota
	numericFixed
	// numericPassed marks type arguments that are the caller's own type parameters.
	numericPassed
)

// instance is what a generic function runs with, and where that was chosen.
type instance struct {
	numeric numeric
	at      position
}

// instanceOf works out a callee's instance from its caller's.
func instanceOf(from site, arguments numeric) instance {
	switch {
	case arguments&^numericPassed != 0:
		return instance{arguments, from.written().op.At}
	case arguments == numericPassed:
		return from.frame.instance
	}
	return instance{}
}

func numericOf(fn *ssa.Function) numeric {
	if fn.Parent() != nil || isWrapper(fn) {
		return numericPassed
	}
	return numericOfArguments(fn.TypeParams(), fn.TypeArgs())
}

func numericOfReceiver(receiver types.Type) numeric {
	receiver, _ = pointee(receiver)
	if named, ok := types.Unalias(receiver).(*types.Named); ok {
		return numericOfArguments(named.TypeParams(), slices.Collect(named.TypeArgs().Types()))
	}
	return 0
}

func numericOfArguments(parameters *types.TypeParamList, arguments []types.Type) numeric {
	var n numeric
	for i := range min(parameters.Len(), len(arguments)) {
		switch argument := arguments[i]; {
		case len(shapes(parameters.At(i))) == 0:
		case isTypeParam(argument):
			n |= numericPassed
		case isFloat(argument):
			n |= numericFloat
		case isNum(argument):
			n |= numericFixed
		}
	}
	return n
}

func (s *scanner) genericArithmetic(node ast.Node) numeric {
	var x, y ast.Expr
	var operator token.Token
	switch n := node.(type) {
	case *ast.BinaryExpr:
		if !isTypeParam(s.info.TypeOf(n)) {
			return 0
		}
		x, operator, y = n.X, n.Op, n.Y
	case *ast.AssignStmt:
		x, operator, y = n.Lhs[0], operatorOf(n.Tok), n.Rhs[0]
	case *ast.IncDecStmt:
		x, operator = n.X, token.ADD
	case *ast.CallExpr:
		if operand, to := s.conversion(n); operand != nil && !s.isConstant(operand) && isBasic(to, types.IsNumeric) && (isTypeParam(to) || isTypeParam(s.info.TypeOf(operand))) {
			return numericFloat
		}
	}
	if operator == token.ILLEGAL || !isTypeParam(s.info.TypeOf(x)) {
		return 0
	}
	if operator == token.MUL && !s.isFactor(x) && !s.isFactor(y) || operator == token.QUO && !s.isFactor(y) {
		return numericFloat | numericFixed
	}
	return numericFloat
}

// isFactor recognizes the 2 of x * 2, and the T(n) of x / T(n).
func (s *scanner) isFactor(e ast.Expr) bool {
	operand, _ := s.conversion(ast.Unparen(e))
	return operand != nil || s.isConstant(e)
}

// genericHazards returns what is wrong with the frame's type arguments.
func (f *frame) genericHazards() []finding {
	var found []finding
	if wrong := f.fn.Arithmetic & f.instance.numeric; wrong&numericFloat != 0 {
		found = append(found, finding{At: f.instance.at, Kind: kindFloat, Message: "in " + f.fn.Title + ", " + floatArithmetic})
	} else if wrong != 0 {
		found = append(found, finding{At: f.instance.at, Kind: kindFixed, Message: f.fn.Title + " multiplies or divides two fixed.Num values as plain integers; use a.Mul(b) and a.Div(b)"})
	}
	return found
}
