// Package vet finds code that can break a game's determinism.
//
// Each package is reduced to a summary: how pointers and functions move through
// its code, and what would be wrong with each function if a step ran it. The
// solver joins the summaries and follows them twice, as the game is defined and
// as it is stepped. Whatever the first makes outlives the second, so a step may
// read it and must not write it. The tracer then starts from all that a step does
// to the world, and works back to anything that differs between machines or runs.
package vet

import (
	"context"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

// IsVetTool reports whether go vet made these arguments, which leave out the
// program's name.
func IsVetTool(args []string) bool {
	if len(args) == 0 {
		return false
	}
	if len(args) == 1 && (args[0] == "-flags" || args[0] == "-V=full") {
		return true
	}
	last := len(args) - 1
	return strings.HasSuffix(args[last], "vet.cfg") && (last == 0 || strings.HasPrefix(args[0], "-"))
}

// VetToolMain serves one request of go vet -vettool, and exits.
func VetToolMain() { unitchecker.Main(NewAnalyzer()) } //nolint:revive // The tool is go vet's, not this package's.

// NewAnalyzer returns the check for any driver of go/analysis.
func NewAnalyzer() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:      "sameframe",
		Doc:       "find code that systems and set-up can reach and that can break determinism",
		Run:       analyze,
		FactTypes: []analysis.Fact{new(programFact)},
	}
}

// programFact covers a package and all that it imports, because a driver passes
// on the package facts of direct imports only.
type programFact struct {
	Packages []*summary
	// Reported keeps importers from repeating a finding.
	Reported []finding
}

func (*programFact) AFact() {}

func (*programFact) String() string { return "summary" }

func analyze(pass *analysis.Pass) (any, error) {
	modulePath := ""
	if pass.Module != nil {
		modulePath = pass.Module.Path
	}
	if opaque(pass.Pkg.Path(), modulePath) {
		return nil, nil
	}
	own := summarize(pass.Fset, pass.Pkg, pass.Files, pass.TypesInfo)
	own.Borrowed = pass.Module != nil && pass.Module.Version != "" && (pass.Module.Replace == nil || pass.Module.Replace.Version != "")
	packages := map[string]*summary{own.Path: own}
	var fact programFact
	reported := map[findingKey]bool{}
	for _, imported := range pass.Pkg.Imports() {
		var theirs programFact
		if !pass.ImportPackageFact(imported, &theirs) {
			continue
		}
		for _, s := range theirs.Packages {
			packages[s.Path] = s
		}
		for _, f := range theirs.Reported {
			if !reported[f.key()] {
				reported[f.key()] = true
				fact.Reported = append(fact.Reported, f)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		fact.Packages = append(fact.Packages, packages[path])
	}
	checked, err := check(context.Background(), fact.Packages, maxFacts)
	if err != nil {
		return nil, err
	}
	for _, f := range checked.findings {
		if !reported[f.key()] {
			fact.Reported = append(fact.Reported, f)
			pass.Report(analysis.Diagnostic{Pos: locate(pass, f.At), Category: string(f.Kind), Message: f.text()})
		}
	}
	pass.ExportPackageFact(&fact)
	return nil, nil
}

// locate makes a position for the driver, also in a package that it has not parsed.
func locate(pass *analysis.Pass, at position) token.Pos {
	for _, syntax := range pass.Files {
		if file := pass.Fset.File(syntax.Pos()); file.Name() == at.File && at.Line <= file.LineCount() {
			return file.LineStart(at.Line) + token.Pos(max(at.Column-1, 0))
		}
	}
	file := pass.Fset.AddFile(at.File, -1, at.Line+at.Column)
	for offset := 1; offset < at.Line; offset++ {
		file.AddLine(offset)
	}
	return file.Pos(at.Line - 1 + max(at.Column-1, 0))
}
