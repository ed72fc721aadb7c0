package replaytest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/sim"
)

// Explore searches that many ticks of play for what is new in the game's state, frames,
// transitions and events, under each declared choice and option. It fails for each
// distinct panic or broken invariant, and if a second run or a rollback of what it found
// comes out differently. A failure prints the inputs, shrunk, as a script for [Script].
//
// The same game and budget give the same search. "replaycheck explore" also sees which
// code runs, so it gets much further, and it checks other architectures.
func Explore(t testing.TB, game func() (*sim.Game, error), ticks int) {
	t.Helper()
	if ticks < 1 {
		t.Fatalf("a search of %d ticks checks nothing; use 1_000_000, say", ticks)
	}
	g := define(t, game)
	search, err := explore.NewSearch(g, explore.Counters{}, explore.Settings{Seed: 1, Jobs: 1}, explore.Hooks{})
	must(t, err)
	batch, err := search.Round(int64(ticks), func() bool { return false })
	must(t, err)
	log := explore.NewLog()
	log.Add(batch)
	for _, fault := range log.Faults() {
		p := explore.Shrink(g, nil, fault.Path, explore.Goal{Place: fault.Place}, nil)
		s := script.Script{Match: p.Match, Runs: p.Runs}
		played, err := playTwice(t, game, s, nil)
		if err == nil {
			s.Runs, played = fault.Path.Runs, fault.Path.Runs.Ticks()
			err = fmt.Errorf("%w\nthe same inputs do not repeat it, so the game keeps state outside its world", fault.Failure)
		}
		t.Error(failure(g, s, played, err))
	}
	selection, err := log.Select(nil, 0, func(p explore.Path) (*explore.Reach, error) { return explore.Survey(g, nil, p, nil) })
	must(t, err)
	for _, p := range selection.Kept {
		s := script.Script{Match: p.Match, Runs: p.Runs}
		if played, err := playTwice(t, game, s, nil); err != nil {
			t.Fatal(failure(g, s, played, err))
		}
	}
}

// failure explains an error, with the ticks that were played up to it.
func failure(g *sim.Game, s script.Script, played int, err error) string {
	var text strings.Builder
	if names := lineup.Of(g).Describe(s.Match); names != "" {
		fmt.Fprintf(&text, "# with %s\n", names)
	}
	s.Runs = s.Runs.Resize(max(1, played))
	// A strings.Builder takes every write.
	_ = s.Write(&text, g.Config().Buttons)
	return fmt.Sprintf("%s\n\nthe match, as a script:\n%s", explain(err), &text)
}
