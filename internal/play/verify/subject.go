// Package verify re-simulates a replay and gathers the evidence of a divergence.
// Package replay, the test helpers and replaycheck's workers all use it.
package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// ErrIncompatible marks a sound replay that this game cannot check in full.
var ErrIncompatible = errors.New("the replay does not fit this game")

// Subject is a world that plays a replay.
type Subject struct {
	World *sim.World

	reader *replayfile.Reader
	today  manifest.Manifest
	former schema.Renames
	// projection is set when the schema has gained or renamed something.
	projection *core.Projection
	// lost is set when the schema has lost something. The state hash is then of no
	// use, and the fields that remain are compared with each stored snapshot.
	lost bool
	// snapshots counts those that matched in that way, and matched is the latest one's tick.
	snapshots int
	matched   sim.Tick
	// err is why a stored snapshot could not be compared.
	err error
}

// Start makes the world at a reader's starting tick, where the reader must be.
func Start(g *sim.Game, r *replayfile.Reader) (*Subject, error) {
	if err := g.Err(); err != nil {
		return nil, err
	}
	game := (*core.Game)(g)
	s := &Subject{reader: r, today: manifest.Of(g), former: game.Renames(), matched: r.Header.Start - 1}
	was, now := &r.Header.Manifest, &s.today
	if was.Game != now.Game {
		return nil, fmt.Errorf("%w: it is a match of %q, not of %q; check it with its own game (replaycheck's --game)", ErrIncompatible, was.Game, now.Game)
	}
	if was.Rate != now.Rate {
		return nil, fmt.Errorf("%w: it was recorded at %d ticks a second and the game now runs at %d; record it again", ErrIncompatible, was.Rate, now.Rate)
	}
	tables, renames := s.former.Apply(was.Schema)
	changes := schema.Compare(schema.InNameOrder(tables), now.Schema)
	s.lost = slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Kind == schema.Lost })
	if !s.lost && len(changes)+len(renames) > 0 {
		s.projection = game.Project(tables)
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

// Restore makes a world of the snapshot that is stored at the reader's tick. It
// leaves out the tables and fields that the game no longer has.
func Restore(g *sim.Game, r *replayfile.Reader) (*sim.World, error) {
	image, err := r.Stored()
	if err != nil {
		return nil, err
	}
	w, err := (*core.Game)(g).Salvage(image)
	if errors.Is(err, core.ErrInconsistent) {
		return nil, fmt.Errorf("%w: the snapshot of tick %d: %w", replayfile.ErrCorrupt, r.Tick(), err)
	} else if err != nil {
		return nil, fmt.Errorf("%w: the snapshot of tick %d does not load: %w", ErrIncompatible, r.Tick(), err)
	}
	return (*sim.World)(w), nil
}

// Changes is how the game differs from the one that was recorded. It says more
// once the whole replay has been read, as a sheet is stored where it is first played.
func (s *Subject) Changes() []manifest.Change {
	return manifest.CompareRenamed(&s.reader.Header.Manifest, &s.today, s.former)
}

// First is the record of the starting tick.
func (s *Subject) First() *replayfile.Record {
	h := &s.reader.Header
	return &replayfile.Record{Tick: h.Start, StateHash: h.StateHash, PlaybackHash: h.PlaybackHash}
}

// Differs reports whether the world's state, and its playback, are not those of the reader's latest record.
func (s *Subject) Differs(record *replayfile.Record) (state, playback bool) {
	switch {
	case record.Panicked:
		return false, false
	case s.lost:
		state = len(s.Fields()) > 0
	case s.projection != nil:
		state = uint32(s.projection.Hash((*core.World)(s.World))) != record.StateHash
	default:
		state = uint32(s.World.Hash()) != record.StateHash
	}
	return state, uint32(anim.Hash(s.World)) != record.PlaybackHash
}

// Fields lists where the world differs from the snapshot that is stored of its tick, if there is one.
func (s *Subject) Fields() []snapshot.Difference {
	want, err := s.stored()
	var got *core.Image
	if want != nil {
		got, err = (*core.World)(s.World).Image()
	}
	if s.err = cmp.Or(s.err, err); got == nil {
		return nil
	}
	differences := capture.Diff(want, got)
	if len(differences) == 0 && s.World.Tick() != s.matched {
		s.snapshots, s.matched = s.snapshots+1, s.World.Tick()
	}
	return differences
}

// stored returns the snapshot of the reader's tick under today's names, or nil.
func (s *Subject) stored() (*core.Image, error) {
	image, err := s.reader.Stored()
	if image == nil {
		return nil, err
	}
	return image.Renamed(s.former), nil
}

// Earliest is the first tick on which a state that differs now may have parted.
func (s *Subject) Earliest() sim.Tick {
	if s.lost {
		return min(max(s.matched, s.reader.Header.Start)+1, s.World.Tick())
	}
	return s.World.Tick()
}

// TakeErr returns, once, why a stored snapshot could not be compared.
func (s *Subject) TakeErr() (err error) {
	err, s.err = s.err, nil
	return err
}

// Unchecked explains what a match of every comparison still leaves open, or is nil.
func (s *Subject) Unchecked() error {
	if !s.lost || s.err != nil {
		return s.err
	}
	changes := s.Changes()
	lost := changes[slices.IndexFunc(changes, func(c manifest.Change) bool { return c.Kind == manifest.Lost })]
	return fmt.Errorf("%w: %v, so only the playback hash was checked on every tick, and the other fields at %s; they match. "+
		"If it was only renamed, declare its former name; if the change is intended, re-record with replaycheck update",
		ErrIncompatible, lost, say.Count(s.snapshots, "stored snapshot"))
}
