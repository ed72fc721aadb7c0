package core

// A world that is played online is copied and hashed on nearly every tick, and
// most of a large one stays the same. So a tracked world ends each step by giving
// a new version to every part that the step may have changed. Parts with the same
// version hold the same bytes, in any world of the game.
//
// A part loses its version when a pointer into it is handed out, as the write
// itself cannot be seen. It gets none until the next step has ended, which is
// when that pointer expires. [World.Hash] and [World.CopyFrom] trust no version.

// stamp is what is known of one part of a world. Zero stands for unknown in both fields.
type stamp struct{ version, digest uint64 }

func (s stamp) same(other stamp) bool { return s.version != 0 && s.version == other.version }

func (s *stamp) commit(version uint64) {
	if s.version == 0 {
		s.version = version
	}
}

// remember returns digest, and keeps it if that is wanted and the part cannot change unnoticed.
func (s *stamp) remember(digest uint64, wanted bool) uint64 {
	if wanted && s.version != 0 {
		s.digest = digest
	}
	return digest
}

// stamps are those of a column.
type stamps struct {
	// blocks has one for each whole block of rows, as far as it reaches.
	blocks []stamp
	// owners also covers the positions.
	owners stamp
}

func (s *stamps) forgetRow(row uint) {
	if block := row / BlockRows; block < uint(len(s.blocks)) {
		s.blocks[block] = stamp{}
	}
}

func (s *stamps) forgetRowsFrom(row int) { s.blocks = s.blocks[:min(len(s.blocks), row/BlockRows)] }

func (c *Column[T]) commit(version uint64) {
	c.stamps.owners.commit(version)
	for len(c.stamps.blocks) < len(c.main.Rows)/BlockRows {
		c.stamps.blocks = append(c.stamps.blocks, stamp{})
	}
	for i := range c.stamps.blocks {
		c.stamps.blocks[i].commit(version)
	}
}

// TrackChanges makes every later step of w note what it left unchanged.
func (w *World) TrackChanges() {
	// Each world counts in a range of its own, which would take it years to use up.
	w.version = uint64(w.game.trackedWorlds.Add(1))<<40 + 1
}

func (w *World) commit() {
	w.version++
	version := w.version
	w.entities.slotsStamp.commit(version)
	w.entities.freeStamp.commit(version)
	for _, s := range w.stores {
		s.commit(version)
	}
}

// CopyChanges is [World.CopyFrom], but skips the parts that are known to be the same.
func (w *World) CopyChanges(source *World) { w.copyFrom(source, true) }

// HashChanges is [World.Hash], but reuses the digests of the parts that are known to be the same.
func (w *World) HashChanges() uint64 { return w.hash(true) }
