package explore

import (
	"errors"
	"strings"

	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/shrink"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// MaxFaults is the most distinct panics and broken invariants that a run keeps.
const MaxFaults = 32

// Fault is a path whose last tick panics or breaks an invariant.
type Fault struct {
	// Place tells one fault from another: the invariant, or the system and the game's line that panicked.
	Place string `json:"place"`
	Path  Path   `json:"path"`
	// Known is set if the path was given to the search, and not found by it.
	Known bool `json:"known,omitempty"`
	verify.Finding
}

func (s *Search) noteFault(failure *sim.PanicError, path func() Path) {
	place, ticks := placeOf(failure), s.depth+s.tick
	if shortest, known := s.faults[place]; known && ticks >= shortest-shortest/8 || !known && len(s.faults) == MaxFaults {
		return
	}
	_, known := s.faults[place]
	s.faults[place], s.newFault = ticks, s.newFault || !known
	s.batch.Faults = append(s.batch.Faults, Fault{Place: place, Path: path(), Finding: *verify.PanicFinding(failure)})
}

func placeOf(failure *sim.PanicError) string {
	if _, broken := errors.AsType[core.BrokenInvariant](failure.Err); broken {
		return "invariant " + failure.System
	}
	_, stack, _ := strings.Cut(failure.Stack, "\npanic(")
	lines := strings.Split(stack, "\n")
	for i := 2; i+1 < len(lines); i += 2 {
		if function := lines[i]; !strings.HasPrefix(function, "runtime.") && !IsLibrary(function) {
			file, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), " +0x")
			return failure.System + " " + file
		}
	}
	return failure.System
}

// IsLibrary reports whether a package, or a function with its package's path, is sameframe's own and no game's.
func IsLibrary(path string) bool {
	rest, ours := strings.CutPrefix(path, "github.com/sameframe/sameframe/")
	return ours && !strings.HasPrefix(rest, "examples/") && !strings.Contains(rest, "testdata/") && !strings.Contains(rest, "_test.")
}

// Goal is what shrinking holds on to: the fault at a place, or else that a block runs.
type Goal struct {
	Place string `json:"place,omitempty"`
	Block int    `json:"block,omitempty"`
}

// shrinkTicks bounds the work of shrinking one path. It is no time, so that a run can be repeated.
const shrinkTicks = 3_000_000

var errShrunkEnough = errors.New("the budget is spent")

// Shrink returns shorter and simpler inputs that end on the goal. watch may be nil.
func Shrink(g *sim.Game, counters []uint32, p Path, goal Goal, watch func(*sim.World)) Path {
	start, err := p.World(g)
	if err != nil {
		return p
	}
	w := start.Clone()
	if watch != nil {
		watch(w)
	}
	// A large world makes every tick dear.
	budget := shrinkTicks / (1 + (*core.World)(w).Size()>>16)
	p.Runs, _ = shrink.Shrink(p.Runs, w.Players(), func(runs script.Runs) (ticks int, reached bool, err error) {
		if budget <= 0 {
			return 0, false, errShrunkEnough
		}
		// The shrinker's own work grows with the inputs, played or not.
		budget -= runs.Ticks() + 1
		w.CopyFrom(start)
		clear(counters)
		for inputs := range runs.Each(w.Players()) {
			ticks++
			if failure := step.Try(w, inputs); failure != nil {
				return ticks, placeOf(failure) == goal.Place, nil
			}
			if goal.Place == "" && counters[goal.Block] > 0 {
				return ticks, true, nil
			}
		}
		return 0, false, nil
	})
	return p
}
