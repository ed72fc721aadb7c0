package vet

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	// maxDepth ends the paths that recursive code would grow for ever.
	maxDepth = 12
	// maxFacts bounds the solver's memory.
	maxFacts = 1_500_000
)

var errTooLarge = fmt.Errorf("the code is too large to follow (over %d facts); name only the packages that hold the game's rules", maxFacts)

// ref says that the part of a value at some path may point into an object.
type ref struct {
	at     path
	object *object
	offset path
	// lasting widens it: every pointer at or under the path leads to memory that
	// outlives the step, found by way of the object. It covers what no followed
	// code allocated, such as the maps that json.Unmarshal fills.
	lasting bool
}

// node is a set of refs that only grows.
type node struct {
	refs     []ref
	index    map[ref]bool
	watchers []func(ref)
	told     int
}

// graph passes refs along until no node grows.
type graph struct {
	pending      []func()
	facts, limit int
}

func (g *graph) later(work func()) { g.pending = append(g.pending, work) }

func (g *graph) settle(ctx context.Context) error {
	for len(g.pending) > 0 {
		batch := g.pending
		g.pending = nil
		for _, work := range batch {
			if g.facts > g.limit {
				return errTooLarge
			}
			work()
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) has(r ref) bool {
	const smallSet = 16
	if n.index == nil && len(n.refs) > smallSet {
		n.index = map[ref]bool{}
		for _, known := range n.refs {
			n.index[known] = true
		}
	}
	if n.index != nil {
		return n.index[r]
	}
	return slices.Contains(n.refs, r)
}

func (g *graph) add(n *node, r ref) {
	if n == nil || n.has(r) || strings.Count(string(r.at), "/") > maxDepth || strings.Count(string(r.offset), "/") > maxDepth {
		return
	}
	g.facts++
	n.refs = append(n.refs, r)
	if n.index != nil {
		n.index[r] = true
	}
	if len(n.refs) == n.told+1 {
		g.later(n.tell)
	}
}

func (n *node) tell() {
	for n.told < len(n.refs) {
		r := n.refs[n.told]
		n.told++
		for _, watcher := range n.watchers {
			watcher(r)
		}
	}
}

// watch calls visit once for each ref that the node has or gains.
func (g *graph) watch(n *node, visit func(ref)) {
	if n == nil {
		return
	}
	g.facts++
	n.watchers = append(n.watchers, visit)
	if known := n.refs[:n.told]; len(known) > 0 {
		g.later(func() {
			for _, r := range known {
				visit(r)
			}
		})
	}
}

// targets is watch for what the value itself points to.
func (g *graph) targets(n *node, visit func(ref)) {
	g.watch(n, func(r ref) {
		if r.at == "" {
			visit(r)
		}
	})
}

// flow copies the part of src at from into the part of dst at to.
func (g *graph) flow(dst *node, to path, src *node, from path) {
	if dst == nil {
		return
	}
	g.watch(src, func(r ref) {
		if rest, inside := strings.CutPrefix(string(r.at), string(from)); inside {
			r.at = to + path(rest)
			g.add(dst, r)
		} else if r.lasting && strings.HasPrefix(string(from), string(r.at)) {
			r.at = to
			g.add(dst, r)
		}
	})
}
