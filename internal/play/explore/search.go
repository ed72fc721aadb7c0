package explore

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// A feature that commonVisits trials have reached is looked up in only one trial of commonSample.
const commonVisits, commonSample = 48, 16

// Settings are the same for all the searches of a run, apart from Job.
type Settings struct {
	Seed uint64 `json:"seed"`
	// Job counts from 0 to below Jobs.
	Job  int `json:"job"`
	Jobs int `json:"jobs"`
	// Players is 0 for the game's own count.
	Players int         `json:"players"`
	Pins    lineup.Pins `json:"pins"`
	// Follows gives, for each block, the one after it in its function's source, or -1.
	Follows []int `json:"follows,omitempty"`
}

// Hooks let a worker watch a search. Each may be nil.
type Hooks struct {
	// World gets each world that is about to be stepped.
	World func(*sim.World)
	// Trial gets the inputs that are about to be played, so that they outlive a game that takes the process down.
	Trial func(*Trial)
}

// Search is one job's share of the search. The same settings, batches and budgets in ticks give the same results.
type Search struct {
	Settings
	game    *sim.Game
	hooks   Hooks
	players int
	sweep   lineup.Sweep
	// matches counts the new matches tried, and refusals those in a row that set-up refused.
	matches, refusals int

	random     *rand.Rand
	improviser improviser
	observer   *observer
	archive
	// common is a cache of the common features.
	common [1 << 15]Feature
	picker picker
	cache  cache

	world *sim.World
	// tick is how far the present trial has come, depth where it began, and finds are what it has found.
	tick  int
	depth int
	finds []find
	flat  []uint64

	// serial is that of the latest node.
	serial NodeID
	batch  Batch
	// faults has the shortest path's length for each place that has panicked.
	faults map[string]int
	// newFault is set if the batch has the first of some place.
	newFault bool
}

// find is a tick of the present trial whose world a cell is to keep.
type find struct {
	tick   int
	cell   *cell
	beaten bool
}

// NewSearch checks the game's invariants from now on.
func NewSearch(g *sim.Game, counters Counters, settings Settings, hooks Hooks) (*Search, error) {
	(*core.Game)(g).CheckInvariants()
	s := &Search{
		Settings: settings, game: g, hooks: hooks, players: cmp.Or(settings.Players, g.Config().Players),
		random: rand.New(rand.NewPCG(settings.Seed, uint64(settings.Job))), archive: newArchive(), faults: map[string]int{},
	}
	s.serial = NodeID(settings.Job) << serialBits
	s.improviser = newImproviser(g.Config(), s.random)
	s.common[0] = 1 // Zero is a feature too.
	s.observer = newObserver(g, counters, false, sink{s.see, s.beat})
	var err error
	s.sweep, err = lineup.Of(g).Sweep(s.players, settings.Pins)
	return s, err
}

// Adopt takes another job's batch, which it may change.
func (s *Search) Adopt(b *Batch) { s.adopt(b.Nodes) }

// Absorb plays a known path, so that the search can go on from what it reaches.
func (s *Search) Absorb(p Path) error {
	p.Match = sim.Match(core.Match(p.Match).Clone())
	defer func() { s.newFault = false }()
	before := len(s.batch.Faults)
	clear(s.faults)
	err := s.try(&Node{Start: &p.Start}, lanesOf(p.Runs, p.Match.Players))
	for i := range s.batch.Faults[before:] {
		s.batch.Faults[before+i].Known = true
	}
	return err
}

// Round searches until it has played that many ticks, or until done says so.
func (s *Search) Round(ticks int64, done func() bool) (*Batch, error) {
	// A game whose worlds are too large to keep spends most of its time making them again, so that has a budget too.
	const rebuiltPerTick = 16
	for until := s.batch.Ticks + ticks; s.batch.Ticks < until && s.batch.Rebuilt/rebuiltPerTick < ticks && !done(); {
		s.improviser.edited = -1
		from, lanes := s.plan()
		if from == nil {
			from = s.newMatch()
		}
		if err := s.try(from, lanes); err != nil {
			return nil, err
		}
	}
	batch := s.batch
	batch.Nodes = share(batch.Nodes)
	s.batch, s.newFault = Batch{}, false
	return &batch, nil
}

