package core

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/state/schema"
)

// BlockRows is how many rows are hashed at a time. The digests are then hashed
// together, which is faster than streaming and needs only a small buffer.
const BlockRows = 256

// Hash returns the state hash.
func (w *World) Hash() uint64 {
	w.hashPreamble()
	for _, index := range w.game.byName {
		w.hashStore(w.stores[index], nil, nil)
	}
	return xxh3.Hash(w.digests)
}

func (w *World) hashPreamble() {
	w.digests = w.digests[:0]
	w.add(uint64(w.tick))
	w.add(w.rand.state)
	w.add(w.match.digest)
	for _, input := range w.Inputs() {
		w.add(input)
	}
	for _, words := range [...][]uint32{w.entities.slots, w.entities.free} {
		w.add(uint64(len(words)))
		w.add(xxh3.Hash(w.wordLayout.Bytes(words, &w.scratch)))
	}
}

func (w *World) hashStore(s store, converter *schema.Converter, converted *[]byte) {
	owners, count := s.live()
	w.add(uint64(count))
	if len(owners) > 0 {
		w.add(xxh3.Hash(w.entityLayout.Bytes(owners, &w.scratch)))
	}
	for from := 0; from < count; from += BlockRows {
		to := min(from+BlockRows, count)
		rows := s.canonical(from, to, &w.scratch)
		if converter != nil {
			*converted = converter.Convert(*converted, rows, to-from)
			rows = *converted
		}
		w.add(xxh3.Hash(rows))
	}
}

func (w *World) add(word uint64) { w.digests = binary.LittleEndian.AppendUint64(w.digests, word) }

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
	w.hashPreamble()
	for _, t := range p.tables {
		w.hashStore(w.stores[t.index], t.converter, &p.converted)
	}
	return xxh3.Hash(w.digests)
}
