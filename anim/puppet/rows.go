package puppet

import (
	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Field names here are part of the snapshot format.

// body is the row that every puppet has. World poses are not kept: they follow
// from Position and the local angles, in a quarter of the bytes.
type body struct {
	Position, Target fixed.Vec
	Facing           fixed.Num
	Rig              sim.Name
	// Shape ties the angles, which are kept by slot, to the rig that gave them their meaning.
	Shape   uint32
	Looking bool
}

// playback is one track. It is zero while the track is idle.
type playback struct {
	Animation sim.Name
	// Started is the tick of Play, at whose end Time is still 0.
	Started        sim.Tick
	Time           anim.Time
	Speed          anim.Speed
	Loop, Finished bool
}

// callbackList holds the names of a puppet's callbacks in the order of their text, then zeros.
type callbackList [maxCallbacks]sim.Name

// listTable is a table whose rows are arrays just long enough for one rig.
type listTable[T any] struct {
	// get returns the whole array, or nil if the entity has no row.
	get    func(*sim.World, sim.Entity) []T
	add    func(*sim.World, sim.Entity) []T
	remove func(*sim.World, sim.Entity) bool
	len    func(*sim.World) int
}

// newListTable picks among fixed sizes, since an array's length cannot be a variable.
func newListTable[T any](g *sim.Game, name string, length int) listTable[T] {
	switch {
	case length <= 1:
		return arrayTable(g, name, func(row *[1]T) []T { return row[:] })
	case length <= 2:
		return arrayTable(g, name, func(row *[2]T) []T { return row[:] })
	case length <= 4:
		return arrayTable(g, name, func(row *[4]T) []T { return row[:] })
	case length <= 8:
		return arrayTable(g, name, func(row *[8]T) []T { return row[:] })
	case length <= 16:
		return arrayTable(g, name, func(row *[16]T) []T { return row[:] })
	case length <= 24:
		return arrayTable(g, name, func(row *[24]T) []T { return row[:] })
	case length <= 32:
		return arrayTable(g, name, func(row *[32]T) []T { return row[:] })
	case length <= 64:
		return arrayTable(g, name, func(row *[64]T) []T { return row[:] })
	case length <= 128:
		return arrayTable(g, name, func(row *[128]T) []T { return row[:] })
	}
	return arrayTable(g, name, func(row *[max(maxBones, maxTracks)]T) []T { return row[:] })
}

func arrayTable[Array, T any](g *sim.Game, name string, slice func(*Array) []T) listTable[T] {
	table := sim.NewTable[Array](g, name)
	return listTable[T]{
		get: func(w *sim.World, e sim.Entity) []T {
			if row := table.Get(w, e); row != nil {
				return slice(row)
			}
			return nil
		},
		add: func(w *sim.World, e sim.Entity) []T {
			var zero Array
			return slice(table.Set(w, e, zero))
		},
		remove: table.Remove,
		len:    table.Len,
	}
}
