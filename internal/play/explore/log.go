package explore

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Log gathers the batches of all jobs, and picks the paths that are worth a replay.
type Log struct {
	archive
	faults map[string]Fault
	// Ticks counts those that were searched, and Rebuilt those that made a world again.
	Ticks, Rebuilt int64
}

// NewLog returns an empty one.
func NewLog() *Log { return &Log{archive: newArchive(), faults: map[string]Fault{}} }

// Add takes a batch, which it may change. Each job's must come in order.
func (l *Log) Add(b *Batch) {
	for _, n := range b.Nodes {
		n.Marks = slices.DeleteFunc(n.Marks, func(m Mark) bool { return m.Feature.kind() == approach && !m.Beaten })
	}
	l.adopt(b.Nodes)
	l.Ticks, l.Rebuilt = l.Ticks+b.Ticks, l.Rebuilt+b.Rebuilt
	for _, f := range b.Faults {
		known, ok := l.faults[f.Place]
		if f.Known || ok && !known.Known && f.Path.Runs.Ticks() < known.Path.Runs.Ticks() || !ok && len(l.faults) < MaxFaults {
			l.faults[f.Place] = f
		}
	}
}

// Faults returns the shortest path to each, in the order of their places.
func (l *Log) Faults() []Fault {
	return slices.SortedFunc(maps.Values(l.faults), func(a, b Fault) int { return cmp.Compare(a.Place, b.Place) })
}

// Has reports whether a feature has been found.
func (l *Log) Has(f Feature) bool { return l.cells[f] != nil }

// Depth is the fewest ticks in which a block was reached, or 0 if it never was. The deeper, the rarer.
func (l *Log) Depth(index int) int {
	if c := l.cells[newFeature(block, uint64(index))]; c != nil {
		return c.nodes[0].depth
	}
	return 0
}

// PathTo returns the shortest path to a block that was reached.
func (l *Log) PathTo(index int) Path {
	return l.cells[newFeature(block, uint64(index))].nodes[0].path()
}

// PathOf returns the whole match of a trial, or nil if that is not known.
func (l *Log) PathOf(t *Trial) *Path {
	if t == nil || t.Start == nil && l.nodes[t.From] == nil {
		return nil
	}
	n := &Node{Start: t.Start, Inputs: t.Inputs, parent: l.nodes[t.From]}
	n.root = n
	if n.parent != nil {
		n.root = n.parent.root
	}
	return new(n.path())
}

// Budgets in ticks.
const (
	// keptTicks is how far replays that add only values or pairings may fill a folder.
	keptTicks = 12_000
	maxKept   = 24
)

// Selection is the paths to record.
type Selection struct {
	// Kept reach something that the known replays and the other kept ones do not.
	Kept []Path
	// Probes reach the same again in other ways. A fault of arithmetic shows only for some values.
	Probes []Path
}

// candidate is a path, cut after the last thing that it adds.
type candidate struct {
	path  Path
	reach *Reach
	ticks int
}

// Select picks paths. known is what the replays already in the folder reach, and knownTicks their length.
func (l *Log) Select(known []*Reach, knownTicks int, survey func(Path) (*Reach, error)) (Selection, error) {
	covered := map[Feature]bool{}
	for _, reach := range known {
		for _, f := range reach.Features {
			covered[f] = true
		}
	}
	var chosen []*candidate
	var failed error
	essential := func(f Feature) bool { return f.essential() }
	// A long path passes much on its way, so those come first.
	for _, c := range l.deepestFirst(essential) {
		if covered[c.feature] {
			continue
		}
		next, err := l.consider(c.nodes[0], covered, essential, survey)
		if err != nil {
			// What was picked so far is still worth keeping.
			failed = err
			break
		}
		if next != nil {
			chosen = append(chosen, next)
		}
	}
	chosen, covered = prune(chosen, known)
	total := knownTicks
	for _, c := range chosen {
		total += c.ticks
	}
	// There is always one more value, so those only fill a new folder. Otherwise every run would add to it.
	extra := func(f Feature) bool { return f.kind() == pairing || f.kind() == value && len(known) == 0 && l.Has(f) }
	for _, c := range l.deepestFirst(extra) {
		if failed != nil || covered[c.feature] || total+c.nodes[0].depth > keptTicks || len(chosen)+len(known) >= maxKept {
			continue
		}
		next, err := l.consider(c.nodes[0], covered, extra, survey)
		failed = err
		if next != nil {
			chosen, total = append(chosen, next), total+next.ticks
		}
	}
	selection := Selection{Probes: l.probes()}
	for _, c := range chosen {
		selection.Kept = append(selection.Kept, c.path.Cut(c.ticks))
	}
	return selection, failed
}

// deepestFirst sorts by the length of each cell's best path.
func (l *Log) deepestFirst(wanted func(Feature) bool) []*cell {
	cells := slices.DeleteFunc(slices.Concat(l.byClass[:]...), func(c *cell) bool { return !wanted(c.feature) })
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(b.nodes[0].depth, a.nodes[0].depth) })
	return cells
}

// consider covers what a node's path reaches, and returns nil if none of that is both new and wanted.
func (l *Log) consider(n *Node, covered map[Feature]bool, wanted func(Feature) bool, survey func(Path) (*Reach, error)) (*candidate, error) {
	c := &candidate{path: n.path()}
	var err error
	if c.reach, err = survey(c.path); err != nil || !c.trim(covered, wanted) {
		return nil, err
	}
	c.cover(covered)
	return c, nil
}

// trim cuts the candidate after its last new and wanted feature, and reports whether it has one.
func (c *candidate) trim(covered map[Feature]bool, wanted func(Feature) bool) bool {
	for i, f := range slices.Backward(c.reach.Features) {
		if !covered[f] && wanted(f) && (c.ticks == 0 || c.reach.Ticks[i] <= c.ticks) {
			c.ticks = max(c.reach.Ticks[i], 1)
			return true
		}
	}
	return false
}

func (c *candidate) cover(covered map[Feature]bool) {
	for i, f := range c.reach.Features {
		if c.reach.Ticks[i] <= c.ticks {
			covered[f] = true
		}
	}
}

// prune cuts each candidate, longest first, to what no other reaches. It also returns what is then covered.
func prune(chosen []*candidate, known []*Reach) ([]*candidate, map[Feature]bool) {
	coveredWithout := func(left *candidate) map[Feature]bool {
		covered := map[Feature]bool{}
		for _, reach := range known {
			(&candidate{reach: reach, ticks: math.MaxInt}).cover(covered)
		}
		for _, c := range chosen {
			if c != left {
				c.cover(covered)
			}
		}
		return covered
	}
	for _, c := range slices.Clone(chosen) {
		if !c.trim(coveredWithout(c), Feature.essential) {
			chosen = slices.DeleteFunc(chosen, func(other *candidate) bool { return other == c })
		}
	}
	return chosen, coveredWithout(nil)
}