// share picks the nodes that other jobs get, each after its parent. Pairs are most of what is
// found, and passing them on would cost more than it gains, so each job keeps its own.
func share(found []*Node) (nodes []*Node) {
	for _, n := range found {
		n.Marks = slices.DeleteFunc(n.Marks, func(m Mark) bool { return m.Feature.kind() == pair })
		if len(n.Marks) == 0 {
			n.Marks = nil
			continue
		}
		first := len(nodes)
		for ; n != nil && !n.shared; n = n.parent {
			n.shared, nodes = true, append(nodes, n)
		}
		slices.Reverse(nodes[first:])
	}
	return nodes
}

// HasNewFault reports whether this round has found a panic or a broken invariant that no earlier one did.
func (s *Search) HasNewFault() bool { return s.newFault }

func (s *Search) unswept() bool { return s.matches*s.Jobs < s.sweep.Len() }

// newMatch returns a root, which joins the archive only if something comes of it.
func (s *Search) newMatch() *Node {
	number := uint64(s.matches*s.Jobs + s.Job + 1)
	s.matches++
	if s.refusals > 0 {
		// Counting on by the number of jobs might meet nothing but refused matches.
		number = 1 + s.random.Uint64N(1_000_000)
	}
	m := s.sweep.Match(number)
	m.Seed = (s.Seed-1)*1_000_000 + number
	return &Node{Start: &Start{Match: m}}
}

// try plays one trial. An error means that the game cannot be searched.
func (s *Search) try(from *Node, lanes []lane) error {
	if from.root == nil {
		from.root = from
	}
	s.trial++
	if s.trial%reviewLeadsEvery == 0 {
		s.reviewLeads()
	}
	s.tick, s.depth, s.finds = 0, from.depth, s.finds[:0]
	s.flat = flatten(s.flat[:0], lanes)
	s.announce(from)
	if ok, err := s.load(from); !ok {
		return err
	}
	match := &from.root.Start.Match
	s.observer.begin(s.world, match)
	if from.ID == 0 {
		s.observer.opening(match)
	}
	trial := Node{Inputs: s.flat, parent: from, root: from.root}
	var failure *sim.PanicError
	trial.eachRun(func(ticks int, inputs []sim.Input) {
		for ; ticks > 0 && failure == nil; ticks-- {
			s.tick++
			if failure = step.Try(s.world, inputs); failure == nil {
				s.observer.tick()
			}
		}
	})
	s.batch.Ticks += int64(s.tick)
	if failure != nil {
		// A transition is seen as it is taken, even on a tick that never ends.
		s.finds = slices.DeleteFunc(s.finds, func(m find) bool { return m.tick == s.tick })
		s.noteFault(failure, func() Path { return trial.path().Cut(from.depth + s.tick) })
	}
	s.branch(from)
	return nil
}

func (s *Search) announce(from *Node) {
	if s.hooks.Trial == nil {
		return
	}
	known := from
	for known != nil && !known.shared {
		known = known.parent
	}
	t := Trial{Start: from.root.Start}
	if known != nil {
		t = Trial{From: known.ID}
	}
	for _, n := range from.lineage(known) {
		t.Inputs = append(t.Inputs, n.Inputs...)
	}
	t.Inputs = append(t.Inputs, s.flat...)
	s.hooks.Trial(&t)
}

// load makes s.world a copy of the node's, and reports whether it could.
func (s *Search) load(n *Node) (bool, error) {
	held := n
	for held != nil && held.world == nil {
		held = held.parent
	}
	if held != nil {
		s.copyIn(held.world)
	} else {
		// Set-up counts as a tick, so that a budget ends even if no match ever starts.
		s.batch.Rebuilt++
		w, err := n.root.Start.World(s.game)
		if err != nil {
			return false, s.refused(n.root, err)
		}
		s.refusals = 0
		s.copyIn(w)
	}
	n.usedAt = s.trial
	ok := true
	for _, each := range n.lineage(held) {
		each.eachRun(func(ticks int, inputs []sim.Input) {
			for ; ticks > 0 && ok; ticks-- {
				// Only a game that does not repeat itself panics here.
				ok = step.Try(s.world, inputs) == nil
				s.batch.Rebuilt++
			}
		})
	}
	if ok && held != n && n.ID != 0 {
		s.cache.keep(n, s.world, s.random)
	}
	return ok, nil
}

