package vet

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

var libraryPatterns = flag.String("library", "slices maps sort iter sync flag context time container/... encoding/csv go/constant net/url mime expvar",
	"the packages that TestStandardLibrary follows, such as std")

// gameOf makes a game that runs every function of a package at definition, and again as a system.
func gameOf(library *summary) *summary {
	define := &function{Symbol: symbol{Package: "game", Name: "Game"}, Title: "game.Game", Declared: true, Blocks: make([]block, 1)}
	for _, fn := range library.Functions {
		if fn.Declared {
			define.Slots++
			run := slot(define.Slots)
			define.Ops = append(define.Ops,
				op{Code: opCall, Callee: fn.Symbol, At: position{Line: 1}},
				op{Code: opClosure, Dst: run, Callee: fn.Symbol},
				op{Code: opCall, Callee: symbol{simPath, "Game", "System"}, Args: []slot{0, 0, run}, Text: fn.Title, At: position{Line: 1}})
		}
	}
	return &summary{Path: "game", Imports: []string{simPath, library.Path}, Functions: []*function{define}}
}

// The standard library is the widest sample of valid Go at hand.
func TestStandardLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks much code")
	}
	loaded, err := loadClean(&packages.Config{Context: t.Context(), Mode: packages.LoadSyntax}, strings.Fields(*libraryPatterns))
	require.NoError(t, err)
	kinds := map[kind]bool{}
	for _, p := range loaded {
		t.Run(p.PkgPath, func(t *testing.T) {
			library := summarize(p.Fset, p.Types, p.Syntax, p.TypesInfo)

			checked, err := check(t.Context(), []*summary{library, gameOf(library)}, maxFacts)

			if errors.Is(err, errTooLarge) && slices.Contains([]string{"go/types", "math/big", "runtime"}, p.PkgPath) {
				t.Skip(err)
			}
			require.NoError(t, err)
			assert.Positive(t, checked.roots)
			for _, f := range checked.findings {
				kinds[f.Kind] = true
			}
		})
	}
	for _, want := range []kind{kindFloat, kindMapOrder, kindClock, kindConcurrent, kindWrite} {
		assert.True(t, kinds[want], "no finding of kind %s", want)
	}
}
