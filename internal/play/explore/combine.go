package explore

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/sim"
)

const (
	// slowTicks is the least mean time between a slot's changes of level for it to count as slow.
	// What changes faster is soon hit by luck, and need not be kept.
	slowTicks = 30
	// maxPartners bounds the slow values that a new one is combined with.
	maxPartners = 8
	// limitHits is how often a range's end must be reached again before it counts as a limit.
	limitHits = 16
)

// coarse is a slot's coarse value: exact for a field with few values, and otherwise a level of its range or a limit.
type coarse struct {
	id  uint64
	row *row
	key uint64
	// rest is the value first seen in the slot.
	rest    int64
	hasRest bool
	// notable is set while it is away from its rest and, in a wide range, at an extreme.
	notable bool
	changes int64
}

func (a *coarse) slow() bool { return a.changes*slowTicks <= a.row.ticks }

type partner struct{ key, group uint64 }

// combinations finds coarse values that hold at once, such as a full meter while the foe is cornered.
type combinations struct {
	slots []*slot
	// changed are the slots that took a new level on this tick.
	changed []*slot
	// partners are the match's choices and options, and then slow notable slots.
	partners      []partner
	fromMatch     int
	partnersStale bool
	notable       []*slot
	salt          uint64
}

func (c *combinations) setMatch(m *sim.Match, pairings bool) {
	c.partners, c.partnersStale = c.partners[:0], true
	c.salt++
	if pairings {
		for player, choice := range m.Choices[:min(len(m.Choices), 2)] {
			if len(choice) > 0 {
				c.partners = append(c.partners, partner{mix(uint64(choiceFeature(choice)), uint64(player)), 1})
			}
		}
		if len(m.Options) > 0 {
			c.partners = append(c.partners, partner{uint64(optionFeature(m.Options)), 2})
		}
	}
	c.fromMatch = len(c.partners)
}

func (c *combinations) retire(s *slot) {
	c.partnersStale = c.partnersStale || s.notable
	s.notable = false
}

func (c *combinations) update(s *slot, quiet bool) {
	if !s.hasRest {
		s.rest, s.hasRest = s.value, true
	}
	shift := s.shift()
	level := s.value >> shift
	key, notable := mix(s.coarse.id+uint64(shift), uint64(level)), level != s.rest>>shift
	if shift > 0 {
		notable = notable && (level == s.low>>shift || level == s.high>>shift)
		if s.value == s.low && s.lowHits == limitHits || s.value == s.high && s.highHits == limitHits {
			key, notable = mix(s.coarse.id-1, uint64(s.value)), s.value != s.rest
		}
	}
	if key == s.key {
		return
	}
	c.partnersStale = c.partnersStale || (s.notable || notable) && s.slow()
	s.key, s.notable = key, notable
	if !quiet {
		s.coarse.changes++
		c.changed = append(c.changed, s)
	}
}

// combine reports each changed slot with each partner.
func (c *combinations) combine(see func(Feature, uint64)) {
	for _, s := range c.changed {
		if !s.slow() {
			continue
		}
		if c.partnersStale {
			c.findPartners()
		}
		for _, other := range c.partners {
			if other.key != s.key {
				// A sum does not depend on which value came last.
				see(newFeature(pair, s.key+other.key), s.group+other.group)
			}
		}
	}
	c.changed = c.changed[:0]
}

func (c *combinations) findPartners() {
	c.notable = c.notable[:0]
	for _, s := range c.slots {
		if s.notable && s.row.present && s.slow() {
			c.notable = append(c.notable, s)
		}
	}
	if len(c.notable) > maxPartners {
		// Each trial takes other ones, so that values which never change do not crowd out the rest.
		slices.SortFunc(c.notable, func(a, b *slot) int { return cmp.Compare(mix(a.coarse.id, c.salt), mix(b.coarse.id, c.salt)) })
	}
	c.partners, c.partnersStale = c.partners[:c.fromMatch], false
	for _, s := range c.notable[:min(len(c.notable), maxPartners)] {
		c.partners = append(c.partners, partner{s.key, s.group})
	}
}