func (s *Search) copyIn(w *sim.World) {
	if s.world == nil {
		s.world = w.Clone()
		if s.hooks.World != nil {
			s.hooks.World(s.world)
		}
	}
	// Until the observer begins again, transitions are no finds.
	s.observer.world = nil
	(*core.World)(s.world).WatchTransitions(nil)
	(*core.World)(s.world).CopyFrom((*core.World)(w))
}

// refused passes over a match that set-up does not allow, unless it allows none.
func (s *Search) refused(root *Node, err error) error {
	if failure, ok := errors.AsType[*sim.PanicError](err); ok {
		s.noteFault(failure, root.path)
		return nil
	}
	s.refusals++
	if s.refusals > 16*s.sweep.Len()+64 && len(s.nodes) == 0 {
		return fmt.Errorf("no match starts: %w; declare valid ones with Game.Choice and Game.Option, or give --choice, --options or --players", err)
	}
	return nil
}

// see takes a feature of the present tick, and marks the tick if its world is worth keeping.
func (s *Search) see(f Feature, group uint64) {
	// Most sights are of common features, and looking each up would be most of a search's time.
	common := &s.common[f%Feature(len(s.common))]
	if *common == f && s.trial%commonSample != 0 {
		return
	}
	c := s.cellFor(f, group)
	if c == nil || c.lastTrial == s.trial {
		return
	}
	c.lastTrial, c.find = s.trial, -1
	c.visits++
	if *common == f {
		c.visits = min(c.visits+commonSample-1, 1<<24)
	} else if c.visits >= commonVisits && f.kind() != block {
		*common = f
	}
	if c.count == 0 || len(s.nodes) < maxNodes && c.wants(s.depth+s.tick) {
		c.refreshAt = max(c.refreshAt, 3*c.visits)
		s.addFind(c)
	}
}

// beat keeps the last tick of a trial on which a record was broken.
func (s *Search) beat(f Feature, group uint64) {
	c := s.cellFor(f, group)
	if c == nil || len(s.nodes) >= maxNodes {
		return
	}
	if c.lastTrial != s.trial || c.find < 0 {
		c.lastTrial = s.trial
		s.addFind(c)
	}
	s.finds[c.find].tick, s.finds[c.find].beaten = s.tick, true
	if common := &s.common[f%Feature(len(s.common))]; *common == f {
		*common = 1
	}
}

func (s *Search) addFind(c *cell) {
	c.find = int32(len(s.finds))
	s.finds = append(s.finds, find{tick: s.tick, cell: c})
}

// wants is true for a much shorter path, and for ever rarer other ones.
func (c *cell) wants(depth int) bool {
	switch k := c.feature.kind(); {
	case k == pair || k == pairingBlock:
		return c.visits == 4 || c.visits == 32
	case c.feature.isRecord():
		return c.visits >= c.refreshAt
	}
	shortest := c.nodes[0].depth
	return depth < shortest-shortest/8-2 || c.visits <= witnesses || c.visits >= c.refreshAt
}

// branch turns the trial's marked ticks into nodes.
func (s *Search) branch(from *Node) {
	if len(s.finds) == 0 {
		return
	}
	if from.ID == 0 {
		s.add(from)
	}
	slices.SortStableFunc(s.finds, func(a, b find) int { return cmp.Compare(a.tick, b.tick) })
	n, reached, rest, width := from, 0, s.flat, 1+from.players()
	for _, m := range s.finds {
		if m.tick > reached {
			n = &Node{Parent: n.ID}
			if s.improviser.edited >= 0 {
				n.Edit = max(m.tick-s.improviser.edited, 0)
			}
			for reached < m.tick {
				ticks := min(int(rest[0]), m.tick-reached)
				n.Inputs = append(append(n.Inputs, uint64(ticks)), rest[1:width]...)
				reached += ticks
				rest[0] -= uint64(ticks)
				if rest[0] == 0 {
					rest = rest[width:]
				}
			}
			s.add(n)
		}
		found := Mark{m.cell.feature, m.cell.group.id, m.beaten}
		n.Marks = append(n.Marks, found)
		s.keep(m.cell, n, m.beaten)
	}
}

func (s *Search) add(n *Node) {
	s.serial++
	n.ID = s.serial
	s.link(n)
	s.batch.Nodes = append(s.batch.Nodes, n)
}
