package vet

import (
	"cmp"
	"context"
	"errors"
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
	kindLate       kind = "late-write"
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

// verdict is the outcome of a check.
type verdict struct {
	// findings are in source order.
	findings []finding
	// roots counts the functions that the game gives to a step.
	roots int
	depth depth
}

// check follows the packages as deeply as a limit on the facts allows.
func check(ctx context.Context, packages []*summary, limit int) (verdict, error) {
	for d := depthFull; ; d++ {
		s := newSolver(packages, d, limit)
		var all []finding
		err := s.solve(ctx)
		if err == nil {
			all, err = s.findings(ctx)
		}
		if err == nil {
			return verdict{unsilenced(all, packages), s.roots, d}, nil
		}
		if !errors.Is(err, errTooLarge) || d == depthSteps {
			return verdict{}, err
		}
	}
}

func unsilenced(all []finding, packages []*summary) (findings []finding) {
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
	return findings
}
