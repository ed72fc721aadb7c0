// Package fields lists a world's values under the names that a divergence gives them.
package fields

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
)

// The tables under which values are listed that no table holds.
const (
	// World has the tick, the inputs and the like.
	World = "world"
	// Playback also has frameOf and timeOf, which follow from its rows.
	Playback = "anim.playback"
)

// Value is one field of a world. Entity is zero for a singleton and for the world's own.
type Value struct {
	Entity            core.Entity
	Table, Path, Text string
}

// List gives the world's own fields and singletons, then each entity's. keep chooses among the rows.
func List(image *core.Image, shown []capture.Shown, keep func(e core.Entity, table string) bool) []Value {
	var values []Value
	if keep(core.Entity{}, World) {
		for path, text := range statediff.WorldValues(image) {
			values = append(values, Value{Table: World, Path: path, Text: text})
		}
	}
	for _, s := range shown {
		if e := core.EntityFromBits(s.Entity); keep(e, Playback) {
			values = append(values, Value{e, Playback, "frameOf", s.Spell()}, Value{e, Playback, "timeOf", s.Time.String()})
		}
	}
	for _, t := range image.Tables {
		size := t.RowSize()
		for row := range t.Len() {
			var owner core.Entity
			if !t.Singleton {
				owner = t.Owners[row]
			}
			if !keep(owner, t.Name) {
				continue
			}
			if size == 0 {
				values = append(values, Value{owner, t.Name, t.Name, statediff.Present})
			}
			for _, f := range t.Fields {
				for i, offset := range f.Offsets() {
					values = append(values, Value{owner, t.Name, t.Name + f.Selector(i), statediff.Spell(image, f.Kind, t.Rows[row*size+offset:])})
				}
			}
		}
	}
	slices.SortStableFunc(values, func(a, b Value) int { return int(a.Entity.Index()) - int(b.Entity.Index()) })
	return values
}

// Owner spells an entity, and is "" for none.
func Owner(e core.Entity) string {
	if e.Index() == 0 {
		return ""
	}
	return e.String()
}
