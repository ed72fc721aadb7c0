// Package verify re-simulates a replay and gathers the evidence of a divergence.
// Package replay, the test helpers and replaycheck's workers all use it.
package verify

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// ErrIncompatible marks a sound replay that this game cannot check in full.
var ErrIncompatible = errors.New("the replay does not fit this game")

// Subject is a world that plays a replay.
type Subject struct {
	World *sim.World

	header *replayfile.Header
	today  manifest.Manifest
	// projection is set when the schema has gained something, and lost when it has lost something.
	projection *core.Projection
	lost       bool
}

// Start makes the world at a reader's starting tick, where the reader must be.
func Start(g *sim.Game, r *replayfile.Reader) (*Subject, error) {
	if err := g.Err(); err != nil {
		return nil, err
	}
	was, now := &r.Header.Manifest, manifest.Of(g)
	if was.Game != now.Game {
		return nil, fmt.Errorf("%w: it is a match of %q, not of %q; check it with its own game (replaycheck's --game)", ErrIncompatible, was.Game, now.Game)
	}
	if was.Rate != now.Rate {
		return nil, fmt.Errorf("%w: it was recorded at %d ticks a second and the game now runs at %d; record it again", ErrIncompatible, was.Rate, now.Rate)
	}
	s := &Subject{header: &r.Header, today: now}
	changes := s.Changes()
	if s.lost = manifest.Has(changes, manifest.Lost); !s.lost && manifest.Has(changes, manifest.Layout) {
		s.projection = (*core.Game)(g).Project(was.Schema)
	}
	var err error
	if r.Header.FromSnapshot {
		s.World, err = Restore(g, r)
	} else {
		s.World, err = g.NewWorld(sim.Match(r.Header.Match))
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Restore makes a world of the snapshot that is stored at the reader's tick.
func Restore(g *sim.Game, r *replayfile.Reader) (*sim.World, error) {
	image, err := r.Stored()
	if err != nil {
		return nil, err
	}
	w, _, err := (*core.Game)(g).Restore(image)
	if errors.Is(err, core.ErrInconsistent) {
		return nil, fmt.Errorf("%w: the snapshot of tick %d: %w", replayfile.ErrCorrupt, r.Tick(), err)
	} else if err != nil {
		return nil, fmt.Errorf("%w: the snapshot of tick %d does not load: %w", ErrIncompatible, r.Tick(), err)
	}
	return (*sim.World)(w), nil
}

// Changes is how the game differs from the one that was recorded. It says more
// once the whole replay has been read, as a sheet is stored where it is first played.
func (s *Subject) Changes() []manifest.Change { return manifest.Compare(&s.header.Manifest, &s.today) }

// First is the record of the starting tick.
func (s *Subject) First() *replayfile.Record {
	return &replayfile.Record{Tick: s.header.Start, StateHash: s.header.StateHash, PlaybackHash: s.header.PlaybackHash}
}

// Differs reports which of the world's hashes are not the record's.
func (s *Subject) Differs(record *replayfile.Record) (state, playback bool) {
	if record.Panicked {
		return false, false
	}
	if s.projection != nil {
		state = uint32(s.projection.Hash((*core.World)(s.World))) != record.StateHash
	} else if !s.lost {
		state = uint32(s.World.Hash()) != record.StateHash
	}
	return state, uint32(anim.Hash(s.World)) != record.PlaybackHash
}

// Unchecked explains why the state hash could not be compared, or is nil.
func (s *Subject) Unchecked() error {
	for _, change := range s.Changes() {
		if change.Kind == manifest.Lost {
			return fmt.Errorf("%w: %v, so only the playback hash was checked, and it matches; if that change is intended, re-record with replaycheck update",
				ErrIncompatible, change)
		}
	}
	return nil
}
