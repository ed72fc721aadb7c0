package explore

import (
	"bytes"
	"encoding/binary"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
)

// How much of a large state is looked at.
const (
	// edgeRows is the rows watched at each end of a table: its oldest entities, and its newest.
	edgeRows         = 8
	elementsPerField = 32
	leavesPerRow     = 512
	// longArray is the length past which an array is taken for a history, whose elements are not combined.
	longArray = 8
)

// slot is a leaf in one row.
type slot struct {
	*leaf
	value int64
	// fine is the value's bucket, and changedAt the scan that found the value.
	fine      uint64
	changedAt int64
	coarse
}

// row is the latest sight of one of a table's watched rows.
type row struct {
	bytes   []byte
	present bool
	// ticks counts those on which it was present.
	ticks int64
	slots []slot
}

type table struct {
	size   int
	leaves []leaf
	rows   [2 * edgeRows]*row
	// used is how many of rows were present on the last tick.
	used int
}

// fields watches the state's values.
type fields struct {
	sink
	// learning is off in a survey, whose features must follow from the path alone.
	learning bool
	tables   []table
	// world is a table of one row: the tick, whether each player is gone, and each table's row count.
	world       table
	worldRow    []byte
	tick, scans int64
	// quiet is set while the first sight of a world is taken.
	quiet bool
	combinations
}

func newFields(tables []schema.Table, learning bool, to sink) *fields {
	f := &fields{sink: to, learning: learning}
	for index, t := range tables {
		f.tables = append(f.tables, newTable(uint64(index), t))
	}
	world := schema.Table{Fields: []schema.Field{{Kind: schema.Int32}}}
	for range sim.MaxPlayers + len(tables) {
		world.Fields = append(world.Fields, schema.Field{Kind: schema.Int32, Offset: 4 * len(world.Fields)})
	}
	f.world, f.worldRow = newTable(uint64(len(tables)), world), make([]byte, world.RowSize())
	return f
}

func newTable(index uint64, t schema.Table) table {
	watched := table{size: t.RowSize()}
	for number, field := range t.Fields {
		group, offsets := mix(index, uint64(number)), field.Offsets()
		// Past the limit, a field still gets its first element.
		count := min(len(offsets), elementsPerField, max(leavesPerRow-len(watched.leaves), 1))
		l := leaf{
			group: group, size: field.Kind.Size(), spare: uint8(64 - 8*field.Kind.Size()), signed: field.Kind.Signed(), entity: field.Kind == schema.Entity,
			categorical: field.Kind == schema.Name || field.Kind == schema.Bool || field.Kind == schema.Entity, combined: len(offsets) <= longArray,
		}
		l.drop = l.spare
		if field.Kind == schema.Fixed {
			l.drop = 30
		}
		for element, offset := range offsets[:count] {
			l.id, l.offset = mix(group, uint64(element)), offset
			watched.leaves = append(watched.leaves, l)
		}
	}
	return watched
}

func (f *fields) begin(w *core.World, m *sim.Match, pairings bool) {
	f.setMatch(m, pairings)
	f.quiet = true
	f.scan(w)
	f.quiet = false
}

func (f *fields) scan(w *core.World) {
	f.tick = int64(w.Tick())
	f.scans++
	put := func(i int, v uint32) { binary.LittleEndian.PutUint32(f.worldRow[4*i:], v) }
	put(0, uint32(f.tick))
	for player, input := range w.Inputs() {
		put(1+player, uint32(input>>63))
	}
	for i := range f.tables {
		t, count := &f.tables[i], w.RowCount(i)
		put(1+sim.MaxPlayers+i, uint32(count))
		if count+t.used == 0 || t.size == 0 {
			continue
		}
		oldest := min(count, edgeRows)
		newest := min(count-oldest, edgeRows)
		f.scanRows(t, 0, w.Rows(i, 0, oldest))
		if newest > 0 {
			f.scanRows(t, oldest, w.Rows(i, count-newest, count))
		}
		for _, r := range t.rows[min(oldest+newest, t.used):t.used] {
			r.present, f.partnersStale = false, true
		}
		t.used = oldest + newest
	}
	f.scanRows(&f.world, 0, f.worldRow)
	f.combine(f.see)
}

func (f *fields) scanRows(t *table, place int, rows []byte) {
	for ; len(rows) > 0; rows, place = rows[t.size:], place+1 {
		now := rows[:t.size]
		if t.rows[place] == nil {
			t.rows[place] = f.newRow(t, place)
		}
		r := t.rows[place]
		r.ticks++
		if r.present && bytes.Equal(r.bytes[:t.size], now) {
			continue
		}
		copy(r.bytes, now)
		for i := range r.slots {
			s := &r.slots[i]
			if v := s.read(r.bytes); v != s.value || !r.present {
				f.change(s, r, v, t == &f.world && i == 0)
			}
		}
		f.partnersStale = f.partnersStale || !r.present
		r.present = true
	}
}

func (f *fields) newRow(t *table, place int) *row {
	r := &row{bytes: make([]byte, t.size+8), slots: make([]slot, len(t.leaves))}
	for i := range r.slots {
		l := &t.leaves[i]
		r.slots[i] = slot{leaf: l, coarse: coarse{id: mix(l.id, uint64(place)), row: r}}
		if l.combined {
			f.slots = append(f.slots, &r.slots[i])
		}
	}
	return r
}

// change takes a slot's new value. The tick keeps its record and its levels, which lead to long matches.
func (f *fields) change(s *slot, r *row, v int64, isTick bool) {
	was := s.value
	s.value, s.changedAt = v, f.scans
	if f.learning && !f.quiet && r.present && !isTick && !s.categorical {
		s.vote(was, v, f.tick)
	}
	lower, higher := s.stretch(v)
	s.countHit(v, lower, higher, f.quiet)
	if s.noise() {
		f.retire(s)
		return
	}
	if fine := s.bucket(v); fine != s.fine || !r.present {
		s.fine = fine
		if !f.quiet && !isTick {
			f.see(newFeature(value, mix(s.leaf.id, fine)), s.group)
		}
	}
	if !f.learning {
		return
	}
	switch {
	case f.quiet || s.categorical:
	case lower || higher:
		f.beat(newFeature(record, mix(s.leaf.id, s.end(v))), s.group)
	case v == s.low || v == s.high:
		f.see(newFeature(record, mix(s.leaf.id, s.end(v))), s.group)
	}
	if s.combined {
		f.update(s, f.quiet)
	}
}
