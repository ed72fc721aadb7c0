// Package snapshot saves a world as msgpack, restores it, and compares two.
//
// A snapshot is keyed by table, field and sheet name, so it loads into a build
// that defines them in another order or has added more. A restored world has
// the same hash as the one that was saved.
//
// Use snapshots for files and the network. To roll back within a process,
// sim.World.CopyFrom is far faster.
package snapshot

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Errors for [errors.Is].
var (
	// ErrDamaged means that the data was cut short or changed, or is no snapshot.
	ErrDamaged = snapfile.ErrDamaged
	// ErrNewer means that a later release wrote the data in a later format.
	ErrNewer = snapfile.ErrNewer
	// ErrIncompatible means that the snapshot is sound but this world cannot
	// take it: it is of another game or rate, it has a table, field, sheet or tag
	// that the game lacks, or the world is being recorded or played online.
	ErrIncompatible = errors.New("the snapshot does not fit")
)

// Marshal returns the world's state. It fails if that exceeds 32 MiB, or holds
// a sim.Name that the game never made.
func Marshal(w *sim.World) ([]byte, error) {
	data, err := snapfile.Marshal((*core.World)(w))
	if err != nil {
		return nil, fmt.Errorf("cannot save tick %d: %w", w.Tick(), err)
	}
	return data, nil
}

// Unmarshal replaces the world's state with a snapshot's. On an error the world
// is unchanged. Fields that the snapshot lacks become zero; [Restore] lists them.
func Unmarshal(data []byte, w *sim.World) error {
	_, err := Restore(data, w)
	return err
}

// Restore is [Unmarshal], and also returns the path of each table and field that
// the game has gained since the snapshot was made.
func Restore(data []byte, w *sim.World) (zeroed []string, err error) {
	m, err := snapfile.Decode(data)
	if err != nil {
		return nil, err
	}
	zeroed, err = (*core.World)(w).Restore(m)
	return zeroed, classify(err)
}

// NewWorld is [Restore] into a new world, without running the game's set-up.
func NewWorld(g *sim.Game, data []byte) (w *sim.World, zeroed []string, err error) {
	if err := g.Err(); err != nil {
		return nil, nil, err
	}
	m, err := snapfile.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	world, zeroed, err := (*core.Game)(g).Restore(m)
	if err != nil {
		return nil, nil, classify(err)
	}
	return (*sim.World)(world), zeroed, nil
}

func classify(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, core.ErrInconsistent):
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return fmt.Errorf("%w: %w", ErrIncompatible, err)
}
