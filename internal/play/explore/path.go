// Package explore searches a game for play that reaches something new.
//
// A [Search] keeps an archive of worlds, each among the first to show some
// [Feature]. It picks one that is seldom seen, copies it, and plays on for a
// second or so. Several searches, one to a process, share what they find as a
// [Batch] after each round. A [Log] of the batches then picks a few short paths
// that reach it all. docs/explore.md describes the method.
package explore

import (
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Start is how a match begins: by set-up, or from a snapshot if there is one.
type Start struct {
	Match    sim.Match `json:"match"`
	Snapshot []byte    `json:"snapshot,omitempty"`
}

// World makes the match's first world.
func (s Start) World(g *sim.Game) (*sim.World, error) {
	if s.Snapshot == nil {
		return g.NewWorld(s.Match)
	}
	w, _, err := snapshot.NewWorld(g, s.Snapshot)
	return w, err
}

// Path is a whole match.
type Path struct {
	Start
	Runs script.Runs `json:"runs"`
}

// Cut returns the path's first ticks.
func (p Path) Cut(ticks int) Path { return Path{p.Start, p.Runs.Resize(ticks)} }
