package explore

import "github.com/sameframe/sameframe/sim"

const reviewLeadsEvery = 256

// leads are the blocks of code that the search is working on: those just before code which
// has never run, and rare ones that it has only lately reached. For each, it keeps the worlds
// in which the block ran with each field at its highest and lowest. Say that a move needs a
// full meter and low health, and the test of health runs only once the meter is full. The world
// with the lowest health at that test is then a step towards the move.
type leads struct {
	// of has an entry for each block.
	of []lead
	// ran are the open ones that ran on this tick.
	ran []int
	// trial numbers the present one.
	trial int64
}

type lead struct {
	open bool
	// trial and scan are when it last ran. Within a trial, only values that have changed since are news.
	trial, scan int64
	// ranges has the values of each combined slot that it has run with, by the player who had just acted.
	// One rule serves every player, so without that, one player's record would hide another's progress.
	ranges [sim.MaxPlayers + 1][]span
	actor  int
}

func (l *leads) begin() {
	l.trial++
	l.ran = l.ran[:0]
}

func (l *leads) run(block int) {
	if l.of[block].open {
		l.ran = append(l.ran, block)
	}
}

// blockBits of an approach's group are its lead.
const blockBits = 24

func (l *leads) report(f *fields, actor int) {
	for _, block := range l.ran {
		last := &l.of[block]
		if last.trial != l.trial || last.actor != actor {
			last.trial, last.actor, last.scan = l.trial, actor, -1
		}
		last.ranges[actor] = append(last.ranges[actor], make([]span, len(f.slots)-len(last.ranges[actor]))...)
		for i, s := range f.slots {
			if s.changedAt <= last.scan || !s.row.present || !s.slow() || s.noise() {
				continue
			}
			group, r := s.coarse.id<<blockBits|uint64(block), &last.ranges[actor][i]
			switch lower, higher := r.stretch(s.value); {
			case s.categorical:
				f.see(newFeature(approach, mix(group+uint64(actor)<<60, s.fine+2)), group)
			case lower || higher:
				f.beat(newFeature(approach, mix(group+uint64(actor)<<60, r.end(s.value))), group)
			case s.value == r.low || s.value == r.high:
				f.see(newFeature(approach, mix(group+uint64(actor)<<60, r.end(s.value))), group)
			}
		}
		last.scan = f.scans
	}
	l.ran = l.ran[:0]
}

// reviewLeads leaves out those that run in most trials, as the plain values say as much.
func (s *Search) reviewLeads() {
	all := s.observer.leads.of
	for i, next := range s.Follows[:min(len(s.Follows), len(all))] {
		c := s.cells[newFeature(block, uint64(i))]
		if c == nil || 2*c.visits >= s.trial {
			all[i].open = false
			continue
		}
		// An overflow in rare code shows only for extreme values, so such code gets as long again as it took to find.
		recent := c.foundAt > reviewLeadsEvery && s.trial < 2*c.foundAt+4*reviewLeadsEvery
		all[i].open = recent || next >= 0 && s.cells[newFeature(block, uint64(next))] == nil
	}
	for _, c := range s.byClass[approachClass] {
		c.group.closed = !all[c.group.id%(1<<blockBits)].open
	}
}
