package cover

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

const (
	countersName   = "replaycheck_counters"
	countersSource = `package ` + countersName + `

import "math/bits"

var (
	Count     [%d]uint32
	Closeness, latest [%d]uint32
)

func Hit(counter int) int {
	Count[counter]++
	return 0
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func Compare[T integer](site int, a, b T) (order int) {
	distance := uint64(0)
	if a < b {
		order, distance = -1, uint64(b)-uint64(a)
	} else if a > b {
		order, distance = 1, uint64(a)-uint64(b)
	}
	// Ten bits of a distance are enough to tell nearer from further.
	dropped := max(bits.Len64(distance)-10, 0)
	latest[site] = ^uint32(uint64(dropped)<<10 | distance>>dropped)
	Closeness[site] = max(Closeness[site], latest[site])
	return order
}

func Recall(site, earlier int) int {
	Closeness[site] = max(Closeness[site], latest[earlier])
	return 0
}
`
)

// edit puts text in place of the bytes from one offset to another.
type edit struct {
	from, to int
	text     string
}

// watchOperators adds to the cover tool's output what a search needs to meet a rule's conditions one
// at a time: a count of each operand of && and || that is reached, and how close each comparison of
// integers came. It also imports the counters. Every line stays where it is.
func (p *Program) watchOperators(source []byte, pkg *packages.Package, original *ast.File, name string) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	offset := fset.File(file.Pos()).Offset
	var edits []edit
	insert := func(at token.Pos, text string) { edits = append(edits, edit{offset(at), offset(at), text}) }
	insert(file.Name.End(), fmt.Sprintf("; import %q", p.Counters))
	// The cover tool adds no operator, so the two files have the same ones, and the original has their types.
	typed, definitions := operators(original), boolDefinitions(pkg.TypesInfo, original)
	sites := map[*ast.BinaryExpr]int{}
	for i, o := range operators(file) {
		switch {
		case pkg.TypesInfo.Types[typed[i]].Value != nil:
		case o.Op == token.LAND || o.Op == token.LOR:
			// A comparison is an untyped bool, so it fits beside operands of a named type.
			test := map[token.Token]token.Token{token.LAND: token.EQL, token.LOR: token.NEQ}[o.Op]
			calls := fmt.Sprintf("%s.Hit(%d)", countersName, len(p.Blocks))
			// In "full && hurt", what counts is how close hurt came while full held, though it was worked out before.
			for _, comparison := range definitions.behind(pkg.TypesInfo, typed[i].Y) {
				if earlier, ok := sites[comparison]; ok {
					calls += fmt.Sprintf("+%s.Recall(%d, %d)", countersName, p.comparisons, earlier)
					p.comparisons++
				}
			}
			insert(o.OpPos, fmt.Sprintf("%v %s %v 0 ", o.Op, calls, test))
			at := pkg.Fset.PositionFor(typed[i].OpPos, false)
			p.Blocks = append(p.Blocks, Block{File: name, StartLine: at.Line, StartColumn: at.Column, function: p.graph.functionAt(original, at.Line, at.Column)})
		case o.Op.Precedence() == token.EQL.Precedence() && isInteger(pkg.TypesInfo.TypeOf(typed[i].X)) && isInteger(pkg.TypesInfo.TypeOf(typed[i].Y)):
			insert(o.X.Pos(), fmt.Sprintf("%s.Compare(%d, ", countersName, p.comparisons))
			edits = append(edits, edit{offset(o.OpPos), offset(o.OpPos) + len(o.Op.String()), ","})
			insert(o.Y.End(), fmt.Sprintf(") %v 0 ", o.Op))
			sites[typed[i]] = p.comparisons
			p.comparisons++
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out []byte
	copied := 0
	for _, e := range edits {
		out, copied = append(append(out, source[copied:e.from]...), e.text...), e.to
	}
	return append(out, source[copied:]...), nil
}

// operators lists the binary expressions in the order of their operators, apart from those in constants and types.
func operators(file *ast.File) (found []*ast.BinaryExpr) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case *ast.ArrayType, *ast.FieldList:
			return false
		case *ast.BinaryExpr:
			found = append(found, n)
		}
		return true
	})
	slices.SortFunc(found, func(a, b *ast.BinaryExpr) int { return cmp.Compare(a.OpPos, b.OpPos) })
	return found
}

// definitions has the expression that each bool variable was declared with.
type definitions map[types.Object]ast.Expr

func boolDefinitions(info *types.Info, file *ast.File) definitions {
	d := definitions{}
	for n := range ast.Preorder(file) {
		if assign, ok := n.(*ast.AssignStmt); ok && len(assign.Lhs) == len(assign.Rhs) {
			for i, left := range assign.Lhs {
				if name, ok := left.(*ast.Ident); ok && info.Defs[name] != nil && types.Identical(info.Defs[name].Type().Underlying(), types.Typ[types.Bool]) {
					d[info.Defs[name]] = assign.Rhs[i]
				}
			}
		}
	}
	return d
}

// behind lists the operators in the definitions of the variables that e names.
func (d definitions) behind(info *types.Info, e ast.Expr) (found []*ast.BinaryExpr) {
	for n := range ast.Preorder(e) {
		if name, ok := n.(*ast.Ident); ok && d[info.Uses[name]] != nil {
			for inner := range ast.Preorder(d[info.Uses[name]]) {
				if o, ok := inner.(*ast.BinaryExpr); ok {
					found = append(found, o)
				}
			}
		}
	}
	return found
}

func isInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}
