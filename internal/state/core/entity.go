package core

import (
	"fmt"
	"strconv"
)

// Entity is a slot and the generation of its occupant. The zero Entity is none.
// It is one word so that a loop tests for a dead row with one instruction.
type Entity struct{ bits uint64 }

func newEntity(index, generation uint32) Entity {
	return Entity{uint64(generation)<<32 | uint64(index)}
}

func (e Entity) generation() uint32 { return uint32(e.bits >> 32) }

// EntityFromBits reverses [Entity.Bits].
func EntityFromBits(bits uint64) Entity { return Entity{bits} }

// Bits is the entity's canonical bytes as one number.
func (e Entity) Bits() uint64 { return e.bits }

// Index is the slot, from 1.
func (e Entity) Index() uint32 { return uint32(e.bits) }

func (e Entity) String() string {
	if e == (Entity{}) {
		return "none"
	}
	return strconv.FormatUint(uint64(e.Index()), 10) + "." + strconv.FormatUint(uint64(e.generation()), 10)
}

// FreeSlot marks a slot with no occupant. The other bits keep the last generation.
const FreeSlot = 1 << 31

// allocator hands out entities, reusing the most recently freed slot first.
type allocator struct {
	// slots[i] is the generation of the entity with index i+1.
	slots []uint32
	free  []uint32

	slotsStamp, freeStamp stamp
}

func (a *allocator) copyFrom(from *allocator, trust bool) {
	if !trust || !a.slotsStamp.same(from.slotsStamp) {
		a.slots, a.free = append(a.slots[:0], from.slots...), append(a.free[:0], from.free...)
		a.slotsStamp, a.freeStamp = from.slotsStamp, from.freeStamp
	}
}

func (a *allocator) alive(e Entity) bool {
	at := uint(e.Index() - 1)
	return at < uint(len(a.slots)) && a.slots[at] == e.generation() && e.generation()&FreeSlot == 0
}

func (a *allocator) spawn() Entity {
	a.slotsStamp, a.freeStamp = stamp{}, stamp{}
	if n := len(a.free); n > 0 {
		index := a.free[n-1]
		a.free = a.free[:n-1]
		generation := a.slots[index-1]&^FreeSlot%(FreeSlot-1) + 1
		a.slots[index-1] = generation
		return newEntity(index, generation)
	}
	if len(a.slots) == MaxEntities {
		panic(fmt.Sprintf("sim: Spawn: the world already holds %d entities, the limit; despawn those that are done", MaxEntities))
	}
	a.slots = append(a.slots, 1)
	return newEntity(uint32(len(a.slots)), 1)
}

func (a *allocator) despawn(e Entity) {
	a.slotsStamp, a.freeStamp = stamp{}, stamp{}
	a.slots[e.Index()-1] |= FreeSlot
	a.free = append(a.free, e.Index())
}

// check refuses an allocator that could hand out one slot twice.
func (a *allocator) check() error {
	listed := make([]bool, len(a.slots))
	for _, index := range a.free {
		at := uint(index - 1)
		if at >= uint(len(a.slots)) || a.slots[at]&FreeSlot == 0 || listed[at] {
			return fmt.Errorf("entity slot %d is wrongly listed as free", index)
		}
		listed[at] = true
	}
	for at, slot := range a.slots {
		if slot&^FreeSlot == 0 || (slot&FreeSlot != 0) != listed[at] {
			return fmt.Errorf("entity slot %d is neither in use nor free", at+1)
		}
	}
	return nil
}

// Spawn creates an entity with no rows.
func (w *World) Spawn() Entity {
	w.Edit("Spawn")
	return w.entities.spawn()
}

// Despawn removes an entity and its rows, and reports whether it was alive.
func (w *World) Despawn(e Entity) bool {
	w.Edit("Despawn")
	if !w.entities.alive(e) {
		return false
	}
	for _, s := range w.stores {
		s.remove(w, e)
	}
	w.entities.despawn(e)
	return true
}

// Alive reports whether e was spawned in this world and not yet despawned.
func (w *World) Alive(e Entity) bool { return w.entities.alive(e) }

// EntityCount is the number of living entities.
func (w *World) EntityCount() int { return len(w.entities.slots) - len(w.entities.free) }
