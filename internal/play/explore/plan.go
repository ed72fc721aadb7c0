package explore

import (
	"math/bits"
	"slices"

	"github.com/sameframe/sameframe/sim"
)

// maxDepth is the longest path, in ticks.
const maxDepth = 36_000

// plan chooses where a trial starts, and its inputs. A nil start is a new match.
func (s *Search) plan() (*Node, []lane) {
	k := [...]class{codeClass, codeClass, codeClass, valueClass, valueClass, valueClass, pairClass, pairClass, approachClass, approachClass}[s.random.IntN(10)]
	picked := s.picker.next(&s.archive, k, s.random)
	if picked == nil {
		picked = s.picker.next(&s.archive, valueClass, s.random)
	}
	from := s.witness(picked)
	// Every pairing gets a first turn before new matches become rare.
	if from == nil || from.depth > maxDepth || s.matches < s.players || s.improviser.chance(1) || s.unswept() && s.improviser.chance(25) {
		return nil, s.opening(from)
	}
	before := from.tail(s.improviser.second)
	lanes := make([]lane, from.players())
	// A world that just misses a rule is mostly mended before the miss, and not after.
	nearly := picked.feature.kind() == approach || picked.feature.kind() == nearMiss
	switch roll := s.random.IntN(100); {
	case roll < 2 || nearly && roll < 15:
		return s.withhold(from)
	case roll < 11 || nearly && roll < 50:
		return s.interpose(from)
	case from.Edit > 0 && s.improviser.chance(40):
		// The change that found this world may be the way to the next.
		back := from.Edit
		from, lanes = from.rewind(back + s.improviser.second/8)
		s.improviser.mutate(lanes, back)
		return from, lanes
	case roll < 55:
	case roll < 75:
		// Play the last moments again, a little differently.
		from, lanes = from.rewind(1 + s.random.IntN(s.improviser.second))
		lanes, before = s.vary(lanes, 100), from.tail(1)
	case roll < 88:
		// What worked once may work again, as the next hit of a combo does.
		lanes = s.vary(from.tail(1+s.random.IntN(s.improviser.second>>s.random.IntN(2))), 30)
	default:
		lanes = s.macro(from.players())
	}
	if s.improviser.chance(50) || len(lanes[0]) == 0 {
		s.improviser.improvise(lanes, before)
	} else {
		// A press needs some ticks to take effect.
		lanes[0] = lanes[0].then(lanes[0].last(), s.random.IntN(s.improviser.second/4))
	}
	return from, lanes
}

// interpose plays something else just before a node's last inputs. Those may have used up what they needed, such as a full meter.
func (s *Search) interpose(n *Node) (*Node, []lane) {
	ticks := 1 + s.random.IntN(s.improviser.second>>(2*s.random.IntN(3)))
	from, lanes := n.rewind(ticks)
	for player := range lanes {
		lanes[player] = lanes[player].first(n.depth - from.depth - ticks)
	}
	s.improviser.improvise(lanes, n.tail(s.improviser.second))
	level(lanes)
	for player, last := range n.tail(ticks + 1) {
		lanes[player] = append(lanes[player], last...)
	}
	return from, lanes
}

// withhold plays a node's past again with one button released for a while. What has been
// used up or overshot, such as a count that only rises, cannot be mended by playing on.
func (s *Search) withhold(n *Node) (*Node, []lane) {
	// Each doubling of the length is half as likely, so all lengths get the same share of time.
	from, lanes := n.rewind(2 * s.improviser.second << bits.TrailingZeros32(s.random.Uint32()|1<<6))
	l := lanes[s.improviser.actor(lanes)]
	if len(l) == 0 {
		return from, lanes
	}
	at := s.random.IntN(len(l))
	button := s.improviser.button()
	for tries := 0; l[at].input&button == 0 && tries < 16; tries++ {
		button = s.improviser.button()
	}
	reach := s.random.IntN(len(l)>>s.random.IntN(4) + 1)
	for i := max(at-reach, 0); i <= at; i++ {
		l[i].input &^= button
	}
	return from, lanes
}

// rewind returns an ancestor at least that many ticks earlier, and the inputs that lead from there.
func (n *Node) rewind(ticks int) (*Node, []lane) {
	ancestor := n.ancestor(ticks)
	return ancestor, n.tail(n.depth - ancestor.depth)
}

func (s *Search) witness(c *cell) *Node {
	if c == nil {
		return nil
	}
	return c.witnesses()[s.random.IntN(len(c.witnesses()))]
}

// opening is the inputs of a new match: mostly new ones, and now and then all of a
// path that was found with other choices, as those may need the same preparation.
func (s *Search) opening(model *Node) []lane {
	lanes := make([]lane, s.players)
	if model != nil && s.observer.pairings && s.random.IntN(model.depth+1) < 8*s.improviser.second {
		lanes = lanesOf(model.path().Runs, s.players)
		if s.improviser.chance(25) {
			s.improviser.swap(lanes)
		}
	}
	s.improviser.improvise(lanes, make([]lane, s.players))
	if s.matches < s.players {
		// Leaving is too important to be left to chance.
		level(lanes)
		lanes[s.matches] = lanes[s.matches].then(sim.Disconnected, 4).then(0, 4)
	}
	return lanes
}

// macro is the last second or less before some rare block of code, or some rare value.
func (s *Search) macro(players int) []lane {
	lanes := make([]lane, players)
	k := codeClass
	if s.observer.counters.Blocks == nil && s.improviser.chance(50) {
		k = valueClass
	}
	if source := s.witness(s.picker.next(&s.archive, k, s.random)); source != nil {
		copy(lanes, source.tail(s.improviser.second>>s.random.IntN(3)))
	}
	if s.improviser.chance(30) {
		s.improviser.swap(lanes)
	}
	return s.vary(lanes, 40)
}

// vary mutates a macro with that chance, sometimes more than once.
func (s *Search) vary(lanes []lane, percent int) []lane {
	for ; s.improviser.chance(percent); percent = 25 {
		s.improviser.mutate(lanes, 0)
	}
	return lanes
}

// tail is the last ticks of a node's path.
func (n *Node) tail(ticks int) []lane {
	lanes, width := make([]lane, n.players()), 1+n.players()
	for player := range lanes {
		lanes[player] = make(lane, 0, 16)
	}
	for ; n != nil && ticks > 0; n = n.parent {
		for at := len(n.Inputs) - width; at >= 0 && ticks > 0; at -= width {
			length := min(int(n.Inputs[at]), ticks)
			for player := range lanes {
				lanes[player] = lanes[player].then(sim.Input(n.Inputs[at+1+player]), length)
			}
			ticks -= length
		}
	}
	for _, l := range lanes {
		slices.Reverse(l)
	}
	return lanes
}

// ancestor returns the nearest node that is at least that many ticks earlier, or the root.
func (n *Node) ancestor(ticks int) *Node {
	until := n.depth - ticks
	for n.depth > until && n.parent != nil {
		n = n.parent
	}
	return n
}
