package vet_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/analysis"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet"
)

const (
	vetSim    = "package sim; type World struct{}; type Game struct{}; func (*Game) System(string, func(*World)) {}"
	vetPrefix = `package game; import "github.com/sameframe/sameframe/sim"
var steps int
func Define(g *sim.Game) { g.System("a", func(*sim.World) { steps++; step() }) }
`
)

type vetImporter struct{ sim *types.Package }

func (i vetImporter) Import(string) (*types.Package, error) { return i.sim, nil }

// FuzzVet checks that no code that compiles crashes the analyzer, or hides a fault elsewhere from it.
func FuzzVet(f *testing.F) {
	f.Add("func step() {}")
	f.Add("type L struct{ next *L; f func(*L) }; func step() { l := &L{}; l.next = l; l.f = func(l *L) { l.next.f(l.next) }; l.f(l) }")
	f.Add("type I interface{ M() }; type W struct{ I }; func step() { w := &W{}; w.I = w; w.M() }")
	f.Add("type B[T any] struct{ v T }; func g[T any](v T) B[T] { return B[T]{v} }; func step() { var x any; for { x = g(g(x)) } }")
	f.Add("var m map[int]float64; func step() { for k, v := range m { m[k] = v * 2 } } //sameframe:ignore")
	f.Add("func s(y func(int) bool) { y(1) }; func step() { for i := range s { defer func() { _ = i }(); go step() }; select {} }")
	f.Fuzz(func(t *testing.T, source string) {
		fset := token.NewFileSet()
		simFile, err := parser.ParseFile(fset, "sim.go", vetSim, 0)
		require.NoError(t, err)
		simPackage, err := new(types.Config).Check("github.com/sameframe/sameframe/sim", fset, []*ast.File{simFile}, nil)
		require.NoError(t, err)
		file, err := parser.ParseFile(fset, "game.go", vetPrefix+source, parser.ParseComments)
		if err != nil {
			return
		}
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
		}
		pkg, err := (&types.Config{Importer: vetImporter{simPackage}}).Check("example.com/game", fset, []*ast.File{file}, info)
		if err != nil {
			return
		}

		var lines []int
		_, err = vet.NewAnalyzer().Run(&analysis.Pass{
			Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info,
			Report:            func(d analysis.Diagnostic) { lines = append(lines, fset.Position(d.Pos).Line) },
			ImportPackageFact: func(*types.Package, analysis.Fact) bool { return false },
			ExportPackageFact: func(analysis.Fact) {},
		})

		require.NoError(t, err)
		require.Contains(t, lines, 3)
	})
}
