package netplay

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// guess is the predicted world, and what it has told the game.
type guess struct {
	world   *sim.World
	release func()
	// current is false while the confirmed world is itself at the present.
	current bool
	// used holds the inputs that each tick was run on, and right is the latest whose inputs were all real.
	used  [mostAhead][sim.MaxPlayers]sim.Input
	right sim.Tick
	// announced holds the events that await a verdict, by their tick.
	announced  [mostAhead][]announcement
	searchFrom int
}

type announcement struct {
	tick     sim.Tick
	emission sim.Emission
	id       uint64
	// met is set while a run of the tick has emitted it.
	met bool
}

func (g *guess) discard() {
	if g.world != nil {
		g.release()
	}
	g.current = false
}

// predict brings the predicted world to the present.
func (s *machine) predict() {
	m, g := s.match, &s.match.guess
	if !s.seated() || m.head-m.tick >= mostAhead {
		g.current = false
		return
	}
	wrong := g.current && s.guessedWrong()
	if wrong {
		s.stats.Rollbacks++
		s.stats.Resimulated += int64(max(g.world.Tick()-m.tick, 0))
	}
	if m.head == m.tick {
		g.current = false
		return
	}
	if g.world == nil {
		g.world = m.world.Clone()
		g.release = (*core.World)(g.world).Hold(holdReason)
	} else if wrong || !g.current || g.world.Tick() < m.tick {
		(*core.World)(g.world).CopyFrom((*core.World)(m.world))
	}
	if g.world.Tick() > m.head {
		panic("netplay: the predicted world is ahead of the session; only Update may step it")
	}
	for g.current = true; g.world.Tick() < m.head; {
		tick := g.world.Tick() + 1
		row := m.rowAt(tick)
		copy(g.used[tick%mostAhead][:], row)
		if failure := step.Try(g.world, row); failure != nil {
			s.end(failure)
			return
		}
		s.eachEmission(g.world, func(emission sim.Emission) { s.announce(tick, emission) })
	}
	g.right = max(m.tick, min(s.frontier(), m.head))
}

// guessedWrong reports whether a tick was run on other inputs than it would be now.
func (s *machine) guessedWrong() bool {
	m, g := s.match, &s.match.guess
	for tick := g.right + 1; tick <= g.world.Tick(); tick++ {
		if !slices.Equal(m.rowAt(tick), g.used[tick%mostAhead][:len(m.row)]) {
			return true
		}
	}
	return false
}

// eachEmission visits the events of one run of a tick.
func (s *machine) eachEmission(w *sim.World, visit func(sim.Emission)) {
	awaited := s.match.guess.announced[w.Tick()%mostAhead]
	for i := range awaited {
		awaited[i].met = false
	}
	s.match.guess.searchFrom = 0
	(*core.World)(w).EachEvent(func(kind int, data []byte) {
		visit(sim.Emission(core.NewEmission((*core.Game)(s.game), kind, data)))
	})
}

// announce tells of an event unless an earlier run of its tick did, and returns its ID.
func (s *machine) announce(tick sim.Tick, emission sim.Emission) uint64 {
	g := &s.match.guess
	awaited := &g.announced[tick%mostAhead]
	// Runs of a tick mostly emit in the same order, so the search goes on from the last find.
	for n := range *awaited {
		i := (g.searchFrom + n) % len(*awaited)
		if a := &(*awaited)[i]; !a.met && a.emission == emission {
			a.met, g.searchFrom = true, i+1
			return a.id
		}
	}
	s.emissions++
	*awaited = append(*awaited, announcement{tick, emission, s.emissions, true})
	s.events = append(s.events, Event{Kind: Announced, Tick: tick, Player: -1, Emission: emission, ID: s.emissions})
	return s.emissions
}

// deliver passes on the events of the tick just confirmed. Only now is a guessed
// one cancelled: a later guess might have brought it back, and doubled its sound.
func (s *machine) deliver() {
	m := s.match
	s.eachEmission(m.world, func(emission sim.Emission) {
		e := Event{Kind: Confirmed, Tick: m.tick, Player: -1, Emission: emission}
		if s.predicting {
			e.ID = s.announce(m.tick, emission)
		} else {
			s.emissions++
			e.ID = s.emissions
		}
		s.events = append(s.events, e)
	})
	s.cancel(m.tick, false)
}

// cancel closes a tick's announcements, cancelling those not met, or all.
func (s *machine) cancel(tick sim.Tick, all bool) {
	awaited := &s.match.guess.announced[tick%mostAhead]
	for _, a := range *awaited {
		if all || !a.met {
			s.events = append(s.events, Event{Kind: Cancelled, Tick: a.tick, Player: -1, Emission: a.emission, ID: a.id})
		}
	}
	*awaited = (*awaited)[:0]
}
