package explore

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

const (
	// witnesses is how many worlds a feature keeps, as the first to show it may be a dead end.
	witnesses = 4
	// maxCells, of each class, and maxNodes bound the archive's index. Past either, only what coverage reports is added.
	maxCells = 40_000
	maxNodes = 300_000
)

// NodeID is the number of the job that made a node, and then a serial number from 1.
type NodeID uint32

const serialBits = 24

// Node is a world, given as the inputs that lead to it from another.
type Node struct {
	ID NodeID
	// A root has a Start, and any other node a Parent.
	Parent NodeID
	Start  *Start
	// Inputs are runs, flattened: a count of ticks, then an input for each player.
	Inputs []uint64
	// Marks are the features that the world is kept for.
	Marks []Mark
	// Edit is how many ticks back its inputs were changed, if it came of changing a macro.
	Edit int

	parent, root *Node
	// depth is the ticks from the root.
	depth int
	// shared is set once it has been in a batch.
	shared bool
	cached
}

// Mark is a feature that a node shows.
type Mark struct {
	Feature Feature
	Group   uint64
	// Beaten is set if it breaks a record.
	Beaten bool
}

func (n *Node) players() int { return n.root.Start.Match.Players }

// eachRun visits the node's own inputs in order. inputs lasts for the call.
func (n *Node) eachRun(visit func(ticks int, inputs []sim.Input)) {
	var row [sim.MaxPlayers]sim.Input
	for run := range slices.Chunk(n.Inputs, 1+n.players()) {
		for player, input := range run[1:] {
			row[player] = sim.Input(input)
		}
		visit(int(run[0]), row[:n.players()])
	}
}

// lineage lists the nodes after ancestor, down to n. With a nil ancestor it starts at the root.
func (n *Node) lineage(ancestor *Node) (nodes []*Node) {
	for ; n != ancestor; n = n.parent {
		nodes = append(nodes, n)
	}
	slices.Reverse(nodes)
	return nodes
}

func (n *Node) path() Path {
	p := Path{Start: *n.root.Start}
	for _, each := range n.lineage(nil) {
		each.eachRun(func(ticks int, inputs []sim.Input) { p.Runs = p.Runs.Append(ticks, inputs) })
	}
	return p
}

// cell is what is known of one feature.
type cell struct {
	feature Feature
	group   *group
	// visits counts the trials that reached it, and picks those that started from it.
	visits, picks uint32
	// foundAt is the size of the search, in trials, when it was first seen or last beaten.
	foundAt uint32
	// refreshAt is the visit on which it takes another world.
	refreshAt uint32
	// lastTrial is the latest to reach it, and find its place among that trial's finds, or -1.
	lastTrial uint32
	find      int32
	// nodes[0] has the shortest path, or holds the record. The others take turns.
	nodes [witnesses]*Node
	count uint32
	// beats counts how often its record was broken.
	beats uint32
}

type group struct {
	id    uint64
	picks uint32
	// closed is set for a lead that has been passed, or is too common to help.
	closed bool
}

func (a *archive) keep(c *cell, n *Node, beaten bool) {
	switch {
	case beaten:
		// The worlds that held the old record make way, apart from one, in case this is a dead end.
		c.nodes, c.count = [witnesses]*Node{n, c.nodes[0]}, min(c.count, 1)
		c.beats++
		c.visits, c.picks, c.refreshAt, c.foundAt = 0, 0, 2, a.trial
	case c.count > 0 && c.feature.isRecord():
		c.nodes[1+(c.count-1)%(witnesses-1)] = n
	case c.count == 0 || n.depth < c.nodes[0].depth:
		if c.count > 0 {
			c.nodes[1+(c.count-1)%(witnesses-1)] = c.nodes[0]
		}
		c.nodes[0] = n
	default:
		c.nodes[1+(c.count-1)%(witnesses-1)] = n
	}
	c.count++
}

func (c *cell) witnesses() []*Node { return c.nodes[:min(c.count, witnesses)] }

// class is a set of features that compete for picks, so that a flood of one kind starves no other.
type class uint8

const (
	codeClass class = iota
	valueClass
	pairClass
	approachClass
	classes
)

func (f Feature) class() class {
	switch f.kind() {
	case value, record, frame:
		return valueClass
	case pair, pairing, pairingBlock, declared:
		return pairClass
	case approach:
		return approachClass
	}
	return codeClass
}

// archive is the tree of nodes, and the features that they show.
type archive struct {
	nodes  map[NodeID]*Node
	cells  map[Feature]*cell
	groups map[uint64]*group
	// byClass lists the cells, oldest first.
	byClass [classes][]*cell
	// trial numbers the search's present one.
	trial uint32
}

func newArchive() archive {
	return archive{nodes: map[NodeID]*Node{}, cells: map[Feature]*cell{}, groups: map[uint64]*group{}}
}

// cellFor returns nil for a new feature that there is no room for.
func (a *archive) cellFor(f Feature, groupID uint64) *cell {
	if c := a.cells[f]; c != nil || !f.essential() && (len(a.nodes) >= maxNodes || len(a.byClass[f.class()]) >= maxCells) {
		return c
	}
	if a.groups[groupID] == nil {
		a.groups[groupID] = &group{id: groupID}
	}
	c := &cell{feature: f, group: a.groups[groupID], foundAt: a.trial}
	a.cells[f], a.byClass[f.class()] = c, append(a.byClass[f.class()], c)
	return c
}

// link puts a node, whose parent is known, into the tree.
func (a *archive) link(n *Node) {
	n.root = n
	if n.Start == nil {
		n.parent = a.nodes[n.Parent]
		n.root, n.depth = n.parent.root, n.parent.depth
	}
	for i := 0; i < len(n.Inputs); i += 1 + n.players() {
		n.depth += int(n.Inputs[i])
	}
	a.nodes[n.ID] = n
}

// adopt takes another search's nodes.
func (a *archive) adopt(nodes []*Node) {
	for _, n := range nodes {
		a.link(n)
		n.shared = true
		for _, m := range n.Marks {
			if c := a.cellFor(m.Feature, m.Group); c != nil {
				c.visits++
				a.keep(c, n, m.Beaten)
			}
		}
		n.Marks = nil
	}
}
