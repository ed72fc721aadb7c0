package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"

	"golang.org/x/tools/go/ssa"
)

// describesMachine reports whether a library's variable or constant differs between machines.
func (s symbol) describesMachine() bool {
	switch s.Package {
	case "runtime":
		return s.is("GOOS", "GOARCH", "Compiler")
	case "math":
		return s.is("MaxInt", "MinInt", "MaxUint")
	case "os":
		return s.is("Args", "Stdin", "PathSeparator", "PathListSeparator")
	case "path/filepath":
		return s.is("Separator", "ListSeparator")
	case "unsafe":
		return s.is("Sizeof", "Alignof", "Offsetof")
	}
	switch s.Package + "." + s.Name {
	case "strconv.IntSize", "math/bits.UintSize", "encoding/binary.NativeEndian", "time.Local", "crypto/rand.Reader":
		return true
	}
	return false
}

// machineValue names the value that describes the machine, which no call gives away, if the node is one.
func (s *summarizer) machineValue(node ast.Node) string {
	switch n := node.(type) {
	case *ast.UnaryExpr:
		if n.Op != token.XOR || !s.isConstant(n) {
			break
		}
		if basic, ok := s.info.TypeOf(n).Underlying().(*types.Basic); ok && (basic.Kind() == types.Uint || basic.Kind() == types.Uintptr) {
			return types.ExprString(n)
		}
	case *ast.Ident:
		object := s.info.Uses[n]
		if object == nil || object.Pkg() == nil {
			break
		}
		if object.Parent() == object.Pkg().Scope() && (symbol{Package: object.Pkg().Path(), Name: object.Name()}).describesMachine() {
			return object.Pkg().Name() + "." + object.Name()
		}
		if c, ok := object.(*types.Const); ok && s.machineConstants[c] != "" {
			return n.Name + ", made from " + s.machineConstants[c] + ","
		}
	}
	return ""
}

func (s *summarizer) machineValueIn(e ast.Expr) string {
	for node := range ast.Preorder(e) {
		if name := s.machineValue(node); name != "" {
			return name
		}
	}
	return ""
}

// markMachineConstants returns the type information to build SSA from. SSA keeps nothing
// of a constant but its value and type, so each that describes the machine gets an alias of its own.
func (s *summarizer) markMachineConstants(files []*ast.File) *types.Info {
	for grew := true; grew; {
		found := map[*types.Const]string{}
		for object, value := range s.values {
			if c, ok := object.(*types.Const); ok && s.machineConstants[c] == "" && s.machineValueIn(value) != "" {
				found[c] = types.ExprString(value)
			}
		}
		maps.Copy(s.machineConstants, found)
		grew = len(found) > 0
	}
	marked := *s.info
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			e, ok := node.(ast.Expr)
			if !ok || !s.isConstant(e) {
				return true
			}
			if name := s.machineValueIn(e); name != "" {
				if len(s.machineTypes) == 0 {
					marked.Types = maps.Clone(s.info.Types)
				}
				typed := s.info.Types[e]
				typed.Type = types.NewAlias(types.NewTypeName(token.NoPos, s.pkg, "machine", nil), types.Default(typed.Type))
				marked.Types[e], marked.Types[ast.Unparen(e)] = typed, typed
				s.machineTypes[typed.Type] = finding{At: positionOf(s.fset, e.Pos()), Message: name + machineAdvice}
			}
			return false
		})
	}
	return &marked
}

// machineConstant gives a slot only to a constant that is marked.
func (l *lowerer) machineConstant(v ssa.Value) slot {
	if v == nil {
		return 0
	}
	reason, marked := l.machineTypes[v.Type()]
	if !marked {
		return 0
	}
	s := l.scalar()
	l.emit(op{Code: opVaries, Dst: s, Kind: kindMachine, Text: reason.Message, At: reason.At})
	return s
}

// fusedFloats marks x*y + z, which some machines round once and others twice.
func (l *lowerer) fusedFloats(sum *ssa.BinOp) {
	if sum.Op != token.ADD && sum.Op != token.SUB || !isFloat(sum.Type()) {
		return
	}
	for _, term := range []ssa.Value{sum.X, sum.Y} {
		if product, ok := term.(*ssa.BinOp); ok && product.Op == token.MUL {
			l.emit(op{Code: opVaries, Dst: l.slot(sum), Kind: kindFloat, Text: floatArithmetic})
		}
	}
}
