// Package shrink finds shorter, simpler inputs that still show a fault.
package shrink

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/sim"
)

// Test plays inputs and reports whether the fault shows, and after how many
// ticks. An error ends the search.
type Test func(script.Runs) (ticks int, fails bool, err error)

type tick [sim.MaxPlayers]sim.Input

type shrinker struct {
	best    []tick
	players int
	test    Test
	err     error
	gains   int
}

// Shrink returns the best inputs found, starting from some that fail. Unless the
// test ends it with an error, no single tick can be cut from them and no single
// button press released.
func Shrink(failing script.Runs, players int, test Test) (script.Runs, error) {
	s := shrinker{players: players, test: test}
	for inputs := range failing.Each(players) {
		var t tick
		copy(t[:], inputs)
		s.best = append(s.best, t)
	}
	for before := -1; s.gains != before && s.err == nil; {
		before = s.gains
		// Coarse cuts come first, since every later try is cheaper for them.
		s.cut(len(s.best) / 16)
		s.release(len(s.best))
		s.cut(1)
		s.release(1)
	}
	return s.runs(s.best), s.err
}

func (s *shrinker) runs(ticks []tick) script.Runs {
	var runs script.Runs
	for _, t := range ticks {
		runs = runs.Append(1, t[:s.players])
	}
	return runs
}

func (s *shrinker) try(candidate []tick) bool {
	if s.err != nil {
		return false
	}
	ticks, fails, err := s.test(s.runs(candidate))
	if s.err = err; !fails || err != nil {
		return false
	}
	s.best = candidate[:min(ticks, len(candidate))]
	s.gains++
	return true
}

// cut removes stretches of ticks, from half of them down to smallest.
func (s *shrinker) cut(smallest int) {
	for size := (len(s.best) + 1) / 2; size >= max(smallest, 1); size /= 2 {
		for from := 0; from+size <= len(s.best) && s.err == nil; {
			if !s.try(slices.Concat(s.best[:from], s.best[from+size:])) {
				from += size
			}
		}
	}
}

// release lets go of buttons over stretches, from all the ticks down to smallest:
// first all of a player's buttons, then each alone.
func (s *shrinker) release(smallest int) {
	for size := len(s.best); size >= max(smallest, 1); size /= 2 {
		for from := 0; from < len(s.best) && s.err == nil; from += size {
			for player := range s.players {
				held := s.held(player, from, size)
				if held == 0 || s.tryWithout(player, from, size, held) || held&(held-1) == 0 {
					continue
				}
				for ; held != 0; held &= held - 1 {
					s.tryWithout(player, from, size, held&-held)
				}
			}
		}
	}
}

func (s *shrinker) held(player, from, size int) (held sim.Input) {
	for i := from; i < min(from+size, len(s.best)); i++ {
		held |= s.best[i][player]
	}
	return held
}

func (s *shrinker) tryWithout(player, from, size int, buttons sim.Input) bool {
	if s.held(player, from, size)&buttons == 0 {
		return false
	}
	candidate := slices.Clone(s.best)
	for i := from; i < min(from+size, len(candidate)); i++ {
		candidate[i][player] &^= buttons
	}
	return s.try(candidate)
}
