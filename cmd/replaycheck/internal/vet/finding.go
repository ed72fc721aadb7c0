package vet

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
)

type kind string

const (
	kindFloat      kind = "float"
	kindMapOrder   kind = "map-order"
	kindClock      kind = "clock"
	kindRandom     kind = "random"
	kindMachine    kind = "machine"
	kindConcurrent kind = "concurrency"
	kindWrite      kind = "outside-write"
	kindFixed      kind = "fixed"
	kindUnseen     kind = "unseen"
	kindComment    kind = "comment"
)

// position survives a trip through a fact, which a token.Pos does not.
type position struct {
	File         string
	Line, Column int
}

func positionOf(fset *token.FileSet, pos token.Pos) position {
	p := fset.Position(pos)
	return position{p.Filename, p.Line, p.Column}
}

func (p position) short() string { return fmt.Sprintf("%s:%d", filepath.Base(p.File), p.Line) }

type finding struct {
	At      position
	Kind    kind
	Message string
	// Trail says how a step gets there.
	Trail string
}

// findingKey makes one finding of all of a kind on a line, such as each operator of a float formula.
type findingKey struct {
	line position
	kind kind
}

func (f finding) key() findingKey {
	return findingKey{position{File: f.At.File, Line: f.At.Line}, f.Kind}
}

func (f finding) text() string {
	if f.Trail == "" {
		return f.Message
	}
	return f.Message + " (" + f.Trail + ")"
}

// check returns the findings in source order, and how many functions the game gives to a step.
func check(ctx context.Context, packages []*summary) (findings []finding, roots int, err error) {
	s := newSolver(packages)
	if err := s.solve(ctx); err != nil {
		return nil, 0, err
	}
	all := s.findings()
	silenced := map[position]int{}
	for _, p := range packages {
		all = append(all, p.BadComments...)
		for _, line := range p.Silenced {
			silenced[line]++
		}
	}
	slices.SortStableFunc(all, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.At.Column, b.At.Column))
	})
	seen := map[findingKey]bool{}
	for _, f := range all {
		key := f.key()
		switch {
		case seen[key]:
		case silenced[key.line] > 0 && f.Kind != kindComment:
			silenced[key.line]--
		default:
			findings = append(findings, f)
		}
		seen[key] = true
	}
	return findings, s.roots, nil
}
