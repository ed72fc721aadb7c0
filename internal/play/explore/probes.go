package explore

import (
	"cmp"
	"slices"
)

const (
	// maxProbes bounds the paths that are verified but kept only if they fail, and probeTicks those of each list.
	maxProbes  = 160
	probeTicks = 36_000
	// longPath parts the paths into two lists, so that a few long ones do not use up the ticks of many short ones.
	longPath = 2_000
)

// probes takes turns among several lists of nodes, each with its best first.
func (l *Log) probes() (paths []Path) {
	var lists [][]*Node
	for _, nodes := range [][]*Node{l.rareCode(), l.recordsAtRareCode(), l.records(), l.pairings()} {
		long := func(n *Node) bool { return n.depth > longPath }
		lists = append(lists, slices.DeleteFunc(slices.Clone(nodes), long), slices.DeleteFunc(nodes, func(n *Node) bool { return !long(n) }))
	}
	passed, spent := map[*Node]bool{}, make([]int, len(lists))
	for before := -1; len(paths) > before; {
		before = len(paths)
		for i := range lists {
			next := slices.IndexFunc(lists[i], func(n *Node) bool { return n.depth > 0 && !passed[n] && spent[i]+n.depth <= probeTicks })
			if next < 0 || len(paths) == maxProbes {
				continue
			}
			n := lists[i][next]
			lists[i], spent[i] = lists[i][next+1:], spent[i]+n.depth
			for _, on := range n.lineage(nil) {
				passed[on] = true
			}
			paths = append(paths, n.path())
		}
	}
	return paths
}

func ofKind(kinds ...kind) func(Feature) bool {
	return func(f Feature) bool { return slices.Contains(kinds, f.kind()) }
}

func (l *Log) rareCode() (nodes []*Node) {
	for _, c := range l.deepestFirst(ofKind(block, transition, event)) {
		nodes = append(nodes, c.witnesses()...)
	}
	return nodes
}

// recordsAtRareCode starts with each block's most often broken record.
func (l *Log) recordsAtRareCode() []*Node {
	cells := l.deepestFirst(ofKind(approach))
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(b.beats, a.beats) })
	return inTurns(cells, func(c *cell) uint64 { return c.group.id % (1 << blockBits) })
}

func (l *Log) records() []*Node {
	return inTurns(l.deepestFirst(ofKind(record, nearMiss)), func(c *cell) uint64 { return c.group.id })
}

func (l *Log) pairings() []*Node {
	return inTurns(l.deepestFirst(ofKind(pairingBlock)), func(c *cell) uint64 { return c.group.id })
}

// inTurns lists the cells' best nodes so that the first of each family comes before any family's second.
func inTurns(cells []*cell, family func(*cell) uint64) (nodes []*Node) {
	turns, turnOf := map[uint64]int{}, map[*Node]int{}
	for _, c := range cells {
		if _, listed := turnOf[c.nodes[0]]; !listed {
			turnOf[c.nodes[0]], nodes = turns[family(c)], append(nodes, c.nodes[0])
			turns[family(c)]++
		}
	}
	slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Compare(turnOf[a], turnOf[b]) })
	return nodes
}
