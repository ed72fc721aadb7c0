package core

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/state/layout"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// BlockRows is how many rows are hashed at a time. The digests are then hashed
// together, which is faster than streaming and needs only a small buffer.
const BlockRows = 256

// fewOwners is as many as are faster to compare than to hash.
const fewOwners = 8

// Hash returns the state hash.
func (w *World) Hash() uint64 { return w.hash(false) }

// With trust, hash reuses the digests of the parts whose stamps show no change.
func (w *World) hash(trust bool) uint64 {
	w.digests = w.appendTables(w.hashPreamble(trust), w.game.byName, trust)
	return xxh3.Hash(w.digests)
}

func (w *World) hashPreamble(trust bool) []byte {
	digests := appendWord(appendWord(appendWord(w.digests[:0], uint64(w.tick)), w.rand.state), w.match.digest)
	for _, input := range w.Inputs() {
		digests = appendWord(digests, input)
	}
	a := &w.entities
	digests = appendWord(appendWord(digests, uint64(len(a.slots))), w.listDigest(a.slots, &a.slotsStamp, trust))
	return appendWord(appendWord(digests, uint64(len(a.free))), w.listDigest(a.free, &a.freeStamp, trust))
}

func (w *World) listDigest(list []uint32, s *stamp, trust bool) uint64 {
	if trust && s.digest != 0 {
		return s.digest
	}
	return s.remember(xxh3.Hash(w.wordLayout.Bytes(list, &w.scratch)), trust)
}

func (w *World) appendTables(digests []byte, tables []int, trust bool) []byte {
	var lastOwners []Entity
	var ownersDigest uint64
	for _, index := range tables {
		owners, memory, count, plan, stamps := w.stores[index].raw()
		digests = appendWord(digests, uint64(count))
		if len(owners) > 0 {
			// Neighbouring small tables, such as a machine's, mostly hold the same entities.
			switch {
			case len(owners) <= fewOwners && slices.Equal(owners, lastOwners):
			case trust && stamps.owners.digest != 0:
				lastOwners, ownersDigest = owners, stamps.owners.digest
			default:
				lastOwners, ownersDigest = owners, stamps.owners.remember(xxh3.Hash(w.entityLayout.Bytes(owners, &w.scratch)), trust)
			}
			digests = appendWord(digests, ownersDigest)
		}
		if count >= BlockRows {
			digests = w.appendBlocks(digests, memory, count/BlockRows, plan, stamps, trust)
			memory, count = memory[count/BlockRows*BlockRows*plan.Stride():], count%BlockRows
		}
		if count > 0 {
			digests = appendWord(digests, xxh3.Hash(plan.Canonical(memory, count, &w.scratch)))
		}
	}
	return digests
}

func (w *World) appendBlocks(digests, memory []byte, blocks int, plan *layout.Plan, stamps *stamps, trust bool) []byte {
	// One block in turn is hashed anyway, so that even a write through an expired pointer shows in the end.
	rechecked := int(w.tick) % blocks
	for i := range blocks {
		s := &stamp{}
		if trust && i < len(stamps.blocks) {
			s = &stamps.blocks[i]
		}
		digest := s.digest
		if digest == 0 || i == rechecked {
			digest = xxh3.Hash(plan.Canonical(memory[i*BlockRows*plan.Stride():], BlockRows, &w.scratch))
			if s.digest != 0 && s.digest != digest {
				// Copies must now take the block too, or a desync report would not show the write.
				*s = stamp{}
			}
			s.remember(digest, trust)
		}
		digests = appendWord(digests, digest)
	}
	return digests
}

func appendWord(digests []byte, word uint64) []byte {
	return binary.LittleEndian.AppendUint64(digests, word)
}

// Buffers lends the world's hashing memory, so that other hashes allocate nothing.
func (w *World) Buffers() (scratch, digests *[]byte) { return &w.scratch, &w.digests }

// Projection hashes a world as a build with an older schema would have.
type Projection struct {
	tables    []projected
	converted []byte
}

type projected struct {
	index     int
	converter *schema.Converter
}

// Project plans hashing under old, of which the game must have lost nothing. Its
// tables have today's names, but are in the order of their names at the time.
func (g *Game) Project(old []schema.Table) *Projection {
	p := &Projection{}
	for _, was := range old {
		t := projected{index: g.indexOf(was.Name)}
		if now := g.tables[t.index].schema; !now.SameLayout(was) {
			t.converter = schema.NewConverter(now, was)
		}
		p.tables = append(p.tables, t)
	}
	return p
}

// Hash returns w's state hash under the older schema.
func (p *Projection) Hash(w *World) uint64 {
	digests := w.hashPreamble(false)
	for _, t := range p.tables {
		if t.converter == nil {
			digests = w.appendTables(digests, []int{t.index}, false)
		} else {
			digests = p.appendConverted(digests, w, w.stores[t.index], t.converter)
		}
	}
	w.digests = digests
	return xxh3.Hash(digests)
}

func (p *Projection) appendConverted(digests []byte, w *World, s store, converter *schema.Converter) []byte {
	owners, count := s.live()
	digests = appendWord(digests, uint64(count))
	if len(owners) > 0 {
		digests = appendWord(digests, xxh3.Hash(w.entityLayout.Bytes(owners, &w.scratch)))
	}
	for from := 0; from < count; from += BlockRows {
		to := min(from+BlockRows, count)
		p.converted = converter.Convert(p.converted, s.canonical(from, to, &w.scratch), to-from)
		digests = appendWord(digests, xxh3.Hash(p.converted))
	}
	return digests
}
