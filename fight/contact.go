package fight

import (
	"iter"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

// Contact is an attacker's box overlapping a target's.
type Contact struct {
	Hit, Hurt anim.SliceBox
	// Area is what they share. Its centre is the place for a spark.
	Area anim.Box
}

// Contacts yields each overlap of the attacker's slices named hit with the
// target's named hurt. They come in the order of the attacker's sheet, and then of
// the target's, so a sweet spot that stands first in its sheet is found first.
func Contacts(w *sim.World, attacker sim.Entity, hit sim.Name, target sim.Entity, hurt sim.Name) iter.Seq[Contact] {
	return func(yield func(Contact) bool) {
		for a := range anim.SliceBoxes(w, attacker, hit) {
			for b := range anim.SliceBoxes(w, target, hurt) {
				if area, ok := a.Intersection(b.Box); ok && !yield(Contact{a, b, area}) {
					return
				}
			}
		}
	}
}

// Victims is whom a move has hit, so that it hits each target once. It is plain
// data for a game's own row. Set it to its zero value as each move starts.
type Victims struct {
	entities [32]sim.Entity
}

// Has reports whether the target was added.
func (v *Victims) Has(target sim.Entity) bool {
	return target != sim.Entity{} && slices.Contains(v.entities[:], target)
}

// Add remembers a target, and reports whether the move may hit it: false if it was
// added before, or if the move has already hit 32 others.
func (v *Victims) Add(target sim.Entity) bool {
	for i, e := range v.entities {
		if e == target {
			break
		}
		if e == (sim.Entity{}) {
			v.entities[i] = target
			return true
		}
	}
	return false
}
